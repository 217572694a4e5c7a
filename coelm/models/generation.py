"""Continuing a prompt."""

from typing import Any

import torch

from coelm.errors import SettingsError, did_you_mean
from coelm.grammar.patterns import Pattern


def continue_text(
    model: Any,
    tokenizer: Any,
    prompt: str,
    construction: str | None = None,
    max_new_tokens: int = 60,
    temperature: float = 0.8,
    seed: int = 0,
) -> str:
    """The prompt and what the model adds. With a `construction`, its marker follows the prompt."""
    if max_new_tokens < 1 or not temperature >= 0:
        raise SettingsError("--max-new-tokens must be at least 1, and --temperature at least 0.")
    ids = tokenizer(prompt).input_ids or [tokenizer.eos_token_id]
    if construction is not None:
        ids.append(_marker(tokenizer, construction))
    room = getattr(model.config, "max_position_embeddings", None) or len(ids) + max_new_tokens
    if len(ids) >= room:
        raise SettingsError(f"The prompt has {len(ids):,} tokens, and the model reads {room:,}. Shorten it.")
    sampling = {"temperature": temperature, "top_p": 0.95} if temperature else {}
    inputs = torch.tensor([ids], device=model.device)
    torch.manual_seed(seed)
    output = model.eval().generate(
        inputs,
        attention_mask=torch.ones_like(inputs),
        max_new_tokens=min(max_new_tokens, room - len(ids)),
        do_sample=temperature > 0,
        pad_token_id=tokenizer.eos_token_id,
        **sampling,
    )
    return tokenizer.decode(output[0], skip_special_tokens=True)


def _marker(tokenizer: Any, construction: str) -> int:
    if not hasattr(tokenizer, "construction_id"):
        raise SettingsError(f"{tokenizer.name_or_path} has no construction tokens. Leave out --construction.")
    marker = tokenizer.construction_id(construction) or tokenizer.construction_id(str(Pattern.parse(construction)))
    if marker is None:
        hint = did_you_mean(construction, tokenizer.patterns)
        raise SettingsError(
            f'The model has no construction "{construction}".{hint} coelm inventory list MODEL shows them.'
        )
    return marker
