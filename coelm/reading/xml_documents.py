"""Reads TEI and plain XML. The header and the attributes are metadata, and the rest is text in paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice, takewhile

from coelm.progress import log
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.reading.prose import GrowingText
from coelm.reading.tei import as_edited, header_fields
from coelm.reading.xml_events import Event, contents

_TEI_ROOTS = {"TEI", "TEI.2", "teiCorpus", "bncDoc"}
_DOCUMENTS = {"doc", "document", "article", "text"}
"""Outside TEI, each of these elements is a document, and so is any child of the root that has attributes."""
_HEADERS = {"teiHeader", "header", "metadata", "meta"}
_PARAGRAPHS = set(
    "p para paragraph head ab item cell speaker stage u s byline dateline "
    "salute signed trailer titlePart li td th h1 h2 h3 h4 h5 h6".split()
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _PARAGRAPHS | set(
    "header text front body back div div1 div2 div3 lg sp list table row figure "
    "epigraph opener closer argument titlePage docTitle castItem".split()
)
_INLINE = set("hi emph em strong i b u a span sup sub name q w c pc mw pb cb lb br l choice".split()) - _BLOCKS
_WORDS = {"w", "token", "tok", "word", "forename", "surname", "roleName"}
"""Two of these elements that touch are still two words."""
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_LINE_BREAK = "\x01"
_NO_BREAK = "\x02"
"""These two stand for a line break and for `break="no"` until a paragraph is whole. XML can't hold them."""


def read_xml(events: Iterator[Event], reading: Reading) -> Iterator[Document]:
    """Yield a document for each TEI text, or for each element that is a document, or else for the whole file."""
    reader = _Reader(reading)
    root = list(islice(events, 1))
    is_tei = bool(root) and root[0].value in _TEI_ROOTS
    events = as_edited(chain(root, events)) if is_tei else chain(root, events)
    has_warned = False
    for event in events:
        kind, value, attributes = event
        if kind == "start" and value in _HEADERS and reader.has_begun:
            element = [event, *contents(events), Event("end", value, {})]
            if reader.is_metadata(element):
                reader.add_metadata(header_fields(element))
            else:
                reader.follow(element)
        elif kind == "start" and value in ("note", "footnote") and reader.has_open_paragraph:
            reader.add_note(contents(events))
        else:
            if kind == "start" and value in _WORDS and not has_warned and {"pos", "lemma", "c5"} & attributes.keys():
                has_warned = True
                log.warning(
                    f"{reading.faults.source}: the tags and lemmas of <{value}> are not read. The tagger's are used."
                )
            reader.follow([event])
        if reader.finished:
            yield from reader.finished
            reader.finished.clear()


