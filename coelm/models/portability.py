"""Adds to a saved model what transformers 4 needs in order to read it rightly."""

import json
from pathlib import Path
from typing import Any

from coelm.configuration_coelm import rotary_settings_for_version_4


def make_portable(folder: Path) -> None:
    """Amend the JSON files that `save_pretrained` wrote. transformers 5 reads them as before.

    transformers 4 would ignore `rope_parameters`, and so write other text without a word.
    """
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    # A CoELM's own code translates its settings as it loads.
    if config.get("rope_parameters") and config["model_type"] != "coelm":
        config |= rotary_settings_for_version_4(config["rope_parameters"])
        if config["model_type"] == "gpt_neox":
            config |= {"rotary_emb_base": config["rope_theta"], "rotary_pct": config["partial_rotary_factor"]}
        _write_json(folder / "config.json", config)

    tokenizer = json.loads((folder / "tokenizer_config.json").read_text(encoding="utf-8"))
    if tokenizer["tokenizer_class"] == "TokenizersBackend":
        _write_json(folder / "tokenizer_config.json", tokenizer | {"tokenizer_class": "PreTrainedTokenizerFast"})


def _write_json(path: Path, settings: dict[str, Any]) -> None:
    path.write_text(json.dumps(settings, indent=2, sort_keys=True) + "\n", encoding="utf-8")
