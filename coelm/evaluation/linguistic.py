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
    shared_length,
    start_token_id,
)
from coelm.evaluation.tasks import AANN_ILL_FORMED, WUG_EXAMPLES, Task

_WUG_PROMPT = "The past tense of verb {} is"
_LONGEST_CONTEXT = 1024
"""Bits per byte are measured in windows of at most this many tokens."""
_LONGEST_ANSWER = 8
"""The wug test generates at most this many tokens for a word."""


def bits_per_byte(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Return the model's bits per byte on the task's texts, with the standard error."""
    texts = [row["text"] for row in task.scored_rows]
    documents = [np.array(encode(tokenizer, text), int) for text in texts]
    context = min(_LONGEST_CONTEXT, context_length(model))
    losses = document_losses(model, tokenizer, documents, context)
    sizes = [len(text.encode()) for text in texts]
    return metrics.BitsPerByte().compute(predictions=losses, references=sizes)


def blimp(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Return how often the grammatical sentence of a BLiMP pair is the likelier, overall and for each phenomenon."""
    rows = task.scored_rows
    pairs = [(row["sentence_good"], row["sentence_bad"]) for row in rows]
    good, bad = _sentence_scores(model, tokenizer, pairs).T
    phenomena = np.array([row["linguistics_term"] for row in rows])
    return _pair_accuracy(good, bad, phenomena)


def aann(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Return how often a sentence with a phrase such as "a beautiful five days" is likelier than an ill-formed version.

    AANN stands for article, adjective, numeral and noun. Each sentence is paired with four ill-formed versions.
    """
    fields = ("sent", *AANN_ILL_FORMED)
    groups = [[row[field] for field in fields] for row in task.scored_rows]
    scores = _sentence_scores(model, tokenizer, groups)
    good = scores[:, :1]
    bad = scores[:, 1:]
    versions = np.tile(AANN_ILL_FORMED, len(groups))
    result = _pair_accuracy(good.repeat(len(AANN_ILL_FORMED)), bad.ravel(), versions)

    # A sentence's four pairs are not independent, so the standard error is taken over the sentences.
    accuracy_by_sentence = (good > bad).mean(axis=1)
    result["acc_stderr"] = metrics.accuracy(accuracy_by_sentence)["acc_stderr"]
    return result


def aann_ratings(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
    """Return the rank correlation between people's ratings of sentences and the model's log-probability per byte."""
    rows = task.scored_rows
    sentences = [row["sentence"] for row in rows]
    scores = _sentence_scores(model, tokenizer, [[sentence] for sentence in sentences])[:, 0]
    # A longer sentence is less likely, however good it is.
    scores_per_byte = scores / [len(sentence.encode()) for sentence in sentences]
    ratings = [row["mean_rating"] for row in rows]
    return metrics.Correlation().compute(predictions=scores_per_byte, references=ratings) | {"chance": 0}


def _sentence_scores(model: Any, tokenizer: Any, groups: Sequence[Sequence[str]]) -> np.ndarray:
    """Return the log-probability of each sentence, as an array of shape (groups, sentences in a group).

    The tokens with which all sentences of a group begin are not scored, as they add the same to each. So a score can
    be compared only within its group, unless the groups hold one sentence each, which is then scored whole.
    """
    requests: list[Request] = []
    for group in groups:
        sentences = [encode_with_start(tokenizer, sentence) for sentence in group]
        shared = shared_length(sentences)
        requests += [(ids[:shared], ids[shared:]) for ids in sentences]
    return _log_probabilities(model, tokenizer, requests).reshape(len(groups), -1)


def _log_probabilities(model: Any, tokenizer: Any, requests: Sequence[Request]) -> np.ndarray:
    """Return the log-probability of each request's continuation, as an array of shape (requests,)."""
    return np.array([likelihood.nats for likelihood in likelihoods(model, tokenizer, requests)])


def _pair_accuracy(good: np.ndarray, bad: np.ndarray, categories: np.ndarray) -> dict[str, Any]:
    """Return the accuracy on minimal pairs, and under `parts` the accuracy in each category.

    The arrays have an entry for each pair: the good sentence's score, the bad one's, and the pair's category.
    """
    result = metrics.MinimalPairs().compute(predictions=good, references=bad)
    parts = {}
    for category in sorted(set(categories.tolist())):
        members = categories == category
        parts[category] = metrics.MinimalPairs().compute(predictions=good[members], references=bad[members])["acc"]
    return result | {"chance": 0.5, "parts": parts}


def wug(model: Any, tokenizer: Any, task: Task) -> dict[str, Any]:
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
    return {
        **metrics.WugAccuracy().compute(predictions=answers, references=produced_forms),
        "chance": 0,
        "perplexity": perplexity,
        "perplexity_stderr": perplexity * float(best_by_verb.std()) / math.sqrt(max(len(rows) - 1, 1)),
        **metrics.Correlation().compute(predictions=scores, references=human_shares),
    }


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


SCORERS: dict[str, Callable[[Any, Any, Task], dict[str, Any]]] = {
    "bits_per_byte": bits_per_byte,
    "blimp": blimp,
    "aann": aann,
    "aann_ratings": aann_ratings,
    "wug": wug,
}
"""The function that scores each kind of task that lm-eval does not run."""
