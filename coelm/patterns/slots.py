"""Reads slots that are words or tags, as in `give PRON a break`, and prints them so that they read back the same."""

import json
import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from coelm.errors import PatternError, did_you_mean
from coelm.reading.tagset import PENN, UPOS
from coelm.words.characters import fold
from coelm.words.segmenter import is_surely_one_word, segment

MOST_SLOTS = 32
MOST_CHARACTERS = 4000
PHRASES = ("NP", "PP", "CLAUSE", "SUBJ", "OBJ", "IOBJ")
NAME = re.compile(r"(_\w+(?=:\S)|[^\W\d]\w*(?=:(?:[^\W\d]|[{*=…]|@\w|[(<\[]\S|\.\.\.))):")
"""Matches the name before a slot, as in `verb:VERB`."""
QUOTED = re.compile(r'<"(?:[^"\\]|\\.)+">')
_PART = re.compile(rf"{QUOTED.pattern}(?!\S)|\S+")
_CACHED_SLOTS = 1 << 16
_PLACEHOLDERS = ("<email>", "<phone>")
"""Cleaning puts these words in place of personal details. They are not tags, in spite of their brackets."""
_LOOKS_LIKE_A_TAG = re.compile(r"[A-Z]{2,}\$?")
_AUTHORS_SEPARATOR = re.compile(r"(?<=[^-–])(?:--|–)(?=[^-–]|-(?:--|$))|(?<=---)--(?=.)")
"""Matches the `--` or `–` between two slots in the CoELM authors' spelling. A slot may itself be a hyphen, so
`well-----known` has the three slots `well`, `-` and `known`."""


class Level(IntEnum):
    """What a slot asks of a word: its form, its universal part of speech (UPOS), or its fine tag (XPOS)."""

    WORD = 0
    UPOS = 1
    XPOS = 2


class Slot(NamedTuple):
    """One position in a pattern, which one word fills."""

    level: Level
    value: str
    """The tag, or the word in the form in which words are compared (see `characters.fold`)."""


def read_slots(text: str, xpos: frozenset[str] = PENN) -> tuple[Slot, ...]:
    """Return the slots that `text` spells, in our way or in the CoELM authors' (`give--<PRON>--a--break`).

    `xpos` holds the fine tags that the pattern may name.
    """
    if len(text) > MOST_CHARACTERS:
        raise PatternError(f'"{text[:60]}..." has {len(text):,} characters. Write one pattern on each line.')
    parts = _PART.findall(text)
    try:
        if in_authors_spelling(text):
            slots = [_parse_slot(part, xpos) for part in _AUTHORS_SEPARATOR.split(parts[0])]
        else:
            slots = [slot for part in parts for slot in _parse_part(part, xpos)]
    except PatternError as error:
        named = (part.start() for part in _PART.finditer(text) if f" {part[0].strip('<>')} in " in f" {error}")
        raise PatternError(str(error).replace("{pattern}", f'"{text.strip()[:200]}"'), next(named, None)) from None
    slots = [slot for slot in slots if slot.value]  # A soft hyphen alone folds to nothing.
    if not 0 < len(slots) <= MOST_SLOTS:
        raise PatternError(f'"{text[:200]}" has {len(slots)} slots. Write a pattern of 1 to {MOST_SLOTS}.')
    return tuple(slots)


def in_authors_spelling(text: str) -> bool:
    """Return whether `text` has dashes between its slots and no spaces, as in `give--<PRON>--a--break`."""
    parts = text.split()
    return len(parts) == 1 and not _is_quoted(parts[0]) and bool(_AUTHORS_SEPARATOR.search(parts[0]))


def spell(*slots: Slot) -> str:
    """Return a text from which both `read_slots` and `syntax.read_pattern` read these slots."""
    text = " ".join(map(_spell_apart_from_operators, slots))
    return text.replace(" = ", ' <"="> ') if "[" in text else text  # Together they could pass for a condition.


def spell_for_fingerprint(slots: tuple[Slot, ...]) -> str:
    """Return slots as an inventory's fingerprint has them. Stored tokenizers hold that, so this must never change."""
    return " ".join(map(_spell, slots))


def _is_quoted(text: str) -> bool:
    """Return whether `text` is a quoted word, which is a JSON string in angle brackets, such as <"cannot">."""
    return len(text) > len('<"">') and text.startswith('<"') and text.endswith('">')


