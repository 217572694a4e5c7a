"""Finds many queries at once in a word table."""

from collections.abc import Sequence

import numpy as np

from coelm.compiled import interruptibly
from coelm.compiled.key_table import KeyTable
from coelm.errors import PatternError
from coelm.matching import query_kernel as machine
from coelm.matching.hits import Hits
from coelm.matching.query_programs import Compiler, Rule
from coelm.matching.query_tables import Table, check_columns, columns_read
from coelm.matching.trie import most_matches, too_many_matches
from coelm.patterns.pattern import Pattern
from coelm.words.characters import word_key
from coelm.words.table import Tagged


class QueryMatcher:
    """Finds the matches of one or more rules. None crosses the end of a sentence.

    From each word a pattern has at most one, in which gaps take as little as they can and repetitions as much. If the
    pattern reads no tree, then of the matches that end at one word only the longest is kept. If it has links and no
    name, it has a match for each way in which those can be filled.
    """

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._compiled = Compiler(rules)
        vocabulary = self._compiled.tests.vocabulary
        keys = np.array([word_key(word) for word in vocabulary], np.uint64)
        self._numbers = KeyTable.of(keys, np.array(list(vocabulary.values())))
        self._to_check = list({columns_read(rule.pattern): rule.pattern for rule in reversed(rules)}.values())
        self._reads_trees = any(rule.pattern.reads_tree for rule in rules)
        self._phrase_kinds = {step.phrase for step in self._compiled.steps} - {""}

    def find(self, patterns: Sequence[Pattern], tagged: Tagged) -> Hits:
        """Return the matches in a batch, not yet sorted. Their ids are the rules' owners, who have these `patterns`."""
        for pattern in self._to_check:
            check_columns(pattern, tagged)
        programs = self._compiled.programs
        batch = self._lay_out(tagged)
        capacity = len(batch.words) + 1
        count = -1
        while count < 0:
            if capacity > 8 * most_matches(len(tagged.words)):
                raise too_many_matches()
            room = machine.Room.of(programs, len(batch.words), capacity)
            count, too_hard = interruptibly(machine.find_all, programs, batch, room)
            capacity *= 4
        if too_hard >= 0:
            raise PatternError(
                f'"{self._rules[too_hard].pattern}" can match a sentence in too many ways. '
                "Give it fewer gaps or wildcards."
            )
        matches = room.matches[:count]
        owners = programs.rules[matches[:, machine.RULE], machine.OWNER]
        starts, ends, heads = matches[:, : machine.HEAD + 1].T
        filled = matches[:, machine.FIRST_FILLING :]
        fillings = room.fillings[: filled.max(initial=0)].copy()
        return Hits(patterns, tagged, starts, ends, owners, heads, filled, fillings, self._compiled.steps)

    def _lay_out(self, tagged: Tagged) -> machine.Batch:
        table = Table(tagged)
        tests = self._compiled.tests
        words = np.zeros((table.size, 4), np.int32)
        words[:, machine.FORM] = self._numbers(tagged.words.keys)
        words[:, machine.TAG] = tagged.tags
        labels = [(upos, xpos, "") for upos, xpos in tagged.tagset]
        lemma_keys = np.zeros(table.size, np.uint64)
        if tagged.lemmas:
            words[:, machine.LEMMA] = self._numbers(tagged.lemmas.keys)
            lemma_keys = np.where(tagged.lemmas.keys == np.uint64(word_key("_")), lemma_keys, tagged.lemmas.keys)
        if self._reads_trees and tagged.relations:
            words[:, machine.RELATION] = tagged.relations.indices + len(labels)
            labels += [("", "", relation) for relation in tagged.relations.values]
        is_used = np.bincount(words[:, machine.TAG :].ravel(), minlength=len(labels)) > 0
        passed = [
            tests.passed_by(*label if used else ("", "", "")) for label, used in zip(labels, is_used, strict=False)
        ]
        flags = np.array([expression.fits(tagged) for expression in tests.expressions], bool)
        widens = bool(self._compiled.programs.steps[:, machine.WIDENS].any())
        return machine.Batch(
            tagged.words.sentences.astype(np.int64),
            words,
            np.array(passed, bool) if labels else np.zeros((0, 0), bool),
            flags.reshape(len(tests.expressions), table.size),
            lemma_keys,
            table.tree(widens) if self._reads_trees else np.zeros((0, 0), np.int32),
            *table.indexed_phrases(self._phrase_kinds),
        )
