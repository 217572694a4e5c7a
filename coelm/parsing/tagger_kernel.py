"""The built-in tagger's compiled loops: a network with one hidden layer, run from left to right.

Each feature of a word and its neighbours is hashed to a row of 64 bytes, which is one cache line. The rows'
sum is the hidden layer, and the output layer picks one of 64 pairs of UPOS and XPOS.
"""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.key_table import spread
from coelm.parsing.characters import DIGIT, LOWER, UPPER

WIDTH, ROW_BITS, FEATURES = 64, 16, 28
MARGIN = 3
"""Entries of padding on either side of the words' traits."""
RANK, CLASS, SHAPE, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, PREFIX, SENTENCE = range(9)
CAPITALISED, CAPITAL_INSIDE, HAS_LOWER, HAS_DIGIT, HAS_OTHER, FIRST, SPACED = (1 << bit for bit in range(7))


@kernel
def word_traits(
    codes: np.ndarray,
    kinds: np.ndarray,
    plain: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    sentences: np.ndarray,
    ranks: np.ndarray,
    classes: np.ndarray,
) -> np.ndarray:
    """A row for each word. Its rank in the lexicon is 0 if it is not there."""
    traits = np.zeros((len(starts) + 2 * MARGIN, SENTENCE + 1), np.int32)
    for sentence in range(len(sentences) - 1):
        for i in range(sentences[sentence], sentences[sentence + 1]):
            start, end, row = starts[i], ends[i], i + MARGIN
            shape = CAPITALISED * (kinds[codes[start]] == UPPER) + FIRST * (i == sentences[sentence])
            shape += SPACED * (i == sentences[sentence] or ends[i - 1] < start)
            for at in range(start, end):
                kind = kinds[codes[at]]
                shape |= CAPITAL_INSIDE * ((kind == UPPER) & (at > start)) + HAS_LOWER * (kind == LOWER)
                shape |= HAS_DIGIT * (kind == DIGIT) + HAS_OTHER * (kind < DIGIT)
            suffix = prefix = 0
            for k in range(4):
                suffix = suffix * 131 + plain[codes[max(end - 1 - k, start)]] * (end - k > start)
                traits[row, SUFFIX_1 + k] = suffix
            for k in range(3):
                prefix = prefix * 131 + plain[codes[min(start + k, end - 1)]]
            traits[row, RANK], traits[row, CLASS] = ranks[i], classes[ranks[i]]
            traits[row, SHAPE], traits[row, PREFIX], traits[row, SENTENCE] = shape, prefix, sentence + 1
    return traits


@inline
def _near(traits: np.ndarray, at: int, offset: int, trait: int) -> int:
    """A neighbour's trait, or -1 beyond the sentence."""
    same = traits[at + offset, SENTENCE] == traits[at, SENTENCE]
    return (traits[at + offset, trait] + 1) * same - 1


@inline
def _common(traits: np.ndarray, at: int, offset: int, most: int) -> int:
    """A neighbour's rank if it is among the most frequent words. Rarer ones would crowd the rows."""
    rank = _near(traits, at, offset, RANK)
    return rank * (rank < most)


@inline
def _rows(traits: np.ndarray, tags: np.ndarray, at: int, verb: int, rows: np.ndarray) -> None:
    """The features of the word at `at`. `verb` is the place of the sentence's latest verb, or 0."""
    before = tags[at - 1] if _near(traits, at, -1, SENTENCE) >= 0 else -1
    earlier = tags[at - 2] if _near(traits, at, -2, SENTENCE) >= 0 else -1
    earliest = tags[at - 3] if _near(traits, at, -3, SENTENCE) >= 0 else -1
    values = (
        _common(traits, at, 0, 16_000),
        _near(traits, at, 0, CLASS),
        _near(traits, at, 0, SHAPE),
        _near(traits, at, 0, SUFFIX_1),
        _near(traits, at, 0, SUFFIX_2),
        _near(traits, at, 0, SUFFIX_3),
        _near(traits, at, 0, SUFFIX_4) * (_common(traits, at, 0, 16_000) == 0),
        _near(traits, at, 0, PREFIX) * (_common(traits, at, 0, 16_000) == 0),
        _common(traits, at, -1, 3000),
        _near(traits, at, -1, CLASS),
        _near(traits, at, -1, SHAPE),
        _common(traits, at, 1, 3000),
        _near(traits, at, 1, CLASS),
        _near(traits, at, 1, SHAPE),
        _near(traits, at, 1, SUFFIX_2),
        _common(traits, at, -2, 1000),
        _common(traits, at, 2, 1000),
        _near(traits, at, 2, CLASS),
        _near(traits, at, 2, SHAPE),
        _common(traits, at, -3, 300),
        _common(traits, at, 3, 300),
        _near(traits, at, 3, CLASS),
        np.int64(before),
        np.int64(earlier),
        np.int64(earliest),
        np.int64(before * WIDTH + earlier),
        np.int64(tags[verb] * 8 + min(at - verb, 7) if verb else -1),
        _common(traits, verb, 0, 1000),
    )
    for feature in range(FEATURES):
        rows[feature] = spread(np.uint64(values[feature] * FEATURES + feature), ROW_BITS)


