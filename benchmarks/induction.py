"""Induction: python -m benchmarks.induction stages|time|estimator|recovery"""

import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

import coelm
from benchmarks.common import CORPORA, DATA, TREEBANK, command, documents, one_thread, report, write_corpus
from benchmarks.planting import PLANTED, joined, planted, sentences_of, shuffled
from coelm.analysis.quality import measure_quality
from coelm.corpus.readers import Corpus
from coelm.corpus.splits import survey
from coelm.induction.domain import Domain
from coelm.induction.estimator import CountEstimator
from coelm.induction.slots import FIRST_SLOT
from coelm.parsing.taggers import tag_corpus
from coelm.settings import InductionSettings

FICTION = DATA / "corpora" / "fiction.jsonl.gz"
WITHOUT = {
    "default": {},
    "without the nucleus test": {"top_k": 10_000, "top_p": 1},
    "without horizontal pruning": {"horizontal": 2},
    "without vertical pruning": {"vertical": 2},
    "without annealing": {"sweeps": 0},
    "without complexity (Eq. 3)": {"complexity_weight": 0},
    "without contrast (Eq. 5)": {"contrast_weight": 0},
    "without synthesis": {"min_domains": 1},
    "without a nucleus for each level": {"nucleus_by_level": False},
    "without the wider nucleus": {"top_p": 0.6},
    "without the limit on XPOS": {"xpos": "all"},
    "without significance": {"significance": 0},
    "without closure": {"closure": 0},
    "without novelty": {"novelty": 0},
    "without layers": {"layers": False},
    "without the wider learner part": {"wide_learner": False},
    "Eq. 1 as the estimator": {"estimator": "delta-p"},
    "the recipe paper": {"recipe": "paper"},
}


def stages(folder):
    """Each row changes one thing, on 500,000 words from each domain, with the count estimator."""
    domains = {path.name: [d.text for d in documents(path, 500_000)] for path in CORPORA}
    treebank = list(tag_corpus(Corpus(TREEBANK), "builtin"))
    for name, change in WITHOUT.items():
        yield name, asdict(measure_quality(coelm.induce(domains, **{"estimator": "counts"} | change), treebank))


def time(folder):
    for words, estimator in ((200_000, "counts"), (2_000_000, "counts"), (200_000, "neural"), (2_000_000, "neural")):
        corpus = write_corpus(folder / "corpus.jsonl", documents(FICTION, words))
        yield (
            f"{words:,} words, {estimator}",
            command("induce", corpus, "--estimator", estimator, "-o", folder / "out", "--overwrite")[0],
        )


def estimator(folder):
    """Appendix H: the neural strength against ΔP, on 10,000 pairs of neighbouring slots that it didn't train on."""
    from scipy.stats import pearsonr, spearmanr

    corpus, rng = Corpus(DATA / "corpora" / "science.jsonl.gz"), np.random.default_rng(0)
    domain = Domain(corpus.name, corpus, survey(corpus), folder, InductionSettings(), seed=0)
    vocabulary, (background, unseen, _) = domain.encode()
    seen = unseen.following(np.arange(FIRST_SLOT, len(vocabulary))[:, None]).tocoo()
    drawn = rng.choice(np.flatnonzero((seen.data >= 5) & (seen.col >= FIRST_SLOT)), 10_000, replace=False)
    left, right = seen.row[drawn, None] + FIRST_SLOT, seen.col[drawn]
    with domain.estimator(background, vocabulary) as neural:
        counts = CountEstimator(background, vocabulary.levels, reach=1)
        both = [np.concatenate(list(each.strengths(left)))[np.arange(10_000), right] for each in (neural, counts)]
    yield from {"pearson": float(pearsonr(*both)[0]), "spearman": float(spearmanr(*both)[0])}.items()


def recovery(folder):
    sentences = sentences_of(documents(FICTION, 310_000), 300_000)
    for name in ("counts", "neural"):
        found, real, noise = (
            coelm.induce(t, estimator=name) for t in (planted(sentences), joined(sentences), shuffled(sentences))
        )
        yield (
            name,
            {"planted, of 20": len(set(PLANTED) & set(found.patterns)), "real": len(real), "shuffled": len(noise)},
        )


if __name__ == "__main__":
    one_thread()
    with tempfile.TemporaryDirectory() as folder:
        measure = {each.__name__: each for each in (stages, time, estimator, recovery)}[sys.argv[1]]
        report(f"induction-{sys.argv[1]}", dict(measure(Path(folder))))
