"""Continues a prompt with a language model."""

from typing import Any

import torch

from coelm.errors import SettingsError, did_you_mean
from coelm.grammar.query_syntax import read_pattern


def continue_text(
    model: Any,
    tokenizer: Any,
    prompt: str,
    construction: str | None = None,
    max_new_tokens: int = 60,
    temperature: float = 0.8,
    seed: int = 0,
) -> str:
    """Return the prompt followed by the model's continuation, which stops where the model's context is full.

    If `construction` is a pattern, its marker is put after the prompt, to steer the model towards using it.
    A `temperature` of 0 always takes the likeliest token.
    """
    if max_new_tokens < 1 or not temperature >= 0:  # Written this way, the test refuses NaN too.
        raise SettingsError("--max-new-tokens must be at least 1, and --temperature at least 0.")
    # An empty prompt begins as every document does in training, with the separator.
    ids = tokenizer(prompt).input_ids or [tokenizer.eos_token_id]
    if construction is not None:
        ids.append(_marker_id(tokenizer, construction))
    context = getattr(model.config, "max_position_embeddings", None) or len(ids) + max_new_tokens
    if len(ids) >= context:
        raise SettingsError(f"The prompt has {len(ids):,} tokens, and the model reads {context:,}. Shorten it.")
    sampling = {"temperature": temperature, "top_p": 0.95} if temperature else {}
    inputs = torch.tensor([ids], device=model.device)
    torch.manual_seed(seed)
    output = model.eval().generate(
        inputs,
        attention_mask=torch.ones_like(inputs),
        max_new_tokens=min(max_new_tokens, context - len(ids)),
        do_sample=temperature > 0,
        pad_token_id=tokenizer.eos_token_id,
        **sampling,
    )
    return tokenizer.decode(output[0], skip_special_tokens=True)


def _marker_id(tokenizer: Any, construction: str) -> int:
    """Return the token id of a pattern, which may be written in any spelling that `read_pattern` reads."""
    if not hasattr(tokenizer, "construction_id"):
        raise SettingsError(f"{tokenizer.name_or_path} has no construction tokens. Leave out --construction.")
    marker = tokenizer.construction_id(construction) or tokenizer.construction_id(str(read_pattern(construction)))
    if marker is None:
        hint = did_you_mean(construction, tokenizer.patterns)
        raise SettingsError(
            f'The model has no construction "{construction}".{hint} coelm inventory list MODEL shows them.'
        )
    return marker
