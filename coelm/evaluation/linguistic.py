"""Scores the tasks on which even a small model can do well: bits per byte, minimal pairs, ratings and the wug test."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from coelm.evaluation import metrics
from coelm.evaluation.bits_per_byte import document_losses
from coelm.evaluation.scoring import (
    Request,
    context_length,
    encode,
    encode_with_start,
    first_marker_id,
    likelihoods,
    start_token_id,
)
from coelm.evaluation.tasks import AANN_ILL_FORMED, WUG_EXAMPLES, Scored, Task
from coelm.evaluation.texts import margins, text_scores

_WUG_PROMPT = "The past tense of verb {} is"
_LONGEST_CONTEXT = 1024
"""Bits per byte are measured in windows of at most this many tokens."""
_LONGEST_ANSWER = 8
"""The wug test generates at most this many tokens for a word."""


def bits_per_byte(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return the model's bits per byte on the task's texts, with the standard error."""
    texts = [row["text"] for row in task.scored_rows]
    documents = [np.array(encode(tokenizer, text), int) for text in texts]
    context = min(_LONGEST_CONTEXT, context_length(model))
    losses = document_losses(model, tokenizer, documents, context)
    sizes = [len(text.encode()) for text in texts]
    items = [{"nats": loss, "bytes": size} for loss, size in zip(losses.tolist(), sizes, strict=True)]
    return metrics.BitsPerByte().compute(predictions=losses, references=sizes), items


