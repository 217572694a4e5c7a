"""Scores every word of some passages, and their contrasts, in one pass of a model.

A passage is read in windows. A contrast's foil hangs on its window as a branch: it sees the window only up to
the place where it begins, and nothing sees it. So a contrast costs only its own few tokens.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from coelm.evaluation.scoring import (
    Request,
    can_pack,
    context_length,
    encode_with_start,
    first_marker_id,
    likelihoods,
    shared_length,
    start_token_id,
    window_start,
)
from coelm.studies.contrasts import Contrast
from coelm.studies.instances import Passage

_LONGEST_WINDOW = 512
_FULL_ROW = 384
"""A row that has this many tokens takes no further window."""
_MOST_BRANCH_TOKENS = 1024
"""A window with more tokens than this in its branches takes no further branch."""
_LEAD_IN = 120
"""A contrast is tokenized after this many characters. If they change its tokens, they are also its context."""
_NO_TOKEN = -1


class Scores(NamedTuple):
    """What a model makes of some passages."""

    bits: np.ndarray
    """The loss of each word in bits, with that of the white space before it."""
    margins: np.ndarray
    """For each contrast, by how many bits the real text is likelier than its foil."""


class _Branch(NamedTuple):
    contrast: int
    fork: int
    """The index of the passage's token that the branch follows."""
    ids: Sequence[int]
    replaced: int
    """How many of the passage's tokens the branch stands in for."""


class _Window(NamedTuple):
    """Reads a passage's tokens from `first` up to `end`, and predicts the token after each."""

    passage: int
    first: int
    end: int
    branches: list[_Branch]


@torch.no_grad()
def score_passages(model: Any, tokenizer: Any, passages: dict[int, Passage], contrasts: Sequence[Contrast]) -> Scores:
    """Return the scores of the passages, which are keyed by their numbers, and of the contrasts in them."""
    size = min(_LONGEST_WINDOW, context_length(model))
    ids, token_ends, windows = {}, {}, {}
    for number, passage in passages.items():
        ids[number], token_ends[number] = _tokenize(tokenizer, passage.text)
        windows[number] = list(_windows(number, passage, token_ends[number], size))

    apart: dict[int, tuple[Request, Request]] = {}
    for index, contrast in enumerate(contrasts):
        number = contrast.passage
        context, real, foil = _tokenize_contrast(tokenizer, passages[number].text, contrast)
        last = int(token_ends[number].searchsorted(contrast.end, "right")) - 1
        branch = _Branch(index, last - len(real), foil, len(real))
        tokens_agree = ids[number][branch.fork + 1 : last + 1].tolist() == real
        window = _window_of(branch, windows[number], size) if tokens_agree else None
        if window and can_pack(model) and sum(len(other.ids) for other in window.branches) <= _MOST_BRANCH_TOKENS:
            window.branches.append(branch)
        else:
            # Every architecture must read the same context, also if it can't take a branch.
            context = (
                _tokens_of(window, ids[number], tokenizer)[: branch.fork + 1 - window.first] if window else context
            )
            apart[index] = ((context, real), (context, foil))

    losses = {number: np.zeros(len(own)) for number, own in ids.items()}
    margins = np.zeros(len(contrasts))
    for row in _rows([window for own in windows.values() for window in own], can_pack(model)):
        row_losses = iter(_row_losses(model, tokenizer, row, ids))
        for window in row:
            own = losses[window.passage]
            own[window.first + 1 : window.end + 1] = next(row_losses)
            for branch in window.branches:
                real_loss = own[branch.fork + 1 : branch.fork + 1 + branch.replaced].sum()
                margins[branch.contrast] = next(row_losses).sum() - real_loss

    results = likelihoods(model, tokenizer, [request for pair in apart.values() for request in pair])
    margins[list(apart)] = [real.nats - foil.nats for real, foil in zip(results[::2], results[1::2], strict=True)]
    by_word = [_spread(losses[number], token_ends[number], passage.ends) for number, passage in passages.items()]
    return Scores(np.concatenate(by_word) / math.log(2), margins / math.log(2))


