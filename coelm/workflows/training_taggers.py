"""Does the work of `coelm train-tagger`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from coelm.corpus.collection import Collection
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.parser.splitter import Splitter
from coelm.parser.training.tree_training import score_tree_model, train_on_tags, train_tree_model
from coelm.reading.documents import Document
from coelm.words.given import given_columns

_HELD_OUT_RUNS = 30
_RUN_SENTENCES = 10
"""Sentences are held out in runs of this many, and one run in `_HELD_OUT_RUNS` is."""


def train_tagger_into(path: Path, corpus: Collection, epochs: int) -> dict[str, float]:
    """Train a tagger and save it. If the corpus is a treebank, learn all its columns, and return held-out scores."""
    is_treebank = any(any(given_columns(document)) for document in corpus.tagged_head()) and not corpus.tagging.retag
    if not is_treebank:
        tables = [hits.table for hits in corpus.hits(Inventory([]))]
        train_on_tags(tables, epochs).save(path, corpus.tagging.tagger or "the corpus's own tags")
        return {}

    training: list[Document] = []
    heldout: list[Document] = []
    for number, sentence in enumerate(corpus):
        if not sentence.has_tags:
            raise CorpusError(f"{sentence.source}: {sentence.id} has no tags, unlike the treebank. Leave it out.")
        (heldout if number // _RUN_SENTENCES % _HELD_OUT_RUNS == 1 else training).append(sentence)
    model = train_tree_model(training, epochs, corpus.language)
    dictionary = model.lemmatizer.language if model.lemmatizer else ""
    model = replace(model, splitter=Splitter.train(training, np.random.default_rng(0), dictionary))
    model.save(path, "the treebank's own columns")
    return score_tree_model(model, heldout) if heldout else {}
