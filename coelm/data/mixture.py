"""Decides which corpus a row comes from, and where in that corpus it begins.

Both are computed from the row's index, with no state, so any process can make any row.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

_CYCLE_LENGTH = 10_000
_FEISTEL_ROUNDS = 4


class Mixture:
    """Assigns rows to corpora in proportion to the corpora's weights.

    The corpora take turns in a repeating cycle of about 10,000 rows, so shares are kept to one part in 10,000.
    Each corpus has at least one turn, and its turns are spread evenly over the cycle.
    """

    def __init__(self, weights: Sequence[float]) -> None:
        rounded_turns = np.rint(np.array(weights) / sum(weights) * _CYCLE_LENGTH)
        self._turns = np.maximum(rounded_turns, 1).astype(np.int64)
        """For each corpus, the number of rows that it gives in one cycle."""
        self.shares = self._turns / self._turns.sum()
        """For each corpus, the share of all rows that it gives."""

        # These arrays have an entry for each turn. Turn k of a corpus's n turns comes (k + 0.5) / n into the cycle.
        turn_numbers = np.concatenate([np.arange(turns) for turns in self._turns])
        corpora = np.repeat(np.arange(len(weights)), self._turns)
        order = np.argsort((turn_numbers + 0.5) / self._turns[corpora], kind="stable")
        self._cycle = list(zip(corpora[order].tolist(), turn_numbers[order].tolist(), strict=True))

    def __getitem__(self, index: int) -> tuple[int, int]:
        """Return the number of the corpus that gives row `index`, and how many rows that corpus gave before."""
        finished_cycles, place = divmod(index, len(self._cycle))
        corpus, turn_number = self._cycle[place]
        return corpus, finished_cycles * int(self._turns[corpus]) + turn_number


def window_start(earlier_rows: int, corpus_tokens: int, size: int, seed: Sequence[int]) -> int:
    """Return the token at which a corpus's next window of `size` tokens begins, after it has given `earlier_rows`.

    Each epoch cuts the corpus into windows at a new offset, and reads them in a new order. The result may lie
    beyond `corpus_tokens`, and then wraps around to the corpus's start.
    """
    windows = corpus_tokens // size
    epoch, place = divmod(earlier_rows, windows)
    key = repr([*seed, epoch]).encode()
    offset = _hash(key) % corpus_tokens
    return offset + size * _permute(place, windows, key)


def _permute(number: int, size: int, key: bytes) -> int:
    """Return where `number` goes in the random permutation of range(size) that `key` selects.

    The permutation is never held in memory. A Feistel network permutes all numbers that have enough bits, and it is
    applied again until the result is below `size`.
    """
    half_bits = (size.bit_length() + 1) // 2
    half_range = 1 << half_bits
    while True:
        left, right = divmod(number, half_range)
        for round_number in range(_FEISTEL_ROUNDS):
            scrambled = _hash(b"%b %d %d" % (key, round_number, right)) % half_range
            left, right = right, left ^ scrambled
        number = left * half_range + right
        if number < size:
            return number


def _hash(data: bytes) -> int:
    """Return a 64-bit hash that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())
