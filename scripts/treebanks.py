"""Says which treebanks and which raw text each built-in parser learns from, and what is kept back to score it."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.common import DATA
from benchmarks.idioms import rows_of
from coelm.parser.splitter import Splitter
from coelm.reading.sources import Source

MAIN = {
    "en": "en_ewt-ud-train",
    "de": "de_gsd-ud-dev",
    "fr": "fr_gsd-ud-dev",
    "es": "es_gsd-ud-dev",
    "pt": "pt_bosque-ud-train",
}
"""The treebank whose conventions each parser follows."""

COPIES = {
    "en": {"en_ewt-ud-train": 3},
    "de": {"de_gsd-ud-dev": 8, "de_pud-ud-test": 5, "nl_alpino-ud-dev": 1, "nl_alpino-ud-test": 1},
    "pt": {"pt_bosque-ud-train": 1, "pt_porttinari-ud-dev": 1},
    "multilingual": {
        "de_gsd-ud-dev": 5,
        "de_pud-ud-test": 4,
        "nl_alpino-ud-dev": 1,
        "nl_alpino-ud-test": 1,
        "nl_lassysmall-ud-dev": 1,
        "fr_gsd-ud-dev": 3,
        "fr_pud-ud-test": 2,
        "fr_parisstories-ud-train": 1,
        "es_gsd-ud-dev": 3,
        "es_pud-ud-test": 2,
        "es_coser-ud-test": 1,
        "pt_bosque-ud-train": 1,
        "pt_porttinari-ud-dev": 1,
    },
}
"""How often each teacher reads each treebank. Dutch is there as German's nearest relative."""

OTHERS = {
    "de": ["de_pud-ud-test"],
    "fr": ["fr_pud-ud-test"],
    "es": ["es_pud-ud-test"],
    "pt": ["pt_porttinari-ud-dev"],
}
"""The treebanks that a parser reads besides its main one."""
SHARES = {
    "en": {"conversation": 8, "fiction": 8, "government": 4, "encyclopedia": 6, "law": 3, "science": 3, "magpie": 4},
    "de": {"de-fiction": 2, "de-drama": 1, "de-law": 0.6},
    "fr": {"fr-fiction": 2, "fr-law": 0.7},
    "es": {"es-fiction": 1, "es-parliament": 1},
    "pt": {"pt-fiction": 1, "pt-parliament": 1},
}
"""Each corpus's share of the text that the teacher parses."""

_HELD_OUT_OF = 5


def raw_texts(name):
    """Return a corpus's texts. MAGPIE's sentences are there for their English of today, and not for their idioms."""
    if name == "magpie":
        return (" ".join(row["words"]) for row in rows_of("magpie-train"))
    folder = "languages" if name[2] == "-" else "corpora"
    return (document.text for document in Source(DATA / folder / f"{name}.jsonl.gz"))


@cache
def treebank(name):
    (path,) = (DATA / "treebank").rglob(f"{name}.conllu.gz")
    sentences = list(Source(path))
    if name.startswith("de_pud"):
        return [replace(each, words=tuple(map(with_features_of_gsd, each.words))) for each in sentences]
    return sentences


def with_features_of_gsd(word):
    """Return a word of the German PUD, which lacks verb forms and gives adverbs a degree, as GSD would have it."""
    items = set(word.feats.split("|")) - {"_"}
    names = {item.partition("=")[0] for item in items}
    if word.upos in ("VERB", "AUX") and "VerbForm" not in names:
        kind = "Fin" if "Mood" in names else "Part" if "Tense" in names else "Inf"
        items = {item for item in items if kind == "Fin" or not item.startswith("Tense")} | {f"VerbForm={kind}"}
    elif word.upos == "ADV":
        items.discard("Degree=Pos")
    elif word.upos == "PRON" and "Person" in names and "PronType" not in names:
        items.add("PronType=Prs")
    return word._replace(feats="|".join(sorted(items, key=str.lower)) or "_")


def training_part(name):
    """Return a treebank's sentences. Where a parser is scored on the same file, every fifth is left out."""
    is_shared = name in MAIN.values() and name.endswith("-dev")
    return [sentence for number, sentence in enumerate(treebank(name)) if number % _HELD_OUT_OF or not is_shared]


def splitter(language):
    """Return a splitter that has learnt from the language's treebanks. Some cut "del" into "de" and "l"."""
    names = [MAIN[language], MAIN[language], *(OTHERS[language] if language in ("de", "fr") else ())]
    return Splitter.train([each for name in names for each in training_part(name)], np.random.default_rng(0), language)


def held_out(language):
    """Return the sentences on which a language's parser is scored. No teacher and no parser has learnt from them."""
    name = MAIN[language]
    return treebank(name)[::_HELD_OUT_OF] if name.endswith("-dev") else treebank(name.replace("-train", "-dev"))
