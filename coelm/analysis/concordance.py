"""A query's hits in a corpus, each with its context."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coelm.analysis.sieve import ParagraphFilter
from coelm.corpus.documents import Document, batches
from coelm.grammar.queries import Query
from coelm.parsing.segmenter import count_words
from coelm.parsing.taggers import BUILTIN, check_language, tag_batch


class Hit(NamedTuple):
    id: str
    left: str
    text: str
    right: str
    start: int
    end: int


@dataclass
class Search:
    """Can be read once. It counts its hits, and the corpus's words, as it goes."""

    query: Query
    documents: Iterable[Document]
    tagger: str = BUILTIN
    retag: bool = False
    context: int = 50
    sieve: bool = True
    hits: int = 0
    words: int = 0

    def __iter__(self) -> Iterator[Hit]:
        sieve = ParagraphFilter(self.query.needed_words if self.sieve else [])
        for batch in batches(self.documents, 2_000_000):
            self.words += count_words(batch)
            if self.retag or not batch[0].words:
                check_language((document.text for document in batch), self.tagger, batch[0].source)
            picked = [(document, *part) for document in batch for part in self._pick(document, sieve)]
            if picked:
                yield from self._hits(picked)

    @property
    def per_million(self) -> float:
        return 1e6 * self.hits / max(self.words, 1)

    def _pick(self, document: Document, sieve: ParagraphFilter) -> Iterable[tuple[int, str]]:
        if document.words:
            return [(0, document.text)]
        paragraphs = list(sieve.paragraphs(document.text))
        # Another tagger reads beyond the paragraph, so its tags would change with what is picked.
        return [(0, document.text)] if paragraphs and self.tagger != BUILTIN else paragraphs

    def _hits(self, picked: list[tuple[Document, int, str]]) -> Iterator[Hit]:
        parts = [replace(document, text=text) for document, _, text in picked]
        tagged = tag_batch(parts, self.tagger, self.retag)
        words, rows = tagged.words, self.query.find(tagged)
        firsts, lasts = np.where(rows < 0, len(words), rows).min(axis=1), rows.max(axis=1)
        self.hits += len(rows)
        for number, (begin, stop) in enumerate(pairwise(firsts.searchsorted(words.documents).tolist())):
            if begin == stop:
                continue
            (document, offset, _), (starts, ends) = picked[number], words.offsets(number, parts[number])
            for first, last in (
                np.column_stack([firsts[begin:stop], lasts[begin:stop]]) - words.documents[number]
            ).tolist():
                text, start, end = document.text, offset + starts[first], offset + ends[last]
                left, right = text[max(0, start - self.context) : start], text[end : end + self.context]
                yield Hit(document.id, left, text[start:end], right, start, end)


ORDERS = {
    "left": lambda hit: hit.left.casefold().split()[::-1],
    "match": lambda hit: hit.text.casefold().split(),
    "right": lambda hit: hit.right.casefold().split(),
}
"""Keys for sorting, each from the word nearest to the hit outwards."""
