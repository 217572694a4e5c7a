"""Reads the rows of JSON and Parquet files and of Hub datasets, and turns rows into documents."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError, first_line
from coelm.reading.documents import Document
from coelm.reading.faults import FaultHandler
from coelm.reading.gutenberg import without_boilerplate
from coelm.reading.options import Reading
from coelm.storage.inputs import DAMAGE, InputFile, as_input
from coelm.storage.text import LONGEST_LINE, PIECE_CHARACTERS, read_pieces, read_whole, whole_lines

Rows = Iterator[tuple[str, Mapping[str, Any]]]
"""Pairs of (place, row). The place is a phrase for messages, such as "line 7". The row maps columns to values."""

_SEPARATORS = re.compile(r"\s*,?\s*")
_ROWS_TO_FIND_TEXT_COLUMN = 100
_PARQUET_ROWS_AT_ONCE = 256
_BOOK_HEADER = 30_000
_LIKELY_TEXT_COLUMNS = ("body", "content", "sentence", "review")


def json_rows(
    file: Path | InputFile, text_column: str, faults: FaultHandler, pieces: Iterator[str] | None = None
) -> Rows:
    """Yield (place, row) for a file that holds a JSON object on each line, or one object or array over many lines.

    `text_column` serves only as an example in an error. Pass the file's `pieces` if it is open already.
    """
    pieces = pieces or read_pieces(file, faults.handle_broken)
    head = list(islice(pieces, 1))
    while head and head[-1].isspace() and (following := next(pieces, "")):
        head.append(following)
    opening = head[-1] if head else ""
    if opening.lstrip().startswith("[") and not opening.rstrip().endswith("]"):
        values = _array_items(chain([opening], pieces), file)
    else:
        values = _json_values(whole_lines(chain(head, pieces), file), file, faults)
    for place, row in values:
        if isinstance(row, dict):
            yield place, row
        else:
            faults.handle_broken(place, f'a row must be an object. Write {{"{text_column}": "..."}}')


def _array_items(pieces: Iterator[str], file: object) -> Iterator[tuple[str, Any]]:
    """Yield (place, item) for one JSON array, which is never held in memory as a whole."""
    decode = json.JSONDecoder().raw_decode
    text = next(pieces).lstrip()[1:]
    position = 0
    number = 1
    while True:
        try:
            start = _SEPARATORS.match(text, position).end()  # type: ignore[union-attr]
            if text.startswith("]", start):
                break
            item, position = decode(text, start)
        except (ValueError, RecursionError) as error:
            # The item may only be incomplete. Doubling the text keeps the time linear.
            text = text[position:]
            position = 0
            wanted = max(2 * len(text), PIECE_CHARACTERS) if len(text) <= LONGEST_LINE else 0
            earlier_size = len(text)
            while len(text) < wanted and (piece := next(pieces, "")):
                text += piece
            if len(text) == earlier_size:
                problem = getattr(error, "msg", "it is nested too deeply")
                raise CorpusError(
                    f"{file}, item {number}: the JSON is broken or too long ({problem}). Correct it."
                ) from None
            continue
        yield f"item {number}", item
        number += 1
    if any(map(str.strip, chain([text[start + 1 :]], pieces))):
        raise CorpusError(f"{file} goes on after its JSON array. Put an object on each line instead.")


def _json_values(lines: Iterator[str], file: object, faults: FaultHandler) -> Iterator[tuple[str, Any]]:
    """Yield (place, value) for JSON Lines, for an array on the first line, or for one object over many lines."""
    nonblank_lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for index, (number, line) in enumerate(nonblank_lines):
        # Only the first line can open an array, or a value that goes on for the rest of the file.
        is_array = index == 0 and line.lstrip().startswith("[")
        spans_file = index == 0 and line.strip() == "{"
        source = read_whole(chain([line], lines), file) if spans_file else line.rstrip()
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

        if is_array:
            yield from ((f"line {number}, item {item}", row) for item, row in enumerate(value, 1))
        else:
            yield f"line {number}", value


def parquet_rows(file: Path | InputFile) -> Rows:
    """Yield (place, row) for a Parquet file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with as_input(file).open() as stream:
            table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            batches = table.iter_batches(_PARQUET_ROWS_AT_ONCE, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, row in enumerate(rows, 1):
                yield f"row {number}", row
    except (pa.ArrowException, OSError, *DAMAGE) as error:
        raise CorpusError(f"{file} is not a whole Parquet file ({first_line(error)}). Copy it again.") from None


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


def documents_in(rows: Rows, text_column: str, reading: Reading) -> Iterator[Document]:
    """Yield a document for each row that has a text. Its other columns are the document's metadata.

    A row without an id gets one from the file's name and the row's number.
    Rows of JSON may differ in their columns, so a table is refused only if none of its first rows has `text_column`.
    """
    faults = reading.faults
    has_text_column = False
    other_columns: dict[str, None] = {}  # A dict keeps the columns in order, for the error that lists them.
    for number, (place, row) in enumerate(rows, 1):
        column = find_column(row, text_column)
        if column is not None:
            has_text_column = True
        if not has_text_column:
            other_columns.update(dict.fromkeys(row))
            if number == _ROWS_TO_FIND_TEXT_COLUMN:
                break

        text = row.get(column or text_column)
        id_column = find_column(row, "id") or "id"
        given_id = row.get(id_column)
        if text is None:
            faults.rows_without_text += 1
        elif isinstance(text, str):
            own_id = "" if given_id is None else str(plain_value(given_id)).strip()
            made_up_id = "" if own_id else f"{reading.name}:{number}"
            metadata = {
                plain_value(name): plain_value(value) for name, value in row.items() if name not in (column, id_column)
            }
            if "PROJECT GUTENBERG" in text[:_BOOK_HEADER]:
                lines, about_book = without_boilerplate(text.splitlines(keepends=True))
                text, metadata = "".join(lines), about_book | metadata
            yield reading.document(own_id or made_up_id, plain_value(text), made_up_id, metadata)
        else:
            faults.handle_broken(place, f'"{column}" holds {type(text).__name__}, not text. Name another --text-column')

    if faults.rows_without_text and not has_text_column:
        require_text_column(other_columns, text_column, faults.source)


def plain_value(value: Any) -> Any:
    """Return a cell as JSON can hold it. A date or a decimal becomes text, and NaN and bytes become None."""
    if isinstance(value, str):
        return _replace_lone_surrogates(value)
    if isinstance(value, list | dict) and "\\ud" in (written := json.dumps(value, default=str)):
        return json.loads(_replace_lone_surrogates(json.dumps(json.loads(written), ensure_ascii=False)))
    if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if isinstance(value, int | float | list | dict | None) else str(value)


def _replace_lone_surrogates(text: str) -> str:
    """Return the text with U+FFFD for each lone surrogate, which JSON can spell but no tokenizer or file takes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def find_column(names: Collection[str], wanted: str) -> str | None:
    """Return `wanted` if it is among `names`, or else a name that differs only in case or outer spaces, or None."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.casefold()), None)


def require_text_column(names: Collection[str], wanted: str, source: str) -> str:
    """Return the column `wanted` as `names` spells it. If it is missing, raise an error that lists the columns."""
    column = find_column(names, wanted)
    if column is None:
        suggestion = next((name for name in names if name.lower() in _LIKELY_TEXT_COLUMNS), "NAME")
        advice = "" if suggestion != "NAME" else " If it has no header, add one."
        raise CorpusError(
            f'{source} has no column "{wanted}". It has: {", ".join(names)[:300]}. Pass --text-column {suggestion}.'
            + advice
        )
    return column
