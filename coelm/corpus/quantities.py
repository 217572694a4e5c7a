"""Reads numbers and dates as people type them, such as "1,200.5", "19620714", "1903?" and "c. 1850"."""

import re
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?([eE][-+]?\d{1,3})?|[-+]?\.\d+")
_DOUBTS = re.compile(r"^[\[(\s]*(?:(?:circa|about|around|approx|ca|c)\.?|[~≈])?\s*|[])?\s]+$", re.IGNORECASE)
_ISO_DATE = re.compile(r"(\d{4})(?:-(0[1-9]|1[0-2])(?:-([0-3]\d)(?:[T ].*)?)?|(0[1-9]|1[0-2])([0-3]\d)(?:\.0)?)")
_DAYS_IN_A_YEAR = 500
"""A day counts as its year plus (32 × its month + its day) divided by this, which keeps the days in order."""


class Span(NamedTuple):
    """The least and the most that a value may stand for."""

    low: Decimal
    high: Decimal


@lru_cache(1 << 16)
def as_number(text: str) -> Decimal | None:
    """Return the number that a text spells, or None."""
    text = text.replace("−", "-")
    if re.fullmatch(r"-?\d+,\d{1,2}", text):
        return Decimal(text.replace(",", "."))
    return Decimal(text.replace(",", "")) if _NUMBER.fullmatch(text) else None


@lru_cache(1 << 16)
def number_span(text: str) -> Span | None:
    """Return the numbers that a text stands for, such as "about 20" or "18-24", or None."""
    text = _DOUBTS.sub("", text)
    ends = [as_number(end) for end in re.split(r"(?<=\d)\s*(?:[-–]|to)\s*(?=\d)", text)]
    low, high = ends[0], ends[-1]
    return Span(low, high) if len(ends) <= 2 and low is not None and high is not None and low <= high else None


@lru_cache(1 << 16)
def time_span(text: str) -> Span | None:
    """Return the days that a year, a month, a date, a decade or a stretch of years stands for, or None."""
    text = _DOUBTS.sub("", text)
    if found := _ISO_DATE.fullmatch(text):
        return _days(int(found[1]), int(found[2] or found[4]), int(found[3] or found[5] or 0))
    if found := re.fullmatch(r"(\d{3}0)'?s", text):
        return _years(int(found[1]), int(found[1]) + 9)
    if found := re.fullmatch(r"((\d\d)\d\d)\s*(?:[-–/]|to)\s*(\d\d)?(\d\d)", text):
        first, last = int(found[1]), int((found[3] or found[2]) + found[4])
        return _years(first, last) if first <= last else None
    if (number := as_number(text)) is not None:
        return _years(int(number), int(number)) if number == int(number) else None
    return _written_date(text) if len(YEAR.findall(text)) == 1 else None


def _written_date(text: str) -> Span | None:
    """Return the days of a date such as "May 1904". If its day and month could be swapped, it stands for both."""
    from dateutil.parser import parse

    try:
        readings = [
            parse(text, default=datetime(2000, month, day), dayfirst=is_first, ignoretz=True)
            for is_first in {False, not text[:4].isdecimal()}
            for month, day in ((1, 1), (12, 31))
        ]
    except (ValueError, OverflowError):
        year = int(YEAR.findall(text)[0])
        return None if re.search(r"before|after|since|until|[<>]", text, re.IGNORECASE) else _years(year, year)
    first, last = (_days(date.year, date.month, date.day) for date in (min(readings), max(readings)))
    return Span(first.low, last.high)


def _years(first: int, last: int) -> Span:
    return Span(_days(first, 1, 0).low, _days(last, 12, 0).high)


def _days(year: int, month: int, day: int) -> Span:
    """Return one day, or if that is 0, the whole month."""
    low, high = (year + Decimal(32 * month + each) / _DAYS_IN_A_YEAR for each in (day or 1, day or 31))
    return Span(low, high)
