"""The rows of a fine-tuning task, from the Hub or from a file in the Hub's layout or the task's own."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from coelm.corpus.faults import FaultHandler
from coelm.corpus.readers import Corpus, suffix
from coelm.corpus.tables import Rows, csv_rows, hub_rows, json_rows, parquet_rows
from coelm.errors import CorpusError
from coelm.storage.text import read_lines

_GLUE_NAMES = {"quality": "label", "score": "label", "#1 string": "sentence1", "#2 string": "sentence2"}
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_COLA_HEADER = ["source", "label", "mark", "sentence"]


def task_rows(source: str, first_field: str) -> Rows:
    """With the field names that the Hub has."""
    path, faults = Path(source), FaultHandler(source, skippable=False)
    if path.is_dir():
        raise CorpusError(f"{source} is a folder. Name one of its files.")
    if not Corpus(source).files:
        return hub_rows(source)
    match suffix(path):
        case ".json" | ".jsonl" | ".ndjson":
            return _unnested(json_rows(path, first_field, faults), faults)
        case ".csv":
            return csv_rows(path, first_field, faults)
        case ".parquet":
            return parquet_rows(path, first_field, faults, every_column=True)
        case _:
            return _conll(path, faults) if first_field == "tokens" else _glue(path, faults)


def _glue(path: Path, faults: FaultHandler) -> Rows:
    """GLUE's own files quote nothing, and CoLA's have no header. Only a cell that is wholly quoted is unquoted."""
    header: list[str] = []
    for number, line in enumerate(read_lines(path, faults.broken), 1):
        given = line.rstrip("\n").split("\t")
        cells = [found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell for cell in given]
        if not line.strip():
            continue
        if not header:
            header = [_GLUE_NAMES.get(name, name) for name in (cell.strip().lower() for cell in cells)]
            if len(cells) != len(_COLA_HEADER) or cells[1] not in ("0", "1"):
                continue
            header = _COLA_HEADER
        if len(cells) != len(header):
            faults.broken(f"line {number}", f"it has {len(cells)} cells between tabs, not {len(header)}. Mend it")
        yield f"line {number}", dict(zip(header, cells, strict=True))


def _conll(path: Path, faults: FaultHandler) -> Rows:
    """A word on each line, with its tag in the last column, and a blank line after a sentence."""
    lines = ((number, line.split()) for number, line in enumerate(read_lines(path, faults.broken), 1))
    for blank, group in groupby(lines, lambda item: item[1][:1] in ([], ["-DOCSTART-"])):
        if not blank:
            numbers, rows = zip(*group, strict=True)
            if short := [number for number, cells in zip(numbers, rows, strict=True) if len(cells) < 2]:
                faults.broken(f"line {short[0]}", "a word has no tag. Write one after it, such as O or B-PER")
            yield f"line {numbers[0]}", {"tokens": [row[0] for row in rows], "ner_tags": [row[-1] for row in rows]}


def _unnested(rows: Rows, faults: FaultHandler) -> Rows:
    """SQuAD's own file is one object of articles, paragraphs and questions."""
    for place, row in rows:
        if "data" not in row or "context" in row:
            yield place, row
            continue
        try:
            yield from ((f"question {number}", own) for number, own in enumerate(_questions(row["data"]), 1))
        except (KeyError, TypeError) as error:
            faults.broken(place, f"not SQuAD's layout ({error}). Nest paragraphs, qas and answers as it does")


def _questions(articles: Any) -> Iterator[dict[str, Any]]:
    for paragraph in (paragraph for article in articles for paragraph in article["paragraphs"]):
        for item in paragraph["qas"]:
            answers = {name: [answer[name] for answer in item["answers"]] for name in ("text", "answer_start")}
            yield {"question": item["question"], "context": paragraph["context"], "answers": answers}
