"""Chooses what a filtered corpus keeps for a dose, and what its control loses."""

import random
from collections import Counter
from collections.abc import Mapping

import numpy as np


def keep_for_a_dose(instances: np.ndarray, dose: int, seed: int) -> np.ndarray:
    """Return which sentences stay, given each one's number of `instances`, so that about `dose` instances stay.

    The sentences are taken in a random order, and one that would exceed the dose is passed over.
    """
    stays = np.zeros(len(instances), bool)
    for number in np.random.default_rng(abs(seed)).permutation(len(instances)).tolist():
        if dose == 0:
            break
        if 0 < instances[number] <= dose:
            stays[number] = True
            dose -= int(instances[number])
    return stays


class ControlSample:
    """Draws sentences from a stream, so that they are as long as some removed ones, and have as many words in all.

    `removed` and `available` count sentences by their numbers of words.
    """

    def __init__(self, removed: Mapping[int, int], available: Mapping[int, int], seed: int) -> None:
        self._available = Counter(available)
        self._wanted = _allocate(Counter(removed), self._available)
        self._rng = random.Random(seed)

    def takes(self, length: int) -> bool:
        """Return whether the next available sentence, which has this many words, is drawn (selection sampling)."""
        is_drawn = self._rng.random() * self._available[length] < self._wanted[length]
        self._available[length] -= 1
        self._wanted[length] -= is_drawn
        return is_drawn


def _allocate(removed: Counter[int], available: Counter[int]) -> Counter[int]:
    """Return how many of the available sentences of each length to draw."""
    wanted = removed & available
    spare = available - wanted
    words_missing = sum(length * count for length, count in (removed - wanted).items())

    # Where a length has run out, the nearest one stands in. Further sentences then make up the number of words.
    lacking = sorted((removed - wanted).elements())
    while spare and words_missing > 0:
        aim = min(lacking.pop(), words_missing) if lacking else words_missing
        length = min(spare, key=lambda length: (abs(length - aim), length))
        if length >= 2 * words_missing:
            break
        wanted[length] += 1
        spare -= Counter([length])
        words_missing -= length
    return wanted
