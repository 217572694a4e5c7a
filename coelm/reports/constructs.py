"""Constructs in the formats of `coelm match`. Each format turns documents and their constructs into text."""

import json
import re
from collections.abc import Iterable, Iterator

from coelm.corpus.documents import Document
from coelm.grammar.constructions import Construct, highlighted, stretches
from coelm.reports import summary
from coelm.reports.summary import printable

Found = Iterable[tuple[Document, list[Construct]]]
_PARAGRAPH = re.compile(r"\s*\n\s*\n\s*")


def as_marked_text(found: Found, colour: bool) -> Iterator[str]:
    """Each document with a choice of its constructs, as in: Oh, [give me a break]{give PRON a break}."""
    form = "\x1b[1;4m{}\x1b[0m\x1b[36m{{{}}}\x1b[0m" if colour else "[{}]{{{}}}"
    for document, constructs in found:
        if constructs:
            marked = (
                form.format(printable(text), printable(pattern))
                if pattern
                else "\n".join(map(printable, _PARAGRAPH.split(text)))
                for text, pattern in stretches(document.text, constructs)
            )
            yield f"# {printable(document.id)}\n{''.join(marked).strip()}\n\n"


def as_list(found: Found) -> Iterator[str]:
    for document, constructs in found:
        if constructs:
            width = max(len(construct.pattern) for construct in constructs)
            yield f"# {printable(document.id)}\n"
            yield from (f"{c.start:>8}  {printable(c.pattern):{width}}  {printable(c.text)}\n" for c in constructs)


def as_jsonl(found: Found) -> Iterator[str]:
    for document, constructs in found:
        rows = [
            {"pattern": c.pattern, "text": c.text, "start": c.start, "end": c.end, "words": c.words} for c in constructs
        ]
        yield json.dumps({"id": document.id, "constructs": rows}) + "\n"


def as_csv(found: Found) -> Iterator[str]:
    yield "id,pattern,text,start,end,first_word,end_word\n"
    for document, constructs in found:
        yield summary.as_csv((document.id, c.pattern, c.text, c.start, c.end, *c.words) for c in constructs)


def as_html(found: Found, everything: bool) -> Iterator[str]:
    from coelm.reports.pages import templates

    documents = ((d.id, highlighted(d.text, constructs), constructs if everything else []) for d, constructs in found)
    return templates().get_template("constructs.html.jinja").generate(documents=documents)
