"""The defaults that follow from the machine."""

import os

MOST_WORKERS = 8


def usual_workers() -> int:
    """Return how many parts of a text to process at once: one for each core, up to `MOST_WORKERS`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)
