"""Finds many queries at once in a word table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coelm.compiled.key_table import KeyTable
from coelm.errors import PatternError
from coelm.matching import query_kernel as machine
from coelm.matching.query_programs import Compiler, Rule
from coelm.matching.query_tables import Table, check_columns, columns_read
from coelm.patterns.pattern import Step
from coelm.words.characters import word_key
from coelm.words.table import Needs, Tagged


class Filling(NamedTuple):
    """The words that fill one step, counted through the batch."""

    step: Step
    start: int
    end: int
    head: int
    """The word itself, or the head of the phrase."""


class Found(NamedTuple):
    """The matches of some rules. `query_kernel.py` names the columns of the first two arrays."""

    matches: np.ndarray
    fillings: np.ndarray
    owners: np.ndarray
    """The owner of each match's rule."""
    steps: Sequence[Step]

    def fillings_of(self, row: int) -> tuple[Filling, ...]:
        """Return what fills the slots of one match."""
        first, end = self.matches[row, machine.FIRST_FILLING :].tolist()
        return tuple(Filling(self.steps[step], *words) for *words, step in self.fillings[first:end].tolist())


class QueryMatcher:
    """Finds the matches of one or more rules. None crosses the end of a sentence.

    From each word a query has at most one, in which gaps take as little as they can and repetitions as much. If the
    query reads no tree, then of the matches that end at one word only the longest is kept.
    """

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._compiled = Compiler(rules)
        vocabulary = self._compiled.tests.vocabulary
        keys = np.array([word_key(word) for word in vocabulary], np.uint64)
        self._numbers = KeyTable.of(keys, np.array(list(vocabulary.values())))
        self._to_check = list({columns_read(rule.query): rule.query for rule in reversed(rules)}.values())
        self._reads_trees = any(rule.query.needs == Needs.TREES for rule in rules)
        self._phrase_kinds = {step.phrase for step in self._compiled.steps} - {""}

    def find(self, tagged: Tagged, most_matches: int) -> Found | None:
        """Return the matches in a batch, or None if there are too many. `most_matches` is roughly the limit."""
        for query in self._to_check:
            check_columns(query, tagged)
        programs = self._compiled.programs
        batch = self._lay_out(tagged)
        capacity = len(batch.words) + 1
        count = -1
        while count < 0:
            if capacity > 8 * most_matches:
                return None
            room = machine.Room.of(programs, len(batch.words), capacity)
            count, too_hard = machine.find_all(programs, batch, room)
            capacity *= 4
        if too_hard >= 0:
            raise PatternError(
                f'"{self._rules[too_hard].query}" can match a sentence in too many ways. '
                "Give it fewer gaps or wildcards."
            )
        matches = room.matches[:count]
        owners = programs.rules[matches[:, machine.RULE], machine.OWNER]
        return Found(matches, room.fillings, owners, self._compiled.steps)

    def _lay_out(self, tagged: Tagged) -> machine.Batch:
        table = Table(tagged)
        tests = self._compiled.tests
        words = np.zeros((table.size, 4), np.int32)
        words[:, machine.FORM] = self._numbers(tagged.words.keys)
        words[:, machine.TAG] = tagged.tags
        labels = [tests.passed_by(upos, xpos, "") for upos, xpos in tagged.tagset]
        lemma_keys = np.zeros(table.size, np.uint64)
        if tagged.lemmas:
            words[:, machine.LEMMA] = self._numbers(tagged.lemmas.keys)
            lemma_keys = np.where(tagged.lemmas.keys == np.uint64(word_key("_")), lemma_keys, tagged.lemmas.keys)
        if self._reads_trees and tagged.relations:
            words[:, machine.RELATION] = tagged.relations.indices + len(labels)
            labels += [tests.passed_by("", "", relation) for relation in tagged.relations.values]
        flags = np.array([expression.fits(tagged) for expression in tests.expressions], bool)
        widens = bool(self._compiled.programs.steps[:, machine.WIDENS].any())
        return machine.Batch(
            tagged.words.sentences.astype(np.int64),
            words,
            np.array(labels, bool) if labels else np.zeros((0, 0), bool),
            flags.reshape(len(tests.expressions), table.size),
            lemma_keys,
            table.tree(widens) if self._reads_trees else np.zeros((0, 0), np.int32),
            *table.indexed_phrases(self._phrase_kinds),
        )
