"""A construction is an entry of an inventory: a pattern, and what is known about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coelm.patterns.pattern import Pattern


class Description(NamedTuple):
    """What an entry says of a named construction, besides its form."""

    title: str = ""
    meaning: str = ""
    parent: str = ""
    """The name of the more general construction that this one is a case of."""
    near_misses: tuple[str, ...] = ()
    """Sentences that look like uses of the construction, and are none."""
    foils: tuple[str, ...] = ()
    """Edits that break a use and little else, such as "as > than". A profile sets each use against one."""
    labels: tuple[str, ...] = ()
    """The labels that a treebank gives the construction after `Cxn=`, in which * stands for any characters."""
    precision: float | None = None
    """The measured share of the matches that are right."""
    recall: float | None = None
    """The measured share of the uses that are found."""
    measured: str = ""
    """How those two were measured."""
    kind: str = ""
    """What kind of expression a dictionary would call it, such as "idiom" or "phrasal verb"."""
    literal: float | None = None
    """The estimated share of its matches that are literal. If it is given, those are told apart and left out."""


@dataclass(frozen=True, slots=True)
class Construction:
    """An entry of an inventory: a pattern, and what is known about its use."""

    form: Pattern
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
        return self.form.text

    @property
    def name(self) -> str | None:
        """Return the construction's name, such as "let-alone", if it has one."""
        return self.form.name or None

    @property
    def meaning(self) -> str | None:
        """Return what the construction means, if its entry says so."""
        return self.description.meaning or None

    @property
    def label(self) -> str:
        """Return the name, or else the pattern. No two constructions of an inventory have the same label."""
        return self.form.label

    @property
    def kind(self) -> str:
        """Return "schematic" if all slots are tags, "idiomatic" if all are words, and otherwise "semi-idiomatic"."""
        return self.form.kind
