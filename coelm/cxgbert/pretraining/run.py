"""`coelm cxgbert pretrain`: from construction documents, or a control, to a BERT's folder (§4.1)."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import BertConfig, set_seed

from coelm.cxgbert.data.document_files import StoredDocuments
from coelm.cxgbert.pretraining.clones import BertClone, BertCloneTrainer
from coelm.cxgbert.pretraining.instances import Instances, SentenceTokens
from coelm.cxgbert.pretraining.wordpiece import train_wordpiece
from coelm.errors import CorpusError, SettingsError, StorageError
from coelm.hub_cards.cards import render_card
from coelm.models.loading import load_model, load_tokenizer
from coelm.progress import log
from coelm.settings import Recipe
from coelm.trainer.arguments import decisive_values
from coelm.trainer.callback import global_batch
from coelm.trainer.model_run import ModelRun

_SAMPLE_ROWS = 256
"""Scored during the run."""


class PretrainingRun(ModelRun):
    def __init__(self, source: Path, folder: Path, recipe: Recipe, trust_remote_code: bool = False) -> None:
        super().__init__(folder, recipe, trust_remote_code)
        if self.args.max_steps <= 0:
            raise SettingsError("Rows are drawn afresh at each step, so there are no epochs. Pass --max-steps.")
        self.settings, self.stored = recipe.bert, StoredDocuments(source)
        self.band = self.stored.choose_band(self.settings.band)

    def job(self) -> dict[str, Any]:
        return {
            "documents": self.stored.manifest["job"],
            "bert": replace(self.settings, band=self.band),
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            "training": decisive_values(self.recipe),
        }

    def new_model(self) -> BertClone:
        self._instances("train", 1)  # too little text is refused before anything is written
        set_seed(self.args.seed)
        settings = self.settings
        if not settings.base:
            sizes = ("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads")
            config = BertConfig(
                vocab_size=len(self.tokenizer),
                pad_token_id=self.tokenizer.pad_token_id,
                hidden_dropout_prob=settings.dropout,
                attention_probs_dropout_prob=settings.dropout,
                initializer_range=0.02 * (768 / settings.hidden_size) ** 0.5,  # BERT's, at its width
                **{name: getattr(settings, name) for name in sizes},
            )
            return BertClone(config)
        base = load_model(settings.base, self.trust_remote_code, "AutoModelForPreTraining", dtype=torch.float32)
        if base.config.model_type != "bert" or base.config.max_position_embeddings < settings.max_length:
            raise StorageError(f"{settings.base} is no BERT that reads {settings.max_length} tokens. Name one that is.")
        return BertClone.from_pretrained(None, config=base.config, state_dict=base.state_dict())

    def trainer(self, model: BertClone) -> BertCloneTrainer:
        train = self._instances("train", self.args.max_steps * global_batch(self.args), self.args.seed + 1)
        sample = self._instances("heldout", _SAMPLE_ROWS) or self._instances("train", _SAMPLE_ROWS)
        if self.args.process_index == 0:
            log.info(f"Training {model.num_parameters():,} parameters on {self.settings.corpus}, band {self.band}")
        return BertCloneTrainer(model, self.args, train, sample, self.tokenizer)

    def results(self, trainer: BertCloneTrainer) -> dict[str, Any]:
        splits = {split: self._instances(split, self.settings.scored_rows) for split in ("train", "heldout")}
        return {"objectives": {split: trainer.score(rows) for split, rows in splits.items() if rows}}

    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        (draft / "README.md").write_text(render_card("clone", manifest=manifest), encoding="utf-8")

    @cached_property
    def tokenizer(self) -> Any:
        name = self.settings.base or self.settings.tokenizer
        if name == "wordpiece":
            return train_wordpiece(self.stored.texts(), self.settings.vocab_size)
        tokenizer = load_tokenizer(name, self.trust_remote_code)
        if not all(getattr(tokenizer, f"{kind}_token") for kind in ("cls", "sep", "pad", "mask")):
            raise StorageError(f"{name} lacks BERT's [CLS], [SEP], [PAD] or [MASK]. Name a BERT's tokenizer.")
        return tokenizer

    @cached_property
    def _tokens(self) -> SentenceTokens:
        return SentenceTokens(self.stored.texts(), self.tokenizer)

    def _instances(self, split: str, rows: int, seed: int = 0) -> Any:
        """None if too little is held out."""
        documents = self.stored.corpus(self.band, self.settings.corpus, split)
        instances = Instances(documents, self._tokens, self.tokenizer, self.settings, rows, seed)
        if not instances.usable and split == "train":
            raise CorpusError(
                f"In the band {self.band} of {self.stored.folder}, {self.settings.corpus} lacks two documents of "
                "several sentences. Make the documents from more text, or with wider --bands."
            )
        return instances if instances.usable else None
