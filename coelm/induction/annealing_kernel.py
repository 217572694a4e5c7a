"""The annealer's compiled loop. A move costs what the changed construction touches, not the corpus."""

from typing import NamedTuple

import numpy as np

from coelm.compiled import inline, kernel

SMOOTHING = 0.5
"""Added to a sentence's coverage and overlap, since Eq. 4 takes their logs and either can be 0."""


class Uses(NamedTuple):
    """Candidate c begins at the words `starts[firsts[c]:firsts[c + 1]]`, in the sentences listed alike."""

    firsts: np.ndarray
    starts: np.ndarray
    sentences: np.ndarray
    lengths: np.ndarray
    sentence_lengths: np.ndarray


class State(NamedTuple):
    chosen: np.ndarray
    depths: np.ndarray
    """Constructs over each word."""
    covered: np.ndarray
    """Words of each sentence that are in a construct."""
    overlapped: np.ndarray
    """For each sentence, its words' depths beyond the first."""


@inline
def _toggle(uses: Uses, state: State, candidate: int, overlap_weight: float) -> float:
    """Add or remove a candidate, and return the gain in Eq. 4, summed over the sentences."""
    sign = -1 if state.chosen[candidate] else 1
    state.chosen[candidate] = sign > 0
    length, gain = uses.lengths[candidate], 0.0
    for use in range(uses.firsts[candidate], uses.firsts[candidate + 1]):
        alone = 0
        for word in range(uses.starts[use], uses.starts[use] + length):
            alone += state.depths[word] == (sign < 0)
            state.depths[word] += sign
        sentence = uses.sentences[use]
        floor = SMOOTHING * uses.sentence_lengths[sentence]
        if alone:
            gain += np.log(1 + sign * alone / (state.covered[sentence] + floor))
            state.covered[sentence] += sign * alone
        if alone < length:
            gain -= overlap_weight * np.log(1 + sign * (length - alone) / (state.overlapped[sentence] + floor))
            state.overlapped[sentence] += sign * (length - alone)
    return gain


@kernel
def sweep(
    uses: Uses, state: State, costs: np.ndarray, moves: np.ndarray, slack: np.ndarray, overlap_weight: float
) -> float:
    """Toggle each candidate of `moves`, and undo it if the objective rises by its `slack` or more.

    Returns the gain in Eq. 4 from the moves that were kept.
    """
    total = 0.0
    for k in range(len(moves)):
        candidate = moves[k]
        cost = -costs[candidate] if state.chosen[candidate] else costs[candidate]
        gain = _toggle(uses, state, candidate, overlap_weight)
        if cost - gain < slack[k]:
            total += gain
        else:
            _toggle(uses, state, candidate, overlap_weight)
    return total
