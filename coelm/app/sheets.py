"""A coded sheet that the app edits. It is the CSV file that `--coded` reads, and each change is written at once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from coelm.errors import SettingsError
from coelm.reports.data_formats import as_csv
from coelm.storage import write_text
from coelm.studies.coding import SHEET_COLUMNS, sheet_rows

_ONE_EDITOR = Lock()
_LONGEST_CELL = 1000


class Sheet:
    """The rows of a sheet as they are on disk now. A file beside it has the parameters of the search that gave it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = [{name: str(cell or "") for name, cell in row.items()} for _, row in sheet_rows(path)]
        self.columns = list(dict.fromkeys(name for row in self.rows for name in row))

    @property
    def own_columns(self) -> list[str]:
        """The columns that a coder types in."""
        return [name for name in self.columns if name == "notes" or name not in SHEET_COLUMNS]

    @property
    def search(self) -> list[list[str]]:
        beside = self.path.with_suffix(".json")
        return json.loads(beside.read_text(encoding="utf-8")) if beside.is_file() else []

    def set_cell(self, hit: str, column: str, value: str) -> None:
        row = next((row for row in self.rows if row["hit"] == hit), None)
        is_verdict = column == "keep" and value in ("yes", "no", "")
        if row is None or not (is_verdict or column in self.own_columns) or len(value) > _LONGEST_CELL:
            raise SettingsError(
                f"The sheet has no such cell, or it can't hold that. A cell takes {_LONGEST_CELL:,} characters."
            )
        row[column] = " ".join(value.split())

    def add_column(self, name: str) -> None:
        is_taken = name.lower().rstrip("0123456789").removesuffix("_") in SHEET_COLUMNS or name in self.columns
        if is_taken or not name.replace("-", "_").isidentifier():
            raise SettingsError("A new column needs a new name of one word, such as animacy.")
        self.columns.append(name)


@contextmanager
def editing(path: Path) -> Iterator[Sheet]:
    """Yield a sheet, and write it back whole once the block has changed it."""
    with _ONE_EDITOR:
        sheet = Sheet(path)
        yield sheet
        rows = ([row.get(name, "") for name in sheet.columns] for row in sheet.rows)
        write_text(path, "\ufeff" + as_csv([sheet.columns, *rows]))
