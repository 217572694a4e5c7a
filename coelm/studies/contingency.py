"""Measures the association in a table of two by two counts, as collostructional analysis reports it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_Z_FOR_95_PERCENT = 1.959964


class Association(NamedTuple):
    """How a word goes with a construction. In a covarying analysis, the other slot's word is in that role."""

    together: int
    word_elsewhere: int
    other_words: int
    """The uses of the construction with other words."""
    neither: int
    expected: float
    direction: str
    """It is "attracted" if they are together more often than expected, "repelled" if less often, or else "neither"."""
    log10_p: float
    """The logarithm of Fisher's exact p, on both sides."""
    log10_p_one_sided: float
    """The same for the side that the count lies on, as Stefanowitsch and Gries have it."""
    g2: float
    log_odds_ratio: float
    """The natural logarithm. If any count is 0, a half is added to each."""
    log_odds_low: float
    log_odds_high: float
    delta_p_word: float
    """How much likelier the word is in the construction than elsewhere."""
    delta_p_construction: float
    """How much likelier the construction is with the word than with others."""

    @property
    def strength(self) -> float:
        """The collostruction strength, which is negative where the word is repelled."""
        return self.log10_p_one_sided if self.direction == "repelled" else -self.log10_p_one_sided


def association(together: int, with_word: int, with_construction: int, total: int) -> Association:
    """Return the measures for a table, given its first cell, the two margins of that cell, and its total."""
    cells = a, b, c, d = (
        together,
        with_word - together,
        with_construction - together,
        total - with_word - with_construction + together,
    )
    excess = a * d - b * c
    both_sides, one_side = _fisher(together, with_word, with_construction, total, is_above=excess >= 0)
    smoothed = [cell + 0.5 * (0 in cells) for cell in cells]
    log_odds = math.log(smoothed[0] * smoothed[3] / (smoothed[1] * smoothed[2]))
    margin = _Z_FOR_95_PERCENT * math.sqrt(sum(1 / cell for cell in smoothed))
    return Association(
        *cells,
        expected=with_word * with_construction / total,
        direction="attracted" if excess > 0 else "repelled" if excess < 0 else "neither",
        log10_p=both_sides,
        log10_p_one_sided=one_side,
        g2=abs(log_likelihood(a, a + c, b, b + d)),
        log_odds_ratio=log_odds,
        log_odds_low=log_odds - margin,
        log_odds_high=log_odds + margin,
        delta_p_word=a / max(a + c, 1) - b / max(b + d, 1),
        delta_p_construction=a / max(a + b, 1) - c / max(c + d, 1),
    )


def log_likelihood(here: int, size_here: int, there: int, size_there: int) -> float:
    """Return Dunning's G² for something seen `here` times in `size_here` cases and `there` times in `size_there`.

    The result is made negative if the thing is rarer here than there.
    """
    total = size_here + size_there
    present = here + there
    absent = total - present
    # Each cell of the 2 x 2 table has its observed count and the product of its margins. That product, divided by the
    # total, is the expected count.
    cells = (
        (here, size_here * present),
        (there, size_there * present),
        (size_here - here, size_here * absent),
        (size_there - there, size_there * absent),
    )
    score = 2 * sum(seen * math.log(seen * total / margins) for seen, margins in cells if seen > 0 and margins > 0)
    return math.copysign(score, here * size_there - there * size_here)


def _fisher(together: int, with_word: int, with_construction: int, total: int, is_above: bool) -> tuple[float, float]:
    """Return the two logarithms of Fisher's p. All is done in logarithms, since p is often too small for a float."""
    least = max(0, with_word + with_construction - total)
    counts = np.arange(least, min(with_word, with_construction), dtype=np.float64)
    # Each hypergeometric probability is the one before it times a simple ratio.
    ratios = (with_word - counts) * (with_construction - counts)
    ratios /= (counts + 1) * (total - with_word - with_construction + counts + 1)
    logs = np.append(0, np.log(ratios).cumsum())
    place = together - least
    tails = (logs[logs <= logs[place] + 1e-7], logs[place:] if is_above else logs[: place + 1])
    both_sides, one_side = (min(0.0, (_log_sum(tail) - _log_sum(logs)) / math.log(10)) for tail in tails)
    return both_sides, one_side


def _log_sum(logs: np.ndarray) -> float:
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))


def holm(log10_ps: Sequence[float]) -> list[float]:
    """Return the logarithms of some p values, once Holm's method has corrected them for their number."""
    order = np.argsort(log10_ps, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(log10_ps)[order] + np.log10(np.arange(len(order), 0, -1)))
    return adjusted.clip(max=0).tolist()


def log_dice(together: int, first: int, second: int) -> float:
    """Return Rychlý's logDice, which is at most 14 and does not depend on the corpus's size."""
    return 14 + math.log2(2 * together / (first + second))
