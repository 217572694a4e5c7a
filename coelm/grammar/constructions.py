"""A construction, and a construct: one place where it is used."""

from dataclasses import dataclass

from coelm.grammar.patterns import Pattern


@dataclass(frozen=True, slots=True)
class Construction:
    slots: Pattern
    weight: float = 1.0
    """Its share of the markers where several constructs begin at one word."""
    frequency: int = 0
    """In the corpus that it was induced from."""
    domains: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()

    @property
    def pattern(self) -> str:
        return str(self.slots)

    @property
    def kind(self) -> str:
        """`schematic`, `semi-idiomatic` or `idiomatic`."""
        return self.slots.kind


@dataclass(frozen=True, slots=True)
class Construct:
    pattern: str
    text: str
    start: int
    end: int
    """`text` is the document from `start` to `end`."""
    words: tuple[int, int]
    """Its first word in the document, and the one after its last."""
