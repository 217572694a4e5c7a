"""Reads the sheets in which a user has checked hits by hand."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError, first_line
from coelm.progress import log
from coelm.reading.delimited import csv_rows
from coelm.reading.faults import FaultHandler
from coelm.reading.tables import Rows
from coelm.studies.fields import as_text
from coelm.studies.hits import Hit

SHEET_COLUMNS = ("hit", "keep", "notes", "left", "match", "right", "document")
_NOT_CODED = {"hit", "left", "match", "right", "document"}
_VERDICTS = dict.fromkeys("yes y 1 true".split(), True) | dict.fromkeys("no n 0 false".split(), False)


class Coding:
    """The rows of some coded sheets, by the keys of their hits."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._rows: dict[str, dict[str, str | None]] = {}
        self._found: set[str] = set()
        self.columns: dict[str, None] = {}
        """The names of the columns that the user fills in or has added."""
        for path in paths:
            for place, row in _sheet_rows(path):
                self._add({name.strip(): as_text(cell) for name, cell in row.items()}, f"{path}, {place}")
        if paths and not self._rows:
            raise CorpusError(f"{paths[0]} has no hits. Name a sheet from coelm search --sheet.")

    def _add(self, row: dict[str, str | None], place: str) -> None:
        row = {name.lower() if name.lower() in SHEET_COLUMNS else name: cell for name, cell in row.items()}
        key = row.get("hit")
        if not key or not key.startswith("hit-"):
            raise CorpusError(f'{place}: the column "hit" has no id. Restore it from the sheet that coelm wrote.')
        if "keep" not in row:
            raise CorpusError(f'{place}: the column "keep" is missing. Add it, even if it stays empty.')
        if verdict := row["keep"]:
            if verdict.lower() not in _VERDICTS:
                raise CorpusError(f'{place}: "keep" is {verdict}. Write yes or no, or leave it empty.')
            row["keep"] = "yes" if _VERDICTS[verdict.lower()] else "no"
        earlier = self._rows.setdefault(key, {})
        for name in [name for name in row if name not in _NOT_CODED]:
            self.columns[name] = None
            if row[name] and earlier.setdefault(name, row[name]) != row[name]:
                raise CorpusError(f'{place}: another row gives {key} a different "{name}". Make them agree.')

    def value(self, name: str, hit: Hit) -> str | None:
        return self._rows.get(hit.key, {}).get(name)

    def without_rejected(self, hits: Iterable[Hit]) -> Iterator[Hit]:
        for hit in hits:
            if (key := hit.key) in self._rows:
                self._found.add(key)
            if self._rows.get(key, {}).get("keep") != "no":
                yield hit

    def precision(self, expects_all: bool) -> dict[str, Any]:
        """Return the share of the coded hits that were kept, with Wilson's 95% interval. Call it after the search.

        With `expects_all`, rows that the search never met are reported.
        """
        missing = len(self._rows) - len(self._found)
        if expects_all and not self._found:
            raise CorpusError(f"No row of {self._paths[0]} is a hit of this search. Use its own pattern and corpus.")
        if expects_all and missing:
            log.warning(f"{missing:,} of the {len(self._rows):,} coded rows are no hits of this search.")
        verdicts = [verdict == "yes" for key in self._found if (verdict := self._rows[key].get("keep"))]
        count, kept = len(verdicts), sum(verdicts)
        figures: dict[str, Any] = {"coded": count, "rejected": count - kept}
        if count:
            square = 1.959964**2
            centre = (kept + square / 2) / (count + square)
            margin = math.sqrt(square * (kept * (count - kept) / count + square / 4)) / (count + square)
            low, high = max(0.0, centre - margin), min(1.0, centre + margin)
            figures |= {"precision": kept / count, "precision_low": low, "precision_high": high}
        return figures


def _sheet_rows(path: Path) -> Rows:
    if not path.is_file():
        raise CorpusError(f"{path} does not exist. Write a sheet with coelm search --sheet, and code it.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise CorpusError(f"{path} is in a format that coelm can't read. Save it as .xlsx or .csv.")
    if path.suffix.lower() == ".xlsx":
        return _workbook_rows(path)
    return csv_rows(path, "hit", FaultHandler(str(path), suggest_skip_bad=False), quotes="excel")


def _workbook_rows(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield the rows of each worksheet that has the column "hit"."""
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(path, data_only=True)
    except Exception as error:
        raise CorpusError(f"{path} can't be read as a workbook ({first_line(error)}). Save it again.") from None
    for sheet in workbook.worksheets:
        header: list[str] = []
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            texts = [as_text(cell) or "" for cell in cells]
            if "hit" in map(str.lower, texts) and not header:
                header = texts
            elif header and any(texts):
                yield f"row {number}", {name: cell for name, cell in zip(header, cells, strict=True) if name}
