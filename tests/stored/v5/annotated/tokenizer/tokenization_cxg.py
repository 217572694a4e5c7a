"""Defines a fast tokenizer that has a token for each construction, such as `<|cxg:as ADJ as|>`.

This file is copied into every checkpoint, so it imports nothing of coelm.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

END = "<|endoftext|>"
PAD = "<|pad|>"


class ConstructionLike(Protocol):
    """Lists what the tokenizer reads from a construction of a `coelm.Inventory`."""

    @property
    def label(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def weight(self) -> float: ...


class InventoryLike(Protocol):
    """Lists what the tokenizer reads from a `coelm.Inventory`, a class that this file may not import."""

    @property
    def fingerprint(self) -> str: ...
    @property
    def entries(self) -> dict[str, Any] | None: ...
    def __iter__(self) -> Iterator[ConstructionLike]: ...


class CxgTokenizer(PreTrainedTokenizerFast):
    """A fast tokenizer whose last ids stand for the constructions of an inventory.

    Build one with `from_base` or `train`, or load one with `from_pretrained`. Tokenizing never gives a construction's
    id, even if its token is typed in the text. Those ids are inserted afterwards, as markers.
    """

    # This class must have no __init__. If it had one, transformers would rebuild the backend on loading, and lose
    # its pre-tokenizer and its decoder.
    _auto_class = "AutoTokenizer"

    @classmethod
    def from_base(cls, base: Any, inventory: InventoryLike, **loading: Any) -> "CxgTokenizer":
        """Return a copy of the tokenizer `base`, with a token added for each construction of `inventory`.

        `base` is any fast tokenizer, or its folder or Hub id. Its tokens keep their ids. If it has to be loaded,
        the keywords in `loading` go to `AutoTokenizer.from_pretrained`.
        """
        if isinstance(base, str | os.PathLike):
            base = AutoTokenizer.from_pretrained(base, **{"trust_remote_code": False, **loading})
        if not getattr(base, "is_fast", False):
            raise ValueError(f"{type(base).__name__} gives no character offsets. Pass a fast tokenizer.")
        if existing := base.init_kwargs.get("inventory"):
            raise ValueError(
                f"{base.name_or_path or 'This tokenizer'} already has the constructions of inventory "
                f"{existing['fingerprint']}. Use it as it is, or start from the tokenizer that it was built on."
            )
        special = dict(base.special_tokens_map)
        special.setdefault("eos_token", special.get("sep_token", END))
        # Padding reuses an existing token, because a new id would change a base model's scores.
        special.setdefault("pad_token", special["eos_token"])
        kept_names = ("model_max_length", "padding_side", "chat_template", "clean_up_tokenization_spaces")
        kept = {name: getattr(base, name) for name in kept_names}
        return cls._build(base.backend_tokenizer, inventory, **special, **kept)

    @classmethod
    def train(
        cls, texts: Iterable[str], inventory: InventoryLike, vocab_size: int = 4096, style: str = "byte-level"
    ) -> "CxgTokenizer":
        """Train a BPE tokenizer on `texts`, and return it with a token added for each construction of `inventory`.

        `vocab_size` is the number of tokens to aim for, without the constructions. `style` is "byte-level", as in
        GPT-2, or "sentencepiece", as in Llama.
        """
        if style not in STYLES:
            raise ValueError(f"There is no style {style}. Choose {' or '.join(STYLES)}.")
        backend = STYLES[style](texts, vocab_size)
        return cls._build(backend, inventory, bos_token=END, eos_token=END, pad_token=PAD)

    @classmethod
    def _build(cls, backend: Tokenizer, inventory: InventoryLike, **options: Any) -> "CxgTokenizer":
        """Return a tokenizer with the backend's tokens, followed by the inventory's construction tokens."""
        constructions = list(inventory)
        # This is saved in tokenizer_config.json, so it is compact: a digit says whether a construction is schematic,
        # and only weights other than 1 are listed.
        description: dict[str, Any] = {
            "fingerprint": inventory.fingerprint,
            "operators": True,  # In the patterns, "*" and "..." are operators. They were words in coelm 0.1.0.
            "schematic": "".join("1" if entry.kind == "schematic" else "0" for entry in constructions),
            "weights": {str(number): entry.weight for number, entry in enumerate(constructions) if entry.weight != 1},
        }
        if entries := getattr(inventory, "entries", None):
            description["entries"] = entries  # A named construction's token has only its name.
        tokenizer = cls(
            tokenizer_object=backend,
            split_special_tokens=True,  # This keeps a construction token that is typed in a text as plain text.
            model_input_names=["input_ids", "attention_mask"],
            inventory=description,
            **options,
        )
        # The first id is known only now, because the constructor may have added special tokens.
        description["first_id"] = tokenizer.init_kwargs["inventory"]["first_id"] = len(tokenizer)
        tokens = [AddedToken(f"<|cxg:{entry.label}|>", special=True, normalized=False) for entry in constructions]
        tokenizer.backend_tokenizer.add_special_tokens(tokens)
        return tokenizer

    @property
    def construction_ids(self) -> range:
        """The token ids of the constructions, in the inventory's order."""
        description = self.init_kwargs["inventory"]
        first_id = description["first_id"]
        return range(first_id, first_id + len(description["schematic"]))

    @property
    def all_special_ids(self) -> list[int]:
        """The ids of the usual special tokens, and then those of the constructions."""
        return [*super().all_special_ids, *self.construction_ids]

    @property
    def schematic(self) -> list[bool]:
        """For each construction, whether it is schematic, with no fixed word (m_T in CoELM's Algorithm 1)."""
        return [flag == "1" for flag in self.init_kwargs["inventory"]["schematic"]]

    @property
    def construction_weights(self) -> list[float]:
        """For each construction, its relative chance of the marker where several constructs begin together."""
        weights = self.init_kwargs["inventory"]["weights"]
        return [weights.get(str(number), 1.0) for number in range(len(self.construction_ids))]

    @property
    def inventory_fingerprint(self) -> str:
        """The fingerprint of the inventory that this tokenizer was built for."""
        return self.init_kwargs["inventory"]["fingerprint"]

    @property
    def fingerprint(self) -> str:
        """A digest that two tokenizers share if they have the same inventory and give each token the same id."""
        described = json.dumps([self.inventory_fingerprint, self.get_vocab()], sort_keys=True)
        return hashlib.blake2b(described.encode(), digest_size=8).hexdigest()

    def save_pretrained(self, save_directory: str | os.PathLike, *args: Any, **kwargs: Any) -> Any:
        """Save the tokenizer in `save_directory` as transformers does, with the same arguments and result.

        The patterns are also written to constructions.txt, one on each line, so that every checkpoint carries an
        inventory that coelm can read.
        """
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        Path(save_directory, "constructions.txt").write_text("\n".join([*self.patterns, ""]), encoding="utf-8")
        return super().save_pretrained(save_directory, *args, **kwargs)

    @property
    def patterns(self) -> list[str]:
        """The name or else the pattern of each construction, such as `as ADJ as`, in the inventory's order."""
        tokens = map(self.backend_tokenizer.id_to_token, self.construction_ids)
        return [token.removeprefix("<|cxg:").removesuffix("|>") for token in tokens]

    def construction_id(self, pattern: str) -> int | None:
        """Return the token id of a name or a pattern, or None if it has none. Spell it as the inventory prints it."""
        return self.backend_tokenizer.token_to_id(f"<|cxg:{pattern}|>")


