"""The model that a run starts from: a new CoELM, or any base model with construction tokens added."""

from typing import Any

import torch

from coelm.configuration_coelm import CoelmConfig
from coelm.errors import SettingsError, StorageError
from coelm.grammar.inventory import Inventory
from coelm.grammar.patterns import Level
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.loading import load_model, load_tokenizer
from coelm.settings import Recipe


def new_model(recipe: Recipe, tokenizer: Any, attention: str) -> CoelmForCausalLM:
    sizes = recipe.model
    scaling = (
        {"rope_type": "linear", "factor": sizes.rope_factor} if sizes.rope_factor > 1 else {"rope_type": "default"}
    )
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
    return CoelmForCausalLM(config)


def base_model(recipe: Recipe, tokenizer: Any, inventory: Inventory, attention: str, trust_remote_code: bool) -> Any:
    name = str(recipe.model.base)
    own = load_tokenizer(name, trust_remote_code)
    if not own.get_vocab().items() <= tokenizer.get_vocab().items():
        raise StorageError(
            f"The corpus was annotated with {tokenizer.name_or_path}, whose ids are not those of {name}. "
            f"Annotate it again with --tokenizer {name}."
        )
    # from_pretrained would keep the checkpoint's half precision, in which small updates are lost.
    model = load_model(name, trust_remote_code, dtype=torch.float32, attn_implementation=attention)
    if (context := getattr(model.config, "max_position_embeddings", None)) and context < recipe.data.block_size:
        raise SettingsError(f"{name} reads {context:,} tokens at once. Pass --block-size {context}, or less.")
    if len(own) < len(tokenizer):
        add_constructions(model, tokenizer, inventory)
    return model


@torch.no_grad()
def add_constructions(model: Any, tokenizer: Any, inventory: Inventory) -> None:
    """Each new embedding is the mean of its examples' tokens, or else of its fixed words, or else of all."""
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    first = tokenizer.construction_ids.start
    texts = [" ".join(c.examples or [slot.value for slot in c.slots if slot.level == Level.WORD]) for c in inventory]
    sources = tokenizer([text and f" {text}" for text in texts], add_special_tokens=False).input_ids
    head = model.get_output_embeddings()
    for table in {*model.get_input_embeddings().parameters(), *head.parameters()}:
        average = table[:first].mean(0)
        table[first:] = torch.stack([table[ids].mean(0) if ids else average for ids in sources])
