"""Reads the files in which a user gives a model something to do: minimal pairs, and prompts."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from coelm.errors import CorpusError
from coelm.progress import log
from coelm.reading.faults import FaultHandler
from coelm.reading.formats import TABLE_SUFFIXES, table_rows
from coelm.reading.tables import find_column, plain_value
from coelm.storage.inputs import InputFile, format_suffix
from coelm.storage.text import read_lines

_GOOD = ("good", "sentence_good")
_BAD = ("bad", "sentence_bad")
_GROUP = ("group", "UID")
"""The second name in each of these three is that of BLiMP's files."""


class Pair(NamedTuple):
    """A good text, and the bad ones that it should beat."""

    place: str
    """The file and the line, for messages."""
    id: Any
    group: str | None
    prefix: str
    good: str
    bad: dict[str, str]
    """Each bad text, by its column's name. The texts of a list are numbered, as in "bad 2"."""


def read_pairs(path: Path, bad_columns: Sequence[str] = ()) -> list[Pair]:
    """Return the minimal pairs in a table or in JSON Lines.

    The bad texts are in `bad_columns`, or else in the columns of text whose names begin with "bad", or else in all
    other columns of text.
    """
    rows = list(_rows(path))
    columns = list(dict.fromkeys(name for _, row in rows for name in row))
    good, group, prefix, id = (_first_column(columns, names) for names in (_GOOD, _GROUP, ["prefix"], ["id"]))
    if not good:
        raise CorpusError(f'{path} has no column "good". It has: {", ".join(columns)[:300]}. Rename one.')
    bad = [find_column(columns, name) or _refuse_column(path, name, columns) for name in bad_columns]
    of_text = [name for name in columns if name in _BAD or any(_is_wording(row.get(name)) for _, row in rows)]
    bad = bad or [name for name in of_text if name.strip().lower().startswith(_BAD)]
    if not bad:
        bad = [name for name in of_text if name not in (good, group, prefix, id)]
        if not bad:
            raise CorpusError(f'{path} has no column "bad". Add one, with the text that should be less likely.')
        log.warning(f'{path} has no column "bad", so these are taken as bad: {", ".join(bad)}. --bad names others.')

    pairs = []
    for number, (place, row) in enumerate(rows, 1):
        good_text = _text(row.get(good), good, place)
        bad_texts = dict(_bad_texts(row, bad, place))
        if not good_text or not bad_texts:
            raise CorpusError(f"{place}: a pair needs a good text and a bad one. Add the missing one.")
        group_name = None if row.get(group) in (None, "") else str(row[group]).strip()
        prefix_text = _text(row.get(prefix), prefix, place)
        if prefix_text:
            prefix_text += "\n" * row[prefix][len(row[prefix].rstrip()) :].count("\n")
        pairs.append(Pair(place, plain_value(row.get(id, number)), group_name, prefix_text, good_text, bad_texts))
    return pairs


def read_prompts(path: Path) -> list[dict[str, Any]]:
    """Return a row with a `prompt` for each line of a text file, or for each row of a table or of JSON Lines."""
    if format_suffix(path) not in TABLE_SUFFIXES:
        prompts = [{"prompt": line.replace("\xa0", " ").rstrip()} for line in read_lines(path) if line.strip()]
        if not prompts:
            raise CorpusError(f"{path} is empty. Write a prompt on each line.")
        return prompts
    prompts = []
    for place, row in _rows(path):
        column = _first_column(list(row), ("prompt", "text"))
        if not isinstance(row.get(column), str):
            raise CorpusError(f'{place}: there is no text under "prompt". Add one, or rename a column.')
        others = {name: plain_value(value) for name, value in row.items() if name != column}
        prompts.append({"prompt": row[column], **others})
    return prompts


def _rows(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if not path.exists():
        raise CorpusError(f"{path} does not exist. Name a file.")
    if format_suffix(path) not in TABLE_SUFFIXES:
        raise CorpusError(f"{path} is not a table. Name a file that ends in {', '.join(sorted(TABLE_SUFFIXES))}.")
    place = None
    for place, row in table_rows(InputFile(path), None, FaultHandler(str(path), suggest_skip_bad=False), None):
        yield f"{path}, {place}", row
    if place is None:
        raise CorpusError(f"{path} has no rows. Add some.")


def _first_column(columns: Sequence[str], names: Sequence[str]) -> str:
    """Return the first of the names that a column has, as the column spells it, or "" if there is none."""
    return next(filter(None, (find_column(columns, name) for name in names)), "")


def _refuse_column(path: Path, name: str, columns: Sequence[str]) -> str:
    raise CorpusError(f'{path} has no column "{name}". It has: {", ".join(columns)[:300]}. Correct --bad.')


def _is_wording(value: Any) -> bool:
    """Return whether a cell holds words, or a list or a mapping of them. A rating or a score does not."""
    if isinstance(value, list | dict):
        return any(map(_is_wording, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and any(map(str.isalpha, value))


def _bad_texts(row: Mapping[str, Any], columns: Sequence[str], place: str) -> Iterator[tuple[str, str]]:
    for column in columns:
        value = row.get(column)
        if isinstance(value, list):
            value = {f"{column} {number}": text for number, text in enumerate(value, 1)}
        for name, cell in value.items() if isinstance(value, dict) else [(column, value)]:
            if text := _text(cell, column, place):
                yield name.strip(), text


def _text(value: Any, column: str, place: str) -> str:
    if not isinstance(value, str | None):
        raise CorpusError(f'{place}: "{column}" holds {type(value).__name__}, not text. Correct it.')
    return (value or "").replace("\xa0", " ").strip()  # Text that was copied from a page has no-break spaces.
