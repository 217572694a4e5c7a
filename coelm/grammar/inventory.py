"""An inventory of constructions, and finding them in text."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from coelm.corpus.documents import Document
from coelm.errors import PatternError, SettingsError
from coelm.grammar.constructions import Construct, Construction, Constructs
from coelm.grammar.inventory_files import read_inventory, write_inventory
from coelm.grammar.matcher import Matcher, Matches
from coelm.grammar.patterns import Level, Pattern
from coelm.parsing.taggers import BUILTIN, is_installed, load_tagger, tag_corpus
from coelm.parsing.words import Tagged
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
        self._tagger, self._loaded = tagger, False
        self.about = about or {}
        """How it was made: the settings, and each domain's figures."""

    @classmethod
    def load(cls, source: str | Path = "en", revision: str | None = None) -> "Inventory":
        """From a built-in name, a text file with a pattern a line, a folder, or a Hub dataset id."""
        inventory = cls(*read_inventory(str(source), revision))
        inventory._loaded = True
        return inventory

    @classmethod
    def from_patterns(cls, patterns: Iterable[str], tagger: str = BUILTIN) -> "Inventory":
        if isinstance(patterns, str):
            raise PatternError(f'from_patterns takes a list of patterns. Write ["{patterns}"].')
        return cls((Construction(Pattern.parse(pattern)) for pattern in patterns), tagger)

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """As a folder that `load` and `datasets.load_dataset` both read."""
        check_writable(Path(folder), overwrite)
        with atomic(Path(folder)) as draft:
            write_inventory(draft, self._constructions, self._tagger, self.about)

    def push_to_hub(self, repo_id: str, private: bool | None = None, token: str | None = None) -> str:
        """Publish it as a dataset, and return its address."""
        from coelm.hub_cards.publishing import publish

        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder) / "inventory")
            return publish(Path(folder) / "inventory", repo_id, private, token)

    @property
    def tagger(self) -> str:
        """The one that it was induced with, which `find` uses too. A stored inventory can't name a path or code."""
        if self._loaded and not is_installed(self._tagger):
            raise SettingsError(
                f"The inventory was induced with the tagger {self._tagger}, which is neither builtin nor an installed "
                f"spaCy pipeline. Install it, or if you trust it, pass --tagger {self._tagger}."
            )
        return self._tagger

    def find(self, text: str, tagger: str | None = None) -> list[Construct]:
        """Every construct, overlapping ones too, in the order of their starts. A notebook highlights them."""
        self.check_tagger(tagger or self.tagger)
        batch, tagged = next(tag_corpus([Document("", text)], tagger or self.tagger))
        return Constructs(next(self.constructs(batch, tagged)), text)

    def match(self, batch: Sequence[Document], tagged: Tagged) -> Matches:
        """A list in the authors' spelling gives, on CoNLL-U, just what their matcher gives: there ’ is not '."""
        if batch[0].words and self.about.get("authors_spelling"):
            keys = np.where(["’" in form for form in tagged.words.forms()], np.uint64(0), tagged.words.keys)
            tagged = replace(tagged, words=replace(tagged.words, keys=keys))
        return self.matcher.match(tagged)

    def constructs(self, batch: Sequence[Document], tagged: Tagged) -> Iterator[list[Construct]]:
        """Those of each document in a tagged batch."""
        words, matches = tagged.words, self.match(batch, tagged)
        cuts = np.searchsorted(matches.starts, words.documents)
        for i, document in enumerate(batch):
            first, (starts, ends) = words.documents[i], words.offsets(i, document)
            found = np.column_stack([column[cuts[i] : cuts[i + 1]] for column in matches]) - [first, first, 0]
            yield [
                Construct(self.patterns[p], document.text[starts[a] : ends[b - 1]], starts[a], ends[b - 1], (a, b))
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
    def ids(self) -> dict[str, int]:
        return {pattern: number for number, pattern in enumerate(self.patterns)}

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
