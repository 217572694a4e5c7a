"""Builds the model that training starts from: a new CoELM, or any base model with construction tokens added."""

from typing import Any

import torch

from coelm.configuration_coelm import CoelmConfig
from coelm.errors import SettingsError, StorageError
from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.loading import load_model, load_tokenizer
from coelm.settings import Recipe


def new_model(recipe: Recipe, tokenizer: Any, attention: str) -> CoelmForCausalLM:
    """Return an untrained CoELM of the recipe's sizes. `attention` names an implementation, such as "sdpa"."""
    sizes = recipe.model
    scaling: dict[str, Any] = {"rope_type": "default"}
    if sizes.rope_factor > 1:
        scaling = {"rope_type": "linear", "factor": sizes.rope_factor}
    config = CoelmConfig(
        vocab_size=len(tokenizer),
        num_constructions=len(tokenizer.construction_ids),
        pair_memory=sizes.pair_memory,
        pair_gate=sizes.pair_gate,
        hidden_size=sizes.hidden_size,
        intermediate_size=sizes.intermediate_size,
        num_hidden_layers=sizes.num_hidden_layers,
        num_attention_heads=sizes.num_attention_heads,
        num_key_value_heads=sizes.num_key_value_heads,
        tie_word_embeddings=sizes.tie_word_embeddings,
        max_position_embeddings=recipe.data.block_size,
        rope_parameters=scaling | {"rope_theta": 10000.0},
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        attn_implementation=attention,
    )
    model = CoelmForCausalLM(config)
    if sizes.zero_projections:
        for name, weight in model.named_parameters():
            if name.endswith(("o_proj.weight", "down_proj.weight")):
                torch.nn.init.zeros_(weight)
    return model


def load_base_model(
    recipe: Recipe, tokenizer: Any, inventory: Inventory, attention: str, trust_remote_code: bool
) -> Any:
    """Return the recipe's base model in fp32, with embeddings added for the constructions if it lacks them.

    `tokenizer` is the one that annotated the corpus. It must give each of the base model's tokens the same id.
    """
    name = str(recipe.model.base)
    base_tokenizer = load_tokenizer(name, trust_remote_code)
    if not base_tokenizer.get_vocab().items() <= tokenizer.get_vocab().items():
        raise StorageError(
            f"The corpus was annotated with {tokenizer.name_or_path}, whose ids are not those of {name}. "
            f"Annotate it again with --tokenizer {name}."
        )
    # from_pretrained would keep the checkpoint's half precision, in which small updates are lost.
    model = load_model(name, trust_remote_code, dtype=torch.float32, attn_implementation=attention)
    context = getattr(model.config, "max_position_embeddings", None)
    if context and context < recipe.data.block_size:
        raise SettingsError(f"{name} reads {context:,} tokens at once. Pass --block-size {context}, or less.")
    if len(base_tokenizer) < len(tokenizer):
        add_constructions(model, tokenizer, inventory)
    return model


@torch.no_grad()
def add_constructions(model: Any, tokenizer: Any, inventory: Inventory) -> None:
    """Give the model an input and an output embedding for each construction.

    A new embedding is the mean over the tokens of the construction's examples, or else of its fixed words.
    A construction that has neither gets the mean over the whole plain vocabulary.
    """
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    first_id = tokenizer.construction_ids.start
    texts = [_typical_text(construction) for construction in inventory]
    ids_by_construction = tokenizer(texts, add_special_tokens=False).input_ids
    # Tied input and output embeddings are one table, which the set holds only once.
    tables = {*model.get_input_embeddings().parameters(), *model.get_output_embeddings().parameters()}
    for table in tables:
        average = table[:first_id].mean(0)
        table[first_id:] = torch.stack([table[ids].mean(0) if ids else average for ids in ids_by_construction])


def _typical_text(construction: Construction) -> str:
    """Return a construction's examples as one text, or else its fixed words. The text is empty if it has neither."""
    text = " ".join(construction.examples or construction.form.fixed_words)
    # After a space, the first word gets the tokens that it has in the middle of a sentence.
    return f" {text}" if text else ""


def declare_constructions(model: Any, tokenizer: Any) -> None:
    """Tell a model of any architecture which ids are constructions, and keep them out of generation."""
    ids = tokenizer.construction_ids
    embeddings = model.get_input_embeddings().weight.shape[0]
    if embeddings < ids.stop:
        raise SettingsError(
            f"The model has {embeddings:,} embeddings, and the tokenizer {ids.stop:,} tokens. Build it with "
            "vocab_size=len(tokenizer), or call model.resize_token_embeddings(len(tokenizer))."
        )
    model.config.num_constructions = embeddings - ids.start

    generation = model.generation_config
    suppressed = set(generation.suppress_tokens or ())
    suppressed.update(range(ids.start, embeddings))
    generation.suppress_tokens = sorted(suppressed) or None
    generation._from_model_config = False  # These settings no longer follow from the model's configuration alone.
