"""Gives each sentence of a text its constructs, with the most specific first."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.reading.documents import Document

EVERYDAY = 30_000
"""A construction that is this frequent in the six corpora, about once in 600 words, tells a reader little."""


class ExplainedSentence(NamedTuple):
    """A sentence with its constructs. All offsets are in its `document`."""

    document: Document
    start: int
    end: int
    constructs: list[Hit]
    constructions: list[Construction]
    """The inventory's entry for each of the constructs."""
    special: int
    """How many of the first constructs are worth explaining. The others are of everyday constructions."""

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    def pieces(self, hit: Hit) -> list[tuple[str, str | None]]:
        """Return the sentence in pieces, each with its role in a hit, or "" for its other words, or None outside it."""
        labels: list[str | None] = [None] * (self.end - self.start)
        stretches = [(*stretch, "") for stretch in hit.stretches if not hit.roles]
        slots = [(slot.start, slot.end, slot.name * (slot in hit.roles)) for slot in hit.slots]
        for start, end, label in sorted([*stretches, *slots], key=lambda stretch: bool(stretch[2])):
            labels[start - self.start : end - self.start] = [label] * (end - start)
        runs = groupby(zip(self.text, labels, strict=True), key=itemgetter(1))
        return [("".join(character for character, _ in run), label) for label, run in runs]

    @property
    def everyday(self) -> list[str]:
        """The titles of the everyday constructions, each once."""
        return list(dict.fromkeys(each.description.title or each.label for each in self.constructions[self.special :]))


def explain(inventory: Inventory, found: Iterable[Hits], unfolds: bool = False) -> Iterator[ExplainedSentence]:
    """Yield every sentence of the batches in which the inventory was matched, also those that have no construct.

    With `unfolds`, every construct counts as special.
    """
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
                special = sum(unfolds or generality[hit.label][0] < EVERYDAY for hit in own)
                yield ExplainedSentence(piece.whole or piece, offsets[0], offsets[1], own, entries, special)


def _generality(construction: Construction, inventory: Inventory) -> tuple[int, int]:
    """Return a key that sorts rarer constructions first, and each before its parent.

    An idiom comes first of all. A phrasal verb or a fixed phrase comes just before the everyday constructions.
    """
    if construction.description.kind not in ("", "idiom"):
        return EVERYDAY - 1, 0
    if not construction.description.parent:
        return construction.frequency, 0
    frequency, depth = _generality(inventory[construction.description.parent], inventory)
    return min(frequency, construction.frequency), depth - 1
