"""Defines metrics that have the interface of the `evaluate` library, but need no network."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from datasets import Features, List, Value
from evaluate import Metric, MetricInfo


class LocalMetric(Metric):
    """A metric that is not loaded from the Hub. A subclass defines `_compute`, and its docstring describes it."""

    predicted: Any = Value("float64")
    """The type of one prediction."""
    reference: Any = Value("float64")
    """The type of one reference."""

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True)

    def _info(self) -> MetricInfo:
        features = Features({"predictions": self.predicted, "references": self.reference})
        return MetricInfo(description=self.__doc__, citation="", features=features)


def accuracy(credits: Any) -> dict[str, float]:
    """Return the mean of the answers' credits and its standard error. A credit runs from 0 (wrong) to 1 (right)."""
    error = np.std(credits) / math.sqrt(max(len(credits) - 1, 1))
    return {"acc": float(np.mean(credits)), "acc_stderr": float(error)}


class BitsPerByte(LocalMetric):
    """Measures bits per byte. Predictions are documents' losses in nats, and references are their sizes in UTF-8."""

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        bits = np.array(predictions) / math.log(2)
        sizes = np.array(references)
        ratio = bits.sum() / sizes.sum()
        # The score is a ratio of two sums, so its error comes from how far each document is from that ratio.
        residuals = bits - ratio * sizes
        error = np.std(residuals) / sizes.mean() / math.sqrt(max(len(bits) - 1, 1))
        return {"bits_per_byte": float(ratio), "bits_per_byte_stderr": float(error)}


class MinimalPairs(LocalMetric):
    """Measures how often the good sentence of a pair is likelier than the bad one. A tie counts half.

    Predictions are the good sentences' log-probabilities, and references are the bad ones'.
    """

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        signs = np.sign(np.subtract(predictions, references))
        return accuracy((signs + 1) / 2)


class Correlation(LocalMetric):
    """Measures Spearman's rank correlation between a model's scores and people's. It is 0 where it is undefined."""

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        from scipy.stats import spearmanr

        rho = float(np.nan_to_num(spearmanr(predictions, references).statistic))
        # The Fisher transform of Spearman's rho has a variance of about 1.06 / (n - 3), and 1 - rho² scales it back.
        fisher_error = math.sqrt(1.06 / max(len(predictions) - 3, 1))
        return {"spearman": rho, "spearman_stderr": (1 - rho**2) * fisher_error}


class WugAccuracy(LocalMetric):
    """Measures how often a model's answer (a prediction) is among the forms that people produced (its reference)."""

    predicted = Value("string")
    reference = List(Value("string"))

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, float]:
        return accuracy([answer in forms for answer, forms in zip(predictions, references, strict=True)])


class Clustering(LocalMetric):
    """Measures purity and the adjusted Rand index. Predictions are cluster numbers, and references are true classes.

    Points that were left as noise share a number, so they count as one cluster.
    """

    predicted = Value("int64")
    reference = Value("int64")

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        from sklearn.metrics import adjusted_rand_score

        class_counts = defaultdict[int, Counter[int]](Counter)
        for cluster, true_class in zip(predictions, references, strict=True):
            class_counts[cluster][true_class] += 1
        purity = sum(max(counts.values()) for counts in class_counts.values()) / len(references)
        return {"purity": purity, "ari": float(adjusted_rand_score(references, predictions))}
