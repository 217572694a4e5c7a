"""Reads the raw rows of a fine-tuning task: from the Hub, or from a file in the Hub's layout or the task's own."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.reading.delimited import csv_rows
from coelm.reading.faults import FaultHandler
from coelm.reading.sources import Source
from coelm.reading.tables import Rows, hub_rows, json_rows, parquet_rows
from coelm.storage.inputs import format_suffix
from coelm.storage.text import read_lines

_HUB_NAMES = {"quality": "label", "score": "label", "#1 string": "sentence1", "#2 string": "sentence2"}
"""The Hub's name for each column that GLUE's own files call something else."""

_COLA_HEADER = ["source", "label", "mark", "sentence"]
"""The columns of CoLA's own files, which have no header."""

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def task_rows(source: str, first_field: str) -> Rows:
    """Return an iterator of (place, row) for a file or a Hub dataset. A row's fields have the Hub's names.

    `first_field` is the name of the task's first input. A plain text file is read as CoNLL-2003 if that name is
    "tokens", and otherwise as one of GLUE's own files.
    """
    path = Path(source)
    if path.is_dir():
        raise CorpusError(f"{source} is a folder. Name one of its files.")
    if not Source(source).files:
        return hub_rows(source)

    faults = FaultHandler(source, suggest_skip_bad=False)
    match format_suffix(path):
        case ".json" | ".jsonl" | ".ndjson":
            return _with_squad_flattened(json_rows(path, first_field, faults), faults)
        case ".csv":
            return csv_rows(path, first_field, faults)
        case ".parquet":
            return parquet_rows(path)
        case _:
            return _conll_rows(path, faults) if first_field == "tokens" else _glue_rows(path, faults)


def _glue_rows(path: Path, faults: FaultHandler) -> Rows:
    """Yield (place, row) for each line of data in one of GLUE's own tab-separated files."""
    header: list[str] = []
    for number, line in enumerate(read_lines(path, faults.handle_broken), 1):
        if not line.strip():
            continue
        cells = [_unquoted(cell) for cell in line.rstrip("\n").split("\t")]
        if not header:
            is_cola_row = len(cells) == len(_COLA_HEADER) and cells[1] in ("0", "1")
            if is_cola_row:
                header = _COLA_HEADER
            else:
                names = [cell.strip().lower() for cell in cells]
                header = [_HUB_NAMES.get(name, name) for name in names]
                continue
        if len(cells) != len(header):
            problem = f"it has {len(cells)} cells between tabs, not {len(header)}. Write one cell for each column"
            faults.handle_broken(f"line {number}", problem)
        yield f"line {number}", dict(zip(header, cells, strict=True))


def _unquoted(cell: str) -> str:
    """Return a cell without the quoting that a spreadsheet adds.

    GLUE's own files quote nothing, and their sentences have stray quotes. So only a wholly quoted cell is changed.
    """
    match = _QUOTED_CELL.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _conll_rows(path: Path, faults: FaultHandler) -> Rows:
    """Yield (place, row) for each sentence of a file in CoNLL-2003's layout.

    Each line has a word in its first column and the word's tag in its last. A blank line ends a sentence.
    """

    def is_separator(numbered_line: tuple[int, list[str]]) -> bool:
        _, cells = numbered_line
        return not cells or cells[0] == "-DOCSTART-"

    lines = ((number, line.split()) for number, line in enumerate(read_lines(path, faults.handle_broken), 1))
    for separates, group in groupby(lines, is_separator):
        if separates:
            continue
        sentence = list(group)
        for number, cells in sentence:
            if len(cells) < 2:
                faults.handle_broken(f"line {number}", "a word has no tag. Write one after it, such as O or B-PER")
        first_number, _ = sentence[0]
        words = [cells[0] for _, cells in sentence]
        tags = [cells[-1] for _, cells in sentence]
        yield f"line {first_number}", {"tokens": words, "ner_tags": tags}


def _with_squad_flattened(rows: Rows, faults: FaultHandler) -> Rows:
    """Yield the rows as they are, except that SQuAD's own file, which is one nested object, gives one per question."""
    for place, row in rows:
        if "data" not in row or "context" in row:
            yield place, row
            continue
        try:
            for number, question in enumerate(_squad_questions(row["data"]), 1):
                yield f"question {number}", question
        except (KeyError, TypeError) as error:
            faults.handle_broken(place, f"not SQuAD's layout ({error}). Nest paragraphs, qas and answers as it does")


def _squad_questions(articles: Any) -> Iterator[dict[str, Any]]:
    """Yield a row in the Hub's layout for each question about SQuAD's articles."""
    for article in articles:
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                answers = {
                    "text": [answer["text"] for answer in question["answers"]],
                    "answer_start": [answer["answer_start"] for answer in question["answers"]],
                }
                yield {"question": question["question"], "context": paragraph["context"], "answers": answers}
