"""Gives the value of a field for a document, such as its genre or its decade, and picks documents by such values."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from coelm.corpus.tally import Record
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.patterns.conditions import compiled_regex
from coelm.reading.documents import Document

_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER})?\s*\.\.\s*({_NUMBER})?|([0-9]+)\s*[-–]\s*([0-9]+)")
_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|>=|<=|=|<|>)\s*(.*?)\s*", re.DOTALL)
_VALUES_IN_AN_ERROR = 8


def as_text(value: Any) -> str | None:
    """Return a value of the metadata as it is compared and shown, or None if it is missing."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return None if value is None or not text else text


def as_number(text: str | None) -> float:
    """Return the number that a text spells, or else NaN, which passes no comparison."""
    return float(text) if text and re.fullmatch(_NUMBER, text) else math.nan


class Fields:
    """Knows the fields of documents: their metadata, `id`, `work`, `year`, `decade`, and those that the user defines.

    A definition is NAME=SOURCE:REGEX. The value is what the expression, or its first group, finds in the field SOURCE.
    """

    def __init__(self, definitions: Iterable[str] = ()) -> None:
        self._defined: dict[str, tuple[str, Any]] = {}
        for definition in definitions:
            if not (parts := re.fullmatch(r"([^=]+)=([^:]+):(.+)", definition)):
                raise SettingsError(
                    f"--field {definition} is not NAME=SOURCE:REGEX. Write it like 'year=id:[0-9]{{4}}'."
                )
            try:
                self._defined[parts[1]] = (parts[2], compiled_regex(parts[3], False))
            except ValueError as error:
                raise SettingsError(
                    f"--field {definition}: the regular expression is wrong ({error}). Correct it."
                ) from None

    def value(self, name: str, document: Document | Record) -> str | None:
        if name in self._defined:
            source, expression = self._defined[name]
            found = expression.search(self._own_value(source, document) or "")
            return as_text(found and (found.groups() or [found.group()])[0])
        if name == "decade" and name not in document.metadata:
            year = _YEAR.search(self.value("year", document) or "")
            return year[0][:3] + "0" if year else None
        return self._own_value(name, document)

    def _own_value(self, name: str, document: Document | Record) -> str | None:
        metadata, work = document.metadata, document.work
        if name in metadata:
            return as_text(metadata[name])
        if name == "year":
            # An id that the reader made up is a file's name and a row's number, and that number is no year.
            own_id = "" if str(metadata.get("file")) in work else work
            places = (metadata.get("date"), own_id, metadata.get("file"))
            years = (year[0] for place in places if (year := _YEAR.search(str(place))))
            return next((year for year in years if int(year) <= date.today().year), None)
        return {"id": document.id, "work": work}.get(name)

    def refuse_missing(self, name: str, known: Iterable[str]) -> CorpusError:
        """Return the error for a field that no document has. `known` has the names in their metadata."""
        if name in self._defined:
            return CorpusError(f"--field {name} finds nothing in any document's {self._defined[name][0]}. Correct it.")
        names = list(dict.fromkeys([*known, "id", "work", *self._defined]))
        return CorpusError(
            f"No document has the field {name}.{did_you_mean(name, names)} The fields are: {', '.join(names)}. "
            "Add others with --metadata or --field."
        )


class Condition(NamedTuple):
    """What one field must pass: all of its tests, but only one of those with "="."""

    field: str
    tests: list[tuple[str, str]]
    """Pairs of a sign and a value, such as ("=", "law") and ("=", "1900..1949")."""

    def passes(self, value: str | None) -> bool:
        results = [(sign, _holds(value, sign, wanted)) for sign, wanted in self.tests]
        choices = [holds for sign, holds in results if sign == "="]
        return all(holds for sign, holds in results if sign != "=") and (any(choices) or not choices)


def read_conditions(texts: Iterable[str]) -> list[Condition]:
    """Return a condition for each field that some texts such as "genre=law" name."""
    by_field: dict[str, list[tuple[str, str]]] = {}
    for text in texts:
        parts = _CONDITION.fullmatch(text)
        if not parts or (parts[2][0] in "<>" and math.isnan(as_number(parts[3]))):
            raise SettingsError(f"--where {text} is no condition. Write genre=law, or year=1900..1949.")
        by_field.setdefault(parts[1], []).append((parts[2], parts[3]))
    return list(map(Condition._make, by_field.items()))


def _holds(value: str | None, sign: str, wanted: str) -> bool:
    number = as_number(value)
    if sign[0] in "<>":
        bar = as_number(wanted)
        return (number < bar if sign[0] == "<" else number > bar) or (sign[-1] == "=" and number == bar)
    is_equal = (value or "").casefold() == wanted.casefold() or number == as_number(wanted)
    if ends := _RANGE.fullmatch(wanted):
        is_equal |= float(ends[1] or ends[3] or "-inf") <= number <= float(ends[2] or ends[4] or "inf")
    return is_equal == (sign == "=")


class Subcorpus:
    """Picks the documents that pass the conditions on some fields, and remembers enough to say why none did."""

    def __init__(self, fields: Fields, conditions: Sequence[Condition]) -> None:
        self._fields = fields
        self.conditions = conditions
        self._seen: dict[str, dict[str, None]] = {condition.field: {} for condition in conditions}
        self._known: dict[str, Any] = {}
        self._count = 0

    def admits(self, document: Document | Record) -> bool:
        """Return whether a document passes all the conditions."""
        self._known |= document.metadata
        passes = True
        for condition in self.conditions:
            value = self._fields.value(condition.field, document)
            seen = self._seen[condition.field]
            if value is not None and len(seen) < _VALUES_IN_AN_ERROR:
                seen[value] = None
            passes &= condition.passes(value)
        self._count += passes
        return passes

    def check(self) -> None:
        """Once the corpus is read, refuse a field that no document had, and conditions that none met."""
        for name, seen in self._seen.items():
            if not seen:
                raise self._fields.refuse_missing(name, self._known)
        if self.conditions and not self._count:
            values = "; ".join(f"{name} has values such as {', '.join(seen)}" for name, seen in self._seen.items())
            raise CorpusError(f"No document meets the conditions of --where. The field {values}.")
