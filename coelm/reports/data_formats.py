"""Writes rows as CSV or JSON Lines, for other programs to read."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")


def as_data(rows: Iterable[Sequence[Any]], columns: Sequence[str], format: str) -> Iterator[str]:
    """Yield the lines of a table with these columns, in the format "csv" or "jsonl"."""
    if format == "csv":
        yield as_csv([columns])
        yield from (as_csv([row]) for row in rows)
    else:
        yield from (json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Return the rows as lines of CSV that are safe to open in a spreadsheet."""
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_defuse_formulas, rows))
    return lines.getvalue()


def _defuse_formulas(row: Sequence[object]) -> list[object]:
    """Put a ' before each text that begins like a formula, since a spreadsheet would otherwise run it."""
    return [f"'{cell}" if isinstance(cell, str) and _LOOKS_LIKE_A_FORMULA.match(cell) else cell for cell in row]
