"""Reads TEI and plain XML. The header and the attributes are metadata, and the rest is text in paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from coelm.progress import log
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.reading.prose import GrowingText
from coelm.reading.xml_events import Event

_TEI_ROOTS = {"TEI", "TEI.2", "teiCorpus", "bncDoc"}
_DOCUMENTS = {"doc", "document", "article", "text"}
"""Outside TEI, each of these elements is a document, and so is any child of the root that has attributes."""
_HEADERS = {"teiHeader", "header", "metadata", "meta"}
_PARAGRAPHS = set(
    "p para paragraph head ab item cell speaker stage u s byline dateline "
    "salute signed trailer titlePart li td th h1 h2 h3 h4 h5 h6".split()
)
_BLOCKS = _PARAGRAPHS | set(
    "text front body back div div1 div2 div3 lg sp list table row figure "
    "epigraph opener closer argument titlePage docTitle castItem".split()
)
_INLINE = set("hi emph em strong i b u a span sup sub name q w c pc mw pb cb lb br l choice".split()) - _BLOCKS
_WORDS = {"w", "token", "tok", "word", "forename", "surname", "roleName"}
"""Two of these elements that touch are still two words."""
_NOT_TEXT = set("del fw figDesc rdg facsimile standOff sourceDoc desc script style binaryObject".split())
_UNCHOSEN = {"sic", "orig", "abbr"}
"""In a `choice`, these give way to the corrected, regular or expanded form."""
_ABOUT_THE_EDITION = {"revisionDesc", "encodingDesc", "respStmt", "availability", "editionStmt"}
_HEADER_PREFIXES = {"publicationStmt": "publication_", "sourceDesc": "source_"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_LINE_BREAK = "\x01"
_NO_BREAK = "\x02"
"""These two stand for a line break and for `break="no"` until a paragraph is whole. XML can't hold them."""


def read_xml(events: Iterator[Event], reading: Reading) -> Iterator[Document]:
    """Yield a document for each TEI text, or for each element that is a document, or else for the whole file."""
    reader = _Reader(reading)
    has_warned = False
    for kind, value, attributes in events:
        if kind == "text":
            reader.add_text(value)
        elif kind == "end":
            reader.end()
        elif reader.is_header(value):
            reader.add_metadata(_header_fields(_contents(events)))
        elif value in _NOT_TEXT or (value in _UNCHOSEN and reader.parent.name == "choice"):
            for _ in _contents(events):
                pass
        elif value in ("note", "footnote") and reader.has_open_paragraph:
            reader.add_note("".join(event.value for event in _contents(events) if event.kind == "text"))
        else:
            if value in _WORDS and not has_warned and {"pos", "lemma", "c5"} & attributes.keys():
                has_warned = True
                log.warning(
                    f"{reading.faults.source}: the tags and lemmas of <{value}> are not read. The tagger's are used."
                )
            reader.start(value, attributes)
        if reader.finished:
            yield from reader.finished
            reader.finished.clear()


def _contents(events: Iterator[Event]) -> Iterator[Event]:
    """Yield the events inside the element that has just begun, and consume its end."""
    depth = 0
    for event in events:
        depth += {"start": 1, "end": -1, "text": 0}[event.kind]
        if depth < 0:
            return
        yield event


def _header_fields(events: Iterable[Event]) -> dict[str, str]:
    """Return the first value of each name among a header's innermost elements, and among all its titles and authors."""
    fields: dict[str, str] = {}
    path: list[_Element] = []
    for kind, value, attributes in events:
        if kind == "start":
            path.append(_Element(value, attributes))
        elif kind == "text":
            for element in path:
                element.text += value
        else:
            element = path.pop()
            around = [outer.name for outer in path]
            if path:
                path[-1].has_children = True
            if (
                (element.has_children and value not in ("title", "author"))
                or value == "p"
                or _ABOUT_THE_EDITION & {*around}
            ):
                continue
            given = element.attributes
            text = " ".join(element.text.split()) or given.get("key") or given.get("when") or given.get("ident")
            prefix = "".join(_HEADER_PREFIXES.get(name, "") for name in around)
            if text:
                fields.setdefault(prefix + given.get("unit", value), text)
    return fields


@dataclass
class _Element:
    """An element that is open."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    role: str = "inline"
    """This is "document", "block", "inline", or "unknown" for a block unless text follows it in its parent."""
    metadata: dict[str, str] = field(default_factory=dict)
    text: str = ""
    has_children: bool = False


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
        self._last_closed = ""
        self._text: GrowingText | None = None
        self._document_count = 0

    @property
    def parent(self) -> _Element:
        return self._path[-1]

    @property
    def has_open_paragraph(self) -> bool:
        return bool(self._paragraph) and not self._may_end_paragraph

    def is_header(self, name: str) -> bool:
        """Return whether an element of this name that begins here is a header."""
        return bool(self._path) and (name in _HEADERS or (name == "head" and self.parent.name == "html"))

    def add_metadata(self, fields: dict[str, str]) -> None:
        """Give the fields of a header to the document that it is in."""
        next(element for element in reversed(self._path) if element.role == "document").metadata.update(fields)

    def add_note(self, text: str) -> None:
        """Keep a note until its paragraph has ended, so that it interrupts no sentence."""
        self._notes.append(text)

    def add_text(self, text: str) -> None:
        if text.strip():
            self._may_end_paragraph = False
        if text.strip() or self._paragraph:
            self._paragraph.append(text)
        self._last_closed = ""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        element = _Element(name, attributes, self._role(name, attributes))
        if element.role != "inline":
            self._end_paragraph()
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

    def end(self) -> None:
        role = self.parent.role
        if role in ("document", "block"):
            self._end_paragraph()
        if role == "document":
            self._end_document()
        self._may_end_paragraph = self._may_end_paragraph or role == "unknown"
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
        is_in_prose = self.has_open_paragraph or any(outer.name in _PARAGRAPHS for outer in self._path)
        if name not in _BLOCKS and is_in_prose:
            return "inline"
        if len(self._path) == 1 and attributes and name not in _BLOCKS:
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
