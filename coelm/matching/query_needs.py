"""Works out what a sentence must have for each query to be worth trying, and where a match can begin."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from coelm.matching.query_kernel import FAIL, RELATION, TAG, NeedTables
from coelm.matching.word_tests import WordTests
from coelm.patterns.conditions import Condition, Has
from coelm.patterns.pattern import Node, Pattern, Step

_MOST_NEEDS = 8


class RuleNeeds:
    """The needs of some patterns, all of whose conditions are among the `tests` already."""

    def __init__(self, tests: WordTests, patterns: Sequence[Pattern]) -> None:
        self._tests = tests
        self._first_set = 1 + tests.label_count
        self._sets: dict[frozenset[int], int] = {}
        """The number of each need for words, which is known by its entries (see `NeedTables.entry_bounds`)."""
        self._of_words = [list(map(self._number, pattern.needed_leaves)) for pattern in patterns]
        self._of_labels = [list(self._labels(_needed_conditions(pattern))) for pattern in patterns]
        self._of_first_words = [self._of_first_word(pattern.sequence[0]) for pattern in patterns]

    def tables(self) -> NeedTables:
        """Return the needs as the kernel reads them. The vocabulary must be complete."""
        # A word that many rules need, such as "the", is common in text too.
        sharers = Counter(need for own in self._of_words for need in own)
        of_words = [sorted(own, key=sharers.__getitem__) for own in self._of_words]
        rarest = np.array([own[0] if own else 0 for own in of_words], np.int32)
        entries = np.array([entry for own in self._sets for entry in own], np.int32)
        needs = np.array([need for own, need in self._sets.items() for _ in own], np.int32)
        return NeedTables(
            _padded([words[1:] + labels for words, labels in zip(of_words, self._of_labels, strict=True)]),
            _padded(self._of_first_words),
            *_grouped(needs, entries, 2 * (len(self._tests.vocabulary) + 1)),
            *_grouped(np.arange(len(rarest), dtype=np.int32), rarest, self._first_set + len(self._sets)),
        )

    def _of_first_word(self, node: Node) -> list[int]:
        if not isinstance(node, Step) or not _tests_its_word(node):
            return []
        leaves = node.condition.needed_leaves()
        return [*map(self._number, [leaves] if leaves else []), *self._labels([node.condition])]

    def _number(self, leaves: Sequence[Has]) -> int:
        """Return the number of the need for a word that meets one of some conditions."""
        entries = frozenset(entry for leaf in leaves for entry in self._entries(leaf))
        return self._sets.setdefault(entries, self._first_set + len(self._sets))

    def _entries(self, leaf: Has) -> list[int]:
        if leaf.members:
            return [2 * self._tests.number(word) + column for word in leaf.members for column in (0, 1)]
        return [2 * self._tests.number(leaf.value) + (leaf.column == "lemma")]

    def _labels(self, conditions: Iterable[Condition]) -> Iterator[int]:
        """Yield the needs for those tests of labels that a word can't fail and still meet one of some conditions."""
        for test in map(self._tests.first_test, conditions):
            while test >= 0 and self._tests.rows[test][-1] == FAIL:
                kind, operand, test, _ = self._tests.rows[test]
                if kind in (TAG, RELATION):
                    yield 1 + operand


def _needed_conditions(pattern: Pattern) -> list[Condition]:
    """Return conditions, each of which is met by some word of any match."""
    relations = (link.relation for link in pattern.links if not link.sign)
    steps = (node for node in pattern.needed_nodes if isinstance(node, Step) and _tests_its_word(node))
    return [*relations, *(step.condition for step in steps)]


def _tests_its_word(step: Step) -> bool:
    return not step.phrase and not step.same_as


def _padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    width = min(max(map(len, rows)), _MOST_NEEDS)
    return np.array([[*row, *[0] * width][:width] for row in rows], np.int32)


def _grouped(values: np.ndarray, groups: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where each of so many groups begins, followed by the total, and the values in the groups' order."""
    order = groups.argsort(kind="stable")
    return groups[order].searchsorted(np.arange(size + 1)), values[order]
