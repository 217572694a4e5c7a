"""The lines and the sheets of `coelm search`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from coelm.reports.data_formats import as_csv, as_csv_with_metadata, as_data, with_metadata
from coelm.reports.terminal import all_printable, printable, table
from coelm.studies.coding import SHEET_COLUMNS
from coelm.studies.concordance import Concordance

_ID_WIDTH = 20
_MOST_LINES_AT_ONCE = 500
_FILLER_CELLS = {
    "word": "{word}",
    "in_slot": "{in_slot:,}",
    "in_corpus": "{in_corpus:,}",
    "strength": "{strength:,.1f}",
}


@lru_cache(256)
def _fitted(id: str) -> str:
    """Return a document's id in the width of its column. Its end tells most."""
    id = printable(id)
    return id.ljust(_ID_WIDTH) if len(id) <= _ID_WIDTH else f"…{id[1 - _ID_WIDTH :]}"


def concordance_lines(concordance: Concordance, context: int, colour: bool) -> Iterator[str]:
    """Yield the hits one below the other (key words in context), in runs of many lines."""
    before, after = ("\x1b[1;36m", "\x1b[0m") if colour else "[]"
    lines = iter(concordance.lines)
    size = 1  # The first lines come at once.
    while rows := [values for values, _ in islice(lines, size)]:
        ids, *cells = islice(zip(*rows, strict=True), 4)
        lefts, texts, rights = map(all_printable, cells)
        yield "".join(
            [
                f"{id}  {left.rjust(context)}{before}{text}{after}{right}\n"
                for id, left, text, right in zip(map(_fitted, ids), lefts, texts, rights, strict=True)
            ]
        )
        size = min(size + size // 8 + 1, _MOST_LINES_AT_ONCE)


def concordance_rows(concordance: Concordance) -> Iterator[dict[str, Any]]:
    """Yield each line's columns, followed by its document's metadata."""
    for values, metadata in concordance.lines:
        yield with_metadata(dict(zip(concordance.columns, values, strict=True)), metadata)


def concordance_data(concordance: Concordance, format: str) -> Iterator[str]:
    """Yield a line of "csv" or "jsonl" for each hit."""
    if format == "csv":
        groups = (([values], metadata) for values, metadata in concordance.lines)
        return as_csv_with_metadata(groups, concordance.columns)
    return (json.dumps(row, default=str) + "\n" for row in concordance_rows(concordance))


def coding_sheet(concordance: Concordance) -> str:
    """Return the CSV in which a user codes hits that have ids. Its byte order mark tells Excel that it is UTF-8."""
    rows = ([values[-1], "", "", *map(printable, (*values[1:4], values[0]))] for values, _ in concordance.lines)
    return "\ufeff" + as_csv([SHEET_COLUMNS, *rows])


def fillers_summary(slots: Mapping[str, Sequence[Mapping[str, Any]]], top: int) -> str:
    """Return a table for each slot, with its `top` most attracted words."""
    tables = []
    for name, fillers in slots.items():
        uses = sum(filler["in_slot"] for filler in fillers)
        rows: list[Sequence[str]] = [("word", "in the slot", "in the corpus", "G²")]
        for filler in fillers[:top]:
            rows.append(tuple(cell.format_map(filler) for cell in _FILLER_CELLS.values()))
        tables.append(f"Slot {printable(name)} ({uses:,} uses of {len(fillers):,} words)\n" + table(rows, "<>>>"))
    return "\n\n".join(tables)


def fillers_data(slots: Mapping[str, Sequence[Mapping[str, Any]]], format: str) -> Iterator[str]:
    """Yield a line of "csv" or "jsonl" for each word of each slot."""
    rows = ((name, *filler.values()) for name, fillers in slots.items() for filler in fillers)
    return as_data(rows, ("slot", *_FILLER_CELLS), format)
