"""Compares two ways to train: whether one scores better over several seeds, and how many tokens it saves."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import t as student_t

# These are the verdicts of a comparison, as the results store and print them.
BETTER = "better"
WORSE = "worse"
UNDETECTED = "no detectable difference"
UNTESTED = "one seed: no interval"


def paired_difference(scores: Sequence[float], baseline: Sequence[float]) -> dict[str, Any]:
    """Return the `mean` of `scores` minus `baseline`, with Student's 95% `interval` and a `verdict`.

    Both hold a score for each seed, in the same order, and lower scores are better. Only the seeds that both have
    count. With one seed, the interval is None.
    """
    differences = np.array([score - other for score, other in zip(scores, baseline, strict=False)])
    seeds = len(differences)
    mean = float(differences.mean())
    if seeds < 2:
        return {"mean": mean, "interval": None, "verdict": UNTESTED}

    margin = float(student_t.ppf(0.975, seeds - 1) * differences.std(ddof=1) / math.sqrt(seeds))
    low = mean - margin
    high = mean + margin
    if high < 0:
        verdict = BETTER
    elif low > 0:
        verdict = WORSE
    else:
        verdict = UNDETECTED
    return {"mean": mean, "interval": [low, high], "verdict": verdict}


def share_needed(gaps: Mapping[float, float]) -> float | None:
    """Return the share of the token budget with which an arm reaches the baseline's final score.

    `gaps` maps the share that each of the arm's runs had to its score minus the baseline's, so a run with a positive
    gap fell short. Between two runs, the gap is taken to fall with the logarithm of the tokens. Nothing is
    extrapolated: if the longest run fell short, None is returned, and if no run did, the shortest run's share.
    """
    longest_first = sorted(gaps, reverse=True)
    if gaps[longest_first[0]] > 0:
        return None
    for longer, shorter in pairwise(longest_first):
        if gaps[shorter] > 0:
            # The gap reaches 0 at this fraction of the way from the shorter run to the longer.
            fraction = gaps[shorter] / (gaps[shorter] - gaps[longer])
            return shorter * (longer / shorter) ** fraction
    return longest_first[-1]
