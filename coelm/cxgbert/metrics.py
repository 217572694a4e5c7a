"""The tasks' metrics, with the interface of `evaluate`. Its own load from the Hub, and these need no network."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from datasets import List, Value
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

from coelm.evaluation.metrics import Offline


def _f1(right: int, predicted: int, wanted: int) -> float:
    return 2 * right / (predicted + wanted) if right else 0.0


class Classification(Offline):
    """GLUE's, for two classes."""

    predicted = reference = Value("int64")

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        return {
            "accuracy": float(accuracy_score(references, predictions)),
            "f1": float(f1_score(references, predictions, zero_division=0)),
            "matthews_correlation": float(matthews_corrcoef(references, predictions)),
        }


class Squad(Offline):
    """Predictions are answers, and references the lists of right ones. Case, punctuation and articles don't count."""

    predicted, reference = Value("string"), List(Value("string"))

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, float]:
        exact, overlaps = [], []
        for found, answers in zip(map(_words, predictions), references, strict=True):
            wanted = list(map(_words, answers))
            exact.append(found in wanted)
            overlaps.append(max(_f1((Counter(found) & Counter(w)).total(), len(found), len(w)) for w in wanted))
        return {"exact_match": fmean(exact), "f1": fmean(overlaps)}


def _words(answer: str) -> list[str]:
    return re.sub(r"\b(a|an|the)\b", " ", answer.lower().translate(str.maketrans("", "", string.punctuation))).split()


class Entities(Offline):
    """CoNLL's F1, over sentences of tags: an entity is right if its type and both its ends are."""

    predicted = reference = List(Value("string"))

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        found, wanted = (
            {(number, *entity) for number, tags in enumerate(sentences) for entity in entities(tags)}
            for sentences in (predictions, references)
        )
        return {"f1": _f1(len(found & wanted), len(found), len(wanted))}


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
