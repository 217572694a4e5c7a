"""The compiled loop of CoELM's Algorithm 1, which chooses the constructs that get a marker."""

import numpy as np

from coelm.compiled import kernel


@kernel
def choose_constructs(
    starts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, chances: np.ndarray, draws: np.ndarray, room: int
) -> np.ndarray:
    """Return the indices of the constructs that get a marker, in order. These constructs never overlap.

    Each array has an entry for each construct, sorted by `starts`. Constructs that begin at the same token form a
    group, of which at most one is chosen. A construct's probability is its share of the group's `weights`, times its
    entry in `chances`. With the remaining probability, the group gets no marker. `draws` are uniform between 0 and 1,
    and a group uses only its first.

    A construct gets no marker if it would then not end within the first `room` tokens of the marked text.
    """
    chosen = np.empty(len(starts), np.int64)
    count = 0
    marked_until = 0  # This is the token after the last marked construct.
    group_start = 0
    while group_start < len(starts):
        group_end = group_start
        total_weight = 0.0
        while group_end < len(starts) and starts[group_end] == starts[group_start]:
            total_weight += weights[group_end]
            group_end += 1
        if starts[group_start] >= marked_until:
            draw = draws[group_start] * total_weight
            for i in range(group_start, group_end):
                draw -= weights[i] * chances[i]
                if draw < 0:
                    end = starts[i] + lengths[i]
                    # The earlier markers and the construct's own move its end `count + 1` tokens to the right.
                    if end + count < room:
                        chosen[count] = i
                        marked_until = end
                        count += 1
                    break
        group_start = group_end
    return chosen[:count]
