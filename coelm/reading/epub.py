"""Reads an EPUB, which is a zip archive of HTML pages, in the order of its spine."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from urllib.parse import unquote

from coelm.errors import CorpusError
from coelm.reading.documents import Document
from coelm.reading.html_pages import Page
from coelm.reading.options import Reading
from coelm.reading.prose import read_plain_text
from coelm.reading.xml_events import Event, events_of
from coelm.storage.inputs import InputFile
from coelm.storage.text import read_pieces

_EMPTY_ELEMENT = re.compile(r"<(title|script|style)\b[^<>]*/>")
_PROPERTIES = {"title": "title", "creator": "author", "date": "date", "language": "language"}


def read_epub(file: InputFile, reading: Reading) -> Iterator[Document]:
    """Yield the book's text. Its table of contents is left out."""
    parts = file.parts()

    def part(name: str) -> InputFile:
        if name not in parts:
            raise CorpusError(f"{file} is not a whole EPUB, since it lacks {name}. Copy it again.")
        return parts[name]

    root_files = _starts(list(events_of(part("META-INF/container.xml"))), "rootfile")
    package = next((each.get("full-path", "") for each in root_files), "content.opf")
    events = list(events_of(part(package)))
    items = {item.get("id"): item for item in _starts(events, "item")}
    spine = (items.get(each.get("idref"), {}) for each in _starts(events, "itemref"))
    addresses = (unquote(item.get("href", "")) for item in spine if "nav" not in item.get("properties", "").split())
    pages = dict.fromkeys(posixpath.normpath(posixpath.join(posixpath.dirname(package), each)) for each in addresses)

    protected = _starts(list(events_of(parts.get("META-INF/encryption.xml"))), "CipherReference")
    if any(unquote(each.get("URI", "")) in pages for each in protected):
        raise CorpusError(f"{file} is protected against copying. Name a copy that isn't.")
    metadata = {
        _PROPERTIES[element.value]: text.value.strip()
        for element, text in reversed(list(pairwise(events)))
        if element.kind == "start" and element.value in _PROPERTIES and text.kind == "text"
    }
    lines = chain.from_iterable(Page().paragraphs(_as_html(part(name))) for name in pages)
    return read_plain_text(lines, reading, metadata)


def _starts(events: list[Event], name: str) -> list[dict[str, str]]:
    """Return the attributes of each element with a name."""
    return [event.attributes for event in events if event.kind == "start" and event.value == name]


def _as_html(page: InputFile) -> Iterator[str]:
    """Yield a page's pieces. XHTML may close a title or a script in its start tag, which HTML would leave open."""
    return (_EMPTY_ELEMENT.sub("", piece) for piece in read_pieces(page))
