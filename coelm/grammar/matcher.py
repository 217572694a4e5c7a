"""Every construct in tagged words (the AC function of CoELM, Algorithm 1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coelm.errors import PatternError
from coelm.grammar.matcher_kernel import BASE, PARENT, PATTERN, by_start, lay_out, scan
from coelm.grammar.patterns import Level, Pattern, Slot
from coelm.key_table import KeyTable
from coelm.parsing.characters import word_key
from coelm.parsing.words import Tagged

MOST_AT_A_WORD = 100


class Matches(NamedTuple):
    """Each covers the words `start` to `end - 1`. They are in the order of start, end and pattern."""

    starts: np.ndarray
    ends: np.ndarray
    patterns: np.ndarray


class Trie:
    """Finds rows of numbered slots in words that have a number for each level.

    Numbers run from 1 to `alphabet - 1`. A row is padded with 0, and a word's 0 fills no slot.
    """

    def __init__(self, rows: np.ndarray, alphabet: int) -> None:
        self.lengths = np.count_nonzero(rows, axis=1)
        reached = np.zeros(len(rows), np.int64)
        levels, count = [np.zeros(0, np.int64)], 1
        for column in rows.T:
            edges, numbers = np.unique((reached * alphabet + column)[column > 0], return_inverse=True)
            reached[column > 0] = count + numbers
            levels.append(edges)
            count += len(edges)
        parents, symbols = np.divmod(np.concatenate(levels), alphabet)  # edge e leads to node e + 1
        firsts = np.searchsorted(parents, np.arange(count + 1))
        bases, places = lay_out(firsts, symbols, np.argsort(-np.diff(firsts), kind="stable"), alphabet)

        places = np.append(0, places)
        self._nodes = np.full((places.max() + alphabet + 1, 3), -1, np.int32)
        self._nodes[places[1:], PARENT] = places[parents]
        self._nodes[places, BASE] = bases
        self._nodes[places[reached], PATTERN] = np.arange(len(rows))
        self._widest = 1 + sum(min(len(edges), 3**depth) for depth, edges in enumerate(levels))

    def ends(self, symbols: np.ndarray, sentences: np.ndarray, most: int = 1 << 62) -> tuple[np.ndarray, np.ndarray]:
        """The end and the row of each match, which spares sorting them by start."""
        ends, rows = scan(self._nodes, symbols, sentences, self._widest, most)
        if len(ends) > most:
            raise PatternError(
                f"The inventory has over {MOST_AT_A_WORD} matches at one word, on average, in this text. "
                "Remove patterns that match the same words."
            )
        return ends, rows

    def match(self, symbols: np.ndarray, sentences: np.ndarray) -> Matches:
        most = MOST_AT_A_WORD * max(len(symbols), 10_000)
        return Matches(*by_start(*self.ends(symbols, sentences, most), self.lengths))


class Matcher:
    """For distinct patterns."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        slots = sorted({slot for pattern in patterns for slot in pattern}, reverse=True)  # tags first
        self._numbers = {slot: number for number, slot in enumerate(slots, 1)}
        lengths = np.array([len(pattern) for pattern in patterns], np.int64)
        rows = np.zeros((len(patterns), lengths.max(initial=0)), np.int32)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = [self._numbers[s] for p in patterns for s in p]
        self._trie = Trie(rows, len(slots) + 1)
        words = {word_key(slot.value): n for slot, n in self._numbers.items() if slot.level == Level.WORD}
        self._words = KeyTable.of(np.array(list(words), np.uint64), np.array(list(words.values())))

    def match(self, tagged: Tagged) -> Matches:
        number = self._numbers.get
        by_tag = [(0, number(Slot(Level.UPOS, u), 0), number(Slot(Level.XPOS, x), 0)) for u, x in tagged.tagset]
        symbols = np.array(by_tag, np.int32).reshape(-1, 3).take(tagged.tags, axis=0)
        symbols[:, Level.WORD] = self._words(tagged.words.keys)
        return self._trie.match(symbols, tagged.words.sentences)
