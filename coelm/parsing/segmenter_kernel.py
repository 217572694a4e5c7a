"""The segmenter's compiled loops. `tests/parsing/test_segmenter.py` shows each rule by example.

The functions share these arguments. `codes` holds the text's code points, and every start and end is an offset into
it. `kinds`, `folded` and `key_steps` are the tables KINDS, FOLDED and KEY_STEPS of `characters.py`, which are indexed
by code point. A "run" is an unbroken stretch of letters, digits and modifiers.
"""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.parsing.characters import DIGIT, LOWER, MODIFIER, NEWLINE, PARAGRAPH, UPPER, word_key


def _word_set(words: str) -> np.ndarray:
    """Return the sorted keys of words that are separated by spaces, as a set that `_is_in` can search."""
    return np.array(sorted(word_key(word) for word in words.split()), np.uint64)


def _character_set(characters: str) -> np.ndarray:
    """Return the sorted code points of the characters, as a set that `_is_in` can search."""
    return np.array(sorted(map(ord, characters)), np.uint64)


_ABBREVIATIONS = _word_set(
    "mr mrs ms messrs mme dr prof rev hon st mt ft jr sr esq gen col capt lt sgt gov sen rep pres "
    "inc co corp ltd bros dept univ ave blvd rd vs etc al cf viz ca approx fig figs eq vol vols pp ch "
    "sec stat supp ct ed cir app ann comp ry ibid seq jan feb apr aug sept oct nov dec"
)
"""These words keep a dot that follows them."""
_ABBREVIATIONS_BEFORE_NUMBER = _word_set("no nos art par wall how pet fed p c")
"""These words keep a dot only if a number comes next, as in "No. 5"."""
_SENTENCE_OPENERS = _word_set(
    "the this that these those it he she they we i you there but in if when however his her their our a "
    "as at after what so for"
)
"""After an abbreviation, only one of these words, with a capital, begins a new sentence."""
_CLITICS = _word_set("'s 'm 'd 're 've 'll 'em")
_FUSED_WORDS = _word_set("cannot gonna gotta wanna")
"""These words are split after their third letter."""
_BARE_NEGATIONS = _word_set("dont doesnt didnt isnt wasnt arent werent couldnt wouldnt shouldnt havent hasnt")
"""These negations lack their apostrophe, and are split before "nt"."""
_HYPHEN_PREFIXES = _word_set("e re co non pre anti semi mid ex")
"""A hyphen after one of these prefixes does not split the word."""
_PLACEHOLDERS = _word_set("<email> <phone>")
"""Cleaning puts these in place of addresses and phone numbers."""
_PLACEHOLDER_LENGTH = len("<email>")
_WEB_PREFIXES = _word_set("http https ftp www")
_NEGATION = np.uint64(word_key("n't"))

_STOPS = _character_set(".?!。")
_CLOSERS = _character_set("\"')]}»")
_NUMBER_PUNCTUATION = _character_set(".,:/")
_ADDRESS_PUNCTUATION = _character_set("./:?=&%#_-~+@")
_APOSTROPHE = ord("'")
_DOT = ord(".")
_ZERO_WIDTH_JOINER = ord("\u200d")
_ASCII_SIZE = 128

_LONGEST_MAIL_ADDRESS = 100
_PADDING = 8
"""This many spaces are added after the text, so that looking ahead never leaves the array."""
_NO_STOP = -1


@inline
def _is_in(value: int | np.uint64, members: np.ndarray) -> bool:
    """Return whether a sorted array holds the value."""
    index = int(np.searchsorted(members, np.uint64(value)))
    return members[min(index, len(members) - 1)] == np.uint64(value)


@inline
def _key(codes: np.ndarray, key_steps: np.ndarray, start: int, end: int) -> np.uint64:
    """Return the key that `word_key` gives for the text from `start` to `end`."""
    key = np.uint64(0)
    for i in range(start, end):
        key = key * key_steps[codes[i], 0] + key_steps[codes[i], 1]
    return key


