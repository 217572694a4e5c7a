"""Parses XML as a stream of events, and never fetches an entity or expands one without bound."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any, NamedTuple
from xml.parsers import expat

from coelm.errors import CorpusError
from coelm.storage.inputs import InputFile
from coelm.storage.text import read_pieces

LONGEST_ENTITY = 1000
DEEPEST_NESTING = 1000
_CHARACTERS_AT_ONCE = 1 << 14
_ENTITY_IN_ENTITY = re.compile(r"&(?!#|amp;|lt;|gt;|quot;|apos;)[^\s&;]+;")


class Event(NamedTuple):
    """The start of an element, its end, or a run of text."""

    kind: str
    """This is "start", "end" or "text"."""
    value: str
    """The element's name without its namespace's prefix, or the text."""
    attributes: dict[str, str]


def events_of(file: InputFile | None) -> Iterator[Event]:
    """Return the events of an XML file, or none if a document lacks that part."""
    return xml_events(read_pieces(file), str(file)) if file else iter(())


def xml_events(pieces: Iterable[str], source: str) -> Iterator[Event]:
    """Yield the events of an XML text that comes in pieces. `source` names it in errors."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.UseForeignDTD()  # An entity that isn't declared then goes to `name_entity`. No DTD is ever read.
    events: list[Event] = []
    depth = 0

    def refusal(problem: str) -> CorpusError:
        return CorpusError(f"{source}, line {parser.CurrentLineNumber}: {problem}.")

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST_NESTING:
            raise refusal(f"elements are nested over {DEEPEST_NESTING:,} deep. Close those that are left open")
        events.append(Event("start", name.rpartition(":")[2], attributes))

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        events.append(Event("end", name.rpartition(":")[2], {}))

    def declare_entity(name: str, is_parameter: bool, text: str | None, *_: Any) -> None:
        if text and (len(text) > LONGEST_ENTITY or _ENTITY_IN_ENTITY.search(text)):
            raise refusal(f"the entity {name} is too long, or holds other entities. Write its text in its place")

    def fetch_entity(context: str | None, base: str | None, address: str | None, public_id: str | None) -> int:
        raise refusal(f"an entity stands for {address}, which is never fetched. Write its text in its place")

    def name_entity(name: str, is_parameter: bool) -> None:
        if f"{name};" in html5:
            events.append(Event("text", html5[f"{name};"], {}))
        elif not is_parameter:
            raise refusal(f"the entity &{name}; is not declared in the file. Write its text in its place")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: events.append(Event("text", text, {}))
    parser.EntityDeclHandler = declare_entity
    parser.ExternalEntityRefHandler = fetch_entity
    parser.SkippedEntityHandler = name_entity
    try:
        has_begun = False
        for piece in pieces:
            piece = piece if has_begun else piece.lstrip()  # XML allows nothing before its declaration.
            has_begun = has_begun or bool(piece)
            for offset in range(0, len(piece), _CHARACTERS_AT_ONCE):
                parser.Parse(piece[offset : offset + _CHARACTERS_AT_ONCE])
                yield from events
                events.clear()
        if has_begun:
            parser.Parse("", True)
    except expat.ExpatError as error:
        raise CorpusError(
            f"{source}, line {error.lineno}: the XML is broken at column {error.offset + 1} "
            f"({expat.ErrorString(error.code)}). Correct it, or name the file .txt to read it as plain text."
        ) from None
    yield from events


def contents(events: Iterator[Event]) -> Iterator[Event]:
    """Yield the events inside the element that has just begun, and consume its end."""
    depth = 0
    for event in events:
        depth += {"start": 1, "end": -1, "text": 0}[event.kind]
        if depth < 0:
            return
        yield event
