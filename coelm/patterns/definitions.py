"""A definition is the form of a named construction: several patterns, the exceptions to them, and its roles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from coelm.matching.query_programs import Rule
from coelm.patterns.pattern import LemmaForms, Query, Step
from coelm.patterns.slots import Pattern, Slot
from coelm.words.table import Needs


@dataclass(frozen=True)
class Definition:
    """Matches wherever one of its patterns does, at most once at each main word. Equal names make equal definitions.

    It can stand wherever a `Pattern` or a `Query` can, and prints as its first pattern.
    """

    name: str
    patterns: tuple[Query, ...] = field(compare=False)
    unless: tuple[Query, ...] = field(default=(), compare=False)
    """Where one of these matches, the construction has no match with the same main word."""
    head: str = field(default="", compare=False)
    """The name of the slot that has the main word. Without one, that is the highest word in the tree."""
    roles: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What each named slot stands for."""
    group: str = field(default="", compare=False)
    """A word is the main word of at most one construction of a group, which is the first in the inventory."""

    def rules(self, owner: int) -> list[Rule]:
        """Return the rules that find the construction, which has the number `owner`."""
        return [
            Rule(query, owner, True, self.head, self.roles.keys(), self.group, vetoes=number < len(self.unless))
            for number, query in enumerate(self.unless + self.patterns)
        ]

    @cached_property
    def needs(self) -> Needs:
        """How much of the word table is read. It includes lemmas, so that all patterns get the same tagger's tags."""
        return max(Needs.LEMMAS, *(query.needs for query in self.unless + self.patterns))

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of all patterns that fill a role."""
        return tuple(step for query in self.patterns for step in query.steps if step.name in self.roles)

    @property
    def kind(self) -> str:
        return self.patterns[0].kind

    @property
    def anchored(self) -> bool:
        return self.patterns[0].anchored

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        """The sorted words of each list that the patterns name."""
        return {name: words for query in self.unless + self.patterns for name, words in query.lists.items()}

    def needed_words(self, lemma_forms: LemmaForms = None) -> list[list[str]]:
        """Return lists of texts, such that a sentence can match only if it holds a text from each list."""
        by_pattern = [query.needed_words(lemma_forms) for query in self.patterns]
        if not all(by_pattern):
            return []
        longest = (max(lists, key=lambda words: min(map(len, words))) for lists in by_pattern)
        return [sorted({word for words in longest for word in words})]

    def __iter__(self) -> Iterator[Slot]:
        return (slot for query in self.patterns for slot in query)

    def __str__(self) -> str:
        return str(self.patterns[0])


AnyPattern = Pattern | Query | Definition
