"""Holds the arrays of a network that `network_kernel.py` runs."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

_LARGEST_INT8 = 127
_HUGE_PAGE_BYTES = 1 << 21
_RARE_SHARE = 0.0003
CONTEXTS = 256
NO_ANSWERS = np.zeros(0, np.int32)
"""A kernel gets this in place of the right answers, unless it is to learn."""


@dataclass(frozen=True)
class Network:
    """A table of rows for hashed features, and an output layer."""

    table: np.ndarray
    """The shape is (rows, width), and the width is a power of two."""
    weights: np.ndarray
    """The shape is (outputs, width + 1), with each output's bias last."""
    allowed: np.ndarray
    """The outputs that are worth scoring in each context, such as a word's tag. The shape is (256, outputs)."""
    squares: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int16))
    """While the network is trained, this holds each row's sum of squared gradients.

    Its dtype is also the one in which the kernels add up the table's rows.
    """

    @classmethod
    def untrained(cls, rows: int, width: int, outputs: int, rng: "np.random.Generator") -> "Network":
        """Return a network with small random weights."""
        table = rng.normal(0, 0.02, (rows, width)).astype(np.float32)
        weights = rng.normal(0, 0.1, (outputs, width + 1)).astype(np.float32)
        return cls(table, weights, np.ones((CONTEXTS, outputs), bool), np.full(rows, 0.1, np.float32))

    def quantised(self) -> "Network":
        """Return the trained network with its table in int8. The largest few values are clipped."""
        scale = _LARGEST_INT8 / np.quantile(np.abs(self.table[::3]), 0.99995)
        table = np.rint(self.table * scale).clip(-_LARGEST_INT8, _LARGEST_INT8).astype(np.int8)
        weights = self.weights.copy()
        weights[:, :-1] /= scale
        return Network(table, weights, self.allowed)

    def limited_to(self, contexts: np.ndarray, outputs: np.ndarray) -> "Network":
        """Return the network with only those outputs allowed that aren't very rare in a context, among these cases."""
        counts = np.bincount(contexts * len(self.weights) + outputs, minlength=self.allowed.size).reshape(
            self.allowed.shape
        )
        return replace(self, allowed=counts >= _RARE_SHARE * counts.sum(axis=1, keepdims=True) - 0.5)

    @property
    def layers(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The table, the weights and the allowed outputs, as the kernels take them."""
        return self.table, self.weights, self.allowed

    @cached_property
    def listed_outputs(self) -> tuple[np.ndarray, np.ndarray]:
        """For each context, how many outputs it allows, and a row of all outputs that begins with those."""
        return self.allowed.sum(axis=1), (~self.allowed).argsort(axis=1, kind="stable")

    def has_shape(self, outputs: int) -> bool:
        """Return whether the arrays are what the kernels expect of a stored network. The kernels check no bounds."""
        is_table = self.table.ndim == 2 and self.table.dtype == np.int8 and len(self.table) >= 4
        has_contexts = self.allowed.dtype == bool and self.allowed.shape == (CONTEXTS, outputs)
        return (
            is_table
            and has_contexts
            and self.weights.dtype == np.float32
            and self.weights.shape == (outputs, self.table.shape[1] + 1)
        )


def cache_aligned(array: np.ndarray) -> np.ndarray:
    """Return a copy of the array that begins on a huge page of memory.

    A row of 64 bytes then never straddles two cache lines, and reading rows at random needs few address translations.
    """
    buffer = np.empty(array.nbytes + 2 * _HUGE_PAGE_BYTES, np.uint8)
    start = -buffer.ctypes.data % _HUGE_PAGE_BYTES
    copy = buffer[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy
