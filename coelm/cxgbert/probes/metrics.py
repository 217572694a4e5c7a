"""The metrics of the fine-tuning tasks.

They have the interface of the package `evaluate`. Its own metrics load from the Hub, whereas these need no network.
"""

import re
import string
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from datasets import List, Value
from sklearn import metrics

from coelm.evaluation.f1 import f1_score
from coelm.evaluation.metrics import LocalMetric

_WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(a|an|the)\b")


class Classification(LocalMetric):
    """Gives GLUE's scores for a task with two classes: accuracy, the F1 of class 1, and Matthews's correlation."""

    predicted = Value("int64")
    reference = Value("int64")

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        return {
            "accuracy": float(metrics.accuracy_score(references, predictions)),
            "f1": float(metrics.f1_score(references, predictions, zero_division=0)),
            "matthews_correlation": float(metrics.matthews_corrcoef(references, predictions)),
        }


class Squad(LocalMetric):
    """Gives SQuAD's scores: the share of exact matches, and the mean F1 of an answer's words.

    A prediction is one answer, and a reference is the list of right answers, of which the nearest counts. Case,
    punctuation and articles are ignored.
    """

    predicted = Value("string")
    reference = List(Value("string"))

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, float]:
        exact_matches = []
        f1_scores = []
        for prediction, answers in zip(predictions, references, strict=True):
            predicted = _normalised_words(prediction)
            right_answers = [_normalised_words(answer) for answer in answers]
            exact_matches.append(predicted in right_answers)
            f1_scores.append(max(_word_f1(predicted, wanted) for wanted in right_answers))
        return {"exact_match": fmean(exact_matches), "f1": fmean(f1_scores)}


def _normalised_words(answer: str) -> list[str]:
    """Return an answer's words in lower case, without punctuation or articles."""
    text = answer.lower().translate(_WITHOUT_PUNCTUATION)
    return _ARTICLE.sub(" ", text).split()


def _word_f1(predicted: list[str], wanted: list[str]) -> float:
    shared = Counter(predicted) & Counter(wanted)
    return f1_score(shared.total(), len(predicted), len(wanted))


class Entities(LocalMetric):
    """Gives CoNLL's F1, in which an entity is right if its type and both its ends are.

    A prediction or a reference is the list of one sentence's tags.
    """

    predicted = List(Value("string"))
    reference = List(Value("string"))

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        predicted = _all_entities(predictions)
        wanted = _all_entities(references)
        return {"f1": f1_score(len(predicted & wanted), len(predicted), len(wanted))}


def _all_entities(sentences: list[list[str]]) -> set[tuple[int, str, int, int]]:
    """Return (sentence, type, first word, last word) for each entity in these sentences of tags."""
    return {(number, *entity) for number, tags in enumerate(sentences) for entity in entities(tags)}


def entities(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    """Return (type, first word, last word) for each entity in one sentence's tags, such as B-PER, I-PER and O.

    B begins an entity, I is inside one, E ends one, and S is an entity of a single word. An I or E that continues
    nothing begins an entity, as I does in CoNLL-2003's files.
    """
    spans: list[tuple[str, int, int]] = []
    open_type = None  # This is the type of the entity that the next word may continue.
    for index, tag in enumerate(tags):
        prefix, _, entity_type = tag.partition("-")
        if prefix in ("I", "E") and entity_type == open_type:
            _, first, _ = spans[-1]
            spans[-1] = (entity_type, first, index)
        elif prefix != "O":
            spans.append((entity_type, index, index))
        open_type = entity_type if prefix in ("B", "I") else None
    return spans