@kernel
def word_keys(codes: np.ndarray, key_steps: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return a uint64 array with the key of each word, for words whose offsets are already known."""
    keys = np.empty(len(starts), np.uint64)
    for i in range(len(starts)):
        keys[i] = _key(codes, key_steps, starts[i], ends[i])
    return keys


@kernel
def count_between_spaces(codes: np.ndarray, kinds: np.ndarray) -> int:
    """Return the number of stretches of characters that are not white space."""
    count = 0
    was_visible = False
    for code in codes:
        is_visible = kinds[code] > PARAGRAPH
        count += is_visible & ~was_visible
        was_visible = is_visible
    return count


@kernel
def find_words(
    codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, key_steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the arrays (starts, ends, keys), with an entry for each word. Punctuation marks count as words."""
    size = len(codes)
    codes = np.append(codes, np.full(_PADDING, ord(" "), np.uint32))
    starts = np.empty(size, np.int64)
    ends = np.empty(size, np.int64)
    keys = np.empty(size, np.uint64)
    count = 0
    start = 0
    while start < size:
        if kinds[codes[start]] <= PARAGRAPH:
            start += 1
            continue

        # Most words are a single run, so the key is worked out while the run is scanned.
        end = start
        key = np.uint64(0)
        while kinds[codes[end]] >= MODIFIER:
            key = key * key_steps[codes[end], 0] + key_steps[codes[end], 1]
            end += 1

        if end == start:
            end = _end_of_symbol(codes, kinds, folded, key_steps, start)
            key = _key(codes, key_steps, start, end)
        else:
            run_end = end
            if kinds[codes[end]] > PARAGRAPH:
                end = _end_of_word(codes, kinds, folded, key_steps, start, end)
            elif 4 <= end - start <= 8 and (folded[codes[end - 1]] == ord("t") or folded[codes[end - 1]] == ord("a")):
                # Every fused word and bare negation has such a length and last letter. Other words skip the search.
                end = _end_of_fused(key, start, end)
            if end != run_end:
                key = _key(codes, key_steps, start, end)

        starts[count] = start
        ends[count] = end
        keys[count] = key
        count += 1
        start = end
    return starts[:count].copy(), ends[:count].copy(), keys[:count].copy()


@kernel
def _end_of_fused(key: np.uint64, start: int, end: int) -> int:
    """Return where the first word ends in a run such as "cannot" or "dont". For any other run, return `end`."""
    if _is_in(key, _FUSED_WORDS):
        return start + 3
    if _is_in(key, _BARE_NEGATIONS):
        return end - 2
    return end


@inline
def _end_of_run(codes: np.ndarray, kinds: np.ndarray, at: int) -> int:
    while kinds[codes[at]] >= MODIFIER:
        at += 1
    return at


@kernel
def _end_of_symbol(codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, key_steps: np.ndarray, start: int) -> int:
    """Return the end of a word that begins with punctuation or a symbol.

    Such a word is a clitic, a placeholder, a repeated character as in "...", or one character with its modifiers.
    """
    first = folded[codes[start]]
    end = start + 1
    if first == _APOSTROPHE:
        run_end = _end_of_run(codes, kinds, end)
        is_clitic = _is_in(_key(codes, key_steps, start, run_end), _CLITICS)
        return run_end if is_clitic else end
    if first == ord("<") and _is_in(_key(codes, key_steps, start, start + _PLACEHOLDER_LENGTH), _PLACEHOLDERS):
        return start + _PLACEHOLDER_LENGTH

    if _is_in(first, _STOPS):
        # Dots join only dots, while the other stops join each other, as in "?!".
        while _is_in(folded[codes[end]], _STOPS) and (folded[codes[end]] == _DOT) == (first == _DOT):
            end += 1
    elif first < _ASCII_SIZE and not _is_in(first, _CLOSERS) and first != ord("("):
        while folded[codes[end]] == first:
            end += 1

    # An emoji may be made of several, with a zero-width joiner between each two.
    while kinds[codes[end]] == MODIFIER or (codes[end - 1] == _ZERO_WIDTH_JOINER and kinds[codes[end]] > PARAGRAPH):
        end += 1
    return end


@kernel
def _end_of_word(
    codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, key_steps: np.ndarray, start: int, end: int
) -> int:
    """Return the end of a word whose first run goes from `start` to `end` and meets punctuation or a symbol there."""
    first_run_key = _key(codes, key_steps, start, end)
    address_end = _end_of_address(codes, kinds, start, end, _is_in(first_run_key, _WEB_PREFIXES))
    if address_end > end:
        return address_end

    # Each round decides whether the character at `end` joins the latest run to the next one.
    run_start = start
    has_initials = False
    while kinds[codes[end + 1]] >= DIGIT:
        separator = folded[codes[end]]
        next_end = _end_of_run(codes, kinds, end + 1)
        if separator == _APOSTROPHE:
            if _key(codes, key_steps, end - 1, next_end) == _NEGATION:
                # "don't" ends before its "n", and the "n't" that remains is the next word.
                return end - 1 if end - 1 > start else next_end
            # "o'clock" is one word, but "she's" is two.
            joins = not _is_in(_key(codes, key_steps, end, next_end), _CLITICS)
        elif kinds[codes[end - 1]] == DIGIT and kinds[codes[end + 1]] == DIGIT:
            # "1,200.50" and "10:30" are one word each.
            joins = _is_in(separator, _NUMBER_PUNCTUATION)
        elif separator == _DOT:
            # In "U.S." and "Ph.D.", a dot has at most two characters before it and a single letter after it.
            has_initials = (end - run_start <= 2) & (next_end - end == 2) & (kinds[codes[end + 1]] != DIGIT)
            joins = has_initials
        elif codes[end] == ord("-"):
            # "e-mail" is one word, but "well-known" is three. The test is unfolded, because a dash folds to "-" too.
            joins = (run_start == start) & _is_in(first_run_key, _HYPHEN_PREFIXES)
        else:
            # An underscore always joins. An ampersand joins only a name as short as "AT&T".
            joins = (separator == ord("_")) | ((separator == ord("&")) & (next_end - start <= 4))
        if not joins:
            break
        run_start = end + 1
        end = next_end

    # Initials and abbreviations keep their last dot, unless it begins an ellipsis.
    is_one_run = run_start == start
    if codes[end] == _DOT and codes[end + 1] != _DOT:
        is_initial = end - start == 1 and kinds[codes[start]] != DIGIT and folded[codes[start]] != ord("i")
        is_numbered = kinds[codes[end + 2]] == DIGIT and _is_in(first_run_key, _ABBREVIATIONS_BEFORE_NUMBER)
        if has_initials or (is_one_run and (is_initial or is_numbered or _is_in(first_run_key, _ABBREVIATIONS))):
            return end + 1
    return _end_of_fused(first_run_key, start, end) if is_one_run else end


@kernel
def _end_of_address(codes: np.ndarray, kinds: np.ndarray, start: int, end: int, is_web_prefix: bool) -> int:
    """Return the end of the web or mail address whose first run goes from `start` to `end`, or `end` if it is none.

    `is_web_prefix` says whether that run is one such as "https" or "www".
    """
    is_web = is_web_prefix and (codes[end] == _DOT or (codes[end] == ord(":") and codes[end + 1] == ord("/")))
    has_at_sign = False
    has_mail_domain = False
    address_end = end
    at = end
    while (is_web or at - start < _LONGEST_MAIL_ADDRESS) and (
        kinds[codes[at]] >= MODIFIER or _is_in(codes[at], _ADDRESS_PUNCTUATION)
    ):
        has_at_sign = has_at_sign or codes[at] == ord("@")
        # Only a letter, digit or slash can end an address. Other punctuation at its end belongs to the sentence.
        if kinds[codes[at]] >= MODIFIER or codes[at] == ord("/"):
            has_mail_domain = has_mail_domain or (has_at_sign and codes[at - 1] == _DOT)
            address_end = at + 1
        at += 1
    return address_end if is_web or has_mail_domain else end


@kernel
def find_sentences(
    codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """Return the index of each sentence's first word, followed by the number of words.

    `starts`, `ends` and `keys` are what `find_words` returned. A paragraph break always ends a sentence, but a single
    line break does not.
    """
    first_words = np.zeros(len(starts) + 1, np.int64)
    count = 1
    # `stop` is the latest word that ends in a stop, for as long as only closing quotes and brackets have followed it.
    stop = _NO_STOP
    # Each round decides whether a sentence ends between word i and word i + 1.
    for i in range(len(starts) - 1):
        last_code = codes[ends[i] - 1]
        if kinds[last_code] >= DIGIT:
            stop = _NO_STOP
        elif _is_in(folded[last_code], _STOPS):
            stop = i
        elif not _is_in(folded[last_code], _CLOSERS):
            stop = _NO_STOP

        line_breaks = 0
        for at in range(ends[i], starts[i + 1]):
            line_breaks += (kinds[codes[at]] == NEWLINE) + 2 * (kinds[codes[at]] == PARAGRAPH)
        ends_sentence = line_breaks >= 2

        if stop >= 0 and not ends_sentence:
            next_kind = kinds[codes[starts[i + 1]]]
            is_spaced = ends[i] < starts[i + 1]
            if kinds[codes[starts[stop]]] >= DIGIT:
                # The stop is the dot of an abbreviation, which often comes before a name.
                ends_sentence = next_kind == UPPER and _is_in(keys[i + 1], _SENTENCE_OPENERS)
            elif next_kind == LOWER:
                # Chat is typed in lower case, so a lone "." or "?" counts. '"Go!" said he' and "oh! how" go on.
                is_lone_ascii = ends[stop] - starts[stop] == 1 and codes[starts[stop]] < _ASCII_SIZE
                ends_sentence = is_spaced and stop == i and is_lone_ascii and last_code != ord("!")
            else:
                ends_sentence = is_spaced or (next_kind == UPPER and stop == i)

        if ends_sentence:
            first_words[count] = i + 1
            count += 1
            stop = _NO_STOP
    first_words[count] = len(starts)
    return first_words[: count + 1].copy() if len(starts) else first_words[:1]
