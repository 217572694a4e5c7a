"""Tests on which a small model can show something: bits per byte, minimal pairs, ratings and the wug test."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from coelm.evaluation import metrics
from coelm.evaluation.bits_per_byte import document_losses
from coelm.evaluation.scoring import context_length, encode, likelihoods, opening, plain_vocabulary
from coelm.evaluation.tasks import ILL_FORMED, Task

_WUG_PROMPT = "The past tense of verb {} is"
_WUG_SHOTS = {"test": "tested", "teach": "taught", "build": "built", "sing": "sang", "hit": "hit"}
_CONTEXT = 1024


def bits_per_byte(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    texts = [row["text"] for row in task.scored_rows]
    losses = document_losses(
        model, tokenizer, [np.array(encode(tokenizer, t), int) for t in texts], min(_CONTEXT, context_length(model))
    )
    return metrics.BitsPerByte().compute(predictions=losses, references=[len(text.encode()) for text in texts])


def _sentences(model: Any, tokenizer: Any, groups: Sequence[Sequence[str]]) -> np.ndarray:
    """The log-probability of each sentence. In a group of several, the beginning that they share is left out."""
    requests = []
    for group in groups:
        ids = [[opening(tokenizer), *encode(tokenizer, sentence)] for sentence in group]
        same = [len(group) > 1 and len(set(column)) == 1 for column in zip(*ids, strict=False)]
        fork = [*same[1:-1], False].index(False) + 1
        requests += [(tokens[:fork], tokens[fork:]) for tokens in ids]
    return np.array([found.nats for found in likelihoods(model, tokenizer, requests)]).reshape(len(groups), -1)


def _pairs(good: np.ndarray, bad: np.ndarray, kinds: np.ndarray) -> dict[str, Any]:
    def score(chosen: Any) -> dict[str, float]:
        return metrics.MinimalPairs().compute(predictions=good[chosen], references=bad[chosen])

    return score(slice(None)) | {
        "chance": 0.5,
        "parts": {kind: score(kinds == kind)["acc"] for kind in sorted(set(kinds.tolist()))},
    }


def blimp(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    rows = task.scored_rows
    good, bad = _sentences(model, tokenizer, [(row["sentence_good"], row["sentence_bad"]) for row in rows]).T
    return _pairs(good, bad, np.array([row["linguistics_term"] for row in rows]))


def aann(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Each "a beautiful five days" against its four ill-formed versions."""
    scores = _sentences(model, tokenizer, [[row[name] for name in ("sent", *ILL_FORMED)] for row in task.scored_rows])
    result = _pairs(scores[:, 0].repeat(len(ILL_FORMED)), scores[:, 1:].ravel(), np.tile(ILL_FORMED, len(scores)))
    # A sentence's four pairs are not independent.
    return result | {"acc_stderr": metrics.accuracy((scores[:, :1] > scores[:, 1:]).mean(axis=1))["acc_stderr"]}


def aann_ratings(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """People's ratings against the log-probability for each byte, since a longer sentence is always less likely."""
    rows = task.scored_rows
    scores = _sentences(model, tokenizer, [[row["sentence"]] for row in rows])[:, 0] / [
        len(row["sentence"].encode()) for row in rows
    ]
    return metrics.Correlation().compute(predictions=scores, references=[row["mean_rating"] for row in rows]) | {
        "chance": 0
    }


def wug(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Table 4. The perplexity is that of the likeliest form that people produced, as a whole word."""
    shots = "".join(f"{_WUG_PROMPT.format(verb)} {past}.\n" for verb, past in list(_WUG_SHOTS.items())[: task.shots])
    rows = task.scored_rows
    prompts = [shots + _WUG_PROMPT.format(row["verb"]) for row in rows]
    requests, shares, verbs = [], [], []
    for number, (row, prompt) in enumerate(zip(rows, prompts, strict=True)):
        context = encode(tokenizer, prompt)
        for form in row["forms"]:
            requests.append(
                ([opening(tokenizer), *context], encode(tokenizer, f"{prompt} {form['form']}")[len(context) :])
            )
            shares.append(form["production_probability"] or 0)
            verbs.append(number)
    scores = np.array([found.nats for found in likelihoods(model, tokenizer, requests)])
    best = np.full(len(rows), -np.inf)
    np.maximum.at(best, verbs, np.where(np.array(shares) > 0, scores, -np.inf))
    produced = [[form["form"] for form in row["forms"] if form["production_probability"]] for row in rows]
    perplexity = math.exp(-best.mean())
    return {
        **metrics.WugAccuracy().compute(
            predictions=[_next_word(model, tokenizer, p) for p in prompts], references=produced
        ),
        "chance": 0,
        "perplexity": perplexity,
        "perplexity_stderr": perplexity * float(best.std()) / math.sqrt(max(len(best) - 1, 1)),
        **metrics.Correlation().compute(predictions=scores, references=shares),
    }


@torch.inference_mode()
def _next_word(model: Any, tokenizer: Any, prompt: str) -> str:
    """The first word of the greedy continuation."""
    ids = torch.tensor([[opening(tokenizer), *encode(tokenizer, prompt)]], device=model.device)

    def added(output: torch.Tensor) -> str:
        return tokenizer.decode(output[0, ids.shape[1] :], skip_special_tokens=True)

    def has_ended(output: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
        return torch.tensor([bool(re.search(r"\w\W", added(output)))], device=model.device)

    markers = list(tokenizer.construction_ids) if plain_vocabulary(tokenizer) else None
    options = {
        "do_sample": False,
        "suppress_tokens": markers,
        "stopping_criteria": [has_ended],
        "pad_token_id": opening(tokenizer),
    }
    word = re.search(
        r"\w+", added(model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=8, **options))
    )
    return word[0].lower() if word else ""


TESTS: dict[str, Callable[[Any, Any, Task], dict[str, Any]]] = {
    test.__name__: test for test in (bits_per_byte, blimp, aann, aann_ratings, wug)
}
