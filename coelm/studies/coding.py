"""Reads the sheets in which a user has checked hits by hand."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from coelm.corpus.fields import as_text
from coelm.errors import CorpusError, SettingsError
from coelm.matching.hits import Hit
from coelm.progress import log
from coelm.reading.delimited import csv_rows
from coelm.reading.faults import FaultHandler
from coelm.reading.tables import Rows
from coelm.reading.workbooks import workbook_rows
from coelm.storage.inputs import InputFile
from coelm.studies.hit_ids import place_of

SHEET_COLUMNS = ("hit", "keep", "notes", "left", "match", "right", "document")
_NOT_CODED = {"hit", "left", "match", "right", "document"}
_SLACK = 200
"""So many more characters of a hit's context are read, for the white space and the signs in it."""
_VERDICTS = dict.fromkeys("yes y 1 true".split(), True) | dict.fromkeys("no n 0 false".split(), False)


@dataclass(eq=False)
class _Row:
    """What a sheet says of one hit. The last four fields are `_bare`."""

    id: str
    place: str
    document: str
    left: str
    match: str
    right: str
    values: dict[str, str] = field(default_factory=dict)


class Coding:
    """The rows of some coded sheets."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._rows: dict[Hashable, _Row] = {}
        self.columns: dict[str, None] = {}
        """The names of the columns that the user fills in or has added."""
        for path in paths:
            for place, row in sheet_rows(path):
                self._add(row, f"{path}, {place}")
        if paths and not self._rows:
            raise CorpusError(f"{paths[0]} has no hits. Name a sheet from coelm search --sheet.")
        self._paired = {row.id: row for row in self._rows.values()}
        """The row for each hit's id."""
        self._found: set[_Row] = set()
        self._by_place: dict[str, list[_Row]] = defaultdict(list)
        self._by_document: dict[str, list[_Row]] = defaultdict(list)
        for each in self._rows.values():
            self._by_place[place_of(each.id)].append(each)
            self._by_document[each.document].append(each)

    def __bool__(self) -> bool:
        return bool(self._paths)

    def _add(self, cells: Mapping[str, Any], place: str) -> None:
        named = [(_column_name(name), as_text(cell)) for name, cell in cells.items()]
        texts = {name: text for name, text in reversed(named) if text}
        id = texts.get("hit", "")
        if not id.startswith("hit-"):
            raise CorpusError(f'{place}: the column "hit" has no id. Restore it from the sheet that coelm wrote.')
        if "keep" not in dict(named):
            raise CorpusError(f'{place}: the column "keep" is missing. Add it, even if it stays empty.')
        document, left, match, right = (_bare(texts.get(name)) for name in ("document", "left", "match", "right"))
        row = _Row(id, place, document, left, match, right)
        # In a sheet of release 0.2.0, two hits may have one id.
        row = self._rows.setdefault((id, row.left, row.right) if id == place_of(id) else id, row)
        for name, text in (pair for pair in named if pair[0] not in _NOT_CODED):
            self.columns[name] = None
            if text and name == "keep":
                if text.lower() not in _VERDICTS:
                    raise CorpusError(f'{place}: "keep" is {text}. Write yes or no, or leave it empty.')
                text = "yes" if _VERDICTS[text.lower()] else "no"
            if text and row.values.setdefault(name, text).casefold() != text.casefold():
                raise CorpusError(f'{place}: another row or column gives {id} a different "{name}". Make them agree.')

    def value(self, name: str, hit: Hit) -> str | None:
        return self._paired[hit.id].values.get(name) if hit.id in self._paired else None

    def without_rejected(self, find: Callable[[], Iterable[Hit]]) -> Iterator[Hit]:
        """Yield the hits that `find` gives with their ids, apart from those that a row says no to."""
        has_looked_ahead = False
        for hit in find():
            if hit.id not in self._paired and not has_looked_ahead and any(self._likely_rows(hit)):
                has_looked_ahead = True
                self._pair(find())
            if row := self._paired.get(hit.id):
                self._found.add(row)
            if self.value("keep", hit) != "no":
                yield hit

    def _likely_rows(self, hit: Hit) -> Iterator[tuple[int, _Row]]:
        """Yield the rows that may be a hit's if its id has changed, each after its rank. Rank 0 is the surest."""
        at_its_place = self._by_place.get(place_of(hit.id), [])
        in_its_document = self._by_document.get(_bare(hit.document.id), [])
        match = _bare(hit.text)
        if not hit.form.reads_tree:  # Only a parser can change how far a hit reaches.
            in_its_document = [row for row in in_its_document if row.match == match]
        if not at_its_place and not in_its_document:
            return
        reach = _SLACK + 2 * max(len(row.left + row.match + row.right) for row in at_its_place + in_its_document)
        text = hit.document.text
        left = _bare(text[max(0, hit.start - reach) : hit.start])
        right = _bare(text[hit.end : hit.end + reach])
        for row in at_its_place:
            yield 0 if left.endswith(row.left) and right.startswith(row.right) else 2, row
        for row in in_its_document:
            begins_alike = left.endswith(row.left) and (match + right).startswith(row.match + row.right)
            ends_alike = (left + match).endswith(row.left + row.match) and right.startswith(row.right)
            if match == row.match and begins_alike:
                yield 1, row
            elif hit.form.reads_tree and row.match and (begins_alike or ends_alike):
                yield 3, row  # Another parser, or a mended entry, may give a phrase a few words more or fewer.

    def _pair(self, hits: Iterable[Hit]) -> None:
        """Find the hits of those rows whose ids no hit has, since the text was moved or is read in another way."""
        taken = set(self._found)
        candidates = []
        for hit in hits:
            if hit.id in self._paired:
                taken.add(self._paired[hit.id])
            else:
                candidates += [(rank, hit.id, row) for rank, row in self._likely_rows(hit)]
        for _, id, row in sorted(candidates, key=itemgetter(0)):
            if row not in taken and id not in self._paired:
                taken.add(row)
                self._paired[id] = row

    def precision(self, expects_all: bool) -> dict[str, Any]:
        """Return the share of the coded hits that were kept, with Wilson's 95% interval. Call it after the search.

        With `expects_all`, rows that found no hit are listed.
        """
        if not self._paths:
            return {}
        missing = [f"{row.place} ({row.id})" for row in self._rows.values() if row not in self._found]
        if expects_all and not self._found:
            raise CorpusError(f"No row of {self._paths[0]} is a hit of this search. Use its own pattern and corpus.")
        if expects_all and missing:
            log.warning(
                f"{len(missing):,} of the {len(self._rows):,} coded rows are no hits of this search:\n  "
                + "\n  ".join(missing)
            )
        verdicts = [verdict == "yes" for row in self._found if (verdict := row.values.get("keep"))]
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


