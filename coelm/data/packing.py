"""Packs annotated documents into windows of a fixed length, which are read straight from Arrow's memory map."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from datasets import Dataset

from coelm.data.spans import COLUMNS, Spans

_MOST_OPEN_SHARDS = 128
_SAMPLE_WINDOW = 2048
_MOST_TOKENS_TO_COUNT = 500_000_000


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


class Shard:
    """The annotated documents of one Arrow table, as a sequence of tokens with a separator before each document."""

    def __init__(self, table: pa.Table) -> None:
        self._batches = []
        """For each of Arrow's batches, its `COLUMNS`, of which the first holds the tokens. Nothing is copied."""
        sizes = []
        for batch in table.to_batches():
            if len(batch):
                columns = [batch[name] for name in COLUMNS]
                lists = [_ListColumn(column.offsets.to_numpy(), column.values.to_numpy()) for column in columns]
                self._batches.append(lists)
                sizes.append(_separator_position(lists[0].offsets, len(batch)))
        self._bounds = np.cumsum([0, *sizes])
        """The position at which each batch begins, and then the shard's length."""

    def __len__(self) -> int:
        """Return the number of tokens, including the separators."""
        return int(self._bounds[-1])

    def token_ids(self) -> Iterator[np.ndarray]:
        """Yield the tokens of each batch, without separators."""
        for ids, *_ in self._batches:
            yield ids.values[ids.offsets[0] : ids.offsets[-1]]

    def document_at(self, position: int) -> tuple[list[np.ndarray], int]:
        """Return the `COLUMNS` of the document at a position, and the index of its token that is there.

        The index is -1 at the document's separator.
        """
        number = self._bounds.searchsorted(position, "right") - 1
        columns = self._batches[number]
        position -= int(self._bounds[number])
        separator_of = partial(_separator_position, columns[0].offsets)
        row = bisect(range(len(columns[0].offsets)), position, key=separator_of) - 1
        document = [values[offsets[row] : offsets[row + 1]] for offsets, values in columns]
        return document, position - separator_of(row) - 1


def _separator_position(token_offsets: np.ndarray, row: int) -> int:
    """Return where a document's separator stands in its batch: after all earlier documents and their separators."""
    return int(token_offsets[row]) - int(token_offsets[0]) + row


class TokenRing:
    """Presents a corpus as a ring: a circular sequence of tokens, in which the first document follows the last.

    The token `separator` stands before each document. A window can begin anywhere, since it never meets an end.
    The corpus consists of shards with `sizes` tokens, and `read` returns the table of a shard, given its number.
    A shard is read only when it is needed, and few stay open.
    """

    def __init__(self, read: Callable[[int], pa.Table], sizes: Sequence[int] | np.ndarray, separator: int) -> None:
        self.separator = separator
        self._read = read
        self._bounds = np.append(0, np.cumsum(sizes))
        """The position in the ring at which each shard begins, and then the ring's length."""
        self._open_shards: dict[int, Shard] = {}

    @classmethod
    def of_dataset(cls, annotated: Dataset, separator: int) -> "TokenRing":
        """Return the ring of an annotated dataset, which counts as one shard."""
        read = partial(_whole_table, annotated)
        shard = Shard(read(0))
        ring = cls(read, [len(shard)], separator)
        ring._open_shards[0] = shard
        return ring

    def __getstate__(self) -> dict[str, Any]:
        # Pickling the open shards would copy them. A loader worker maps the files itself.
        return vars(self) | {"_open_shards": {}}

    def __len__(self) -> int:
        """Return the number of tokens, including the separators."""
        return int(self._bounds[-1])

    def token_counts(self, vocabulary: int) -> np.ndarray:
        """Return how often each token id occurs, as an array of shape (vocabulary,). Separators are not counted.

        The counts for a corpus of over 500 million tokens are estimated from evenly spaced shards.
        """
        stride = 1 + len(self) // _MOST_TOKENS_TO_COUNT
        counts = np.zeros(vocabulary, np.int64)
        for number in range(0, len(self._bounds) - 1, stride):
            for tokens in self._shard(number).token_ids():
                counts += np.bincount(tokens, minlength=vocabulary)
        return counts * stride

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

    def sample(self, tokens: int) -> list[Window]:
        """Return evenly spaced windows that don't overlap, with about so many tokens in all, or the whole ring."""
        size = min(_SAMPLE_WINDOW, len(self))
        count = max(1, min(tokens, len(self)) // size)
        return [self.window(number * len(self) // count, size) for number in range(count)]

    def _document_at(self, position: int) -> tuple[list[np.ndarray], int]:
        """Return what `Shard.document_at` does, for a position in the ring."""
        number = int(self._bounds.searchsorted(position, "right")) - 1
        return self._shard(number).document_at(position - int(self._bounds[number]))

    def _shard(self, number: int) -> Shard:
        """Return a shard. If it has to be opened, the one that has been open the longest may be closed."""
        if number not in self._open_shards:
            if len(self._open_shards) >= _MOST_OPEN_SHARDS:
                del self._open_shards[next(iter(self._open_shards))]
            self._open_shards[number] = Shard(self._read(number))
        return self._open_shards[number]


def _whole_table(annotated: Dataset, number: int) -> pa.Table:
    return annotated.select_columns(list(COLUMNS)).with_format("arrow")[:]
