"""Saves a table as a file, in the format that its suffix names. Every format has the same columns and rows."""

from pathlib import Path
from typing import Any

from coelm.errors import SettingsError
from coelm.progress import without_controls
from coelm.reports.data_formats import as_cell
from coelm.reports.results import result_output
from coelm.storage import atomic, check_new_file, write_text
from coelm.studies.results import Result

_SUFFIXES = (".csv", ".xlsx", ".parquet", ".json", ".jsonl", ".html")
_MOST_EXCEL_ROWS = 1_048_575
_MOST_EXCEL_COLUMNS = 16_384


def check_table_file(path: Path, overwrite: bool) -> None:
    """Refuse, before the work begins, a file that can't be written or whose format is unknown."""
    if path.suffix.lower() not in _SUFFIXES:
        raise SettingsError(f"The format of {path} is not known. Name a file that ends in {', '.join(_SUFFIXES)}.")
    check_new_file(path, overwrite)


def save_table(result: Result, path: Path, top: int) -> None:
    """Write a table. Only a page is cut to the `top` rows."""
    format = path.suffix.lower()[1:]
    if format in ("xlsx", "parquet"):
        columns = {name: [as_cell(row.get(name)) for row in result.rows] for name in result.columns}
        with atomic(path) as draft:
            (_save_workbook if format == "xlsx" else _save_parquet)(columns, draft)
    else:
        # The byte order mark tells Excel that a CSV file is UTF-8.
        write_text(path, "\ufeff" * (format == "csv") + "".join(result_output(result, format, top)))


def _save_workbook(columns: dict[str, list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(columns) > _MOST_EXCEL_COLUMNS or any(len(values) > _MOST_EXCEL_ROWS for values in columns.values()):
        raise SettingsError("The table is larger than a worksheet can be. Save it as .csv or .parquet.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("coelm")

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, without_controls(value))
        text.data_type = "s"  # A text that begins with = would otherwise be a formula.
        return text

    for row in (columns, *zip(*columns.values(), strict=True)):
        sheet.append(list(map(cell, row)))
    workbook.save(path)


def _save_parquet(columns: dict[str, list[Any]], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(values: list[Any]) -> Any:
        """Metadata may hold numbers in some rows and texts in others, and then all become texts."""
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError):
            return pa.array([None if value is None else str(value) for value in values])

    pq.write_table(pa.table({name: array(values) for name, values in columns.items()}), path)
