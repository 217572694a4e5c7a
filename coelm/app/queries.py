"""What a request asks of a corpus: as a search, and as the command and the Python that give the same result."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from coelm.api.corpus import Corpus
from coelm.app.visits import Visit
from coelm.corpus.fields import Fields, as_text
from coelm.errors import SettingsError
from coelm.reading.indexed import StoredIndex
from coelm.storage import MANIFEST
from coelm.studies.examples import Example
from coelm.studies.search import Search

PARAMETERS = ("corpus", "q", "as", "inventory", "where", "coded")
"""These say which hits are meant, on every screen."""
_LONGEST_QUERY = 1000
_MOST_CONDITIONS = 30


class Equivalent(NamedTuple):
    command: str
    statements: str

    @property
    def python(self) -> str:
        return f"import coelm\n\n{self.statements}"


class Query:
    """`q` is a pattern or a word. With `as=name` it is a construction's name, and with `as=example` a sentence."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.offered = visit.workspace.readable(visit.workspace.corpus(visit["corpus"]))
        self.conditions = visit.all("where")
        if len(self.conditions) > _MOST_CONDITIONS or any(len(value) > _LONGEST_QUERY for _, value in visit.pairs):
            raise SettingsError(f"A query has up to {_LONGEST_QUERY:,} characters and {_MOST_CONDITIONS} conditions.")
        self.coded = str(visit.workspace.sheet(visit["coded"])) if visit["coded"] else None
        self.inventory = visit.workspace.inventory(visit["inventory"]) if visit["inventory"] else None

    @cached_property
    def corpus(self) -> Corpus:
        return self.opened(self._visit["corpus"]).where(*self.conditions)

    def opened(self, name: str) -> Corpus:
        """Return one of the app's corpora, which is read only for as long as the visitor waits."""
        offered = self._visit.workspace.readable(self._visit.workspace.corpus(name))
        corpus = Corpus(offered.source, **offered.options)
        return corpus.changed(show_progress=False, between_batches=self._visit.check_wanted)

    @cached_property
    def example(self) -> Example | None:
        return Example(self._visit["q"], self.corpus.collection) if self._visit["as"] == "example" else None

    @property
    def pattern(self) -> str:
        return self.example.pattern if self.example else self._visit["q"].strip()

    @property
    def named_in(self) -> str | None:
        """The inventory that has the construction, or None if the query is a pattern."""
        return (self.inventory or "en-named") if self._visit["as"] == "name" else None

    def searches(self, *others: str, corpus: Corpus | None = None) -> list[Search]:
        return (corpus or self.corpus).searches([self.pattern, *others], self.named_in, self.coded)

    def equivalent(
        self, command: str, flags: Mapping[str, Any], method: str, arguments: Sequence[Any], keywords: Mapping[str, Any]
    ) -> Equivalent:
        """Return a command on this corpus with these further `flags`, and the call of a method that does the same."""
        shared = {"inventory": self.named_in, "coded": self.coded} if method not in ("similar", "compare") else {}
        typed = self._visit["q"] if "like" in flags else self.pattern
        source = str(self.offered.source)
        words = ["coelm", command, *([source, *arguments] if method == "compare" else [typed, source])]
        words += self.offered.flags
        words += as_flags({"where": self.conditions, **shared, **flags} | {"like": None})
        words[2:2] = as_flags({"like": flags.get("like")})
        corpus = as_call("coelm.Corpus", [str(self.offered.source)], self.offered.options)
        narrowing = as_call(".where", self.conditions, {}) if self.conditions else ""
        call = as_call(f"corpus{narrowing}.{method}", arguments, {**shared, **keywords})
        return Equivalent(shlex.join(words), f"corpus = {corpus}\n{call}")

    @property
    def fields(self) -> dict[str, list[str]]:
        """The corpus's fields, each with its commonest values. They are known once it is indexed."""
        index = self.offered.source
        return _fields_of(index, (index / MANIFEST).stat().st_mtime_ns) if self.offered.is_index else {}


@lru_cache(32)
def _fields_of(index: Path, modified: int) -> dict[str, list[str]]:
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for record in StoredIndex(index).records():
        for name, value in Fields().all_of(record).items():
            if text := as_text(value):
                values[name][text] += 1
    varied_first = sorted(values, key=lambda name: (len(values[name]) == 1, len(values[name])))
    return {name: [value for value, _ in values[name].most_common(30)] for name in varied_first}


def as_flags(values: Mapping[str, Any]) -> list[str]:
    """Return the words of the flags that have a value. A list repeats its flag, and True gives the flag alone."""
    words = []
    for name, given in values.items():
        for value in filter(_is_given, given if isinstance(given, list) else [given]):
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


def _is_given(value: Any) -> bool:
    return value is not False and value not in (None, "", [])


def as_call(function: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    given = (f"{name}={value!r}" for name, value in keywords.items() if _is_given(value))
    return f"{function}({', '.join([*map(repr, arguments), *given])})"
