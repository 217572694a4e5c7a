import math

import pytest
from scipy.stats import ttest_rel

from coelm.ablation.comparison import paired_difference, share_needed


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [([1.89, 1.99, 2.088], "better"), ([1.91, 2.011, 2.11], "worse"), ([1.88, 2.0, 2.09], "no detectable difference")],
)
def test_the_interval_is_the_paired_t_tests(scores, verdict):
    found = paired_difference(scores, [1.9, 2.0, 2.1])
    assert found["interval"] == pytest.approx(ttest_rel(scores, [1.9, 2.0, 2.1]).confidence_interval())
    assert found["verdict"] == verdict


def test_one_seed_gives_no_interval():
    assert paired_difference([1.0], [2.0, 3.0]) == {"mean": -1, "interval": None, "verdict": "one seed: no interval"}


def test_the_share_is_interpolated_and_never_extrapolated():
    assert share_needed({share: math.log(0.6 / share) for share in (1, 0.75, 0.5)}) == pytest.approx(0.6)
    assert share_needed({1: -0.2, 0.5: -0.1}) == 0.5
    assert share_needed({1: 0.1}) is None
