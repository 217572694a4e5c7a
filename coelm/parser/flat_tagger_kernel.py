"""The flat tagger's compiled loops: a network with one hidden layer, which tags words from left to right.

Each feature of a word and its neighbours is hashed to one row of `weights`. A trained row has 64 bytes, which is one
cache line. The sum of the rows, after a ReLU, is the hidden layer. The output layer then picks one of 64 tags, each of
which is a pair of UPOS and XPOS.

The functions share these arguments:

- `traits` is the table that `word_traits` returns, and `at` is the index of a word's row in it.
- `weights` has the shape (2 ** ROW_BITS, WIDTH).
- `output` has the shape (WIDTH + 1, WIDTH). Its entry [unit, tag] is a weight, and its last row holds the tags' biases.
- `certain[rank, is_capitalised]` is the tag of a word that is so unambiguous that the network is not asked, or -1.
- `is_verb[tag]` says whether a tag is that of a verb or an auxiliary.
"""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.compiled.key_table import fibonacci_hash
from coelm.words.characters import DIGIT, LOWER, UPPER

WIDTH = 64
"""The number of hidden units, which is also the number of tags that the network can tell apart."""
ROW_BITS = 16
"""A feature is hashed to this many bits, which pick its row of weights."""
FEATURES = 28
"""The number of features that `_find_feature_rows` lists for each word."""
MARGIN = 3
"""The table of traits has this many empty rows at each end, so that looking at a neighbour never leaves it."""

# These are the columns of the table of traits.
RANK, CLASS, SHAPE, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, PREFIX, SENTENCE = range(9)
# These are the bits of the SHAPE column.
CAPITALISED, CAPITAL_INSIDE, HAS_LOWER, HAS_DIGIT, HAS_OTHER, OPENS_SENTENCE, AFTER_SPACE = (1 << i for i in range(7))

_AFFIX_BASE = 131
"""The base of the polynomial hash of a prefix or suffix."""


@kernel
def word_traits(
    codes: np.ndarray,
    kinds: np.ndarray,
    folded: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    sentences: np.ndarray,
    ranks: np.ndarray,
    classes: np.ndarray,
) -> np.ndarray:
    """Return an int32 table of the shape (words + 2 * MARGIN, 9), in which row `i + MARGIN` describes word i.

    The columns hold the word's rank in the lexicon (0 if it is not there), its ambiguity class, the bits of its shape,
    hashes of its last one to four and its first three characters, and the number of its sentence, counted from 1.

    `codes`, `starts`, `ends` and `sentences` come from `Words`, and `kinds` and `folded` from `characters.py`.
    `ranks` has an entry for each word, and `classes` has one for each rank.
    """
    traits = np.zeros((len(starts) + 2 * MARGIN, SENTENCE + 1), np.int32)
    for sentence in range(len(sentences) - 1):
        for i in range(sentences[sentence], sentences[sentence + 1]):
            start, end = starts[i], ends[i]
            row = i + MARGIN

            # Multiplying a bit by a condition sets it without a branch.
            opens_sentence = i == sentences[sentence]
            shape = CAPITALISED * (kinds[codes[start]] == UPPER) + OPENS_SENTENCE * opens_sentence
            shape += AFTER_SPACE * (opens_sentence or ends[i - 1] < start)
            for at in range(start, end):
                kind = kinds[codes[at]]
                shape |= CAPITAL_INSIDE * ((kind == UPPER) & (at > start)) + HAS_LOWER * (kind == LOWER)
                shape |= HAS_DIGIT * (kind == DIGIT) + HAS_OTHER * (kind < DIGIT)

            # A word that is too short fills its suffixes with zeros, and its prefix with its last character.
            suffix = 0
            for k in range(4):
                suffix = suffix * _AFFIX_BASE + folded[codes[max(end - 1 - k, start)]] * (end - k > start)
                traits[row, SUFFIX_1 + k] = suffix
            prefix = 0
            for k in range(3):
                prefix = prefix * _AFFIX_BASE + folded[codes[min(start + k, end - 1)]]

            traits[row, RANK] = ranks[i]
            traits[row, CLASS] = classes[ranks[i]]
            traits[row, SHAPE] = shape
            traits[row, PREFIX] = prefix
            traits[row, SENTENCE] = sentence + 1
    return traits


@inline
def _trait(traits: np.ndarray, at: int, offset: int, column: int) -> int:
    """Return a trait of the word in row `at + offset`, or -1 if it is not in the same sentence as row `at`."""
    in_sentence = traits[at + offset, SENTENCE] == traits[at, SENTENCE]
    return (traits[at + offset, column] + 1) * in_sentence - 1


@inline
def _rank_below(traits: np.ndarray, at: int, offset: int, limit: int) -> int:
    """Return the rank of the word in row `at + offset`, or -1 if it is not in the same sentence as row `at`.

    A rank of `limit` or more becomes 0, like that of an unknown word, because rare words would crowd the hashed rows.
    """
    rank = _trait(traits, at, offset, RANK)
    return rank * (rank < limit)


