"""The segmenter's compiled loops for words. `tests/words/test_segmenter.py` shows each rule by example.

The functions share these arguments. `codes` holds the text's code points, and every start and end is an offset into
it. `kinds`, `folded` and `key_steps` are the tables KINDS, FOLDED and KEY_STEPS of `characters.py`, which are indexed
by code point. A "run" is an unbroken stretch of letters, digits and modifiers.
"""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.words.characters import DIGIT, MODIFIER, NEWLINE, PARAGRAPH, UPPER, word_key


def word_set(words: str) -> np.ndarray:
    """Return the sorted keys of words that are separated by spaces, as a set that `is_in` can search."""
    return np.array(sorted(word_key(word) for word in words.split()), np.uint64)


def character_set(characters: str) -> np.ndarray:
    """Return the sorted code points of the characters, as a set that `is_in` can search."""
    return np.array(sorted(map(ord, characters)), np.uint64)


_ABBREVIATIONS = word_set(
    "mr mrs ms messrs mme dr prof rev hon st mt ft jr sr esq gen col capt lt sgt gov sen rep pres "
    "inc co corp ltd bros dept univ ave blvd rd vs etc al cf viz ca approx fig figs eq vol vols pp ch "
    "sec stat supp ct ed cir app ann comp ry ibid seq jan feb apr aug sept oct nov dec"
)
"""These words keep a dot that follows them."""
_ABBREVIATIONS_BEFORE_NUMBER = word_set("no nos art par wall how pet fed p c")
"""These words keep a dot only if a number comes next, as in "No. 5"."""
SENTENCE_OPENERS = word_set(
    "the this that these those it he she they we i you there but in if when however his her their our a "
    "as at after what so for an how why who where which then now here yet and or also thus my your its some many "
    "most all each both no not yes please let do does did is are was were have has had can could would should "
    "on by with from to before because although though while since during"
)
"""After an abbreviation or a single letter, only one of these words, with a capital, begins a new sentence."""
_LETTERED_NOUNS = word_set(
    "vitamin plan option type grade class group category appendix annex exhibit figure table section part schedule "
    "hepatitis size model point letter block platform gate row column level phase side team series"
)
"""A single letter after one of these words is a label, as in "plan B", and no initial."""
_CLITICS = word_set("'s 'm 'd 're 've 'll 'em")
FUSED_WORDS = word_set("cannot gonna gotta wanna")
"""These words are split after their third letter."""
BARE_NEGATIONS = word_set("dont doesnt didnt isnt wasnt arent werent couldnt wouldnt shouldnt havent hasnt")
"""These negations lack their apostrophe, and are split before "nt"."""
_HYPHEN_PREFIXES = word_set("e re co non pre anti semi mid ex")
"""A hyphen after one of these prefixes does not split the word."""
_PLACEHOLDERS = word_set("<email> <phone>")
"""Cleaning puts these in place of addresses and phone numbers."""
_PLACEHOLDER_LENGTH = len("<email>")
_WEB_PREFIXES = word_set("http https ftp www")
_NEGATION = np.uint64(word_key("n't"))

STOPS = character_set(".?!。")
CLOSERS = character_set("\"')]}»")
_NUMBER_PUNCTUATION = character_set(".,:/")
_ADDRESS_PUNCTUATION = character_set("./:?=&%#_-~+@")
_APOSTROPHE = ord("'")
_DOT = ord(".")
_ZERO_WIDTH_JOINER = ord("\u200d")
_ASCII_SIZE = 128

_LONGEST_MAIL_ADDRESS = 100
_PADDING = 8
"""This many spaces are added after the text, so that looking ahead never leaves the array."""


