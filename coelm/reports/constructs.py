"""Writes the constructs of a corpus in the formats of `coelm match`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, pairwise
from json.encoder import encode_basestring_ascii as quoted
from operator import itemgetter
from typing import Any

import numpy as np

from coelm.inventory.inventory import Inventory
from coelm.inventory.marking import highlight_as_html, split_at_hits
from coelm.matching.hits import Hit, Hits
from coelm.reading.documents import Document
from coelm.reading.options import renamed
from coelm.reports.conllu import as_conllu
from coelm.reports.data_formats import as_csv_with_metadata
from coelm.reports.terminal import printable
from coelm.reports.text_columns import Cells, Lines
from coelm.words.layout import join_texts

MarkedDocuments = Iterable[tuple[Document, Iterator[tuple[Document, list[Hit]]]]]
"""Each whole document, with its pieces and the hits in each."""

_PARAGRAPH_BREAK = re.compile(r"\s*\n\s*\n\s*")


def format_constructs(
    found: Iterable[Hits],
    inventory: Inventory,
    format: str,
    everything: bool = False,
    colour: bool = False,
    slots: bool = False,
) -> Iterator[str]:
    """Yield the output for an inventory's hits piece by piece, as they are found.

    `format` is "text", "html", "csv", "jsonl" or "conllu". Of constructs that overlap, the first two show only one,
    unless `everything` is set. With `slots`, the other three also give what fills each slot.
    """
    if format == "conllu":
        return as_conllu(found, slots)
    if format == "csv":
        return as_csv_with_metadata(construct_rows(found, inventory, slots), construct_columns(inventory, slots))
    if format == "jsonl":
        return _as_jsonl(found, inventory, slots)
    documents = _by_document(found)
    if format == "html":
        return _as_html(documents, inventory, everything)
    return _as_list(documents) if everything else _as_marked_text(documents, colour)


def construct_columns(inventory: Inventory, slots: bool) -> list[str]:
    """Return the columns of a table of constructs. It has names and heads if the inventory can give any."""
    has = {
        "name": any(entry.name for entry in inventory),
        "head": any(entry.form.reads_tree for entry in inventory),
        "slots": slots,
    }
    return ["id", "pattern", "text", "start", "end", "first_word", "end_word", *filter(has.get, has)]


def construct_rows(
    found: Iterable[Hits], inventory: Inventory, slots: bool
) -> Iterator[tuple[list[list[Any]], Mapping[str, Any]]]:
    """Yield the rows of each document or piece, with its metadata. The slots are a cell of JSON."""
    columns = construct_columns(inventory, slots)
    attributes = [name for name in ("name", "head") if name in columns]

    def row(hit: Hit) -> list[Any]:
        cells = [hit.document.id, hit.pattern, hit.text, hit.start, hit.end, *hit.words]
        cells += [getattr(hit, name) for name in attributes]
        return [*cells, json.dumps(slot_fields(hit), ensure_ascii=False)] if slots else cells

    for hits in found:
        for piece, own in zip(hits.documents, hits.by_document(), strict=True):
            yield list(map(row, own)), piece.metadata


def construct_fields(hit: Hit) -> dict[str, Any]:
    """Return the fields that every construct has in JSON."""
    return {"pattern": hit.pattern, "text": hit.text, "start": hit.start, "end": hit.end, "words": hit.words}


def slot_fields(hit: Hit) -> list[dict[str, Any]]:
    """Return a construct's slots as the data formats give them."""
    return [
        {"name": slot.name, "text": slot.text, "lemma": slot.lemma, "words": slot.words, "fixed": slot.fixed}
        for slot in hit.slots
    ]


def _by_document(found: Iterable[Hits]) -> MarkedDocuments:
    numbered = (row for hits in found for row in zip(hits.numbers, hits.documents, hits.by_document(), strict=True))
    for _, rows in groupby(numbered, key=itemgetter(0)):
        pieces = ((piece, own) for _, piece, own in rows)
        first, first_hits = next(pieces)
        yield first.whole or first, chain([(first, first_hits)], pieces)