def _tokenize(tokenizer: Any, text: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids of the start token and the text's tokens, and the offset at which each of them ends."""
    encoding = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    ends = np.maximum.accumulate([0, *(end for _, end in encoding.offset_mapping)])
    return np.array([start_token_id(tokenizer), *encoding.input_ids]), ends


def _tokenize_contrast(tokenizer: Any, text: str, contrast: Contrast) -> tuple[list[int], list[int], list[int]]:
    """Return the tokens that both versions begin with, and those with which the real text and the foil go on."""
    start = max(0, contrast.start - _LEAD_IN)
    real = encode_with_start(tokenizer, text[start : contrast.end])
    foil = encode_with_start(tokenizer, text[start : contrast.start] + contrast.foil)
    shared = shared_length([real, foil])
    return real[:shared], real[shared:], foil[shared:]


def _windows(number: int, passage: Passage, token_ends: np.ndarray, size: int) -> Iterator[_Window]:
    """Yield windows of at most `size` tokens. One ends with a sentence, unless that would leave it half empty."""
    sentence_ends = passage.ends[passage.sentences[1:] - 1]
    last_tokens = np.append(0, token_ends.searchsorted(sentence_ends, "right") - 1)
    first = 0
    while first < len(token_ends) - 1:
        end = min(first + size, len(token_ends) - 1)
        sentence_end = int(last_tokens[last_tokens.searchsorted(end, "right") - 1])
        if end < len(token_ends) - 1 and sentence_end > first + size // 2:
            end = sentence_end
        yield _Window(number, first, end, [])
        first = end


def _window_of(branch: _Branch, windows: Sequence[_Window], size: int) -> _Window | None:
    """Return the window that holds the tokens which a branch replaces, and is long enough for the branch."""
    for window in windows:
        if window.first <= branch.fork and branch.fork + branch.replaced <= window.end:
            return window if branch.fork + len(branch.ids) <= window.first + size else None
    return None


def _tokens_of(window: _Window, ids: np.ndarray, tokenizer: Any) -> list[int]:
    """Return a window's tokens, of which the first is only read. For some models that is always the start token."""
    return [*(window_start(tokenizer) or [ids.item(window.first)]), *ids[window.first + 1 : window.end + 1].tolist()]


def _rows(windows: Sequence[_Window], packed: bool) -> Iterator[list[_Window]]:
    """Yield the windows in groups that go through the model together. Unless `packed` is set, each goes alone."""
    row: list[_Window] = []
    for window in windows:
        if row and (not packed or sum(other.end - other.first for other in [*row, window]) > _FULL_ROW):
            yield row
            row = []
        row.append(window)
    if row:
        yield row


def _row_losses(model: Any, tokenizer: Any, row: Sequence[_Window], ids: dict[int, np.ndarray]) -> list[np.ndarray]:
    """Return the tokens' losses in nats: an array for each window, followed by one for each of its branches."""
    inputs = defaultdict[str, list[int]](list)
    runs = []  # Each is (its first place, its end, and the first place and the end of what else it can see).
    places, targets = [], []
    for window in row:
        tokens = _tokens_of(window, ids[window.passage], tokenizer)
        origin = len(inputs["input_ids"])
        # A window is handled as a branch that follows nothing.
        forks = [(branch.fork - window.first, branch.ids) for branch in window.branches]
        for fork, run in [(-1, tokens), *forks]:
            start = len(inputs["input_ids"])
            read = list(run[:-1])  # The last token is only predicted.
            inputs["input_ids"] += read
            inputs["position_ids"] += range(fork + 1, fork + 1 + len(read))
            inputs["previous_ids"] += [tokens[fork] if fork >= 0 else _NO_TOKEN, *read][: len(read)]
            runs.append((start, start + len(read), origin, origin + fork + 1))
            places += [origin + fork] * (fork >= 0) + list(range(start, start + len(read)))
            targets.append(run if fork >= 0 else run[1:])

    tensors = {name: torch.tensor([values], device=model.device) for name, values in inputs.items()}
    if not getattr(model.config, "pair_memory", 0):
        del tensors["previous_ids"]
    if len(runs) == 1:
        logits = model(input_ids=tensors["input_ids"], use_cache=False).logits[0]
    else:
        kept = torch.tensor(places, device=model.device)
        logits = model(**tensors, attention_mask=_mask(runs, model), logits_to_keep=kept, use_cache=False).logits[0]
    all_targets = torch.tensor([token for run in targets for token in run], device=model.device)
    plain_logits = logits[:, : first_marker_id(tokenizer)].float()
    losses = torch.nn.functional.cross_entropy(plain_logits, all_targets, reduction="none")
    return np.split(losses.cpu().numpy(), np.cumsum([len(run) for run in targets])[:-1])


def _mask(runs: Sequence[tuple[int, int, int, int]], model: Any) -> torch.Tensor:
    """Return the additive attention mask of a row with these runs of tokens, of shape (1, 1, tokens, tokens)."""
    size = runs[-1][1]
    visible = np.zeros((size, size), bool)
    for start, end, context_start, context_end in runs:
        visible[start:end, start:end] = True
        visible[start:end, context_start:context_end] = True
    causal = torch.tensor(visible, device=model.device).tril()
    return torch.where(causal, 0, torch.finfo(model.dtype).min).to(model.dtype)[None, None]


def _spread(losses: np.ndarray, token_ends: np.ndarray, word_ends: np.ndarray) -> np.ndarray:
    """Return each word's loss. A token that covers parts of several words is shared among them by characters."""
    is_last = np.append(token_ends[:-1] != token_ends[1:], True)  # Several tokens may spell one character.
    loss_so_far = np.interp(word_ends, token_ends[is_last], losses.cumsum()[is_last])
    return np.diff(loss_so_far, prepend=0)
