"""The prunings of CoELM, Appendix D.4. Frequency pruning is the threshold in `extraction.extract`."""

import numpy as np

from coelm.grammar.patterns import Level
from coelm.induction.slots import SlotText, Vocabulary, heads, lengths_of, row_keys, tails
from coelm.key_table import KeyTable

_NO_GRAMMAR = ("PUNCT", "SYM", "X")


def by_rule(vocabulary: Vocabulary, text: SlotText) -> np.ndarray:
    """Which slots a construction may have: no punctuation, symbol or figure. None crosses a sentence's end."""
    slots = vocabulary.slots
    allowed = np.array([any(map(str.isalpha, slot.value)) and slot.value not in _NO_GRAMMAR for slot in slots])
    marks = np.array([slot.level == Level.UPOS and slot.value in _NO_GRAMMAR for slot in slots])
    return allowed & ~(text.includes @ marks[: text.includes.shape[1]] & (vocabulary.levels == Level.XPOS))


def horizontally(rows: np.ndarray, counts: np.ndarray, share: float) -> np.ndarray:
    """Which rows to keep: not those that have this share of their uses inside one longer row."""
    index, lengths = _Index(rows), lengths_of(rows)
    longest = np.zeros(len(rows) + 1, np.int64)
    for start in range(rows.shape[1]):
        for length in range(lengths.min(initial=rows.shape[1]), rows.shape[1] - start + 1):
            longer = (lengths >= start + length) & (lengths > length)
            np.maximum.at(longest, index(heads(tails(rows[longer], start), length)), counts[longer])
    return longest[:-1] < share * counts


def vertically(rows: np.ndarray, counts: np.ndarray, text: SlotText, share: float) -> np.ndarray:
    """Which rows to keep: not those in which one word, or one finer tag, fills an open slot this often."""
    index = _Index(rows)
    commonest = np.zeros(len(rows) + 1, np.int64)
    for place in range(rows.shape[1]):
        for tag in np.flatnonzero(text.includes.sum(axis=0)):
            specific = text.includes[rows[:, place], tag]
            general = rows[specific]
            general[:, place] = tag
            np.maximum.at(commonest, index(general), counts[specific])
    return commonest[:-1] < share * counts


class _Index:
    """Finds rows among the candidates. One that is not there gives -1."""

    def __init__(self, rows: np.ndarray) -> None:
        self._table = KeyTable.of(row_keys(rows), np.arange(1, len(rows) + 1))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self._table(row_keys(rows)) - 1
