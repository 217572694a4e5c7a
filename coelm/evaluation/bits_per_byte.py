"""How well a model predicts plain text, in a unit that no tokenizer can bias."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from coelm.evaluation.scoring import opening, plain_vocabulary
from coelm.progress import bar

_LOGITS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class PlainText:
    """Documents as tokens, and their size in UTF-8."""

    documents: Sequence[np.ndarray]
    bytes: int


@torch.no_grad()
def document_losses(model: Any, tokenizer: Any, documents: Sequence[np.ndarray], context: int) -> np.ndarray:
    """In nats. Each token is scored once, after up to `context` tokens of its document, with constructions masked."""
    marked = enumerate(np.append(opening(tokenizer), tokens) for tokens in documents)
    windows = [(n, ids[start : start + context + 1]) for n, ids in marked for start in range(0, len(ids) - 1, context)]
    windows.sort(key=lambda window: len(window[1]))
    losses, size = np.zeros(len(documents)), max(1, _LOGITS_AT_ONCE // (context * len(tokenizer)))
    training = model.training
    model.eval()
    for start in bar("scoring", range(0, len(windows), size)):
        numbers, rows = zip(*windows[start : start + size], strict=True)
        batch = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, -100).to(model.device)
        logits = model(input_ids=batch[:, :-1].clamp(min=0), use_cache=False).logits[..., : plain_vocabulary(tokenizer)]
        nats = torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), batch[:, 1:].flatten(), reduction="none")
        np.add.at(losses, list(numbers), nats.view(len(rows), -1).sum(1).tolist())
    model.train(training)
    return losses


def bits_per_byte(model: Any, tokenizer: Any, text: PlainText, context: int) -> float:
    return float(document_losses(model, tokenizer, text.documents, context).sum()) / math.log(2) / text.bytes


def unigram_bits_per_byte(counts: np.ndarray, text: PlainText) -> float:
    """The score of a model that knows only the tokens' `counts` in the training text, with one added to each."""
    bits = -np.log2((counts + 1) / (counts + 1).sum())
    return float(sum(bits[tokens].sum() for tokens in text.documents)) / text.bytes


def overall(scores: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Return the model's and the unigram model's bits per byte over all corpora together, and their size in bytes."""
    size = sum(score["bytes"] for score in scores.values())
    means = {
        measure: sum(score[measure] * score["bytes"] for score in scores.values()) / size
        for measure in ("bits_per_byte", "unigram")
    }
    return means | {"bytes": size}
