"""Defines the pattern and its parts: slots, choices, gaps, repetitions and links.

`syntax.py` reads a pattern from text, and the package `matching` finds it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count

from coelm.patterns.conditions import ANY_WORD, Condition, Has
from coelm.patterns.slots import Level, Slot, spell
from coelm.words.table import Needs

ROLES = {"SUBJ": ("nsubj", "csubj"), "OBJ": ("obj",), "IOBJ": ("iobj", "obl:arg")}
"""The phrases that must depend on another slot, and the relations by which they may. `phrases.py` narrows IOBJ."""
LemmaForms = Callable[[str], Iterable[str]] | None
"""A function that returns texts such that each form of a lemma holds one of them, or None if there is none."""
_COLUMNS = {Level.WORD: "word", Level.UPOS: "upos", Level.XPOS: "xpos"}
_LEVELS = {"word": Level.WORD, "lemma": Level.WORD, "upos": Level.UPOS, "xpos": Level.XPOS}


@dataclass(frozen=True)
class Step:
    """A slot, which takes one word or one phrase."""

    label: str
    """The slot as it is written, without its name."""
    condition: Condition = ANY_WORD
    name: str = ""
    phrase: str = ""
    """The kind of phrase, such as "NP" or "OBJ", or "" for one word."""
    same_as: str = ""
    """The name of an earlier slot whose lemma this one must have."""
    place: int = 0
    """Where the slot begins in the pattern's text. The steps that one written slot gives rise to differ in `part`."""
    part: int = 0

    @classmethod
    @lru_cache(1 << 16)
    def of(cls, slot: Slot, place: int = 0, part: int = 0) -> "Step":
        """Return the step for a slot of a plain pattern."""
        return cls(spell(slot), Has(_COLUMNS[slot.level], slot.value), place=place, part=part)

    @cached_property
    def is_fixed(self) -> bool:
        """Whether only one word, or the forms of one lemma, can fill the slot."""
        return self.condition.is_fixed

    @cached_property
    def is_lexical(self) -> bool:
        """Whether only certain words can fill the slot, as in `the`, `{take}` and `a|an`."""
        leaves = self.condition.needed_leaves()
        return leaves is not None and all(leaf.is_fixed for leaf in leaves)

    @property
    def slot(self) -> object:
        """A value that is equal for the steps that make one slot: those of one name, or of one repeated slot."""
        return self.name or (self.place, self.part)

    @property
    def is_context(self) -> bool:
        """Whether the slot must be filled but is no part of the construct, as a name such as `_before` says."""
        return self.name.startswith("_")

    @property
    def needs(self) -> Needs:
        return max(self.condition.needs, Needs.TREES if self.phrase else Needs.LEMMAS if self.same_as else Needs.TAGS)


@dataclass(frozen=True)
class Gap:
    """Some words that belong to no slot. A gap takes as few as it can."""

    least: int
    most: int


@dataclass(frozen=True)
class Choice:
    """Several sequences, of which the first that lets the whole pattern match is taken."""

    options: tuple[tuple["Node", ...], ...]


@dataclass(frozen=True)
class Repeat:
    """A sequence that stands from `least` to `most` times, and as often as it can."""

    body: tuple["Node", ...]
    least: int
    most: int


@dataclass(frozen=True)
class Mark:
    """It is "<s>" or "</s>" for an edge of the sentence, or "REST" to run the slot before it on to punctuation.

    The mark "-" runs it on to the end of a hyphenated word.
    """

    text: str


Node = Step | Gap | Choice | Repeat | Mark


@dataclass(frozen=True)
class Link:
    """An arc of the tree. Each end is a step, and at least one of them has its word by the time the link is tried."""

    head: Step
    relation: Condition
    dependent: Step
    sign: str = ""
    """It is "!" if there must be no such arc, and "?" if there may be none. "<<" only asks that the head be first."""


