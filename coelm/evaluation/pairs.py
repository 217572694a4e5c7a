"""Scores a user's own minimal pairs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from coelm.errors import CorpusError
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.texts import text_scores
from coelm.progress import progress_bar
from coelm.reading.items import Pair
from coelm.storage import result_key

_PAIRS_IN_A_CHUNK = 200
_METHOD = 2


def score_pairs(
    evaluator: ModelEvaluator, pairs: Sequence[Pair], mean: bool, start_token: bool, chat: bool
) -> list[dict]:
    """Return a row for each pair, with the natural logarithm of each text's probability after the prefix.

    With `mean`, that is divided by the text's number of tokens. Without a `start_token` or a prefix, nothing
    predicts the first token, so it is not scored.
    """
    if chat and not evaluator.tokenizer.chat_template:
        raise CorpusError(f"{evaluator.source} has no chat template. Leave out --chat-template.")
    scores: list[float] = []
    with progress_bar(evaluator.source, total=len(pairs), unit=" pairs") as progress:
        for first in range(0, len(pairs), _PAIRS_IN_A_CHUNK):
            chunk = pairs[first : first + _PAIRS_IN_A_CHUNK]
            key = result_key(
                "pairs", _METHOD, [(pair.prefix, pair.good, pair.bad) for pair in chunk], start_token, chat, size=16
            )
            sums, lengths = evaluator.remembered(key, partial(_score, pairs=chunk, start_token=start_token, chat=chat))
            scores += (sums / lengths if mean else sums).tolist()
            progress.update(len(chunk))

    remaining = iter(scores)
    rows = []
    for pair in pairs:
        good = next(remaining)
        bad = {name: next(remaining) for name in pair.bad}
        texts = {"id": pair.id, "group": pair.group, "prefix": pair.prefix, "good": pair.good, "bad": pair.bad}
        figures = {"good_score": good, "bad_scores": bad, "correct": good > max(bad.values())}
        rows.append({"model": evaluator.source, "task": "pairs", **texts, **figures})
    return rows


def pair_accuracies(rows: Sequence[dict]) -> dict[str, dict[str, float]]:
    """Return how often the good text beats all its bad ones, overall and in each group, by the name of the task.

    If there are several kinds of bad text, each kind gets a task too. A tie counts half.
    """
    trials = defaultdict(list)
    for row in rows:
        for task in ["pairs", *([f"pairs/{row['group']}"] if row["group"] else [])]:
            trials[task].append((row["good_score"], list(row["bad_scores"].values())))
    if len({name for row in rows for name in row["bad_scores"]}) > 1:
        for row in rows:
            for name, score in row["bad_scores"].items():
                trials[f"pairs against {name}"].append((row["good_score"], [score]))

    tasks = {}
    for task, own in trials.items():
        credits = [(np.sign(good - max(bad)) + 1) / 2 for good, bad in own]
        tasks[task] = {
            "acc": float(np.mean(credits)),
            "acc_stderr": float(np.std(credits) / math.sqrt(max(len(own) - 1, 1))),
            "chance": float(np.mean([1 / (1 + len(bad)) for _, bad in own])),
            "rows": len(own),
        }
    return tasks


def _score(model: Any, tokenizer: Any, pairs: Sequence[Pair], start_token: bool, chat: bool) -> Sequence[np.ndarray]:
    """Return the log-probability of each text of each pair, and its number of scored tokens."""
    texts = [(pair.prefix, text) for pair in pairs for text in (pair.good, *pair.bad.values())]
    try:
        return text_scores(model, tokenizer, texts, start_token, chat)
    except CorpusError as error:
        if len(pairs) == 1:
            raise CorpusError(f"{pairs[0].place}: {error}") from None
        for pair in pairs:
            _score(model, tokenizer, [pair], start_token, chat)  # One of them names its place.
        raise