@inline
def is_in(value: int | np.uint64, members: np.ndarray) -> bool:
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
    if is_in(key, FUSED_WORDS):
        return start + 3
    if is_in(key, BARE_NEGATIONS):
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
        is_clitic = is_in(_key(codes, key_steps, start, run_end), _CLITICS)
        return run_end if is_clitic else end
    if first == ord("<") and is_in(_key(codes, key_steps, start, start + _PLACEHOLDER_LENGTH), _PLACEHOLDERS):
        return start + _PLACEHOLDER_LENGTH

    if is_in(first, STOPS):
        # Dots join only dots, while the other stops join each other, as in "?!".
        while is_in(folded[codes[end]], STOPS) and (folded[codes[end]] == _DOT) == (first == _DOT):
            end += 1
    elif first < _ASCII_SIZE and not is_in(first, CLOSERS) and first != ord("("):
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
    address_end = _end_of_address(codes, kinds, start, end, is_in(first_run_key, _WEB_PREFIXES))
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
            joins = not is_in(_key(codes, key_steps, end, next_end), _CLITICS)
        elif kinds[codes[end - 1]] == DIGIT and kinds[codes[end + 1]] == DIGIT:
            # "1,200.50" and "10:30" are one word each.
            joins = is_in(separator, _NUMBER_PUNCTUATION)
        elif separator == _DOT:
            # In "U.S." and "Ph.D.", a dot has at most two characters before it and a single letter after it.
            has_initials = (end - run_start <= 2) & (next_end - end == 2) & (kinds[codes[end + 1]] != DIGIT)
            joins = has_initials
        elif codes[end] == ord("-"):
            # "e-mail" is one word, but "well-known" is three. The test is unfolded, because a dash folds to "-" too.
            joins = (run_start == start) & is_in(first_run_key, _HYPHEN_PREFIXES)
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
        is_initial = end - start == 1 and _is_initial(codes, kinds, folded, key_steps, start)
        is_numbered = kinds[codes[end + 2]] == DIGIT and is_in(first_run_key, _ABBREVIATIONS_BEFORE_NUMBER)
        if has_initials or (is_one_run and (is_initial or is_numbered or is_in(first_run_key, _ABBREVIATIONS))):
            return end + 1
    return _end_of_fused(first_run_key, start, end) if is_one_run else end


@kernel
def _is_initial(codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, key_steps: np.ndarray, at: int) -> bool:
    """Return whether the single character at `at` keeps the dot after it, as in "J. Smith" but not in "plan B."."""
    if kinds[codes[at]] == DIGIT or folded[codes[at]] == ord("i"):
        return False
    if codes[at] == ord("v"):  # This is "versus".
        return True

    previous_start = max(at - 1, 0)
    while previous_start > 0 and kinds[codes[previous_start - 1]] >= UPPER:
        previous_start -= 1
    if is_in(_key(codes, key_steps, previous_start, at - 1), _LETTERED_NOUNS):
        return False
    ends_initials = at >= 2 and codes[at - 2] == _DOT and kinds[codes[max(at - 3, 0)]] == UPPER
    if ends_initials:  # As in "U. S.", the last of several letters keeps its dot.
        return True

    next_start = at + 2
    line_breaks = 0
    while kinds[codes[next_start]] <= PARAGRAPH and next_start < len(codes) - _PADDING:
        line_breaks += (kinds[codes[next_start]] == NEWLINE) + 2 * (kinds[codes[next_start]] == PARAGRAPH)
        next_start += 1
    if line_breaks >= 2 or kinds[codes[next_start]] <= PARAGRAPH or is_in(folded[codes[next_start]], CLOSERS):
        return False
    next_end = _end_of_run(codes, kinds, next_start)
    next_is_initial = next_end - next_start == 1 and codes[next_end] == _DOT
    next_is_opener = is_in(_key(codes, key_steps, next_start, next_end), SENTENCE_OPENERS)
    return next_is_initial or not (kinds[codes[next_start]] == UPPER and next_is_opener)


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
        kinds[codes[at]] >= MODIFIER or is_in(codes[at], _ADDRESS_PUNCTUATION)
    ):
        has_at_sign = has_at_sign or codes[at] == ord("@")
        # Only a letter, digit or slash can end an address. Other punctuation at its end belongs to the sentence.
        if kinds[codes[at]] >= MODIFIER or codes[at] == ord("/"):
            has_mail_domain = has_mail_domain or (has_at_sign and codes[at - 1] == _DOT)
            address_end = at + 1
        at += 1
    return address_end if is_web or has_mail_domain else end
