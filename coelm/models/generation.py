"""Continues a prompt with a language model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch

from coelm.errors import CoelmError, SettingsError, did_you_mean
from coelm.patterns.syntax import read_pattern
from coelm.progress import progress_bar
from coelm.reading.options import renamed
from coelm.settings import CurriculumSettings
from coelm.storage.migrations.checkpoints import stored_curriculum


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
    ids = _prompt_ids(model, tokenizer, prompt, construction)
    context = getattr(model.config, "max_position_embeddings", None) or len(ids) + max_new_tokens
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


def continue_prompts(
    model: Any,
    tokenizer: Any,
    rows: Sequence[Mapping[str, Any]],
    construction: str | None,
    max_new_tokens: int,
    temperature: float,
    seed: int,
) -> Iterator[dict[str, Any]]:
    """Yield each row with its `continuation`, and with the whole `text`. All rows are checked first.

    A row's own `construction` replaces the general one. Each row's seed is one above the last, so repeats differ.
    """
    requests = [(row["prompt"], str(row.get("construction") or construction or "") or None) for row in rows]
    for number, request in enumerate(requests, 1):
        try:
            _prompt_ids(model, tokenizer, *request)
        except CoelmError as error:
            raise SettingsError(f"Prompt {number}: {error}") from None
    for number, (prompt, wanted) in enumerate(progress_bar("generating", requests, unit=" prompts")):
        text = continue_text(model, tokenizer, prompt, wanted, max_new_tokens, temperature, seed + number)
        decoded_prompt = tokenizer.decode(tokenizer(prompt).input_ids, skip_special_tokens=True)
        written = {"continuation": text.removeprefix(decoded_prompt), "text": text}
        yield renamed(rows[number], written) | written


def _prompt_ids(model: Any, tokenizer: Any, prompt: str, construction: str | None) -> list[int]:
    """Return the tokens that the model goes on from, and refuse more than it can read."""
    # An empty prompt begins as every document does in training, with the separator.
    ids = tokenizer(prompt).input_ids or [tokenizer.eos_token_id]
    if construction is not None:
        if tokenizer.init_kwargs.get("reads_requests"):
            raise SettingsError(
                f"This model writes whole sentences. Run: coelm write NAME --model {model.name_or_path}"
            )
        ids.append(marker_id(model, tokenizer, construction))
    context = getattr(model.config, "max_position_embeddings", None)
    if context and len(ids) >= context:
        raise SettingsError(f"The prompt has {len(ids):,} tokens, and the model reads {context:,}. Shorten it.")
    return ids


def marker_id(model: Any, tokenizer: Any, construction: str) -> int:
    """Return the token id of a pattern, which may be written in any spelling that `read_pattern` reads.

    Refuse a model that no longer saw that marker when its training ended, since it would write garbage after it.
    """
    if not hasattr(tokenizer, "construction_id"):
        raise SettingsError(f"{tokenizer.name_or_path} has no construction tokens. Leave out --construction.")
    marker = tokenizer.construction_id(construction) or tokenizer.construction_id(str(read_pattern(construction)))
    if marker is None:
        hint = did_you_mean(construction, tokenizer.patterns)
        raise SettingsError(
            f'The model has no construction "{construction}".{hint} coelm inventory list MODEL shows them.'
        )
    is_schematic = tokenizer.schematic[marker - tokenizer.construction_ids.start]
    if not _last_chances(model)[not is_schematic]:
        raise SettingsError(
            f'The markers of "{construction}" had faded by the end of training, so the model can\'t obey one. Train '
            "with --p-s-end 0.5 --p-a-end 0.3 or with coelm train-writer, or use coelm write without --model."
        )
    return marker


def _last_chances(model: Any) -> Sequence[float]:
    """Return the last chances of a marker, for a schematic construction and for any other, or 1 where unknown."""
    if chances := getattr(model.config, "marker_chances", None):
        return chances
    settings = stored_curriculum(model.name_or_path)
    return CurriculumSettings(**settings).chances(settings["p_s_end"], settings["p_a_end"]) if settings else (1, 1)
