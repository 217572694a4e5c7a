"""Prunes candidates by rule, horizontally and vertically (CoELM, Appendix D.4).

The paper's fourth pruning, by frequency, is the threshold in `extraction.extract`.
"""

import numpy as np

from coelm.compiled.key_table import KeyTable
from coelm.induction.sequences.slots import SlotText, Vocabulary, lengths_of, prefixes_of, row_keys, suffixes_of
from coelm.patterns.slots import Level

_FORBIDDEN_TAGS = ("PUNCT", "SYM", "X")


def by_rule(vocabulary: Vocabulary, text: SlotText) -> np.ndarray:
    """Return a mask of the vocabulary's slots that a construction may have.

    It leaves out punctuation, symbols and figures: every slot without a letter, the tags PUNCT, SYM and X, and the XPOS
    tags that go with those three. `END` has no letter, so no construction crosses the end of a sentence.
    """
    slots = vocabulary.slots
    has_letter = np.array([any(map(str.isalpha, slot.value)) for slot in slots])
    is_forbidden = np.array([slot.value in _FORBIDDEN_TAGS for slot in slots])
    is_forbidden_upos = is_forbidden & (vocabulary.levels == Level.UPOS)
    has_forbidden_upos = text.has_tag @ is_forbidden_upos[: text.has_tag.shape[1]]
    is_forbidden_xpos = has_forbidden_upos & (vocabulary.levels == Level.XPOS)
    return has_letter & ~is_forbidden & ~is_forbidden_xpos


def horizontally(rows: np.ndarray, counts: np.ndarray, share: float) -> np.ndarray:
    """Return a mask of the rows to keep. `counts` holds the frequency of each row.

    A row is dropped if one longer row contains it and has at least `share` of its frequency.
    """
    index = _RowIndex(rows)
    lengths = lengths_of(rows)
    width = rows.shape[1]
    # The extra last entry takes the parts that are not among the rows, whose index is -1.
    top_longer_count = np.zeros(len(rows) + 1, np.int64)
    for start in range(width):
        for length in range(lengths.min(initial=width), width - start + 1):
            longer = (lengths >= start + length) & (lengths > length)
            parts = prefixes_of(suffixes_of(rows[longer], start), length)
            np.maximum.at(top_longer_count, index.find(parts), counts[longer])
    return top_longer_count[:-1] < share * counts


def vertically(rows: np.ndarray, counts: np.ndarray, text: SlotText, share: float) -> np.ndarray:
    """Return a mask of the rows to keep. `counts` holds the frequency of each row.

    A row is dropped if another has at least `share` of its frequency, and differs only in having a word or a finer tag
    in place of one of its tags.
    """
    index = _RowIndex(rows)
    # The extra last entry takes the general rows that are not among the rows, whose index is -1.
    top_specific_count = np.zeros(len(rows) + 1, np.int64)
    for place in range(rows.shape[1]):
        for tag in np.flatnonzero(text.has_tag.sum(axis=0)):
            specific = text.has_tag[rows[:, place], tag]
            general_rows = rows[specific]
            general_rows[:, place] = tag
            np.maximum.at(top_specific_count, index.find(general_rows), counts[specific])
    return top_specific_count[:-1] < share * counts


class _RowIndex:
    """Looks rows up in a fixed array of rows."""

    def __init__(self, rows: np.ndarray) -> None:
        # The table gives 0 for a missing key, so it counts the rows from 1.
        self._table = KeyTable.of(row_keys(rows), np.arange(1, len(rows) + 1))

    def find(self, rows: np.ndarray) -> np.ndarray:
        """Return the index of each row in the fixed array, or -1 if it is not there."""
        return self._table(row_keys(rows)) - 1
