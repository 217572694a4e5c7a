"""`coelm export`: a model that vLLM, llama.cpp and plain transformers load."""

import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer
from transformers import LlamaConfig, LlamaForCausalLM, TokenizersBackend

from coelm.errors import StorageError
from coelm.hub_cards.cards import render_card
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.loading import load_model, load_tokenizer, model_folder
from coelm.storage import MANIFEST, atomic, check_writable, read_manifest, write_manifest


def export(source: str, folder: Path, trust_remote_code: bool = False, overwrite: bool = False) -> str:
    """Returns the name of the class that loads it. Its logits for plain tokens are the source's."""
    check_writable(folder, overwrite)
    own = Path(model_folder(source))
    tokenizer = load_tokenizer(source, trust_remote_code)
    if not hasattr(tokenizer, "construction_ids"):
        raise StorageError(f"{source} has no construction tokens, so it is plain already. Use it as it is.")
    model, size = load_model(source, trust_remote_code), tokenizer.construction_ids.start
    if getattr(model.config, "pair_memory", 0):
        raise StorageError(f"{source} has a pair memory, which a plain Llama lacks. Load it as it is.")
    model.resize_token_embeddings(size)
    generation = model.generation_config
    generation.suppress_tokens = [token for token in generation.suppress_tokens or () if token < size] or None
    plain = _as_llama(model) if isinstance(model, CoelmForCausalLM) else model
    vars(plain.config).pop("num_constructions", None)
    with atomic(folder) as draft:
        plain.save_pretrained(draft)
        _plain_tokenizer(tokenizer).save_pretrained(draft)
        known = read_manifest(own, "model") if (own / MANIFEST).is_file() else {}
        manifest = {name: known[name] for name in ("job", "plan", "scores") if name in known} | {"finished": True}
        write_manifest(draft, "model", **manifest, exported=True)
        if "scores" in manifest:
            card = render_card("model", manifest=manifest | {"exported": True}, name=folder.resolve().name, results=[])
            (draft / "README.md").write_text(card, encoding="utf-8")
    return type(plain).__name__


def _as_llama(model: CoelmForCausalLM) -> LlamaForCausalLM:
    ours = "model_type auto_map architectures num_constructions pair_memory pair_gate _name_or_path".split()
    config = LlamaConfig(**{name: value for name, value in model.config.to_dict().items() if name not in ours})
    llama = LlamaForCausalLM.from_pretrained(None, config=config, state_dict=model.state_dict())
    llama.generation_config = model.generation_config
    return llama


def _plain_tokenizer(tokenizer: Any) -> TokenizersBackend:
    state = json.loads(tokenizer.backend_tokenizer.to_str())
    state["added_tokens"] = [token for token in state["added_tokens"] if token["id"] < tokenizer.construction_ids.start]
    kept = {name: getattr(tokenizer, name) for name in ("model_max_length", "chat_template", "model_input_names")}
    return TokenizersBackend(
        tokenizer_object=Tokenizer.from_str(json.dumps(state)), **tokenizer.special_tokens_map, **kept
    )
