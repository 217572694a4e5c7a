"""How well a model predicts plain text, in a unit that no tokenizer can bias."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from coelm.progress import bar

_LOGITS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class PlainText:
    """Documents as tokens, and their size in UTF-8."""

    documents: Sequence[np.ndarray]
    bytes: int


def plain_vocabulary(tokenizer: Any) -> int:
    """The ids below this are words' tokens."""
    return tokenizer.construction_ids.start if hasattr(tokenizer, "construction_ids") else len(tokenizer)


@torch.no_grad()
def bits_per_byte(model: Any, tokenizer: Any, text: PlainText, context: int) -> float:
    """Each token is scored once, after up to `context` tokens of its document, with constructions masked out."""
    marked = (np.append(tokenizer.eos_token_id, tokens) for tokens in text.documents)
    windows = [ids[start : start + context + 1] for ids in marked for start in range(0, len(ids) - 1, context)]
    windows.sort(key=len)
    vocabulary, nats = plain_vocabulary(tokenizer), 0.0
    size = max(1, _LOGITS_AT_ONCE // (context * len(tokenizer)))
    training = model.training
    model.eval()
    for start in bar("scoring", range(0, len(windows), size)):
        rows = [torch.tensor(window) for window in windows[start : start + size]]
        batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100).to(model.device)
        logits = model(input_ids=batch[:, :-1].clamp(min=0), use_cache=False).logits[..., :vocabulary]
        nats += torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), batch[:, 1:].flatten(), reduction="sum"
        ).item()
    model.train(training)
    return nats / math.log(2) / text.bytes


def unigram_bits_per_byte(counts: np.ndarray, text: PlainText) -> float:
    """The score of a model that knows only the tokens' `counts` in the training text, with one added to each."""
    bits = -np.log2((counts + 1) / (counts + 1).sum())
    return float(sum(bits[tokens].sum() for tokens in text.documents)) / text.bytes
