"""A pre-trained model under test, masked or causal, and its inputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import PreTrainedConfig
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    MODEL_FOR_NEXT_SENTENCE_PREDICTION_MAPPING_NAMES,
)

from coelm.cxgbert.probes.fitting import Example, fit, on_device, predict
from coelm.data.annotation import project
from coelm.errors import StorageError
from coelm.models.loading import load_model, load_tokenizer, model_folder, model_version
from coelm.settings import FittingSettings

Labelled = tuple[Sequence[str], float]
"""One text or two, and their label."""


class Aligned(NamedTuple):
    example: Example
    starts: np.ndarray
    ends: np.ndarray
    """Each word's tokens. A word that was cut off, or that the tokenizer drops, has none."""


class Encoder:
    """Each run loads its own weights."""

    def __init__(self, source: str, max_length: int, trust_remote_code: bool = False) -> None:
        self.source, self.trust_remote_code, self.version = source, trust_remote_code, model_version(source)
        self.tokenizer = load_tokenizer(source, trust_remote_code)
        if not self.tokenizer.is_fast:
            raise StorageError(f"The tokenizer of {source} gives no character offsets. Name a model with a fast one.")
        config = PreTrainedConfig.get_config_dict(model_folder(source))[0]
        self.kind = config.get("model_type")
        self.causal = self.kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES
        self.separator = "\n" * self.causal
        """Before a second text, since a causal model has no token for that."""
        limits = (config.get("max_position_embeddings"), config.get("n_positions"), self.tokenizer.model_max_length)
        self.max_length = int(min(max_length, *filter(None, limits)))

    def load(self, head: str = "AutoModel", **options: Any) -> Any:
        options |= {"dtype": torch.float32, "ignore_mismatched_sizes": True}  # it may have another task's head
        model = load_model(self.source, self.trust_remote_code, head, **options)
        tokens = (self.tokenizer.pad_token_id, self.tokenizer.eos_token_id, 0)
        model.config.pad_token_id = next(token for token in tokens if token is not None)
        return on_device(model)

    def next_sentence_model(self) -> Any:
        """None if the checkpoint has no such head."""
        if self.kind not in MODEL_FOR_NEXT_SENTENCE_PREDICTION_MAPPING_NAMES:
            return None
        options = {"dtype": torch.float32, "output_loading_info": True}
        model, report = load_model(self.source, self.trust_remote_code, "AutoModelForNextSentencePrediction", **options)
        return None if report["missing_keys"] else on_device(model)

    def tokenize(self, firsts: Sequence[str], seconds: Sequence[str] | None = None, **options: Any) -> Any:
        joined = seconds and [self.separator + text for text in seconds]
        options = {"truncation": True, "max_length": self.max_length, "return_attention_mask": True} | options
        return self.tokenizer(list(firsts), joined or None, **options)

    def examples(self, encoded: Any) -> list[dict[str, Any]]:
        names = [name for name in ("input_ids", "token_type_ids", "attention_mask") if name in encoded]
        return [dict(zip(names, row, strict=True)) for row in zip(*(encoded[name] for name in names), strict=True)]

    def encode(self, rows: Sequence[Labelled]) -> list[Example]:
        examples = self.examples(self.tokenize(*zip(*(texts for texts, _ in rows), strict=True)))
        return [example | {"labels": label} for example, (_, label) in zip(examples, rows, strict=True)]

    def classify(
        self, train: Sequence[Labelled], test: Sequence[Labelled], fitting: FittingSettings, outputs: int = 2
    ) -> torch.Tensor:
        """Fine-tune the whole model, and return its logits for the test rows. With one output it regresses."""
        model = self.load("AutoModelForSequenceClassification", num_labels=outputs, problem_type=None)
        fit(model, self.encode(train), fitting)
        return torch.stack(predict(model, self.encode(test)))

    def align(self, sentences: Sequence[Sequence[str]]) -> list[Aligned]:
        """For sentences that are already split into words."""
        encoded, aligned = self.tokenize([" ".join(words) for words in sentences]), []
        for words, example, encoding in zip(sentences, self.examples(encoded), encoded.encodings, strict=True):
            own = np.flatnonzero([sequence is not None for sequence in encoding.sequence_ids])
            lengths = np.array([len(word) for word in words], int)
            ends = np.cumsum(lengths + 1) - 1
            spans = project(ends - lengths, ends, np.array(encoding.offsets).reshape(-1, 2)[own])
            aligned.append(Aligned(example, *(places + (own[0] if len(own) else 0) for places in spans)))
        return aligned

    def summaries(self, examples: Sequence[Example]) -> torch.Tensor:
        """The last layer's state at [CLS], or in a causal model at the last token."""
        model, places = self.load(), list[Any]()
        model.register_forward_pre_hook(
            lambda _, args, inputs: places.append((inputs["attention_mask"].sum(1) - 1) * self.causal), with_kwargs=True
        )
        return torch.stack(predict(model, examples, lambda out: out[0][torch.arange(len(out[0])), places.pop()]))
