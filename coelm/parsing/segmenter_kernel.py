"""The segmenter's compiled loops. `tests/parsing/test_segmenter.py` shows each rule by example."""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.parsing.characters import DIGIT, LOWER, MARK, NEWLINE, PARAGRAPH, UPPER, word_key


def _keys(words: str) -> np.ndarray:
    return np.array(sorted(word_key(word) for word in words.split()), np.uint64)


def _characters(characters: str) -> np.ndarray:
    return np.array(sorted(map(ord, characters)), np.uint64)


_ABBREVIATIONS = _keys(
    "mr mrs ms messrs mme dr prof rev hon st mt ft jr sr esq gen col capt lt sgt gov sen rep pres "
    "inc co corp ltd bros dept univ ave blvd rd vs etc al cf viz ca approx fig figs eq vol vols pp ch "
    "sec stat supp ct ed cir app ann comp ry ibid seq jan feb apr aug sept oct nov dec"
)
_BEFORE_A_NUMBER = _keys("no nos art par wall how pet fed p c")
_OPENERS = _keys(
    "the this that these those it he she they we i you there but in if when however his her their our a "
    "as at after what so for"
)
_CLITICS = _keys("'s 'm 'd 're 've 'll 'em")
_FUSED = _keys("cannot gonna gotta wanna")  # split after three letters
_BARE_NEGATIONS = _keys("dont doesnt didnt isnt wasnt arent werent couldnt wouldnt shouldnt havent hasnt")
_PREFIXES = _keys("e re co non pre anti semi mid ex")
_PLACEHOLDERS = _keys("<email> <phone>")
_SCHEMES = _keys("http https ftp www")
_NEGATION = np.uint64(word_key("n't"))
_STOPS, _CLOSERS = _characters(".?!。"), _characters("\"')]}»")
_IN_NUMBERS, _IN_ADDRESSES = _characters(".,:/"), _characters("./:?=&%#_-~+@")
_APOSTROPHE, _DOT, _HYPHEN, _AT, _ANGLE, _COLON, _SCORE, _EXCLAMATION, _JOINER = map(ord, "'.-@<:_!\u200d")


@inline
def _among(value: int | np.uint64, ordered: np.ndarray) -> bool:
    return ordered[min(int(np.searchsorted(ordered, np.uint64(value))), len(ordered) - 1)] == np.uint64(value)


@inline
def _key(codes: np.ndarray, steps: np.ndarray, start: int, end: int) -> np.uint64:
    key = np.uint64(0)
    for i in range(start, end):
        key = key * steps[codes[i], 0] + steps[codes[i], 1]
    return key


