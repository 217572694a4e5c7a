"""The likelihood of continuations, with constructions masked out. A context that several share is read once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import torch

from coelm.errors import SettingsError
from coelm.progress import bar

_ROW = 384
_TAKE_ANY_MASK = ("coelm", "llama", "gpt2", "gpt_neox")
"""These architectures know a token's place from `position_ids` alone. Others get a row for each request."""

Request = tuple[Sequence[int], Sequence[int]]
"""A context and its continuation."""


class Likelihood(NamedTuple):
    nats: float
    """Its log-probability."""
    greedy: bool
    """Whether each of its tokens was the likeliest."""


def plain_vocabulary(tokenizer: Any) -> int | None:
    """The ids below this are no constructions. None for a tokenizer that has none."""
    return tokenizer.construction_ids.start if hasattr(tokenizer, "construction_ids") else None


def context_length(model: Any) -> int:
    return getattr(model.config, "max_position_embeddings", None) or 2048


class _Row:
    """Requests packed as trees: a context, then each of its continuations as a branch."""

    def __init__(self) -> None:
        self.tokens: list[tuple[int, int, int, int, int]] = []
        """Each one's id, position, tree, branch or -1, and the id before it or -1."""
        self.reads: dict[int, list[int]] = {}
        """For each request, the places whose logits predict its continuation."""

    def add(self, context: Sequence[int], branches: dict[int, Sequence[int]]) -> None:
        tree = len(self.tokens)
        steps = enumerate(pairwise([-1, *context]))
        self.tokens += [(token, position, tree, -1, before) for position, (before, token) in steps]
        fork = len(self.tokens) - 1
        for number, ids in branches.items():
            self.reads[number] = [fork, *range(len(self.tokens), len(self.tokens) + len(ids) - 1)]
            steps = enumerate(pairwise([context[-1], *ids[:-1]]), len(context))
            self.tokens += [(token, position, tree, number, before) for position, (before, token) in steps]

    def logits(self, model: Any, places: torch.Tensor) -> torch.Tensor:
        ids, positions, trees, branches, previous = torch.tensor(self.tokens, device=model.device).T
        if model.config.model_type not in _TAKE_ANY_MASK:
            return model(input_ids=ids[None]).logits[0, places]
        visible = ((trees[:, None] == trees) & ((branches[:, None] == branches) | (branches < 0))).tril()
        mask = torch.where(visible, 0, torch.finfo(model.dtype).min).to(model.dtype)[None, None]
        inputs = {"input_ids": ids[None], "position_ids": positions[None], "attention_mask": mask}
        if getattr(model.config, "pair_memory", 0):
            inputs["previous_ids"] = previous[None]
        return model(**inputs, logits_to_keep=places, use_cache=False).logits[0]


def _rows(requests: Sequence[Request], longest: int, packed: bool) -> Iterator[_Row]:
    trees: dict[tuple[int, tuple[int, ...]], dict[int, Sequence[int]]] = defaultdict(dict)
    for number, (context, continuation) in enumerate(requests):
        if len(continuation) > longest:
            raise SettingsError(
                f"An answer has {len(continuation)} tokens, and the model reads {longest}. Leave its task out."
            )
        kept = tuple(context[-(longest + 1 - len(continuation)) :])  # the oldest tokens go
        trees[0 if packed else number, kept][number] = continuation
    row = _Row()
    for (_, context), branches in trees.items():
        row.add(context, branches)
        if not packed or len(row.tokens) >= _ROW:
            yield row
            row = _Row()
    if row.tokens:
        yield row


@torch.inference_mode()
def likelihoods(model: Any, tokenizer: Any, requests: Sequence[Request]) -> list[Likelihood]:
    """Neither part of a request may be empty."""
    found, vocabulary = {}, plain_vocabulary(tokenizer)
    with bar("scoring", total=len(requests), unit=" texts") as progress:
        for row in _rows(requests, context_length(model), model.config.model_type in _TAKE_ANY_MASK):
            places = torch.tensor([place for reads in row.reads.values() for place in reads], device=model.device)
            scores = row.logits(model, places)[:, :vocabulary].float().log_softmax(-1)
            for number, own in zip(row.reads, scores.split(list(map(len, row.reads.values()))), strict=True):
                wanted = torch.tensor(requests[number][1], device=own.device)
                found[number] = Likelihood(own.gather(1, wanted[:, None]).sum().item(), own.argmax(1).equal(wanted))
            progress.update(len(row.reads))
    return [found[number] for number in range(len(requests))]


def encode(tokenizer: Any, text: str) -> list[int]:
    return tokenizer(text, add_special_tokens=False, verbose=False).input_ids


def opening(tokenizer: Any) -> int:
    """The token that stands before a document."""
    return (
        tokenizer.eos_token_id
        if tokenizer.bos_token_id is None or hasattr(tokenizer, "construction_ids")
        else tokenizer.bos_token_id
    )
