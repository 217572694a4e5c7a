"""The compiled loops of the tree model's tagger and parser. Each runs a network of `network_kernel.py`.

Both read `traits`, which has a row for each word and the columns below. `bounds` has a row for each sentence, with the
index of its first word and the index after its last. With a `rate` above 0, a loop learns the `right` answers.
"""

from typing import Any

import numpy as np

from coelm.compiled import inline, kernel
from coelm.parser.network_kernel import (
    best_output,
    drop_units,
    feature,
    fill_hidden,
    learn_output,
    learn_rows,
    to_rows,
)
from coelm.words.characters import DIGIT, LOWER, UPPER

RANK, CLASS, SHAPE, PREFIX, LONG_PREFIX, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, TRAIT_COUNT = range(10)
"""A word's rank in the lexicon or 0, the class of the tags that it takes, its case, and hashes of its ends."""
_CAPITALISED, _CAPITAL_INSIDE, HAS_LOWER, _HAS_DIGIT, _HAS_SIGN = 1, 2, 4, 8, 16
"""The bits of a word's SHAPE."""
HAS_CAPITAL = _CAPITALISED | _CAPITAL_INSIDE
CERTAIN = 3
"""A class ends in these two bits if its words nearly always have one tag, which then needs no network."""
_OUTSIDE = -1
"""Every trait has this value before a sentence's start and after its end."""
_COMMON_WORDS = 4000
"""Only words of a lower rank count as themselves at a distance from the decision."""
_PARSER_WORDS = 12_000

SHIFT, LEFT, RIGHT, ACTION_COUNT = range(4)
"""The arc-hybrid actions: push the next word, or pop the top one and attach it to the next word or the one below."""
(
    _TAG,
    _WORD,
    _CLASS,
    _FIRST_LEFT,
    _SECOND_LEFT,
    _LAST_RIGHT,
    _SECOND_RIGHT,
    _LEFT_SET,
    _RIGHT_SET,
    _RELATION,
    _AHEAD,
    _COLUMNS,
) = range(12)
"""What the parser keeps for each word, such as its outermost dependents and the sets of its dependents' relations."""


@kernel
def seed_kernels(seed: int) -> None:
    """Seed the random numbers that the compiled loops draw while they learn."""
    np.random.seed(seed)


