"""Defines what an association strength estimator does (CoELM, §2.2), and one that works from counts alone."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from coelm.induction.sequences.slots import SlotText, distinct_rows, total_uses
from coelm.patterns.slots import Level

PREFIXES_AT_ONCE = 2048


class Estimator(Protocol):
    """Judges which slots are likely to follow the start of a pattern, which is called its prefix."""

    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        """Yield an array (prefixes, slots) of how strongly each prefix predicts each slot, a block of rows at a time.

        The prefixes must be equally long, and have no padding.
        """

    def represent(self, rows: np.ndarray) -> np.ndarray:
        """Return an array (rows, dimensions) with a vector for the meaning of each row (h of Eq. 5)."""


def delta_p(pair: np.ndarray, left: np.ndarray, right: np.ndarray, total: int) -> np.ndarray:
    """Return how much likelier the right slot is after the left side than elsewhere (CoELM, Eq. 1).

    The arguments count the two together, the left side, the right slot and all the words.
    """
    return pair / np.maximum(left, 1) - (right - pair) / np.maximum(total - left, 1)


class CountEstimator:
    """Estimates association as ΔP between a prefix and the next slot, from their counts in the `background` text.

    Only the last `context_length` slots of a prefix are used. With a length of 1, this is the paper's Eq. 1.
    """

    def __init__(self, background: SlotText, levels: np.ndarray, context_length: int) -> None:
        self.background = background
        self.levels = levels
        self.context_length = context_length

    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        """Yield blocks of an array (prefixes, slots) of ΔP. A slot that never follows the prefix gets 0."""
        text = self.background
        contexts, context_of_prefix = distinct_rows(prefixes[:, -self.context_length :])
        pairs = text.following(contexts).tocoo()
        context_counts = total_uses(pairs.tocsr(), self.levels)
        strengths = delta_p(pairs.data, context_counts[pairs.row], text.frequencies[pairs.col], len(text))
        pairs.data = strengths.astype(np.float32)
        table = pairs.tocsr()
        for start in range(0, len(prefixes), PREFIXES_AT_ONCE):
            yield table[context_of_prefix[start : start + PREFIXES_AT_ONCE]].toarray()

    def represent(self, rows: np.ndarray) -> np.ndarray:
        """Return an array (rows, tags) with the square root of each tag's share of the tags that follow the row.

        This stands in for meaning, since similar constructions occur in similar places.
        """
        tags = np.flatnonzero(self.levels != Level.WORD)
        counts = self.background.following(rows)[:, tags].toarray()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return np.sqrt(shares).astype(np.float32)
