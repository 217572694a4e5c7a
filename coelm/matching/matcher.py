"""Finds every construct in tagged words (the AC function of CoELM, Algorithm 1).

Each distinct slot gets a number, called its symbol. A pattern is then a row of symbols, and a word has three: one for
its form, one for its UPOS tag and one for its XPOS tag. A word fills a slot if one of the three is the slot's symbol.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from coelm.compiled.key_table import KeyTable
from coelm.errors import PatternError
from coelm.matching.query_matching import Filling, Found, QueryMatcher
from coelm.matching.query_programs import Rule
from coelm.matching.respelling import Respeller
from coelm.matching.trie_kernel import BASE, PARENT, PATTERN, lay_out, scan, sort_by_start
from coelm.patterns.definitions import AnyPattern, Definition
from coelm.patterns.pattern import Query, Step
from coelm.patterns.slots import Level, Pattern, Slot
from coelm.words.characters import word_key
from coelm.words.table import Tagged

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


class SlottedMatches:
    """The matches in one batch, with the main word of each and with what fills its slots."""

    def __init__(self, patterns: Sequence[AnyPattern], plain: Matches, found: Sequence[Found]) -> None:
        self._patterns = patterns
        self._found = found
        self._firsts = np.cumsum([len(plain.starts), *(len(each.owners) for each in found)]).tolist()
        starts, ends, heads = np.concatenate(
            [np.column_stack([plain.starts, plain.ends, plain.starts]), *(each.matches[:, :3] for each in found)]
        ).T
        owners = np.concatenate([plain.patterns, *(each.owners for each in found)])
        self._order = np.lexsort((owners, (starts.astype(np.int64) << 32) + ends))
        self.matches = Matches(starts[self._order], ends[self._order], owners[self._order])
        self.heads = heads[self._order]
        """The main word of each match, which means something only if its pattern reads the tree or names a head."""

    def fillings(self, index: int, of_plain_patterns: bool = True) -> tuple[Filling, ...]:
        """Return what fills the slots of the match with this index."""
        row = int(self._order[index])
        if source := bisect_right(self._firsts, row):
            return self._found[source - 1].fillings_of(row - self._firsts[source - 1])
        steps = _steps_of(self._patterns[self.matches.patterns[index]]) if of_plain_patterns else ()
        start = int(self.matches.starts[index])
        return tuple(Filling(step, word, word + 1, word) for word, step in enumerate(steps, start))


class Matcher:
    """Finds a list of patterns in a word table, for searches and inventories alike. No two of them may be equal.

    Plain patterns are found in a trie, and all others by `query_matching.py`. With `respells`, a pattern's words are
    also split as the corpus splits them (see `respelling.py`).
    """

    def __init__(self, patterns: Sequence[AnyPattern], respells: bool = False) -> None:
        self.patterns = patterns
        self._respells = respells
        self._rules: list[Rule] = []
        plain = {}
        for number, pattern in enumerate(patterns):
            if isinstance(pattern, Pattern):
                plain[number] = pattern
            else:
                self._rules += pattern.rules(number) if isinstance(pattern, Definition) else [Rule(pattern, number)]
        self._plain_patterns = plain
        self._plain_numbers = np.array(list(plain), np.int32)
        self._plain = _PlainMatcher(list(plain.values())) if plain else None
        self._query_matchers = _query_matchers(self._rules)

    def match(self, tagged: Tagged) -> Matches:
        """Return every match that lies within one sentence, overlapping ones too."""
        plain, found = self._find(tagged)
        return SlottedMatches(self.patterns, plain, found).matches if found else plain

    def match_with_slots(self, tagged: Tagged) -> SlottedMatches:
        """Return the same matches as `match`, with their main words and their slots."""
        return SlottedMatches(self.patterns, *self._find(tagged))

    def _find(self, tagged: Tagged) -> tuple[Matches, list[Found]]:
        """Return the matches of the trie, and those of the queries."""
        plain = self._plain.match(tagged.plain) if self._plain else Matches(*np.zeros((3, 0), np.int64))
        respelt = self._respelt(tagged)
        matchers = _query_matchers(respelt) if respelt else self._query_matchers
        if not matchers:
            return plain, []
        numbers = self._plain_numbers[plain.patterns]
        is_kept = ~np.isin(numbers, [rule.owner for rule in respelt])
        most = MOST_MATCHES_PER_WORD * max(len(tagged.words), _FEWEST_WORDS_COUNTED)
        results = [matcher.find(tagged if is_deep else tagged.plain, most) for is_deep, matcher in matchers.items()]
        found = [result for result in results if result is not None]
        if len(found) < len(results) or len(numbers) + sum(len(each.owners) for each in found) > most:
            raise _too_many_matches()
        return Matches(plain.starts[is_kept], plain.ends[is_kept], numbers[is_kept]), found

    @cached_property
    def _with_initials(self) -> list[Rule]:
        """The rules for the patterns that have a word such as "b.", which our own rules may split in a text."""
        return self._rules_for(lambda slots: any(slot.value[1:] == "." for slot in slots))

    def _rules_for(self, test: Callable[[list[Slot]], bool]) -> list[Rule]:
        """Return a rule for each pattern, plain or not, whose slots pass a test."""
        plain = (Rule(Query.of(slots), number) for number, slots in self._plain_patterns.items() if test(list(slots)))
        return [*(rule for rule in self._rules if test(list(rule.query))), *plain]

    def _respelt(self, tagged: Tagged) -> list[Rule]:
        """Return all the rules for a batch that splits some pattern's words in another way too, and otherwise none."""
        if not self._respells:
            return []
        respeller = Respeller(tagged.words)
        doubtful = self._rules_for(respeller.may_differ) if tagged.words.has_own_splitting else self._with_initials
        changed = {
            (rule.owner, rule.query): rule._replace(query=respelt)
            for rule in doubtful
            if (respelt := respeller.respelt(rule.query)) is not rule.query
        }
        if not changed:
            return []
        of_plain = [rule for rule in changed.values() if rule.owner in self._plain_patterns]
        return [changed.get((rule.owner, rule.query), rule) for rule in self._rules] + of_plain


def _query_matchers(rules: Sequence[Rule]) -> dict[bool, QueryMatcher]:
    """Return a matcher for the rules that need more than tags, under True, and one for the others, if there are any."""
    by_depth: dict[bool, list[Rule]] = {}
    for rule in rules:
        by_depth.setdefault(rule.is_alternative or bool(rule.query.needs), []).append(rule)
    return {is_deep: QueryMatcher(some) for is_deep, some in by_depth.items()}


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
