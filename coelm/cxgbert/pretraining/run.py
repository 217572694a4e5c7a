"""Runs `coelm cxgbert pretrain`, which trains a BERT on construction documents or on a control (CxGBERT, §4.1)."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import BertConfig, set_seed

from coelm.cxgbert.data.document_files import StoredDocuments
from coelm.cxgbert.pretraining.clones import BertClone, BertCloneTrainer
from coelm.cxgbert.pretraining.head_start import give_head_start
from coelm.cxgbert.pretraining.instances import Instances, SentenceTokens
from coelm.cxgbert.pretraining.wordpiece import train_wordpiece
from coelm.errors import CorpusError, SettingsError, StorageError
from coelm.hub_cards.cards import render_card
from coelm.models.loading import load_model, load_tokenizer, model_version, tokenizer_version
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import files_digest
from coelm.trainer.arguments import decisive_values
from coelm.trainer.callback import global_batch
from coelm.trainer.model_run import ModelRun

_SAMPLE_ROWS = 256
"""The number of rows that are scored at each evaluation during training."""

_BERT_BASE_WIDTH = 768
_BERT_BASE_INITIALIZER_RANGE = 0.02


class PretrainingRun(ModelRun):
    """Trains a BERT into `folder`, on one corpus of the folder `source` that `coelm cxgbert documents` wrote."""

    metric = "masked_loss"

    def __init__(self, source: Path, folder: Path, recipe: Recipe, trust_remote_code: bool = False) -> None:
        super().__init__(folder, recipe, trust_remote_code)
        if self.args.max_steps <= 0:
            raise SettingsError("Rows are drawn afresh at each step, so there are no epochs. Pass --max-steps.")
        self.settings = recipe.bert
        self.stored = StoredDocuments(source)
        self.band = self.stored.choose_band(self.settings.band)

    def job(self) -> dict[str, Any]:
        """Return the inputs and settings that a resumed run must share with its checkpoint."""
        # The files themselves count, since another tagger makes other documents from the same corpus and inventory.
        versions = {"documents": files_digest((self.stored.folder / str(self.band)).glob("*.parquet"))}
        if self.settings.base:
            versions["base"] = model_version(self.settings.base)
        if (tokenizer := self.settings.base or self.settings.tokenizer) != "wordpiece":
            versions["tokenizer"] = tokenizer_version(tokenizer)
        return {
            "versions": versions,
            "documents": self.stored.manifest["job"],
            "bert": replace(self.settings, band=self.band),
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            "training": decisive_values(self.recipe),
        }

    def new_model(self) -> BertClone:
        """Return the model that training starts from: a copy of the BERT `settings.base`, or one with new weights."""
        self._instances("train", 1)  # This refuses too little text before anything is written.
        set_seed(self.args.seed)
        return self._copy_of(self.settings.base) if self.settings.base else self._untrained_model()

    def _untrained_model(self) -> BertClone:
        settings = self.settings
        config = BertConfig(
            vocab_size=len(self.tokenizer),
            pad_token_id=self.tokenizer.pad_token_id,
            hidden_dropout_prob=settings.dropout,
            attention_probs_dropout_prob=settings.dropout,
            # This is BERT's own range at BERT's width. A narrower model starts with larger weights.
            initializer_range=_BERT_BASE_INITIALIZER_RANGE * (_BERT_BASE_WIDTH / settings.hidden_size) ** 0.5,
            hidden_size=settings.hidden_size,
            intermediate_size=settings.intermediate_size,
            num_hidden_layers=settings.num_hidden_layers,
            num_attention_heads=settings.num_attention_heads,
        )
        model = BertClone(config)
        if settings.head_start:
            give_head_start(model)
        return model

    def _copy_of(self, name: str) -> BertClone:
        """Return a clone with the weights of the BERT in this folder or Hub repository."""
        base = load_model(name, self.trust_remote_code, "AutoModelForPreTraining", dtype=torch.float32)
        max_length = self.settings.max_length
        if base.config.model_type != "bert" or base.config.max_position_embeddings < max_length:
            raise StorageError(f"{name} is no BERT that reads {max_length} tokens. Name one that is.")
        return BertClone.from_pretrained(None, config=base.config, state_dict=base.state_dict())

    def trainer(self, model: BertClone) -> BertCloneTrainer:
        """Return a trainer with fresh rows for every step. It evaluates on held-out text, if there is enough."""
        rows = self.args.max_steps * global_batch(self.args)
        train = self._instances("train", rows, self.args.seed + 1)  # The seed 0 is kept for the rows that are scored.
        sample = self._instances("heldout", _SAMPLE_ROWS) or self._instances("train", _SAMPLE_ROWS)
        if self.args.process_index == 0:
            log.info(f"Training {model.num_parameters():,} parameters on {self.settings.corpus}, band {self.band}")
        return BertCloneTrainer(model, self.args, train, sample, self.tokenizer)

    def results(self, trainer: BertCloneTrainer) -> dict[str, Any]:
        """Return the manifest's final scores: on training text, and on held-out text if there is enough."""
        splits = {split: self._instances(split, self.settings.scored_rows) for split in ("train", "heldout")}
        return {"objectives": {split: trainer.score(rows) for split, rows in splits.items() if rows}}

    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Write the model card."""
        (draft / "README.md").write_text(render_card("clone", manifest=manifest), encoding="utf-8")

    @cached_property
    def tokenizer(self) -> Any:
        """The tokenizer of the base model, or the one that the settings name, or a WordPiece trained on the text."""
        name = self.settings.base or self.settings.tokenizer
        if name == "wordpiece":
            return train_wordpiece(self.stored.texts(), self.settings.vocab_size)
        tokenizer = load_tokenizer(name, self.trust_remote_code)
        if not (tokenizer.cls_token and tokenizer.sep_token and tokenizer.pad_token and tokenizer.mask_token):
            raise StorageError(f"{name} lacks BERT's [CLS], [SEP], [PAD] or [MASK]. Name a BERT's tokenizer.")
        return tokenizer

    @cached_property
    def _tokens(self) -> SentenceTokens:
        return SentenceTokens(self.stored.texts(), self.tokenizer)

    def _instances(self, split: str, rows: int, seed: int = 0) -> Any:
        """Return `Instances` with so many rows from a split.

        If the split has too little text, return None for "heldout", and raise an error for "train".
        """
        documents = self.stored.corpus(self.band, self.settings.corpus, split)
        instances = Instances(documents, self._tokens, self.tokenizer, self.settings, rows, seed)
        if instances.usable:
            return instances
        if split == "train":
            raise CorpusError(
                f"In the band {self.band} of {self.stored.folder}, {self.settings.corpus} lacks two documents of "
                "several sentences. Make the documents from more text, or with wider --bands."
            )
        return None
