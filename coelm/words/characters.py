"""Turns text into code points, sorts characters into kinds, and decides when two spellings are the same word."""

import unicodedata
from functools import cache

import numpy as np

# These are the kinds of character. UNSEEN means that a character has not been classified yet. A MODIFIER attaches to
# the character before it, as a combining accent does. LOWER includes the letters that have no case.
# The kernels rely on the order: `kind <= PARAGRAPH` is white space, `kind >= DIGIT` is a letter or digit, and
# `kind >= MODIFIER` can continue a word.
UNSEEN, SPACE, NEWLINE, PARAGRAPH, PUNCTUATION, SYMBOL, MODIFIER, DIGIT, UPPER, LOWER = range(10)

# A word's key is a polynomial hash of its characters, with this base and modulus.
_KEY_BASE = 0x100000001B3
_KEY_MODULUS = 1 << 64

DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""These invisible characters say in which direction text runs. Copying from a web page or a chat brings them along."""
_INVISIBLE = "\xad\u200c\u200d\u2060\ufe0f\ufeff" + DIRECTION_MARKS
"""Also the soft hyphen, the zero-width joiners and non-joiner, the emoji selector and the byte order mark."""
_SIMPLER_PUNCTUATION = str.maketrans(
    dict.fromkeys("’‘ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑", "-")
    | {"—": "--"}
    | dict.fromkeys(_INVISIBLE, None)
)

# The next three tables are indexed by code point. `code_points` fills them in as characters turn up, because
# classifying all of Unicode would take seconds.
_UNICODE_SIZE = 0x110000
KINDS = np.zeros(_UNICODE_SIZE, np.uint8)
"""Each character's kind."""
FOLDED = np.zeros(_UNICODE_SIZE, np.uint32)
"""The one character that each character decomposes into, such as "a" for "A" and "." for "…", or else itself."""
KEY_STEPS = np.zeros((_UNICODE_SIZE, 2), np.uint64)
"""Each character's (factor, term). Appending the character to a word turns its key into `key * factor + term`."""


def fold(word: str) -> str:
    """Return the form in which words are compared: in lower case, and without ligatures or curly quotes."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", decompose(word))


def word_key(word: str) -> int:
    """Return a 64-bit hash of the word's folded form. The kernels work out the same number from `KEY_STEPS`."""
    decomposed = word.lower() if word.isascii() else decompose(word)
    key = 0
    for character in decomposed:
        key = (key * _KEY_BASE + ord(character)) % _KEY_MODULUS
    return key


def code_points(text: str) -> np.ndarray:
    """Return a uint32 array with the code point at each index of the text, and enter new characters in the tables."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if not text.isascii():
        non_ascii = codes[codes > 127]
        unseen = non_ascii[KINDS[non_ascii] == UNSEEN]
        for code in set(unseen.tolist()):
            _add_to_tables(code)
    return codes


def decompose(word: str) -> str:
    """Return the word's folded form, but with each accent as a separate character.

    Each character is folded without regard to its neighbours, so that the kernels can do the same from a table.
    """
    return "".join(map(_decomposed_character, word))


@cache
def _decomposed_character(character: str) -> str:
    lowered = unicodedata.normalize("NFKD", character).lower()
    # A capital sigma is always lowered to σ here, so the form that ends a word must become σ too.
    return unicodedata.normalize("NFKD", lowered).translate(_SIMPLER_PUNCTUATION).replace("ς", "σ")


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\x85\u2028":
        return NEWLINE
    if character in "\f\u2029":
        return PARAGRAPH
    # Control characters and zero-width spaces separate words too.
    if character.isspace() or category == "Cc" or character in "\u200b\ufeff":
        return SPACE
    is_skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    if category[0] == "M" or category == "Cf" or is_skin_tone:
        return MODIFIER
    # Unicode counts U+02BC as a letter, but it is typed as an apostrophe.
    if category[0] == "P" or character == "ʼ":
        return PUNCTUATION
    if category[0] == "L":
        return UPPER if category in ("Lu", "Lt") else LOWER
    return DIGIT if category[0] == "N" else SYMBOL


def _add_to_tables(code: int) -> None:
    character = chr(code)
    decomposed = decompose(character)
    FOLDED[code] = ord(decomposed[0]) if len(set(decomposed)) == 1 else code
    factor = pow(_KEY_BASE, len(decomposed), _KEY_MODULUS)
    KEY_STEPS[code] = np.array([factor, word_key(character)], np.uint64)
    KINDS[code] = _kind(character)


# ASCII is entered from the start, so that `code_points` need not search a text that holds nothing else.
for _code in range(128):
    _add_to_tables(_code)
