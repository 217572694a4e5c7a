"""Constructs in tokens, and how they are stored in three bytes each.

Beside its `input_ids`, a document has two lists with an entry for each construct, in the order of their starts.
`construct_ids` has the construction's place in the inventory. In `construct_spans`, the upper four bits are the
tokens since the previous start, and the lower four the length. What doesn't fit goes in an entry of length 0,
whose id is then a number of tokens: `_MORE_GAP` adds it to the next gap, and `_MORE_LENGTH` to the last length.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

COLUMNS = ("input_ids", "construct_spans", "construct_ids")
LONGEST = 65_535
_MORE_GAP, _MORE_LENGTH = 0x00, 0x10


class Spans(NamedTuple):
    starts: np.ndarray
    lengths: np.ndarray
    constructions: np.ndarray

    @classmethod
    def unpack(cls, spans: np.ndarray, ids: np.ndarray) -> "Spans":
        """One document's."""
        spans, ids = spans.astype(np.int64), ids.astype(np.int64)
        lengths = spans & 15
        real = lengths > 0
        starts = np.where(real, spans >> 4, ids * (spans == _MORE_GAP)).cumsum()
        lengths[:-1] += (ids * (spans == _MORE_LENGTH))[1:]
        return cls(starts[real], lengths[real], ids[real])

    def pack(self, firsts: np.ndarray) -> list[pa.ListArray]:
        """Those of several documents. `firsts` holds each one's first token, and then the number of tokens."""
        documents = firsts.searchsorted(self.starts, "right") - 1
        gaps = self.starts - np.maximum(np.append(0, self.starts[:-1]), firsts[documents])
        more_gap, more_length = (gaps - 15).clip(0), (self.lengths - 15).clip(0)
        before, after = -(-more_gap // LONGEST), more_length > 0
        ends = np.cumsum(before + 1 + after)
        places = ends - 1 - after

        spans = np.full(ends.max(initial=0), _MORE_GAP, np.uint8)
        ids = np.full(len(spans), LONGEST, self.constructions.dtype)
        spans[places], ids[places] = (gaps - more_gap) << 4 | (self.lengths - more_length), self.constructions
        ids[places[before > 0] - 1] = (more_gap - (before - 1) * LONGEST)[before > 0]
        spans[places[after] + 1], ids[places[after] + 1] = _MORE_LENGTH, more_length[after]
        bounds = np.append(0, ends)[documents.searchsorted(np.arange(len(firsts)))].astype(np.int32)
        return [pa.ListArray.from_arrays(bounds, column) for column in (spans, ids)]
