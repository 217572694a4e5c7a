"""Finds the words that a slot attracts, and the constructions that set two corpora apart, both by log-likelihood."""

import math
from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.matching.matcher import Matcher
from coelm.matching.query_tables import Table
from coelm.parser.taggers import TaggedCorpus
from coelm.patterns.definitions import Definition
from coelm.patterns.pattern import Query, Step
from coelm.words.characters import fold
from coelm.words.segmenter import count_words

_MOST_PARTS = 64
"""To measure dispersion, a corpus is cut into at most this many parts."""


def log_likelihood(here: int, size_here: int, there: int, size_there: int) -> float:
    """Return Dunning's G² for something seen `here` times in `size_here` cases and `there` times in `size_there`.

    The result is made negative if the thing is rarer here than there.
    """
    total = size_here + size_there
    present = here + there
    absent = total - present
    # Each cell of the 2 x 2 table has its observed count and the product of its margins. That product, divided by the
    # total, is the expected count.
    cells = (
        (here, size_here * present),
        (there, size_there * present),
        (size_here - here, size_here * absent),
        (size_there - there, size_there * absent),
    )
    score = 2 * sum(seen * math.log(seen * total / margins) for seen, margins in cells if seen > 0 and margins > 0)
    return math.copysign(score, here * size_there - there * size_here)


class Filler(NamedTuple):
    """A word that fills one open slot of a query, and how strongly the slot attracts it."""

    word: str
    in_slot: int
    """How often the word fills the slot."""
    in_corpus: int
    """How often the word occurs anywhere in the corpus with a tag that would fit the slot."""
    strength: float
    """The log-likelihood G², which is negative if the slot repels the word."""


def collostructions(query: Query | Definition, corpus: TaggedCorpus) -> dict[str, list[Filler]]:
    """Return the fillers of each open slot, the most attracted first, under a name such as "1: ADJ".

    A word's share of the slot is compared with its share of all other words in the corpus that would fit the slot.
    A phrase counts by its head.
    """
    open_steps: dict[object, list[Step]] = defaultdict(list)
    for step in query.steps:
        if not (step.is_fixed or step.is_context):
            open_steps[step.slot].append(step)
    matcher = Matcher([query], respells=True)
    # Words are counted by their keys, and `spellings` turns a key back into text.
    in_slot = {column: Counter[int]() for column in open_steps}
    in_corpus = {column: Counter[int]() for column in open_steps}
    spellings: dict[int, str] = {}
    for _, tagged in corpus:
        table = Table(tagged if query.needs else tagged.plain)
        slotted = matcher.match_with_slots(tagged)
        taken: dict[object, set[int]] = defaultdict(set)  # A word counts once, even if several hits share it.
        for filling in chain.from_iterable(map(slotted.fillings, range(len(slotted.heads)))):
            taken[filling.step.slot].add(filling.head)
        keys = tagged.words.keys
        for column, steps in open_steps.items():
            filling_words = np.array(sorted(taken[column]), np.int64)
            filling_keys = keys[filling_words].tolist()
            in_slot[column].update(filling_keys)
            in_corpus[column].update(keys[np.logical_or.reduce([table.can_fill(step) for step in steps])].tolist())
            for key, word in zip(filling_keys, filling_words.tolist(), strict=True):
                if key not in spellings:
                    spellings[key] = fold(tagged.words.forms(word, word + 1)[0])

    return {
        f"{number}: {step.name or step.label}": _rank_fillers(in_slot[column], in_corpus[column], spellings)
        for number, (column, (step, *_)) in enumerate(open_steps.items(), 1)
    }


def _rank_fillers(in_slot: Counter[int], in_corpus: Counter[int], spellings: dict[int, str]) -> list[Filler]:
    """Return one slot's fillers, the most attracted first. All three mappings are by the words' keys."""
    total_in_slot = in_slot.total()
    total_elsewhere = in_corpus.total() - total_in_slot
    fillers = []
    for key, count in in_slot.items():
        strength = log_likelihood(count, total_in_slot, in_corpus[key] - count, total_elsewhere)
        fillers.append(Filler(spellings[key], count, in_corpus[key], strength))
    return sorted(fillers, key=lambda filler: (-filler.strength, filler.word))


