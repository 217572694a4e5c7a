"""Reads the rows of CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.reading.faults import FaultHandler
from coelm.reading.tables import Rows, find_column, require_text_column
from coelm.storage.inputs import InputFile, as_input, format_suffix
from coelm.storage.text import LONGEST_LINE, read_lines

MOST_TITLE_LINES = 20
_LINES_TO_JUDGE_QUOTES = 5000
_NOT_A_NAME = re.compile(r"[-+]?[\d.,:/-]+$|.*[\t;|]|.* .*[.!?]$")
"""Matches a number, a cell that holds another delimiter, or a sentence. A row with such a cell is no header."""
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


def csv_rows(file: Path | InputFile, text_column: str | None, faults: FaultHandler, quotes: str | None = None) -> Rows:
    """Yield (place, row) for a CSV or TSV file. Every cell stays a string, and an empty cell becomes None.

    The header must name `text_column`, unless that is None. A title above it, blank rows and repeats of it are skipped.
    `quotes` is "text" if quotation marks are ordinary characters, and "excel" if they enclose cells.
    """
    file = as_input(file)
    csv.field_size_limit(LONGEST_LINE)
    lines = read_lines(file, faults.handle_broken)
    head = list(islice(lines, MOST_TITLE_LINES))
    if not any(map(str.strip, head)):
        head += islice(dropwhile(str.isspace, lines), MOST_TITLE_LINES)
        if not any(map(str.strip, head)):
            return
    header_index, delimiter = _find_header(head, text_column, file)
    header = _cells(head[header_index], delimiter)
    names = distinct_names(header, text_column, file)
    is_judged = delimiter == "\t" and quotes is None
    if is_judged:
        quotes = _kind_of_tsv(file, header_index, len(header))
    reader = csv.reader(
        chain(head[header_index + 1 :], lines),
        delimiter=delimiter,
        strict=True,
        quoting=csv.QUOTE_NONE if quotes == "text" else csv.QUOTE_MINIMAL,
        skipinitialspace=f"{delimiter} " in head[header_index],  # A file that was typed by hand may have "id, text".
    )
    advice = "Put a text in double quotes and double those inside it"
    if delimiter == "\t":
        advice = "Correct the line. If its quotation marks were misread, pass --quotes text or --quotes excel"

    while True:
        place = f"line {header_index + reader.line_num + 2}"
        try:
            cells = next(reader, None)
            if cells is None:
                return
            stripped = [cell.strip() for cell in cells]
            if any(stripped[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
            if is_judged and _swallows_rows(cells, len(header)):
                raise csv.Error("a quoted cell seems to hold other rows")
        except csv.Error as error:
            faults.handle_broken(place, f"{error}. {advice}")
            continue
        if any(stripped) and stripped != header:
            yield place, {name: cell or None for name, cell in zip_longest(names, cells[: len(names)]) if name}


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _find_header(head: list[str], text_column: str | None, file: InputFile) -> tuple[int, str]:
    """Return the index of the header among a file's first lines, and the delimiter that the header uses."""
    delimiters = ["\t" if format_suffix(file.path) == ".tsv" else ",", ",", ";", "\t", "|"]
    for index, line in enumerate(head):
        for delimiter in sorted(delimiters, key=lambda delimiter: delimiter not in line):
            names = [cell for cell in _cells(line, delimiter) if cell]
            is_candidate = len(names) > 1 if text_column is None else find_column(names, text_column) is not None
            if is_candidate and _only_a_title_is_above(names, head[:index], delimiter):
                return index, delimiter

    written = [line for line in head if line.strip()]
    delimiter = delimiters[0] if delimiters[0] in written[0] else max(delimiters, key=written[-1].count)
    top_row = next((cells for line in written if all(cells := _cells(line, delimiter)) and len(cells) > 1), None)
    require_text_column(top_row or _cells(written[0], delimiter), text_column or "file", str(file))
    raise CorpusError(f'{file} has no column "{text_column}" in a row that can be its header. Put the header first.')


