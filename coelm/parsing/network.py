"""Holds the arrays of a network that `network_kernel.py` runs."""

from dataclasses import dataclass, field

import numpy as np

_LARGEST_INT8 = 127
_CACHE_LINE_BYTES = 64


@dataclass(frozen=True)
class Network:
    """A table of rows for hashed features, and an output layer."""

    table: np.ndarray
    """The shape is (rows, width), and the width is a power of two."""
    weights: np.ndarray
    """The shape is (outputs, width + 1), with each output's bias last."""
    squares: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int16))
    """While the network is trained, this holds each row's sum of squared gradients.

    Its dtype is also the one in which the kernels add up the table's rows.
    """

    @classmethod
    def untrained(cls, rows: int, width: int, outputs: int, rng: np.random.Generator) -> "Network":
        """Return a network with small random weights."""
        table = rng.normal(0, 0.02, (rows, width)).astype(np.float32)
        weights = rng.normal(0, 0.1, (outputs, width + 1)).astype(np.float32)
        return cls(table, weights, np.full(rows, 0.1, np.float32))

    def quantised(self) -> "Network":
        """Return the trained network with its table in int8. The largest few values are clipped."""
        scale = _LARGEST_INT8 / np.quantile(np.abs(self.table[::3]), 0.99995)
        table = np.rint(self.table * scale).clip(-_LARGEST_INT8, _LARGEST_INT8).astype(np.int8)
        weights = self.weights.copy()
        weights[:, :-1] /= scale
        return Network(table, weights)

    def has_shape(self, outputs: int) -> bool:
        """Return whether the arrays are what the kernels expect of a stored network. The kernels check no bounds."""
        is_table = self.table.ndim == 2 and self.table.dtype == np.int8 and len(self.table) >= 4
        return (
            is_table and self.weights.dtype == np.float32 and self.weights.shape == (outputs, self.table.shape[1] + 1)
        )


def cache_aligned(array: np.ndarray) -> np.ndarray:
    """Return a copy of the array that begins on a cache line, so that a row of 64 bytes never straddles two."""
    buffer = np.empty(array.nbytes + _CACHE_LINE_BYTES, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES
    copy = buffer[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy
