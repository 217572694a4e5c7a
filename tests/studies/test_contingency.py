import math
import random

import pytest
from scipy import stats

from coelm.studies.contingency import association


def test_every_measure_agrees_with_scipy():
    rng = random.Random(0)
    for _ in range(150):
        a, b, c, d = (rng.randrange(1, rng.choice([5, 60, 900])) for _ in range(4))
        table = [[a, b], [c, d]]
        own = association(a, a + b, a + c, a + b + c + d)
        side = "less" if own.direction == "repelled" else "greater"
        test = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        odds = stats.contingency.odds_ratio(table, kind="sample")
        assert own[:4] == (a, b, c, d)
        assert 10**own.log10_p == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6, abs=1e-300)
        assert 10**own.log10_p_one_sided == pytest.approx(stats.fisher_exact(table, side).pvalue, rel=1e-6, abs=1e-300)
        assert (own.g2, own.expected) == pytest.approx((test.statistic, test.expected_freq[0, 0]), abs=1e-8)
        ours = map(math.exp, (own.log_odds_ratio, own.log_odds_low, own.log_odds_high))
        assert list(ours) == pytest.approx([odds.statistic, *odds.confidence_interval()], rel=1e-5)
        assert (own.delta_p_word, own.delta_p_construction) == (a / (a + c) - b / (b + d), a / (a + b) - c / (c + d))


def test_accident_waiting_to_happen_has_its_published_p():
    """The counts and the p of 2.12E-34 are from Stefanowitsch and Gries (2003)."""
    accident = association(14, 14 + 8606, 14 + 21, 10_206_300)
    assert 10**accident.log10_p_one_sided == pytest.approx(2.12e-34, rel=0.005, abs=0)


def test_a_tiny_p_and_an_empty_cell_stay_finite():
    own = association(5000, 5000, 6000, 10**9)
    assert own.log10_p == pytest.approx(stats.hypergeom.logpmf(5000, 10**9, 5000, 6000) / math.log(10))
    assert own.log10_p < -20_000 and math.isfinite(own.log_odds_high)
