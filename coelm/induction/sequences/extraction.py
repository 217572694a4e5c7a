"""Grows candidate patterns one slot at a time (CoELM, §2.3).

A pattern may grow only by a slot in its nucleus, which is the small set of slots that are likeliest to come next.
"""

import numpy as np

from coelm.induction.sequences.estimator import Estimator
from coelm.induction.sequences.slots import RARE, SlotText, total_uses
from coelm.patterns.slots import Level
from coelm.settings import InductionSettings


def nucleus(strengths: np.ndarray, k: int, p: float) -> np.ndarray:
    """Return a mask, shaped like `strengths` (prefixes, slots), of the slots in each prefix's nucleus.

    The nucleus is the fewest of the `k` strongest slots that hold a share `p` of those slots' strength. A slot that
    ties with the weakest member is a member too. A slot whose strength is not positive never is.
    """
    k = min(k, strengths.shape[1])
    # numpy sorts upwards, so the strengths are negated to put the strongest first.
    negated_top = np.partition(-strengths, k - 1, axis=1)[:, :k]
    top = -np.sort(negated_top, axis=1).clip(max=0)
    running_sums = top.cumsum(axis=1)
    is_enough = running_sums >= p * running_sums[:, -1:]
    weakest_member = np.take_along_axis(top, is_enough.argmax(axis=1)[:, None], axis=1)
    return (strengths >= weakest_member) & (strengths > 0)


def extract(
    text: SlotText,
    estimator: Estimator,
    levels: np.ndarray,
    allowed: np.ndarray,
    min_frequency: int,
    settings: InductionSettings,
) -> np.ndarray:
    """Return the candidates in the text, as an array of rows (candidates, `settings.max_slots`).

    A candidate occurs at least `min_frequency` times, and has only slots that the mask `allowed` marks. From the third
    slot on, each is in the nucleus of the slots before it, or passes by `settings.certainty`. `levels` holds the
    level of each slot.

    All the patterns of one length grow together, so the estimator is asked about each prefix only once. The paper's
    rule pruning and frequency pruning happen on the way, since a pattern that fails them can't grow into one that
    passes.
    """
    first_slots = np.flatnonzero(allowed & (text.frequencies >= min_frequency))
    prefixes = first_slots.astype(np.int32)[:, None]
    groups = _nucleus_groups(levels, settings.nucleus_by_level)
    candidates = [np.zeros((0, settings.max_slots), np.int32)]
    for length in range(2, settings.max_slots + 1):
        # Each entry of `extensions` counts a prefix (its row) with one more slot (its column).
        extensions = text.following(prefixes).tocoo()
        frequent = (extensions.data >= min_frequency) & allowed[extensions.col]
        parents = extensions.row[frequent]
        slots = extensions.col[frequent]
        if length > 2:
            distinct_parents, prefix_indices = np.unique(parents, return_inverse=True)
            passed = _in_nucleus(estimator, prefixes[distinct_parents], prefix_indices, slots, groups, settings)
            if settings.estimator == "neural":
                # A small network misses rare phrases, even those of which the counts leave no doubt.
                prefix_counts = total_uses(extensions.tocsr(), levels)
                passed |= extensions.data[frequent] >= settings.certainty * prefix_counts[parents]
            parents = parents[passed]
            slots = slots[passed]
        prefixes = np.column_stack([prefixes[parents], slots]).astype(np.int32)
        if length >= settings.min_slots:
            candidates.append(np.pad(prefixes, ((0, 0), (0, settings.max_slots - length))))
    return np.concatenate(candidates)


def _nucleus_groups(levels: np.ndarray, by_level: bool) -> list[np.ndarray]:
    """Return a mask for each group of slots that has its own nucleus: words and tags apart, or all together."""
    if not by_level:
        return [np.ones(len(levels), bool)]
    is_word = levels == Level.WORD
    return [group for group in (is_word, ~is_word) if group.any()]


def _in_nucleus(
    estimator: Estimator,
    prefixes: np.ndarray,
    prefix_indices: np.ndarray,
    slots: np.ndarray,
    groups: list[np.ndarray],
    settings: InductionSettings,
) -> np.ndarray:
    """Return, for each i, whether `slots[i]` is in a nucleus of `prefixes[prefix_indices[i]]`.

    `prefix_indices` must be sorted. Each mask in `groups` marks slots that compete for one nucleus.
    """
    passed = np.zeros(len(slots), bool)
    first_prefix = 0
    for strengths in estimator.strengths(prefixes):
        # Padding and the rare words must not take up places in the nucleus.
        strengths[:, [0, RARE]] = 0
        begin, end = np.searchsorted(prefix_indices, [first_prefix, first_prefix + len(strengths)])
        block_rows = prefix_indices[begin:end] - first_prefix
        block_slots = slots[begin:end]
        for group in groups:
            members = nucleus(strengths.compress(group, axis=1), settings.top_k, settings.top_p)
            places_in_group = np.cumsum(group)[block_slots] - 1
            passed[begin:end] |= group[block_slots] & members[block_rows, places_in_group]
        first_prefix += len(strengths)
    return passed
