"""Constructs in the formats of `coelm match`. Each format turns documents and their constructs into text."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

from coelm.corpus.documents import Document
from coelm.grammar.constructions import Construct
from coelm.reports.summary import printable

Found = Iterable[tuple[Document, list[Construct]]]


def as_text(found: Found) -> Iterator[str]:
    for document, constructs in found:
        if constructs:
            width = max(len(construct.pattern) for construct in constructs)
            yield f"{printable(document.id)}\n"
            yield from (f"{c.start:>8}  {printable(c.pattern):{width}}  {printable(c.text)}\n" for c in constructs)


def as_jsonl(found: Found) -> Iterator[str]:
    for document, constructs in found:
        yield (json.dumps({"id": document.id, "constructs": [asdict(construct) for construct in constructs]}) + "\n")


def as_csv(found: Found) -> Iterator[str]:
    yield "id,pattern,text,start,end,first_word,end_word\n"
    for document, constructs in found:
        lines = io.StringIO()
        rows = ((*map(_inert, (document.id, c.pattern, c.text)), c.start, c.end, *c.words) for c in constructs)
        csv.writer(lines, lineterminator="\n").writerows(rows)
        yield lines.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def as_html(found: Found) -> Iterator[str]:
    from coelm.reports.pages import templates

    documents = ((document.id, _stretches(document.text, constructs), constructs) for document, constructs in found)
    return templates().get_template("constructs.html.jinja").generate(documents=documents)


def _stretches(text: str, constructs: list[Construct]) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with a pattern or none. Of constructs that overlap, the first and longest shows."""
    position = 0
    for construct in sorted(constructs, key=lambda construct: (construct.start, -construct.end)):
        if construct.start >= position:
            yield text[position : construct.start], ""
            yield construct.text, construct.pattern
            position = construct.end
    yield text[position:], ""


FORMATS: dict[str, Callable[[Found], Iterator[str]]] = {
    "text": as_text,
    "jsonl": as_jsonl,
    "csv": as_csv,
    "html": as_html,
}
