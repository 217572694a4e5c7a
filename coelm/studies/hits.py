"""A hit is one use of a pattern in a corpus. A search also keeps a tally of the text that it went through."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from coelm.errors import PatternError, did_you_mean
from coelm.matching.query_matching import Filling
from coelm.patterns.definitions import AnyPattern, Definition
from coelm.patterns.pattern import Query
from coelm.words.characters import fold
from coelm.words.table import Tagged


class HitSlot(NamedTuple):
    """What fills one slot of a hit."""

    text: str
    start: int
    end: int
    form: str
    """The folded form of the word, or of a phrase's head. If a slot has several words of its own, it has them all."""
    lemma: str
    """The folded lemma of the same words, or "" if no lemmas were worked out."""
    upos: str


class Hit(NamedTuple):
    """One line of a concordance."""

    id: str
    """The id of the document that the hit is in."""
    left: str
    """The text just before the hit."""
    text: str
    """The document's text from `start` to `end`, which is what the query matched."""
    right: str
    """The text just after the hit."""
    start: int
    end: int
    metadata: Mapping[str, Any]
    """The metadata of the hit's document."""
    slots: Mapping[str, HitSlot] = MappingProxyType({})
    """What fills each slot that has a name or is open, if the search was asked for that."""
    document: int = 0
    """The number of the hit's document among those that the search went through."""

    @property
    def key(self) -> str:
        """A name for the hit that stays the same from search to search, and that no spreadsheet takes for a number."""
        place = f"{self.metadata.get('file')}\0{self.id}\0{self.start}\0{self.end}\0{self.text}"
        return "hit-" + hashlib.blake2b(place.encode(errors="replace"), digest_size=6).hexdigest()


LINE_FIELDS = Hit._fields[:6]
"""The fields of a hit that every output has."""


class CountedDocument(NamedTuple):
    id: str
    metadata: Mapping[str, Any]
    words: int
    work: str | None
    """If the document is only a sentence of a tagged file, the work that it is part of."""


@dataclass
class Tally:
    """What a search has counted so far. The last two fields are filled only if they are not None at first."""

    hits: int = 0
    words: int = 0
    documents: list[CountedDocument] | None = None
    lemmas: Counter[tuple[str, str]] | None = None
    """How often each folded lemma has each UPOS tag."""

    @property
    def per_million(self) -> float:
        return 1e6 * self.hits / max(self.words, 1)


class SlotReader:
    """Names the slots of a pattern that are open or named, and reads them out of its matches."""

    def __init__(self, pattern: AnyPattern) -> None:
        self._names: dict[object, str] = {}
        for step in (pattern if isinstance(pattern, Definition) else Query.of(pattern)).steps:
            if step.slot not in self._names and (step.name or not step.is_fixed):
                label = step.name or step.label
                repeats = sum(name == label or name.startswith(f"{label}_") for name in self._names.values())
                self._names[step.slot] = f"{label}_{repeats + 1}" if repeats and not step.name else label
        self.names = list(self._names.values())

    def check(self, name: str) -> str:
        """Return a slot's name, or refuse it if the pattern has no such slot."""
        if name not in self.names:
            advice = f"It has: {', '.join(self.names)}." if self.names else "Give one a name, as in verb:VERB."
            raise PatternError(f"The pattern has no slot {name}.{did_you_mean(name, self.names)} {advice}")
        return name

    def read(
        self, fillings: Sequence[Filling], tagged: Tagged, text: str, starts: Any, ends: Any
    ) -> dict[str, HitSlot]:
        """Return a match's slots. `starts[word]` and `ends[word]` are the offsets in `text` of a word of the table."""
        groups: dict[str, list[Filling]] = {}
        for filling in fillings:
            if name := self._names.get(filling.step.slot):
                groups.setdefault(name, []).append(filling)
        slots = {}
        for name, group in groups.items():
            start, end = int(starts[group[0].start]), int(ends[group[-1].end - 1])
            heads = [filling.head for filling in group]
            form = " ".join(fold(tagged.words.forms(head, head + 1)[0]) for head in heads)
            lemma = " ".join(fold(tagged.lemmas[head]) for head in heads) if tagged.lemmas else ""
            slots[name] = HitSlot(text[start:end], start, end, form, lemma, tagged.tagset[tagged.tags[heads[-1]]][0])
        return slots
