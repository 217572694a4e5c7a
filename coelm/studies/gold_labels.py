"""Scores an inventory's named constructions against the `Cxn=` labels of a CoNLL-U file, as UCxn writes them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.reading.documents import Document

_LABELS = re.compile(r"[\t|]Cxn=([^|\t]*)")


class Agreement(NamedTuple):
    """How many cases the file labels, how many we find, and how many are in both."""

    gold: int
    found: int
    right: int

    def figures(self) -> dict[str, float | None]:
        """Return the counts with precision, recall and F1. A share of nothing is None."""
        return {
            **self._asdict(),
            "precision": self.right / self.found if self.found else None,
            "recall": self.right / self.gold if self.gold else None,
            "f1": 2 * self.right / (self.gold + self.found) if self.gold + self.found else None,
        }


class GoldScorer:
    """Counts agreement batch by batch, both by sentence and by the word that heads a construct."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._counts: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
        self._ids_for = cache(self._constructions_with_label)
        self.labels_seen: set[str] = set()

    def _constructions_with_label(self, label: str) -> list[int]:
        """Return the ids of the constructions that a label stands for. A construction's own name always does."""
        return [
            number
            for number, construction in enumerate(self._inventory)
            if construction.name
            and any(fnmatchcase(label, own) for own in (construction.name, *construction.description.labels))
        ]

    def add(self, hits: Hits) -> None:
        """Count a batch. One that is not from a CoNLL-U file is ignored."""
        if not hits.documents[0].lines or not self._inventory.entries:
            return
        first_words = hits.table.words.documents
        gold = set()
        for first_word, sentence in zip(first_words.tolist(), hits.documents, strict=False):
            for word, label in _labels_in(sentence):
                self.labels_seen.add(label)
                gold |= {(number, first_word + word) for number in self._ids_for(label)}
        found = set(zip(hits.ids.tolist(), hits.heads.tolist(), strict=True))
        self._count("by_head", gold, found)
        gold, found = ({(n, int(first_words.searchsorted(word, "right"))) for n, word in of} for of in (gold, found))
        self._count("by_sentence", gold, found)

    def _count(self, unit: str, gold: set[tuple[int, int]], found: set[tuple[int, int]]) -> None:
        for field, cases in zip(Agreement._fields, (gold, found, gold & found), strict=True):
            self._counts[unit][field].update(number for number, _ in cases)

    def scores(self) -> dict[str, dict[str, Agreement]]:
        """Return the agreement "by_sentence" and "by_head" for each name that the file has a label for."""
        return {
            self._inventory.labels[number]: {
                unit: Agreement(*(self._counts[unit][field][number] for field in Agreement._fields))
                for unit in ("by_sentence", "by_head")
            }
            for number in sorted(self._counts["by_head"]["gold"])
        }


def _labels_in(sentence: Document) -> Iterator[tuple[int, str]]:
    """Yield the index of each labelled word with each of its labels. UCxn numbers repeated ones after a #."""
    for line in sentence.lines:
        number = line.partition("\t")[0]
        if number.isdecimal() and (labels := _LABELS.search(line)):
            for label in labels[1].split(","):
                yield int(number) - 1, label.partition("#")[0]
