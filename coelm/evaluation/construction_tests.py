"""Scores a model on the items of construction_form or construction_meaning, with a trigram model beside it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from coelm.evaluation.tasks import Scored
from coelm.evaluation.texts import text_scores
from coelm.studies.trigrams import Trigrams, sample_trigrams

_RESAMPLES = 2000
_ANSWERS = ("good", "bad")
Item = Mapping[str, Any]


def score_test(model: Any, tokenizer: Any, items: Sequence[Item], chat: bool = False) -> Scored:
    """Return how often the good answer is the likelier, overall and under `parts` for each construction."""
    texts = [(item["prefix"], item[answer]) for item in items for answer in _ANSWERS]
    scores = text_scores(model, tokenizer, texts, chat=chat)[0].reshape(-1, 2)
    baseline = figures_of(items, trigram_scores(sample_trigrams(), items))
    rows = [
        {**item, "good_score": good, "bad_score": bad, "correct": good > bad}
        for item, (good, bad) in zip(items, scores.tolist(), strict=True)
    ]
    return figures_of(items, scores) | {"trigram": baseline["acc"]}, rows


def trigram_scores(trigrams: Trigrams, items: Sequence[Item]) -> np.ndarray:
    """Return the scores of each item's good and bad answer, with the shape (items, 2)."""
    return np.array([[trigrams.log_probability(item["prefix"], item[answer]) for answer in _ANSWERS] for item in items])


def figures_of(items: Sequence[Item], scores: np.ndarray) -> dict[str, Any]:
    """Return the accuracy, in which a tie counts half. Its error and its 95% interval come from resampling templates.

    `both_twins` is the share of twins of which both items are right.
    """
    credits = (np.sign(scores[:, 0] - scores[:, 1]) + 1) / 2
    templates = np.unique([item["template"] for item in items], return_inverse=True)[1]
    sums, sizes = np.bincount(templates, credits), np.bincount(templates)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    resampled = sums[drawn].sum(1) / sizes[drawn].sum(1)
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    constructions = np.array([item["construction"] for item in items])
    return {
        "acc": float(credits.mean()),
        "acc_stderr": float(resampled.std()),
        "acc_low": low,
        "acc_high": high,
        "both_twins": float((credits.reshape(-1, 2) == 1).all(1).mean()),
        "chance": 0.5,
        "rows": len(items),
        "parts": {name: float(credits[constructions == name].mean()) for name in dict.fromkeys(constructions.tolist())},
    }
