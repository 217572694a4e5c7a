"""What a construction costs to keep: its complexity (CoELM, Eq. 3) and its contrastive score (Eq. 5)."""

import numpy as np

from coelm.compiled import kernel
from coelm.induction.slots import SlotText, lengths_of

TEMPERATURE = 0.5
"""τ of Eq. 5."""


def complexity(rows: np.ndarray, text: SlotText) -> np.ndarray:
    """Each row's term of Eq. 3: the mean log of the number of words that can fill its slots."""
    return (np.log(text.fillers)[rows] * (rows > 0)).sum(axis=1) / lengths_of(rows)


class Contrast:
    """Each row's term of Eq. 5. It is low if the rows that look like it also mean something like it."""

    def __init__(self, rows: np.ndarray, vectors: np.ndarray, text: SlotText) -> None:
        self.rows, self.includes = rows, text.includes
        centred = vectors - vectors.mean(axis=0)  # or a language model's states all point one way
        self.vectors = (centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)).astype(np.float32)

    def __call__(self, inventory: np.ndarray, rng: np.random.Generator, sample: int = 256) -> np.ndarray:
        """Against the rows numbered in `inventory`. The two sums are estimated from a sample of them."""
        others = rng.permutation(inventory)[:sample]
        return _contrast(self.rows, lengths_of(self.rows), self.vectors, self.includes, others)


@kernel
def _contrast(
    rows: np.ndarray, lengths: np.ndarray, vectors: np.ndarray, includes: np.ndarray, others: np.ndarray
) -> np.ndarray:
    width, tags = rows.shape[1], includes.shape[1]
    positive, negative = np.zeros(len(rows)), np.zeros(len(rows))
    agreement, overlaps = np.zeros((len(includes), width), np.int32), np.zeros(2 * width, np.int32)
    for other in others:
        agreement[:] = 0  # of any slot with each of this row's, in halves: 2 if equal, 1 if one includes the other
        for place in range(lengths[other]):
            slot = rows[other, place]
            agreement[:tags, place] = includes[slot]
            if slot < tags:
                agreement[:, place] |= includes[:, slot]
            agreement[slot, place] = 2
        for row in range(len(rows)):
            if row == other:
                continue
            overlaps[:] = 0  # at each shift of one row along the other
            for i in range(lengths[row]):
                for j in range(lengths[other]):
                    overlaps[width + j - i] += agreement[rows[row, i], j]
            sigma = overlaps.max() / (2 * max(lengths[row], lengths[other]))
            similarity = np.float32(0)
            for k in range(vectors.shape[1]):
                similarity += vectors[row, k] * vectors[other, k]
            if sigma > 0:
                positive[row] += np.exp(sigma * similarity / TEMPERATURE)
            else:
                negative[row] += np.exp(similarity / TEMPERATURE)
    floor = 0.02 * len(others) + 1e-9  # either sum can be empty
    return -np.log((positive + floor) / (negative + floor))
