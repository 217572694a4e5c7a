"""A compiled hash table from 64-bit keys to numbers."""

from typing import NamedTuple

import numpy as np

from coelm.compiled import inline, kernel


@inline
def spread(key: np.uint64, bits: int) -> int:
    """A place among 2 ** bits (Fibonacci hashing)."""
    return np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))  # type: ignore[return-value]


class KeyTable(NamedTuple):
    """Open addressing. A value of 0 marks a free place, and is what a missing key gives."""

    keys: np.ndarray
    values: np.ndarray
    bits: int

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "KeyTable":
        bits = (2 * len(keys) + 1).bit_length()
        table = cls(np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.int32), bits)
        _fill(*table, np.array(keys, np.uint64), np.array(values, np.int32))
        return table

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        return _look_up(*self, keys)


@inline
def _place(keys: np.ndarray, values: np.ndarray, bits: int, key: np.uint64) -> int:
    place = spread(key, bits)
    while keys[place] != key and values[place] != 0:
        place = (place + 1) & (len(keys) - 1)
    return place


@kernel
def _fill(keys: np.ndarray, values: np.ndarray, bits: int, new_keys: np.ndarray, new_values: np.ndarray) -> None:
    for i in range(len(new_keys)):
        place = _place(keys, values, bits, new_keys[i])
        keys[place], values[place] = new_keys[i], new_values[i]


@kernel
def _look_up(keys: np.ndarray, values: np.ndarray, bits: int, wanted: np.ndarray) -> np.ndarray:
    found = np.empty(len(wanted), np.int32)
    for i in range(len(wanted)):
        found[i] = values[_place(keys, values, bits, wanted[i])]
    return found
