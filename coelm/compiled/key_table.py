"""A compiled hash table that maps a whole array of 64-bit keys to numbers in one call."""

from typing import Any, NamedTuple

import numpy as np

from coelm.compiled import in_numpy, inline, kernel


@inline
def fibonacci_hash(key: np.uint64, bits: int) -> int:
    """Return an index below `2 ** bits`: the top bits of the key times 2 ** 64 divided by the golden ratio."""
    return np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))  # type: ignore[return-value]


class KeyTable(NamedTuple):
    """A hash table with open addressing and linear probing. Build one with `KeyTable.of`, and call it to look up keys.

    `keys` and `values` each have `2 ** bits` entries. A value of 0 marks a free entry, so 0 can't be stored.
    """

    keys: np.ndarray
    values: np.ndarray
    bits: int

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "KeyTable":
        """Return a table that maps `keys[i]` to `values[i]`. The values must fit an int32, and must not be 0."""
        # The table stays less than half full, which keeps each search short.
        bits = (2 * len(keys) + 1).bit_length()
        size = 1 << bits
        table = cls(np.zeros(size, np.uint64), np.zeros(size, np.int32), bits)
        _fill(table.keys, table.values, bits, np.array(keys, np.uint64), np.array(values, np.int32))
        return table

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        """Return an int32 array with the value of each key, which is 0 for a key that the table lacks."""
        return _look_up(self.keys, self.values, self.bits, keys)


@inline
def _find_entry(keys: np.ndarray, values: np.ndarray, bits: int, key: np.uint64) -> int:
    """Return the index of the entry that holds `key`, or else of the free entry where it would go."""
    index = fibonacci_hash(key, bits)
    while keys[index] != key and values[index] != 0:
        index = (index + 1) & (len(keys) - 1)  # The size is a power of two, so the mask wraps around.
    return index


def _fill_in_rounds(keys: np.ndarray, values: np.ndarray, bits: int, new_keys: Any, new_values: np.ndarray) -> None:
    """In each round, every key that finds its entry taken moves on by one. Of equal keys, the last wins."""
    entries: Any = fibonacci_hash(new_keys, bits)
    while len(entries):
        is_free = values[entries] == 0
        keys[entries[is_free]] = new_keys[is_free]
        fits = keys[entries] == new_keys
        values[entries[fits]] = new_values[fits]
        entries, new_keys, new_values = (entries[~fits] + 1) % len(keys), new_keys[~fits], new_values[~fits]


@in_numpy(_fill_in_rounds)
@kernel
def _fill(keys: np.ndarray, values: np.ndarray, bits: int, new_keys: np.ndarray, new_values: np.ndarray) -> None:
    for i in range(len(new_keys)):
        index = _find_entry(keys, values, bits, new_keys[i])
        keys[index] = new_keys[i]
        values[index] = new_values[i]


def _look_up_in_rounds(keys: np.ndarray, values: np.ndarray, bits: int, wanted_keys: Any) -> np.ndarray:
    entries: Any = fibonacci_hash(wanted_keys, bits)
    while (goes_on := (keys[entries] != wanted_keys) & (values[entries] != 0)).any():
        entries = (entries + goes_on) % len(keys)
    return values[entries]


@in_numpy(_look_up_in_rounds)
@kernel
def _look_up(keys: np.ndarray, values: np.ndarray, bits: int, wanted_keys: np.ndarray) -> np.ndarray:
    wanted_values = np.empty(len(wanted_keys), np.int32)
    for i in range(len(wanted_keys)):
        wanted_values[i] = values[_find_entry(keys, values, bits, wanted_keys[i])]
    return wanted_values


@kernel
def number_distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys in order. Return the index of each one's first use, and each key's number."""
    bits = 4
    while 1 << bits < 2 * len(keys):
        bits += 1
    table_keys = np.zeros(1 << bits, np.uint64)
    table_values = np.zeros(1 << bits, np.int32)
    firsts = np.empty(len(keys), np.int64)
    numbers = np.empty(len(keys), np.int32)
    count = 0
    for i in range(len(keys)):
        entry = _find_entry(table_keys, table_values, bits, keys[i])
        if table_values[entry] == 0:
            firsts[count] = i
            count += 1
            table_keys[entry] = keys[i]
            table_values[entry] = count
        numbers[i] = table_values[entry] - 1
    return firsts[:count], numbers
