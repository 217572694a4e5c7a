"""Candidates, grown slot by slot through the nucleus set (CoELM, §2.3)."""

import numpy as np

from coelm.induction.estimator import Estimator
from coelm.induction.slots import RARE, SlotText
from coelm.settings import InductionSettings


def nucleus(strengths: np.ndarray, k: int, p: float) -> np.ndarray:
    """For each row, a mask of the fewest of its k strongest slots that hold a share p of their strength."""
    k = min(k, strengths.shape[1])
    top = -np.sort(np.partition(-strengths, k - 1, axis=1)[:, :k], axis=1).clip(max=0)
    sums = top.cumsum(axis=1)
    weakest = np.take_along_axis(top, (sums >= p * sums[:, -1:]).argmax(axis=1)[:, None], axis=1)
    return (strengths >= weakest) & (strengths > 0)


def extract(
    text: SlotText,
    estimator: Estimator,
    levels: np.ndarray,
    allowed: np.ndarray,
    least: int,
    settings: InductionSettings,
) -> np.ndarray:
    """Rows of `allowed` slots that occur at least `least` times and pass the nucleus test from the third on.

    The search goes level by level, so each distinct prefix is put to the estimator once. Rule and frequency
    pruning happen on the way: no row that fails them has an extension that passes.
    """
    prefixes = np.flatnonzero(allowed & (text.frequencies >= least)).astype(np.int32)[:, None]
    groups = [levels == 0, levels > 0] if settings.nucleus_by_level else [levels >= 0]
    found = [np.zeros((0, settings.max_slots), np.int32)]
    for length in range(2, settings.max_slots + 1):
        counts = text.following(prefixes).tocoo()
        frequent = (counts.data >= least) & allowed[counts.col]
        parents, slots = counts.row[frequent], counts.col[frequent]
        if length > 2:
            asked, which = np.unique(parents, return_inverse=True)
            passed = _in_nucleus(estimator, prefixes[asked], which, slots, groups, settings)
            if settings.estimator == "neural":  # a small network misses rare phrases, of which counts leave no doubt
                uses = counts.tocsr() @ (levels == 0).astype(np.int64)
                passed |= counts.data[frequent] >= settings.certainty * uses[parents]
            parents, slots = parents[passed], slots[passed]
        prefixes = np.column_stack([prefixes[parents], slots]).astype(np.int32)
        if length >= settings.min_slots:
            found.append(np.pad(prefixes, ((0, 0), (0, settings.max_slots - length))))
    return np.concatenate(found)


def _in_nucleus(
    estimator: Estimator,
    prefixes: np.ndarray,
    which: np.ndarray,
    slots: np.ndarray,
    groups: list[np.ndarray],
    settings: InductionSettings,
) -> np.ndarray:
    """Whether each slot is in the nucleus of its prefix. `which` names the prefixes, in rising order."""
    passed, first = np.zeros(len(slots), bool), 0
    for strengths in estimator.strengths(prefixes):
        strengths[:, [0, RARE]] = 0
        begin, end = np.searchsorted(which, [first, first + len(strengths)])
        for group in filter(np.any, groups):
            members = nucleus(strengths.compress(group, axis=1), settings.top_k, settings.top_p)
            columns = np.cumsum(group)[slots[begin:end]] - 1
            passed[begin:end] |= group[slots[begin:end]] & members[which[begin:end] - first, columns]
        first += len(strengths)
    return passed
