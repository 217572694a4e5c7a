"""Measures how well a model predicts plain text, in bits per byte, a unit that no tokenizer can bias."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from coelm.evaluation.scoring import first_marker_id, start_token_id, window_start
from coelm.modeling_coelm import CoelmForCausalLM, CoelmHead
from coelm.progress import progress_bar

_LOGITS_PER_BATCH = 1 << 22
_PADDING = -100
"""The target that `cross_entropy` ignores."""


@dataclass(frozen=True)
class PlainText:
    """Tokenized documents that hold no markers."""

    documents: Sequence[np.ndarray]
    """The token ids of each document."""
    bytes: int
    """The size of all the documents' text in UTF-8."""


def sample_text(datasets: Sequence[Any], tokens_each: int) -> PlainText:
    """Return whole documents, drawn at random from each dataset until it has given `tokens_each` tokens or run out.

    The seed is fixed, so every run is scored on the same documents.
    """
    documents = []
    size = 0
    for dataset in datasets:
        tokens = 0
        for number in np.random.default_rng(0).permutation(len(dataset)).tolist():
            row = dataset[number]
            ids = np.array(row["input_ids"], np.int64)
            documents.append(ids)
            size += len(row["text"].encode())
            tokens += len(ids)
            if tokens >= tokens_each:
                break
    return PlainText(documents, size)


@contextmanager
def _full_precision(device: torch.device) -> Iterator[None]:
    """Turn off autocast, and the shorter TF32 products that a GPU may have been told to use for fp32."""
    backends: Any = torch.backends
    earlier = backends.fp32_precision
    backends.fp32_precision = "ieee"
    try:
        with torch.autocast(device.type, enabled=False):
            yield
    finally:
        backends.fp32_precision = earlier


@torch.no_grad()
def document_losses(model: Any, tokenizer: Any, documents: Sequence[np.ndarray], context: int) -> np.ndarray:
    """Return the total loss of each document in nats, as an array of shape (documents,).

    Each token is scored once, after at most `context` tokens of its document. Markers are left out of the softmax.
    """
    windows = _windows(documents, start_token_id(tokenizer), context, window_start(tokenizer))
    windows.sort(key=lambda window: len(window[1]))  # Windows of similar lengths need little padding.
    batch_size = max(1, _LOGITS_PER_BATCH // (context * len(tokenizer)))
    losses = np.zeros(len(documents))

    was_training = model.training
    model.eval()
    for start in progress_bar("scoring", range(0, len(windows), batch_size)):
        document_numbers, rows = zip(*windows[start : start + batch_size], strict=True)
        np.add.at(losses, list(document_numbers), _window_losses(model, tokenizer, rows))
    model.train(was_training)
    return losses


def _windows(
    documents: Sequence[np.ndarray], start_id: int, context: int, in_each: list[int]
) -> list[tuple[int, np.ndarray]]:
    """Cut the documents into windows of up to `context` + 1 tokens, and return each as (document number, token ids).

    A window's first token is only read, not scored. It is `start_id` in a document's first window. In a later one
    it is the token `in_each`, if there is one, and otherwise the last token of the window before.
    """
    windows = []
    for number, tokens in enumerate(documents):
        ids = np.append(start_id, tokens)
        for start in range(0, len(ids) - 1, context):
            windows.append((number, np.append(in_each or ids[start], ids[start + 1 : start + context + 1])))
    return windows


def _window_losses(model: Any, tokenizer: Any, windows: Sequence[np.ndarray]) -> list[float]:
    """Return, for each window of token ids, the total loss in nats of all its tokens but the first."""
    rows = [torch.tensor(window) for window in windows]
    batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=_PADDING).to(model.device)
    # Any real id can stand in for the padding, since no scored token comes after it.
    inputs = batch[:, :-1].clamp(min=0)
    targets = batch[:, 1:]
    with _full_precision(model.device):
        logits = _plain_logits(model, inputs, first_marker_id(tokenizer))
    losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
    return losses.view(len(windows), -1).sum(1).tolist()


def _plain_logits(model: Any, ids: torch.Tensor, first_marker: int | None) -> torch.Tensor:
    """Return the logits of the plain tokens. Our own model need not compute the markers', which may be half of all."""
    if type(model) is CoelmForCausalLM and isinstance(model.lm_head, CoelmHead):
        return model.model(input_ids=ids, use_cache=False).last_hidden_state @ model.lm_head.weight[:first_marker].T
    return model(input_ids=ids, use_cache=False).logits[..., :first_marker]


def bits_per_byte(model: Any, tokenizer: Any, text: PlainText, context: int) -> float:
    """Return the model's loss on the text in bits per byte, when it reads at most `context` tokens at once."""
    nats = float(document_losses(model, tokenizer, text.documents, context).sum())
    return nats / math.log(2) / text.bytes


def unigram_bits_per_byte(counts: np.ndarray, text: PlainText) -> float:
    """Return the bits per byte of a model that knows only how frequent each token is.

    `counts[i]` is how often token i occurs in the training text. One is added to each, so no token is impossible.
    """
    smoothed = counts + 1
    bits = -np.log2(smoothed / smoothed.sum())
    return float(sum(bits[tokens].sum() for tokens in text.documents)) / text.bytes


def overall(scores: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Return the model's and the unigram model's bits per byte over all corpora together, and their size in bytes.

    `scores` holds the same three figures for each corpus.
    """
    size = sum(score["bytes"] for score in scores.values())
    means = {}
    for measure in ("bits_per_byte", "unigram"):
        bits = sum(score[measure] * score["bytes"] for score in scores.values())
        means[measure] = bits / size
    return means | {"bytes": size}
