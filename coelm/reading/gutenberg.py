"""Tells a book from the header and the licence that Project Gutenberg puts around it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

_LONGEST_HEADER = 600
_LONGEST_CREDITS = 12
_START = re.compile(
    r"\s*\*{3} ?START OF (THE|THIS) (COPYRIGHTED )?PROJECT GUTENBERG|\*END\*.? ?THE SMALL PRINT", re.IGNORECASE
)
_END = re.compile(r"\s*(\*{3} ?)?END OF (THE |THIS )?(COPYRIGHTED )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDITS = re.compile(
    r"\s*(Produced|E-?text prepared|Transcribed|This e-?(text|book) was (produced|prepared)) (by|from) ", re.IGNORECASE
)
_FIELD = re.compile(r"(Title|Author|Translator|Editor|Language): +(.*\S)")


def without_boilerplate(lines: Iterable[str]) -> tuple[Iterator[str], dict[str, str]]:
    """Return the lines of the book itself, and the header's title and author. Any other text is returned whole."""
    lines = iter(lines)
    head = []
    size = 0
    for line in islice(lines, _LONGEST_HEADER):
        head.append(line)
        size += len(line)
        if _START.match(line):
            fields = (found for earlier in head for found in _FIELD.finditer(earlier))
            return _books(lines), {found[1].lower(): found[2] for found in fields}
        if size > 100 * _LONGEST_HEADER:
            break
    return chain(head, lines), {}


def _books(lines: Iterator[str]) -> Iterator[str]:
    """Yield the lines from just after a start mark to the end mark. A file may hold several books."""
    while opening := list(islice(dropwhile(str.isspace, lines), _LONGEST_CREDITS)):
        if _CREDITS.match(opening[0]) and any(map(str.isspace, opening)):
            opening = list(dropwhile(str.strip, opening))
        lines = chain(opening, lines)
        for line in lines:
            if _END.match(line):
                break
            yield line
        next(filter(_START.match, lines), None)
