"""Writes the results of `coelm explain`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from coelm.inventory.constructions import Construction
from coelm.matching.hits import Hit
from coelm.reports.constructs import construct_fields, slot_fields
from coelm.reports.data_formats import as_csv_with_metadata, with_metadata
from coelm.reports.terminal import printable
from coelm.studies.explanation import ExplainedSentence

EXPLANATION_COLUMNS = (
    "id",
    "sentence",
    "name",
    "title",
    "meaning",
    "precision",
    "text",
    "start",
    "end",
    "head",
    "roles",
)


class Explanation(list[ExplainedSentence]):
    """A list of explained sentences. It prints as `coelm explain` does, and a notebook shows it as a page."""

    def __repr__(self) -> str:
        return "".join(format_explanations(self, "text", colour=False)).rstrip()

    def _repr_html_(self) -> str:
        from coelm.reports.pages import page_template

        return page_template("notebook").render(sentences=self)


def format_explanations(sentences: Iterable[ExplainedSentence], format: str, colour: bool) -> Iterator[str]:
    """Yield the output piece by piece, in the format "text", "jsonl", "csv" or "html"."""
    if format == "html":
        from coelm.reports.pages import page_template  # The other formats need not wait for jinja2.

        return page_template("explanation").generate(sentences=sentences)
    if format == "jsonl":
        return (json.dumps(_sentence_fields(sentence), default=str) + "\n" for sentence in sentences)
    if format == "csv":
        return as_csv_with_metadata(map(explanation_rows, sentences), EXPLANATION_COLUMNS)
    return (_as_text(sentence, colour) for sentence in sentences)


def explanation_rows(sentence: ExplainedSentence) -> tuple[list[list[Any]], Mapping[str, Any]]:
    """Return a row of the `EXPLANATION_COLUMNS` for each of a sentence's constructs, and its document's metadata."""
    rows = []
    for hit, construction in zip(sentence.constructs, sentence.constructions, strict=True):
        fields = {"id": sentence.document.id, "sentence": sentence.text} | _construct_fields(hit, construction)
        fields |= {"name": hit.label, "roles": json.dumps(fields["roles"], ensure_ascii=False)}
        rows.append([fields[column] for column in EXPLANATION_COLUMNS])
    return rows, sentence.document.metadata


def _as_text(sentence: ExplainedSentence, colour: bool) -> str:
    bold = "\x1b[1m{}\x1b[0m" if colour else "{}"
    lines = [bold.format(printable(sentence.text))]
    for hit, construction in zip(sentence.constructs[: sentence.special], sentence.constructions, strict=False):
        title = construction.description.title
        heading = f"{title} ({construction.description.kind or construction.label})" if title else construction.label
        lines.append(f"  {bold.format(printable(heading))}: {printable(_own_words(hit))}")
        if construction.meaning:
            lines.append(f"    {printable(construction.meaning)}")
        if hit.roles:
            lines.append("    " + printable(" · ".join(f"{slot.name}: {slot.text}" for slot in hit.roles)))
    if sentence.everyday:
        lines.append(f"  Everyday: {printable(' · '.join(sentence.everyday))}")
    if not sentence.constructs:
        lines.append("  No construction of the inventory was found.")
    return "\n".join(lines) + "\n\n"


def _own_words(hit: Hit) -> str:
    """Return a hit's text without what its roles have shed, such as the second clause of "She is tall and he isn't"."""
    if not hit.roles:
        return hit.text
    start = max(hit.start, min(slot.start for slot in hit.slots))
    end = min(hit.end, max(slot.end for slot in hit.slots))
    return hit.document.text[start:end]


def _sentence_fields(sentence: ExplainedSentence) -> dict[str, Any]:
    fields = {
        "id": sentence.document.id,
        "text": sentence.text,
        "start": sentence.start,
        "end": sentence.end,
        "constructs": list(map(_construct_fields, sentence.constructs, sentence.constructions)),
    }
    return with_metadata(fields, sentence.document.metadata)


def _construct_fields(hit: Hit, construction: Construction) -> dict[str, Any]:
    """Return the fields that `coelm match --slots` gives, and those that explain the construct."""
    return {
        "name": construction.name,
        "title": construction.description.title or None,
        "kind": construction.description.kind or None,
        "meaning": construction.meaning,
        "precision": construction.description.precision,
        **construct_fields(hit),
        "head": hit.head,
        "roles": {slot.name: slot.text for slot in hit.roles},
        "slots": slot_fields(hit),
    }
