"""The segmenter's compiled loop for sentences. `tests/words/test_segmenter.py` shows each rule by example.

The functions share the arguments of `segmenter_kernel.py`, and `starts`, `ends` and `keys` are what its `find_words`
returned. A "stop" is a word that ends in a full stop, a question mark or an exclamation mark.
"""

import numpy as np

from coelm.compiled import kernel
from coelm.words.characters import DIGIT, LOWER, NEWLINE, PARAGRAPH, UPPER, word_key
from coelm.words.segmenter_kernel import CLOSERS, SENTENCE_OPENERS, STOPS, character_set, is_in, word_set

_TITLES = word_set("mr. mrs. ms. messrs. mme. dr. prof. rev. hon. mt. vs. v. cf. viz. e.g. i.e.")
"""These abbreviations lead into what follows them, so they never end a sentence."""
_BULLETS = character_set("•⁃‣◦▪")
_DOT = np.uint64(word_key("."))
_ET_CETERA = np.uint64(word_key("etc."))
"""No name follows this abbreviation, so any capital after it begins a sentence."""
_DOT_CODE = ord(".")
_PRONOUN_I = np.uint64(word_key("I"))
_ASCII_SIZE = 128
_LONGEST_FOOTNOTE_MARK = 6
"""A mark such as "[note 4]" has at most this many words, with its brackets."""
_FIRST_LETTER = 1000
"""A list's items are numbered from 1, or from this number if they are lettered."""
_NONE = -1


