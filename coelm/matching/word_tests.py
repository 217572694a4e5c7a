"""Compiles conditions into chains of simple tests, in which each test names the next for either outcome."""

from functools import cache

import numpy as np

from coelm.matching.query_kernel import FAIL, FLAG, FORM, LEMMA, LISTED, PASS, RELATION, TAG
from coelm.patterns.conditions import IN_COMPOUND, Condition, Has

_LABEL_KINDS = {"upos": TAG, "xpos": TAG, "deprel": RELATION}


class WordTests:
    """Collects the tests of many conditions, and numbers the words, lists, labels and expressions that they name."""

    def __init__(self) -> None:
        self.rows: list[tuple[int, int, int, int]] = []
        self.vocabulary: dict[str, int] = {}
        """The number of each form or lemma that a test names. Any other word has 0."""
        self.expressions: dict[Condition, int] = {}
        self._lists: dict[frozenset[str], int] = {}
        self._of_labels: dict[Condition, int] = {}
        self.first_test = cache(self._first_test)
        self.passed_by = cache(self._passed_by)

    def _first_test(self, condition: Condition, if_true: int = PASS, if_false: int = FAIL) -> int:
        """Add the tests of a condition, and return the row of the one to begin with."""
        kinds = {_LABEL_KINDS.get(leaf.column) for leaf in condition.leaves()}
        if kinds in ({TAG}, {RELATION}):
            kind = TAG if TAG in kinds else RELATION
            operand = self._of_labels.setdefault(condition, len(self._of_labels))
        elif not isinstance(condition, Has):
            if condition.how == "none":
                if_true, if_false = if_false, if_true
            following = if_true if condition.how == "all" else if_false
            for part in reversed(condition.parts):
                outcomes = (following, if_false) if condition.how == "all" else (if_true, following)
                following = self.first_test(part, *outcomes)
            return following
        elif condition.members:
            kind = LISTED
            operand = self._lists.setdefault(condition.members, len(self._lists))
        elif condition.is_regex or condition.is_feature or condition.of_compound or condition.column == IN_COMPOUND:
            kind = FLAG
            operand = self.expressions.setdefault(condition, len(self.expressions))
        else:
            kind = FORM if condition.column == "word" else LEMMA
            operand = self.number(condition.value)
        self.rows.append((kind, operand, if_true, if_false))
        return len(self.rows) - 1

    @property
    def label_count(self) -> int:
        """The number of tests of labels."""
        return len(self._of_labels)

    def number(self, word: str) -> int:
        """Return the number of a form or a lemma, which is added to the vocabulary if it is new."""
        return self.vocabulary.setdefault(word, len(self.vocabulary) + 1)

    def lists(self) -> np.ndarray:
        """Return booleans of the shape (lists, vocabulary + 1). This completes the vocabulary."""
        numbers = [[self.number(word) for word in members] for members in self._lists]
        table = np.zeros((len(numbers), len(self.vocabulary) + 1), bool)
        for row, members in zip(table, numbers, strict=True):
            row[members] = True
        return table

    def _passed_by(self, upos: str, xpos: str, deprel: str) -> np.ndarray:
        """Return, for each test of labels, whether a word with these labels passes it."""
        labels = {"upos": upos, "xpos": xpos, "deprel": deprel}
        accepts = cache(lambda leaf: leaf.accepts(labels[leaf.column]))
        return np.array([condition.holds(accepts) for condition in self._of_labels], bool)