@kernel
def spelling_traits(
    codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Return the traits of words, with RANK and CLASS still to be filled in."""
    traits = np.zeros((len(starts), TRAIT_COUNT), np.int32)
    for word in range(len(starts)):
        start = starts[word]
        end = ends[word]
        shape = _CAPITALISED * (kinds[codes[start]] == UPPER)
        for at in range(start, min(end, start + 20)):
            kind = kinds[codes[at]]
            shape |= _CAPITAL_INSIDE * (kind == UPPER and at > start) | HAS_LOWER * (kind == LOWER)
            shape |= _HAS_DIGIT * (kind == DIGIT) | _HAS_SIGN * (kind < DIGIT)
        traits[word, SHAPE] = shape
        prefix = 0
        suffix = 0
        for length in range(4):
            if length < end - start:
                prefix = (prefix * 1009 + folded[codes[start + length]]) & 0x3FFFFFFF
                suffix = (suffix * 1009 + folded[codes[end - 1 - length]]) & 0x3FFFFFFF
            traits[word, SUFFIX_1 + length] = suffix
            if length == 0:
                traits[word, PREFIX] = prefix
            elif length == 2:
                traits[word, LONG_PREFIX] = prefix
    return traits


@kernel
def exact_keys(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Return a hash of each word's tag and of its spelling, in which case counts."""
    keys = tags.astype(np.uint64) + np.uint64(1)
    for word in range(len(starts)):
        for at in range(starts[word], ends[word]):
            keys[word] = keys[word] * np.uint64(0x100000001B3) + np.uint64(codes[at])
    return keys


@inline
def _trait(traits: np.ndarray, word: int, column: int, first: int, end: int) -> int:
    return traits[word, column] if first <= word < end else _OUTSIDE


@inline
def _if_common(rank: int, limit: int) -> int:
    return rank if rank < limit else 0


@inline
def _tagger_features(
    rows: np.ndarray, traits: np.ndarray, word: int, first: int, end: int, tags: np.ndarray, verb: int, is_heading: bool
) -> None:
    """Fill `rows` with the hashes that describe a word of the sentence from `first` to `end`.

    `tags` holds the tags of the words before it, and `verb` is the index of the latest verb among them, or -1.
    """
    previous = tags[word - 1] if word > first else _OUTSIDE
    second_previous = tags[word - 2] if word > first + 1 else _OUTSIDE
    third_previous = tags[word - 3] if word > first + 2 else _OUTSIDE
    last_verb = tags[verb] if verb >= 0 else _OUTSIDE
    last_verb_word = _trait(traits, verb, RANK, first, end)
    rank = traits[word, RANK]
    own_class = traits[word, CLASS]
    next_class = _trait(traits, word + 1, CLASS, first, end)
    before = _trait(traits, word - 1, RANK, first, end)
    after = _trait(traits, word + 1, RANK, first, end)
    rows[0] = feature(0, previous)
    rows[1] = feature(1, second_previous)
    rows[2] = feature(2, third_previous)
    rows[3] = feature(3, last_verb)
    rows[4] = feature(4, own_class)
    rows[5] = feature(5, next_class)
    rows[6] = feature(6, _trait(traits, word + 2, CLASS, first, end))
    rows[7] = feature(7, _trait(traits, word + 3, CLASS, first, end) >> 10)
    rows[8] = feature(8, traits[word, SHAPE], 2 * (word == first) + is_heading, rank == 0)
    rows[9] = feature(9, _trait(traits, word + 1, SHAPE, first, end), _trait(traits, word - 1, SHAPE, first, end))
    rows[10] = feature(10, _trait(traits, word + 4, CLASS, first, end) >> 10)
    rows[11] = feature(11, traits[word, SUFFIX_1])
    rows[12] = feature(12, traits[word, SUFFIX_2])
    rows[13] = feature(13, traits[word, PREFIX], traits[word, SHAPE] & _CAPITALISED)
    rows[14] = feature(14, _trait(traits, word + 1, SUFFIX_2, first, end))
    rows[15] = feature(15, _if_common(traits[end - 1, RANK], 100), min(end - word, 4))
    rows[16] = feature(16, rank)
    rows[17] = feature(17, _if_common(before, _COMMON_WORDS))
    rows[18] = feature(18, _if_common(after, _COMMON_WORDS))
    rows[19] = feature(19, _if_common(_trait(traits, word - 2, RANK, first, end), 1000))
    rows[20] = feature(20, _if_common(_trait(traits, word + 2, RANK, first, end), 1000))
    rows[21] = feature(21, traits[word, SUFFIX_3])
    rows[22] = feature(22, traits[word, SUFFIX_4])
    rows[23] = feature(23, traits[word, LONG_PREFIX])
    rows[24] = feature(24, _if_common(last_verb_word, 2000))
    rows[25] = feature(25, own_class >> 2, previous)
    rows[26] = feature(26, own_class >> 2, next_class >> 10)
    rows[27] = feature(27, _if_common(rank, 200), _if_common(after, 200))
    rows[28] = feature(28, _if_common(rank, 200), _if_common(before, 200))
    rows[29] = feature(29, previous, second_previous)
    rows[30] = feature(30, _if_common(rank, 1000), traits[word, SHAPE])
    rows[31] = feature(31, next_class >> 10, _trait(traits, word + 2, CLASS, first, end) >> 10)


@kernel
def tagging_context(word_class: Any) -> Any:
    """Return the row of the tagger's `allowed` for a class, or an array of classes: 1 + its tag, or 0 if it is rare."""
    return (word_class >> 10) * (word_class & 3 > 0)


@kernel
def tag_words(
    traits: np.ndarray,
    bounds: np.ndarray,
    is_verb: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    allowed: np.ndarray,
    right: np.ndarray,
    squares: np.ndarray,
    rate: float,
    dropout: float,
) -> np.ndarray:
    """Return each word's tag, as an index into the rows of `weights`. Each sentence is tagged from left to right."""
    tags = np.zeros(len(traits), np.int32)
    rows = np.zeros(32, np.uint64)
    hidden = np.zeros(table.shape[1], np.float32)
    sums = np.zeros(table.shape[1], squares.dtype)
    gradient = np.zeros_like(hidden)
    scores = np.zeros(len(weights), np.float32)
    for first, end in bounds:
        verb = -1
        lower_words = 0
        for word in range(first, end):
            lower_words += traits[word, SHAPE] == HAS_LOWER
        is_heading = 3 * lower_words < end - first
        for word in range(first, end):
            if traits[word, CLASS] & CERTAIN == CERTAIN:
                tag = (traits[word, CLASS] >> 10) - 1
            else:
                _tagger_features(rows, traits, word, first, end, tags, verb, is_heading)
                to_rows(rows, 16, len(table))
                fill_hidden(hidden, sums, table, rows)
                if rate > 0:
                    drop_units(hidden, dropout)
                tag = best_output(
                    hidden, weights, scores, 0, len(weights), allowed, tagging_context(traits[word, CLASS])
                )
                if rate > 0 and learn_output(hidden, weights, scores, 0, len(weights), right[word], gradient, rate):
                    learn_rows(hidden, table, rows, squares, gradient, rate)
            tags[word] = tag
            if is_verb[tag]:
                verb = word
    return tags


@inline
def _distance(words: int) -> int:
    """Return a distance in one of a few ranges."""
    return words if words < 6 else 6 + (words >= 8) + (words >= 12) + (words >= 20)


@inline
def _parser_features(rows: np.ndarray, state: np.ndarray, s2: int, s1: int, s0: int, b0: int, none: int) -> None:
    """Fill `rows` with the hashes that describe the stack's top three words and the next words.

    `none` is the row of `state` that stands for a missing word. It is also the first row after the sentence.
    """
    b1 = min(b0 + 1, none)
    b2 = min(b0 + 2, none)
    s0_left = state[s0, _FIRST_LEFT]
    s0_right = state[s0, _LAST_RIGHT]
    s1_left = state[s1, _FIRST_LEFT]
    s1_right = state[s1, _LAST_RIGHT]
    b0_left = state[b0, _FIRST_LEFT]
    rows[0] = feature(0, state[s0, _TAG])
    rows[1] = feature(1, state[s1, _TAG])
    rows[2] = feature(2, state[s2, _TAG])
    rows[3] = feature(3, state[b0, _TAG])
    rows[4] = feature(4, state[b1, _TAG])
    rows[5] = feature(5, state[b2, _TAG])
    rows[6] = feature(6, state[min(b0 + 3, none), _TAG])
    rows[7] = feature(7, state[s0_left, _TAG], state[s0_left, _RELATION])
    rows[8] = feature(8, state[s0_right, _TAG], state[s0_right, _RELATION])
    rows[9] = feature(9, state[s1_left, _TAG], state[s1_left, _RELATION])
    rows[10] = feature(10, state[s1_right, _TAG], state[s1_right, _RELATION])
    rows[11] = feature(11, state[b0_left, _TAG], state[b0_left, _RELATION])
    rows[12] = feature(12, state[state[s0, _SECOND_LEFT], _RELATION], state[state[s0, _SECOND_RIGHT], _RELATION])
    rows[13] = feature(13, state[state[b0, _SECOND_LEFT], _RELATION], state[state[s1, _SECOND_RIGHT], _RELATION])
    rows[14] = feature(14, _distance(abs(b0 - s0)), _distance(abs(s0 - s1)) if s1 != none else -1)
    rows[15] = feature(15, state[b0, _AHEAD])
    rows[16] = feature(16, state[s0, _CLASS] >> 2)
    rows[17] = feature(17, state[b0, _CLASS] >> 2)
    rows[18] = feature(18, state[state[s2, _FIRST_LEFT], _RELATION], state[state[s2, _LAST_RIGHT], _RELATION])
    rows[19] = feature(19, state[min(b0 + 4, none), _TAG])
    rows[20] = feature(20, state[s0, _TAG], state[b0, _TAG])
    rows[21] = feature(21, state[s0, _TAG], state[s1, _TAG])
    rows[22] = feature(22, state[s0 - 1 if 0 < s0 < none else none, _TAG])
    rows[23] = feature(23, state[b0 - 1 if b0 > 0 else none, _TAG])

    rows[24] = feature(24, state[s0, _WORD])
    rows[25] = feature(25, state[s1, _WORD])
    rows[26] = feature(26, state[b0, _WORD])
    rows[27] = feature(27, _if_common(state[b1, _WORD], 2000))
    rows[28] = feature(28, _if_common(state[b2, _WORD], 300))
    rows[29] = feature(29, _if_common(state[s2, _WORD], 1000))
    rows[30] = feature(30, _if_common(state[s0_left, _WORD], 500))
    rows[31] = feature(31, _if_common(state[b0_left, _WORD], 500))
    rows[32] = feature(32, _if_common(state[s1_left, _WORD], 300))
    rows[33] = feature(33, _if_common(state[s0_right, _WORD], 300))
    rows[34] = feature(34, state[s0, _LEFT_SET])
    rows[35] = feature(35, state[s0, _RIGHT_SET])
    rows[36] = feature(36, state[b0, _LEFT_SET])
    rows[37] = feature(37, state[s1, _LEFT_SET])
    rows[38] = feature(38, state[s1, _RIGHT_SET])
    rows[39] = feature(39, _if_common(state[s1_right, _WORD], 300))
    rows[40] = feature(40, _if_common(state[state[s0, _SECOND_LEFT], _WORD], 200))
    rows[41] = feature(41, _if_common(state[state[b0, _SECOND_LEFT], _WORD], 200))
    rows[42] = feature(42, state[b0, _TAG], state[b1, _TAG])
    rows[43] = feature(43, _if_common(state[s0, _WORD], 3000), _if_common(state[b0, _WORD], 40))


@inline
def _costs(costs: np.ndarray, gold: np.ndarray, stack: np.ndarray, depth: int, b0: int, size: int) -> None:
    """Set each action's cost: the number of right arcs that it makes impossible (Goldberg and Nivre, 2013).

    `gold` holds each word's right head within the sentence, which is -1 for the root.
    """
    costs[:] = 0
    if b0 < size:
        for level in range(depth):
            costs[SHIFT] += (gold[stack[level]] == b0) + (level < depth - 1 and gold[b0] == stack[level])
    if depth > 0:
        s0 = stack[depth - 1]
        lost_dependents = 0
        for word in range(b0, size):
            lost_dependents += gold[word] == s0
        head_is_below = depth > 1 and gold[s0] == stack[depth - 2]
        costs[LEFT] = lost_dependents + (head_is_below or gold[s0] > b0 or gold[s0] < 0)
        costs[RIGHT] = lost_dependents + (gold[s0] >= b0 or gold[s0] < 0)


@inline
def _prepare(
    state: np.ndarray, traits: np.ndarray, tags: np.ndarray, is_verb: np.ndarray, first: int, size: int
) -> None:
    """Fill in the state of a sentence's words before any arc is made."""
    state[size, :] = _OUTSIDE
    verb_distance = 100
    verb_tag = _OUTSIDE
    for word in range(size, -1, -1):
        state[word, _FIRST_LEFT : _SECOND_RIGHT + 1] = size
        if word < size:
            state[word, _TAG] = tags[first + word]
            state[word, _WORD] = _if_common(traits[first + word, RANK], _PARSER_WORDS)
            state[word, _CLASS] = traits[first + word, CLASS]
            state[word, _LEFT_SET] = state[word, _RIGHT_SET] = 0
            state[word, _RELATION] = _OUTSIDE
            # A greedy parser can't see far, so it is told of the next verb after each word.
            state[word, _AHEAD] = verb_tag * 16 + _distance(verb_distance)
            verb_distance += 1
            if is_verb[tags[first + word]]:
                verb_distance = 1
                verb_tag = tags[first + word]


@kernel
def parse_words(
    traits: np.ndarray,
    tags: np.ndarray,
    bounds: np.ndarray,
    is_verb: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    allowed: np.ndarray,
    right_heads: np.ndarray,
    right_relations: np.ndarray,
    squares: np.ndarray,
    rate: float,
    dropout: float,
    exploration: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's head, as an index among all words or -1 for a root, and its relation, which is 0 for a root.

    The rows of `weights` are the actions, the relations of a dependent on the left, and those of one on the right.
    The rows of `allowed` are the dependent's tags.
    While it learns, the parser follows its own mistakes with the probability `exploration`.
    """
    heads = np.full(len(traits), -1, np.int32)
    relations = np.zeros(len(traits), np.int32)
    relation_count = (len(weights) - ACTION_COUNT) // 2
    longest = (bounds[:, 1] - bounds[:, 0]).max() if len(bounds) else 0
    state = np.zeros((longest + 1, _COLUMNS), np.int64)
    stack = np.zeros(longest + 1, np.int64)
    gold = np.zeros(longest, np.int64)
    costs = np.zeros(ACTION_COUNT, np.int64)
    rows = np.zeros(44, np.uint64)
    hidden = np.zeros(table.shape[1], np.float32)
    sums = np.zeros(table.shape[1], squares.dtype)
    gradient = np.zeros_like(hidden)
    scores = np.zeros(len(weights), np.float32)
    for first, end in bounds:
        size = end - first
        _prepare(state, traits, tags, is_verb, first, size)
        if rate > 0:
            for word in range(size):
                gold[word] = max(right_heads[first + word] - first, -1)
        stack[0] = 0
        depth = 1
        b0 = 1
        while b0 < size or depth > 1:
            if depth == 0:
                stack[0] = b0
                depth = 1
                b0 += 1
                continue
            s0 = stack[depth - 1]
            s1 = stack[depth - 2] if depth > 1 else size
            _parser_features(rows, state, stack[depth - 3] if depth > 2 else size, s1, s0, b0, size)
            to_rows(rows, 24, len(table))
            fill_hidden(hidden, sums, table, rows)
            if rate > 0:
                drop_units(hidden, dropout)
            first_action = SHIFT if b0 < size else RIGHT
            end_action = RIGHT + 1 if depth > 1 else RIGHT
            action = best_output(hidden, weights, scores, first_action, end_action, allowed, 0)

            has_learnt = False
            if rate > 0:
                _costs(costs, gold, stack, depth, b0, size)
                right = action
                for other in range(first_action, end_action):
                    if (costs[other], -scores[other]) < (costs[right], -scores[right]):
                        right = other
                for other in range(first_action, end_action):
                    if other != right and costs[other] == costs[right]:
                        scores[other] = -1e9  # It is as right as the best one, so it is not punished.
                has_learnt = learn_output(hidden, weights, scores, first_action, end_action, right, gradient, rate)
                if np.random.random() >= exploration:
                    action = right

            if action == SHIFT:
                stack[depth] = b0
                depth += 1
                b0 += 1
            else:
                head = b0 if action == LEFT else s1
                offset = ACTION_COUNT + (action == RIGHT) * relation_count
                relation = (
                    best_output(hidden, weights, scores, offset + 1, offset + relation_count, allowed, state[s0, _TAG])
                    - offset
                )
                if rate > 0 and gold[s0] == head and right_relations[first + s0] > 0:
                    wanted = offset + right_relations[first + s0]
                    has_learnt |= learn_output(
                        hidden, weights, scores, offset + 1, offset + relation_count, wanted, gradient, rate
                    )
                heads[first + s0] = first + head
                relations[first + s0] = relation
                _attach(state, head, s0, relation)
                depth -= 1
            if has_learnt:
                learn_rows(hidden, table, rows, squares, gradient, rate)
    return heads, relations


@inline
def _attach(state: np.ndarray, head: int, dependent: int, relation: int) -> None:
    """Record a new outermost dependent of a word."""
    state[dependent, _RELATION] = relation
    outermost, relation_set = (_FIRST_LEFT, _LEFT_SET) if dependent < head else (_LAST_RIGHT, _RIGHT_SET)
    state[head, outermost + 1] = state[head, outermost]
    state[head, outermost] = dependent
    state[head, relation_set] |= 1 << min(relation, 30)  # Relations are numbered from the commonest.
