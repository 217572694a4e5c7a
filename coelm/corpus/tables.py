"""Reads the rows of JSON, CSV and Parquet files and of Hub datasets, and turns rows into documents."""

import csv
import json
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.corpus.faults import FaultHandler
from coelm.errors import CorpusError, first_line
from coelm.storage.text import LONGEST_LINE, open_bytes, read_lines, read_whole

Rows = Iterator[tuple[str, Mapping[str, Any]]]
"""Pairs of (place, row). The place is a phrase for messages, such as "line 7". The row maps columns to values."""

_LINES_TO_FIND_HEADER = 20
_ROWS_TO_FIND_TEXT_COLUMN = 100
_PARQUET_ROWS_AT_ONCE = 256
_LIKELY_TEXT_COLUMNS = ("body", "content", "sentence", "review")


def json_rows(path: Path, text_column: str, faults: FaultHandler, lines: Iterator[str] | None = None) -> Rows:
    """Yield (place, row) for a file that holds a JSON object on each line, or one object or array over many lines.

    `text_column` serves only as an example in an error. Pass the file's `lines` if it is open already.
    """
    lines = lines or read_lines(path, faults.handle_broken)
    nonblank_lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for index, (number, line) in enumerate(nonblank_lines):
        # Only the first line can open an array, or a value that goes on for the rest of the file.
        is_array = False
        spans_file = False
        if index == 0:
            stripped = line.strip()
            is_array = stripped.startswith("[")
            spans_file = stripped == "{" or (is_array and not stripped.endswith("]"))

        source = read_whole(chain([line], lines), path) if spans_file else line.rstrip()
        try:
            value = json.loads(source)
        except json.JSONDecodeError as error:
            problem = f"broken JSON at column {error.colno} ({error.msg}). Correct the line"
            faults.handle_broken(f"line {number + error.lineno - 1}", problem)
            continue
        except (RecursionError, ValueError):
            faults.handle_broken(
                f"line {number}", "the JSON is nested too deeply, or a number is too long. Correct the line"
            )
            continue

        for item, row in enumerate(value if is_array else [value], 1):
            if spans_file:
                place = f"item {item}"
            elif is_array:
                place = f"line {number}, item {item}"
            else:
                place = f"line {number}"
            if isinstance(row, dict):
                yield place, row
            else:
                faults.handle_broken(place, f'a row must be an object. Write {{"{text_column}": "..."}}')


