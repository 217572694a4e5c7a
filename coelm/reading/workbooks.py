"""Reads the rows of an Excel workbook (.xlsx)."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from coelm.errors import CorpusError, first_line
from coelm.reading.delimited import MOST_TITLE_LINES, distinct_names
from coelm.reading.tables import Rows, find_column, require_text_column
from coelm.storage.inputs import InputFile


def workbook_rows(file: InputFile, column: str | None) -> Rows:
    """Yield (place, row) for each worksheet that has a column, or without one, for the first. Cells become text."""
    top_row: list[str] = []
    is_found = False
    for title, rows in _worksheets(file):
        head = list(islice(rows, MOST_TITLE_LINES))
        named = [[cell.strip() for cell in cells if cell] for _, cells in head]
        top_row = top_row or next(filter(None, named), [])
        headers = [n for n, names in enumerate(named) if (find_column(names, column) if column else len(names) > 1)]
        if not headers or (is_found and not column):
            continue
        is_found = True
        names = distinct_names([(cell or "").strip() for cell in head[headers[0]][1]], column, file)
        for number, cells in chain(head[headers[0] + 1 :], rows):
            row = {name: cell for name, cell in zip(names, [*cells, *[None] * len(names)], strict=False) if name}
            if any(cells):
                yield f"{title}, row {number}", row
    if top_row and not is_found:
        require_text_column(top_row, column or "file", str(file))


def top_cells(file: InputFile) -> list[str]:
    """Return the texts in the first rows of every worksheet, among which are the names of the columns."""
    heads = (cells for _, rows in _worksheets(file) for _, cells in islice(rows, MOST_TITLE_LINES))
    return [cell for cells in heads for cell in cells if cell]


def _worksheets(file: InputFile) -> Iterator[tuple[str, Iterator[tuple[int, list[str | None]]]]]:
    """Yield each worksheet's title, with its numbered rows."""
    from openpyxl import load_workbook

    def rows(sheet: Any) -> Iterator[tuple[int, list[str | None]]]:
        try:
            sheet.reset_dimensions()  # Some programs state too few rows.
            yield from enumerate((list(map(_as_text, cells)) for cells in sheet.iter_rows(values_only=True)), 1)
        except Exception as error:
            raise _unreadable(file, error) from None

    file.parts()  # This refuses a file that unpacks beyond the limit.
    try:
        with file.open() as stream, warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(stream.read()), read_only=True, data_only=True)
    except Exception as error:  # A damaged file can make openpyxl raise nearly anything.
        raise _unreadable(file, error) from None
    for sheet in workbook.worksheets:
        yield sheet.title, rows(sheet)


def _as_text(cell: Any) -> str | None:
    """Return a cell as a CSV file would have it."""
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    elif isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return None if cell in (None, "") else str(cell).replace("_x000D_", "")


def _unreadable(file: InputFile, error: Exception) -> CorpusError:
    return CorpusError(f"{file} can't be read as a workbook ({first_line(error)}). Save it again.")
