"""Does the work of `coelm train-tagger`."""

from itertools import chain, islice
from pathlib import Path

from coelm.errors import CorpusError
from coelm.parser.training.tagger_training import train_tagger
from coelm.parser.training.tree_training import score_tree_model, train_tree_model
from coelm.reading.documents import Document
from coelm.words.given import given_columns
from coelm.workflows.inputs import CorpusInput

_HELD_OUT_RUNS = 30
_RUN_SENTENCES = 10
"""Sentences are held out in runs of this many, and one run in `_HELD_OUT_RUNS` is."""


def train_tagger_into(path: Path, corpus: CorpusInput, epochs: int) -> dict[str, float]:
    """Train a tagger and save it. If the corpus has lemmas or trees, learn those too, and return held-out scores."""
    documents = corpus.documents()
    head = list(islice(documents, 100))
    is_treebank = any(any(given_columns(document)) for document in head) and not corpus.retag
    if not is_treebank:
        tagged = [table for _, table in corpus.tag(chain(head, documents))]
        train_tagger(tagged, epochs).save(path, ",".join(corpus.taggers) or "the corpus's own tags")
        return {}

    training: list[Document] = []
    heldout: list[Document] = []
    for number, sentence in enumerate(chain(head, documents)):
        if not sentence.has_tags:
            raise CorpusError(f"{sentence.source}: {sentence.id} has no tags, unlike the treebank. Leave it out.")
        (heldout if number // _RUN_SENTENCES % _HELD_OUT_RUNS == 1 else training).append(sentence)
    model = train_tree_model(training, epochs)
    model.save(path, "the treebank's own columns")
    return score_tree_model(model, heldout) if heldout else {}
