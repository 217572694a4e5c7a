"""Finds a query in a word table.

The query's sequence is unrolled into a program that only ever jumps forwards. Whole-array operations first work out
from which words each instruction can still lead to the end. A search then follows only those ways, and checks what
relates two slots: the same lemma, a role, or a link.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coelm.errors import PatternError
from coelm.grammar.phrases import marked
from coelm.grammar.queries import ROLES, Link, Query, Step, length_range
from coelm.grammar.query_programs import unroll
from coelm.grammar.query_tables import Table, check_columns
from coelm.parsing.words import Needs

MOST_TRIES = 200_000
"""A query that tries more ways than this from one word is refused, so that none takes exponential time."""


class Filling(NamedTuple):
    """The words that fill one step, counted through the batch."""

    step: Step
    start: int
    end: int
    head: int
    """The word itself, or the head of the phrase."""


class Found(NamedTuple):
    """One match of a query."""

    start: int
    end: int
    fillings: tuple[Filling, ...]


def find_query(query: Query, table: Table) -> list[Found]:
    """Return a query's matches in the order of their starts. None crosses the end of a sentence.

    From each word there is at most one, in which gaps take as little as they can and repetitions as much. If the
    query reads no tree, then of the matches that end at one word only the longest is kept.
    """
    check_columns(query, table.tagged)
    if not table.size:
        return []
    search = _Search(query, table)
    matches = filter(None, map(search.first_match, search.possible_starts))
    if query.needs == Needs.TREES:
        return sorted(matches, key=lambda found: found.start)
    longest: dict[int, Found] = {}
    for found in matches:
        longest.setdefault(found.end, found)
    return list(longest.values())


class _Search:
    """The search for one query in one table."""

    def __init__(self, query: Query, table: Table) -> None:
        self._query = query
        self._table = table
        self._program = unroll(query.sequence)
        self._tries = 0
        linked = [step for link in query.links for step in (link.head, link.dependent)]
        self._can_fill = {step: table.can_fill(step) for step in (*query.steps, *linked)}
        self._narrow_by_lemmas()
        self._narrow_by_links()
        self._role_steps = [step for step in query.steps if step.phrase in ROLES]
        self._referred_to = {
            step.same_as or step.name for step in (*linked, *(s for s in query.steps if s.same_as))
        } - {""}
        self._is_simple = not (query.links or self._referred_to or self._role_steps)
        self._can_finish = self._work_backwards()

    def _narrow_by_lemmas(self) -> None:
        """For a slot that repeats a lemma, rule out the words whose lemma is not among the few before them."""
        lemmas = self._table.tagged.lemmas
        repeating = [step for step in self._query.steps if step.same_as]
        if not (repeating and lemmas) or self._query.needs == Needs.TREES:  # Phrases and links can reach any distance.
            return
        is_repeated = np.zeros(self._table.size, bool)
        for distance in range(1, length_range(self._query.sequence)[1]):
            is_repeated[distance:] |= lemmas.keys[distance:] == lemmas.keys[:-distance]
        self._can_fill |= dict.fromkeys(repeating, is_repeated)

    def _narrow_by_links(self) -> None:
        """Rule out the heads that have no dependent of the kind that a link asks for."""
        table = self._table
        for link in reversed(self._query.links):
            if not link.is_absent and not {link.head.name, link.dependent.name} & self._shared_names:
                dependents = table.fits(link.relation) & self._can_fill[link.dependent]
                has_one = marked(table.heads[dependents], table.size)
                self._can_fill[link.head] = self._can_fill[link.head] & has_one

    @cached_property
    def _shared_names(self) -> set[str]:
        """The names that several steps have, as the options of a named choice and a repetition do."""
        names = [step.name for step, _ in self._program if step]
        return {name for name in names if name and names.count(name) > 1}

    def _work_backwards(self) -> list[np.ndarray]:
        """Return, for each instruction and for the end, the words at which a match can still be finished from there."""
        table = self._table
        can_finish = [np.ones(table.size + 1, bool)] * (len(self._program) + 1)
        # `can_stop` says whether the end can be reached without any more words, as it must be at a sentence's end.
        self._can_stop = [True] * len(can_finish)
        for index, (step, targets) in reversed(list(enumerate(self._program))):
            if targets:
                can_finish[index] = np.logical_or.reduce([can_finish[target] for target in targets])
                self._can_stop[index] = any(self._can_stop[target] for target in targets)
                continue
            self._can_stop[index] = False
            goes_on = can_finish[index + 1] & (table.continues | self._can_stop[index + 1])
            here = np.zeros(table.size + 1, bool)
            if step and step.phrase:
                starts, ends, heads = table.phrases(step.phrase)
                here[starts[goes_on[ends] & self._can_fill[step][heads]]] = True
            else:
                here[:-1] = goes_on[1:] & self._can_fill[step] if step else goes_on[1:]
            can_finish[index] = here
        return can_finish

    @property
    def possible_starts(self) -> list[int]:
        return np.flatnonzero(self._can_finish[0][:-1]).tolist()

    def first_match(self, start: int) -> Found | None:
        """Return the preferred match that begins at a word, or None if there is none."""
        self._tries = 0
        seen = set()
        waiting: list[tuple[int, int, tuple[Filling, ...]]] = [(0, start, ())]
        while waiting:
            index, word, fillings = waiting.pop()
            at_sentence_end = word > start and not self._table.continues[word]
            if not (self._can_stop[index] if at_sentence_end else self._can_finish[index][word]):
                continue
            if not self._is_simple:
                state = (index, word, self._what_matters(fillings))
                if state in seen:
                    continue
                seen.add(state)
                self._count_try()
            if index == len(self._program):
                if linked := next((whole for whole in self._linked(fillings, 0) if self._roles_hold(whole)), None):
                    return Found(min(start, *(f.start for f in linked)), max(word, *(f.end for f in linked)), linked)
                if self._is_simple:  # Gaps alone fill no slot.
                    return Found(start, word, ())
                continue
            step, targets = self._program[index]
            if targets:
                waiting += [(target, word, fillings) for target in reversed(targets)]
            elif step is None:
                waiting.append((index + 1, word + 1, fillings))
            else:
                for filling in reversed(self._fillings_from(step, word)):
                    if not step.same_as or self._repeats_lemma(filling, fillings):
                        waiting.append((index + 1, filling.end, (*fillings, filling)))
        return None

    def _count_try(self) -> None:
        self._tries += 1
        if self._tries > MOST_TRIES:
            raise PatternError(
                f'"{self._query}" can match a sentence in too many ways. Give it fewer gaps or wildcards.'
            )

    def _what_matters(self, fillings: tuple[Filling, ...]) -> tuple[object, ...]:
        """Return all that a later check can see of the fillings. Two ways that agree in this end alike."""
        if self._query.links:
            return tuple((filling.step.place, filling.head) for filling in fillings)
        return tuple(
            (step.place, head)
            for step, _, _, head in fillings
            if step.name in self._referred_to or step.phrase in ROLES or self._governs[head]
        )

    @cached_property
    def _governs(self) -> np.ndarray:
        """For each word, whether a phrase with one of the query's roles depends on it, or on the word it helps."""
        if not self._role_steps:
            return np.zeros(self._table.size, bool)
        heads = np.concatenate([self._table.heads[self._can_fill[step]] for step in self._role_steps])
        governs = marked(heads, self._table.size)
        return governs | governs[self._table.stands_for]

    def _fillings_from(self, step: Step, word: int) -> list[Filling]:
        """Return the ways to fill a step from a word on, with the longest first."""
        if not step.phrase:
            return [Filling(step, word, word + 1, word)]
        starts, ends, heads = self._table.phrases(step.phrase)
        rows = range(starts.searchsorted(word), starts.searchsorted(word, "right"))
        return [Filling(step, word, int(ends[row]), int(heads[row])) for row in rows]

    def _repeats_lemma(self, filling: Filling, fillings: tuple[Filling, ...]) -> bool:
        lemmas = self._table.tagged.lemmas
        assert lemmas
        earlier = [other.head for other in fillings if other.step.name == filling.step.same_as]
        return bool(earlier) and lemmas.keys[earlier[-1]] == lemmas.keys[filling.head] and lemmas[filling.head] != "_"

    def _roles_hold(self, fillings: tuple[Filling, ...]) -> bool:
        """Return whether each phrase with a role depends on the word of another slot."""
        if not self._role_steps:
            return True
        table = self._table
        words = {word for filling in fillings for word in (filling.head, table.stands_for[filling.head])}
        return all(table.heads[filling.head] in words for filling in fillings if filling.step.phrase in ROLES)

    def _linked(self, fillings: tuple[Filling, ...], number: int) -> Iterator[tuple[Filling, ...]]:
        """Yield each way to extend the fillings so that the links from this number on hold."""
        if number == len(self._query.links):
            yield fillings
            return
        self._count_try()
        link = self._query.links[number]
        additions = self._additions(link, fillings)
        if link.is_absent:
            additions = iter([] if next(additions, None) is not None else [()])
        for addition in additions:
            yield from self._linked(fillings + addition, number + 1)

    def _additions(self, link: Link, fillings: tuple[Filling, ...]) -> Iterator[tuple[Filling, ...]]:
        """Yield, for each arc that fits a link, the filling of its new end, or nothing if neither end is new."""
        table = self._table
        head, dependent = (_word_of(step, fillings) for step in (link.head, link.dependent))
        has_relation = table.fits(link.relation)
        if head is not None and dependent is not None:
            if table.heads[dependent] == head and has_relation[dependent]:
                yield ()
            return
        if head is not None:
            step = link.dependent
            candidates = [word for word in table.dependents(head) if has_relation[word]]
        elif dependent is not None and has_relation[dependent] and table.heads[dependent] >= 0:
            step = link.head
            candidates = [int(table.heads[dependent])]
        else:
            return
        if step in self._sequence_steps:  # It is an optional slot that took no word.
            return
        taken = () if link.is_absent else [filling.head for filling in fillings]
        for word in candidates:
            if self._can_fill[step][word] and word not in taken:
                filling = self._filling_at(step, word)
                if not step.same_as or self._repeats_lemma(filling, fillings):
                    yield (filling,)

    @cached_property
    def _sequence_steps(self) -> set[Step | None]:
        return {instruction.step for instruction in self._program}

    def _filling_at(self, step: Step, head: int) -> Filling:
        """Return a step's filling with a word, or with the longest phrase that has this word as its head."""
        if not step.phrase:
            return Filling(step, head, head + 1, head)
        return Filling(step, *self._extents[step.phrase][head], head)

    @cached_property
    def _extents(self) -> dict[str, dict[int, tuple[int, int]]]:
        """The start and the end of each head's longest phrase, for each kind of phrase in the query."""
        extents = {}
        for kind in {step.phrase for step in self._can_fill} - {""}:
            rows = np.column_stack(self._table.phrases(kind))[::-1].tolist()
            extents[kind] = {head: (start, end) for start, end, head in rows}
        return extents


def _word_of(step: Step, fillings: tuple[Filling, ...]) -> int | None:
    """Return the word that fills a step, or any step of its name, or None. Of several, it is the last."""
    words = [
        filling.head for filling in fillings if filling.step is step or (step.name and filling.step.name == step.name)
    ]
    return words[-1] if words else None
