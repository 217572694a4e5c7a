"""The tasks' metrics, with the interface of `evaluate`. Its own load from the Hub, and these need no network."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from datasets import List, Value
from sklearn import metrics

from coelm.evaluation.f1 import f1_score
from coelm.evaluation.metrics import LocalMetric


class Classification(LocalMetric):
    """GLUE's, for two classes."""

    predicted = reference = Value("int64")

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        return {
            "accuracy": float(metrics.accuracy_score(references, predictions)),
            "f1": float(metrics.f1_score(references, predictions, zero_division=0)),
            "matthews_correlation": float(metrics.matthews_corrcoef(references, predictions)),
        }


class Squad(LocalMetric):
    """Predictions are answers, and references the lists of right ones. Case, punctuation and articles don't count."""

    predicted, reference = Value("string"), List(Value("string"))

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, float]:
        exact, overlaps = [], []
        for found, answers in zip(map(_words, predictions), references, strict=True):
            wanted = list(map(_words, answers))
            exact.append(found in wanted)
            overlaps.append(max(f1_score((Counter(found) & Counter(w)).total(), len(found), len(w)) for w in wanted))
        return {"exact_match": fmean(exact), "f1": fmean(overlaps)}


def _words(answer: str) -> list[str]:
    return re.sub(r"\b(a|an|the)\b", " ", answer.lower().translate(str.maketrans("", "", string.punctuation))).split()


class Entities(LocalMetric):
    """CoNLL's F1, over sentences of tags: an entity is right if its type and both its ends are."""

    predicted = reference = List(Value("string"))

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        found, wanted = (
            {(number, *entity) for number, tags in enumerate(sentences) for entity in entities(tags)}
            for sentences in (predictions, references)
        )
        return {"f1": f1_score(len(found & wanted), len(found), len(wanted))}


def entities(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each one's type, first word and last. An I that continues nothing begins one, as in CoNLL-2003's files."""
    found, open_type = list[tuple[str, int, int]](), None
    for place, (mark, _, kind) in enumerate(tag.partition("-") for tag in tags):
        if mark in "IE" and kind == open_type:
            found[-1] = (kind, found[-1][1], place)
        elif mark != "O":
            found.append((kind, place, place))
        open_type = kind if mark in "BI" else None
    return found
