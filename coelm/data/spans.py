"""Describes constructs as spans of tokens, and packs them for storage, usually into three bytes each.

Beside its `input_ids`, a document has two lists with an entry for each construct, in the order of their starts.
`construct_ids` has the construction's place in the inventory. `construct_spans` has one byte. Its upper four bits
are the gap, which is the number of tokens since the previous construct's start, and its lower four are the length.

What doesn't fit into four bits goes into an overflow entry. Such an entry has length 0, and its id is a number of
tokens. If its byte is `_MORE_GAP`, that number is added to the next construct's gap. If its byte is `_MORE_LENGTH`,
the number is added to the previous construct's length.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

COLUMNS = ("input_ids", "construct_spans", "construct_ids")
"""The columns that annotation adds to a dataset."""

MAX_TOKENS_IN_AN_ENTRY = 65_535
"""The most tokens that one overflow entry can hold, since an id may have only 16 bits."""

_FOUR_BITS = 0b1111
_MORE_GAP = 0x00
_MORE_LENGTH = 0x10


class Spans(NamedTuple):
    """Constructs as spans of tokens. Each array has an entry for each construct, in the order of their starts."""

    starts: np.ndarray
    """The index of the construct's first token."""
    lengths: np.ndarray
    """The number of tokens in the construct."""
    constructions: np.ndarray
    """The place of the construct's construction in the inventory."""

    def of(self, is_wanted: np.ndarray) -> "Spans":
        """Return the constructs of some constructions. `is_wanted` has an entry for each construction."""
        return Spans(*(column[is_wanted[self.constructions]] for column in self))

    @classmethod
    def unpack(cls, packed: np.ndarray, ids: np.ndarray) -> "Spans":
        """Return one document's constructs, given its `construct_spans` and its `construct_ids`."""
        packed = packed.astype(np.int64)
        ids = ids.astype(np.int64)
        lengths = packed & _FOUR_BITS
        is_construct = lengths > 0
        extra_gaps = ids * (packed == _MORE_GAP)
        extra_lengths = ids * (packed == _MORE_LENGTH)
        starts = np.where(is_construct, packed >> 4, extra_gaps).cumsum()
        lengths[:-1] += extra_lengths[1:]
        return cls(starts[is_construct], lengths[is_construct], ids[is_construct])

    def pack(self, document_bounds: np.ndarray) -> list[pa.ListArray]:
        """Return the columns `construct_spans` and `construct_ids`, with a row for each of several documents.

        The starts count tokens through all the documents together. `document_bounds` holds the index of each
        document's first token, and then the number of tokens.
        """
        documents = document_bounds.searchsorted(self.starts, "right") - 1
        previous_starts = np.append(0, self.starts[:-1])
        # The gap of a document's first construct counts from the start of that document.
        gaps = self.starts - np.maximum(previous_starts, document_bounds[documents])
        extra_gaps = (gaps - _FOUR_BITS).clip(0)
        extra_lengths = (self.lengths - _FOUR_BITS).clip(0)
        has_extra_gap = extra_gaps > 0
        has_extra_length = extra_lengths > 0

        # A construct takes as many gap entries as it needs, then its own entry, and then at most one length entry.
        gap_entries = -(-extra_gaps // MAX_TOKENS_IN_AN_ENTRY)  # This division rounds up.
        entry_ends = np.cumsum(gap_entries + 1 + has_extra_length)
        places = entry_ends - 1 - has_extra_length

        # Every entry starts as a full gap entry, and all other kinds are written over that.
        packed = np.full(entry_ends.max(initial=0), _MORE_GAP, np.uint8)
        ids = np.full(len(packed), MAX_TOKENS_IN_AN_ENTRY, self.constructions.dtype)
        packed[places] = (gaps - extra_gaps) << 4 | (self.lengths - extra_lengths)
        ids[places] = self.constructions

        # A construct's last gap entry holds what the full ones leave over.
        remaining_gaps = extra_gaps - (gap_entries - 1) * MAX_TOKENS_IN_AN_ENTRY
        ids[places[has_extra_gap] - 1] = remaining_gaps[has_extra_gap]

        length_places = places[has_extra_length] + 1
        packed[length_places] = _MORE_LENGTH
        ids[length_places] = extra_lengths[has_extra_length]

        first_constructs = documents.searchsorted(np.arange(len(document_bounds)))
        row_bounds = np.append(0, entry_ends)[first_constructs].astype(np.int32)
        return [pa.ListArray.from_arrays(row_bounds, column) for column in (packed, ids)]
