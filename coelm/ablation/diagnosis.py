"""Measures why markers helped or did not: whether a model predicts them, whether it uses them, and where it gains."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from coelm.data.reassembly import Markers
from coelm.data.spans import Spans

_TOKENS = 10_000
Row = tuple[np.ndarray, Spans]


def held_out_rows(datasets: Sequence[Any], size: int) -> Iterator[Row]:
    """Yield stretches of `size` tokens from the start of each dataset, with the constructs that lie inside them."""
    for dataset in datasets:
        left = _TOKENS // len(datasets)
        for document in dataset:
            tokens = np.array(document["input_ids"])
            spans = Spans.unpack(np.array(document["construct_spans"]), np.array(document["construct_ids"]))
            for first in range(0, min(len(tokens), left), size):
                is_inside = (spans.starts >= first) & (spans.starts + spans.lengths <= first + size)
                own = Spans(*(column[is_inside] for column in spans))
                yield tokens[first : first + size], own._replace(starts=own.starts - first)
            if (left := left - len(tokens)) <= 0:
                break


def inside_and_outside(model: Any, tokenizer: Any, rows: Sequence[Row]) -> dict[str, float | None]:
    """Return the bits for each token of plain text, inside constructs and outside them."""
    bits, is_inside = [], []
    for tokens, spans in rows:
        bits.append(_bits(model, tokenizer, tokens))
        covered = np.zeros(len(tokens), bool)
        for start, length in zip(spans.starts, spans.lengths, strict=True):
            covered[start : start + length] = True
        is_inside.append(covered)
    all_bits, inside = np.concatenate(bits), np.concatenate(is_inside)
    parts = {"inside": all_bits[inside], "outside": all_bits[~inside]}
    return {name: float(own.mean()) if len(own) else None for name, own in parts.items()}


def use_of_markers(model: Any, tokenizer: Any, rows: Sequence[Row], p_a: float, marked: np.ndarray) -> dict[str, float]:
    """Return, in bits for each marker, how hard it is to say which it is, and how much it saves on the words after it.

    `marker_by_frequency` is the cost to one who knows only the markers' frequencies in this sample. `saved` is
    against no markers, and `saved_by_identity` against the same markers shuffled.
    """
    markers, rng = Markers.of(tokenizer), np.random.default_rng(0)
    drawn = [markers.draw(spans.of(marked), 1, p_a, rng) for _, spans in rows]
    ids = np.concatenate([own for _, own in drawn])
    if not len(ids):
        return {}
    totals = np.zeros(4)
    for (tokens, _), (places, own) in zip(rows, drawn, strict=True):
        right, wrong = (np.insert(tokens, places, each) for each in (own, rng.choice(ids, len(own))))
        is_marker = right >= markers.first_id
        with_right, with_wrong = (_bits(model, tokenizer, each) for each in (right, wrong))
        plain = _bits(model, tokenizer, tokens).sum()
        totals += [with_right[is_marker].sum(), with_right[~is_marker].sum(), with_wrong[~is_marker].sum(), plain]
    marker, words, after_wrong, plain = (totals / len(ids)).tolist()
    shares = np.unique(ids, return_counts=True)[1] / len(ids)
    by_frequency = float(-shares @ np.log2(shares))
    return {
        "marker": marker,
        "marker_by_frequency": by_frequency,
        "saved": plain - words,
        "saved_by_identity": after_wrong - words,
    }


@torch.no_grad()
def _bits(model: Any, tokenizer: Any, tokens: np.ndarray) -> np.ndarray:
    """Return each token's loss. A word competes only with words, and a marker only with markers."""
    ids = torch.tensor([tokenizer.eos_token_id, *tokens.tolist()], device=model.device)
    logits = model(input_ids=ids[None, :-1], use_cache=False).logits[0].float()
    first = tokenizer.construction_ids.start
    both = torch.cat([logits[:, :first].log_softmax(-1), logits[:, first:].log_softmax(-1)], dim=1)
    return -both.gather(1, ids[1:, None])[:, 0].cpu().numpy() / math.log(2)
