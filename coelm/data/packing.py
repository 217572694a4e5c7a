"""Packs annotated documents into windows of a fixed length, which are read straight from Arrow's memory map."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset

from coelm.data.spans import COLUMNS, Spans


class Window(NamedTuple):
    """A run of consecutive tokens, which may cross several documents. Positions count from its first token."""

    tokens: np.ndarray
    spans: Spans
    """The constructs that begin in the window. They may end beyond it."""
    document_starts: np.ndarray
    """The positions of the separators, each of which begins a document."""


class _ListColumn(NamedTuple):
    """One column of an Arrow batch. Document `i` has the list `values[offsets[i] : offsets[i + 1]]`."""

    offsets: np.ndarray
    values: np.ndarray


class TokenRing:
    """Presents a corpus as a ring: a circular sequence of tokens, in which the first document follows the last.

    The token `separator` stands before each document. A window can begin anywhere, since it never meets an end.
    """

    def __init__(self, annotated: Dataset, separator: int) -> None:
        self.annotated = annotated
        self.separator = separator

    def __getstate__(self) -> dict[str, Any]:
        # Pickling the cached arrays would copy the corpus. A loader worker maps the files itself.
        return {"annotated": self.annotated, "separator": self.separator}

    @cached_property
    def _batches(self) -> list[list[_ListColumn]]:
        """For each of Arrow's batches, its `COLUMNS`, of which the first holds the tokens. Nothing is copied."""
        table = self.annotated.select_columns(list(COLUMNS)).with_format("arrow")[:]
        batches = []
        for batch in table.to_batches():
            if len(batch):
                columns = [batch[name] for name in COLUMNS]
                batches.append([_ListColumn(column.offsets.to_numpy(), column.values.to_numpy()) for column in columns])
        return batches

    @cached_property
    def _batch_bounds(self) -> np.ndarray:
        """The position in the ring at which each batch begins, and then the ring's length."""
        sizes = []
        for ids, *_ in self._batches:
            tokens = int(ids.offsets[-1]) - int(ids.offsets[0])
            separators = len(ids.offsets) - 1
            sizes.append(tokens + separators)
        return np.cumsum([0, *sizes])

    def __len__(self) -> int:
        """Return the number of tokens, including the separators."""
        return int(self._batch_bounds[-1])

    def token_counts(self, vocabulary: int) -> np.ndarray:
        """Return how often each token id occurs, as an array of shape (vocabulary,). Separators are not counted."""
        counts = np.zeros(vocabulary, np.int64)
        for ids, *_ in self._batches:
            tokens = ids.values[ids.offsets[0] : ids.offsets[-1]]
            counts += np.bincount(tokens, minlength=vocabulary)
        return counts

    def window(self, start: int, size: int) -> Window:
        """Return the `size` tokens from position `start` on, which wraps around at the ring's length."""
        tokens = np.full(size, self.separator, np.int64)
        spans_by_document = []
        document_starts = []
        filled = 0
        while filled < size:
            (ids, *packed_spans), first = self._document_at((start + filled) % len(self))
            if first < 0:
                # This place is the document's separator, which `tokens` holds already.
                document_starts.append(filled)
                filled += 1
                first = 0
            taken = ids[first : first + size - filled]
            tokens[filled : filled + len(taken)] = taken

            starts, lengths, constructions = Spans.unpack(*packed_spans)
            inside = slice(*starts.searchsorted([first, first + len(taken)]))
            spans_by_document.append((starts[inside] + (filled - first), lengths[inside], constructions[inside]))
            filled += len(taken)
        spans = Spans(*(np.concatenate(parts) for parts in zip(*spans_by_document, strict=True)))
        return Window(tokens, spans, np.array(document_starts, np.int64))

    def _document_at(self, position: int) -> tuple[list[np.ndarray], int]:
        """Return the `COLUMNS` of the document at a position in the ring, and the index of its token that is there.

        The index is -1 at the document's separator.
        """
        batch_number = self._batch_bounds.searchsorted(position, "right") - 1
        columns = self._batches[batch_number]
        position_in_batch = position - self._batch_bounds[batch_number]

        token_offsets = columns[0].offsets
        # A document's separator comes after the tokens of all earlier documents, and one separator for each of them.
        separators = token_offsets - token_offsets[0] + np.arange(len(token_offsets))
        row = separators.searchsorted(position_in_batch, "right") - 1
        document = [values[offsets[row] : offsets[row + 1]] for offsets, values in columns]
        return document, int(position_in_batch - separators[row] - 1)