@inline
def _decide(hidden: np.ndarray, output: np.ndarray, scores: np.ndarray, active: np.ndarray) -> int:
    """The best tag. Units that are off cost nothing."""
    count = 0
    for unit in range(WIDTH):
        active[count] = unit
        count += hidden[unit] > 0
        scores[unit] = output[WIDTH, unit]
    for k in range(count):
        unit = active[k]
        value = np.float32(hidden[unit])
        for tag in range(WIDTH):
            scores[tag] += value * output[unit, tag]
    best, top = 0, scores[0]
    for tag in range(WIDTH):
        best, top = (tag, scores[tag]) if scores[tag] > top else (best, top)
    return best


@kernel
def predict(
    traits: np.ndarray, certain: np.ndarray, verbal: np.ndarray, weights: np.ndarray, output: np.ndarray
) -> np.ndarray:
    """A tag for each word. `certain[rank, capitalised]` is the tag of a word that needs no thought, or -1."""
    tags = np.zeros(len(traits), np.int32)
    rows, active = np.empty(FEATURES, np.uint32), np.empty(WIDTH + 1, np.uint32)
    hidden, scores = np.empty(WIDTH, np.int16), np.empty(WIDTH, np.float32)
    verb = 0
    for at in range(MARGIN, len(traits) - MARGIN):
        verb *= traits[verb, SENTENCE] == traits[at, SENTENCE]
        tags[at] = certain[traits[at, RANK], traits[at, SHAPE] & CAPITALISED]
        if tags[at] < 0:
            _rows(traits, tags, at, verb, rows)
            hidden[:] = 0
            for row in rows:
                for unit in range(WIDTH):
                    hidden[unit] += weights[row, unit]
            tags[at] = _decide(hidden, output, scores, active)
        verb = at if verbal[tags[at]] else verb
    return tags[MARGIN : len(traits) - MARGIN]


@kernel
def learn(
    traits: np.ndarray,
    wanted: np.ndarray,
    spans: np.ndarray,
    certain: np.ndarray,
    verbal: np.ndarray,
    weights: np.ndarray,
    output: np.ndarray,
    squares: np.ndarray,
    rate: float,
) -> int:
    """One pass of gradient descent over the sentences at `spans`, from the tagger's own earlier choices.

    Rows take Adagrad's steps, from their summed `squares`. Returns the number of wrong tags.
    """
    tags = np.zeros(len(traits), np.int32)
    rows, active = np.empty(FEATURES, np.uint32), np.empty(WIDTH + 1, np.uint32)
    hidden, scores, slope = (np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32))
    wrong = 0
    for sentence in range(len(spans)):
        verb = 0
        for at in range(spans[sentence, 0] + MARGIN, spans[sentence, 1] + MARGIN):
            tags[at] = certain[traits[at, RANK], traits[at, SHAPE] & CAPITALISED]
            if tags[at] < 0:
                _rows(traits, tags, at, verb, rows)
                hidden[:] = 0
                for row in rows:
                    for unit in range(WIDTH):
                        hidden[unit] += weights[row, unit]
                tags[at] = _decide(hidden, output, scores, active)
                if _descend(hidden, scores, tags[at], wanted[at - MARGIN], output, slope, np.float32(rate / 100)):
                    square = np.float32(0)
                    for unit in range(WIDTH):
                        square += slope[unit] * slope[unit] / np.float32(WIDTH)
                    for row in rows:
                        squares[row] += square
                        step = np.float32(rate / np.sqrt(squares[row]))
                        for unit in range(WIDTH):
                            weights[row, unit] -= step * slope[unit]
            wrong += tags[at] != wanted[at - MARGIN]
            verb = at if verbal[tags[at]] else verb
    return wrong


@inline
def _descend(
    hidden: np.ndarray,
    scores: np.ndarray,
    best: int,
    wanted: int,
    output: np.ndarray,
    slope: np.ndarray,
    rate: np.float32,
) -> bool:
    """Step the output layer down the cross-entropy, and leave the hidden layer's gradient in `slope`."""
    top, total = scores[best], np.float32(0)
    for tag in range(WIDTH):
        scores[tag] = np.exp(scores[tag] - top) if scores[tag] > top - 8 else 0
        total += scores[tag]
    if scores[wanted] > 0.995 * total:
        return False
    scores[wanted] -= total
    slope[:] = 0
    for tag in range(WIDTH):
        error = scores[tag] / total
        if error != 0:
            output[WIDTH, tag] -= rate * error
            for unit in range(WIDTH):
                if hidden[unit] > 0:
                    slope[unit] += error * output[unit, tag]
                    output[unit, tag] -= rate * error * hidden[unit]
    return True
