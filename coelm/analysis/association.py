"""The words that a slot attracts, and the constructions that set two corpora apart. Both by log-likelihood."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from coelm.errors import CorpusError
from coelm.grammar.inventory import Inventory
from coelm.grammar.queries import Query
from coelm.parsing.characters import fold
from coelm.parsing.segmenter import count_words
from coelm.parsing.taggers import TaggedCorpus

_PARTS = 64


def log_likelihood(here: int, size_here: int, there: int, size_there: int) -> float:
    """Dunning's G² of a 2 x 2 table, negative if the thing is rarer here than there."""
    total, found = size_here + size_there, here + there
    cells = (
        (here, size_here * found),
        (there, size_there * found),
        (size_here - here, size_here * (total - found)),
        (size_there - there, size_there * (total - found)),
    )
    score = 2 * sum(seen * math.log(seen * total / expected) for seen, expected in cells if seen > 0 and expected > 0)
    return math.copysign(score, here * size_there - there * size_here)


class Filler(NamedTuple):
    word: str
    in_slot: int
    in_corpus: int
    """With a tag that would fit the slot."""
    strength: float


def collostructions(query: Query, corpus: TaggedCorpus) -> dict[str, list[Filler]]:
    """For each open slot, its words, the most attracted first. Each is set against all words that fit the slot."""
    steps = {number: step for number, step in enumerate(query.steps) if step.is_open}
    inside, fitting = ({number: Counter[int]() for number in steps} for _ in range(2))
    spellings: dict[int, str] = {}
    for _, tagged in corpus:
        rows, keys = query.find(tagged), tagged.words.keys
        for number, step in steps.items():
            places = np.unique(rows[rows[:, number] >= 0, number])
            inside[number].update(keys[places].tolist())
            fitting[number].update(keys[step.fits(tagged)].tolist())
            for key, place in zip(keys[places].tolist(), places.tolist(), strict=True):
                if key not in spellings:
                    spellings[key] = fold(tagged.words.forms(place, place + 1)[0])
    slots = {}
    for rank, (number, step) in enumerate(steps.items(), 1):
        uses, everywhere = inside[number].total(), fitting[number]
        others = everywhere.total() - uses
        fillers = (
            Filler(spellings[key], count, everywhere[key], log_likelihood(count, uses, everywhere[key] - count, others))
            for key, count in inside[number].items()
        )
        slots[f"{rank}: {step.label}"] = sorted(fillers, key=lambda filler: (-filler.strength, filler.word))
    return slots


class Usage:
    """How often each construction occurs in each of 32 to 64 equal stretches of a corpus. Memory stays flat."""

    def __init__(self, inventory: Inventory, corpus: TaggedCorpus, name: str) -> None:
        self._counts, self._stretch = np.zeros((_PARTS, len(inventory)), np.int64), 1
        self._tokens = self.words = 0
        for batch, tagged in corpus:
            while self._tokens + len(tagged.words) > _PARTS * self._stretch:
                self._counts = np.pad(self._counts[::2] + self._counts[1::2], ((0, _PARTS // 2), (0, 0)))
                self._stretch *= 2
            matches = inventory.match(batch, tagged)
            np.add.at(
                self._counts, ((self._tokens + matches.starts.astype(np.int64)) // self._stretch, matches.patterns), 1
            )
            self._tokens += len(tagged.words)
            self.words += count_words(batch)
        if not self.words:
            raise CorpusError(f"{name} is empty. Name a corpus that has text.")
        self.totals = self._counts.sum(axis=0)

    def dispersion(self) -> np.ndarray:
        """Gries's DP: 0 if a construction is spread evenly, and near 1 if it is all in one place."""
        sizes = (self._tokens - self._stretch * np.arange(_PARTS)).clip(0, self._stretch) / self._tokens
        return np.abs(self._counts / self.totals.clip(1) - sizes[:, None]).sum(axis=0) / 2


class Key(NamedTuple):
    pattern: str
    keyness: float
    """Positive if it is typical of the first corpus, and negative if of the second."""
    first: int
    second: int
    first_per_million: float
    second_per_million: float
    dispersion: float
    """In the corpus that it is typical of."""


def keyness(inventory: Inventory, first: Usage, second: Usage) -> list[Key]:
    """The constructions that occur, from the most typical of the first corpus to the most typical of the second."""
    keys, spreads = [], (first.dispersion().tolist(), second.dispersion().tolist())
    for number in np.flatnonzero(first.totals + second.totals).tolist():
        a, b = int(first.totals[number]), int(second.totals[number])
        score = log_likelihood(a, first.words, b, second.words)
        rates = 1e6 * a / first.words, 1e6 * b / second.words
        keys.append(Key(inventory.patterns[number], score, a, b, *rates, spreads[score < 0][number]))
    return sorted(keys, key=lambda key: -key.keyness)
