"""Loads the pre-trained model that is under test, masked or causal, and turns texts into its inputs."""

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
from coelm.data.annotation import token_spans
from coelm.errors import StorageError
from coelm.models.loading import load_model, load_tokenizer, model_folder, model_version, tokenizer_version
from coelm.settings import FittingSettings

TextsWithLabel = tuple[Sequence[str], float]
"""One text or two, and the class or number that a model should predict for them."""


class AlignedSentence(NamedTuple):
    """A tokenized sentence, in which word `n` has the tokens from `starts[n]` up to `ends[n]`.

    The range is empty for a word that was cut off, or that the tokenizer drops.
    """

    example: Example
    """The model's inputs for the sentence."""
    starts: np.ndarray
    """The position of each word's first token."""
    ends: np.ndarray
    """The position after each word's last token."""


class Encoder:
    """The model in a folder or a Hub repository, with its tokenizer.

    It keeps no weights. Each run loads its own, so that no run starts from another's fine-tuning.
    """

    def __init__(self, source: str, max_length: int, trust_remote_code: bool = False) -> None:
        self.source = source
        self.trust_remote_code = trust_remote_code
        self.version = model_version(source)
        self.tokenizer_version = tokenizer_version(source)
        self.tokenizer = load_tokenizer(source, trust_remote_code)
        if not self.tokenizer.is_fast:
            raise StorageError(f"The tokenizer of {source} gives no character offsets. Name a model with a fast one.")

        config = PreTrainedConfig.get_config_dict(model_folder(source))[0]
        self.model_type = config.get("model_type")
        self.causal = self.model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES
        self.separator = "\n" if self.causal else ""
        """What is put before the second text of a pair, because a causal model has no token such as [SEP]."""
        limits = (config.get("max_position_embeddings"), config.get("n_positions"), self.tokenizer.model_max_length)
        self.max_length = int(min(max_length, *filter(None, limits)))
        """The most tokens in an input: what was asked for, or the model's own limit if that is lower."""

    def load(self, auto_class: str = "AutoModel", **options: Any) -> Any:
        """Return a fresh copy of the model, with the head of this class of transformers, on the best device."""
        # Sizes may differ because the checkpoint may have the head of another task.
        options |= {"dtype": torch.float32, "ignore_mismatched_sizes": True}
        model = load_model(self.source, self.trust_remote_code, auto_class, **options)
        padding_choices = (self.tokenizer.pad_token_id, self.tokenizer.eos_token_id, 0)
        model.config.pad_token_id = next(token for token in padding_choices if token is not None)
        return on_device(model)

    def next_sentence_model(self) -> Any:
        """Return the model with its pre-trained next-sentence head, or None if the checkpoint has no such head."""
        if self.model_type not in MODEL_FOR_NEXT_SENTENCE_PREDICTION_MAPPING_NAMES:
            return None
        options = {"dtype": torch.float32, "output_loading_info": True}
        model, report = load_model(self.source, self.trust_remote_code, "AutoModelForNextSentencePrediction", **options)
        return None if report["missing_keys"] else on_device(model)

    def tokenize(self, firsts: Sequence[str], seconds: Sequence[str] | None = None, **options: Any) -> Any:
        """Return the tokenizer's output for texts or pairs of texts, cut to `max_length`. `options` override that."""
        separated = [self.separator + text for text in seconds] if seconds else None
        defaults = {"truncation": True, "max_length": self.max_length, "return_attention_mask": True}
        return self.tokenizer(list(firsts), separated, **(defaults | options))

    def examples(self, encoded: Any) -> list[dict[str, Any]]:
        """Return the model's inputs for each sequence in the output of `tokenize`."""
        names = [name for name in ("input_ids", "token_type_ids", "attention_mask") if name in encoded]
        columns = [encoded[name] for name in names]
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def encode(self, rows: Sequence[TextsWithLabel]) -> list[Example]:
        """Return the model's inputs for each row, with the row's label under "labels"."""
        # There is one column of texts, or two if the rows have pairs.
        columns = zip(*(texts for texts, _ in rows), strict=True)
        examples = self.examples(self.tokenize(*columns))
        return [example | {"labels": label} for example, (_, label) in zip(examples, rows, strict=True)]

    def classify(
        self,
        train: Sequence[TextsWithLabel],
        test: Sequence[TextsWithLabel],
        fitting: FittingSettings,
        outputs: int = 2,
    ) -> torch.Tensor:
        """Fine-tune the whole model on `train`, and return its logits for `test`, of shape (test rows, outputs).

        With one output, the model learns a regression instead of classes.
        """
        model = self.load("AutoModelForSequenceClassification", num_labels=outputs, problem_type=None)
        fit(model, self.encode(train), fitting)
        return torch.stack(predict(model, self.encode(test)))

    def align(self, sentences: Sequence[Sequence[str]]) -> list[AlignedSentence]:
        """Tokenize sentences that are given as lists of words, and return each with the tokens of its words."""
        encoded = self.tokenize([" ".join(words) for words in sentences])
        aligned = []
        for words, example, encoding in zip(sentences, self.examples(encoded), encoded.encodings, strict=True):
            lengths = np.array([len(word) for word in words], int)
            character_ends = np.cumsum(lengths + 1) - 1  # One space follows each word.
            character_starts = character_ends - lengths

            # Special tokens such as [CLS] belong to no sequence, and cover no characters.
            text_positions = np.flatnonzero([sequence is not None for sequence in encoding.sequence_ids])
            offsets = np.array(encoding.offsets).reshape(-1, 2)[text_positions]
            starts, ends = token_spans(character_starts, character_ends, offsets)
            leading_specials = text_positions[0] if len(text_positions) else 0
            aligned.append(AlignedSentence(example, starts + leading_specials, ends + leading_specials))
        return aligned

    def summary_states(self, examples: Sequence[Example]) -> torch.Tensor:
        """Return one state of the last layer for each example, in a tensor of shape (examples, width).

        It is the state at [CLS], or in a causal model at the last token, which alone has seen the whole input.
        """
        # `predict` shows its reader only a batch's output, so a hook keeps the mask that says where the padding starts.
        masks = []

        def keep_mask(module: Any, args: Any, inputs: dict[str, torch.Tensor]) -> None:
            masks.append(inputs["attention_mask"])

        def read_summary(output: Any) -> torch.Tensor:
            states = output[0]
            last_positions = masks.pop().sum(1) - 1
            positions = last_positions if self.causal else torch.zeros_like(last_positions)
            return states[torch.arange(len(states)), positions]

        model = self.load()
        model.register_forward_pre_hook(keep_mask, with_kwargs=True)
        return torch.stack(predict(model, examples, read_summary))
