"""What several seeds say about two ways to train."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import t

BETTER, WORSE, UNDETECTED, UNTESTED = "better", "worse", "no detectable difference", "one seed: no interval"


def paired_difference(scores: Sequence[float], baseline: Sequence[float]) -> dict[str, Any]:
    """The mean over the seeds that both have, and Student's 95% interval. Lower scores are better."""
    gaps = np.array([score - other for score, other in zip(scores, baseline, strict=False)])
    mean = float(gaps.mean())
    if len(gaps) < 2:
        return {"mean": mean, "interval": None, "verdict": UNTESTED}
    reach = float(t.ppf(0.975, len(gaps) - 1) * gaps.std(ddof=1) / math.sqrt(len(gaps)))
    verdict = BETTER if mean + reach < 0 else WORSE if mean - reach > 0 else UNDETECTED
    return {"mean": mean, "interval": [mean - reach, mean + reach], "verdict": verdict}


def share_needed(gaps: Mapping[float, float]) -> float | None:
    """The share of the budget at which an arm's gap to the baseline's final score closes.

    Between two runs, the gap is taken to fall with the logarithm of the tokens. Nothing is extrapolated: if
    the shortest run has no gap left, its share is returned, and if the longest has one, None.
    """
    points = sorted(gaps.items(), reverse=True)
    if points[0][1] > 0:
        return None
    for (longer, closed), (shorter, left) in pairwise(points):
        if left > 0:
            return shorter * (longer / shorter) ** (left / (left - closed))
    return points[-1][0]
