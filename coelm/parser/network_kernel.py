"""The small network that the splitter, the tree model's tagger and the parser each have one of.

A decision has some features. Each is hashed to a row of the `table`, and the rows' sum, less its negative parts, is the
hidden state. An output's score is the product of that state with the output's row of `weights`, plus a bias in the
row's last place. The table is float32 while it is trained, and int8 afterwards.
"""

import numpy as np

from coelm.compiled import arithmetic, in_numpy
from coelm.compiled.prefetching import prefetch

_MIXERS = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F), np.uint64(0x165667B19E3779F9))
_SURE = 0.998
"""A decision that gives the right answer this much probability teaches too little to be worth the time."""
_OUTPUT_RATE = 0.02
"""The output layer learns at this share of the table's rate, since every decision changes it."""


@arithmetic
def feature(number: int, first: int, second: int = 0, third: int = 0) -> np.uint64:
    """Return a 32-bit hash of a kind of feature, given by its number, and of up to three values."""
    mixed = (np.uint64(np.int64(first)) * np.uint64(256) + np.uint64(number) + np.uint64(1)) * _MIXERS[0]
    mixed = (mixed ^ (mixed >> np.uint64(29))) + np.uint64(np.int64(second)) * _MIXERS[1]
    return (mixed + np.uint64(np.int64(third))) * _MIXERS[2] >> np.uint64(32)


@arithmetic
def to_rows(features: np.ndarray, common: int, rows: int) -> None:
    """Turn hashes into rows. The first `common` features get a part of the table that rare words can't disturb."""
    reserved = np.uint64(rows // 4)
    for i in range(common):
        features[i] = features[i] * reserved >> np.uint64(32)
    for i in range(common, len(features)):
        features[i] = reserved + (features[i] * (np.uint64(rows) - reserved) >> np.uint64(32))


def _fill_hidden_at_once(hidden: np.ndarray, sums: np.ndarray, table: np.ndarray, rows: np.ndarray) -> None:
    hidden[:] = table[rows].sum(axis=0, dtype=sums.dtype).clip(0)


@in_numpy(_fill_hidden_at_once)
@arithmetic
def fill_hidden(hidden: np.ndarray, sums: np.ndarray, table: np.ndarray, rows: np.ndarray) -> None:
    """Set the hidden state to the sum of the table's rows, without its negative parts. `sums` is room to add in."""
    for row in rows:
        prefetch(table, row * np.uint64(table.strides[0]))
        prefetch(table, (row + np.uint64(1)) * np.uint64(table.strides[0]) - np.uint64(1))
    for j in range(len(sums)):
        sums[j] = 0
    # Every network has a multiple of four features.
    for i in range(0, len(rows), 4):
        a, b, c, d = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        for j in range(len(sums)):
            sums[j] += (table[a, j] + table[b, j]) + (table[c, j] + table[d, j])
    for j in range(len(sums)):
        hidden[j] = max(np.float32(sums[j]), np.float32(0))


@in_numpy(lambda hidden, weights, output: hidden @ weights[output, : len(hidden)])
@arithmetic
def _product(hidden: np.ndarray, weights: np.ndarray, output: int) -> np.float32:
    total = np.float32(0)
    for j in range(len(hidden)):
        total += hidden[j] * weights[output, j]
    return total


@arithmetic
def best_output(
    hidden: np.ndarray, weights: np.ndarray, scores: np.ndarray, first: int, end: int, allowed: np.ndarray, context: int
) -> int:
    """Put the scores of the outputs from `first` to just before `end` into `scores`, and return the best of them.

    To save time, an output is passed over unless `allowed[context, output]`.
    """
    best = first
    for output in range(first, end):
        if not allowed[context, output]:
            scores[output] = -np.inf
            continue
        scores[output] = _product(hidden, weights, output) + weights[output, len(hidden)]
        if scores[output] > scores[best]:
            best = output
    return best


@arithmetic
def best_among(hidden: np.ndarray, weights: np.ndarray, outputs: np.ndarray) -> int:
    """Return the best of some outputs. Where few of many are allowed, this is faster than `best_output`."""
    best, highest = outputs[0], np.float32(-1e30)
    for output in outputs:
        score = _product(hidden, weights, output) + weights[output, len(hidden)]
        if score > highest:
            best, highest = output, score
    return best


@arithmetic
def learn_output(
    hidden: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
    first: int,
    end: int,
    right: int,
    gradient: np.ndarray,
    rate: float,
) -> bool:
    """Move the outputs' weights towards the `right` one, and add the hidden state's part of the change to `gradient`.

    `scores` comes from `best_output`, and is overwritten. Return whether there was anything to learn.
    """
    highest = scores[first:end].max()
    total = np.float32(0)
    for output in range(first, end):
        scores[output] = np.exp(max(scores[output] - highest, np.float32(-30)))
        total += scores[output]
    if scores[right] > _SURE * total:
        return False
    for output in range(first, end):
        error = np.float32(scores[output] / total - (output == right))
        if abs(error) > 1e-3:
            step = np.float32(error * rate * _OUTPUT_RATE)
            for j in range(len(hidden)):
                gradient[j] += error * weights[output, j]
                weights[output, j] -= step * hidden[j]
            weights[output, len(hidden)] -= step
    return True


@arithmetic
def learn_rows(
    hidden: np.ndarray, table: np.ndarray, rows: np.ndarray, squares: np.ndarray, gradient: np.ndarray, rate: float
) -> None:
    """Move the table's rows against the gradient, which is then cleared. `squares` holds each row's sum for AdaGrad."""
    square = np.float32(0)
    for j in range(len(hidden)):
        gradient[j] = gradient[j] if hidden[j] > 0 else np.float32(0)
        square += gradient[j] * gradient[j]
    for row in rows:
        squares[row] += square / len(hidden)
        step = np.float32(rate / np.sqrt(squares[row]))
        for j in range(len(hidden)):
            table[row, j] -= step * gradient[j]
    gradient[:] = 0


@arithmetic
def drop_units(hidden: np.ndarray, share: float) -> None:
    """Silence a random stretch of the hidden state, which is a cheap kind of dropout, and scale up the rest."""
    count = int(share * len(hidden))
    start = np.random.randint(len(hidden))
    stride = 2 * np.random.randint(8) + 1
    for i in range(count):
        hidden[(start + i * stride) & (len(hidden) - 1)] = 0
    for j in range(len(hidden)):
        hidden[j] *= np.float32(1 / (1 - share))
