"""Finds many plain patterns at once (the AC function of CoELM, Algorithm 1).

Each distinct slot gets a number, called its symbol. A pattern is then a row of symbols, and a word has three: one for
its form, one for its UPOS tag and one for its XPOS tag. A word fills a slot if one of the three is the slot's symbol.
"""

from collections.abc import Sequence

import numpy as np

from coelm.compiled.key_table import KeyTable
from coelm.errors import PatternError
from coelm.matching.trie_kernel import BASE, PARENT, PATTERN, lay_out, scan, sort_by_start
from coelm.patterns.slots import Level, Slot
from coelm.words.characters import word_key
from coelm.words.table import Tagged

MOST_MATCHES_PER_WORD = 100
"""A text with more matches than this for each word, on average, is refused, because they could fill the memory."""
_FEWEST_WORDS_COUNTED = 10_000
"""A shorter text is allowed as many matches as one with this many words."""


Matches = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The first word, the index after the last word and the pattern of each match, sorted in that order."""


class Trie:
    """A prefix tree that finds many patterns at once, in words that are given as symbols.

    `rows` has the shape (patterns, most slots). Each row holds one pattern's symbols, padded with 0, and no two rows
    are equal. Symbols run from 1 to `alphabet - 1`. A word has the symbol 0 on a level where it fills no slot.
    """

    def __init__(self, rows: np.ndarray, alphabet: int) -> None:
        self.lengths = np.count_nonzero(rows, axis=1)
        """The number of slots in each pattern."""
        edges_by_depth, last_nodes = _grow_tree(rows, alphabet)
        parents, symbols = np.divmod(np.concatenate(edges_by_depth), alphabet)
        node_count = len(parents) + 1
        first_edges = np.searchsorted(parents, np.arange(node_count + 1))
        most_edges_first = np.argsort(-np.diff(first_edges), kind="stable")
        bases, edge_places = lay_out(first_edges, symbols, most_edges_first, alphabet)

        # The root lies at place 0, and edge e leads to node e + 1.
        places = np.append(0, edge_places)
        # The array has room at its end, so that no look-up of a base plus a symbol can fall outside it.
        self._nodes = np.full((places.max() + alphabet + 1, 3), -1, np.int32)
        self._nodes[edge_places, PARENT] = places[parents]
        self._nodes[places, BASE] = bases
        self._nodes[places[last_nodes], PATTERN] = np.arange(len(rows))

        # A word has three symbols, so d words can lead to at most 3 ** d of the nodes at depth d.
        self._most_live = 1 + sum(min(len(edges), 3**depth) for depth, edges in enumerate(edges_by_depth))

    def ends(self, symbols: np.ndarray, sentences: np.ndarray, most: int = 1 << 62) -> tuple[np.ndarray, np.ndarray]:
        """Return two arrays, with the index just after each match's last word and with the row that matched.

        The matches are in the order of their ends, which spares the sorting that `match` does. `symbols` and
        `sentences` are as for `match`. More than `most` matches are an error.
        """
        ends, rows = scan(self._nodes, symbols, sentences, self._most_live, most)
        if len(ends) > most:
            raise too_many_matches()
        return ends, rows

    def match(self, symbols: np.ndarray, sentences: np.ndarray) -> Matches:
        """Return every match that lies within one sentence.

        `symbols` has the shape (words, 3), with a column for each `Level`. `sentences` holds the index of each
        sentence's first word, and then the number of words.
        """
        ends, rows = self.ends(symbols, sentences, most_matches(len(symbols)))
        return sort_by_start(ends, rows, self.lengths)


def _grow_tree(rows: np.ndarray, alphabet: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the edges of the rows' prefix tree, as an array for each depth, and the node at which each row ends.

    An edge is written as `parent * alphabet + symbol`. The root is node 0, and no edge leads to its depth. Taken
    together the edges are sorted, and edge e leads to node e + 1.
    """
    reached = np.zeros(len(rows), np.int64)
    edges_by_depth = [np.zeros(0, np.int64)]
    node_count = 1
    for column in rows.T:
        goes_on = column > 0
        edges, edge_of_row = np.unique((reached * alphabet + column)[goes_on], return_inverse=True)
        reached[goes_on] = node_count + edge_of_row
        edges_by_depth.append(edges)
        node_count += len(edges)
    return edges_by_depth, reached


class RunMatcher:
    """Finds runs of words and tags with a trie."""

    def __init__(self, patterns: Sequence[tuple[Slot, ...]]) -> None:
        # In reverse order, the tags get the lowest symbols.
        slots = sorted({slot for pattern in patterns for slot in pattern}, reverse=True)
        self._symbols = {slot: symbol for symbol, slot in enumerate(slots, 1)}

        lengths = np.array([len(pattern) for pattern in patterns], np.int64)
        rows = np.zeros((len(patterns), lengths.max(initial=0)), np.int32)
        holds_slot = np.arange(rows.shape[1]) < lengths[:, None]
        rows[holds_slot] = [self._symbols[slot] for pattern in patterns for slot in pattern]
        self._trie = Trie(rows, len(slots) + 1)

        by_key = {word_key(slot.value): symbol for slot, symbol in self._symbols.items() if slot.level == Level.WORD}
        self._word_symbols = KeyTable.of(np.array(list(by_key), np.uint64), np.array(list(by_key.values())))

    def match(self, tagged: Tagged) -> Matches:
        """Return every match that lies within one sentence, overlapping ones too."""
        tag_symbols = [
            (0, self._symbols.get(Slot(Level.UPOS, upos), 0), self._symbols.get(Slot(Level.XPOS, xpos), 0))
            for upos, xpos in tagged.tagset
        ]
        # Each word takes the row of its pair of tags, in which the column for its form is still to be filled.
        symbols = np.array(tag_symbols, np.int32).reshape(-1, 3).take(tagged.tags, axis=0)
        symbols[:, Level.WORD] = self._word_symbols(tagged.words.keys)
        return self._trie.match(symbols, tagged.words.sentences)


def too_many_matches() -> PatternError:
    return PatternError(
        f"The inventory has over {MOST_MATCHES_PER_WORD} matches at one word, on average, in this text. "
        "Remove patterns that match the same words."
    )


def most_matches(words: int) -> int:
    """Return how many matches a batch of so many words may have."""
    return MOST_MATCHES_PER_WORD * max(words, _FEWEST_WORDS_COUNTED)
