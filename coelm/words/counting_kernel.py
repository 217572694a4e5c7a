"""The compiled loops that count words. `codes` holds a text's code points, and the tables are in `characters.py`."""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.words.characters import DIGIT, PARAGRAPH, UPPER

_SPACE = ord(" ")
_LOWER_CASE_BIT = 32


@kernel
def have_letter_or_digit(codes: np.ndarray, kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return a boolean for each token, which says whether it has a letter or a digit."""
    found = np.zeros(len(starts), np.bool_)
    for token in range(len(starts)):
        for at in range(starts[token], ends[token]):
            if kinds[codes[at]] >= DIGIT:
                found[token] = True
                break
    return found


@kernel
def count_plain_words(codes: np.ndarray, kinds: np.ndarray) -> tuple[int, np.ndarray]:
    """Return how many stretches between white space are plainly one word, and the code points of all the others.

    Such a stretch has only ASCII letters, with perhaps a comma or a full stop after them.
    """
    others = np.empty(len(codes) + 1, np.uint32)
    count = size = start = 0
    while start < len(codes):
        end = start
        while end < len(codes) and codes[end] < 128 and kinds[codes[end]] >= UPPER:
            end += 1
        is_plain = end > start and not _may_be_fused(codes, start, end)
        end += end < len(codes) and (codes[end] == ord(",") or codes[end] == ord("."))
        while end < len(codes) and kinds[codes[end]] > PARAGRAPH:
            is_plain = False
            end += 1
        if is_plain:
            count += 1
        elif end > start:
            for at in range(start, end):
                others[size + at - start] = codes[at]
            size += end - start + 1
            others[size - 1] = _SPACE
        start = end + 1
    return count, others[:size]


@inline
def _may_be_fused(codes: np.ndarray, start: int, end: int) -> bool:
    """Return whether some letters end as "cannot", "gonna", "gotta" and "dont" do, each of which is two words."""
    before, last = codes[max(start, end - 2)] | _LOWER_CASE_BIT, codes[end - 1] | _LOWER_CASE_BIT
    ends_in_t = (last == ord("t")) & ((before == ord("n")) | (before == ord("o")))
    return (end - start >= 4) & (ends_in_t | (last == ord("a")))
