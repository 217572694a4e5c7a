"""Annotated documents as one ring of tokens, read in windows straight from Arrow's memory map."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset

from coelm.data.spans import COLUMNS, Spans


class Window(NamedTuple):
    tokens: np.ndarray
    spans: Spans
    """The constructs that begin in it."""
    openings: np.ndarray
    """Where its documents' separators stand."""


class TokenRing:
    """Each document follows a separator, and the first follows the last."""

    def __init__(self, annotated: Dataset, separator: int) -> None:
        self.annotated, self.separator = annotated, separator

    def __getstate__(self) -> dict[str, Any]:
        return {"annotated": self.annotated, "separator": self.separator}  # a worker maps the files itself

    @cached_property
    def _chunks(self) -> list[list[tuple[np.ndarray, np.ndarray]]]:
        """For each of Arrow's batches and each column, the documents' offsets and the values. Nothing is copied."""
        table = self.annotated.select_columns(list(COLUMNS)).with_format("arrow")[:]
        lists = ([batch[name] for name in COLUMNS] for batch in table.to_batches() if len(batch))
        return [[(column.offsets.to_numpy(), column.values.to_numpy()) for column in columns] for columns in lists]

    @cached_property
    def _bounds(self) -> np.ndarray:
        """Where each batch begins in the ring, and then the ring's length."""
        offsets = (chunk[0][0] for chunk in self._chunks)
        return np.cumsum([0, *(int(at[-1]) - int(at[0]) + len(at) - 1 for at in offsets)])

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def counts(self, vocabulary: int) -> np.ndarray:
        """How often each token occurs."""
        tokens = (values[at[0] : at[-1]] for (at, values), *_ in self._chunks)
        return sum((np.bincount(ids, minlength=vocabulary) for ids in tokens), np.zeros(vocabulary, np.int64))

    def window(self, start: int, size: int) -> Window:
        tokens, spans, openings, filled = np.full(size, self.separator, np.int64), [], [], 0
        while filled < size:
            (ids, *stored), skipped = self._document((start + filled) % len(self))
            if skipped < 0:
                openings.append(filled)
                filled, skipped = filled + 1, 0
            taken = ids[skipped : skipped + size - filled]
            tokens[filled : filled + len(taken)] = taken
            starts, lengths, constructions = Spans.unpack(*stored)
            inside = slice(*starts.searchsorted([skipped, skipped + len(taken)]))
            spans.append((starts[inside] + (filled - skipped), lengths[inside], constructions[inside]))
            filled += len(taken)
        return Window(tokens, Spans(*map(np.concatenate, zip(*spans, strict=True))), np.array(openings, np.int64))

    def _document(self, position: int) -> tuple[list[np.ndarray], int]:
        """The columns of the document at this position, and which of its tokens is there: -1 for the separator."""
        number = self._bounds.searchsorted(position, "right") - 1
        chunk, position = self._chunks[number], position - self._bounds[number]
        offsets = chunk[0][0]
        begins = offsets - offsets[0] + np.arange(len(offsets))
        row = begins.searchsorted(position, "right") - 1
        return [values[at[row] : at[row + 1]] for at, values in chunk], int(position - begins[row] - 1)
