"""Rows from JSON Lines, CSV, Parquet and the Hub, and the documents in them."""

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
"""Each row after its place, such as "line 7"."""


def json_rows(path: Path, text_column: str, faults: FaultHandler, lines: Iterator[str] | None = None) -> Rows:
    """An object a line, or one array of objects. `lines` are the file's, if it is open already."""
    lines = lines or read_lines(path, faults.broken)
    for index, (number, line) in enumerate((n, text) for n, text in enumerate(lines, 1) if text.strip()):
        array = index == 0 and line.lstrip().startswith("[")
        whole_file = (array and not line.rstrip().endswith("]")) or (index == 0 and line.strip() == "{")
        try:
            value = json.loads(read_whole(chain([line], lines), path) if whole_file else line.rstrip())
        except json.JSONDecodeError as error:
            faults.broken(
                f"line {number + error.lineno - 1}", f"broken JSON at column {error.colno} ({error.msg}). Mend it"
            )
            continue
        except CorpusError:
            raise
        except (RecursionError, ValueError):
            faults.broken(f"line {number}", "the JSON is nested too deeply, or a number is too long. Mend it")
            continue
        for item, row in enumerate(value if array else [value], 1):
            place = f"item {item}" if whole_file else f"line {number}" + array * f", item {item}"
            if isinstance(row, dict):
                yield place, row
            else:
                faults.broken(place, f'a row must be an object. Write {{"{text_column}": "..."}}')


def csv_rows(path: Path, text_column: str, faults: FaultHandler) -> Rows:
    """Cells as they were typed. The header is the first row that names the text column."""
    csv.field_size_limit(LONGEST_LINE)
    lines = read_lines(path, faults.broken)
    head = list(islice(lines, 20))
    skipped, delimiter = _find_header(head, text_column, path)
    padded = f"{delimiter} " in "".join(head[skipped : skipped + 1])  # typed by hand, as in: id, text
    reader = csv.reader(chain(head[skipped:], lines), delimiter=delimiter, strict=True, skipinitialspace=padded)
    header: list[str] = []
    while True:
        place = f"line {skipped + reader.line_num + 1}"
        try:
            if (cells := next(reader, None)) is None:
                return
            header = header or [cell.strip() for cell in cells]
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
        except csv.Error as error:
            faults.broken(place, f"{error}. Put a text in double quotes and double those inside it")
            continue
        if any(cell.strip() for cell in cells) and [cell.strip() for cell in cells] != header:
            yield place, {name: cell or None for name, cell in zip_longest(header, cells[: len(header)])}


def _find_header(head: list[str], text_column: str, path: Path) -> tuple[int, str]:
    delimiters = ("\t" if ".tsv" in path.suffixes else ",", *",;\t|")
    for index, line in enumerate(head):
        for delimiter in delimiters:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if _column(cells, text_column) is not None:
                return index, delimiter
    return 0, max(delimiters, key="".join(head[:1]).count)


def parquet_rows(path: Path, text_column: str, faults: FaultHandler, every_column: bool = False) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_bytes(path) as stream:
            file = pq.ParquetFile(stream)
            names = file.schema_arrow.names
            wanted = names if every_column else [_text_column(names, text_column, str(path)), _column(names, "id")]
            tables = file.iter_batches(256, columns=[name for name in dict.fromkeys(wanted) if name])
            rows = (row for table in tables for row in table.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
    except (pa.ArrowException, OSError, EOFError) as error:
        raise CorpusError(f"{path} is not a whole Parquet file ({first_line(error)}). Copy it again.") from None


def hub_rows(name: str) -> Rows:
    """`owner/dataset`, or `owner/dataset:config`, or `owner/dataset:config:split`."""
    from datasets import load_dataset

    repository, config, split = [*name.split(":"), "", ""][:3]
    try:
        rows = load_dataset(repository, config or None, split=split or "train", streaming=True)
        yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
    except Exception as error:  # the client raises a dozen unrelated kinds
        raise CorpusError(
            f"{name} is not a file or folder, and can't be read as a Hub dataset ({first_line(error)}). "
            "Check the path, or write owner/dataset:config:split."
        ) from None


def documents_in(rows: Rows, text_column: str, name: str, faults: FaultHandler) -> Iterator[Document]:
    """`name` goes into the ids of rows that have none."""
    seen, columns = False, dict[str, Any]()
    for index, (place, row) in enumerate(rows, 1):
        column = _column(row, text_column)
        seen = seen or column is not None
        if not seen:
            columns.update(dict.fromkeys(row))
            if index == 100:
                break
        text, identity = row.get(column or text_column), row.get(_column(row, "id") or "id")
        if text is None:
            faults.without_text += 1
        elif isinstance(text, str):
            yield Document(
                f"{name}:{index}" if identity in (None, "") else _whole(str(identity).strip()),
                _whole(text),
                source=faults.source,
            )
        else:
            faults.broken(place, f'"{column}" holds {type(text).__name__}, not text. Name another --text-column')
    if faults.without_text and not seen:
        _text_column(columns, text_column, faults.source)


def _whole(text: str) -> str:
    """JSON can spell half of a character, which no tokenizer or file takes. It becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _column(names: Collection[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.casefold()), None)


def _text_column(names: Collection[str], wanted: str, source: str) -> str:
    if (found := _column(names, wanted)) is None:
        likely = next((n for n in names if n.lower() in ("body", "content", "sentence", "review")), "NAME")
        raise CorpusError(
            f'{source} has no column "{wanted}". It has: {", ".join(names)[:300]}. Pass --text-column {likely}.'
        )
    return found
