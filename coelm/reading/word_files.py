"""Reads the prose of a Word document (.docx), which is a zip archive of XML files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

from coelm.errors import CorpusError
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.reading.prose import read_plain_text
from coelm.reading.xml_events import Event, xml_events
from coelm.storage.inputs import InputFile
from coelm.storage.text import read_pieces

_TEXT_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES = {"title": "title", "creator": "author", "subject": "subject", "language": "language"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = ("del", "moveFrom", "Fallback", "pPr")
"""Deleted and moved text, the second copy of a text box, and a paragraph's formatting."""


def read_word_file(file: InputFile, reading: Reading) -> Iterator[Document]:
    """Yield the document's paragraphs and then its notes, with tracked changes accepted."""
    parts = {part.member: part for part in replace(file, encoding=None).members()}
    if _TEXT_PARTS[0] not in parts:
        raise CorpusError(f"{file} is not a Word document. Save it as .docx or as text.")

    def events(name: str) -> Iterator[Event]:
        return xml_events(read_pieces(parts[name]), str(parts[name])) if name in parts else iter(())

    metadata = {
        _PROPERTIES[element.value]: text.value
        for element, text in pairwise(events("docProps/core.xml"))
        if element.kind == "start" and element.value in _PROPERTIES and text.kind == "text"
    }
    return read_plain_text(chain.from_iterable(_paragraphs(events(name)) for name in _TEXT_PARTS), reading, metadata)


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
