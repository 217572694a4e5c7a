"""Writes a plain Llama as a GGUF file, which llama.cpp loads.

llama.cpp's own converter knows a tokenizer only by a list of public models. It refuses our byte-level ones, and loses
the order of the merges of our sentencepiece ones.
"""

import json
from pathlib import Path
from typing import Any

import torch

from coelm.errors import StorageError, needs_extra

_USE_THE_CONVERTER = "Export it without --gguf, and give the folder to llama.cpp's convert_hf_to_gguf.py."


def write_gguf(path: Path, model: Any, tokenizer: Any) -> None:
    """Write the model, in fp32, and its tokenizer into one file. Refuse a kind that we don't train ourselves."""
    with needs_extra("gguf", "--gguf"):
        import gguf

    config = model.config
    if config.model_type != "llama" or config.rope_parameters["rope_type"] not in ("default", "linear"):
        raise StorageError(f"--gguf writes only Llamas with plain or linear rotary embeddings. {_USE_THE_CONVERTER}")
    writer = gguf.GGUFWriter(path, "llama")
    _add_sizes(writer, config)
    _add_tokenizer(writer, tokenizer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in model.named_parameters():
        weights = parameter.detach().float()
        if ".q_proj." in name or ".k_proj." in name:
            weights = _interleave_halves(weights, config.head_dim)
        writer.add_tensor(str(names.get_name(name, try_suffixes=(".weight", ".bias"))), weights.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleave_halves(weights: torch.Tensor, head_size: int) -> torch.Tensor:
    """Reorder each head's rows. transformers rotates row i with row i + head_size / 2, and llama.cpp with row i + 1."""
    return weights.unflatten(0, (-1, 2, head_size // 2)).transpose(1, 2).reshape(weights.shape)


def _add_sizes(writer: Any, config: Any) -> None:
    from gguf import RopeScalingType

    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(config.head_dim)
    writer.add_value_length(config.head_dim)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    if config.rope_parameters["rope_type"] == "linear":
        writer.add_rope_scaling_type(RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(config.rope_parameters["factor"])


def _add_tokenizer(writer: Any, tokenizer: Any) -> None:
    """Add a BPE tokenizer in the style of GPT-2 or of sentencepiece."""
    from gguf import TokenType

    state = json.loads(tokenizer.backend_tokenizer.to_str())
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    special = {token["content"] for token in state["added_tokens"]}
    types = [TokenType.CONTROL if token in special else TokenType.NORMAL for token in tokens]
    splitter = state["pre_tokenizer"] or {}
    if state["model"].get("byte_fallback"):
        # llama.cpp merges the pair whose result has the highest score, which must be the merge that was learned first.
        ranks: dict[str, int] = {}
        for rank, pair in enumerate(state["model"]["merges"]):
            ranks.setdefault("".join(pair), rank)
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(ranks.get(token, 0)) for token in tokens])
        for byte_id in tokenizer.convert_tokens_to_ids([f"<0x{byte:02X}>" for byte in range(256)]):
            types[byte_id] = TokenType.BYTE
    elif splitter.get("type") == "ByteLevel" and not splitter["add_prefix_space"] and not state["normalizer"]:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("gpt-2")
        writer.add_token_merges([" ".join(pair) for pair in state["model"]["merges"]])
    else:
        raise StorageError(f"--gguf can't describe how this tokenizer splits text. {_USE_THE_CONVERTER}")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_bos_token_id(tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id)
    writer.add_add_bos_token(tokenizer("").input_ids == [tokenizer.bos_token_id])
