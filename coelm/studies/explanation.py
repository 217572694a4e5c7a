"""Gives each sentence of a text its constructs, with the most specific first."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.reading.documents import Document


class ExplainedSentence(NamedTuple):
    """A sentence with its constructs. All offsets are in its `document`."""

    document: Document
    start: int
    end: int
    constructs: list[Hit]
    constructions: list[Construction]
    """The inventory's entry for each of the constructs."""

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


def explain(inventory: Inventory, found: Iterable[Hits]) -> Iterator[ExplainedSentence]:
    """Yield every sentence of the batches in which the inventory was matched, also those that have no construct."""
    generality = {construction.label: _generality(construction, inventory) for construction in inventory}

    def order(hit: Hit) -> tuple[float, ...]:
        return *generality[hit.label], -hit.fixed_word_count, hit.start

    for hits in found:
        rows = list(hits)
        starts = hits.starts.tolist()
        for place, piece in enumerate(hits.documents):
            for first, end, *offsets in hits.sentences_of(place):
                own = sorted(rows[bisect_left(starts, first) : bisect_left(starts, end)], key=order)
                entries = [inventory[hit.label] for hit in own]
                yield ExplainedSentence(piece.whole or piece, offsets[0], offsets[1], own, entries)


def _generality(construction: Construction, inventory: Inventory) -> tuple[int, int]:
    """Return a key that sorts rarer constructions first, and each before its parent."""
    if not construction.description.parent:
        return construction.frequency, 0
    frequency, depth = _generality(inventory[construction.description.parent], inventory)
    return min(frequency, construction.frequency), depth - 1
