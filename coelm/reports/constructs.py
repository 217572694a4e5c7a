"""Writes the constructs of a corpus in the formats of `coelm match`."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from coelm.inventory.constructions import Construct, highlight_as_html, split_at_constructs
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import TaggedCorpus
from coelm.reading.documents import Document
from coelm.reading.options import renamed
from coelm.reports.conllu import as_conllu
from coelm.reports.data_formats import as_csv_with_metadata
from coelm.reports.terminal import printable
from coelm.words.table import Needs


class _Piece(NamedTuple):
    """A document, or a piece of a long one, with its constructs."""

    document: Document
    constructs: list[Construct]
    earlier_words: int
    """The number of words in the earlier pieces of the same document."""

    def rows(self) -> Iterator[tuple[str, str, int, int, int, int]]:
        """Yield each construct's pattern, text, start, end, first word and end word, counted in the whole document."""
        offset = self.document.offset
        for construct in self.constructs:
            first_word, end_word = construct.words
            characters = (offset + construct.start, offset + construct.end)
            yield (
                construct.pattern,
                construct.text,
                *characters,
                self.earlier_words + first_word,
                self.earlier_words + end_word,
            )


def slot_fields(construct: Construct, earlier_words: int) -> list[dict[str, Any]]:
    """Return a construct's slots as the data formats give them, with `earlier_words` added to each word's index."""
    return [
        {
            "name": slot.name,
            "text": slot.text,
            "lemma": slot.lemma,
            "words": [earlier_words + word for word in slot.words],
            "fixed": slot.fixed,
        }
        for slot in construct.slots
    ]


MarkedDocuments = Iterable[tuple[Document, Iterator[_Piece]]]
"""Each whole document with its pieces."""

_PARAGRAPH_BREAK = re.compile(r"\s*\n\s*\n\s*")


def format_constructs(
    corpus: TaggedCorpus,
    inventory: Inventory,
    format: str,
    everything: bool = False,
    colour: bool = False,
    slots: bool = False,
) -> Iterator[str]:
    """Find the inventory's constructs as the corpus is read, and yield the output piece by piece.

    `format` is "text", "html", "csv", "jsonl" or "conllu". Of constructs that overlap, the first two show only one,
    unless `everything` is set. With `slots`, the other three also give what fills each slot.
    """
    if format == "conllu":
        return as_conllu(corpus, inventory, slots)
    documents = _with_constructs(corpus, inventory, slots)
    if format == "html":
        return _as_html(documents, inventory, everything)
    if format == "csv":
        return _as_csv(documents, slots, inventory.needs == Needs.TREES, any(entry.name for entry in inventory))
    if format == "jsonl":
        return _as_jsonl(documents, slots)
    return _as_list(documents) if everything else _as_marked_text(documents, colour)


def _with_constructs(corpus: TaggedCorpus, inventory: Inventory, slots: bool) -> MarkedDocuments:

    def marked_pieces() -> Iterator[tuple[int, _Piece]]:
        document_number = 0
        earlier_words = 0
        for batch, tagged in corpus:
            word_counts = np.diff(tagged.words.documents).tolist()
            for piece, constructs, words in zip(
                batch, inventory.constructs(batch, tagged, slots), word_counts, strict=True
            ):
                if not piece.offset:
                    document_number += 1
                    earlier_words = 0
                yield document_number, _Piece(piece, constructs, earlier_words)
                earlier_words += words

    for _, numbered in groupby(marked_pieces(), key=itemgetter(0)):
        pieces = map(itemgetter(1), numbered)
        first = next(pieces)
        yield first.document.whole or first.document, chain([first], pieces)


