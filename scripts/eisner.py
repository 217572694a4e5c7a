"""Finds the best tree for a teacher's scores."""

import numba
import numpy as np


@numba.njit
def best_tree(scores):
    """Return the heads of the best projective tree with one root (Eisner, 1996). Column 0 of `scores` is the root."""
    size = len(scores)
    # A span runs from its head to its other end. An open span ends at a dependent, and a closed one is complete.
    opened = np.zeros((size, size), np.float32)
    closed = np.zeros((size, size), np.float32)
    opened_at = np.zeros((size, size), np.int64)
    closed_at = np.zeros((size, size), np.int64)
    for width in range(1, size):
        for left in range(size - width):
            right = left + width
            halves = closed[left, left:right] + closed[right, left + 1 : right + 1]
            opened_at[left, right] = opened_at[right, left] = left + halves.argmax()
            opened[left, right] = halves.max() + scores[right, left + 1]
            opened[right, left] = halves.max() + scores[left, right + 1]
            rightwards = opened[left, left + 1 : right + 1] + closed[left + 1 : right + 1, right]
            closed[left, right] = rightwards.max()
            closed_at[left, right] = left + 1 + rightwards.argmax()
            leftwards = opened[right, left:right] + closed[left:right, left]
            closed[right, left] = leftwards.max()
            closed_at[right, left] = left + leftwards.argmax()
    root = (closed[:, 0] + closed[:, size - 1] + scores[:, 0]).argmax()
    heads = np.zeros(size, np.int64)
    waiting = [(root, 0), (root, size - 1)]
    while waiting:
        head, end = waiting.pop()
        if head != end:
            dependent = closed_at[head, end]
            heads[dependent] = head + 1
            split = opened_at[head, dependent]
            waiting += [(dependent, end), (min(head, dependent), split), (max(head, dependent), split + 1)]
    return heads
