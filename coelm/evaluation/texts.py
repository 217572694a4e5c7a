"""Scores texts after their prefixes, with a causal model or a masked one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from coelm.errors import CorpusError
from coelm.evaluation.scoring import Request, context_length, encode, likelihoods, shared_length, start_token_id
from coelm.models.loading import predicts_masks
from coelm.progress import progress_bar

_NO_SPACE_BEFORE = (*".,;:!?)]}”’", "'s ", "'re ", "'ve ", "'ll ", "'d ", "'m ", "n't ", "n’t ")
_NO_SPACE_AFTER = tuple("([{“‘«¿¡\n")
_MASKED_TOKENS_IN_A_BATCH = 1024

Text = tuple[str, str]
"""A prefix, which is only read, and the text that is scored after it."""


def joined(prefix: str, text: str) -> str:
    """Return a text after its prefix, with a space between them if a writer would put one."""
    last_word = prefix.rpartition(" ")[2]
    opens_a_quotation = last_word in ('"', "'")
    closes_a_quotation = text.startswith('"') and prefix.count('"') % 2 == 1
    touches = opens_a_quotation or closes_a_quotation or prefix.endswith(_NO_SPACE_AFTER)
    touches = touches or f"{text.rstrip('.,!?')} ".startswith(_NO_SPACE_BEFORE) or text.startswith(tuple(".,!?"))
    return prefix + text if touches or not prefix else f"{prefix} {text}"


def text_scores(
    model: Any, tokenizer: Any, texts: Sequence[Text], start_token: bool = True, chat: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Return the natural logarithm of each text's probability, and its number of scored tokens.

    A masked model gives the pseudo-log-likelihood. With `chat`, the prefix is the user's turn, and the text the answer.
    """
    if predicts_masks(model.config.to_dict()):
        return _pseudo_likelihoods(model, tokenizer, texts)
    requests = [_request(tokenizer, *text, start_token, chat) for text in texts]
    for (_, text), (_, continuation) in zip(texts, requests, strict=True):
        if not continuation:
            raise CorpusError(f'"{text}" has no token to score. Add a prefix, or pass --start-token.')
        if len(continuation) > context_length(model):
            raise CorpusError(f'The model reads only {context_length(model):,} tokens. Shorten "{text[:60]}...".')
    sums = [likelihood.nats for likelihood in likelihoods(model, tokenizer, requests)]
    return np.array(sums), np.array([len(continuation) for _, continuation in requests])


def margins(model: Any, tokenizer: Any, groups: Sequence[Sequence[str]], chat: bool = False) -> np.ndarray:
    """Return by how many nats each group's first sentence beats each other one, with the shape (groups, others).

    A causal model is spared the tokens with which all of a group begin, as they add the same to each.
    """
    if predicts_masks(model.config.to_dict()):
        scores, _ = _pseudo_likelihoods(model, tokenizer, [("", sentence) for group in groups for sentence in group])
    else:
        requests: list[Request] = []
        for group in groups:
            own = [_request(tokenizer, "", sentence, True, chat) for sentence in group]
            sentences = [[*context, *continuation] for context, continuation in own]
            shared = shared_length(sentences)
            requests += [(ids[:shared], ids[shared:]) for ids in sentences]
        scores = np.array([likelihood.nats for likelihood in likelihoods(model, tokenizer, requests)])
    scores = scores.reshape(len(groups), -1)
    return scores[:, :1] - scores[:, 1:]


def _request(tokenizer: Any, prefix: str, text: str, start_token: bool, chat: bool) -> Request:
    """Return the tokens of the prefix and of the text, which are tokenized together as they would be in a corpus."""
    whole = joined(prefix, text)
    if chat:
        turn = [{"role": "user", "content": prefix}]
        prefix = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
        whole = prefix + text.lstrip()
    ids, context = encode(tokenizer, whole), encode(tokenizer, prefix)
    if start_token and not chat and ids[:1] != [start_token_id(tokenizer)]:
        ids, context = [start_token_id(tokenizer), *ids], [start_token_id(tokenizer), *context]
    while context != ids[: len(context)]:  # A token may reach from the prefix into the text.
        context.pop()
    split = max(1, len(context))
    return ids[:split], ids[split:]


@torch.no_grad()
def _pseudo_likelihoods(model: Any, tokenizer: Any, texts: Sequence[Text]) -> tuple[np.ndarray, np.ndarray]:
    """Score each token with itself and the rest of its word masked (Kauf and Ivanova, 2023)."""
    by_length = defaultdict(list)
    for number, text in enumerate(texts):
        for ids, place, target in _masked_copies(tokenizer, *text):
            if len(ids) > min(context_length(model), tokenizer.model_max_length):
                raise CorpusError(f'The model can\'t read {len(ids):,} tokens. Shorten "{text[1][:60]}...".')
            by_length[len(ids)].append((number, ids, place, target))
    batches = []
    for length, own in by_length.items():
        size = max(1, _MASKED_TOKENS_IN_A_BATCH // length)
        batches += [own[first : first + size] for first in range(0, len(own), size)]

    sums, lengths = np.zeros(len(texts)), np.zeros(len(texts), int)
    for batch in progress_bar("scoring", batches):
        numbers, inputs, places, targets = (
            torch.tensor(each, device=model.device) for each in zip(*batch, strict=True)
        )
        rows = torch.arange(len(batch), device=model.device)
        logits = model(input_ids=inputs).logits[rows, places]
        np.add.at(sums, numbers.tolist(), logits.float().log_softmax(-1)[rows, targets].tolist())
        np.add.at(lengths, numbers.tolist(), 1)
    return sums, lengths


def _masked_copies(tokenizer: Any, prefix: str, text: str) -> Iterator[tuple[list[int], int, int]]:
    """Yield for each token of the text the ids that the model reads, the token's place, and its own id."""
    encoding = tokenizer(joined(prefix, text).strip(" "), return_offsets_mapping=True, verbose=False)
    ids, words = encoding.input_ids, encoding.word_ids()
    for place, (word, (_, end)) in enumerate(zip(words, encoding.offset_mapping, strict=True)):
        if (
            word is not None
            and end > len(prefix)
            and ids[place] not in (tokenizer.cls_token_id, tokenizer.sep_token_id)
        ):
            is_hidden = (other >= place and words[other] == word for other in range(len(ids)))
            masked = [tokenizer.mask_token_id if hidden else id for id, hidden in zip(ids, is_hidden, strict=True)]
            yield masked, place, ids[place]
