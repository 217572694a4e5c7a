"""Picks documents by the values of their fields, as `--where` does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from coelm.corpus.fields import Fields
from coelm.corpus.quantities import Span, as_number, number_span, time_span
from coelm.corpus.tally import Record
from coelm.errors import CorpusError, SettingsError
from coelm.progress import log
from coelm.reading.documents import Document

_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|>=|<=|=|<|>)\s*(.*?)\s*", re.DOTALL)
_OF_TIME = re.compile(r"year|date|born|birth|died|published", re.IGNORECASE)
_VALUES_IN_A_MESSAGE = 8
_ALL = Span(Decimal("-inf"), Decimal("inf"))


class Condition(NamedTuple):
    """What one field must pass: all of its tests, but only one of those with "="."""

    field: str
    tests: list[tuple[str, str]]
    """Pairs of a sign and a value, such as ("=", "law") and ("=", "1900..1949")."""

    def as_meant(self, is_written: Callable[[str], bool]) -> "Condition":
        """Return the condition with 7 and 18-24 as ranges, unless the corpus has a value that is written just so."""
        tests = []
        for sign, wanted in self.tests:
            span = number_span(wanted) if sign in ("=", "!=") and re.fullmatch(r"[-–\d., ]+", wanted) else None
            tests.append((sign, f"{span.low}..{span.high}" if span and not is_written(wanted) else wanted))
        return Condition(self.field, tests)

    def passes(self, value: str | None) -> bool | None:
        """Return whether a value passes, or None if it fails since a range can't place it."""
        results = [(sign, _holds(value, sign, wanted, self.field)) for sign, wanted in self.tests]
        choices = [holds for sign, holds in results if sign == "="]
        if all(holds for sign, holds in results if sign != "=") and (any(choices) or not choices):
            return True
        return None if any(holds is None for _, holds in results) else False


def read_conditions(texts: Iterable[str]) -> list[Condition]:
    """Return a condition for each field that some texts such as "genre=law" name."""
    by_field: dict[str, list[tuple[str, str]]] = {}
    for text in texts:
        parts = _CONDITION.fullmatch(text)
        if not parts or (parts[2][0] in "<>" and not (number_span(parts[3]) or time_span(parts[3]))):
            raise SettingsError(f"--where {text} is no condition. Write genre=law, or year=1900..1949.")
        by_field.setdefault(parts[1], []).append((parts[2], parts[3]))
    return list(map(Condition._make, by_field.items()))


def _holds(value: str | None, sign: str, wanted: str, field: str) -> bool | None:
    """Return whether a value passes one test, or None if it can't be placed inside the test's range or outside."""
    is_equal = (value or "").casefold() == wanted.casefold()
    ends = _ends(sign, wanted)
    if ends is None or (is_equal and sign in ("=", "!=")):
        return is_equal == (sign == "=")
    is_time = _OF_TIME.search(field) or not all(number_span(text) for text in (*ends, value) if text)
    read = time_span if is_time and all(time_span(end) for end in ends if end) else number_span
    own, first, last = (read(text) if text else None for text in (value, *ends))
    if own is None or (first is None and last is None):
        return True if sign == "!=" else None
    low, high = (first or _ALL).low, (last or _ALL).high
    if sign in ("<", ">"):
        bar = first or last or _ALL
        is_inside, is_outside = (
            (own.high < bar.low, own.low >= bar.low) if sign == "<" else (own.low > bar.high, own.high <= bar.high)
        )
    else:
        is_inside, is_outside = low <= own.low and own.high <= high, own.high < low or high < own.low
    return is_inside != (sign == "!=") if is_inside or is_outside else None


@cache
def _ends(sign: str, wanted: str) -> tuple[str, str] | None:
    """Return the two ends of a test's range, of which one may be empty, or None if it has no range."""
    if sign[0] in "<>":
        return ("", wanted) if sign[0] == "<" else (wanted, "")
    low, dots, high = (part.strip() for part in wanted.partition(".."))
    is_range = (
        dots and (low or high) and all(as_number(end) is not None or time_span(end) for end in (low, high) if end)
    )
    return (low, high) if is_range else None


class Subcorpus:
    """Picks the documents that pass the conditions on some fields, and remembers enough to say why none did."""

    def __init__(self, fields: Fields, conditions: Sequence[Condition]) -> None:
        self._fields = fields
        self.conditions = conditions
        self._seen: dict[str, dict[str, None]] = {condition.field: {} for condition in conditions}
        self._known: dict[str, Any] = {}
        self._unplaced = {condition.field: Counter[str]() for condition in conditions}
        self._count = 0

    def admits(self, document: Document | Record) -> bool:
        """Return whether a document passes all the conditions."""
        self._known |= document.metadata
        results = []
        for condition in self.conditions:
            value = self._fields.value(condition.field, document)
            seen = self._seen[condition.field]
            if value is not None and len(seen) < _VALUES_IN_A_MESSAGE:
                seen[value] = None
            results.append((condition.passes(value), condition.field, value))
        verdicts = [result for result, *_ in results]
        for result, field, value in results if False not in verdicts else ():
            if result is None:
                self._unplaced[field][value or "no value"] += 1
        passes = all(verdicts)
        self._count += passes
        return passes

    def check(self) -> None:
        """Once the corpus is read, name what was in doubt. Refuse a missing field, and conditions that nothing met."""
        for name, seen in self._seen.items():
            if not seen:
                raise self._fields.refuse_missing(name, self._known)
        for name, values in self._unplaced.items():
            named = ", ".join(f"{value} ({count:,})" for value, count in values.most_common(_VALUES_IN_A_MESSAGE))
            if values:
                log.warning(
                    f"Documents whose {name} the range can't place, left out: {values.total():,}. They have: {named}."
                )
        if self.conditions and not self._count:
            examples = "; ".join(f"{name} has values such as {', '.join(seen)}" for name, seen in self._seen.items())
            raise CorpusError(f"No document meets the conditions of --where. The field {examples}.")
