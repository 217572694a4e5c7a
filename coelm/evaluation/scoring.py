"""Computes how likely a model finds continuations of a context, with markers left out of the softmax.

Many requests share a context, as the answers to one question do. Such requests are packed as a tree: the context
stands once, and each continuation follows it as a branch. An attention mask hides the branches from each other, so
each is scored as if it stood alone. Several trees share one row of input in the same way.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch

from coelm.errors import SettingsError
from coelm.progress import progress_bar

_FULL_ROW = 384
"""A row that has this many tokens takes no further tree."""
_PACKABLE_ARCHITECTURES = ("coelm", "llama", "gpt2", "gpt_neox")
"""These know a token's position from `position_ids` alone, so they take any mask. Others get a row for each request."""
_DEFAULT_CONTEXT_LENGTH = 2048
_TRUNK = -1
"""The branch number of a context's tokens, which all branches of their tree can see."""
_NO_TOKEN = -1
"""Stands for the token before a context's first."""

Request = tuple[Sequence[int], Sequence[int]]
"""The token ids of a context, and those of its continuation."""


class Likelihood(NamedTuple):
    """How likely a model finds one continuation."""

    nats: float
    """The natural logarithm of the continuation's probability."""
    greedy: bool
    """Whether each token of the continuation was the model's first choice."""


@torch.no_grad()
def likelihoods(model: Any, tokenizer: Any, requests: Sequence[Request]) -> list[Likelihood]:
    """Return the likelihood of each request's continuation after its context, which may not be empty.

    A continuation without tokens counts as impossible, since it would otherwise beat every real answer.
    If a request is longer than the model can read, the start of its context is cut off.
    """
    vocabulary_end = first_marker_id(tokenizer)
    impossible = Likelihood(-math.inf, greedy=False)
    results = {number: impossible for number, (_, continuation) in enumerate(requests) if len(continuation) == 0}
    with progress_bar("scoring", total=len(requests), initial=len(results), unit=" texts") as progress:
        for row in _rows(requests, context_length(model), can_pack(model), window_start(tokenizer)):
            log_probabilities = row.logits(model)[:, :vocabulary_end].float().log_softmax(-1)
            lengths = [len(places) for places in row.scored_places.values()]
            for number, predictions in zip(row.scored_places, log_probabilities.split(lengths), strict=True):
                _context, continuation = requests[number]
                results[number] = _likelihood(predictions, continuation)
            progress.update(len(row.scored_places))
    return [results[number] for number in range(len(requests))]


def shared_length(texts: Sequence[Sequence[int]]) -> int:
    """Return how many leading token ids the texts have in common, but leave each at least one token to score.

    All texts begin with the start token. For a lone text, only that token counts.
    """
    if len(texts) == 1:
        return 1
    limit = min(map(len, texts)) - 1
    length = 1
    while length < limit and all(ids[length] == texts[0][length] for ids in texts):
        length += 1
    return length


def _likelihood(log_probabilities: torch.Tensor, continuation: Sequence[int]) -> Likelihood:
    """Return a continuation's likelihood, given log-probabilities of shape (its tokens, vocabulary)."""
    targets = torch.tensor(continuation, device=log_probabilities.device)
    total = log_probabilities.gather(1, targets[:, None]).sum().item()
    greedy = log_probabilities.argmax(1).equal(targets)
    return Likelihood(total, greedy)


class _Row:
    """One sequence of input that packs several requests, so that a context which they share is read only once.

    A context with its continuations is called a tree. A token's place is its index in this sequence.
    """

    def __init__(self) -> None:
        self.tokens: list[tuple[int, int, int, int, int]] = []
        """For each token: its id, its position in its request, its tree, its branch, and the id before it there."""
        self.scored_places: dict[int, list[int]] = {}
        """For each request's number, the places whose logits predict the tokens of its continuation."""

    def add_tree(self, context: Sequence[int], continuations: Mapping[int, Sequence[int]]) -> None:
        """Append a context and its continuations, which are keyed by the numbers of their requests."""
        tree = len(self.tokens)  # A tree is known by the place where it begins.
        self._append(context, tree, branch=_TRUNK, first_position=0, previous=_NO_TOKEN)
        context_end = len(self.tokens) - 1
        for number, continuation in continuations.items():
            branch_start = len(self.tokens)
            # The last token is only predicted, so the model need not read it.
            self._append(continuation[:-1], tree, branch=number, first_position=len(context), previous=context[-1])
            self.scored_places[number] = [context_end, *range(branch_start, len(self.tokens))]

    def _append(self, ids: Sequence[int], tree: int, branch: int, first_position: int, previous: int) -> None:
        """Append consecutive tokens of a request. `previous` is the id that stands before them in that request."""
        for position, token in enumerate(ids, first_position):
            self.tokens.append((token, position, tree, branch, previous))
            previous = token

    def logits(self, model: Any) -> torch.Tensor:
        """Run the model, and return the logits at all `scored_places` in order, with shape (places, vocabulary)."""
        all_places = [place for places in self.scored_places.values() for place in places]
        kept = torch.tensor(all_places, device=model.device)
        ids, positions, trees, branches, previous_ids = torch.tensor(self.tokens, device=model.device).T
        if not can_pack(model):
            return model(input_ids=ids[None]).logits[0, kept]

        inputs = {
            "input_ids": ids[None],
            "position_ids": positions[None],
            "attention_mask": _tree_mask(trees, branches, model.dtype),
        }
        if getattr(model.config, "pair_memory", 0):
            # The memory would otherwise pair a branch's first token with its neighbour in the row.
            inputs["previous_ids"] = previous_ids[None]
        return model(**inputs, logits_to_keep=kept, use_cache=False).logits[0]