@dataclass
class _Element:
    """An element that is open."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    role: str = "inline"
    """This is "document", "block", "inline", or "unknown" for a block unless the sentence plainly goes on."""
    metadata: dict[str, str] = field(default_factory=dict)


class _Reader:
    """Follows the elements of a file, and gathers their text into paragraphs and documents."""

    def __init__(self, reading: Reading) -> None:
        self.finished: list[Document] = []
        """The documents that are complete, until the caller takes them."""
        self._reading = reading
        self._path: list[_Element] = []
        self._paragraph: list[str] = []
        self._notes: list[str] = []
        self._may_end_paragraph = False
        self._is_in_new_element = False
        self._last_closed = ""
        self._text: GrowingText | None = None
        self._document_count = 0

    @property
    def parent(self) -> _Element:
        return self._path[-1]

    @property
    def has_open_paragraph(self) -> bool:
        return bool(self._paragraph) and not self._may_end_paragraph

    @property
    def has_begun(self) -> bool:
        return bool(self._path)

    def is_metadata(self, element: list[Event]) -> bool:
        """Return whether the events of an element with a header's name describe the document, or are a heading."""
        name, attributes = element[0].value, element[0].attributes
        if name == "teiHeader" or "name" in attributes:
            return True
        depths = accumulate({"start": 1, "end": -1, "text": 0}[event.kind] for event in element)
        has_own_text = any(
            event.kind == "text" and depth == 1 and event.value.strip()
            for event, depth in zip(element, depths, strict=True)
        )
        has_headings = any(event.kind == "start" and event.value in _HEADINGS for event in element)
        return not has_own_text and (name != "header" or (self.parent.role == "document" and not has_headings))

    def follow(self, events: Iterable[Event]) -> None:
        for kind, value, attributes in events:
            if kind == "text":
                self._add_text(value)
            elif kind == "start":
                self._start(value, attributes)
            else:
                self._end()

    def add_metadata(self, fields: dict[str, str]) -> None:
        """Give the fields of a header to the document that it is in."""
        next(element for element in reversed(self._path) if element.role == "document").metadata.update(fields)

    def add_note(self, events: Iterable[Event]) -> None:
        """Keep a note's paragraphs until the one that it stands in has ended, so that it interrupts no sentence."""
        self._notes.append("")
        for kind, value, _ in events:
            if kind == "text":
                self._notes[-1] += value
            elif value in _BLOCKS or value == "note":
                self._notes.append("")
            elif value in ("lb", "br", "l"):
                self._notes[-1] += " "

    def _add_text(self, text: str) -> None:
        if text.strip() and self._may_end_paragraph:
            self._settle_boundary(text)
        if text.strip() or self._paragraph:
            self._paragraph.append(text)
        self._last_closed = ""

    def _settle_boundary(self, text: str) -> None:
        """End the paragraph at the edge of an unknown element, unless the sentence plainly goes on with this text."""
        gap = "".join(takewhile(str.isspace, reversed(self._paragraph)))
        is_in_running_text = not self._is_in_new_element or gap == " " or text.lstrip()[0] in ",.;:?!"
        if not is_in_running_text and not text.lstrip()[0].islower():
            self._end_paragraph()
        elif self._is_in_new_element and text[0].isalnum():
            self._paragraph.append(" ")
        self._may_end_paragraph = False

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        element = _Element(name, attributes, self._role(name, attributes))
        if element.role in ("document", "block"):
            self._end_paragraph()
        self._is_in_new_element = element.role == "unknown" or (self._is_in_new_element and element.role == "inline")
        self._may_end_paragraph |= element.role == "unknown" and bool(self._paragraph)
        if element.role == "document":
            self._end_document()
            element.metadata = {
                f"{name}_id" if key in ("id", "xml:id") else key.removeprefix("xml:"): value
                for key, value in attributes.items()
                if not key.startswith(("xmlns", "xsi:"))
            }
        if attributes.get("break") == "no":
            self._paragraph.append(_NO_BREAK)
        elif name in ("lb", "br", "l") and self._paragraph:
            self._paragraph.append(_LINE_BREAK)
        elif name in _WORDS and self._last_closed in {*_WORDS, "pc"}:
            self._paragraph.append(" ")
        self._path.append(element)

    def _end(self) -> None:
        role = self.parent.role
        if role in ("document", "block"):
            self._end_paragraph()
        if role == "document":
            self._end_document()
        self._may_end_paragraph = self._may_end_paragraph or role == "unknown"
        self._is_in_new_element = False
        self._last_closed = self._path.pop().name

    def _role(self, name: str, attributes: dict[str, str]) -> str:
        if not self._path or name in _TEI_ROOTS:
            return "document"
        if self._path[0].name in _TEI_ROOTS:
            # A stage direction or a marked sentence may also stand in the middle of a paragraph.
            is_interruption = name == "stage" and self.has_open_paragraph
            return "block" if (name in _BLOCKS or name == "note") and not is_interruption else "inline"
        if name in _INLINE or name in _WORDS or (name == "u" and self.has_open_paragraph):
            return "inline"
        if name in _DOCUMENTS and (attributes or name != "text"):
            return "document"
        # An unknown element that touches the one before, as in <name>Lamp</name><desc>, may be a field of its own.
        goes_on = self.has_open_paragraph and not self._last_closed
        is_in_prose = goes_on or any(outer.name in _PARAGRAPHS for outer in self._path)
        if name not in _BLOCKS and is_in_prose:
            return "inline"
        if (
            len(self._path) == 1
            and attributes
            and name not in _BLOCKS
            and self._path[0].name not in (*_DOCUMENTS, *_BLOCKS)
        ):
            return "document"
        return "block" if name in _BLOCKS else "unknown"

    def _end_paragraph(self) -> None:
        for written in ("".join(self._paragraph), *self._notes):
            text = _WHITE_SPACE.sub(" ", written)
            text = re.sub(f"(?:(?<=\\w)-)? *{_NO_BREAK}[ {_NO_BREAK}]*", "", text) if _NO_BREAK in text else text
            text = re.sub(f" *{_LINE_BREAK}[ {_LINE_BREAK}]*", "\n", text) if _LINE_BREAK in text else text
            if text.strip():
                self.finished += self._open_text().extend([f"{text.strip()}\n", "\n"])
        self._paragraph = []
        self._notes = []
        self._may_end_paragraph = False

    def _open_text(self) -> GrowingText:
        """Return the present document's text, which begins with the first paragraph."""
        if self._text is None:
            self._document_count += 1
            documents = [element for element in self._path if element.role == "document"]
            metadata = {name: value for element in documents for name, value in element.metadata.items()}
            name = self._reading.name
            if len(documents) > 1 or self._document_count > 1:
                name = documents[-1].metadata.get(f"{documents[-1].name}_id") or f"{name}:{self._document_count}"
            self._text = GrowingText(self._reading, name, metadata)
        return self._text

    def _end_document(self) -> None:
        if self._text is not None:
            self.finished += self._text.end()
        self._text = None