class ConstructionCounts:
    """Counts how often each construction occurs in each of 32 to 64 equal parts of a corpus.

    The corpus is read once, and its size is not known beforehand. Whenever it outgrows the parts, neighbouring parts
    are merged, so the memory needed does not grow. `name` is the corpus's name in an error.
    """

    def __init__(self, inventory: Inventory, corpus: TaggedCorpus, name: str) -> None:
        self._counts = np.zeros((_MOST_PARTS, len(inventory)), np.int64)
        self._tokens_per_part = 1
        self._tokens = 0
        """The size of the corpus as the tagger splits it, in which punctuation counts too."""
        self.words = 0
        """The size of the corpus in words between white space, or in the words that a CoNLL-U file gives."""
        for batch, tagged in corpus:
            while self._tokens + len(tagged.words) > _MOST_PARTS * self._tokens_per_part:
                self._merge_parts()
            matches = inventory.match(batch, tagged)
            parts = (self._tokens + matches.starts.astype(np.int64)) // self._tokens_per_part
            np.add.at(self._counts, (parts, matches.patterns), 1)
            self._tokens += len(tagged.words)
            self.words += count_words(batch)
        if not self.words:
            raise CorpusError(f"{name} is empty. Name a corpus that has text.")
        self.totals = self._counts.sum(axis=0)
        """How often each construction occurs in the whole corpus, by its id."""

    def _merge_parts(self) -> None:
        """Join the parts in pairs, which frees the second half of the table."""
        merged = self._counts[::2] + self._counts[1::2]
        self._counts = np.concatenate([merged, np.zeros_like(merged)])
        self._tokens_per_part *= 2

    def dispersion(self) -> np.ndarray:
        """Return Gries's DP for each construction: 0 if it is spread evenly, and near 1 if it is all in one part."""
        part_starts = self._tokens_per_part * np.arange(_MOST_PARTS)
        part_sizes = (self._tokens - part_starts).clip(0, self._tokens_per_part)
        expected_shares = part_sizes / self._tokens
        observed_shares = self._counts / self.totals.clip(1)
        return np.abs(observed_shares - expected_shares[:, None]).sum(axis=0) / 2


class KeyConstruction(NamedTuple):
    """How one construction's frequency differs between two corpora."""

    pattern: str
    keyness: float
    """The log-likelihood G². It is positive for a construction that is typical of the first corpus, and negative for
    one that is typical of the second."""
    first: int
    """How often the construction occurs in the first corpus."""
    second: int
    """How often the construction occurs in the second corpus."""
    first_per_million: float
    second_per_million: float
    dispersion: float
    """Gries's DP in the corpus that the construction is typical of."""


def keyness(inventory: Inventory, first: ConstructionCounts, second: ConstructionCounts) -> list[KeyConstruction]:
    """Return the constructions that occur, from the most typical of the first corpus to the most of the second."""
    first_dispersions = first.dispersion().tolist()
    second_dispersions = second.dispersion().tolist()
    keys = []
    for construction_id in np.flatnonzero(first.totals + second.totals).tolist():
        in_first = int(first.totals[construction_id])
        in_second = int(second.totals[construction_id])
        score = log_likelihood(in_first, first.words, in_second, second.words)
        dispersions = second_dispersions if score < 0 else first_dispersions
        keys.append(
            KeyConstruction(
                pattern=inventory.labels[construction_id],
                keyness=score,
                first=in_first,
                second=in_second,
                first_per_million=1e6 * in_first / first.words,
                second_per_million=1e6 * in_second / second.words,
                dispersion=dispersions[construction_id],
            )
        )
    return sorted(keys, key=lambda key: -key.keyness)
