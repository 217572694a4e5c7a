"""Keeps arrays and lists of texts in a safetensors file, and reads them without loading it."""

import json
import mmap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

_KINDS = {"U": "u", "I": "i"}
"""numpy's letter for each of safetensors' kinds of integer."""


def write_arrays(
    path: Path, arrays: Mapping[str, np.ndarray], lists: Mapping[str, Iterable[bytes]], about: Any
) -> None:
    """Write arrays of integers, each in the smallest type that holds it, and lists of bytes, and some JSON."""
    arrays = dict(arrays)
    for name, items in lists.items():
        items = list(items)
        arrays[name] = np.frombuffer(b"".join(items), np.uint8)
        arrays[f"{name}.bounds"] = np.cumsum([0, *map(len, items)])
    save_file({name: _smallest(array) for name, array in arrays.items()}, path, {"about": json.dumps(about)})


def _smallest(array: np.ndarray) -> np.ndarray:
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    return np.ascontiguousarray(array, np.min_scalar_type(min(low, -high - 1) if low < 0 else high))


class MappedArrays:
    """A file from `write_arrays`. The system reads only those parts of it that are used."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        start = 8 + int.from_bytes(self._memory[:8], "little")
        header = json.loads(self._memory[8:start])
        self.about = json.loads(header.pop("__metadata__")["about"])
        self._arrays = {}
        self._starts = {}
        for name, entry in header.items():
            dtype = f"<{_KINDS[entry['dtype'][0]]}{int(entry['dtype'][1:]) // 8}"
            self._starts[name] = start + entry["data_offsets"][0]
            self._arrays[name] = np.frombuffer(self._memory, dtype, entry["shape"][0], self._starts[name])

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name]

    def __setitem__(self, name: str, array: np.ndarray) -> None:
        """Add or replace an array in memory. The file stays as it is."""
        self._arrays[name] = array

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def items(self, name: str, indices: np.ndarray) -> list[bytes]:
        """Return some items of a list."""
        return [self._memory[start:end] for start, end in self._spans(name, indices)]

    def texts(self, name: str, indices: np.ndarray) -> list[str]:
        """Return some items of a list whose items came from `as_bytes`."""
        with memoryview(self._memory) as view:
            return [str(view[start:end], "utf-8", "surrogatepass") for start, end in self._spans(name, indices)]

    def _spans(self, name: str, indices: np.ndarray) -> Iterator[tuple[int, int]]:
        """Return where some items of a list begin and end in the file."""
        bounds, indices = self._arrays[f"{name}.bounds"], indices.astype(np.int64)
        starts, ends = (self._starts[name] + bounds[each].astype(np.int64) for each in (indices, indices + 1))
        return zip(starts.tolist(), ends.tolist(), strict=True)


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
