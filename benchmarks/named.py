"""Measures en-named: python -m benchmarks.named {scores,speed,sample,record}

`scores` compares it with people's annotation and with the model-labelled files in benchmarks/labels. `speed` needs
spaCy's en_core_web_sm. `sample` prints random matches to be judged. `record` writes all figures into the inventory.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from statistics import fmean

from benchmarks.common import CORPORA, DATA, LABELS, RESULTS, TREEBANK, command, cpu_seconds, mixed, one_thread, report
from coelm import Inventory
from coelm.inventory.files import BUILT_IN
from coelm.parser.taggers import builtin_parser, tag_corpus
from coelm.reading.documents import Document
from coelm.reading.sources import Source
from coelm.studies.gold_labels import Agreement, GoldScorer
from coelm.words.segmenter import segment
from coelm.words.table import Needs

NAMED = Inventory.load("en-named")
CLAUSES = ("conditional", "existential", "polar-question", "wh-question", "indirect-question", "relative-clause")
OTHERS = [entry.name for entry in NAMED if not entry.form.group and entry.name not in CLAUSES]
SAMPLE_SIZE = 20


def agreement(inventory, sentences, unit):
    scorer = GoldScorer(inventory)
    for batch, tagged in tag_corpus(sentences, "builtin", retag=True, needs=Needs.TREES, reparse=True):
        scorer.add(inventory.match(batch, tagged))
    return {name: by_unit[unit] for name, by_unit in scorer.scores().items()}


def with_total(agreements):
    total = Agreement(*map(sum, zip(*agreements.values(), strict=True)))
    return {name: counts.figures() for name, counts in (agreements | {"micro": total}).items()}


def argument_structure():
    """The ASC Treebank has its label, such as B-TRAN_S, in the last column."""
    sentences = [
        replace(sentence, lines=tuple(re.sub(r"\tB-(\w+)$", r"\tCxn=\1", line) for line in sentence.lines))
        for sentence in Source(DATA / "constructions" / "asc-dev.conllu.gz")
    ]
    return with_total(agreement(NAMED, sentences, "by_head"))


def clauses():
    scores = agreement(NAMED, Source(TREEBANK), "by_sentence")
    # For the questions together, a sentence counts if it has any of the three.
    kinds = [NAMED[name] for name in CLAUSES if name.endswith("question")]
    found = Inventory(kinds)
    sentences = list(Source(TREEBANK))
    batches = tag_corpus(sentences, "builtin", retag=True, needs=Needs.TREES, reparse=True)
    has_one = [bool(constructs) for batch in batches for constructs in found.constructs(*batch)]
    is_labelled = [any("Interrogative-" in line for line in sentence.lines) for sentence in sentences]
    right = sum(ours and theirs for ours, theirs in zip(has_one, is_labelled, strict=True))
    questions = Agreement(sum(is_labelled), sum(has_one), right)
    return with_total({name: scores[name] for name in CLAUSES}) | {"any question": questions.figures()}


def recall():
    shares = {}
    for section in (LABELS / "named-sentences.txt").read_text().split("# ")[1:]:
        name, *sentences = section.strip().splitlines()
        shares[name] = fmean(any(use.name == name for use in NAMED.find(sentence)) for sentence in sentences)
    return shares


@cache
def corpus_matches():
    """Return each name's frequency in each domain, and a random sample of its matches."""
    rng = random.Random(19)
    counts = defaultdict(Counter)
    drawn = defaultdict(list)
    for path in CORPORA:
        for batch, tagged in tag_corpus(Source(path), "builtin", needs=Needs.TREES):
            words = tagged.words
            hits = NAMED.match(batch, tagged)
            for start, end, number in zip(hits.starts.tolist(), hits.ends.tolist(), hits.ids.tolist(), strict=True):
                name = NAMED.labels[number]
                counts[name][path.name.split(".")[0]] += 1
                place = rng.randrange(counts[name].total())
                if name in OTHERS and (len(drawn[name]) < SAMPLE_SIZE or place < SAMPLE_SIZE):
                    place = len(drawn[name]) if len(drawn[name]) < SAMPLE_SIZE else place
                    drawn[name][place : place + 1] = [in_context(batch, words, start, end)]
    return counts, drawn


