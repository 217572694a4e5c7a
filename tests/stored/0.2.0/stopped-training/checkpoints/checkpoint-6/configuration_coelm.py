"""Defines CoELM's configuration. This file is copied into every checkpoint, so it imports nothing of coelm."""

from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from typing import Any

from transformers import LlamaConfig
from transformers.utils.versions import require_version

# transformers loads this file first, so an older release is refused before it can misread the model.
require_version("transformers>=4.57", "A CoELM checkpoint needs it. Run: pip install --upgrade transformers")

_MISSPELLING_SIMILARITY = 0.88
"""An unknown keyword that is at least this similar to a setting's name is taken for a misspelling."""


def rotary_settings_for_version_4(rope_parameters: dict[str, Any]) -> dict[str, Any]:
    """Return the settings in `rope_parameters` under the names that transformers 4 reads."""
    scaling = dict(rope_parameters)
    settings: dict[str, Any] = {
        name: scaling.pop(name) for name in ("rope_theta", "partial_rotary_factor") if name in scaling
    }
    if scaling.get("rope_type", "default") != "default":
        settings["rope_scaling"] = scaling
    return settings


def _paper_rotary_settings(theta: float) -> dict[str, Any]:
    return {"rope_type": "linear", "factor": 4.0, "rope_theta": theta}


def _with_type_checks(config_class: Any) -> Any:
    """Have the types of a configuration's settings checked, in the releases of transformers that can do so."""
    if not is_dataclass(LlamaConfig):
        return config_class
    from huggingface_hub.dataclasses import strict

    return strict(config_class)


@_with_type_checks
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
        if self.num_key_value_heads is None and self.num_attention_heads % 4 == 0:
            self.num_key_value_heads = 4
        if self.rope_parameters is None and not kwargs.get("rope_scaling"):
            self.rope_parameters = _paper_rotary_settings(kwargs.pop("rope_theta", 10000.0))
        super().__post_init__(**kwargs)
        self._check_and_name_classes()

    if not is_dataclass(LlamaConfig):
        # Older releases of transformers neither read the defaults above nor call __post_init__.
        def __init__(self, **given: Any) -> None:
            settings = {name: getattr(CoelmConfig, name) for name in CoelmConfig.__annotations__} | given
            if settings["num_key_value_heads"] is None and settings["num_attention_heads"] % 4 == 0:
                settings["num_key_value_heads"] = 4
            if settings["rope_parameters"] is None and not settings.get("rope_scaling"):
                settings["rope_parameters"] = _paper_rotary_settings(settings.get("rope_theta", 10000.0))
            super().__init__(**rotary_settings_for_version_4(settings["rope_parameters"] or {}) | settings)
            self._check_and_name_classes()

    def _check_and_name_classes(self) -> None:
        """Check the number of constructions, and tell transformers' auto classes where our code is."""
        if not 0 <= self.num_constructions < self.vocab_size:
            raise ValueError(
                f"num_constructions is {self.num_constructions} and vocab_size is {self.vocab_size}. "
                "vocab_size counts the constructions too: pass len(tokenizer)."
            )
        self.auto_map = {
            "AutoConfig": "configuration_coelm.CoelmConfig",
            "AutoModel": "modeling_coelm.CoelmModel",
            "AutoModelForCausalLM": "modeling_coelm.CoelmForCausalLM",
            "AutoModelForSequenceClassification": "modeling_coelm.CoelmForSequenceClassification",
            "AutoModelForTokenClassification": "modeling_coelm.CoelmForTokenClassification",
        }

    def to_diff_dict(self) -> dict[str, Any]:
        """Return the settings to save. They keep the cache on, which Trainer turns off while it trains."""
        return super().to_diff_dict() | {"use_cache": True}

    @property
    def construction_ids(self) -> range:
        """The token ids of the constructions, which are the last in the vocabulary."""
        return range(self.vocab_size - self.num_constructions, self.vocab_size)