def csv_rows(path: Path, text_column: str, faults: FaultHandler) -> Rows:
    """Yield (place, row) for a CSV or TSV file. Every cell stays a string, and an empty cell becomes None.

    The header is the first line that names `text_column`. Lines before it, blank rows and repeats of it are skipped.
    """
    csv.field_size_limit(LONGEST_LINE)
    lines = read_lines(path, faults.handle_broken)
    head = list(islice(lines, _LINES_TO_FIND_HEADER))
    header_index, delimiter = _find_header(head, text_column, path)
    header_line = head[header_index] if head else ""
    # A file that was typed by hand may have a space after each delimiter, as in "id, text".
    is_padded = f"{delimiter} " in header_line
    reader = csv.reader(chain(head[header_index:], lines), delimiter=delimiter, strict=True, skipinitialspace=is_padded)

    header: list[str] = []
    while True:
        place = f"line {header_index + reader.line_num + 1}"
        try:
            cells = next(reader, None)
            if cells is None:
                return
            stripped = [cell.strip() for cell in cells]
            if not header:
                header = stripped
            if any(stripped[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
        except csv.Error as error:
            faults.handle_broken(place, f"{error}. Put a text in double quotes and double those inside it")
            continue
        if any(stripped) and stripped != header:
            yield place, {name: cell or None for name, cell in zip_longest(header, cells[: len(header)])}


def _find_header(head: list[str], text_column: str, path: Path) -> tuple[int, str]:
    """Return the index of the header among a file's first lines, and the delimiter that the header uses.

    If no line names `text_column`, return 0 and the delimiter that is commonest in the first line.
    """
    expected = "\t" if ".tsv" in path.suffixes else ","
    delimiters = (expected, ",", ";", "\t", "|")
    for index, line in enumerate(head):
        for delimiter in delimiters:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if _find_column(cells, text_column) is not None:
                return index, delimiter
    top_line = head[0] if head else ""
    return 0, max(delimiters, key=top_line.count)


def parquet_rows(path: Path, text_column: str, faults: FaultHandler, every_column: bool = False) -> Rows:
    """Yield (place, row) for a Parquet file. Unless `every_column` is set, a row holds only its text and its id.

    `faults` is not used, because a damaged file can't be read in part. It gives all table readers the same signature.
    """
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_bytes(path) as stream:
            file = pq.ParquetFile(stream)
            names = file.schema_arrow.names
            if every_column:
                wanted = names
            else:
                wanted = [_require_text_column(names, text_column, str(path)), _find_column(names, "id")]
            # The id column may be missing, or may be the text column itself.
            columns = [name for name in dict.fromkeys(wanted) if name]
            batches = file.iter_batches(_PARQUET_ROWS_AT_ONCE, columns=columns)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, row in enumerate(rows, 1):
                yield f"row {number}", row
    except (pa.ArrowException, OSError, EOFError) as error:
        raise CorpusError(f"{path} is not a whole Parquet file ({first_line(error)}). Copy it again.") from None


def hub_rows(name: str) -> Rows:
    """Yield (place, row) for a dataset that is streamed from the Hub.

    `name` is `owner/dataset`, `owner/dataset:config` or `owner/dataset:config:split`. The default split is "train".
    """
    from datasets import load_dataset

    repository, config, split = [*name.split(":"), "", ""][:3]
    try:
        rows = load_dataset(repository, config or None, split=split or "train", streaming=True)
        for number, row in enumerate(rows, 1):
            yield f"row {number}", row
    except Exception as error:  # The client raises a dozen unrelated kinds of exception.
        raise CorpusError(
            f"{name} is not a file or folder, and can't be read as a Hub dataset ({first_line(error)}). "
            "Check the path, or write owner/dataset:config:split."
        ) from None


def documents_in(rows: Rows, text_column: str, name: str, faults: FaultHandler) -> Iterator[Document]:
    """Yield a document for each row that has a text. A row without an id gets one from `name` and the row's number.

    Rows of JSON may differ in their columns, so a table is refused only if none of its first rows has `text_column`.
    """
    has_text_column = False
    other_columns: dict[str, None] = {}  # A dict keeps the columns in order, for the error that lists them.
    for number, (place, row) in enumerate(rows, 1):
        column = _find_column(row, text_column)
        if column is not None:
            has_text_column = True
        if not has_text_column:
            other_columns.update(dict.fromkeys(row))
            if number == _ROWS_TO_FIND_TEXT_COLUMN:
                break

        text = row.get(column or text_column)
        given_id = row.get(_find_column(row, "id") or "id")
        if text is None:
            faults.rows_without_text += 1
        elif isinstance(text, str):
            if given_id in (None, ""):
                document_id = f"{name}:{number}"
            else:
                document_id = _replace_lone_surrogates(str(given_id).strip())
            yield Document(document_id, _replace_lone_surrogates(text), source=faults.source)
        else:
            faults.handle_broken(place, f'"{column}" holds {type(text).__name__}, not text. Name another --text-column')

    if faults.rows_without_text and not has_text_column:
        _require_text_column(other_columns, text_column, faults.source)


def _replace_lone_surrogates(text: str) -> str:
    """Return the text with U+FFFD for each lone surrogate, which JSON can spell but no tokenizer or file takes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _find_column(names: Collection[str], wanted: str) -> str | None:
    """Return `wanted` if it is among `names`, or else a name that differs only in case or outer spaces, or None."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.casefold()), None)


def _require_text_column(names: Collection[str], wanted: str, source: str) -> str:
    """Return the column `wanted` as `names` spells it. If it is missing, raise an error that lists the columns."""
    column = _find_column(names, wanted)
    if column is None:
        suggestion = next((name for name in names if name.lower() in _LIKELY_TEXT_COLUMNS), "NAME")
        raise CorpusError(
            f'{source} has no column "{wanted}". It has: {", ".join(names)[:300]}. Pass --text-column {suggestion}.'
        )
    return column
