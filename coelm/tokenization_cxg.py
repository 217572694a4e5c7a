"""A fast tokenizer with a token for each construction.

This file is copied into every checkpoint, so it imports nothing of coelm.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol, Self

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer, TokenizersBackend

END, PAD = "<|endoftext|>", "<|pad|>"


class ConstructionLike(Protocol):
    @property
    def pattern(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def weight(self) -> float: ...


class InventoryLike(Protocol):
    @property
    def fingerprint(self) -> str: ...
    def __iter__(self) -> Iterator[ConstructionLike]: ...


class CxgTokenizer(TokenizersBackend):
    """Construction tokens are the last ids. Only reassembly inserts them: typed in a text, they stay text."""

    # No __init__: given one, transformers rebuilds the backend on loading, without pre-tokenizer or decoder.
    _auto_class = "AutoTokenizer"

    @classmethod
    def from_base(cls, base: Any, inventory: InventoryLike, **loading: Any) -> Self:
        """Any fast tokenizer, or its folder or Hub id, plus the constructions. Its own ids stay as they are."""
        if isinstance(base, str | os.PathLike):
            base = AutoTokenizer.from_pretrained(base, **{"trust_remote_code": False, **loading})
        if not getattr(base, "is_fast", False):
            raise ValueError(f"{type(base).__name__} gives no character offsets. Pass a fast tokenizer.")
        if known := base.init_kwargs.get("inventory"):
            raise ValueError(
                f"{base.name_or_path or 'This tokenizer'} already has the constructions of inventory "
                f"{known['fingerprint']}. Use it as it is, or start from the tokenizer that it was built on."
            )
        special = dict(base.special_tokens_map)
        special.setdefault("eos_token", special.get("sep_token", END))
        special.setdefault("pad_token", special["eos_token"])  # a new id would change a base model's scores
        kept = ("model_max_length", "padding_side", "chat_template", "clean_up_tokenization_spaces")
        return cls._build(base.backend_tokenizer, inventory, **special, **{k: getattr(base, k) for k in kept})

    @classmethod
    def train(
        cls, texts: Iterable[str], inventory: InventoryLike, vocab_size: int = 4096, style: str = "byte-level"
    ) -> Self:
        """A BPE of `vocab_size` tokens, `byte-level` or `sentencepiece`, plus the constructions."""
        if style not in STYLES:
            raise ValueError(f"There is no style {style}. Choose {' or '.join(STYLES)}.")
        backend = STYLES[style](texts, vocab_size)
        return cls._build(backend, inventory, bos_token=END, eos_token=END, pad_token=PAD)

    @classmethod
    def _build(cls, backend: Tokenizer, inventory: InventoryLike, **options: Any) -> Self:
        constructions = list(inventory)
        about: dict[str, Any] = {
            "fingerprint": inventory.fingerprint,
            "schematic": "".join("01"[c.kind == "schematic"] for c in constructions),
            "weights": {str(i): c.weight for i, c in enumerate(constructions) if c.weight != 1},
        }
        tokenizer = cls(
            tokenizer_object=backend,
            split_special_tokens=True,
            model_input_names=["input_ids", "attention_mask"],
            inventory=about,
            **options,
        )
        about["first_id"] = tokenizer.init_kwargs["inventory"]["first_id"] = len(tokenizer)
        tokens = [AddedToken(f"<|cxg:{c.pattern}|>", special=True, normalized=False) for c in constructions]
        tokenizer.backend_tokenizer.add_special_tokens(tokens)
        return tokenizer

    @property
    def construction_ids(self) -> range:
        """In the inventory's order."""
        about = self.init_kwargs["inventory"]
        return range(about["first_id"], about["first_id"] + len(about["schematic"]))

    @property
    def all_special_ids(self) -> list[int]:
        return [*super().all_special_ids, *self.construction_ids]

    @property
    def schematic(self) -> list[bool]:
        """For each construction: m_T of Algorithm 1."""
        return [flag == "1" for flag in self.init_kwargs["inventory"]["schematic"]]

    @property
    def construction_weights(self) -> list[float]:
        weights = self.init_kwargs["inventory"]["weights"]
        return [weights.get(str(number), 1.0) for number in range(len(self.construction_ids))]

    @property
    def inventory_fingerprint(self) -> str:
        return self.init_kwargs["inventory"]["fingerprint"]

    @property
    def fingerprint(self) -> str:
        """Equal for tokenizers with the same ids, for the same inventory."""
        described = json.dumps([self.inventory_fingerprint, self.get_vocab()], sort_keys=True)
        return hashlib.blake2b(described.encode(), digest_size=8).hexdigest()

    def save_pretrained(self, save_directory: str | os.PathLike, *args: Any, **kwargs: Any) -> Any:
        """With the patterns, one a line, so that any checkpoint carries an inventory that coelm reads."""
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        Path(save_directory, "constructions.txt").write_text("\n".join([*self.patterns, ""]), encoding="utf-8")
        return super().save_pretrained(save_directory, *args, **kwargs)

    @property
    def patterns(self) -> list[str]:
        tokens = map(self.backend_tokenizer.id_to_token, self.construction_ids)
        return [token.removeprefix("<|cxg:").removesuffix("|>") for token in tokens]

    def construction_id(self, pattern: str) -> int | None:
        """The token of a pattern, spelt as the inventory prints it."""
        return self.backend_tokenizer.token_to_id(f"<|cxg:{pattern}|>")


def _byte_level(texts: Iterable[str], vocab_size: int) -> Tokenizer:
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = (pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel())
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size, special_tokens=[END, PAD], initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator(texts, trainer)
    return backend


def _sentencepiece(texts: Iterable[str], vocab_size: int) -> Tokenizer:
    """As Llama's: ▁ for a space, one before the text, and bytes for characters without a token."""
    backend = Tokenizer(models.BPE(byte_fallback=True))
    backend.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"▁?[\p{L}\p{M}]+|\p{N}|▁?[^▁\p{L}\p{N}<]+"), "isolated")
    backend.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    special = [END, PAD, *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        special_tokens=special,
        initial_alphabet=["▁"],
        limit_alphabet=(vocab_size - len(special)) // 2,
        show_progress=False,
    )
    backend.train_from_iterator(texts, trainer)
    state = json.loads(backend.to_str())
    state["added_tokens"] = state["added_tokens"][:2]  # bytes are ordinary tokens, which decoding must not skip
    return Tokenizer.from_str(json.dumps(state))


STYLES = {"byte-level": _byte_level, "sentencepiece": _sentencepiece}