def blimp(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return how often the grammatical sentence of a BLiMP pair is the likelier, overall and for each phenomenon."""
    items = [
        {"good": row["sentence_good"], "bad": row["sentence_bad"], "group": row["linguistics_term"]}
        for row in task.scored_rows
    ]
    pairs = [(f" {item['good']}", f" {item['bad']}") for item in items]  # lm-eval puts this space first.
    leads = margins(model, tokenizer, pairs, task.chat)[:, 0]
    for item, lead in zip(items, leads.tolist(), strict=True):
        item |= {"margin": lead, "correct": lead > 0}
    return _pair_accuracy(leads, np.array([item["group"] for item in items])), items


def aann(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return how often a sentence with a phrase such as "a beautiful five days" is likelier than an ill-formed version.

    AANN stands for article, adjective, numeral and noun. Each sentence is paired with four ill-formed versions.
    """
    groups = [[row[field] for field in ("sent", *AANN_ILL_FORMED)] for row in task.scored_rows]
    leads = margins(model, tokenizer, groups, task.chat)
    result = _pair_accuracy(leads.ravel(), np.tile(AANN_ILL_FORMED, len(groups)))
    # A sentence's four pairs are not independent, so the standard error is taken over the sentences.
    result["acc_stderr"] = metrics.accuracy((leads > 0).mean(axis=1))["acc_stderr"]
    names = [f"margin_{field.removeprefix('sent_')}" for field in AANN_ILL_FORMED]
    items = [
        {"good": group[0], **dict(zip(names, own, strict=True))}
        for group, own in zip(groups, leads.tolist(), strict=True)
    ]
    return result, items


def dais(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return how a model's preference for the double object goes with people's (Hawkins and others, 2020).

    A model's preference is the logarithm of the ratio of the two sentences' probabilities.
    """
    rows = task.scored_rows
    pairs = [(f" {row['DOsentence']} .", f" {row['PDsentence']} .") for row in rows]  # The authors have these spaces.
    ratios = margins(model, tokenizer, pairs, task.chat)[:, 0]
    ratings = [row["BehavDOpreference"] for row in rows]
    items = [
        {"double_object": row["DOsentence"], "prepositional": row["PDsentence"], "log_ratio": ratio, "rating": rating}
        for row, ratio, rating in zip(rows, ratios.tolist(), ratings, strict=True)
    ]
    pearson = float(np.nan_to_num(np.corrcoef(ratios, ratings)[0, 1]))
    figures = {"pearson": pearson, "pearson_stderr": (1 - pearson**2) / math.sqrt(max(len(rows) - 3, 1)), "chance": 0}
    return figures | metrics.Correlation().compute(predictions=ratios, references=ratings), items


def aann_ratings(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return the rank correlation between people's ratings of sentences and the model's log-probability per byte."""
    rows = task.scored_rows
    sentences = [row["sentence"] for row in rows]
    scores = text_scores(model, tokenizer, [("", sentence) for sentence in sentences], chat=task.chat)[0]
    # A longer sentence is less likely, however good it is.
    scores_per_byte = scores / [len(sentence.encode()) for sentence in sentences]
    ratings = [row["mean_rating"] for row in rows]
    items = [
        {"sentence": sentence, "score": score, "rating": rating}
        for sentence, score, rating in zip(sentences, scores.tolist(), ratings, strict=True)
    ]
    return metrics.Correlation().compute(predictions=scores_per_byte, references=ratings) | {"chance": 0}, items


def _log_probabilities(model: Any, tokenizer: Any, requests: Sequence[Request]) -> np.ndarray:
    """Return the log-probability of each request's continuation, as an array of shape (requests,)."""
    return np.array([likelihood.nats for likelihood in likelihoods(model, tokenizer, requests)])


def _pair_accuracy(leads: np.ndarray, categories: np.ndarray) -> dict[str, Any]:
    """Return the accuracy on minimal pairs, and under `parts` the accuracy in each category.

    The arrays have an entry for each pair: by how much the good sentence beats the bad one, and the pair's category.
    """
    result = metrics.MinimalPairs().compute(predictions=leads, references=0 * leads)
    parts = {}
    for category in sorted(set(categories.tolist())):
        own = leads[categories == category]
        parts[category] = metrics.MinimalPairs().compute(predictions=own, references=0 * own)["acc"]
    return result | {"chance": 0.5, "parts": parts}


def wug(model: Any, tokenizer: Any, task: Task) -> Scored:
    """Return the scores on the wug test, which asks for the past tense of made-up verbs (CoELM, Table 4).

    `acc` is how often the model's answer is a form that people produced. `perplexity` is that of each verb's likeliest
    such form, taken as one word. `spearman` correlates all forms' probabilities with how often people produced them.
    """
    rows = task.scored_rows
    prompts = [_wug_prompt(row["verb"], task.shots) for row in rows]

    # These lists have an entry for each form of each verb.
    requests: list[Request] = []
    human_shares = []
    verb_numbers = []
    for number, (row, prompt) in enumerate(zip(rows, prompts, strict=True)):
        context = encode_with_start(tokenizer, prompt)
        for form in row["forms"]:
            answered = encode_with_start(tokenizer, f"{prompt} {form['form']}")
            requests.append((context, answered[len(context) :]))
            human_shares.append(form["production_probability"] or 0)
            verb_numbers.append(number)
    scores = _log_probabilities(model, tokenizer, requests)

    scores_if_produced = np.where(np.array(human_shares) > 0, scores, -np.inf)
    best_by_verb = np.full(len(rows), -np.inf)
    np.maximum.at(best_by_verb, verb_numbers, scores_if_produced)
    perplexity = math.exp(-best_by_verb.mean())

    answers = [_next_word(model, tokenizer, prompt) for prompt in prompts]
    produced_forms = []
    for row in rows:
        produced_forms.append([form["form"] for form in row["forms"] if form["production_probability"]])
    items = [
        {"verb": row["verb"], "answer": answer, "correct": answer in forms}
        for row, answer, forms in zip(rows, answers, produced_forms, strict=True)
    ]
    figures = {
        **metrics.WugAccuracy().compute(predictions=answers, references=produced_forms),
        "chance": 0,
        "perplexity": perplexity,
        "perplexity_stderr": perplexity * float(best_by_verb.std()) / math.sqrt(max(len(rows) - 1, 1)),
        **metrics.Correlation().compute(predictions=scores, references=human_shares),
    }
    return figures, items


def _wug_prompt(verb: str, shots: int) -> str:
    """Return the prompt that asks for a verb's past tense, after `shots` solved examples."""
    examples = [f"{_WUG_PROMPT.format(present)} {past}.\n" for present, past in WUG_EXAMPLES[:shots]]
    return "".join(examples) + _WUG_PROMPT.format(verb)


@torch.inference_mode()
def _next_word(model: Any, tokenizer: Any, prompt: str) -> str:
    """Return the first word of the model's greedy continuation in lower case, or "" if it has no word."""
    ids = torch.tensor([encode_with_start(tokenizer, prompt)], device=model.device)

    def continuation(output: torch.Tensor) -> str:
        return tokenizer.decode(output[0, ids.shape[1] :], skip_special_tokens=True)

    def word_has_ended(output: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
        ended = bool(re.search(r"\w\W", continuation(output)))
        return torch.tensor([ended], device=model.device)

    markers = list(tokenizer.construction_ids) if first_marker_id(tokenizer) else None
    output = model.generate(
        ids,
        attention_mask=torch.ones_like(ids),
        max_new_tokens=_LONGEST_ANSWER,
        do_sample=False,
        suppress_tokens=markers,
        stopping_criteria=[word_has_ended],
        pad_token_id=start_token_id(tokenizer),
    )
    word = re.search(r"\w+", continuation(output))
    return word[0].lower() if word else ""


SCORERS: dict[str, Callable[[Any, Any, Task], Scored]] = {
    "bits_per_byte": bits_per_byte,
    "blimp": blimp,
    "aann": aann,
    "aann_ratings": aann_ratings,
    "dais": dais,
    "wug": wug,
}
"""The function that scores each kind of task that lm-eval does not run."""
