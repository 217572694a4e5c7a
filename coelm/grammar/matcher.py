"""Finds every construct in tagged words (the AC function of CoELM, Algorithm 1).

Each distinct slot gets a number, called its symbol. A pattern is then a row of symbols, and a word has three: one for
its form, one for its UPOS tag and one for its XPOS tag. A word fills a slot if one of the three is the slot's symbol.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from coelm.errors import PatternError
from coelm.grammar.matcher_kernel import BASE, PARENT, PATTERN, lay_out, scan, sort_by_start
from coelm.grammar.patterns import Level, Pattern, Slot
from coelm.grammar.queries import Query, Step
from coelm.grammar.query_matching import Filling, find_query
from coelm.grammar.query_tables import Table
from coelm.grammar.respelling import Respeller
from coelm.key_table import KeyTable
from coelm.parsing.characters import word_key
from coelm.parsing.words import Tagged

MOST_MATCHES_PER_WORD = 100
"""A text with more matches than this for each word, on average, is refused, because they could fill the memory."""
_FEWEST_WORDS_COUNTED = 10_000
"""A shorter text is allowed as many matches as one with this many words."""


class Matches(NamedTuple):
    """Three arrays with an entry for each match. The matches are sorted by start, then by end, then by pattern."""

    starts: np.ndarray
    """The index of the match's first word."""
    ends: np.ndarray
    """The index just after the match's last word."""
    patterns: np.ndarray
    """The index of the pattern that matched."""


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
            raise _too_many_matches()
        return ends, rows

    def match(self, symbols: np.ndarray, sentences: np.ndarray) -> Matches:
        """Return every match that lies within one sentence.

        `symbols` has the shape (words, 3), with a column for each `Level`. `sentences` holds the index of each
        sentence's first word, and then the number of words.
        """
        most = MOST_MATCHES_PER_WORD * max(len(symbols), _FEWEST_WORDS_COUNTED)
        ends, rows = self.ends(symbols, sentences, most)
        return Matches(*sort_by_start(ends, rows, self.lengths))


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


class Matcher:
    """Finds a list of patterns in a word table, for searches and inventories alike. No two of them may be equal.

    Plain patterns are found all at once in a trie, and queries one by one. With `respells`, a pattern's words are also
    split as the corpus splits them (see `respelling.py`).
    """

    def __init__(self, patterns: Sequence[Pattern | Query], respells: bool = False) -> None:
        self.patterns = patterns
        self._respells = respells
        self._queries = {number: query for number, query in enumerate(patterns) if isinstance(query, Query)}
        plain = {number: pattern for number, pattern in enumerate(patterns) if isinstance(pattern, Pattern)}
        self._plain_numbers = np.array(list(plain), np.int32)
        self._plain = _PlainMatcher(list(plain.values())) if plain else None

    def match(self, tagged: Tagged) -> Matches:
        """Return every match that lies within one sentence, overlapping ones too."""
        matches, _ = self.match_with_slots(tagged)
        return matches

    def match_with_slots(self, tagged: Tagged) -> tuple[Matches, dict[int, tuple[Filling, ...]]]:
        """Return the matches, and what fills the slots of each, by its index. A plain pattern's match is left out."""
        queries = self._queries | self._respelt(tagged)
        plain = self._plain.match(tagged.plain) if self._plain else Matches(*np.zeros((3, 0), np.int64))
        if not queries:
            return plain, {}
        numbers = self._plain_numbers[plain.patterns]
        rows = [np.column_stack([plain.starts, plain.ends, numbers])[~np.isin(numbers, list(queries))]]
        plain_count = len(rows[0])
        fillings = []
        tables = {id(tagged): Table(tagged)}
        for number, query in queries.items():
            columns = tagged if query.needs else tagged.plain
            if id(columns) not in tables:
                tables[id(columns)] = Table(columns)
            found = find_query(query, tables[id(columns)])
            rows.append(np.array([(start, end, number) for start, end, _ in found], np.int64).reshape(-1, 3))
            fillings += [match.fillings for match in found]
            if plain_count + len(fillings) > MOST_MATCHES_PER_WORD * max(len(tagged.words), _FEWEST_WORDS_COUNTED):
                raise _too_many_matches()
        joined = np.concatenate(rows)
        order = np.lexsort(joined.T[::-1])
        of_queries = np.flatnonzero(order >= plain_count).tolist()
        return Matches(*joined[order].T), {index: fillings[order[index] - plain_count] for index in of_queries}

    def fillings(self, number: int, start: int) -> tuple[Filling, ...]:
        """Return what fills the slots of the plain pattern with this number, in its match that begins at `start`."""
        steps = _steps_of(self.patterns[number])
        return tuple(Filling(step, word, word + 1, word) for word, step in enumerate(steps, start))

    @cached_property
    def _with_initials(self) -> list[int]:
        """The numbers of the patterns that have a word such as "b.", which our own rules may split in a text."""
        return [n for n, pattern in enumerate(self.patterns) if any(slot.value[1:] == "." for slot in pattern)]

    def _respelt(self, tagged: Tagged) -> dict[int, Query]:
        """Return the patterns whose words the corpus splits in another way too, as queries that match either way."""
        if not self._respells:
            return {}
        respeller = Respeller(tagged.words)
        numbers = range(len(self.patterns)) if tagged.words.has_own_splitting else self._with_initials
        queries = ((n, Query.of(self.patterns[n])) for n in numbers if respeller.may_differ(list(self.patterns[n])))
        return {number: respelt for number, query in queries if (respelt := respeller.respelt(query)) is not query}


@lru_cache(1 << 14)
def _steps_of(pattern: Pattern | Query) -> tuple[Step, ...]:
    return Query.of(pattern).steps


def _too_many_matches() -> PatternError:
    return PatternError(
        f"The inventory has over {MOST_MATCHES_PER_WORD} matches at one word, on average, in this text. "
        "Remove patterns that match the same words."
    )


class _PlainMatcher:
    """Finds plain patterns with a trie."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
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
