"""Puts millions of lines together from columns, without making a Python object for each cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from json.encoder import encode_basestring_ascii
from typing import Any

import numpy as np

from coelm.compiled import in_numpy, interpreted_if_small, kernel
from coelm.words.characters import code_points
from coelm.words.table import ranges

_SECONDS_FOR_A_CHARACTER = 5e-9
_ENCODINGS: list[Any] = [
    (0x100, np.uint8, "latin-1"),
    (0xD800, np.uint16, "utf-16-le"),
    (0x110000, np.uint32, "utf-32-le"),
]
"""Below each of these code points, one number of a type is one character."""
_JSON_WIDTHS = np.array([len(encode_basestring_ascii(chr(code))) - len('""') for code in range(129)], np.int32)
"""How many characters JSON writes for each code point. The last entry holds for all others up to U+FFFF."""


@dataclass(frozen=True)
class Cells:
    """A text for each row, as a stretch of an array of code points."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        bounds = np.cumsum([0, *map(len, texts)])
        return cls(code_points("".join(texts)), bounds[:-1], bounds[1:])

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> "Cells":
        """Return the digits of some whole numbers, of which none is negative."""
        width = len(str(numbers.max(initial=0)))
        digits = np.empty((len(numbers), width), np.uint32)
        ends = np.arange(1, len(numbers) + 1) * width
        starts = ends - 1
        for place in reversed(range(width)):
            rest = numbers // 10
            digits[:, place] = numbers - 10 * rest + ord("0")
            starts -= rest > 0
            numbers = rest
        return cls(digits.ravel(), starts, ends)

    @classmethod
    def in_json(cls, text: str, starts: np.ndarray, ends: np.ndarray) -> "Cells":
        """Return some stretches of a text as JSON has them between its quotation marks."""
        codes = code_points(text)
        widths = _JSON_WIDTHS.take(codes, mode="clip")
        widths[codes > 0xFFFF] *= 2
        places = np.append(0, widths.cumsum()) + len('"')
        return cls(code_points(encode_basestring_ascii(text)), places[starts], places[ends])

    def __getitem__(self, rows: np.ndarray) -> "Cells":
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def only_where(self, is_kept: np.ndarray) -> "Cells":
        """Return the cells with all others empty."""
        return replace(self, ends=np.where(is_kept, self.ends, self.starts))

    def replacing(self, texts: Mapping[int, str]) -> "Cells":
        """Return the cells with other texts in some rows."""
        new, starts, ends = Cells.of(list(texts.values())), self.starts.copy(), self.ends.copy()
        starts[list(texts)], ends[list(texts)] = len(self.codes) + new.starts, len(self.codes) + new.ends
        return Cells(np.append(self.codes, new.codes), starts, ends)


class Lines:
    """So many rows, each of which is its cells of all the `columns` in turn. A plain text is the same in every row."""

    def __init__(self, size: int, *columns: Cells | str) -> None:
        cells = [Cells.of([column]) if isinstance(column, str) else column for column in columns]
        starts, lengths = np.empty((2, len(cells), size), np.int32)
        shift = 0
        for number, column in enumerate(cells):
            starts[number], lengths[number] = shift + column.starts, column.ends - column.starts
            shift += len(column.codes)
        self._bounds = np.append(0, lengths.sum(axis=0).cumsum())
        codes = np.concatenate([column.codes for column in cells])
        highest = codes.max(initial=0)
        dtype, encoding = next(narrowest for limit, *narrowest in _ENCODINGS if highest < limit)
        with interpreted_if_small(self._bounds[-1] * _SECONDS_FOR_A_CHARACTER):
            joined = _stretches(codes.astype(dtype), starts, lengths)
        self._text = str(joined.data, encoding, "surrogatepass")

    def between(self, first: int, end: int) -> str:
        """Return the rows from `first` up to `end` as one text."""
        return self._text[self._bounds.item(first) : self._bounds.item(end)]


@in_numpy(lambda codes, starts, lengths: codes.take(ranges(starts.T.ravel(), (starts + lengths).T.ravel())))
@kernel
def _stretches(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return stretches of `codes`, one after another. The other arrays have the shape (columns, rows)."""
    joined = np.empty(lengths.sum(), codes.dtype)
    size = np.uint64(0)  # Unsigned indices spare the check for negative ones.
    for row in range(starts.shape[1]):
        for column in range(len(starts)):
            start, length = np.uint64(starts[column, row]), np.uint64(lengths[column, row])
            for place in range(length):
                joined[size + place] = codes[start + place]
            size += length
    return joined