def _tree_mask(trees: torch.Tensor, branches: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """Return an additive attention mask of shape (1, 1, tokens, tokens), given each token's tree and branch.

    A token sees itself, and the earlier tokens of its own branch and of its tree's context.
    """
    same_tree = trees[:, None] == trees
    same_branch = branches[:, None] == branches
    in_context = branches == _TRUNK
    visible = (same_tree & (same_branch | in_context)).tril()
    return torch.where(visible, 0, torch.finfo(dtype).min).to(dtype)[None, None]


def _rows(requests: Sequence[Request], max_length: int, packed: bool, start: list[int]) -> Iterator[_Row]:
    """Yield rows that hold all the requests, for a model that reads at most `max_length` tokens of each.

    Unless `packed` is set, each request has a row to itself. A context that is cut begins with `start`.
    """
    trees: dict[tuple[int, tuple[int, ...]], dict[int, Sequence[int]]] = defaultdict(dict)
    for number, (context, continuation) in enumerate(requests):
        if len(continuation) == 0:
            continue
        if len(continuation) > max_length:
            raise SettingsError(
                f"An answer has {len(continuation)} tokens, and the model reads {max_length}. Leave its task out."
            )
        room = max_length + 1 - len(continuation)  # The continuation's last token is not read.
        kept_context = tuple(context if len(context) <= room else [*start, *context[-room:][len(start) :]])
        # Requests share a tree if they have the same group and the same context.
        group = 0 if packed else number
        trees[group, kept_context][number] = continuation

    row = _Row()
    for (_group, context), continuations in trees.items():
        row.add_tree(context, continuations)
        if not packed or len(row.tokens) >= _FULL_ROW:
            yield row
            row = _Row()
    if row.tokens:
        yield row


def can_pack(model: Any) -> bool:
    """Return whether several requests can share a row of this model's input."""
    return model.config.model_type in _PACKABLE_ARCHITECTURES


def context_length(model: Any) -> int:
    """Return how many tokens the model can read at once, or a common length if its configuration doesn't say."""
    return getattr(model.config, "max_position_embeddings", None) or _DEFAULT_CONTEXT_LENGTH


def first_marker_id(tokenizer: Any) -> int | None:
    """Return the id at which the markers begin, or None for an ordinary tokenizer.

    Either way, `logits[..., :id]` holds only the logits of plain tokens.
    """
    return tokenizer.construction_ids.start if hasattr(tokenizer, "construction_ids") else None


def start_token_id(tokenizer: Any) -> int:
    """Return the id of the token that stands before a document."""
    # Our own models are trained with the end-of-text token before each document.
    if tokenizer.bos_token_id is None or hasattr(tokenizer, "construction_ids"):
        return tokenizer.eos_token_id
    return tokenizer.bos_token_id


def encode(tokenizer: Any, text: str) -> list[int]:
    """Return the text's token ids, with no special token added."""
    return tokenizer(text, add_special_tokens=False, verbose=False).input_ids


def encode_with_start(tokenizer: Any, text: str) -> list[int]:
    """Return the text's token ids, after the token that stands before a document."""
    return [start_token_id(tokenizer), *encode(tokenizer, text)]


def window_start(tokenizer: Any) -> list[int]:
    """Return the start token in a list if the model needs it in every window, and otherwise an empty list.

    Llama and Gemma do, and their tokenizers put it before any text. Our own rows begin anywhere in a document.
    """
    is_added = tokenizer("a").input_ids[:1] == [tokenizer.bos_token_id]
    return [tokenizer.bos_token_id] if is_added and not hasattr(tokenizer, "construction_ids") else []
