"""Reads plain text and Markdown. A file is one document, unless it is huge."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from coelm.reading.documents import Document
from coelm.reading.gutenberg import without_boilerplate
from coelm.reading.html_pages import Page
from coelm.reading.options import Reading

LONGEST_TEXT = 16_000_000
"""A text with more characters than this is read as several documents."""

_MARKDOWN_AT_ONCE = 200_000
_LONGEST_FRONT_MATTER = 200
_REFERENCE_LINK = re.compile(r"\[([^][]*[^][\d][^][]*)\]\[[^][]*\]")
"""Matches `[text][label]`, which Markdown's parser leaves as it is if it has not seen the label's target."""


class GrowingText:
    """Gathers the text of one document. A huge one is given out in parts, with ids such as `name#0`.

    A part ends at the first paragraph's end after `LONGEST_TEXT` characters, or at any line after twice as many.
    """

    def __init__(self, reading: Reading, name: str, metadata: Mapping[str, Any] | None = None) -> None:
        self._reading = reading
        self._name = name
        self._metadata = metadata
        self._text = ""
        self._parts_given = 0

    def extend(self, lines: Iterable[str]) -> Iterator[Document]:
        """Add lines to the text, and yield the parts that they complete."""
        text = self._text
        self._text = ""  # Python appends in place only to a string that nothing else holds.
        for line in lines:
            text += line
            if len(text) > LONGEST_TEXT and (len(text) > 2 * LONGEST_TEXT or not line.strip()):
                yield self._part(text)
                text = ""
        self._text = text

    def end(self) -> Iterator[Document]:
        """Yield the whole document, or its last part."""
        if not self._parts_given:
            yield self._reading.document(self._name, self._text, self._name, self._metadata)
        elif self._text:
            yield self._part(self._text)

    def _part(self, text: str) -> Document:
        self._parts_given += 1
        return self._reading.document(f"{self._name}#{self._parts_given - 1}", text, self._name, self._metadata)


def read_plain_text(
    lines: Iterable[str], reading: Reading, metadata: Mapping[str, Any] | None = None
) -> Iterator[Document]:
    """Yield the lines as one document that has the file's name."""
    lines, about_book = without_boilerplate(lines)
    text = GrowingText(reading, reading.name, about_book | dict(metadata or {}))
    yield from text.extend(lines)
    yield from text.end()


def read_markdown(lines: Iterator[str], reading: Reading) -> Iterator[Document]:
    """Yield a Markdown file's prose, without markup, link targets, images or fenced code. Front matter is metadata."""
    head = list(islice(lines, _LONGEST_FRONT_MATTER))
    metadata, length = _front_matter(head)
    return read_plain_text(_markdown_prose(chain(head[length:], lines)), reading, metadata)


def _front_matter(head: list[str]) -> tuple[dict[str, str], int]:
    """Return the simple values in the YAML that opens a file between two lines of `---`, and its number of lines."""
    import yaml

    rules = [number for number, line in enumerate(head) if line.strip() == "---"]
    if len(rules) < 2 or rules[0] != 0:
        return {}, 0
    try:
        fields = yaml.load("".join(head[1 : rules[1]]), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}, 0
    if not isinstance(fields, dict):
        return {}, 0
    return {name: value for name, value in fields.items() if isinstance(value, str)}, rules[1] + 1


def _markdown_prose(lines: Iterable[str]) -> Iterator[str]:
    """Yield the text of each paragraph, heading and table cell, and the blank lines between them."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    link_targets: dict[str, Any] = {}
    for chunk in _markdown_chunks(lines):
        for block in parser.parse(chunk, link_targets):
            text = ""
            if block.type == "inline":
                text = _REFERENCE_LINK.sub(r"\1", "".join(_inline_text(block.children or [])))
            elif block.type == "html_block":
                text = "".join(Page().paragraphs([block.content]))
            elif block.type == "code_block":  # Novels indent their paragraphs too, so an indented block is kept.
                text = block.content
            if text.strip():
                yield from (f"{text.strip()}\n", "\n")


def _markdown_chunks(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines in chunks that end at a blank line outside fenced code."""
    chunk = ""
    in_fence = False
    for line in lines:
        chunk += line
        in_fence ^= line.startswith(("```", "~~~"))
        if len(chunk) > _MARKDOWN_AT_ONCE and not in_fence and not line.strip():
            yield chunk
            chunk = ""
    yield chunk


def _inline_text(tokens: list[Any]) -> Iterator[str]:
    """Yield the text of a paragraph's tokens."""
    in_bare_link = False
    for token in tokens:
        if token.markup == "autolink":
            in_bare_link = token.type == "link_open"
        elif token.type in ("text", "code_inline") and not in_bare_link:
            yield token.content
        elif token.type in ("softbreak", "hardbreak") or (
            token.type == "html_inline" and token.content.startswith("<br")
        ):
            yield "\n"
