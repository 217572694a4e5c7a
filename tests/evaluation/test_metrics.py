import math

import evaluate
import pytest

from coelm.evaluation import metrics


@pytest.mark.parametrize(
    ("metric", "predictions", "references", "expected"),
    [
        (metrics.BitsPerByte, [8 * math.log(2), 4 * math.log(2)], [2, 4], {"bits_per_byte": 2}),
        (metrics.MinimalPairs, [-1, -2, -3, -1], [-2, -2, -1, -5], {"acc": 2.5 / 4}),
        (metrics.Correlation, [1, 2, 30], [3, 2, 1], {"spearman": -1}),
        (metrics.WugAccuracy, ["boze", "bize"], [["bized", "boze"], ["bized"]], {"acc": 0.5, "acc_stderr": 0.5}),
        (metrics.Clustering, [7, 7, -1, -1], [0, 0, 1, 1], {"purity": 1, "ari": 1}),
        (metrics.Clustering, [-1, -1, -1, -1], [0, 0, 1, 2], {"purity": 0.5, "ari": 0}),
    ],
)
def test_a_metric_has_evaluates_interface(metric, predictions, references, expected):
    measure = metric()
    measure.add_batch(predictions=predictions, references=references)
    found = measure.compute()
    assert isinstance(measure, evaluate.Metric) and {name: found[name] for name in expected} == pytest.approx(expected)
