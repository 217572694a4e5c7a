"""Measures induction. Run: python -m benchmarks.induction stages|time|estimator|recovery"""

import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

import coelm
from benchmarks.common import CORPORA, DATA, TREEBANK, command, documents, one_thread, report, write_corpus
from benchmarks.planting import PLANTED, joined, planted, sentences_of, shuffled
from coelm.corpus.splits import survey
from coelm.induction.sequences.domain import Domain
from coelm.induction.sequences.estimator import CountEstimator
from coelm.induction.sequences.slots import FIRST_SLOT
from coelm.parser.taggers import tag_corpus
from coelm.reading.sources import Source
from coelm.settings import InductionSettings
from coelm.studies.quality import measure_quality

FICTION = DATA / "corpora" / "fiction.jsonl.gz"
VARIANTS = {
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
"""The settings that each row of the `stages` benchmark changes."""


def stages(folder):
    """Yield the name of each variant, and the quality of its inventory on the treebank.

    Each is induced from 500,000 words of each domain, with the count estimator unless the variant names another.
    """
    domains = {}
    for path in CORPORA:
        domains[path.name] = [document.text for document in documents(path, 500_000)]
    treebank = list(tag_corpus(Source(TREEBANK), "builtin"))
    for name, change in VARIANTS.items():
        settings = {"estimator": "counts"} | change
        inventory = coelm.induce(domains, **settings)
        yield name, asdict(measure_quality(inventory, (inventory.match(*batch) for batch in treebank)))


def time(folder):
    """Yield the time and the memory that `coelm induce` takes, for two sizes of corpus and two estimators."""
    for estimator_name in ("counts", "neural"):
        for words in (200_000, 2_000_000):
            corpus = write_corpus(folder / "corpus.jsonl", documents(FICTION, words))
            figures, _ = command("induce", corpus, "--estimator", estimator_name, "-o", folder / "out", "--overwrite")
            yield f"{words:,} words, {estimator_name}", figures


def estimator(folder):
    """Yield the correlations of the neural estimator's strengths with ΔP (CoELM, Appendix H).

    They are measured on 10,000 pairs of neighbouring slots, drawn from text that the estimator did not train on.
    """
    from scipy.stats import pearsonr, spearmanr

    corpus = Source(DATA / "corpora" / "science.jsonl.gz")
    domain = Domain(corpus.name, corpus, survey(corpus), folder, InductionSettings(), seed=0)
    vocabulary, (background, unseen, _) = domain.encode()

    every_slot = np.arange(FIRST_SLOT, len(vocabulary))[:, None]
    pairs = unseen.following(every_slot).tocoo()
    frequent = np.flatnonzero((pairs.data >= 5) & (pairs.col >= FIRST_SLOT))
    drawn = np.random.default_rng(0).choice(frequent, 10_000, replace=False)
    left_slots = pairs.row[drawn, None] + FIRST_SLOT
    right_slots = pairs.col[drawn]

    def strengths_by(estimator):
        table = np.concatenate(list(estimator.strengths(left_slots)))
        return table[np.arange(len(drawn)), right_slots]

    with domain.estimator(background, vocabulary) as neural_estimator:
        neural = strengths_by(neural_estimator)
    delta_p = strengths_by(CountEstimator(background, vocabulary.levels, context_length=1))
    yield "pearson", float(pearsonr(neural, delta_p).statistic)
    yield "spearman", float(spearmanr(neural, delta_p).statistic)


def recovery(folder):
    """Yield how many planted constructions each estimator finds, and how many it finds in real and shuffled text."""
    sentences = sentences_of(documents(FICTION, 310_000), 300_000)
    for name in ("counts", "neural"):
        from_planted = coelm.induce(planted(sentences), estimator=name)
        figures = {
            "planted, of 20": len(set(PLANTED) & set(from_planted.patterns)),
            "real": len(coelm.induce(joined(sentences), estimator=name)),
            "shuffled": len(coelm.induce(shuffled(sentences), estimator=name)),
        }
        yield name, figures


if __name__ == "__main__":
    one_thread()
    benchmarks = {"stages": stages, "time": time, "estimator": estimator, "recovery": recovery}
    name = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        report(f"induction-{name}", dict(benchmarks[name](Path(folder))))
