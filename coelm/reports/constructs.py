"""Writes the constructs of a corpus in the formats of `coelm match`."""

import json
import re
from collections.abc import Iterable, Iterator

from coelm.corpus.documents import Document
from coelm.grammar.constructions import Construct, highlight_as_html, split_at_constructs
from coelm.grammar.inventory import Inventory
from coelm.parsing.taggers import TaggedCorpus
from coelm.reports.conllu import as_conllu
from coelm.reports.data_formats import as_csv
from coelm.reports.terminal import printable

MarkedDocuments = Iterable[tuple[Document, list[Construct]]]
"""Each document with its constructs."""

_PARAGRAPH_BREAK = re.compile(r"\s*\n\s*\n\s*")


def format_constructs(
    corpus: TaggedCorpus, inventory: Inventory, format: str, everything: bool = False, colour: bool = False
) -> Iterator[str]:
    """Find the inventory's constructs as the corpus is read, and yield the output piece by piece.

    `format` is "text", "html", "csv", "jsonl" or "conllu". Of constructs that overlap, the first two show only one,
    unless `everything` is set.
    """
    if format == "conllu":
        return (
            line for batch, tagged in corpus for line in as_conllu(batch, tagged, inventory.constructs(batch, tagged))
        )
    documents = _with_constructs(corpus, inventory)
    if format == "html":
        return _as_html(documents, everything)
    if format == "csv":
        return _as_csv(documents)
    if format == "jsonl":
        return _as_jsonl(documents)
    return _as_list(documents) if everything else _as_marked_text(documents, colour)


def _with_constructs(corpus: TaggedCorpus, inventory: Inventory) -> MarkedDocuments:
    for batch, tagged in corpus:
        yield from zip(batch, inventory.constructs(batch, tagged), strict=True)


def _as_marked_text(documents: MarkedDocuments, colour: bool) -> Iterator[str]:
    """Yield each document that has constructs, marked like this: Oh, [give me a break]{give PRON a break}."""
    mark = "\x1b[1;4m{}\x1b[0m\x1b[36m{{{}}}\x1b[0m" if colour else "[{}]{{{}}}"
    for document, constructs in documents:
        if not constructs:
            continue
        pieces = []
        for text, pattern in split_at_constructs(document.text, constructs):
            if pattern:
                pieces.append(mark.format(printable(text), printable(pattern)))
            else:
                pieces.append("\n".join(map(printable, _PARAGRAPH_BREAK.split(text))))
        yield f"# {printable(document.id)}\n{''.join(pieces).strip()}\n\n"


def _as_list(documents: MarkedDocuments) -> Iterator[str]:
    """Yield a heading for each document that has constructs, and a line with each one's offset, pattern and text."""
    for document, constructs in documents:
        if not constructs:
            continue
        width = max(len(construct.pattern) for construct in constructs)
        yield f"# {printable(document.id)}\n"
        for construct in constructs:
            yield f"{construct.start:>8}  {printable(construct.pattern):{width}}  {printable(construct.text)}\n"


def _as_jsonl(documents: MarkedDocuments) -> Iterator[str]:
    """Yield a line of JSON for every document, even for one without constructs."""
    for document, constructs in documents:
        rows = [
            {
                "pattern": construct.pattern,
                "text": construct.text,
                "start": construct.start,
                "end": construct.end,
                "words": construct.words,
            }
            for construct in constructs
        ]
        yield json.dumps({"id": document.id, "constructs": rows}) + "\n"


def _as_csv(documents: MarkedDocuments) -> Iterator[str]:
    """Yield a header, and then a row for each construct."""
    yield "id,pattern,text,start,end,first_word,end_word\n"
    for document, constructs in documents:
        yield as_csv(
            (document.id, construct.pattern, construct.text, construct.start, construct.end, *construct.words)
            for construct in constructs
        )


def _as_html(documents: MarkedDocuments, everything: bool) -> Iterator[str]:
    """Yield a page in pieces, so that a large corpus is never held in memory."""
    from coelm.reports.pages import page_template  # The other formats need not wait for jinja2.

    sections = (
        (document.id, highlight_as_html(document.text, constructs), constructs if everything else [])
        for document, constructs in documents
    )
    return page_template("constructs").generate(documents=sections)
