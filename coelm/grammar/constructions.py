"""A construction, and a construct: one place where it is used."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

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


def stretches(text: str, constructs: Iterable[Construct]) -> Iterator[tuple[str, str]]:
    """The whole text in pieces, each with a pattern or none. No two overlap.

    Constructs with more fixed words are chosen first, then longer ones, so that an idiom wins over a run of tags.
    """
    taken, chosen = bytearray(len(text)), []
    for construct in sorted(constructs, key=lambda c: (-_fixed_words(c.pattern), c.words[0] - c.words[1], c.start)):
        if taken.find(1, construct.start, construct.end) < 0:
            taken[construct.start : construct.end] = b"\1" * len(construct.text)
            chosen.append(construct)
    position = 0
    for construct in sorted(chosen, key=lambda construct: construct.start):
        yield text[position : construct.start], ""
        yield construct.text, construct.pattern
        position = construct.end
    yield text[position:], ""


def _fixed_words(pattern: str) -> int:
    return sum(not slot.isupper() for slot in pattern.split())


def highlighted(text: str, constructs: Iterable[Construct]) -> str:
    """As HTML, with each chosen construct's pattern above it."""
    marked = (
        f"<ruby><mark>{escape(piece)}</mark><rt>{escape(pattern)}</rt></ruby>" if pattern else escape(piece)
        for piece, pattern in stretches(text, constructs)
    )
    return f'<p style="white-space: pre-wrap; line-height: 2.3">{"".join(marked)}</p>'


class Constructs(list[Construct]):
    """Those of one text, which a notebook shows with them highlighted."""

    def __init__(self, constructs: Iterable[Construct] = (), text: str = "") -> None:
        super().__init__(constructs)
        self._text = text

    def _repr_html_(self) -> str:
        return highlighted(self._text, self)