@dataclass(frozen=True)
class Pattern:
    """The form of a construction. Two patterns are equal if their texts and their names are.

    A pattern is a `sequence` of nodes, and then `links` that start from its slots. A named one has `alternatives`
    in place of those. It matches wherever one of them does, but at most once at each main word.
    """

    text: str
    """The pattern as it is written. For a named pattern, this is its first alternative."""
    sequence: tuple[Node, ...] = field(default=(), compare=False, repr=False)
    links: tuple[Link, ...] = field(default=(), compare=False, repr=False)
    labels: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The fine tags and the relations that were known when the pattern was read, and are needed to read it again."""
    run: tuple[Slot, ...] = field(default=(), compare=False, repr=False)
    """If the pattern is plain, which means an unbroken run of words and tags, those. Otherwise it is empty."""

    name: str = ""
    alternatives: tuple["Pattern", ...] = field(default=(), compare=False, repr=False)
    unless: tuple["Pattern", ...] = field(default=(), compare=False, repr=False)
    """Where one of these matches, the named pattern has no match with the same main word."""
    head: str = field(default="", compare=False, repr=False)
    """The name of the slot that has the main word. Without one, that is the highest word in the tree."""
    roles: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """What each named slot stands for."""
    group: str = field(default="", compare=False, repr=False)
    """A word is the main word of at most one construction of a group, which is the first in the inventory."""

    @classmethod
    def of(cls, slots: Iterable[Slot]) -> "Pattern":
        """Return the plain pattern that has these slots."""
        run = tuple(slots)
        return cls(spell(*run), tuple(map(Step.of, run, count())), run=run)

    @property
    def label(self) -> str:
        """The name, or else the text."""
        return self.name or self.text

    @cached_property
    def is_row(self) -> bool:
        """Whether the pattern is an unbroken row of single words, each of which is judged by itself alone."""
        if self.run or self.links or self.alternatives:
            return bool(self.run)
        steps = [node for node in self.sequence if isinstance(node, Step)]
        are_simple = not any(step.phrase or step.same_as or step.is_context for step in steps)
        of_types = all(leaf.column in _LEVELS and not leaf.of_compound for leaf in self.conditions)
        return len(steps) == len(self.sequence) > 0 and are_simple and of_types

    @property
    def variants(self) -> tuple["Pattern", ...]:
        """The patterns that can give a match: the alternatives, or else this one alone."""
        return self.alternatives or (self,)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The slots that a match can fill, in the order in which they are written. A named pattern gives its roles."""
        if self.alternatives:
            return tuple(step for variant in self.variants for step in variant.steps if step.name in self.roles)
        linked = (step for link in self.links if link.sign != "!" for step in (link.head, link.dependent))
        return tuple(sorted(dict.fromkeys([*steps_in(self.sequence), *linked]), key=lambda step: step.place))

    @cached_property
    def subject_roles(self) -> list[tuple[str, Step]]:
        """The roles that an optional link gives to a subject, each after the name of the slot whose subject it is."""
        return self._linked_roles("nsubj", "?")

    @cached_property
    def object_roles(self) -> list[tuple[str, Step]]:
        """The roles that some alternative's link must give to an object, each after the name of its verb's slot."""
        return self._linked_roles("obj", "")[:1]

    def _linked_roles(self, relation: str, sign: str) -> list[tuple[str, Step]]:
        links = (link for variant in self.variants for link in variant.links if link.sign == sign)
        fitting = (link for link in links if any(leaf.value.startswith(relation) for leaf in link.relation.leaves()))
        return [(link.head.name, link.dependent) for link in fitting if link.dependent.name in self.roles]

    @cached_property
    def phrase_roles(self) -> frozenset[Step]:
        """The steps of the roles that take their word's whole phrase, since they stand at the end of a link."""
        ends = (step for variant in self.variants for link in variant.links for step in (link.head, link.dependent))
        return frozenset(step for step in ends if step.name in self.roles and step.name != "verb" and not step.phrase)

    @cached_property
    def open_roles(self) -> frozenset[Step]:
        """The steps of the roles that REST runs on."""
        found = (step for variant in self.variants for step in _run_on(variant.sequence))
        return frozenset(step for step in found if step.name in self.roles)

    @cached_property
    def columns(self) -> dict[object, str]:
        """The name in a table of each slot that is open or named, by its `Step.slot`. A second `ADJ` is `ADJ_2`."""
        names: dict[object, str] = {}
        for step in self.steps:
            if step.slot not in names and not step.is_context and (step.name or not step.is_fixed):
                label = step.name or step.label
                repeats = sum(name == label or name.startswith(f"{label}_") for name in names.values())
                names[step.slot] = f"{label}_{repeats + 1}" if repeats and not step.name else label
        return names

    @cached_property
    def needs(self) -> Needs:
        """How much of the word table the pattern reads."""
        if self.alternatives:
            return max(part.needs for part in self.unless + self.alternatives)
        if self.run:
            return Needs.TAGS
        of_parts = [part.needs for parts in (self.steps, self.conditions) for part in parts]
        return max([*of_parts, Needs.TREES if self.links else Needs.TAGS])

    @cached_property
    def reads_tree(self) -> bool:
        """Whether the pattern has a link, a phrase or a condition on a relation."""
        if self.alternatives:
            return any(part.reads_tree for part in self.unless + self.alternatives)
        if self.run:
            return False
        has_phrase = any(step.phrase for step in self.steps)
        return bool(self.links) or has_phrase or any(leaf.column == "deprel" for leaf in self.conditions)

    @property
    def reads_only_forms(self) -> bool:
        """Whether the pattern can be found in words that have no tags."""
        parts = self.unless + self.variants
        return not self.needs and all(leaf.column == "word" for part in parts for leaf in part.conditions)

    @cached_property
    def conditions(self) -> list[Has]:
        """Every simple condition in the pattern, apart from those of its exceptions."""
        if self.alternatives:
            return [leaf for variant in self.variants for leaf in variant.conditions]
        steps = [*self.steps, *(step for link in self.links for step in (link.head, link.dependent))]
        conditions = [step.condition for step in steps] + [link.relation for link in self.links]
        return list(dict.fromkeys(leaf for condition in conditions for leaf in condition.leaves()))

    @property
    def slots(self) -> tuple[Slot, ...]:
        """The words and the tags that the pattern names."""
        return self.run or tuple(
            Slot(_LEVELS[leaf.column], leaf.value)
            for leaf in self.conditions
            if leaf.column in _LEVELS and not (leaf.is_regex or leaf.members)
        )

    @property
    def fixed_words(self) -> list[str]:
        """The words and the lemmas that the pattern names."""
        return [slot.value for slot in self.slots if slot.level == Level.WORD]

    @property
    def lists(self) -> dict[str, list[str]]:
        """The sorted words of each list that the pattern names."""
        leaves = () if self.run else (leaf for part in self.unless + self.variants for leaf in part.conditions)
        return {leaf.value[1:]: sorted(leaf.members) for leaf in leaves if leaf.members}

    @property
    def kind(self) -> str:
        """It is "schematic" if no slot needs certain words, "idiomatic" if all do, and otherwise "semi-idiomatic"."""
        first = self.variants[0]
        steps = steps_in(first.sequence) if first.run else first.steps
        lexical = [step.is_lexical for step in steps if not step.is_context]
        if not any(lexical):
            return "schematic"
        return "idiomatic" if all(lexical) else "semi-idiomatic"

    @property
    def anchored(self) -> bool:
        """Whether the pattern has a fixed word with a letter in it, and so not only tags and punctuation."""
        return any(map(str.isalpha, "".join(self.variants[0].fixed_words)))

    def fixes(self, step: Step) -> bool:
        """Return whether the words of a step count among the pattern's fixed words."""
        return step.is_fixed

    def may_occur(self, sentences_with: Mapping[str, set[int]]) -> bool:
        """Return False if it is quickly seen that a text has no match, given the sentences with each form or lemma."""
        return True

    def needed_words(self, lemma_forms: LemmaForms = None) -> list[list[str]]:
        """Return lists of texts, such that a sentence can match only if it holds a text from each list."""
        if self.alternatives:
            return one_list_of_each([variant.needed_words(lemma_forms) for variant in self.variants])
        needed = []
        for leaves in self.needed_leaves:
            if all(leaf.column == "word" or (lemma_forms and leaf.is_fixed) for leaf in leaves):
                forms = (lemma_forms(leaf.value) if lemma_forms and leaf.needs else [leaf.value] for leaf in leaves)
                needed.append(sorted({form for of_leaf in forms for form in of_leaf}))
        return needed

    @property
    def needed_nodes(self) -> tuple[Node, ...]:
        """The row of slots, and then the slots outside it that the links must fill."""
        in_row = set(steps_in(self.sequence))
        linked = dict.fromkeys(step for link in self.links if not link.sign for step in (link.head, link.dependent))
        return self.sequence + tuple(step for step in linked if step not in in_row)

    @cached_property
    def needed_leaves(self) -> list[list[Has]]:
        """Lists of conditions, such that a sentence can match only if it has a word that meets one from each list."""
        return _needed_leaves(self.needed_nodes)

    def __str__(self) -> str:
        return self.text


