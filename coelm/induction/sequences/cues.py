"""Measures signs, from counts alone, that a candidate is one whole unit. These are our additions to the paper."""

from dataclasses import dataclass

import numpy as np

from coelm.induction.sequences.slots import (
    END,
    SlotText,
    Vocabulary,
    distinct_rows,
    lengths_of,
    prefixes_of,
    suffixes_of,
    total_uses,
)
from coelm.patterns.slots import Level

_NEARLY_ZERO = 1e-9
"""Stands in for a count of 0, which has no logarithm."""


@dataclass(frozen=True)
class Cues:
    """Holds the measures of the candidates. Each array has an entry for each candidate."""

    counts: np.ndarray
    """How often the candidate occurs."""
    cohesion: np.ndarray
    """The log of the candidate's count over its expected count, which is how often its two parts would meet by chance.
    Of all the ways to cut it in two, the one with the highest expected count is taken."""
    significance: np.ndarray
    """How many standard deviations the count lies above the expected count. It is the signed square root of the
    Poisson deviance, which is twice the log-likelihood ratio."""
    closure: np.ndarray
    """The share of the candidate's uses that a pause follows. A pause is punctuation or the end of the sentence."""
    continuation: np.ndarray
    """The share of the candidate's uses that its commonest next UPOS tag follows, not counting PUNCT. It is high if
    the candidate stops in the middle of a unit."""


def measure_cues(rows: np.ndarray, text: SlotText, vocabulary: Vocabulary) -> Cues:
    """Return the cues of the candidates in `rows`, as counted in the text."""
    # Every prefix of every candidate is listed, the whole candidate too, so that one search counts them all.
    candidate_of_prefix, last_places = np.nonzero(rows)
    prefix_lengths = last_places + 1
    distinct_prefixes, inverse = distinct_rows(prefixes_of(rows[candidate_of_prefix], prefix_lengths))
    following = text.following(distinct_prefixes)
    prefix_counts = total_uses(following, vocabulary.levels)[inverse]

    is_whole = prefix_lengths == lengths_of(rows)[candidate_of_prefix]
    counts = prefix_counts[is_whole]
    is_part = ~is_whole
    expected = _expected_counts(
        rows, candidate_of_prefix[is_part], prefix_lengths[is_part], prefix_counts[is_part], text
    )
    cohesion = np.log(np.maximum(counts, _NEARLY_ZERO) / expected)
    deviance = 2 * (counts * cohesion - counts + expected)

    is_pause = np.array([slot.value == "PUNCT" for slot in vocabulary.slots])
    is_pause[END] = True
    other_upos = np.flatnonzero((vocabulary.levels == Level.UPOS) & ~is_pause)
    before_pause = following @ is_pause.astype(np.int64)
    before_commonest_tag = following[:, other_upos].toarray().max(axis=1, initial=0)
    whole_candidates = inverse[is_whole]
    return Cues(
        counts=counts,
        cohesion=cohesion,
        significance=np.sign(cohesion) * np.sqrt(deviance.clip(0)),
        closure=before_pause[whole_candidates] / np.maximum(counts, 1),
        continuation=before_commonest_tag[whole_candidates] / np.maximum(counts, 1),
    )


def _expected_counts(
    rows: np.ndarray, cut_rows: np.ndarray, left_lengths: np.ndarray, left_counts: np.ndarray, text: SlotText
) -> np.ndarray:
    """Return, for each row, the highest count that chance predicts from one of the ways to cut the row in two.

    Cut i divides `rows[cut_rows[i]]` after `left_lengths[i]` slots, and its left part occurs `left_counts[i]` times.
    """
    right_parts = rows[cut_rows]
    for length in range(1, rows.shape[1]):
        cut_here = left_lengths == length
        right_parts[cut_here] = suffixes_of(right_parts[cut_here], length)
    by_chance = left_counts * text.count(right_parts) / len(text)
    expected = np.full(len(rows), _NEARLY_ZERO)
    np.maximum.at(expected, cut_rows, by_chance)
    return expected