def _train_byte_level(texts: Iterable[str], vocab_size: int) -> Tokenizer:
    """Return a BPE like GPT-2's, which merges bytes and so can spell any text."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size, special_tokens=[END, PAD], initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator(texts, trainer)
    return backend


def _train_sentencepiece(texts: Iterable[str], vocab_size: int) -> Tokenizer:
    """Return a BPE like Llama's, which merges characters.

    It writes ▁ for a space, puts one before the text, and spells a character that has no token in bytes.
    """
    backend = Tokenizer(models.BPE(byte_fallback=True))
    backend.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    # No token crosses the edge of a word, a single digit, or a run of other signs.
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"▁?[\p{L}\p{M}]+|\p{N}|▁?[^▁\p{L}\p{N}<]+"), "isolated")
    backend.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    special = [END, PAD, *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        special_tokens=special,
        initial_alphabet=["▁"],
        limit_alphabet=(vocab_size - len(special)) // 2,  # This leaves at least half of the free ids for merges.
        show_progress=False,
    )
    backend.train_from_iterator(texts, trainer)
    # Only END and PAD stay special. The bytes become ordinary tokens, because decoding must not skip them.
    state = json.loads(backend.to_str())
    state["added_tokens"] = state["added_tokens"][:2]
    return Tokenizer.from_str(json.dumps(state))


STYLES = {"byte-level": _train_byte_level, "sentencepiece": _train_sentencepiece}
"""For each style of tokenizer, the function that trains one."""