def _only_a_title_is_above(names: list[str], lines_above: Sequence[str], delimiter: str) -> bool:
    """Return whether a row can be the header, although it may not be the first. A data row must never pass."""
    widths = [sum(map(bool, _cells(line, delimiter))) for line in lines_above if not line.startswith(("#", "sep="))]
    if not any(widths):
        return True
    if any(_NOT_A_NAME.match(name) for name in names):
        return False
    if len(names) > 1 and find_column(names, "id"):
        return True
    return max(widths) < len(names) or (max(widths) == 1 and widths[-1] == 0 and sum(widths) <= 2)


def distinct_names(header: list[str], text_column: str | None, file: InputFile) -> list[str]:
    """Return the header with a number after each name that repeats. The text column may not repeat."""
    if text_column and header.count(find_column(header, text_column) or "") > 1:
        raise CorpusError(f'{file} has the column "{text_column}" more than once. Rename all but one of them.')
    counts = Counter[str]()
    names = []
    for name in header:
        distinct = name
        counts[name] += 1
        while name and counts[name] > 1 and (distinct := f"{name}_{counts[name]}") in header:
            counts[name] += 1
        names.append(distinct)
    return names


def _kind_of_tsv(file: InputFile, header_index: int, width: int) -> str:
    """Return "text" or "excel", whichever reading has less against it in the lines from the first quotation mark on."""
    lines = islice(read_lines(file, lambda place, problem: None), header_index, None)
    if '"' in next(lines):
        return "excel"
    sample = list(islice(dropwhile(lambda line: '"' not in line, lines), _LINES_TO_JUDGE_QUOTES))
    against_text = 0
    against_excel = 0
    for line in filter(str.strip, sample):
        cells = line.rstrip("\n").split("\t")
        has_doubled_quotes = any('""' in cell[1:-1] and _QUOTED_CELL.fullmatch(cell) for cell in cells)
        against_text += len(cells) != width or has_doubled_quotes

    needless_quotes = 0
    for cells, written in _excel_records(sample):
        unquoted = [cell for cell in written.split("\t") if not _QUOTED_CELL.fullmatch(cell.strip())]
        # Excel encloses every cell that holds a quotation mark, and no cell that it could write bare.
        has_bare_quote = written.count("\n") <= 1 and any(
            cell in cells for cell in map(str.strip, unquoted) if '"' in cell
        )
        against_excel += len(cells) != width or has_bare_quote or _swallows_rows(cells, width)
        needless_quotes += '"' in written and not re.search('[\t\n",;]', "".join(cells))
    if against_text == against_excel and needless_quotes:
        return "excel" if _quotes_every_row(file, header_index) else "text"
    return "text" if against_text < against_excel else "excel"


def _quotes_every_row(file: InputFile, header_index: int) -> bool:
    """Return whether each of the first rows has a quoted cell, as when a program encloses all texts."""
    rows = islice(read_lines(file, lambda place, problem: None), header_index + 1, _LINES_TO_JUDGE_QUOTES)
    return all('"' in line for line in rows if line.strip())


def _excel_records(lines: list[str]) -> Iterator[tuple[list[str], str]]:
    """Yield (cells, the lines that hold them) for each record as Excel reads it. A broken record has no cells."""
    reader: Any = csv.reader(lines, delimiter="\t", strict=True)
    while (first := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        written = "".join(lines[first : reader.line_num])
        is_cut_off_by_the_sample = not cells and reader.line_num == _LINES_TO_JUDGE_QUOTES and first > 0
        if written.strip() and not is_cut_off_by_the_sample:
            yield cells, written


def _swallows_rows(cells: list[str], width: int) -> bool:
    """Return whether a record spans several lines, each of which would be a whole row by itself."""
    lines = [line for line in "\t".join(cells).split("\n") if line]
    return width > 1 and len(lines) > 1 and all(line.count("\t") == width - 1 for line in lines)
