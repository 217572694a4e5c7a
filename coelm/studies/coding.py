"""Reads the sheets in which a user has checked hits by hand."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from coelm.corpus.fields import as_text
from coelm.errors import CorpusError, SettingsError, first_line
from coelm.matching.hits import Hit
from coelm.progress import log
from coelm.reading.delimited import csv_rows
from coelm.reading.faults import FaultHandler
from coelm.reading.tables import Rows

SHEET_COLUMNS = ("hit", "keep", "notes", "left", "match", "right", "document")
_NOT_CODED = {"hit", "left", "match", "right", "document"}
_SLACK = 200
"""So many more characters of a hit's context are read, for the white space and the signs in it."""
_VERDICTS = dict.fromkeys("yes y 1 true".split(), True) | dict.fromkeys("no n 0 false".split(), False)


class Coding:
    """The rows of some coded sheets, by the ids of their hits."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._rows: dict[str, dict[str, str | None]] = {}
        self._places: dict[str, str] = {}
        self._found: set[str] = set()
        self._by_line: dict[tuple[str, str], list[tuple[str, str, str]]] = {}
        """For a document and a match, the id and the two contexts of each row that has them."""
        self._row_ids: dict[str, str] = {}
        """For a hit whose id has changed, the id that its row has."""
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
        if key not in self._rows:
            self._places[key] = place
            document, left, match, right = (_bare(row.get(name)) for name in ("document", "left", "match", "right"))
            self._by_line.setdefault((document, match), []).append((key, left, right))
        earlier = self._rows.setdefault(key, {})
        for name in [name for name in row if name not in _NOT_CODED]:
            self.columns[name] = None
            if row[name] and earlier.setdefault(name, row[name]) != row[name]:
                raise CorpusError(f'{place}: another row gives {key} a different "{name}". Make them agree.')

    def value(self, name: str, hit: Hit) -> str | None:
        return self._rows.get(self._row_ids.get(hit.id, hit.id), {}).get(name)

    def without_rejected(self, hits: Iterable[Hit]) -> Iterable[Hit]:
        """Return the hits, apart from those that a row says no to."""
        if not self._paths:
            return hits
        by_document = (self._paired(list(own)) for _, own in groupby(hits, lambda hit: hit.number))
        return (hit for own in by_document for hit in own if self.value("keep", hit) != "no")

    def _paired(self, hits: list[Hit]) -> list[Hit]:
        """Find the rows of one document's hits, and return the hits.

        A row has its hit's id. If the text was read in another way since, it has its document, match and context.
        """
        self._found.update(hit.id for hit in hits if hit.id in self._rows)
        for hit in (hit for hit in hits if hit.id not in self._rows):
            for key, left, right in self._by_line.get((_bare(hit.document.id), _bare(hit.text)), ()):
                if key not in self._found and _agrees(left, right, hit):
                    self._found.add(key)
                    self._row_ids[hit.id] = key
                    break
        return hits

    def precision(self, expects_all: bool) -> dict[str, Any]:
        """Return the share of the coded hits that were kept, with Wilson's 95% interval. Call it after the search.

        With `expects_all`, rows that found no hit are listed.
        """
        if not self._paths:
            return {}
        missing = [f"{place} ({key})" for key, place in self._places.items() if key not in self._found]
        if expects_all and not self._found:
            raise CorpusError(f"No row of {self._paths[0]} is a hit of this search. Use its own pattern and corpus.")
        if expects_all and missing:
            log.warning(
                f"{len(missing):,} of the {len(self._rows):,} coded rows are no hits of this search:\n  "
                + "\n  ".join(missing)
            )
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


def check_new_sheet(path: Path) -> None:
    """Refuse a path for a new sheet that exists, since it may hold coding, or that is no CSV file."""
    if path.exists() or path.suffix.lower() != ".csv":
        raise SettingsError(f"--sheet {path} must name a new file that ends in .csv. No coding is overwritten.")


def _bare(text: str | None) -> str:
    """Return a text's letters and digits, which no spreadsheet and no reader changes."""
    return "".join(filter(str.isalnum, text or ""))


def _agrees(left: str, right: str, hit: Hit) -> bool:
    """Return whether a row's bare contexts are a hit's, as far as they go."""
    text = hit.document.text
    own_left = _bare(text[max(0, hit.start - 2 * len(left) - _SLACK) : hit.start])
    own_right = _bare(text[hit.end : hit.end + 2 * len(right) + _SLACK])
    return own_left.endswith(left) and own_right.startswith(right)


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
