"""Constructions, constructs (the places where a construction is used), and showing constructs in their text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from coelm.patterns.definitions import AnyPattern, Definition


class Description(NamedTuple):
    """What an entry says of a named construction, besides its form."""

    title: str = ""
    meaning: str = ""
    parent: str = ""
    """The name of the more general construction that this one is a case of."""
    near_misses: tuple[str, ...] = ()
    """Sentences that look like uses of the construction, and are none."""
    labels: tuple[str, ...] = ()
    """The labels that a treebank gives the construction after `Cxn=`, in which * stands for any characters."""
    precision: float | None = None
    """The measured share of the matches that are right."""
    recall: float | None = None
    """The measured share of the uses that are found."""
    measured: str = ""
    """How those two were measured."""


@dataclass(frozen=True, slots=True)
class Construction:
    """An entry of an inventory: a pattern, and what is known about its use."""

    slots: AnyPattern
    """The words and tags that make up the pattern."""
    weight: float = 1.0
    """Where several constructs begin at one word, each one's chance of getting the marker is in proportion to this."""
    frequency: int = 0
    """How often the construction occurs in the corpus that it was induced from."""
    domains: tuple[str, ...] = ()
    """The names of the domains in which induction chose the construction."""
    examples: tuple[str, ...] = ()
    """The texts of a few of the construction's constructs. For a named construction, they are whole sentences."""
    description: Description = Description()
    """The title, the meaning and the measured accuracy of a named construction."""
    frequencies: Mapping[str, int] = field(default_factory=dict, compare=False)
    """The frequency in each domain, where that is known."""
    fillers: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False)
    """The words that each open slot attracts most, where those are known."""
    lemmas: Sequence[str] | None = field(default=None, compare=False)
    """The lemmas of the fixed words in order, with "one's" for a possessive, where those are known."""

    @property
    def pattern(self) -> str:
        """Return the pattern as text, such as "give PRON a break". Of a named construction's, it is the first."""
        return str(self.slots)

    @property
    def name(self) -> str | None:
        """Return the construction's name, such as "let-alone", if it has one."""
        return self.slots.name if isinstance(self.slots, Definition) else None

    @property
    def meaning(self) -> str | None:
        """Return what the construction means, if its entry says so."""
        return self.description.meaning or None

    @property
    def label(self) -> str:
        """Return the name, or else the pattern. No two constructions of an inventory have the same label."""
        return self.name or self.pattern

    @property
    def kind(self) -> str:
        """Return "schematic" if all slots are tags, "idiomatic" if all are words, and otherwise "semi-idiomatic"."""
        return self.slots.kind


class FilledSlot(NamedTuple):
    """The words that fill one slot of a construct."""

    name: str
    """The slot's name, or if it has none, the slot as the pattern has it."""
    text: str
    lemma: str | None
    """The lemma of the word, or of the phrase's head. It is None if no lemmas were worked out."""
    words: tuple[int, int]
    """The index in the document of the first word, and the index just after the last."""
    fixed: bool
    """Whether the pattern fixes the word or its lemma."""
    start: int
    end: int
    head: int
    """The index in the document of the word, or of the phrase's head."""
    is_named: bool
    """Whether the pattern gives the slot a name or a role."""


@dataclass(frozen=True, slots=True)
class Construct:
    """One use of a construction in a document."""

    pattern: str
    """The construction's pattern, such as "give PRON a break"."""
    text: str
    """The document's text from `start` to `end`, such as "give me a break"."""
    start: int
    """The offset in the document of the construct's first character."""
    end: int
    """The offset just after the construct's last character."""
    words: tuple[int, int]
    """The index in the document of the construct's first word, and the index just after its last word."""
    slots: tuple[FilledSlot, ...] = field(default=(), compare=False, repr=False)
    """What fills each slot. An optional slot that took no word is left out."""
    head: int | None = field(default=None, compare=False, repr=False)
    """If the pattern reads the tree, the index in the document of the construct's main word."""
    name: str | None = None
    """The construction's name, such as "let-alone", if it has one."""

    @property
    def label(self) -> str:
        """The construction's name, or else its pattern."""
        return self.name or self.pattern

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """The start and the end of each unbroken stretch of the construct's text. A gap lies between each two."""
        stretches: list[tuple[int, int]] = []
        next_word = -1
        for slot in sorted(self.slots, key=lambda slot: slot.words):
            if slot.words[0] > next_word:
                stretches.append((slot.start, slot.end))
            else:
                stretches[-1] = (stretches[-1][0], max(slot.end, stretches[-1][1]))
            next_word = max(next_word, slot.words[1])
        return stretches or [(self.start, self.end)]


class Constructs(list[Construct]):
    """A list of the constructs in one text. A notebook shows it as that text, with the constructs highlighted."""

    def __init__(self, constructs: Iterable[Construct] = (), text: str = "") -> None:
        super().__init__(constructs)
        self._text = text

    def _repr_html_(self) -> str:
        return highlight_as_html(self._text, self)


def highlight_as_html(text: str, constructs: Iterable[Construct]) -> str:
    """Return the text as HTML. Each construct that `split_at_constructs` chooses is marked, under its label."""
    marked = (
        f"<ruby><mark>{escape(piece)}</mark><rt>{escape(pattern)}</rt></ruby>" if pattern else escape(piece)
        for piece, pattern in split_at_constructs(text, constructs)
    )
    return f'<p style="white-space: pre-wrap; line-height: 2.3">{"".join(marked)}</p>'


def split_at_constructs(text: str, constructs: Iterable[Construct]) -> Iterator[tuple[str, str]]:
    """Cut the whole text into pieces, and yield (piece, label) for each. Between constructs the label is "".

    Of constructs that overlap, only one is chosen. Those with more fixed words are chosen first, and then longer
    ones, so that an idiom wins over a run of tags. A construct with gaps has "…" for all its pieces but the last.
    """
    taken = bytearray(len(text))  # A character's byte is 1 once a chosen construct covers it.
    chosen = []
    for construct in sorted(constructs, key=_preference):
        if taken.find(1, construct.start, construct.end) < 0:
            taken[construct.start : construct.end] = b"\1" * len(construct.text)
            chosen.append(construct)

    position = 0
    for construct in sorted(chosen, key=lambda construct: construct.start):
        stretches = construct.stretches
        for number, (start, end) in enumerate(stretches, 1):
            yield text[position:start], ""
            yield text[start:end], construct.label if number == len(stretches) else "…"
            position = end
    yield text[position:], ""


def _preference(construct: Construct) -> tuple[int, int, int]:
    """Return a key that sorts constructs with more fixed words first, then longer ones, then earlier ones."""
    fixed_words = sum(not slot.isupper() for slot in construct.pattern.split())
    if construct.name:
        fixed_words = sum(slot.fixed for slot in construct.slots)
    first_word, end_word = construct.words
    length = end_word - first_word
    return -fixed_words, -length, construct.start