@kernel
def find_sentences(
    codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """Return the index of each sentence's first word, followed by the number of words.

    A paragraph break always ends a sentence, but a single line break does not.
    """
    first_words = np.zeros(len(starts) + 1, np.int64)
    count = 1
    stop = _NONE  # This is the latest stop, while only closing quotes, brackets and footnote marks have followed it.
    label_end = _NONE  # The words up to this one are a list's label or a footnote mark, and end no sentence.
    next_item = _NONE  # In a list, this is the number that the next item will have.
    inside_quotes = False
    # Each round decides whether a sentence ends between word i and word i + 1.
    for i in range(len(starts) - 1):
        line_breaks = 0
        for at in range(ends[i], starts[i + 1]):
            line_breaks += (kinds[codes[at]] == NEWLINE) + 2 * (kinds[codes[at]] == PARAGRAPH)
        last_code = codes[ends[i] - 1]
        if last_code == ord('"'):
            inside_quotes = not inside_quotes

        if i == first_words[count - 1] and ends[i] - starts[i] <= 2:
            number, last_word = _list_label(codes, kinds, starts, ends, i)
            if number != _NONE:
                next_item = number + 1
                label_end = last_word
        if i > label_end:
            if kinds[last_code] >= DIGIT:
                stop = _NONE
            elif is_in(folded[last_code], STOPS):
                stop = i
            elif not is_in(folded[last_code], CLOSERS):
                stop = _NONE

        ends_sentence = line_breaks >= 2
        if ends_sentence:
            next_item = _NONE
            inside_quotes = False
        elif i >= label_end:
            if stop != _NONE:
                label_end = _footnote_mark(codes, kinds, starts, ends, stop, i + 1)
                if label_end == _NONE:
                    ends_sentence = _stop_ends_sentence(codes, kinds, starts, ends, keys, stop, i, inside_quotes)
            may_begin_item = next_item != _NONE or line_breaks > 0 or codes[starts[i + 1]] >= _ASCII_SIZE
            if may_begin_item and not ends_sentence and ends[i] < starts[i + 1]:
                ends_sentence = _begins_item(codes, kinds, starts, ends, i + 1, next_item, line_breaks)

        if ends_sentence:
            first_words[count] = i + 1
            count += 1
            stop = _NONE
            label_end = _NONE
    first_words[count] = len(starts)
    return first_words[: count + 1].copy() if len(starts) else first_words[:1]


@kernel
def _stop_ends_sentence(
    codes: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keys: np.ndarray,
    stop: int,
    i: int,
    inside_quotes: bool,
) -> bool:
    """Return whether a sentence ends after word `i`, which is the word `stop` or a closing mark after it."""
    next_code = codes[starts[i + 1]]
    next_kind = kinds[next_code]
    is_spaced = ends[i] < starts[i + 1]
    if kinds[codes[starts[stop]]] >= DIGIT:
        # The stop is the dot of an abbreviation, which often comes before a name.
        may_open = is_in(keys[i + 1], SENTENCE_OPENERS) or keys[stop] == _ET_CETERA
        return next_kind == UPPER and may_open and not is_in(keys[stop], _TITLES)

    if keys[i + 1] == _DOT and stop == i:
        # In "It ended. . . . Then", a full stop is followed by an ellipsis that opens the next sentence.
        is_attached = i > 0 and ends[i - 1] == starts[i]
        has_ellipsis = i + 4 < len(keys) and keys[i + 2] == _DOT and keys[i + 3] == _DOT
        return (
            is_attached
            and has_ellipsis
            and kinds[codes[starts[i + 4]]] == UPPER
            and codes[ends[i + 3]] == ord(" ")
            and starts[i + 4] == ends[i + 3] + 1
        )
    dots = 0
    while dots <= min(stop, 3) and keys[stop - dots] == _DOT:
        dots += 1
    if dots >= 2:
        # A spaced ellipsis is mostly a pause. With a fourth dot it ends a sentence, unless it has just opened one.
        opened_sentence = dots == 4 and stop >= 4 and ends[stop - 4] == starts[stop - 3] and stop == i
        return next_kind == UPPER and not opened_sentence and (dots == 4 or keys[i + 1] != _PRONOUN_I)

    before = codes[max(starts[stop] - 1, 0)]
    if before == ord("[") or before == ord("(") or (before == ord("°") and next_kind == DIGIT):
        return False  # These are "[...]", "(!)" and "N°. 5".
    if next_kind == LOWER:
        # Chat is typed in lower case, so a lone "." or "?" counts. '"Go!" said he' and "oh! how" go on.
        stop_code = codes[starts[stop]]
        is_lone_ascii = ends[stop] - starts[stop] == 1 and stop_code < _ASCII_SIZE
        return is_spaced and stop == i and is_lone_ascii and stop_code != ord("!")
    if is_spaced or next_kind == UPPER:
        return True
    # No space follows. An opening quotation mark with a capital after it begins the next sentence.
    opens_quotes = next_code == ord("“") or (next_code == ord('"') and not inside_quotes)
    return (
        opens_quotes and i + 2 < len(starts) and starts[i + 2] == ends[i + 1] and kinds[codes[starts[i + 2]]] == UPPER
    )


@kernel
def _footnote_mark(
    codes: np.ndarray, kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray, stop: int, first: int
) -> int:
    """Return the last word of a footnote mark, such as "[4]" or "⁴", that begins at word `first`, or else `_NONE`."""
    if starts[first] != ends[first - 1]:
        return _NONE
    if codes[starts[first]] == ord("["):
        for last in range(first + 1, min(first + _LONGEST_FOOTNOTE_MARK, len(starts))):
            if codes[starts[last]] == ord("]"):
                return last
    follows_word = stop > 0 and ends[stop - 1] == starts[stop] and kinds[codes[ends[stop - 1] - 1]] != DIGIT
    is_number = kinds[codes[starts[first]]] == DIGIT and ends[first] - starts[first] <= 3
    if follows_word and is_number and first + 1 < len(starts) and kinds[codes[starts[first + 1]]] == UPPER:
        return first
    is_note_sign = codes[starts[first]] == ord("†") or codes[starts[first]] == ord("‡")
    return first if is_note_sign else _NONE


@kernel
def _begins_item(
    codes: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    word: int,
    next_item: int,
    line_breaks: int,
) -> bool:
    """Return whether a list's item begins at a word: it has a bullet, the next number, or a line's first number."""
    code = codes[starts[word]]
    if code >= _ASCII_SIZE:
        return is_in(code, _BULLETS)
    if ends[word] - starts[word] > 2 or (next_item == _NONE and line_breaks == 0):
        return False
    number, last_word = _list_label(codes, kinds, starts, ends, word)
    if number == _NONE:
        return False
    if line_breaks and (number == next_item or (number == 1 and codes[ends[word - 1] - 1] == ord(":"))):
        return True
    return (
        number == next_item and kinds[codes[starts[last_word + 1]]] == UPPER and codes[ends[word - 1] - 1] != ord(",")
    )


@kernel
def _list_label(
    codes: np.ndarray, kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray, first: int
) -> tuple[int, int]:
    """Return the number and the last word of a label such as "1.", "• 2.)" or "c)" that begins at word `first`.

    The number is `_NONE` if there is no such label, or if no word follows it on its line.
    """
    word = first + 1 if is_in(codes[starts[first]], _BULLETS) and first + 1 < len(starts) else first
    at = starts[word]
    number = 0
    while at < min(len(codes), starts[word] + 2) and ord("0") <= codes[at] <= ord("9"):
        number = 10 * number + int(codes[at]) - ord("0")
        at += 1
    if at == starts[word] and ord("a") <= codes[at] <= ord("h"):
        number = _FIRST_LETTER + int(codes[at]) - ord("a")
        at += 1

    label_end = at
    if label_end < len(codes) and codes[label_end] == _DOT_CODE:
        label_end += 1
    if label_end < len(codes) and codes[label_end] == ord(")"):
        label_end += 1
    if (
        at == starts[word]
        or label_end == at
        or label_end == len(codes)
        or codes[label_end] not in (ord(" "), ord("\t"))
    ):
        return _NONE, first
    while ends[word] < label_end:
        word += 1
    return (number if word + 1 < len(starts) else _NONE), word
