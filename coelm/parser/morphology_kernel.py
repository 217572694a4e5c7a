"""The compiled loop that gives words their morphological features. It runs a network of `network_kernel.py`."""

import numpy as np

from coelm.compiled import inline, kernel
from coelm.parser.network_kernel import (
    best_among,
    best_output,
    drop_units,
    feature,
    fill_hidden,
    learn_output,
    learn_rows,
    to_rows,
)
from coelm.parser.tree_kernel import RANK, SHAPE, SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4

TELLING_RELATIONS = ("det", "case", "nsubj", "aux", "amod", "mark")
"""A word's dependents with these relations tell most about its case, its person and its verb form."""
_DETERMINER, _ADPOSITION, _SUBJECT, _AUXILIARY, _ADJECTIVE, _SUBORDINATOR = range(len(TELLING_RELATIONS))
_NONE = -1


@inline
def _at(column: np.ndarray, word: int) -> int:
    return column[word] if word >= 0 else _NONE


@inline
def _trait(traits: np.ndarray, word: int, column: int) -> int:
    return traits[word, column] if word >= 0 else _NONE


@inline
def _describe(
    rows: np.ndarray,
    word: int,
    before: int,
    after: int,
    traits: np.ndarray,
    tags: np.ndarray,
    heads: np.ndarray,
    relations: np.ndarray,
    dependents: np.ndarray,
    bundles: np.ndarray,
) -> None:
    """Fill `rows` with the hashes that describe a word, which stands between two others or -1."""
    head = heads[word]
    rank = traits[word, RANK]
    determiner, subject = dependents[word, _DETERMINER], dependents[word, _SUBJECT]
    adposition_of_head = _trait(traits, dependents[head, _ADPOSITION], RANK)
    rows[0] = feature(0, tags[word])
    rows[1] = feature(1, relations[word])
    rows[2] = feature(2, tags[word], relations[word])
    rows[3] = feature(3, traits[word, SUFFIX_1], tags[word])
    rows[4] = feature(4, _at(tags, head), head < word)
    rows[5] = feature(5, _at(relations, head))
    rows[6] = feature(6, _at(tags, before))
    rows[7] = feature(7, _at(tags, after), traits[word, SHAPE])
    rows[8] = feature(8, _at(bundles, before))
    rows[9] = feature(9, _at(bundles, head))
    rows[10] = feature(10, _at(bundles, determiner))
    rows[11] = feature(11, _at(bundles, subject), subject < 0)
    rows[12] = feature(12, rank)
    rows[13] = feature(13, traits[word, SUFFIX_2])
    rows[14] = feature(14, traits[word, SUFFIX_3])
    rows[15] = feature(15, traits[word, SUFFIX_4])
    rows[16] = feature(16, _trait(traits, determiner, RANK))
    rows[17] = feature(17, _trait(traits, dependents[word, _ADPOSITION], RANK))
    rows[18] = feature(18, min(_trait(traits, subject, RANK), 500), _at(tags, subject))
    rows[19] = feature(19, _trait(traits, dependents[word, _AUXILIARY], RANK))
    rows[20] = feature(20, _trait(traits, dependents[word, _ADJECTIVE], SUFFIX_2))
    rows[21] = feature(21, _trait(traits, dependents[word, _SUBORDINATOR], RANK))
    rows[22] = feature(22, adposition_of_head, relations[word])
    rows[23] = feature(23, _trait(traits, dependents[head, _DETERMINER], RANK), relations[word])
    rows[24] = feature(24, _trait(traits, head, SUFFIX_2), relations[word])
    rows[25] = feature(25, _trait(traits, head, RANK) if head > word else _NONE)
    rows[26] = feature(26, min(_trait(traits, dependents[head, _SUBJECT], RANK), 500), relations[word])
    rows[27] = feature(27, min(_trait(traits, before, RANK), 300))
    rows[28] = feature(28, min(rank, 300), _at(relations, head))
    rows[29] = feature(29, min(rank, 300), adposition_of_head)
    rows[30] = feature(30, min(rank, 300), relations[word])
    rows[31] = feature(31, _trait(traits, head, SUFFIX_3) if head > word else _NONE)


@kernel
def choose_bundles(
    traits: np.ndarray,
    tags: np.ndarray,
    heads: np.ndarray,
    relations: np.ndarray,
    dependents: np.ndarray,
    bounds: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    allowed: np.ndarray,
    choices: np.ndarray,
    options: np.ndarray,
    right: np.ndarray,
    squares: np.ndarray,
    rate: float,
) -> np.ndarray:
    """Return each word's bundle of features, as an index into the rows of `weights`. The rows of `allowed` are tags.

    `dependents` has a column for each of the `TELLING_RELATIONS`, and a last row of -1 for the head of a root.
    `choices` and `options` are `Network.listed_outputs`.
    With a `rate` above 0, the network learns the `right` answers.
    """
    bundles = np.full(len(traits), _NONE, np.int32)
    rows = np.zeros(32, np.uint64)
    hidden = np.zeros(table.shape[1], np.float32)
    sums = np.zeros(table.shape[1], squares.dtype)
    gradient = np.zeros_like(hidden)
    scores = np.zeros(len(weights), np.float32)
    for first, end in bounds:
        for place in range(2 * (end - first)):
            word = first + place if place < end - first else 2 * first + place - end
            # A determiner or an adjective before its noun is looked at again, so that it can agree with that.
            head = heads[word]
            agrees = head > word and word in (dependents[head, _DETERMINER], dependents[head, _ADJECTIVE])
            if place >= end - first and not agrees:
                continue
            if choices[tags[word]] <= 1:
                bundles[word] = options[tags[word], 0]
                continue
            before, after = word - 1 if word > first else _NONE, word + 1 if word + 1 < end else _NONE
            _describe(rows, word, before, after, traits, tags, heads, relations, dependents, bundles)
            to_rows(rows, 12, len(table))
            fill_hidden(hidden, sums, table, rows)
            if rate == 0:
                bundles[word] = best_among(hidden, weights, options[tags[word], : choices[tags[word]]])
                continue
            drop_units(hidden, 0.1)
            bundles[word] = best_output(hidden, weights, scores, 0, len(weights), allowed, tags[word])
            is_lesson = allowed[tags[word], right[word]]
            if is_lesson and learn_output(hidden, weights, scores, 0, len(weights), right[word], gradient, rate):
                learn_rows(hidden, table, rows, squares, gradient, rate)
    return bundles
