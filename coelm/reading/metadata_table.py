"""Joins a table of metadata to a corpus's files by their names."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.progress import log
from coelm.reading.faults import FaultHandler
from coelm.reading.formats import table_rows
from coelm.reading.tables import plain_value
from coelm.storage.inputs import InputFile, plain_stem


def join_metadata(table: Path, paths: Sequence[Path]) -> dict[Path, dict[str, Any]]:
    """Return the other columns of the table's row for each file that has one.

    The column that names the most files is the key. It may give a file's name, with or without its suffixes, and with
    some of its folders.
    """
    faults = FaultHandler(str(table), suggest_skip_bad=False)
    rows = list(table_rows(InputFile(table), None, faults, None))
    columns = list(dict.fromkeys(name for _, row in rows for name in row))
    spellings = {path: _spellings(path) for path in paths}

    def named_files(column: str) -> int:
        keys = {_key(row.get(column)) for _, row in rows}
        return sum(not keys.isdisjoint(names) for names in spellings.values())

    key_column = max(columns, key=named_files, default="")
    if not named_files(key_column):
        example = f", such as {paths[0].name}" if paths else ""
        raise CorpusError(f"No column of {table} names a file of the corpus{example}. Add one that does.")

    rows_by_key: dict[str, dict[str, Any]] = {}
    for place, row in rows:
        key = _key(row.get(key_column))
        values = {name: plain_value(value) for name, value in row.items() if name != key_column}
        if key and rows_by_key.setdefault(key, values) != values:
            raise CorpusError(f"{table}, {place}: {row[key_column]} has a row already. Keep one row for each file.")

    joined = {}
    for path, names in spellings.items():
        if key := next((name for name in names if name in rows_by_key), ""):
            joined[path] = rows_by_key[key]
    if missing := [path for path in paths if path not in joined]:
        log.warning(f"{table} has no row for {len(missing):,} of {len(paths):,} files, such as {missing[0]}.")
    return joined


def _spellings(path: Path) -> list[str]:
    """Return the keys by which a table may name a file, with the most exact first."""
    folders = path.absolute().parent.parts
    names = (path.name, path.stem, plain_stem(path))
    return [_key("/".join([*folders[first:], name])) for first in range(len(folders) + 1) for name in names]


def _key(cell: object) -> str:
    """Return a name as it is compared. Systems differ in slashes, case, and how they spell accents."""
    name = "" if cell is None else str(cell)
    return unicodedata.normalize("NFC", name).strip().replace("\\", "/").removeprefix("./").casefold()
