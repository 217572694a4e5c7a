"""Reads through what a text has only for its layout: a hyphen at a line's end, _italics_, and HTML that was left in.

The user's text is never changed. Words are found in a copy without these, and get their offsets in the text itself.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html.entities import html5

import numpy as np

from coelm.reading.html_pages import BLOCKS
from coelm.words.characters import DIRECTION_MARKS, code_points
from coelm.words.dictionaries import has_dictionary, lemmas_by_form
from coelm.words.table import Words

SEPARATOR = "\f"
"""This character goes between the documents of a batch. It ends a paragraph, and so it also ends a sentence."""

_INLINE = "a abbr b big cite code del em font i img ins mark q small span strike strong sub sup tt u wbr".split()
_TAG = re.compile(
    rf"<(?:(script|style)\b[^<>\n\f]*>[^\n\f]{{0,5000}}?</\1>|!--[^\n\f]{{0,500}}?-->"
    rf"|/?({'|'.join([*BLOCKS, 'br', *_INLINE])})"
    r"""(?: +[\w:-]+=(?:"[^"<>\n\f]*"|'[^'<>\n\f]*'|[^\s"'<>]+))* ?/?>)""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{2,7};|#[xX][0-9a-fA-F]{2,6};|[A-Za-z]\w{1,30};)")
_ITALICS = re.compile(r"_(?<![\w]_)(?=[^\s_])(?:[^_\n\f]|\n(?![ \t\r]*\n)){1,2000}(?<=[^\s_])_(?!\w)")
_BROKEN_WORD = re.compile(r"[-‐\xad¬](?<=[^\W\d_].)[ \t\r]{0,3}\n[ \t]{0,20}(?=([^\W\d_]{1,40}))")
_LAST_LETTERS = re.compile(r"[^\W\d_]{1,40}$")
_MARK = re.compile(f"[{DIRECTION_MARKS}]")

_Edit = tuple[int, int, str]
"""The start and the end of a stretch of the text, and what is read in its place."""


def join_texts(texts: Sequence[str]) -> tuple[str, np.ndarray]:
    """Return the texts joined by `SEPARATOR`, and an array with the offset at which each of them begins."""
    lengths = [len(text) + len(SEPARATOR) for text in texts]
    origins = np.cumsum([0, *lengths])[:-1]
    return SEPARATOR.join(texts), origins


def as_read(text: str, language: str) -> str:
    """Return a text without its layout."""
    return _edited(text, _edits(text, language))


def split_as_read(texts: Sequence[str], language: str, split: Callable[[str, np.ndarray], Words]) -> Words:
    """Return the words of a batch of texts. `split` finds those of a joined text, given its documents' offsets."""
    text, origins = join_texts(texts)
    edits = _edits(text, language)
    if not edits:
        return split(text, origins)

    # Each character that is read stands for some of the text's, from one of the `starts` to one of the `ends`.
    is_kept = np.ones(len(text) + 1, bool)
    ends = np.arange(1, len(text) + 2)
    for start, end, replacement in edits:
        is_kept[start + len(replacement) : end] = False
        ends[start : start + len(replacement)] = end
    starts, ends = np.flatnonzero(is_kept), ends[is_kept]
    read = split(_edited(text, edits), starts.searchsorted(origins))

    word_starts, word_ends = starts[read.starts], ends[read.ends - 1]
    changed = np.flatnonzero(word_ends - word_starts != read.ends - read.starts)
    spellings = dict(zip(changed.tolist(), read.forms_at(changed), strict=True)) | dict(read.spellings)
    in_text = replace(read, text=text, codes=code_points(text), origins=origins)
    return replace(in_text, starts=word_starts, ends=word_ends, spellings=spellings)


def _edited(text: str, edits: Sequence[_Edit]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, replacement in edits:
        parts += text[position:start], replacement
        position = end
    return "".join([*parts, text[position:]])


def _edits(text: str, language: str) -> list[_Edit]:
    """Return the edits in order. None overlaps another, or reaches beyond its paragraph."""
    edits: list[_Edit] = []
    for edit in sorted([*_markup(text), *_broken_words(text, language)]):
        if not edits or edit[0] >= edits[-1][1]:
            edits.append(edit)
    return edits


def _markup(text: str) -> Iterator[_Edit]:
    for tag in _TAG.finditer(text) if "<" in text else ():
        name = (tag[2] or "").lower()
        yield *tag.span(), "\n\n" if name in BLOCKS else "\n" if name == "br" else ""
    for entity in _ENTITY.finditer(text) if "&" in text else ():
        character = html.unescape(f"&{entity[1]}")
        if (entity[1][0] == "#" or entity[1] in html5) and len(character) == 1:
            yield *entity.span(), character
    for italics in _ITALICS.finditer(text) if "_" in text else ():
        yield from ((place, place + 1, "") for place in (italics.start(), italics.end() - 1))
    if not text.isascii() and any(mark in text for mark in DIRECTION_MARKS):
        yield from ((*mark.span(), "") for mark in _MARK.finditer(text))


def _broken_words(text: str, language: str) -> Iterator[_Edit]:
    """Yield an edit for each hyphen at a line's end. It stays in a compound of two words, such as "well-known"."""
    if not any(ending in text for ending in ("-\n", "-\r", "- \n")) and (
        text.isascii() or not any(map(text.__contains__, "‐\xad¬"))
    ):
        return
    for found in _BROKEN_WORD.finditer(text):
        first, second = _LAST_LETTERS.findall(text[max(0, found.start() - 40) : found.start()])[0], found[1]
        known = lemmas_by_form(language) if has_dictionary(language) else {}
        is_word, *are_words = (word in known or word.lower() in known for word in (first + second, first, second))
        is_compound = not is_word and (all(are_words) or (second[0].isupper() and not first.isupper()))
        yield *found.span(), "-" if is_compound and found[0][0] in "-‐" else ""
