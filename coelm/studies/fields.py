"""Gives the value of a field for a document, such as its genre or its decade, and picks documents by such values."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.patterns.conditions import compiled_regex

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

    def value(self, name: str, id: str, metadata: Mapping[str, Any]) -> str | None:
        if name in self._defined:
            source, expression = self._defined[name]
            found = expression.search(self._own_value(source, id, metadata) or "")
            return as_text(found and (found.groups() or [found.group()])[0])
        if name == "decade" and name not in metadata:
            year = _YEAR.search(self.value("year", id, metadata) or "")
            return year[0][:3] + "0" if year else None
        return self._own_value(name, id, metadata)

    def _own_value(self, name: str, id: str, metadata: Mapping[str, Any]) -> str | None:
        if name in metadata:
            return as_text(metadata[name])
        work = id.partition("#")[0]
        if name == "year":
            # An id that the reader made up is a file's name and a row's number, and that number is no year.
            own_id = "" if str(metadata.get("file")) in id else work
            places = (metadata.get("date"), own_id, metadata.get("file"))
            years = (year[0] for place in places if (year := _YEAR.search(str(place))))
            return next((year for year in years if int(year) <= date.today().year), None)
        return {"id": id, "work": work}.get(name)

    def refuse_missing(self, name: str, known: Iterable[str]) -> CorpusError:
        """Return the error for a field that no document has. `known` has the names in their metadata."""
        if name in self._defined:
            return CorpusError(f"--field {name} finds nothing in any document's {self._defined[name][0]}. Correct it.")
        names = list(dict.fromkeys([*known, "id", "work", *self._defined]))
        return CorpusError(
            f"No document has the field {name}.{did_you_mean(name, names)} The fields are: {', '.join(names)}. "
            "Add others with --metadata or --field."
        )


class Where:
    """Conditions such as "genre=law" and "year=1900..1949". A field must pass all its own, but only one with "="."""

    def __init__(self, conditions: Iterable[str]) -> None:
        self.by_field: dict[str, list[tuple[str, str]]] = {}
        for condition in conditions:
            parts = _CONDITION.fullmatch(condition)
            if not parts or (parts[2][0] in "<>" and math.isnan(as_number(parts[3]))):
                raise SettingsError(f"--where {condition} is no condition. Write genre=law, or year=1900..1949.")
            self.by_field.setdefault(parts[1], []).append((parts[2], parts[3]))

    def passes(self, name: str, value: str | None) -> bool:
        results = [(sign, _holds(value, sign, wanted)) for sign, wanted in self.by_field[name]]
        choices = [holds for sign, holds in results if sign == "="]
        return all(holds for sign, holds in results if sign != "=") and (any(choices) or not choices)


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

    def __init__(self, fields: Fields, where: Where, names: Sequence[str]) -> None:
        self._fields = fields
        self._where = where
        self._seen: dict[str, dict[str, None]] = {name: {} for name in names}
        self._known: dict[str, Any] = {}
        self._count = 0

    def __call__(self, id: str, metadata: Mapping[str, Any]) -> bool:
        self._known |= metadata
        passes = True
        for name, seen in self._seen.items():
            value = self._fields.value(name, id, metadata)
            if value is not None and len(seen) < _VALUES_IN_AN_ERROR:
                seen[value] = None
            passes &= self._where.passes(name, value)
        self._count += passes
        return passes

    def check(self) -> None:
        """Once the corpus is read, refuse a field that no document had, and conditions that none met."""
        for name, seen in self._seen.items():
            if not seen:
                raise self._fields.refuse_missing(name, self._known)
        if not self._count:
            values = "; ".join(f"{name} has values such as {', '.join(seen)}" for name, seen in self._seen.items())
            raise CorpusError(f"No document meets the conditions of --where. The field {values}.")
