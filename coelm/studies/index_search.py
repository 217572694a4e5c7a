"""Searches an index. It gives the same hits in the same order as `concordance.Search` gives for the raw text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coelm.corpus.index.lookup import likely_sentences, plain_starts
from coelm.corpus.index.tables import BATCH_WORDS, lemma_counts, part_of, sentence_table
from coelm.matching.matcher import Matcher
from coelm.patterns.definitions import AnyPattern
from coelm.patterns.slots import Pattern
from coelm.reading.indexed import StoredIndex, records_at
from coelm.storage.mapped_arrays import MappedArrays
from coelm.studies.hits import CountedDocument, Hit, SlotReader, Tally
from coelm.words.table import Needs

_ReadSlots = Callable[[int, str], Mapping[str, Any]]
"""A function that takes a match's index and its document's text, and returns its slots."""
_Matches = tuple[np.ndarray, np.ndarray, _ReadSlots | None]
"""The first and the last word of some matches, as places in a shard."""


@dataclass
class IndexSearch:
    """Yields a query's hits in the order of the corpus. `Search` explains the fields that both have."""

    query: AnyPattern
    index: StoredIndex
    context: int
    tally: Tally
    slots: SlotReader | None = None
    admits: Callable[[str, Mapping[str, Any]], bool] | None = None
    """Says, from a document's id and its metadata, whether it is searched. By default all are."""

    def __iter__(self) -> Iterator[Hit]:
        for shard in self.index.shards():
            earlier = len(self.tally.documents or ())
            is_searched = self._count_documents(shard)
            numbers = earlier + is_searched.cumsum() - 1
            for firsts, lasts, read_slots in self._matches(shard, is_searched):
                self.tally.hits += len(firsts)
                yield from self._hits(shard, firsts, lasts, read_slots, numbers)

    def _count_documents(self, shard: MappedArrays) -> np.ndarray:
        """Add the shard's documents to the tally, and return a boolean for each, which says whether it is searched."""
        sizes = shard["sizes"]
        is_searched = np.ones(len(sizes), bool)
        if self.admits or self.tally.documents is not None:
            are_sentences = len(shard["given"]) > 0
            for number, (id, work, _, metadata) in enumerate(records_at(shard, np.arange(len(sizes)))):
                if self.admits and not self.admits(id, metadata):
                    is_searched[number] = False
                elif self.tally.documents is not None:
                    counted = CountedDocument(id, metadata, sizes.item(number), work if are_sentences else None)
                    self.tally.documents.append(counted)
        self.tally.words += int(sizes[is_searched].sum(dtype=np.int64))
        if self.tally.lemmas is not None:
            self.tally.lemmas += lemma_counts(shard, is_searched if self.admits else None)
        return is_searched

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([self.query], respells=True)

    def _matches(self, shard: MappedArrays, is_searched: np.ndarray) -> Iterator[_Matches]:
        starts = None if self.slots else plain_starts(shard, self.query)
        if starts is not None and isinstance(self.query, Pattern):
            starts = starts[is_searched[part_of(shard["documents"], starts)]]
            yield starts, starts + len(self.query) - 1, None
            return
        bounds = shard["sentences"]
        sentences = likely_sentences(shard, self.query)
        sentences = sentences[is_searched[part_of(shard["documents"], bounds[sentences])]]
        batch_numbers = (bounds[sentences + 1] - bounds[sentences]).cumsum(dtype=np.int64) // BATCH_WORDS
        for batch in np.split(sentences, np.flatnonzero(np.diff(batch_numbers)) + 1):
            if len(batch):
                yield self._match_sentences(shard, batch)

    def _match_sentences(self, shard: MappedArrays, sentences: np.ndarray) -> _Matches:
        needs = max(self.query.needs, Needs.LEMMAS if self.slots else Needs.TAGS)
        places, tagged = sentence_table(shard, sentences, needs)
        slotted = self._matcher.match_with_slots(tagged)
        starts = shard["starts"][places].astype(np.int64)
        ends = starts + shard["lengths"][places]

        def read_slots(index: int, text: str) -> Mapping[str, Any]:
            return self.slots.read(slotted.fillings(index), tagged, text, starts, ends) if self.slots else {}

        return places[slotted.matches.starts], places[slotted.matches.ends - 1], read_slots

    def _hits(
        self,
        shard: MappedArrays,
        firsts: np.ndarray,
        lasts: np.ndarray,
        read_slots: _ReadSlots | None,
        numbers: np.ndarray,
    ) -> Iterator[Hit]:
        documents, first_hits = np.unique(part_of(shard["documents"], firsts), return_index=True)
        starts = shard["starts"][firsts].tolist()
        ends = (shard["starts"][lasts].astype(np.int64) + shard["lengths"][lasts]).tolist()
        bounds = [*first_hits.tolist(), len(firsts)]
        context = self.context
        by_document = (records_at(shard, documents), shard.texts("texts", documents), numbers[documents].tolist())
        for place, ((id, _, _, metadata), text, number) in enumerate(zip(*by_document, strict=True)):
            for index in range(bounds[place], bounds[place + 1]):
                start, end = starts[index], ends[index]
                left, right = text[max(0, start - context) : start], text[end : end + context]
                slots = read_slots(index, text) if read_slots else {}
                yield Hit(id, left, text[start:end], right, start, end, metadata, slots, number)
