"""Knows what TEI means by its editorial markup, and what a header says of its text."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coelm.reading.xml_events import Event, contents

_NOT_TEXT = set("del fw figDesc facsimile standOff sourceDoc desc binaryObject".split())
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem",)}
"""Of the alternatives in these elements, one of these is read, or else the first."""
_ABOUT_THE_EDITION = {"revisionDesc", "encodingDesc", "respStmt", "availability", "editionStmt"}
_HEADER_PREFIXES = {"publicationStmt": "publication_", "sourceDesc": "source_"}


def as_edited(events: Iterator[Event]) -> Iterator[Event]:
    """Yield the events of the text as its editor would print it, with one of each set of alternatives."""
    waiting = deque[Event]()
    stream = iter(lambda: waiting.popleft() if waiting else next(events, None), None)
    for event in stream:
        if event.kind == "start" and event.value == "teiHeader":
            yield from (event, *contents(stream), Event("end", event.value, {}))
        elif event.kind == "start" and event.value in _NOT_TEXT:
            deque(contents(stream), 0)
        elif event.kind == "start" and event.value in _PREFERRED:
            waiting.extendleft(reversed(_chosen(contents(stream), _PREFERRED[event.value])))
        else:
            yield event


def _chosen(events: Iterator[Event], preferred: tuple[str, ...]) -> list[Event]:
    """Return the events inside the alternative that is read."""
    options = []
    for event in events:
        if event.kind == "start" and event.value != "rdgGrp":
            options.append((event.value, list(contents(events))))
    options = [option for option in options if option[0] not in ("note", "wit", "witDetail")]
    return next((own for name, own in options if name in preferred), options[0][1] if options else [])


@dataclass
class _Field:
    name: str
    attributes: dict[str, str]
    text: str = ""
    has_children: bool = False


def header_fields(events: Iterable[Event]) -> dict[str, str]:
    """Return the first value of each name among a header's innermost elements, and among all its titles and authors."""
    fields: dict[str, str] = {}
    path: list[_Field] = []
    for kind, value, attributes in events:
        if kind == "start":
            path.append(_Field(value, attributes))
        elif kind == "text":
            for element in (each for each in path if each is path[-1] or each.name in ("title", "author")):
                element.text += value
        else:
            element = path.pop()
            around = [outer.name for outer in path]
            if path:
                path[-1].has_children = True
            is_wrapper = element.has_children and value not in ("title", "author")
            if is_wrapper or value == "p" or _ABOUT_THE_EDITION & {*around}:
                continue
            given = element.attributes
            stated = (given.get(name) for name in ("content", "value", "key", "when", "ident"))
            name = given.get("name", value) if value in ("meta", "field", "property") else given.get("unit", value)
            if text := " ".join(element.text.split()) or next(filter(None, stated), ""):
                fields.setdefault("".join(_HEADER_PREFIXES.get(outer, "") for outer in around) + name, text)
    return fields