def _as_marked_text(documents: MarkedDocuments, colour: bool) -> Iterator[str]:
    """Yield each document that has constructs, marked like this: Oh, [give me a break]{give PRON a break}."""
    mark = "\x1b[1;4m{}\x1b[0m\x1b[36m{{{}}}\x1b[0m" if colour else "[{}]{{{}}}"
    for document, pieces in documents:
        heading = f"# {printable(document.id)}\n"
        unmarked = ""  # This waits for the next construct, since a document without any is left out.
        for piece, hits in pieces:
            parts = []
            for text, pattern in split_at_hits(piece.text, hits, piece.offset):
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
        for _, hits in pieces:
            width = max((len(hit.label) for hit in hits), default=0)
            for hit in hits:
                yield f"{heading}{hit.start:>8}  {printable(hit.label):{width}}  {printable(hit.text)}\n"
                heading = ""


def _as_jsonl(found: Iterable[Hits], inventory: Inventory, slots: bool) -> Iterator[str]:
    """Yield a line of JSON for every document, even for one without constructs. The line is written piece by piece."""
    openings = Cells.of([f', {{"pattern": {quoted(each.pattern)}, "text": "' for each in inventory])
    names = Cells.of([f'], "name": {quoted(each.name)}' if each.name else "]" for each in inventory])
    reads_tree = np.array([each.form.reads_tree for each in inventory], bool)

    def pieces(hits: Hits) -> Iterator[tuple[int, Document, str]]:
        """Yield the constructs of each piece, each of which comes after a comma."""
        bounds = hits.starts.searchsorted(hits.table.words.documents)
        text, text_origins = join_texts([piece.text for piece in hits.documents])
        shifts = np.repeat(text_origins - [piece.offset for piece in hits.documents], np.diff(bounds))
        origins = np.repeat(hits.origins, np.diff(bounds))
        starts, ends = hits.offsets[0][hits.starts], hits.offsets[1][hits.ends - 1]
        has_head = reads_tree[hits.ids]
        lines = Lines(
            len(hits),
            *(openings[hits.ids], Cells.in_json(text, starts + shifts, ends + shifts)),
            *('", "start": ', Cells.of_numbers(starts), ', "end": ', Cells.of_numbers(ends)),
            *(', "words": [', Cells.of_numbers(hits.starts - origins), ", ", Cells.of_numbers(hits.ends - origins)),
            names[hits.ids],
            Cells.of(["", ', "head": '])[has_head.astype(int)],
            Cells.of_numbers(has_head * (hits.heads - origins)).only_where(has_head),
            Cells.of([f', "slots": {json.dumps(slot_fields(hit))}}}' for hit in hits]) if slots else "}",
        )
        for number, piece, rows in zip(hits.numbers, hits.documents, pairwise(bounds.tolist()), strict=True):
            yield number, piece.whole or piece, lines.between(*rows)

    for _, own in groupby(chain.from_iterable(map(pieces, found)), key=itemgetter(0)):
        _, document, first = next(own)
        yield f'{{"id": {json.dumps(document.id)}, "constructs": ['
        for number, constructs in enumerate(filter(None, chain([first], (piece for *_, piece in own)))):
            yield constructs if number else constructs.removeprefix(", ")
        metadata = renamed(document.metadata, ("id", "constructs"))
        yield f"], {json.dumps(metadata, default=str)[1:]}\n" if metadata else "]}\n"


def _as_html(documents: MarkedDocuments, inventory: Inventory, everything: bool) -> Iterator[str]:
    """Yield a page in pieces, so that a large corpus is never held in memory."""
    from coelm.reports.pages import page_template  # The other formats need not wait for jinja2.

    sections = (
        (
            piece,
            highlight_as_html(piece.text, hits, piece.offset),
            hits,
            [inventory[label] for label in dict.fromkeys(hit.label for hit in hits)],
        )
        for _, pieces in documents
        for piece, hits in pieces
    )
    return page_template("constructs").generate(documents=sections, everything=everything)
