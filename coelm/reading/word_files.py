"""Reads the prose of a Word document (.docx), which is a zip archive of XML files."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from coelm.errors import CorpusError
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.reading.prose import read_plain_text
from coelm.reading.xml_events import Event, events_of
from coelm.storage.inputs import InputFile

_NOTES = re.compile(r"word/(foot|end)notes\d*\.xml")
_PROPERTIES = {"title": "title", "creator": "author", "subject": "subject", "language": "language"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = ("del", "moveFrom", "Fallback", "pPr")
"""Deleted and moved text, the second copy of a text box, and a paragraph's formatting."""


def read_word_file(file: InputFile, reading: Reading) -> Iterator[Document]:
    """Yield the document's paragraphs and then its notes, with tracked changes accepted."""
    parts = file.parts()
    relations = (event.attributes for event in events_of(parts.get("_rels/.rels")))
    main_parts = (each.get("Target", "") for each in relations if each.get("Type", "").endswith("/officeDocument"))
    main_part = next(main_parts, "word/document.xml").lstrip("/")
    if main_part not in parts:
        raise CorpusError(f"{file} is not a Word document. Save it as .docx or as text.")

    metadata = {
        _PROPERTIES[element.value]: text.value
        for element, text in pairwise(events_of(parts.get("docProps/core.xml")))
        if element.kind == "start" and element.value in _PROPERTIES and text.kind == "text"
    }
    names = [main_part, *sorted(filter(_NOTES.fullmatch, parts), reverse=True)]
    return read_plain_text(
        chain.from_iterable(_paragraphs(events_of(parts[name])) for name in names), reading, metadata
    )


def _paragraphs(events: Iterator[Event]) -> Iterator[str]:
    """Yield the text of each paragraph, and the blank lines between them."""
    open_paragraphs = [""]  # A text box puts paragraphs inside another.
    skipped_depth = 0
    in_text = False
    for kind, value, _ in events:
        if kind == "text":
            if in_text:
                open_paragraphs[-1] += value
        elif value in _NOT_TEXT:
            skipped_depth += 1 if kind == "start" else -1
        elif not skipped_depth:
            in_text = kind == "start" and value == "t"
            if kind == "start" and value == "p":
                open_paragraphs.append("")
            elif kind == "start":
                open_paragraphs[-1] += _CHARACTERS.get(value, "")
            elif value == "p" and (text := open_paragraphs.pop().strip()):
                yield from (f"{text}\n", "\n")
