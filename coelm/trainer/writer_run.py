"""Does the work of `coelm train-writer`, which adapts a model to write constructions on request."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch.nn.functional import cross_entropy, linear
from transformers import DataCollatorForSeq2Seq, Trainer

from coelm.corpus.collection import Collection
from coelm.errors import SettingsError
from coelm.hub_cards.cards import render_card
from coelm.inventory.inventory import Inventory
from coelm.models.building import add_constructions
from coelm.models.loading import load_model, model_version
from coelm.models.writers import request_ids, save_writer, with_tokens, writer_tokenizer
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import result_key, write_text
from coelm.studies.lessons import Lesson, choose_lessons, usual_verbs
from coelm.trainer.arguments import decisive_values
from coelm.trainer.callback import global_batch
from coelm.trainer.model_run import ModelRun
from coelm.trainer.resumable_trainer import ResumableTrainer

_UNSCORED = -100
_HELD_OUT = 100
"""So many lessons, or a tenth of all if that is fewer, are not trained on."""
_MARKER_RATE_FACTOR = 10
"""A marker is in few batches, so its embedding learns this much faster than the adapter."""


class WriterRun(ModelRun):
    """Trains an adapter, and an embedding for each construction, on sentences that follow requests for them."""

    metric = "sentence_loss"
    can_be_launched = False

    def __init__(
        self, corpora: Sequence[Collection], inventory: Inventory, folder: Path, recipe: Recipe, trust_remote_code: bool
    ) -> None:
        super().__init__(folder, recipe, trust_remote_code)
        if self.args.world_size > 1:
            raise SettingsError("A writer trains in one process. Run the command without a launcher.")
        self.args.train_sampling_strategy = "group_by_length"
        self.settings = recipe.writer
        self.inventory = inventory
        self.tokenizer = writer_tokenizer(self.settings.base, inventory, trust_remote_code)
        self.lessons = choose_lessons(corpora, inventory, self.settings, self._pieces_per_word, recipe.seed)
        self.tokenizer.init_kwargs["usual_verbs"] = usual_verbs(request for request, _ in self.lessons)

    def job(self) -> dict[str, Any]:
        return {
            "inventory": self.inventory.fingerprint,
            "writer": self.settings,
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            "training": decisive_values(self.recipe),
            "versions": {"base": model_version(self.settings.base), "sentences": result_key(self._listing)},
        }

    def new_model(self) -> Any:
        model = load_model(self.settings.base, self.trust_remote_code, dtype=torch.float32)
        if markers := list(self.tokenizer.construction_ids):
            add_constructions(model, self.tokenizer, with_tokens(self.inventory))
        adapter = LoraConfig(
            r=self.settings.rank,
            lora_alpha=2 * self.settings.rank,
            target_modules="all-linear",
            trainable_token_indices=markers or None,
            task_type="CAUSAL_LM",
        )
        return get_peft_model(model, adapter)

    def trainer(self, model: Any) -> "WriterTrainer":
        # The sentences may be private, so they are kept with the checkpoints, which are never published.
        Path(self.args.output_dir).mkdir(exist_ok=True)
        write_text(Path(self.args.output_dir, "sentences.jsonl"), self._listing)
        rows = list(map(self._row, self.lessons))
        held_out = max(1, min(_HELD_OUT, len(rows) // 10))
        log.info(f"Training on {len(rows):,} sentences, with {sum(len(row['labels']) for row in rows):,} tokens")
        trainer = WriterTrainer(model, self.args, rows[held_out:] or rows, rows[:held_out], self.tokenizer)
        trainer.data_collator = DataCollatorForSeq2Seq(self.tokenizer)
        return trainer

    def results(self, trainer: "WriterTrainer") -> dict[str, Any]:
        return {"writer": {"sentences": len(self.lessons), **trainer.sample_metrics(trainer.eval_dataset)}}

    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        (draft / "README.md").write_text(render_card("writer", manifest=manifest), encoding="utf-8")
        self.inventory.save(draft / "inventory", overwrite=True)

    @cached_property
    def _listing(self) -> str:
        rows = (
            {"construction": request.construction.label, "slots": request.slots, "text": sentence}
            for request, sentence in self.lessons
        )
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)

    def _pieces_per_word(self, sentence: str) -> float:
        """Return a number that is high for a sentence with rare words, names or slips of the pen."""
        return len(self.tokenizer.tokenize(sentence)) / len(sentence.split())

    def _row(self, lesson: Lesson) -> dict[str, list[int]]:
        asked = request_ids(self.tokenizer, lesson.request)
        answer = [*self.tokenizer(lesson.sentence, add_special_tokens=False).input_ids, self.tokenizer.eos_token_id]
        return {"input_ids": asked + answer, "labels": [_UNSCORED] * len(asked) + answer}


class WriterTrainer(ResumableTrainer):
    """Trains a model that has an adapter. Its checkpoints hold the adapter alone."""

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        """Return the loss of the sentences' tokens. Logits are a fifth of the work, so the requests get none."""
        states = model.get_decoder()(inputs["input_ids"], inputs["attention_mask"], use_cache=False).last_hidden_state
        targets = inputs["labels"][:, 1:]
        is_scored = targets != _UNSCORED
        head = model.get_output_embeddings()
        embeddings = getattr(head, "original_module", head).weight[: self.processing_class.construction_ids.start]
        logits = linear(states[:, :-1][is_scored], embeddings.detach())
        return cross_entropy(logits.float(), targets[is_scored], reduction="sum") / (num_items_in_batch or len(logits))

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None:
            learned = {name: each for name, each in self.model.named_parameters() if each.requires_grad}
            markers = [learned.pop(name) for name in list(learned) if "trainable_tokens" in name]
            args = self.args
            groups: Any = [
                {"params": list(learned.values())},
                {"params": markers, "lr": args.learning_rate * _MARKER_RATE_FACTOR},
            ]
            betas = (args.adam_beta1, args.adam_beta2)
            self.optimizer = torch.optim.AdamW(groups, args.learning_rate, betas, weight_decay=args.weight_decay)
        return self.optimizer

    @torch.no_grad()
    def sample_metrics(self, sample: Any) -> dict[str, float]:
        return {"sentence_loss": self.compute_loss(self.model, self._prepare_inputs(self.data_collator(sample))).item()}

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Save the adapter for a checkpoint. At the end, save it in half precision, and the whole model beside it."""
        folder = Path(output_dir or self.args.output_dir)
        if _internal_call:
            self.model.save_pretrained(folder, save_embedding_layers=False)
            return
        halves = {name: each.half() for name, each in self.model.named_parameters() if each.requires_grad}
        self.model.save_pretrained(folder / "adapter", state_dict=halves, save_embedding_layers=False)
        save_writer(self.model.merge_and_unload(), self.processing_class, folder)

    _load_best_model = Trainer._load_best_model