@inline
def _find_feature_rows(traits: np.ndarray, tags: np.ndarray, at: int, verb: int, rows: np.ndarray) -> None:
    """Fill `rows` with the index in `weights` of each feature of the word at `at`.

    `tags` holds the tags chosen so far, indexed like `traits`. `verb` is the index of the sentence's latest verb, or 0
    if it has none yet. Trained taggers depend on these features and on their order.
    """
    tag_1_back = tags[at - 1] if _trait(traits, at, -1, SENTENCE) >= 0 else -1
    tag_2_back = tags[at - 2] if _trait(traits, at, -2, SENTENCE) >= 0 else -1
    tag_3_back = tags[at - 3] if _trait(traits, at, -3, SENTENCE) >= 0 else -1
    rank = _rank_below(traits, at, 0, 16_000)
    is_rare = rank == 0
    values = (
        # These describe the word itself. Only a rare word needs its longest suffix and its prefix.
        rank,
        _trait(traits, at, 0, CLASS),
        _trait(traits, at, 0, SHAPE),
        _trait(traits, at, 0, SUFFIX_1),
        _trait(traits, at, 0, SUFFIX_2),
        _trait(traits, at, 0, SUFFIX_3),
        _trait(traits, at, 0, SUFFIX_4) * is_rare,
        _trait(traits, at, 0, PREFIX) * is_rare,
        # These describe its neighbours. The farther away one is, the more frequent it must be to be told apart.
        _rank_below(traits, at, -1, 3000),
        _trait(traits, at, -1, CLASS),
        _trait(traits, at, -1, SHAPE),
        _rank_below(traits, at, 1, 3000),
        _trait(traits, at, 1, CLASS),
        _trait(traits, at, 1, SHAPE),
        _trait(traits, at, 1, SUFFIX_2),
        _rank_below(traits, at, -2, 1000),
        _rank_below(traits, at, 2, 1000),
        _trait(traits, at, 2, CLASS),
        _trait(traits, at, 2, SHAPE),
        _rank_below(traits, at, -3, 300),
        _rank_below(traits, at, 3, 300),
        _trait(traits, at, 3, CLASS),
        # These are the last three tags, and the last two as a pair.
        np.int64(tag_1_back),
        np.int64(tag_2_back),
        np.int64(tag_3_back),
        np.int64(tag_1_back * WIDTH + tag_2_back),
        # These are the latest verb's tag together with its distance, up to 7, and the verb itself.
        np.int64(tags[verb] * 8 + min(at - verb, 7) if verb else -1),
        _rank_below(traits, verb, 0, 1000),
    )
    for feature in range(FEATURES):
        rows[feature] = fibonacci_hash(np.uint64(values[feature] * FEATURES + feature), ROW_BITS)


@inline
def _best_tag(hidden: np.ndarray, output: np.ndarray, scores: np.ndarray, active_units: np.ndarray) -> int:
    """Fill `scores` with each tag's score, and return the best tag.

    `hidden` is the hidden layer before its ReLU. Only its positive units are multiplied out, and `active_units` is
    scratch space for listing them.
    """
    active_count = 0
    for unit in range(WIDTH):
        # Every unit is written down, but only a positive one advances the count. This needs no branch.
        active_units[active_count] = unit
        active_count += hidden[unit] > 0
        scores[unit] = output[WIDTH, unit]  # There are as many tags as units, so this loop also copies the biases.
    for k in range(active_count):
        unit = active_units[k]
        activation = np.float32(hidden[unit])
        for tag in range(WIDTH):
            scores[tag] += activation * output[unit, tag]

    best = 0
    best_score = scores[0]
    for tag in range(WIDTH):
        if scores[tag] > best_score:
            best = tag
            best_score = scores[tag]
    return best


@kernel
def predict(
    traits: np.ndarray, certain: np.ndarray, is_verb: np.ndarray, weights: np.ndarray, output: np.ndarray
) -> np.ndarray:
    """Return an int32 array with each word's tag, as an index into the tagger's tagset. `weights` must be int8."""
    tags = np.zeros(len(traits), np.int32)
    rows = np.empty(FEATURES, np.uint32)
    active_units = np.empty(WIDTH + 1, np.uint32)
    hidden = np.empty(WIDTH, np.int16)
    scores = np.empty(WIDTH, np.float32)
    verb = 0
    for at in range(MARGIN, len(traits) - MARGIN):
        verb *= traits[verb, SENTENCE] == traits[at, SENTENCE]  # A new sentence resets the latest verb to 0.
        tags[at] = certain[traits[at, RANK], traits[at, SHAPE] & CAPITALISED]
        if tags[at] < 0:
            _find_feature_rows(traits, tags, at, verb, rows)
            hidden[:] = 0
            for row in rows:
                for unit in range(WIDTH):
                    hidden[unit] += weights[row, unit]
            tags[at] = _best_tag(hidden, output, scores, active_units)
        verb = at if is_verb[tags[at]] else verb
    return tags[MARGIN : len(traits) - MARGIN]
