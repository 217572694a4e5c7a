"""Gives word tables as rows, with the columns of CoNLL-U."""

from collections.abc import Iterable, Iterator
from typing import Any

from coelm.matching.hits import Hits

WORD_COLUMNS = ("id", "sentence", "word", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "start", "end")
"""`id` is the document's. Sentences count from 1 in a document, and words in a sentence. A root has head 0."""


def word_rows(batches: Iterable[Hits]) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each token of some batches. A column that a word table lacks is None."""
    sentence = 0
    for hits in batches:
        table = hits.table
        forms, tags = table.words.forms(), table.pairs()
        starts, ends = (offsets.tolist() for offsets in hits.offsets)
        for place, piece in enumerate(hits.documents):
            sentence = sentence if piece.offset else 0
            for first, end, _, _ in hits.sentences_of(place):
                sentence += 1
                for word in range(first, end):
                    lemma = table.lemmas[word] if table.lemmas else None
                    head = None if table.heads is None else max(0, table.heads.item(word) - first + 1)
                    relation = table.relations[word] if table.relations else None
                    features = table.features[word] if table.features else None
                    columns = (forms[word], lemma, *tags[word], features, head, relation, starts[word], ends[word])
                    yield piece.id, sentence, word - first + 1, *columns