def in_context(batch: list[Document], words, start, end):
    """Return an id for a match, and its text in brackets among a few words on either side."""
    document = words.documents.searchsorted(start, "right") - 1
    first, last = words.starts[start], words.ends[end - 1]
    left, right = words.starts[max(start - 12, 0)], words.ends[min(end + 8, len(words) - 1)]
    text = f"{words.text[left:first]}[[{words.text[first:last]}]]{words.text[last:right]}"
    return f"{batch[document].id}@{first - words.origins[document]}", " ".join(text.split())


def sample():
    counts, drawn = corpus_matches()
    (RESULTS / "named-frequencies.json").write_text(json.dumps(counts) + "\n")
    for name in OTHERS:
        for place, text in drawn[name]:
            print(name, place, text, sep="\t")


def precision():
    verdicts = defaultdict(list)
    for line in (LABELS / "named-judgments.tsv").read_text().splitlines():
        name, _, verdict = line.split("\t")
        verdicts[name].append(verdict == "yes")
    return {name: {"precision": fmean(right), "judged": len(right)} for name, right in verdicts.items()}


def scores():
    judged, found = precision(), recall()
    others = {name: judged.get(name, {}) | {"recall": found[name]} for name in OTHERS}
    means = {"precision": fmean(entry["precision"] for entry in judged.values()), "recall": fmean(found.values())}
    report("named", {"argument_structure": argument_structure(), "clauses": clauses(), "others": others, **means}, 3)


def record():
    """Rewrite the measured fields at the end of each entry."""
    results = json.loads((RESULTS / "named.json").read_text())
    frequencies = json.loads((RESULTS / "named-frequencies.json").read_text())
    methods = {
        "argument_structure": "Against the ASC Treebank's development set, on which the patterns were tuned.",
        "clauses": "Against UCxn's labels of the English Web Treebank's development set, with some tuning on it.",
        "others": "Model-labelled, on {judged} random matches and 20 new sentences.",
    }
    text = re.sub(r"    (precision|recall|measured|frequencies): .*\n", "", BUILT_IN["en-named"].read_text())
    for family, method in methods.items():
        for name in results[family].keys() & set(NAMED.labels):
            figures = results[family][name]
            counts = ", ".join(f"{domain}: {count}" for domain, count in frequencies[name].items())
            fields = {field: round(figures[field], 2) for field in ("precision", "recall")}
            fields |= {"measured": method.format_map(figures), "frequencies": f"{{{counts}}}"}
            lines = "".join(f"    {field}: {value}\n" for field, value in fields.items())
            text = re.sub(rf"(  - name: {name}\n(?:    .*\n)+)", rf"\1{lines}", text)
    BUILT_IN["en-named"].write_text(text)


def speed():
    import spacy

    documents = mixed(1_200_000)
    peer_texts = [document.text[:20_000] for document in mixed(30_000)]
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])

    def ours(inventory):
        builtin_parser("en")._remembered_lemmas.clear()  # Each run begins as a new process would.
        return [inventory.match(*pair) for pair in tag_corpus(documents, "builtin", needs=inventory.needs)]

    both = Inventory.load(["en-named", "en-idioms"])
    own_seconds, both_seconds, peer_seconds = cpu_seconds(
        lambda: ours(NAMED), lambda: ours(both), lambda: list(pipeline.pipe(peer_texts))
    )
    own_speed = len(segment([document.text for document in documents])) / own_seconds
    peer_speed = len(segment(peer_texts)) / peer_seconds
    explaining = min(command("explain", "--text", "She elbowed her way out.")[0]["seconds"] for _ in range(3))
    figures = {"words_per_second": own_speed, "spacy_words_per_second": peer_speed, "ratio": own_speed / peer_speed}
    figures["ratio_with_idioms"] = figures["ratio"] * own_seconds / both_seconds
    report("named-speed", figures | {"seconds_to_explain_a_sentence": explaining})


if __name__ == "__main__":
    one_thread()
    {"scores": scores, "speed": speed, "sample": sample, "record": record}[sys.argv[1]]()
