"""Which corpus, and which of its windows, a row comes from. Both follow from the row's index alone."""

import hashlib
from collections.abc import Sequence

import numpy as np

_CYCLE = 10_000


class Mixture:
    """Corpora take turns, evenly, in a cycle that gives each its share to one part in 10,000."""

    def __init__(self, weights: Sequence[float]) -> None:
        self._turns = np.maximum(np.rint(np.array(weights) / sum(weights) * _CYCLE), 1).astype(np.int64)
        self.shares = self._turns / self._turns.sum()
        ranks = np.concatenate([np.arange(turns) for turns in self._turns])
        corpora = np.repeat(np.arange(len(weights)), self._turns)
        order = np.argsort((ranks + 0.5) / self._turns[corpora], kind="stable")
        self._cycle = list(zip(corpora[order].tolist(), ranks[order].tolist(), strict=True))

    def __getitem__(self, index: int) -> tuple[int, int]:
        """The corpus, and how many rows it gave before this one."""
        cycles, turn = divmod(index, len(self._cycle))
        corpus, rank = self._cycle[turn]
        return corpus, cycles * int(self._turns[corpus]) + rank


def window_start(count: int, tokens: int, size: int, seed: Sequence[int]) -> int:
    """Where a corpus's next window begins. Each epoch has its own order, and its own cuts between windows."""
    windows = tokens // size
    epoch, place = divmod(count, windows)
    key = repr([*seed, epoch]).encode()
    return _hash(key) % tokens + size * _shuffle(place, windows, key)


def _shuffle(number: int, size: int, key: bytes) -> int:
    """A permutation of range(size) that needs no memory: a Feistel network, repeated until it lands in range."""
    half = (size.bit_length() + 1) // 2
    while True:
        left, right = divmod(number, 1 << half)
        for stage in range(4):
            left, right = right, left ^ _hash(b"%b %d %d" % (key, stage, right)) % (1 << half)
        number = left << half | right
        if number < size:
            return number


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())
