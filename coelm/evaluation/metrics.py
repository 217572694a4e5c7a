"""Our own metrics, with the interface of the `evaluate` library. They need no network."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from datasets import Features, List, Value
from evaluate import Metric, MetricInfo


class LocalMetric(Metric):
    predicted: Any = Value("float64")
    reference: Any = Value("float64")

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True)

    def _info(self) -> MetricInfo:
        features = Features({"predictions": self.predicted, "references": self.reference})
        return MetricInfo(description=self.__doc__, citation="", features=features)


def accuracy(right: Any) -> dict[str, float]:
    return {"acc": float(np.mean(right)), "acc_stderr": float(np.std(right) / math.sqrt(max(len(right) - 1, 1)))}


class BitsPerByte(LocalMetric):
    """Predictions are documents' losses in nats, and references their sizes in UTF-8."""

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        bits, sizes = np.array(predictions) / math.log(2), np.array(references)
        ratio = bits.sum() / sizes.sum()
        spread = np.std(bits - ratio * sizes) / sizes.mean() / math.sqrt(max(len(bits) - 1, 1))
        return {"bits_per_byte": float(ratio), "bits_per_byte_stderr": float(spread)}


class MinimalPairs(LocalMetric):
    """Predictions are the good sentences' log-probabilities, and references the bad ones'. A tie counts half."""

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        return accuracy((np.sign(np.subtract(predictions, references)) + 1) / 2)


class Correlation(LocalMetric):
    """Spearman's, between a model's scores and people's."""

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        from scipy.stats import spearmanr

        rho = float(np.nan_to_num(spearmanr(predictions, references).statistic))
        return {"spearman": rho, "spearman_stderr": (1 - rho**2) * math.sqrt(1.06 / max(len(predictions) - 3, 1))}


class WugAccuracy(LocalMetric):
    """Predictions are a model's answers, and references the forms that people produced."""

    predicted, reference = Value("string"), List(Value("string"))

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, float]:
        return accuracy([answer in forms for answer, forms in zip(predictions, references, strict=True)])


class Clustering(LocalMetric):
    """Purity and the adjusted Rand index. Predictions are clusters, where all noise counts as one."""

    predicted = reference = Value("int64")

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        from sklearn.metrics import adjusted_rand_score

        clusters = defaultdict[int, Counter[int]](Counter)
        for cluster, label in zip(predictions, references, strict=True):
            clusters[cluster][label] += 1
        purity = sum(max(labels.values()) for labels in clusters.values()) / len(references)
        return {"purity": purity, "ari": float(adjusted_rand_score(references, predictions))}
