"""The one matcher, which finds any patterns in a word table."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from coelm.matching.hits import Hits
from coelm.matching.query_matching import QueryMatcher
from coelm.matching.query_programs import Rule, rules_of
from coelm.matching.respelling import Respeller
from coelm.matching.trie import RunMatcher, most_matches, too_many_matches
from coelm.patterns.dictionary_forms import IDIOMS, DictionaryForm
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Slot
from coelm.words.characters import fold
from coelm.words.table import Tagged, ranges

_NARROW_WORDS = 1_000_000
"""To compile thousands of idioms takes seconds. So for the first words, only those that may occur are compiled."""
_LEAST_COST = 20_000
"""A smaller batch counts as so many words, since the compiling is done anew for each."""


class Matcher:
    """Finds a list of patterns, of which no two may be equal. Plain ones go through a trie, and others are compiled.

    With `respells`, a pattern's words are also split as the corpus splits them (see `respelling.py`). If the patterns
    were picked from an inventory, `contenders` has those of their groups in that inventory's order. A contender that
    is not among the patterns gives no hits, but still takes a word from the later ones of its group.
    """

    def __init__(self, patterns: Sequence[Pattern], respells: bool = False, contenders: Sequence[Pattern] = ()) -> None:
        self.patterns = patterns
        self._respells = respells
        self._contenders = contenders
        self._plain_ids = np.array([id for id, pattern in enumerate(patterns) if pattern.run], np.int32)
        self._sentences_with: dict[str, set[int]] | None = None
        has_forms = any(isinstance(pattern, DictionaryForm) for pattern in (*patterns, *contenders))
        self._narrow_words = _NARROW_WORDS * has_forms

    def match(self, table: Tagged) -> Hits:
        """Return every match that lies within one sentence, overlapping ones too."""
        if self._narrow_words > 0 and table.lemmas:
            self._narrow_words -= max(len(table.words), _LEAST_COST)
            narrow = copy(self)
            narrow._narrow_words = 0
            narrow._sentences_with = _sentences_by_word(table)
            return narrow.match(table)
        respelt = self._respelt(table)
        parts = []
        if len(self._plain_ids):
            starts, ends, rows = self._trie.match(table)
            hits = Hits.of_runs(self.patterns, table, starts, ends, self._plain_ids[rows])
            parts.append(hits.where(~np.isin(hits.ids, [rule.owner for rule in respelt])) if respelt else hits)
        if respelt or self._rules:
            queries = QueryMatcher(respelt) if respelt else self._queries
            hits = queries.find(self.patterns, table)
            parts.append(hits.where((hits.ids < len(self.patterns)) & ~_inside_longer(hits, self._idioms)))
        if sum(map(len, parts)) > most_matches(len(table.words)):
            raise too_many_matches()
        if not parts:
            return Hits.of_runs(self.patterns, table, *np.zeros((3, 0), np.int32))
        return Hits.joined(parts) if respelt or self._rules else parts[0]

    @cached_property
    def _rules(self) -> list[Rule]:
        ids = {pattern: id for id, pattern in enumerate(self.patterns) if not pattern.run}
        return [
            rule
            for place, pattern in enumerate(dict.fromkeys([*self._contenders, *ids]))
            if self._sentences_with is None or pattern.may_occur(self._sentences_with)
            for rule in rules_of(pattern, ids.get(pattern, len(self.patterns) + place))
        ]

    @cached_property
    def _idioms(self) -> np.ndarray:
        # np.unique would import numpy.ma, which slows the start of every search.
        return np.array(list({rule.owner for rule in self._rules if rule.group == IDIOMS}), np.int32)

    @cached_property
    def _trie(self) -> RunMatcher:
        return RunMatcher([pattern.run for pattern in self.patterns if pattern.run])

    @cached_property
    def _queries(self) -> QueryMatcher:
        return QueryMatcher(self._rules)

    @cached_property
    def _with_initials(self) -> list[Rule]:
        """The rules for the patterns that have a word such as "b.", which our own rules may split in a text."""
        return self._rules_for(lambda slots: any(slot.value[1:] == "." for slot in slots))

    def _rules_for(self, test: Callable[[Sequence[Slot]], bool]) -> list[Rule]:
        """Return a rule for each pattern, plain or not, whose slots pass a test."""
        plain = (Rule(pattern, id) for id, pattern in enumerate(self.patterns) if pattern.run and test(pattern.run))
        return [*(rule for rule in self._rules if test(rule.pattern.slots)), *plain]

    def _respelt(self, table: Tagged) -> list[Rule]:
        """Return all the rules for a batch that splits some pattern's words in another way too, and otherwise none."""
        if not self._respells:
            return []
        respeller = Respeller(table.words)
        doubtful = self._rules_for(respeller.may_differ) if table.words.has_own_splitting else self._with_initials
        changed = {
            (rule.owner, rule.pattern): rule._replace(pattern=respelt)
            for rule in doubtful
            if (respelt := respeller.respelt(rule.pattern)) is not rule.pattern
        }
        if not changed:
            return []
        of_plain = [rule for rule in changed.values() if not rule.is_alternative and self.patterns[rule.owner].run]
        return [changed.get((rule.owner, rule.pattern), rule) for rule in self._rules] + of_plain


def _sentences_by_word(table: Tagged) -> dict[str, set[int]]:
    """Return the numbers of the sentences that have each folded form or lemma."""
    numbers = np.repeat(np.arange(len(table.words.sentences) - 1), np.diff(table.words.sentences)).tolist()
    sentences = defaultdict(set)
    for column in filter(None, (table.words.folded_forms, table.lemmas)):
        texts = list(map(fold, column.values))
        for index, number in zip(column.indices.tolist(), numbers, strict=True):
            sentences[texts[index]].add(number)
    return sentences


def _inside_longer(hits: Hits, idioms: np.ndarray) -> np.ndarray:
    """Return a boolean for each hit, which says whether it is a part of a longer idiom, as "at all times" has one."""
    rows = np.flatnonzero(np.isin(hits.ids, idioms))
    firsts, ends = hits.filled[rows].T
    owners = np.repeat(rows, ends - firsts)
    words, steps = hits.fillings[ranges(firsts, ends), 2:].T
    distinct_steps, of_fillings = np.unique(steps, return_inverse=True)
    is_lexical = np.array([hits.steps[step].is_lexical for step in distinct_steps.tolist()], bool)[of_fillings]
    sizes = np.bincount(owners[is_lexical], minlength=len(hits))
    longest = np.zeros(len(hits.table.words), int)
    np.maximum.at(longest, words[is_lexical], sizes[owners[is_lexical]])
    is_inside = np.zeros(len(hits), bool)
    is_inside[rows] = longest[hits.heads[rows]] > sizes[rows]
    return is_inside
