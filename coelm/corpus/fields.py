"""Gives the value of a field for a document, such as its genre or its decade."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from coelm.corpus.quantities import YEAR, time_span
from coelm.corpus.tally import Record
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.patterns.conditions import compiled_regex
from coelm.reading.documents import Document

_SERIAL_NUMBER = re.compile(r"^\d+$|(?<![^\W\d_])(?:[^\W\d_]|doc|sent|id|no)\d+", re.IGNORECASE)
"""Matches the number in an id such as "1850" or "train-s1850"."""


def as_text(value: Any) -> str | None:
    """Return a value of the metadata as it is compared and shown, or None if it is missing."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return None if value is None or not text else text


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
            year = _year_of(self.value("year", document))
            return None if year is None else str(year // 10 * 10)
        return self._own_value(name, document)

    def all_of(self, document: Document | Record) -> dict[str, Any]:
        """Return a document's metadata, followed by its work and those of the other derived fields that it has."""
        names = [name for name in ("work", "year", "decade") if name not in document.metadata]
        derived = {name: value for name in names if (value := self.value(name, document))}
        return {**document.metadata, **derived, **{name: self.value(name, document) for name in self._defined}}

    def _own_value(self, name: str, document: Document | Record) -> str | None:
        metadata, work = document.metadata, document.work
        if name in metadata:
            text = as_text(metadata[name])
            return text.removesuffix(".0") if text and name == "year" else text
        if name == "year":
            if YEAR.fullmatch(dated := str(_year_of(as_text(metadata.get("date"))))):
                return dated
            # An id that the reader made up is a file's name and a row's number, and that number is no year.
            own_id = "" if str(metadata.get("file")) in work else _SERIAL_NUMBER.sub("", work)
            years = (year[0] for place in (own_id, metadata.get("file")) if (year := YEAR.search(str(place))))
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


def _year_of(text: str | None) -> int | None:
    """Return the year in which a date lies or a stretch of years begins."""
    span = time_span(text) if text else None
    return int(span.low // 1) if span else None