def _as_marked_text(documents: MarkedDocuments, colour: bool) -> Iterator[str]:
    """Yield each document that has constructs, marked like this: Oh, [give me a break]{give PRON a break}."""
    mark = "\x1b[1;4m{}\x1b[0m\x1b[36m{{{}}}\x1b[0m" if colour else "[{}]{{{}}}"
    for document, pieces in documents:
        heading = f"# {printable(document.id)}\n"
        unmarked = ""  # This waits for the next construct, since a document without any is left out.
        for piece, constructs, _ in pieces:
            parts = []
            for text, pattern in split_at_constructs(piece.text, constructs):
                if not pattern:
                    unmarked += text
                    continue
                before = (
                    heading + _paragraphs_as_lines(unmarked).lstrip() if heading else _paragraphs_as_lines(unmarked)
                )
                parts.append(before + mark.format(printable(text), printable(pattern)))
                heading = unmarked = ""
            yield "".join(parts)
        if not heading:
            yield f"{_paragraphs_as_lines(unmarked).rstrip()}\n\n"


def _paragraphs_as_lines(text: str) -> str:
    return "\n".join(map(printable, _PARAGRAPH_BREAK.split(text)))


def _as_list(documents: MarkedDocuments) -> Iterator[str]:
    """Yield a heading for each document that has constructs, and a line with each one's offset, pattern and text."""
    for document, pieces in documents:
        heading = f"# {printable(document.id)}\n"
        for piece in pieces:
            width = max((len(construct.label) for construct in piece.constructs), default=0)
            for construct in piece.constructs:
                start = piece.document.offset + construct.start
                yield f"{heading}{start:>8}  {printable(construct.label):{width}}  {printable(construct.text)}\n"
                heading = ""


def _as_jsonl(documents: MarkedDocuments, slots: bool) -> Iterator[str]:
    """Yield a line of JSON for every document, even for one without constructs. The line is written piece by piece."""
    for document, pieces in documents:
        yield f'{{"id": {json.dumps(document.id)}, "constructs": ['
        separator = ""
        for piece in pieces:
            rows: list[dict[str, Any]] = [
                {"pattern": pattern, "text": text, "start": start, "end": end, "words": words}
                for pattern, text, start, end, *words in piece.rows()
            ]
            for row, construct in zip(rows, piece.constructs, strict=True):
                if construct.name:
                    row["name"] = construct.name
                if construct.head is not None:
                    row["head"] = piece.earlier_words + construct.head
                if slots:
                    row["slots"] = slot_fields(construct, piece.earlier_words)
            if rows:
                yield separator + json.dumps(rows)[1:-1]
                separator = ", "
        metadata = renamed(document.metadata, ("id", "constructs"))
        yield f"], {json.dumps(metadata, default=str)[1:]}\n" if metadata else "]}\n"


def _as_csv(documents: MarkedDocuments, slots: bool, heads: bool, names: bool) -> Iterator[str]:
    """Yield a header, and then a row for each construct. It may have its name, its head, and its slots as JSON."""

    def rows(piece: _Piece) -> Iterator[list[Any]]:
        for fields, construct in zip(piece.rows(), piece.constructs, strict=True):
            row = [piece.document.id, *fields]
            if names:
                row.append(construct.name)
            if heads:
                row.append(None if construct.head is None else piece.earlier_words + construct.head)
            if slots:
                row.append(json.dumps(slot_fields(construct, piece.earlier_words), ensure_ascii=False))
            yield row

    columns = ["id", "pattern", "text", "start", "end", "first_word", "end_word"]
    columns += ["name"] * names + ["head"] * heads + ["slots"] * slots
    groups = ((list(rows(piece)), document.metadata) for document, pieces in documents for piece in pieces)
    return as_csv_with_metadata(groups, columns)


def _as_html(documents: MarkedDocuments, inventory: Inventory, everything: bool) -> Iterator[str]:
    """Yield a page in pieces, so that a large corpus is never held in memory."""
    from coelm.reports.pages import page_template  # The other formats need not wait for jinja2.

    sections = (
        (
            None if piece.offset else piece.id,
            piece.text,
            highlight_as_html(piece.text, constructs),
            constructs,
            [inventory[label] for label in dict.fromkeys(construct.label for construct in constructs)],
        )
        for _, pieces in documents
        for piece, constructs, _ in pieces
    )
    return page_template("constructs").generate(documents=sections, everything=everything)
