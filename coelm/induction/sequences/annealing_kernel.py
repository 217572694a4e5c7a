"""The compiled loop of simulated annealing.

A move adds or removes one candidate. It visits only that candidate's uses, so the rest of the text costs it no time.
"""

from typing import NamedTuple

import numpy as np

from coelm.compiled import inline, kernel

SMOOTHING = 0.5
"""This is added to a sentence's coverage and overlap, as shares of its words. Eq. 4 takes their logs, and either can
be 0."""


class Uses(NamedTuple):
    """Lists where each candidate occurs in the text. A candidate's uses are listed together."""

    offsets: np.ndarray
    """The uses of candidate c are the entries `offsets[c]:offsets[c + 1]` of `starts` and of `sentences`."""
    starts: np.ndarray
    """The position of each use's first word."""
    sentences: np.ndarray
    """The index of each use's sentence."""
    lengths: np.ndarray
    """The number of slots in each candidate."""
    sentence_lengths: np.ndarray
    """The number of words in each sentence."""


class State(NamedTuple):
    """Holds the current choice of candidates, and how they cover the text. The kernels change it in place."""

    chosen: np.ndarray
    """Whether each candidate is in the inventory."""
    depths: np.ndarray
    """How many constructs cover each word."""
    covered: np.ndarray
    """How many words of each sentence are in at least one construct."""
    overlapped: np.ndarray
    """For each sentence, how many times one of its words is covered again after the first time."""


@inline
def _toggle(uses: Uses, state: State, candidate: int, overlap_weight: float) -> float:
    """Add the candidate, or remove it if it is chosen. Return the gain in Eq. 4, summed over the sentences."""
    sign = -1 if state.chosen[candidate] else 1
    state.chosen[candidate] = sign > 0
    length = uses.lengths[candidate]
    gain = 0.0
    for use in range(uses.offsets[candidate], uses.offsets[candidate + 1]):
        # `alone` counts the words that no other construct covers. Their depth is 0 before an addition and 1 before a
        # removal, which is the value of `sign < 0`. The use's other words change the overlap.
        alone = 0
        for word in range(uses.starts[use], uses.starts[use] + length):
            alone += state.depths[word] == (sign < 0)
            state.depths[word] += sign
        sentence = uses.sentences[use]
        smoothing = SMOOTHING * uses.sentence_lengths[sentence]
        if alone:
            gain += np.log(1 + sign * alone / (state.covered[sentence] + smoothing))
            state.covered[sentence] += sign * alone
        if alone < length:
            gain -= overlap_weight * np.log(1 + sign * (length - alone) / (state.overlapped[sentence] + smoothing))
            state.overlapped[sentence] += sign * (length - alone)
    return gain


@kernel
def sweep(
    uses: Uses, state: State, costs: np.ndarray, moves: np.ndarray, tolerances: np.ndarray, overlap_weight: float
) -> float:
    """Add or remove each candidate that `moves` lists, and return the gain in Eq. 4 from the moves that were kept.

    `costs` holds what each candidate costs to keep. Move k is undone if it raises the objective, which is the costs
    less Eq. 4, by `tolerances[k]` or more.
    """
    total_gain = 0.0
    for k in range(len(moves)):
        candidate = moves[k]
        cost = -costs[candidate] if state.chosen[candidate] else costs[candidate]
        gain = _toggle(uses, state, candidate, overlap_weight)
        if cost - gain < tolerances[k]:
            total_gain += gain
        else:
            _toggle(uses, state, candidate, overlap_weight)
    return total_gain
