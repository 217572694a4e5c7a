"""Reads a table of dictionary forms, such as en-idioms. Its first line names its columns. Only `form` is needed."""

import re
from itertools import islice
from pathlib import Path

from coelm.errors import PatternError, did_you_mean
from coelm.inventory.constructions import Construction, Description
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.patterns.form_tokens import KINDS
from coelm.reading.faults import FaultHandler
from coelm.reading.formats import table_rows
from coelm.storage.inputs import InputFile
from coelm.storage.text import read_lines

_HEADER = re.compile(r'(^|[,;\t])[ "]*form[ "]*([,;\t]|$)', re.IGNORECASE)


def is_idiom_table(path: Path) -> bool:
    """Return whether a file is a workbook, or a CSV or TSV file whose header has `form`. Others hold patterns."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx") or not path.is_file():
        return False
    return suffix == ".xlsx" or any(_HEADER.search(line) for line in islice(read_lines(path), 5))


def read_idiom_table(path: Path) -> list[Construction]:
    """Return the table's constructions, with the longest forms first, so that they win a word from the shorter."""
    entries: dict[DictionaryForm, Description] = {}
    examples = {}
    names: dict[str, str] = {}
    for place, cells in table_rows(InputFile(path), "form", FaultHandler(str(path), suggest_skip_bad=False), None):
        row = {name.strip().lower(): str(value).strip() for name, value in cells.items() if value is not None}
        if not any(row.values()):
            continue
        try:
            description = _description(row)
            form = DictionaryForm(description.title, description.kind)
        except PatternError as error:
            raise PatternError(f"{path}, {place}: {error}") from None
        if names.setdefault(form.name, place) != place:
            raise PatternError(f'{path}, {place}: {names[form.name]} has "{form}" too. Remove one of them.')
        entries[form] = description
        examples[form] = (row["example"],) if row.get("example") else ()
    if not entries:
        raise PatternError(f"{path} has no forms. Write one in each row, such as: pull someone's leg")
    in_order = sorted(entries, key=lambda form: form.specificity, reverse=True)
    return [Construction(form, examples=examples[form], description=entries[form]) for form in in_order]


def _description(row: dict[str, str]) -> Description:
    kind = row.get("kind", "").lower() or KINDS[0]
    if kind not in KINDS:
        raise PatternError(f'there is no kind "{kind}".{did_you_mean(kind, KINDS)} Choose from {", ".join(KINDS)}.')
    percentage = row.get("literal", "")
    if percentage and not (percentage.isdecimal() and int(percentage) <= 100):
        raise PatternError(f'literal is "{percentage}". Give a whole number from 0 to 100.')
    literal = int(percentage) / 100 if percentage else None
    return Description(row.get("form", ""), row.get("meaning", ""), kind=kind, literal=literal)