def one_list_of_each(needed: list[list[list[str]]]) -> list[list[str]]:
    """Return what a sentence needs to match any one of several patterns, given the `needed_words` of each."""
    if len(needed) == 1:
        return needed[0]
    if not all(needed):
        return []
    longest = (max(lists, key=lambda words: min(map(len, words))) for lists in needed)
    return [sorted({word for words in longest for word in words})]


def steps_in(sequence: tuple[Node, ...]) -> Iterator[Step]:
    """Yield the steps of a sequence, also those inside its choices and repetitions."""
    for node in sequence:
        if isinstance(node, Step):
            yield node
        elif isinstance(node, Repeat):
            yield from steps_in(node.body)
        elif isinstance(node, Choice):
            for option in node.options:
                yield from steps_in(option)


def _run_on(sequence: tuple[Node, ...], rest_follows: bool = False) -> Iterator[Step]:
    """Yield the steps that can stand last before a REST."""
    for node in reversed(sequence):
        if isinstance(node, Step) and rest_follows:
            yield node
        elif isinstance(node, Repeat):
            yield from _run_on(node.body, rest_follows)
        elif isinstance(node, Choice):
            for option in node.options:
                yield from _run_on(option, rest_follows)
        rest_follows = node == Mark("REST")


def length_range(sequence: tuple[Node, ...]) -> tuple[int, int]:
    """Return the fewest and the most steps and gap words that a sequence can take."""
    ranges = [(0, 0)]
    for node in sequence:
        if isinstance(node, Step):
            ranges.append((1, 1))
        elif isinstance(node, Gap):
            ranges.append((node.least, node.most))
        elif isinstance(node, Repeat):
            least, most = length_range(node.body)
            ranges.append((node.least * least, node.most * most))
        elif isinstance(node, Choice):
            leasts, mosts = zip(*map(length_range, node.options), strict=True)
            ranges.append((min(leasts), max(mosts)))
    return sum(least for least, _ in ranges), sum(most for _, most in ranges)


def _needed_leaves(sequence: tuple[Node, ...]) -> list[list[Has]]:
    needed = []
    for node in sequence:
        if isinstance(node, Step) and (leaves := node.condition.needed_leaves()):
            needed.append(leaves)
        elif isinstance(node, Repeat) and node.least:
            needed += _needed_leaves(node.body)
        elif isinstance(node, Choice):
            by_option = [_needed_leaves(option) for option in node.options]
            if all(by_option):
                # Long words tend to be rare ones.
                longest = (max(lists, key=lambda of: min(len(leaf.value) for leaf in of)) for lists in by_option)
                needed.append([leaf for leaves in longest for leaf in leaves])
    return needed