def _column_name(name: str) -> str:
    """Return one of our own columns in lower case. A second one of that name, which has a number, is the same."""
    ours = re.sub(r"_\d+$", "", name.strip().lower())
    return ours if ours in (*_NOT_CODED, "keep") or name.strip().lower() == "notes" else name.strip()


def _bare(text: str | None) -> str:
    """Return a text's letters and digits, which no spreadsheet and no reader changes."""
    return "".join(filter(str.isalnum, text or ""))


def sheet_rows(path: Path) -> Rows:
    """Return the place and the cells of each row of a sheet."""
    if not path.is_file():
        raise CorpusError(f"{path} does not exist. Write a sheet with coelm search --sheet, and code it.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise CorpusError(f"{path} is in a format that coelm can't read. Save it as .xlsx or .csv.")
    if path.suffix.lower() == ".xlsx":
        rows = workbook_rows(InputFile(path), "hit")
    else:
        rows = csv_rows(path, "hit", FaultHandler(str(path), suggest_skip_bad=False), quotes="excel")
    return ((place, {name: _as_typed(cell) for name, cell in row.items()}) for place, row in rows)


def _as_typed(cell: Any) -> Any:
    """Return a cell without the ' that keeps a spreadsheet from running a text such as +animate."""
    return cell[1:] if isinstance(cell, str) and cell.startswith(("'=", "'+", "'-", "'@")) else cell
