"""Defines CoELM's configuration. This file is copied into every checkpoint, so it imports nothing of coelm."""

from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from huggingface_hub.dataclasses import strict
from transformers import LlamaConfig

_MISSPELLING_SIMILARITY = 0.88
"""An unknown keyword that is at least this similar to a setting's name is taken for a misspelling."""


@strict
class CoelmConfig(LlamaConfig):
    """Llama's configuration with the defaults of the CoELM paper (Table 7).

    It adds three settings to Llama's:

    - `num_constructions` is the number of construction tokens. They are the last ids, and `vocab_size` includes them.
    - `pair_memory` is the number of embeddings in an extra table, where each token is looked up by a hash of itself
      and the token before it. The result is added to the token's own embedding. 0, as in the paper, adds no table.
    - `pair_gate` adds that result to the hidden state before the last layer instead, with a learned weight.

    By default, there are 4 key and value heads if 4 divides `num_attention_heads`, and the rotary embeddings divide
    positions by 4. Weights are initialised from the model's size, so `initializer_range` has no effect.
    """

    model_type = "coelm"
    _auto_class = "AutoConfig"

    num_constructions: int = 0
    pair_memory: int = 0
    pair_gate: bool = False
    vocab_size: int = 50257
    hidden_size: int = 1024
    intermediate_size: int = 4096
    num_hidden_layers: int = 24
    num_attention_heads: int = 16
    num_key_value_heads: int | None = None
    rope_parameters: dict | None = None
    rms_norm_eps: float = 1e-5
    bos_token_id: int | None = None
    eos_token_id: int | list[int] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        # transformers would silently store a misspelt setting, and use the default for the one that was meant.
        known = [field.name for field in fields(self)]
        for name in kwargs:
            if similar := get_close_matches(name, known, n=1, cutoff=_MISSPELLING_SIMILARITY):
                raise ValueError(f"CoelmConfig has no setting {name}. Did you mean {similar[0]}?")
        if not 0 <= self.num_constructions < self.vocab_size:
            raise ValueError(
                f"num_constructions is {self.num_constructions} and vocab_size is {self.vocab_size}. "
                "vocab_size counts the constructions too: pass len(tokenizer)."
            )
        if self.num_key_value_heads is None and self.num_attention_heads % 4 == 0:
            self.num_key_value_heads = 4
        if self.rope_parameters is None and not kwargs.get("rope_scaling"):
            self.rope_parameters = {
                "rope_type": "linear",
                "factor": 4.0,
                "rope_theta": kwargs.pop("rope_theta", 10000.0),
            }
        super().__post_init__(**kwargs)
        self.auto_map = {
            "AutoConfig": "configuration_coelm.CoelmConfig",
            "AutoModel": "modeling_coelm.CoelmModel",
            "AutoModelForCausalLM": "modeling_coelm.CoelmForCausalLM",
            "AutoModelForSequenceClassification": "modeling_coelm.CoelmForSequenceClassification",
        }

    @property
    def construction_ids(self) -> range:
        """The token ids of the constructions, which are the last in the vocabulary."""
        return range(self.vocab_size - self.num_constructions, self.vocab_size)
