"""Does the work of `coelm export`, which writes a plain model for vLLM, llama.cpp and transformers to load."""

import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer
from transformers import LlamaConfig, LlamaForCausalLM, TokenizersBackend

from coelm.errors import StorageError
from coelm.hub_cards.cards import render_card
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.gguf_files import write_gguf
from coelm.models.loading import CHECKED_FILES, load_model, load_tokenizer, model_folder
from coelm.models.portability import make_portable
from coelm.storage import MANIFEST, check_writable, checksums, new_folder, read_manifest, write_manifest

_NOT_FOR_LLAMA = "model_type auto_map architectures num_constructions pair_memory pair_gate _name_or_path".split()
"""The entries of a CoELM's configuration that a plain Llama must not inherit."""


def export(
    source: str, folder: Path, trust_remote_code: bool = False, overwrite: bool = False, gguf: bool = False
) -> str:
    """Write the model `source` into `folder` without its construction tokens, and return the name of its new class.

    A CoELM becomes a `LlamaForCausalLM`, and any other model keeps its class. The logits of the plain tokens stay
    as they were. With `gguf`, the folder also gets `model.gguf` for llama.cpp.
    """
    check_writable(folder, "model", overwrite)
    source_folder = Path(model_folder(source))
    tokenizer = load_tokenizer(source, trust_remote_code)
    if not hasattr(tokenizer, "construction_ids"):
        raise StorageError(f"{source} has no construction tokens, so it is plain already. Use it as it is.")
    model = load_model(source, trust_remote_code)
    if getattr(model.config, "pair_memory", 0):
        raise StorageError(f"{source} has a pair memory, which a plain Llama lacks. Load it as it is.")

    plain_size = tokenizer.construction_ids.start
    model.resize_token_embeddings(plain_size)
    suppressed = model.generation_config.suppress_tokens or ()
    model.generation_config.suppress_tokens = [token for token in suppressed if token < plain_size] or None
    plain = _as_llama(model) if isinstance(model, CoelmForCausalLM) else model
    for name in ("num_constructions", "marker_chances"):
        vars(plain.config).pop(name, None)
    plain.config.use_cache = True
    with new_folder(folder) as draft:
        plain.save_pretrained(draft)
        plain_tokenizer = _plain_tokenizer(tokenizer)
        plain_tokenizer.save_pretrained(draft)
        if gguf:
            write_gguf(draft / "model.gguf", plain, plain_tokenizer)
        make_portable(draft)
        manifest = _exported_manifest(source_folder)
        write_manifest(draft, "model", **manifest, checksums=checksums(draft, *CHECKED_FILES))
        if "scores" in manifest:
            card = render_card("model", manifest=manifest, name=folder.resolve().name, results=[])
            (draft / "README.md").write_text(card, encoding="utf-8")
    return type(plain).__name__


def _exported_manifest(source_folder: Path) -> dict[str, Any]:
    """Return the export's manifest. It keeps what the source's manifest, if there is one, says about training."""
    source = read_manifest(source_folder, "model") if (source_folder / MANIFEST).is_file() else {}
    kept = {name: source[name] for name in ("job", "plan", "scores") if name in source}
    return kept | {"finished": True, "exported": True}


def _as_llama(model: CoelmForCausalLM) -> LlamaForCausalLM:
    """Return a plain Llama with the model's weights and generation settings."""
    settings = {name: value for name, value in model.config.to_dict().items() if name not in _NOT_FOR_LLAMA}
    llama = LlamaForCausalLM.from_pretrained(None, config=LlamaConfig(**settings), state_dict=model.state_dict())
    llama.generation_config = model.generation_config
    return llama


def _plain_tokenizer(tokenizer: Any) -> TokenizersBackend:
    """Return a copy of a `CxgTokenizer` that has no construction tokens, and needs no code of ours."""
    state = json.loads(tokenizer.backend_tokenizer.to_str())
    state["added_tokens"] = [token for token in state["added_tokens"] if token["id"] < tokenizer.construction_ids.start]
    kept = {name: getattr(tokenizer, name) for name in ("model_max_length", "chat_template", "model_input_names")}
    backend = Tokenizer.from_str(json.dumps(state))
    return TokenizersBackend(tokenizer_object=backend, **tokenizer.special_tokens_map, **kept)