@kernel
def word_keys(codes: np.ndarray, steps: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    keys = np.empty(len(starts), np.uint64)
    for i in range(len(starts)):
        keys[i] = _key(codes, steps, starts[i], ends[i])
    return keys


@kernel
def count_runs(codes: np.ndarray, kinds: np.ndarray) -> int:
    """Of characters that are not white space."""
    count, inside = 0, False
    for code in codes:
        count += (kinds[code] > PARAGRAPH) & ~inside
        inside = kinds[code] > PARAGRAPH
    return count


@kernel
def find_words(
    codes: np.ndarray, kinds: np.ndarray, plain: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's start, end and key."""
    size = len(codes)
    codes = np.append(codes, np.full(8, ord(" "), np.uint32))  # so that looking ahead is always safe
    starts, ends, keys = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint64)
    count = start = 0
    while start < size:
        if kinds[codes[start]] <= PARAGRAPH:
            start += 1
            continue
        end, key = start, np.uint64(0)
        while kinds[codes[end]] >= MARK:
            key = key * steps[codes[end], 0] + steps[codes[end], 1]
            end += 1
        if end == start:
            end = _end_of_symbol(codes, kinds, plain, steps, start)
            key = _key(codes, steps, start, end)
        else:
            short = end
            if kinds[codes[end]] > PARAGRAPH:
                end = _end_of_word(codes, kinds, plain, steps, start, end)
            elif 4 <= end - start <= 8 and (plain[codes[end - 1]] == ord("t") or plain[codes[end - 1]] == ord("a")):
                end = _end_of_fused(key, start, end)
            if end != short:
                key = _key(codes, steps, start, end)
        starts[count], ends[count], keys[count] = start, end, key
        count += 1
        start = end
    return starts[:count].copy(), ends[:count].copy(), keys[:count].copy()


@kernel
def _end_of_fused(key: np.uint64, start: int, end: int) -> int:
    if _among(key, _FUSED):
        return start + 3
    return end - 2 if _among(key, _BARE_NEGATIONS) else end


@inline
def _end_of_run(codes: np.ndarray, kinds: np.ndarray, at: int) -> int:
    while kinds[codes[at]] >= MARK:
        at += 1
    return at


@kernel
def _end_of_symbol(codes: np.ndarray, kinds: np.ndarray, plain: np.ndarray, steps: np.ndarray, start: int) -> int:
    """A clitic, a placeholder, a run of one mark such as "...", or one character with its modifiers."""
    first, end = plain[codes[start]], start + 1
    if first == _APOSTROPHE:
        letters = _end_of_run(codes, kinds, end)
        return letters if _among(_key(codes, steps, start, letters), _CLITICS) else end
    if first == _ANGLE and _among(_key(codes, steps, start, start + 7), _PLACEHOLDERS):
        return start + 7
    if _among(first, _STOPS):
        while _among(plain[codes[end]], _STOPS) and (plain[codes[end]] == _DOT) == (first == _DOT):
            end += 1
    elif first < 128 and not _among(first, _CLOSERS) and first != ord("("):
        while plain[codes[end]] == first:
            end += 1
    while kinds[codes[end]] == MARK or (codes[end - 1] == _JOINER and kinds[codes[end]] > PARAGRAPH):
        end += 1
    return end


@kernel
def _end_of_word(
    codes: np.ndarray, kinds: np.ndarray, plain: np.ndarray, steps: np.ndarray, start: int, end: int
) -> int:
    """Where a word ends, given that its first run of letters and digits meets a mark at `end`."""
    key = _key(codes, steps, start, end)
    address = _end_of_address(codes, kinds, start, end, _among(key, _SCHEMES))
    if address > end:
        return address
    run, initials = start, False
    while kinds[codes[end + 1]] >= DIGIT:
        mark, after = plain[codes[end]], _end_of_run(codes, kinds, end + 1)
        if mark == _APOSTROPHE:
            if _key(codes, steps, end - 1, after) == _NEGATION:
                return end - 1 if end - 1 > start else after
            joined = not _among(_key(codes, steps, end, after), _CLITICS)
        elif kinds[codes[end - 1]] == DIGIT and kinds[codes[end + 1]] == DIGIT:
            joined = _among(mark, _IN_NUMBERS)
        elif mark == _DOT:
            initials = (end - run <= 2) & (after - end == 2) & (kinds[codes[end + 1]] != DIGIT)
            joined = initials
        elif codes[end] == _HYPHEN:
            joined = (run == start) & _among(key, _PREFIXES)
        else:
            joined = (mark == _SCORE) | ((mark == ord("&")) & (after - start <= 4))
        if not joined:
            break
        run, end = end + 1, after
    if codes[end] == _DOT and codes[end + 1] != _DOT:
        initial = end - start == 1 and kinds[codes[start]] != DIGIT and plain[codes[start]] != ord("i")
        numbered = kinds[codes[end + 2]] == DIGIT and _among(key, _BEFORE_A_NUMBER)
        if initials or (run == start and (initial or numbered or _among(key, _ABBREVIATIONS))):
            return end + 1
    return _end_of_fused(key, start, end) if run == start else end


@kernel
def _end_of_address(codes: np.ndarray, kinds: np.ndarray, start: int, end: int, scheme: bool) -> int:
    """The end of a web or mail address, or `end` if none begins here."""
    web = scheme and (codes[end] == _DOT or (codes[end] == _COLON and codes[end + 1] == ord("/")))
    at, last, mail, domain = end, end, False, False
    while (web or at - start < 100) and (kinds[codes[at]] >= MARK or _among(codes[at], _IN_ADDRESSES)):
        mail = mail or codes[at] == _AT
        if kinds[codes[at]] >= MARK or codes[at] == ord("/"):
            domain = domain or (mail and codes[at - 1] == _DOT)
            last = at + 1
        at += 1
    return last if web or domain else end


@kernel
def find_sentences(
    codes: np.ndarray, kinds: np.ndarray, plain: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """The first word of each sentence, then the number of words. A lone line break ends none."""
    firsts = np.zeros(len(starts) + 1, np.int64)
    count = 1
    stop = -1  # the word that may end the sentence, if only closing quotes and brackets have followed it
    for i in range(len(starts) - 1):
        last = codes[ends[i] - 1]
        if kinds[last] >= DIGIT:
            stop = -1
        elif _among(plain[last], _STOPS):
            stop = i
        elif not _among(plain[last], _CLOSERS):
            stop = -1
        breaks = 0
        for at in range(ends[i], starts[i + 1]):
            breaks += (kinds[codes[at]] == NEWLINE) + 2 * (kinds[codes[at]] == PARAGRAPH)
        ended = breaks >= 2
        if stop >= 0 and not ended:
            following, spaced = kinds[codes[starts[i + 1]]], ends[i] < starts[i + 1]
            if kinds[codes[starts[stop]]] >= DIGIT:  # an abbreviation
                ended = following == UPPER and _among(keys[i + 1], _OPENERS)
            elif following == LOWER:  # '"Go!" said he' and "oh! how" go on, but chat is typed in lower case
                single = ends[stop] - starts[stop] == 1 and codes[starts[stop]] < 128
                ended = spaced and stop == i and single and last != _EXCLAMATION
            else:
                ended = spaced or (following == UPPER and stop == i)
        if ended:
            firsts[count], stop = i + 1, -1
            count += 1
    firsts[count] = len(starts)
    return firsts[: count + 1].copy() if len(starts) else firsts[:1]