@lru_cache(_CACHED_SLOTS)
def _parse_slot(text: str, xpos: frozenset[str]) -> Slot:
    """Return the one slot that `text` spells: a quoted word, a tag with or without angle brackets, or a plain word.

    An error's message has "{pattern}" where `read_slots` will put the whole pattern.
    """
    if _is_quoted(text):
        try:
            word = json.loads(text[1:-1])
            word.encode()  # JSON can spell half of a surrogate pair, and this refuses it.
            return Slot(Level.WORD, fold(word))
        except ValueError:
            raise PatternError(f'{text} in {{pattern}} is not a quoted word. Write it as JSON: <"it\'s">.') from None

    bracketed = len(text) > 2 and text[0] == "<" and text[-1] == ">" and text.lower() not in _PLACEHOLDERS
    name = text[1:-1] if bracketed else text
    if name in UPOS:
        return Slot(Level.UPOS, name)
    if name in xpos and (bracketed or name.isupper()):
        return Slot(Level.XPOS, name)
    if bracketed or _LOOKS_LIKE_A_TAG.fullmatch(name):
        hint = did_you_mean(name.upper(), sorted(UPOS | xpos)) or " Write a word in lower case."
        raise PatternError(f"unknown tag {name} in {{pattern}}.{hint}")
    return Slot(Level.WORD, fold(text))


@lru_cache(_CACHED_SLOTS)
def _parse_part(text: str, xpos: frozenset[str]) -> tuple[Slot, ...]:
    """Return the slots for what stands between two spaces in a pattern.

    A tag or a quoted word is one slot. Anything else is split as running text is, so "don't" gives "do" and "n't".
    """
    slot = _parse_slot(text, xpos)
    if slot.level != Level.WORD or _is_quoted(text):
        return (slot,)

    slots = []
    for form in _words_of(text):
        # "NOUN's" and "ADJ," hold a tag, but the capitals of "DON'T" and "X-ray" are only capitals.
        is_tag = len(form) > 1 and (form in UPOS or form in xpos) and form.isupper()
        slots.append(_parse_slot(form, xpos) if is_tag else Slot(Level.WORD, fold(form)))
    return tuple(slots)


def _words_of(text: str) -> list[str]:
    """Split a text as running text is split, except that a single letter but "I" always keeps its dot.

    In running text that depends on the words around it. Stored patterns such as `ADP a. NOUN` must read as they did.
    """
    if is_surely_one_word(text):
        return [text]
    words: list[str] = []
    for form in segment([text]).forms():
        if form == "." and words and len(words[-1]) == 1 and words[-1].isalpha() and words[-1] not in "iI":
            words[-1] += form
        else:
            words.append(form)
    return words


@lru_cache(_CACHED_SLOTS)
def _spell(slot: Slot) -> str:
    """Return a slot as text. It gets brackets or quotes only if it would not read back without them."""
    if slot.level != Level.WORD:
        return slot.value if slot.value.isupper() else f"<{slot.value}>"
    if _reads_back_unquoted(slot):
        return slot.value
    quoted = json.dumps(slot.value, ensure_ascii=False)
    # White space separates slots, so inside a word it is written as a JSON escape.
    escaped = re.sub(r"\s", lambda space: f"\\u{ord(space[0]):04x}", quoted)
    return f"<{escaped}>"


@lru_cache(_CACHED_SLOTS)
def _spell_apart_from_operators(slot: Slot) -> str:
    """Return a slot as text that `syntax.read_pattern` can't take for a gap, a wildcard, a phrase or a name."""
    text = _spell(slot)
    if text.startswith("<") and len(text) > 2:
        return text
    if slot.level != Level.WORD:
        return f"<{text}>" if text in PHRASES or re.search(r"[][(){}|*+?=:]", text) else text
    looks_like_syntax = text in ("*", "...") or (
        len(text) > 1 and re.search(r"[^\W\d]", text) and re.search(r"[*+?=:]", text)
    )
    return f"<{json.dumps(text, ensure_ascii=False)}>" if looks_like_syntax else text


def _reads_back_unquoted(slot: Slot) -> bool:
    """Return whether a word slot's value, written as it is in a file of patterns, would be read as that slot."""
    word = slot.value
    could_begin_comment = word.startswith("#")
    if could_begin_comment or word.split() != [word]:
        return False
    try:
        return read_slots(word) == (slot,)
    except PatternError:
        return False
