"""Text as an array of code points, what kind each is, and when two spellings are the same word."""

import unicodedata

import numpy as np

# Letters and digits come last, so that `kind >= DIGIT` means "part of a word".
UNSEEN, SPACE, NEWLINE, PARAGRAPH, PUNCTUATION, SYMBOL, MARK, DIGIT, UPPER, LOWER = range(10)

_PRIME, _MODULUS = 0x100000001B3, 1 << 64
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑", "-")
    | {"—": "--"}
    | dict.fromkeys("\xad\u200c\u200d\u2060\ufe0f\ufeff")
)

# Filled in as characters turn up, since all of Unicode would take seconds. For each code point: its kind,
# its plain form if that is one character, and the two numbers that add its folded form to a word's key.
KINDS = np.zeros(0x110000, np.uint8)
PLAIN = np.zeros(0x110000, np.uint32)
STEPS = np.zeros((0x110000, 2), np.uint64)


def fold(word: str) -> str:
    """The form in which words are compared: without case, ligatures or curly quotes."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", decompose(word))


def word_key(word: str) -> int:
    """64 bits that stand for a word's folded form. The kernels work out the same from `STEPS`."""
    key = 0
    for character in word.lower() if word.isascii() else decompose(word):
        key = (key * _PRIME + ord(character)) % _MODULUS
    return key


def code_points(text: str) -> np.ndarray:
    """One for each index of the string. The tables above know them afterwards."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if not text.isascii():
        rare = codes[codes > 127]
        for code in set(rare[KINDS[rare] == UNSEEN].tolist()):
            _learn(code)
    return codes


def decompose(word: str) -> str:
    """The folded form, character by character."""
    return "".join(
        unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", c).lower()).translate(_PLAIN) for c in word
    ).replace("ς", "σ")


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\x85\u2028":
        return NEWLINE
    if character in "\f\u2029":
        return PARAGRAPH
    if character.isspace() or category == "Cc" or character in "\u200b\ufeff":
        return SPACE
    if category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":
        return MARK
    if category[0] == "P" or character == "ʼ":
        return PUNCTUATION
    if category[0] == "L":
        return UPPER if category in ("Lu", "Lt") else LOWER
    return DIGIT if category[0] == "N" else SYMBOL


def _learn(code: int) -> None:
    character = chr(code)
    folded = decompose(character)
    PLAIN[code] = ord(folded[0]) if len(set(folded)) == 1 else code
    STEPS[code] = np.array([pow(_PRIME, len(folded), _MODULUS), word_key(character)], np.uint64)
    KINDS[code] = _kind(character)


for _code in range(128):
    _learn(_code)
