"""A query is a pattern with more than a plain run of words and tags: choices, gaps, lemmas, phrases or links.

`query_syntax.py` reads one from text, and `query_matching.py` finds it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from coelm.patterns.conditions import ANY_WORD, Condition, Has
from coelm.patterns.slots import Level, Pattern, Slot
from coelm.words.table import Needs

ROLES = {"SUBJ": ("nsubj", "csubj"), "OBJ": ("obj",), "IOBJ": ("iobj",)}
"""The phrases that must depend on another slot, and the relations by which they may."""
LemmaForms = Callable[[str], Iterable[str]] | None
"""A function that returns texts such that each form of a lemma holds one of them, or None if there is none."""
_COLUMNS = {Level.WORD: "word", Level.UPOS: "upos", Level.XPOS: "xpos"}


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
    """Where the slot begins in the query's text. The steps that one written slot gives rise to differ in `part`."""
    part: int = 0

    @classmethod
    def of(cls, slot: Slot, place: int = 0, part: int = 0) -> "Step":
        """Return the step for a slot of a plain pattern."""
        return cls(str(Pattern([slot])), Has(_COLUMNS[slot.level], slot.value), place=place, part=part)

    @property
    def is_fixed(self) -> bool:
        """Whether only one word, or the forms of one lemma, can fill the slot."""
        return self.condition.is_fixed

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
        if self.phrase:
            return Needs.TREES
        return max(self.condition.needs, Needs.LEMMAS if self.same_as else Needs.TAGS)


@dataclass(frozen=True)
class Gap:
    """Some words that belong to no slot. A gap takes as few as it can."""

    least: int
    most: int


@dataclass(frozen=True)
class Choice:
    """Several sequences, of which the first that lets the whole query match is taken."""

    options: tuple[tuple["Node", ...], ...]


@dataclass(frozen=True)
class Repeat:
    """A sequence that stands from `least` to `most` times, and as often as it can."""

    body: tuple["Node", ...]
    least: int
    most: int


@dataclass(frozen=True)
class Mark:
    """It is "<s>" or "</s>" for an edge of the sentence, or "REST" to run the slot before it on to punctuation."""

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
class Query:
    """A sequence of nodes, and then links that start from its slots. Two queries are equal if their texts are.

    It can stand wherever a `Pattern` can. Iterating over it gives the words and tags that it names.
    """

    text: str
    sequence: tuple[Node, ...] = field(compare=False)
    links: tuple[Link, ...] = field(default=(), compare=False)
    labels: frozenset[str] = field(default=frozenset(), compare=False)
    """The fine tags and the relations that were known when the query was read, and so are needed to read it again."""

    @classmethod
    def of(cls, pattern: "Pattern | Query") -> "Query":
        """Return a plain pattern as a query, and a query as it is."""
        if isinstance(pattern, Query):
            return pattern
        return cls(str(pattern), tuple(Step.of(slot, place) for place, slot in enumerate(pattern)))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The slots that a match can fill, in the order in which they are written."""
        linked = (step for link in self.links if link.sign != "!" for step in (link.head, link.dependent))
        return tuple(sorted(dict.fromkeys([*steps_in(self.sequence), *linked]), key=lambda step: step.place))

    @cached_property
    def needs(self) -> Needs:
        """How much of the word table the query reads."""
        return Needs.TREES if self.links else max(step.needs for step in self.steps or [Step("*")])

    @cached_property
    def conditions(self) -> list[Has]:
        """Every simple condition in the query."""
        steps = [*self.steps, *(step for link in self.links for step in (link.head, link.dependent))]
        conditions = [step.condition for step in steps] + [link.relation for link in self.links]
        return list(dict.fromkeys(leaf for condition in conditions for leaf in condition.leaves()))

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        """The sorted words of each list that the query names."""
        return {leaf.value[1:]: sorted(leaf.members) for leaf in self.conditions if leaf.members}

    @property
    def kind(self) -> str:
        """Return "schematic" if no slot needs certain words, "idiomatic" if all do, and otherwise "semi-idiomatic"."""
        needed = (step.condition.needed_leaves() for step in self.steps if not step.is_context)
        lexical = [leaves is not None and all(leaf.is_fixed for leaf in leaves) for leaves in needed]
        if not any(lexical):
            return "schematic"
        return "idiomatic" if all(lexical) else "semi-idiomatic"

    @property
    def anchored(self) -> bool:
        """Return whether the query has a fixed word with a letter in it."""
        return Pattern(self).anchored

    def needed_words(self, lemma_forms: LemmaForms = None) -> list[list[str]]:
        """Return lists of texts, such that a sentence can match only if it holds a text from each list."""
        needed = []
        for leaves in self.needed_leaves:
            if all(leaf.column == "word" or (lemma_forms and leaf.is_fixed) for leaf in leaves):
                forms = (lemma_forms(leaf.value) if lemma_forms and leaf.needs else [leaf.value] for leaf in leaves)
                needed.append(sorted({form for of_leaf in forms for form in of_leaf}))
        return needed

    @cached_property
    def needed_leaves(self) -> list[list[Has]]:
        """Lists of conditions, such that a sentence can match only if it has a word that meets one from each list."""
        in_row = set(steps_in(self.sequence))
        linked = dict.fromkeys(step for link in self.links if not link.sign for step in (link.head, link.dependent))
        return _needed_leaves(self.sequence + tuple(step for step in linked if step not in in_row))

    def __iter__(self) -> Iterator[Slot]:
        levels = {"word": Level.WORD, "lemma": Level.WORD, "upos": Level.UPOS, "xpos": Level.XPOS}
        for condition in self.conditions:
            if not (condition.is_regex or condition.members) and condition.column in levels:
                yield Slot(levels[condition.column], condition.value)

    def __str__(self) -> str:
        return self.text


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
