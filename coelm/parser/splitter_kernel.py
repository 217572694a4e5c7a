"""The compiled loop that splits text into tokens and sentences as a treebank does, with a network that learnt that."""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.parser.network_kernel import best_output, feature, fill_hidden, learn_output, learn_rows, to_rows
from coelm.words.characters import DIGIT, MODIFIER, NEWLINE, PARAGRAPH

GOES_ON, NEW_TOKEN, NEW_SENTENCE, CHOICE_COUNT = range(4)
"""What a visible character does."""
_LONGEST_RUN = 12


@inline
def _run_hash(codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, at: int, step: int) -> int:
    """Return a hash of the letters and digits from `at` on, which are read forwards or backwards by `step`."""
    total = 0
    for _ in range(_LONGEST_RUN):
        if not 0 <= at < len(codes) or kinds[codes[at]] < DIGIT:
            break
        total = (total * 1009 + (48 if kinds[codes[at]] == DIGIT else folded[codes[at]])) & 0x3FFFFFFF
        at += step
    return total


@inline
def _folded_at(codes: np.ndarray, kinds: np.ndarray, folded: np.ndarray, at: int) -> int:
    return folded[codes[at]] if 0 <= at < len(codes) and kinds[codes[at]] > PARAGRAPH else 0


@inline
def _kind_at(codes: np.ndarray, kinds: np.ndarray, at: int) -> int:
    return kinds[codes[at]] if 0 <= at < len(codes) and kinds[codes[at]] > PARAGRAPH else 0


@kernel
def split_text(
    codes: np.ndarray,
    kinds: np.ndarray,
    folded: np.ndarray,
    splits_runs: bool,
    joins_over_spaces: bool,
    table: np.ndarray,
    weights: np.ndarray,
    right: np.ndarray,
    squares: np.ndarray,
    rate: float,
) -> np.ndarray:
    """Return the choice for each character, which is GOES_ON for white space. With a `rate`, learn the `right` ones.

    A paragraph always begins a sentence. Unless `splits_runs`, no token begins between two letters or digits. Unless
    `joins_over_spaces`, one begins after every space.
    """
    choices = np.zeros(len(codes), np.int32)
    rows = np.zeros(16, np.uint64)
    hidden = np.zeros(table.shape[1], np.float32)
    sums = np.zeros(table.shape[1], squares.dtype)
    gradient = np.zeros_like(hidden)
    scores = np.zeros(CHOICE_COUNT, np.float32)
    allowed = np.ones((1, CHOICE_COUNT), np.bool_)
    previous = -1
    line_breaks = 2
    for at in range(len(codes)):
        kind = kinds[codes[at]]
        if kind <= PARAGRAPH:
            line_breaks += (kind == NEWLINE) + 2 * (kind == PARAGRAPH)
            continue
        is_spaced = previous < at - 1
        if line_breaks >= 2:
            choices[at] = NEW_SENTENCE
        elif is_spaced or splits_runs or kind < MODIFIER or kinds[codes[previous]] < MODIFIER:
            this = folded[codes[at]]
            last = folded[codes[previous]]
            last_kind = kinds[codes[previous]]
            second_last = _folded_at(codes, kinds, folded, previous - 1)
            following = _folded_at(codes, kinds, folded, at + 1)
            run_before = _run_hash(codes, kinds, folded, previous - (last_kind < DIGIT), -1)
            run_after = _run_hash(codes, kinds, folded, at + (kind < DIGIT), 1)
            rows[0] = feature(0, is_spaced, kind, last_kind)
            rows[1] = feature(1, is_spaced, this)
            rows[2] = feature(2, is_spaced, last)
            rows[3] = feature(3, _kind_at(codes, kinds, previous - 1), _kind_at(codes, kinds, previous - 2))
            rows[4] = feature(4, _kind_at(codes, kinds, at + 1), _kind_at(codes, kinds, at + 2))
            rows[5] = feature(5, second_last)
            rows[6] = feature(6, following)
            rows[7] = feature(7, last, kind, is_spaced)
            rows[8] = feature(8, last, this, is_spaced)
            rows[9] = feature(9, second_last, last)
            rows[10] = feature(10, this, following)
            rows[11] = feature(11, run_before, last_kind < DIGIT, 0 if is_spaced else this)
            rows[12] = feature(12, run_after, kind, is_spaced)
            rows[13] = feature(13, second_last, last, this)
            rows[14] = feature(14, last, this, following)
            rows[15] = feature(15, run_before * joins_over_spaces, run_after * joins_over_spaces, choices[previous] > 0)
            to_rows(rows, 8, len(table))
            fill_hidden(hidden, sums, table, rows)
            first = NEW_TOKEN if is_spaced and not joins_over_spaces else GOES_ON
            choices[at] = best_output(hidden, weights, scores, first, CHOICE_COUNT, allowed, 0)
            if rate > 0 and learn_output(
                hidden, weights, scores, first, CHOICE_COUNT, max(right[at], first), gradient, rate
            ):
                learn_rows(hidden, table, rows, squares, gradient, rate)
        previous = at
        line_breaks = 0
    return choices
