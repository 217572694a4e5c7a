"""Computes what a construction costs to keep: its complexity (CoELM, Eq. 3) and its contrastive score (Eq. 5)."""

import numpy as np

from coelm.compiled import kernel
from coelm.induction.sequences.slots import SlotText, lengths_of

TEMPERATURE = 0.5
"""The temperature τ of Eq. 5."""


def complexity(rows: np.ndarray, text: SlotText) -> np.ndarray:
    """Return each row's term of Eq. 3: the mean, over its slots, of the log of how many words fill the slot."""
    log_fillers = np.log(text.filler_counts)[rows] * (rows > 0)
    return log_fillers.sum(axis=1) / lengths_of(rows)


class Contrast:
    """Computes the contrastive score (Eq. 5) of rows, whose meanings are the `vectors` (rows, dimensions).

    A row's score is low if the rows with similar slots also have a similar meaning, and the others do not.
    """

    def __init__(self, rows: np.ndarray, vectors: np.ndarray, text: SlotText) -> None:
        self.rows = rows
        self.has_tag = text.has_tag
        # Unless they are centred, a language model's states all point the same way.
        centred = vectors - vectors.mean(axis=0)
        norms = np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
        self.vectors = (centred / norms).astype(np.float32)

    def scores(self, inventory: np.ndarray, rng: np.random.Generator, sample: int = 256) -> np.ndarray:
        """Return each row's term of Eq. 5, against the rows whose indices are in `inventory`.

        The equation's two sums are estimated from at most `sample` of those rows.
        """
        others = rng.permutation(inventory)[:sample]
        return _contrast(self.rows, lengths_of(self.rows), self.vectors, self.has_tag, others)


@kernel
def _contrast(
    rows: np.ndarray, lengths: np.ndarray, vectors: np.ndarray, has_tag: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Return each row's term of Eq. 5, against the rows whose indices are in `others`. The vectors have length 1.

    Two rows are a positive pair if some of their slots agree. Their σ is the most slots that agree when one row is
    shifted along the other, as a share of the longer row. A slot agrees by half with a tag that includes it.
    """
    width = rows.shape[1]
    tag_count = has_tag.shape[1]
    positive = np.zeros(len(rows))
    negative = np.zeros(len(rows))
    # agreement[slot, place] compares any slot with the other row's slot at that place. It counts in halves, so it is 2
    # if the two are equal, and 1 if either includes the other.
    agreement = np.zeros((len(has_tag), width), np.int32)
    agreement_by_shift = np.zeros(2 * width, np.int32)
    for other in others:
        agreement[:] = 0
        for place in range(lengths[other]):
            slot = rows[other, place]
            agreement[:tag_count, place] = has_tag[slot]
            if slot < tag_count:
                agreement[:, place] |= has_tag[:, slot]
            agreement[slot, place] = 2
        for row in range(len(rows)):
            if row == other:
                continue
            agreement_by_shift[:] = 0
            for i in range(lengths[row]):
                for j in range(lengths[other]):
                    agreement_by_shift[width + j - i] += agreement[rows[row, i], j]
            sigma = agreement_by_shift.max() / (2 * max(lengths[row], lengths[other]))
            similarity = np.float32(0)
            for k in range(vectors.shape[1]):
                similarity += vectors[row, k] * vectors[other, k]
            if sigma > 0:
                positive[row] += np.exp(sigma * similarity / TEMPERATURE)
            else:
                negative[row] += np.exp(similarity / TEMPERATURE)
    # Either sum can be empty, so both are smoothed.
    smoothing = 0.02 * len(others) + 1e-9
    return -np.log((positive + smoothing) / (negative + smoothing))
