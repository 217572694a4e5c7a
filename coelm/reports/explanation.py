"""Writes the results of `coelm explain`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from coelm.reports.constructs import slot_fields
from coelm.reports.data_formats import as_csv_with_metadata, with_metadata
from coelm.reports.terminal import printable
from coelm.studies.explanation import ExplainedSentence, Use

_CSV_COLUMNS = ("name", "title", "meaning", "precision", "text", "start", "end", "head", "roles")


def format_explanations(sentences: Iterable[ExplainedSentence], format: str, colour: bool) -> Iterator[str]:
    """Yield the output piece by piece, in the format "text", "jsonl", "csv" or "html"."""
    if format == "html":
        from coelm.reports.pages import page_template  # The other formats need not wait for jinja2.

        return page_template("explanation").generate(sentences=sentences)
    if format == "jsonl":
        return (json.dumps(_sentence_fields(sentence), default=str) + "\n" for sentence in sentences)
    if format == "csv":
        groups = ((_csv_rows(sentence), sentence.document.metadata) for sentence in sentences)
        return as_csv_with_metadata(groups, ("id", "sentence", *_CSV_COLUMNS))
    return (_as_text(sentence, colour) for sentence in sentences)


def _as_text(sentence: ExplainedSentence, colour: bool) -> str:
    bold = "\x1b[1m{}\x1b[0m" if colour else "{}"
    lines = [bold.format(printable(sentence.text))]
    for use in sentence.uses:
        construction = use.construction
        title = construction.description.title
        heading = f"{title} ({construction.label})" if title else construction.label
        lines.append(f"  {bold.format(printable(heading))}: {printable(use.construct.text)}")
        if construction.meaning:
            lines.append(f"    {printable(construction.meaning)}")
        if use.roles:
            lines.append("    " + printable(" · ".join(f"{slot.name}: {slot.text}" for slot, _ in use.roles)))
    if not sentence.uses:
        lines.append("  No construction of the inventory was found.")
    return "\n".join(lines) + "\n\n"


def _sentence_fields(sentence: ExplainedSentence) -> dict[str, Any]:
    document = sentence.document
    fields = {
        "id": document.id,
        "text": sentence.text,
        "start": document.offset + sentence.start,
        "end": document.offset + sentence.end,
        "constructs": [_use_fields(use, sentence) for use in sentence.uses],
    }
    return with_metadata(fields, document.metadata)


def _use_fields(use: Use, sentence: ExplainedSentence) -> dict[str, Any]:
    """Return the fields that `coelm match --slots` gives, and those that explain the construct."""
    construction, construct = use
    earlier_words = sentence.earlier_words
    return {
        "name": construction.name,
        "title": construction.description.title or None,
        "meaning": construction.meaning,
        "precision": construction.description.precision,
        "pattern": construct.pattern,
        "text": construct.text,
        "start": sentence.document.offset + construct.start,
        "end": sentence.document.offset + construct.end,
        "words": [earlier_words + word for word in construct.words],
        "head": None if construct.head is None else earlier_words + construct.head,
        "roles": {slot.name: slot.text for slot, _ in use.roles},
        "slots": slot_fields(construct, earlier_words),
    }


def _csv_rows(sentence: ExplainedSentence) -> list[list[Any]]:
    rows = []
    for use in sentence.uses:
        fields = _use_fields(use, sentence)
        fields |= {"name": use.construction.label, "roles": json.dumps(fields["roles"], ensure_ascii=False)}
        rows.append([sentence.document.id, sentence.text, *(fields[column] for column in _CSV_COLUMNS)])
    return rows
