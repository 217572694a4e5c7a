"""What induction asks of an association strength estimator (CoELM, §2.2), and the one made of counts."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from coelm.induction.slots import SlotText, row_keys

PREFIXES_AT_ONCE = 2048


class Estimator(Protocol):
    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        """How strongly each prefix calls for each slot, in blocks of rows. The prefixes are equally long."""

    def represent(self, rows: np.ndarray) -> np.ndarray:
        """A vector for each row: h of Eq. 5."""


def delta_p(pair: np.ndarray, left: np.ndarray, right: np.ndarray, total: int) -> np.ndarray:
    """How much likelier the right slot is after the left one than elsewhere (CoELM, Eq. 1)."""
    return pair / np.maximum(left, 1) - (right - pair) / np.maximum(total - left, 1)


class CountEstimator:
    """ΔP between a prefix and the next slot. With a `reach` of 1 only its last slot counts, as in Eq. 1."""

    def __init__(self, background: SlotText, levels: np.ndarray, reach: int) -> None:
        self.background, self.levels, self.reach = background, levels, reach

    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        text, contexts = self.background, prefixes[:, -self.reach :]
        _, distinct, which = np.unique(row_keys(contexts), return_index=True, return_inverse=True)
        pairs = text.following(contexts[distinct]).tocoo()
        left = pairs.tocsr() @ (self.levels == 0).astype(np.int64)  # one word or END follows each use
        pairs.data = delta_p(pairs.data, left[pairs.row], text.frequencies[pairs.col], len(text)).astype(np.float32)
        table = pairs.tocsr()
        for start in range(0, len(which), PREFIXES_AT_ONCE):
            yield table[which[start : start + PREFIXES_AT_ONCE]].toarray()

    def represent(self, rows: np.ndarray) -> np.ndarray:
        """The tags that follow it, since like constructions occur in like places."""
        counts = self.background.following(rows)[:, np.flatnonzero(self.levels > 0)].toarray()
        return np.sqrt(counts / np.maximum(counts.sum(1, keepdims=True), 1)).astype(np.float32)
