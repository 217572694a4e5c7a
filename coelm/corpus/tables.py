"""Rows from JSON Lines, CSV, Parquet and the Hub, and the documents in them."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.corpus.files import LONGEST_LINE, open_bytes, read_lines
from coelm.errors import CorpusError, first_line
from coelm.progress import log

Rows = Iterator[tuple[int, Mapping[str, Any]]]
"""Each row with its line number, or its own number where there are no lines."""


def json_rows(path: Path, text_column: str) -> Rows:
    """An object a line, or one array of objects."""
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for index, (number, line) in enumerate(lines):
        whole_file = index == 0 and (line.lstrip().startswith("[") or line.strip() == "{")
        try:
            value = json.loads(line + "".join(rest for _, rest in lines) if whole_file else line.rstrip())
        except json.JSONDecodeError as error:
            raise CorpusError(
                f"{path}, line {number + error.lineno - 1}, column {error.colno}: broken JSON "
                f"({error.msg}). Mend or remove the line."
            ) from None
        except (RecursionError, ValueError):
            raise CorpusError(f"{path}, line {number}: the JSON is nested too deeply, or a number too long.") from None
        for offset, row in enumerate(value if whole_file and isinstance(value, list) else [value]):
            if not isinstance(row, dict):
                raise CorpusError(f'{path}, row {number + offset} must be an object: {{"{text_column}": "..."}}.')
            yield number + offset, row


def csv_rows(path: Path, text_column: str) -> Rows:
    """Cells as they were typed. The header is the first row that names the text column."""
    csv.field_size_limit(LONGEST_LINE)
    lines = read_lines(path)
    head = list(islice(lines, 20))
    skipped, delimiter = _find_header(head, text_column, path)
    reader = csv.reader(chain(head[skipped:], lines), delimiter=delimiter, strict=True)
    number = skipped
    try:
        header = [cell.strip() for cell in next(reader, [])]
        while True:
            number = skipped + reader.line_num + 1
            if (cells := next(reader, None)) is None:
                return
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
            if any(cells) and [cell.strip() for cell in cells] != header:
                yield number, dict(zip(header, chain(cells, [""] * len(header)), strict=False))
    except csv.Error as error:
        raise CorpusError(
            f"{path}, line {number}: {error}. Put a text in double quotes, and double those inside it."
        ) from None


def _find_header(head: list[str], text_column: str, path: Path) -> tuple[int, str]:
    usual = "\t" if ".tsv" in path.suffixes else ","
    for index, line in enumerate(head):
        for delimiter in (usual, *",;\t|"):
            if _column(next(csv.reader([line], delimiter=delimiter), []), text_column) is not None:
                return index, delimiter
    return 0, max((usual, *",;\t|"), key=head[0].count) if head else usual


def parquet_rows(path: Path, text_column: str) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_bytes(path) as stream:
            file = pq.ParquetFile(stream)
            names = file.schema_arrow.names
            wanted = [_text_column(names, text_column, str(path)), _column(names, "id")]
            tables = file.iter_batches(256, columns=[name for name in dict.fromkeys(wanted) if name])
            yield from enumerate((row for table in tables for row in table.to_pylist()), 1)
    except (pa.ArrowException, OSError, EOFError) as error:
        raise CorpusError(f"{path} is not a whole Parquet file ({first_line(error)}). Copy it again.") from None


def hub_rows(name: str) -> Rows:
    """`owner/dataset`, or `owner/dataset:config`, or `owner/dataset:config:split`."""
    from datasets import load_dataset

    repository, config, split = [*name.split(":"), "", ""][:3]
    try:
        yield from enumerate(load_dataset(repository, config or None, split=split or "train", streaming=True), 1)
    except Exception as error:  # the client raises a dozen unrelated kinds
        raise CorpusError(
            f"{name} is not a file or folder, and can't be read as a Hub dataset ({first_line(error)}). "
            "Check the path, or write owner/dataset:config:split."
        ) from None


def documents_in(rows: Rows, text_column: str, source: str, name: str, quiet: bool) -> Iterator[Document]:
    """`source` names the table in errors, and `name` in the ids of rows that have none."""
    skipped, seen, columns = 0, False, dict[str, Any]()
    for index, (number, row) in enumerate(rows, 1):
        column = _column(row, text_column)
        seen = seen or column is not None
        if not seen:
            columns.update(dict.fromkeys(row))
            if index == 100:
                break
        text = None if column is None else row[column]
        if text is None:
            skipped += 1
            continue
        if not isinstance(text, str):
            raise CorpusError(
                f'{source}, row {number}: "{column}" holds {type(text).__name__}, not text. '
                "Mend the row, or pass another --text-column."
            )
        identity = row.get(_column(row, "id") or "id")
        yield Document(f"{name}:{index}" if identity in (None, "") else _whole(str(identity)), _whole(text), source=source)
    if skipped and not seen:
        _text_column(columns, text_column, source)
    if skipped and not quiet:
        log.warning(f"{source}: skipped {skipped:,} rows without a text.")


def _whole(text: str) -> str:
    """JSON can spell half of a character, which no tokenizer or file takes. It becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _column(names: Iterable[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.casefold()), None)


def _text_column(names: Iterable[str], wanted: str, source: str) -> str:
    if (found := _column(names, wanted)) is None:
        likely = next((n for n in names if n.lower() in ("body", "content", "sentence", "review")), "NAME")
        raise CorpusError(
            f'{source} has no column "{wanted}". It has: {", ".join(names)[:300]}. Pass --text-column {likely}.'
        )
    return found
