"""Patterns such as `give PRON a break`: reading them, and printing them so that they read back."""

import json
import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from coelm.errors import PatternError, did_you_mean
from coelm.parsing.characters import fold
from coelm.parsing.segmenter import segment
from coelm.parsing.tagset import PENN, UPOS

MOST_SLOTS = 32
_LONGEST_TEXT = 4000
_PLACEHOLDERS = ("<email>", "<phone>")
_LOOKS_LIKE_A_TAG = re.compile(r"[A-Z]{2,}\$?")
_AUTHORS_SEPARATOR = re.compile(r"(?<=[^-–])(?:--|–)(?=[^-–]|-(?:--|$))|(?<=---)--(?=.)")


class Level(IntEnum):
    WORD = 0
    UPOS = 1
    XPOS = 2


class Slot(NamedTuple):
    level: Level
    value: str
    """A tag, or a folded word."""


class Pattern(tuple[Slot, ...]):
    __slots__ = ()

    @classmethod
    def parse(cls, text: str, xpos: frozenset[str] = PENN) -> "Pattern":
        """Read our spelling, or the authors' (`give--<PRON>--a--break`). `xpos` holds the XPOS tags."""
        if len(text) > _LONGEST_TEXT:
            raise PatternError(f'"{text[:60]}..." has {len(text):,} characters. Write one pattern on each line.')
        parts = text.split()
        try:
            if cls.in_authors_spelling(text):
                slots = [_slot(part, xpos) for part in _AUTHORS_SEPARATOR.split(parts[0])]
            else:
                slots = [slot for part in parts for slot in _slots(part, xpos)]
        except PatternError as error:
            raise PatternError(str(error).replace("{pattern}", f'"{text.strip()[:200]}"')) from None
        slots = [slot for slot in slots if slot.value]  # a soft hyphen alone folds to nothing
        if not 0 < len(slots) <= MOST_SLOTS:
            raise PatternError(f'"{text[:200]}" has {len(slots)} slots. Write a pattern of 1 to {MOST_SLOTS}.')
        return cls(slots)

    @property
    def kind(self) -> str:
        fixed = sum(slot.level == Level.WORD for slot in self)
        return "schematic" if not fixed else "idiomatic" if fixed == len(self) else "semi-idiomatic"

    @property
    def anchored(self) -> bool:
        """Whether it has a fixed word with a letter in it."""
        return any(slot.level == Level.WORD and any(map(str.isalpha, slot.value)) for slot in self)

    @staticmethod
    def in_authors_spelling(text: str) -> bool:
        parts = text.split()
        return len(parts) == 1 and not _is_quoted(parts[0]) and bool(_AUTHORS_SEPARATOR.search(parts[0]))

    def __str__(self) -> str:
        return " ".join(map(_spell, self))


def _is_quoted(text: str) -> bool:
    return len(text) > 4 and text.startswith('<"') and text.endswith('">')


@lru_cache(1 << 16)
def _slot(text: str, xpos: frozenset[str]) -> Slot:
    if _is_quoted(text):
        try:
            return Slot(Level.WORD, fold(json.loads(text[1:-1]).encode().decode()))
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


@lru_cache(1 << 16)
def _slots(text: str, xpos: frozenset[str]) -> tuple[Slot, ...]:
    """What stands between two spaces: one slot, or the words that the segmenter makes of it."""
    slot = _slot(text, xpos)
    if slot.level != Level.WORD or _is_quoted(text):
        return (slot,)
    forms = segment([text]).forms()
    # "NOUN's" and "ADJ," hold a tag, but the capitals of "DON'T" and "X-ray" are only capitals.
    tags = {form for form in forms if len(form) > 1 and (form in UPOS or form in xpos) and form.isupper()}
    return tuple(_slot(form, xpos) if form in tags else Slot(Level.WORD, fold(form)) for form in forms)


@lru_cache(1 << 16)
def _spell(slot: Slot) -> str:
    if slot.level != Level.WORD:
        return slot.value if slot.value.isupper() else f"<{slot.value}>"
    try:
        if slot.value[:1] != "#" and slot.value.split() == [slot.value] and Pattern.parse(slot.value) == (slot,):
            return slot.value
    except PatternError:
        pass
    quoted = json.dumps(slot.value, ensure_ascii=False)
    return "<" + re.sub(r"\s", lambda space: f"\\u{ord(space[0]):04x}", quoted) + ">"
