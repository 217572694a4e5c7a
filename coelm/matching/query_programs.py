"""Compiles queries into the programs that `query_kernel.py` runs. An instruction only ever jumps forwards."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from coelm.errors import PatternError
from coelm.matching import query_kernel as machine
from coelm.matching.query_needs import RuleNeeds
from coelm.matching.word_tests import WordTests
from coelm.patterns.conditions import IN_COMPOUND, Combined, Has
from coelm.patterns.pattern import ROLES, Choice, Gap, Link, Mark, Node, Pattern, Repeat, Step, steps_in
from coelm.patterns.slots import PHRASES

_LONGEST_PROGRAM = 4000
_MARKS = {"<s>": machine.AT_START, "</s>": machine.AT_END, "REST": machine.RUN_ON, "-": machine.RUN_ON}
_RUNS_ON = Combined("any", (Combined("none", (Has("upos", "PUNCT"),)), Has("xpos", "HYPH")))
"""The words that REST takes, which are all but punctuation marks other than hyphens."""


class Rule(NamedTuple):
    """A pattern, with what is to become of its matches."""

    pattern: Pattern
    owner: int
    """The number of the construction that its matches belong to. One owner's rules must be neighbours."""
    is_alternative: bool = False
    """Whether it is an alternative of a named pattern, which has at most one match at each head."""
    head: str = ""
    """The name of the slot that has the main word."""
    roles: Collection[str] = ()
    group: str = ""
    """Of the rules that have one group, only the first to match at a head counts."""
    vetoes: bool = False
    """Whether a match only keeps the owner's later rules from matching at its head."""
    reads_tree: bool = False
    """Whether any rule of a named owner reads the tree. Otherwise its main word doesn't follow from the tree."""


def rules_of(pattern: Pattern, owner: int) -> list[Rule]:
    """Return the rules that find a pattern, whose matches get the number `owner`."""
    if not pattern.alternatives:
        return [Rule(pattern, owner)]
    about = (pattern.head, pattern.roles.keys(), pattern.group)
    return [
        Rule(part, owner, True, *about, vetoes=number < len(pattern.unless), reads_tree=pattern.reads_tree)
        for number, part in enumerate(pattern.unless + pattern.alternatives)
    ]


class Compiler:
    """Compiles rules when it is made. `programs` has the result, and `steps` the step for each number in it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.tests = WordTests()
        self.steps: list[Step] = []
        self._code: list[list[int]] = []
        self._step_rows: list[tuple[int, ...]] = []
        self._groups: dict[str, int] = {}
        self._longest = 0
        rows = [self._add_rule(rule) for rule in rules]
        needs = RuleNeeds(self.tests, [rule.pattern for rule in rules])
        lists = self.tests.lists()
        self.programs = machine.Programs(
            rules=np.array(rows, np.int32),
            code=np.array(self._code, np.int32),
            steps=np.array(self._step_rows, np.int32).reshape(-1, machine.WIDENS + 1),
            tests=np.array(self.tests.rows, np.int32).reshape(-1, 4),
            lists=lists,
            needs=needs.tables(),
            longest=self._longest,
        )

    def _add_rule(self, rule: Rule) -> tuple[int, ...]:
        """Add a rule's steps and instructions, and return its row."""
        pattern = rule.pattern
        self._entry_point = len(self._code)
        slots = self._add_steps(rule)
        self._add_sequence(pattern.sequence)
        for link in pattern.links:
            ends = (self._numbers[link.head], self._numbers[link.dependent])
            self._emit(_operation(link), *ends, self.tests.first_test(link.relation))
        self._emit(machine.ACCEPT)
        self._longest = max(self._longest, len(self._code) - self._entry_point)

        one_for_each = machine.EACH_START if pattern.reads_tree else machine.EACH_END
        return (
            self._entry_point,
            rule.owner,
            slots.get(rule.head, -1),
            rule.reads_tree or pattern.reads_tree,
            machine.EACH_HEAD if rule.is_alternative else machine.EACH_TREE if pattern.links else one_for_each,
            self._groups.setdefault(rule.group, len(self._groups)) if rule.group else -1,
            rule.vetoes,
            not any(step.is_context for step in steps_in(pattern.sequence)),
        )

    def _add_steps(self, rule: Rule) -> dict[object, int]:
        """Number a rule's steps. Return the number of each slot, which is known by its name or else by its step."""
        pattern = rule.pattern
        in_row = dict.fromkeys(steps_in(pattern.sequence))
        linked = dict.fromkeys(step for link in pattern.links for step in (link.head, link.dependent))
        self._numbers = {step: number for number, step in enumerate(in_row | linked, len(self.steps))}
        slots: dict[object, int] = {step.name or step: number for step, number in self._numbers.items()}
        repeated = {step.same_as for step in self._numbers if step.same_as}
        all_matter = bool(pattern.links) or any(step.phrase in ROLES for step in self._numbers)
        for step in self._numbers:
            is_role = step.name in rule.roles
            self.steps.append(step)
            self._step_rows.append(
                (
                    self.tests.first_test(step.condition),
                    PHRASES.index(step.phrase) if step.phrase else -1,
                    slots[step.name or step],
                    slots.get(step.same_as, len(self.steps) - 1) if step.same_as else -1,
                    step in in_row,
                    machine.ITS_PLACE if all_matter else machine.ITS_LEMMA * (step.name in repeated),
                    step.phrase in ROLES,
                    step.is_context,
                    is_role,
                    is_role and step in linked and not step.phrase and step.name != "verb",
                )
            )
        return slots

    def _emit(self, operation: int, first: int = 0, second: int = 0, test: int = 0) -> list[int]:
        """Add an instruction, and return it so that a target can be filled in later."""
        if len(self._code) - self._entry_point > _LONGEST_PROGRAM:
            raise PatternError("A pattern has too many choices inside repetitions. Write it as several patterns.")
        self._code.append([operation, first, second, test])
        return self._code[-1]

    def _add_sequence(self, sequence: tuple[Node, ...]) -> None:
        for node in sequence:
            if isinstance(node, Step):
                self._emit(machine.PHRASE if node.phrase else machine.WORD, self._numbers[node])
            elif isinstance(node, Mark):
                self._emit(
                    _MARKS[node.text], self.tests.first_test(Has(IN_COMPOUND, "") if node.text == "-" else _RUNS_ON)
                )
            elif isinstance(node, Choice):
                self._add_choice(node)
            else:
                self._add_repetition(node)

    def _add_choice(self, choice: Choice) -> None:
        jumps = []
        for option in choice.options[:-1]:
            fork = self._emit(machine.FORK, len(self._code) + 1)
            self._add_sequence(option)
            jumps.append(self._emit(machine.JUMP))
            fork[machine.SECOND] = len(self._code)
        self._add_sequence(choice.options[-1])
        for jump in jumps:
            jump[machine.FIRST] = len(self._code)

    def _add_repetition(self, node: Gap | Repeat) -> None:
        """A fork tries its first target first. That is the way out for a gap, and the way on for any other slot."""
        forks = []
        for count in range(node.most):
            if count >= node.least:
                forks.append(self._emit(machine.FORK, len(self._code) + 1, len(self._code) + 1))
            if isinstance(node, Gap):
                self._emit(machine.SKIP)
            else:
                self._add_sequence(node.body)
        for fork in forks:
            fork[machine.FIRST if isinstance(node, Gap) else machine.SECOND] = len(self._code)


def _operation(link: Link) -> int:
    return {"": machine.LINK, "!": machine.NO_LINK, "?": machine.OPTIONAL_LINK, "<<": machine.BEFORE}[link.sign]
