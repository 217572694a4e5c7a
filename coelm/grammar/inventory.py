"""An inventory of constructions, and finding them in text."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from coelm.corpus.documents import Document
from coelm.errors import PatternError, SettingsError
from coelm.grammar.constructions import Construct, Construction
from coelm.grammar.inventory_files import read_inventory, write_inventory
from coelm.grammar.matcher import Matcher
from coelm.grammar.patterns import Level, Pattern
from coelm.grammar.taggers import BUILTIN, load_tagger, tag_batch
from coelm.grammar.words import Tagged
from coelm.storage import atomic, check_writable


class Inventory:
    """A sequence of constructions. A construction's id is its place, and a repeated pattern counts once."""

    def __init__(
        self, constructions: Iterable[Construction], tagger: str = BUILTIN, about: dict[str, Any] | None = None
    ) -> None:
        distinct: dict[Pattern, Construction] = {}
        for construction in constructions:
            distinct.setdefault(construction.slots, construction)
        self._constructions = tuple(distinct.values())
        self.tagger = tagger
        """The tagger that it was induced with, which `find` uses too."""
        self.about = about or {}
        """How it was made: the settings, and each domain's figures."""

    @classmethod
    def load(cls, source: str | Path = "en", revision: str | None = None) -> "Inventory":
        """From a built-in name, a text file with a pattern a line, a folder, or a Hub dataset id."""
        return cls(*read_inventory(str(source), revision))

    @classmethod
    def from_patterns(cls, patterns: Iterable[str], tagger: str = BUILTIN) -> "Inventory":
        if isinstance(patterns, str):
            raise PatternError(f'from_patterns takes a list of patterns. Write ["{patterns}"].')
        return cls((Construction(Pattern.parse(pattern)) for pattern in patterns), tagger)

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """As a folder that `load` and `datasets.load_dataset` both read."""
        check_writable(Path(folder), overwrite)
        with atomic(Path(folder)) as draft:
            write_inventory(draft, self._constructions, self.tagger, self.about)

    def find(self, text: str, tagger: str | None = None) -> list[Construct]:
        """Every construct, overlapping ones too, in the order of their starts."""
        batch = [Document("", text)]
        self.check_tagger(tagger or self.tagger)
        return next(self.constructs(batch, tag_batch(batch, tagger or self.tagger)))

    def constructs(self, batch: Sequence[Document], tagged: Tagged) -> Iterator[list[Construct]]:
        """Those of each document in a tagged batch."""
        words, matches = tagged.words, self.matcher.match(tagged)
        cuts = np.searchsorted(matches.starts, words.documents)
        for i, document in enumerate(batch):
            first, last = words.documents[i : i + 2]
            starts = [w.start for w in document.words] or (words.starts[first:last] - words.origins[i]).tolist()
            ends = [w.end for w in document.words] or (words.ends[first:last] - words.origins[i]).tolist()
            found = np.column_stack([column[cuts[i] : cuts[i + 1]] for column in matches]) - [first, first, 0]
            yield [
                Construct(self[p].pattern, document.text[starts[a] : ends[b - 1]], starts[a], ends[b - 1], (a, b))
                for a, b, p in found.tolist()
            ]

    def check_tagger(self, tagger: str) -> None:
        """Refuse a tagger with another tag set, which would silently find less."""
        unknown = sorted(self._xpos - load_tagger(tagger).xpos)
        if len(unknown) > len(self._xpos) / 2:
            raise SettingsError(
                f"The inventory has the tags {', '.join(unknown[:6])}, which the tagger {tagger} never gives. "
                "Name a --tagger with those tags, or a CoNLL-U file that has them."
            )

    @cached_property
    def _xpos(self) -> set[str]:
        return {slot.value for c in self for slot in c.slots if slot.level == Level.XPOS}

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher([construction.slots for construction in self])

    @cached_property
    def patterns(self) -> list[str]:
        return [construction.pattern for construction in self]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for inventories with the same patterns in the same order, and the same weights."""
        lines = "\n".join(f"{c.pattern}\t{c.weight}" for c in self)
        return hashlib.blake2b(lines.encode(), digest_size=8).hexdigest()

    def __len__(self) -> int:
        return len(self._constructions)

    def __iter__(self) -> Iterator[Construction]:
        return iter(self._constructions)

    def __getitem__(self, number: int) -> Construction:
        return self._constructions[number]

    def __repr__(self) -> str:
        return f"<Inventory of {len(self):,} constructions>"
