"""The loop of CoELM's Algorithm 1."""

import numpy as np

from coelm.compiled import kernel


@kernel
def choose(
    starts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, chances: np.ndarray, draws: np.ndarray, room: int
) -> np.ndarray:
    """Which constructs get a marker. Those that begin at one token share one of the uniform `draws`.

    Each is chosen with its share of their `weights`, times its entry in `chances`. What remains is "none".
    A marker is left out if the marked text would reach `room` tokens before its construct's end.
    """
    chosen = np.empty(len(starts), np.int64)
    count = first = position = 0
    while first < len(starts):
        last, total = first, 0.0
        while last < len(starts) and starts[last] == starts[first]:
            total += weights[last]
            last += 1
        if starts[first] >= position:
            draw = draws[first] * total
            for i in range(first, last):
                draw -= weights[i] * chances[i]
                if draw < 0:
                    if starts[i] + lengths[i] + count < room:
                        chosen[count], position = i, starts[i] + lengths[i]
                        count += 1
                    break
        first = last
    return chosen[:count]
