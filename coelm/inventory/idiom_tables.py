"""Reads a table of dictionary forms, such as en-idioms. Its first line names its columns. Only `form` is needed."""

import csv
from pathlib import Path

from coelm.errors import PatternError, did_you_mean
from coelm.inventory.constructions import Construction, Description
from coelm.patterns.dictionary_forms import KINDS, DictionaryForm
from coelm.storage.text import read_lines

_DIALECTS = {".tsv": {"delimiter": "\t", "quoting": csv.QUOTE_NONE}, ".csv": {}}


def is_idiom_table(path: Path) -> bool:
    return path.suffix.lower() in _DIALECTS and path.is_file() and "form" in _columns(path)


def read_idiom_table(path: Path) -> list[Construction]:
    """Return the table's constructions, with the longest forms first, so that they win a word from the shorter."""
    rows = _rows(path)
    columns = _columns(path)
    entries: dict[DictionaryForm, Description] = {}
    examples = {}
    names: dict[str, int] = {}
    for number, cells in enumerate(rows[1:], 2):
        if not any(map(str.strip, cells)):
            continue
        row = dict(zip(columns, map(str.strip, cells), strict=False))
        try:
            description = _description(row)
            form = DictionaryForm(description.title, description.kind)
        except PatternError as error:
            raise PatternError(f"{path}, row {number}: {error}") from None
        if names.setdefault(form.name, number) != number:
            raise PatternError(f'{path}, row {number}: row {names[form.name]} has "{form}" too. Remove one of them.')
        entries[form] = description
        examples[form] = (row["example"],) if row.get("example") else ()
    if not entries:
        raise PatternError(f"{path} has no forms. Write one in each row, such as: pull someone's leg")
    in_order = sorted(entries, key=lambda form: form.specificity, reverse=True)
    return [Construction(form, examples=examples[form], description=entries[form]) for form in in_order]


def _rows(path: Path) -> list[list[str]]:
    return list(csv.reader(read_lines(path), **_DIALECTS[path.suffix.lower()]))


def _columns(path: Path) -> list[str]:
    header = next(csv.reader(read_lines(path), **_DIALECTS[path.suffix.lower()]), [])
    return [name.strip().lower() for name in header]


def _description(row: dict[str, str]) -> Description:
    kind = row.get("kind", "").lower() or KINDS[0]
    if kind not in KINDS:
        raise PatternError(f'there is no kind "{kind}".{did_you_mean(kind, KINDS)} Choose from {", ".join(KINDS)}.')
    percentage = row.get("literal", "")
    if percentage and not (percentage.isdecimal() and int(percentage) <= 100):
        raise PatternError(f'literal is "{percentage}". Give a whole number from 0 to 100.')
    literal = int(percentage) / 100 if percentage else None
    return Description(row.get("form", ""), row.get("meaning", ""), kind=kind, literal=literal)
