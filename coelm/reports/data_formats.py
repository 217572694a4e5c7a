"""Writes rows as CSV or JSON Lines, for other programs to read."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from coelm.progress import without_controls
from coelm.reading.options import renamed

Rows = Sequence[Sequence[Any]]

_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_AS_SPACES = str.maketrans("\r\f\v\x85\u2028\u2029", " " * 6)


def as_data(rows: Iterable[Sequence[Any]], columns: Sequence[str], format: str) -> Iterator[str]:
    """Yield the lines of a table with these columns, in the format "csv" or "jsonl"."""
    if format == "csv":
        yield as_csv([columns])
        yield from (as_csv([list(map(as_cell, row))]) for row in rows)
    else:
        yield from (json.dumps(dict(zip(columns, row, strict=True)), default=str) + "\n" for row in rows)


def as_csv_with_metadata(groups: Iterable[tuple[Rows, Mapping[str, Any]]], columns: Sequence[str]) -> Iterator[str]:
    """Yield a table with these columns, and then a column for each name that any group's metadata has.

    A group is some rows and the metadata that they share. The names are known only at the end, so until then the
    rows wait in a temporary file.
    """
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for rows, metadata in groups:
            metadata = renamed(metadata, columns)
            names |= dict.fromkeys(metadata)
            if rows:
                waiting.write(json.dumps([rows, metadata], default=str) + "\n")
        yield as_csv([[*columns, *names]])
        waiting.seek(0)
        for rows, metadata in map(json.loads, waiting):
            cells = [as_cell(metadata.get(name)) for name in names]
            yield as_csv([*row, *cells] for row in rows)


def as_cell(value: Any) -> Any:
    """Return a value as a table's cell can hold it, which for a list or a mapping is JSON."""
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else value


def with_metadata(fields: Mapping[str, Any], metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return our own fields followed by the metadata. A name that we use ourselves gets "meta_" before it."""
    return {**fields, **renamed(metadata, fields)}


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Return the rows as lines of CSV that are safe to open in a spreadsheet, and to print."""
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_defuse_formulas, rows))
    return without_controls(lines.getvalue().replace("\r\n", "\n").translate(_AS_SPACES))


def _defuse_formulas(row: Sequence[object]) -> list[object]:
    """Put a ' before each text that begins like a formula, since a spreadsheet would otherwise run it."""
    return [f"'{cell}" if isinstance(cell, str) and _LOOKS_LIKE_A_FORMULA.match(cell) else cell for cell in row]
