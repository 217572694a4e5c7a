"""Does the work of `coelm train`, which turns annotated corpora into a model's folder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.distributed.tensor import DTensor, distribute_tensor
from transformers import EarlyStoppingCallback

from coelm.data.dataset import ReassembledDataset
from coelm.data.preference import Preference
from coelm.data.shards import SPLITS, AnnotatedCorpus
from coelm.errors import StorageError
from coelm.evaluation.bits_per_byte import PlainText, sample_text, unigram_bits_per_byte
from coelm.hub_cards.cards import render_card
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models import building
from coelm.models.loading import model_version
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import result_key
from coelm.trainer.arguments import choose_attention, decisive_values, training_values
from coelm.trainer.callback import CurriculumCallback, global_batch
from coelm.trainer.coelm_trainer import CoelmTrainer
from coelm.trainer.lengths import SavingAt, reopen_for_more_steps
from coelm.trainer.model_run import ModelRun
from coelm.trainer.plan import describe_plan

_PROGRESS_TOKENS = 20_000
"""About this many held-out tokens of each corpus are scored during the run, or a tenth of those at its end."""
_MUON_RULE = 2
"""Under the first rule, which no job records, Muon left GPT-2's matrices to AdamW."""
_RAREST_TOKENS = 16
"""The markers that a run never trained take the mean output embedding of this many rare tokens."""


class TrainingRun(ModelRun):
    """Trains a language model on the annotated corpora in the folders `sources`, and scores it on held-out text.

    With `patience`, it stops after that many held-out scores in a row that were not the best, and keeps the best model.
    """

    def __init__(
        self,
        sources: Sequence[Path],
        folder: Path,
        recipe: Recipe,
        trust_remote_code: bool = False,
        patience: int | None = None,
    ) -> None:
        if patience:
            recipe = replace(recipe, training={**recipe.training, "load_best_model_at_end": True})
        super().__init__(folder, recipe, trust_remote_code)
        self.patience = patience
        self.attention = choose_attention(recipe.model.attention, self.args)
        self.corpora = [AnnotatedCorpus(source) for source in sources]
        self.train = self._by_name([corpus.rings("train") for corpus in self.corpora])
        self.heldout = self._by_name([corpus.load("heldout") for corpus in self.corpora])
        self.tokenizer = self.corpora[0].tokenizer
        self.dataset = ReassembledDataset(
            list(self.train.values()), self.tokenizer, recipe.data.block_size, recipe.data.weights
        )
        self.curriculum = CurriculumCallback(self.dataset, **asdict(recipe.curriculum))
        if recipe.data.prefer != "none":
            self.dataset.preference = Preference(
                recipe.data.prefer, recipe.data.candidates, self.dataset.rings, self.tokenizer, self.curriculum.marked
            )

        if self.args.max_steps <= 0:
            self.args.max_steps = min(self._step_limits(), default=self.args.max_steps)

    def _step_limits(self) -> Iterator[int]:
        """Yield the number of steps that each of the recipe's limits allows."""
        data = self.recipe.data
        if data.max_tokens:
            yield math.ceil(data.max_tokens / (global_batch(self.args) * data.block_size))
        if data.max_words:
            yield self._steps_for(data.max_words)
        if "num_train_epochs" in training_values(self.recipe):
            yield self.curriculum.schedule(self.args).curriculum.steps

    def _steps_for(self, words: float) -> int:
        """Return the last step by which the run has read no more than about so many words."""
        all_words = sum(each["words"] for corpus in self.corpora for each in corpus.manifest["corpora"].values())
        rings = (ring for corpus in self.corpora for split in SPLITS for ring in corpus.rings(split).values())
        tokens = words * sum(map(len, rings)) / all_words
        return max(1, int(tokens / (global_batch(self.args) * self.recipe.data.block_size)))

    @cached_property
    def milestones(self) -> dict[str, int]:
        """The step of each of the recipe's milestones, by its number of million words."""
        return {f"{millions:g}": self._steps_for(millions * 1e6) for millions in self.recipe.data.milestones or ()}

    def _claim_folder(self, overwrite: bool) -> dict[str, Any]:
        if self.is_main_process and not overwrite:
            reopen_for_more_steps(self.folder, self.job(), self.curriculum.schedule(self.args).curriculum.steps)
        manifest = super()._claim_folder(overwrite)
        self.curriculum.settings = replace(self.curriculum.settings, **manifest.get("first_pacing", {}))
        self.args.muon_skips_conv1d = not manifest["job"].get("muon")
        return manifest

    def plan(self) -> dict[str, Any]:
        """Return the run's figures (see `describe_plan`), without training or writing anything."""
        # A new model's parameters can be counted without memory for them, but a base model has to be loaded.
        with torch.device("cpu" if self.recipe.model.base else "meta"):
            return self._plan(self.new_model())

    def job(self) -> dict[str, Any]:
        annotation_jobs = [corpus.manifest["job"] for corpus in self.corpora]
        corpora = {}
        for number, job in enumerate(annotation_jobs, 1):
            corpora[str(number)] = {key: job[key] for key in ("corpora", "annotation", "tagger", "seed")}
        versions: dict[str, Any] = {"corpora": [corpus.versions for corpus in self.corpora]}
        if self.recipe.curriculum.marked:
            versions["marked"] = result_key(self.curriculum.marked.tolist())
        if self.recipe.model.base:
            versions["base"] = model_version(str(self.recipe.model.base))
        return {
            "inventory": annotation_jobs[0]["inventory"],
            "corpora": corpora,
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            "model": self.recipe.model,
            "data": self.recipe.data,
            "curriculum": self.recipe.curriculum,
            "training": decisive_values(self.recipe),
            "muon": _MUON_RULE,
            "patience": self.patience,
            "versions": versions,
        }

    def new_model(self) -> Any:
        if self.recipe.model.base:
            return building.load_base_model(
                self.recipe, self.tokenizer, self.corpora[0].inventory, self.attention, self.trust_remote_code
            )
        return building.new_model(self.recipe, self.tokenizer, self.attention)

    @property
    def has_plain_softmax(self) -> bool:
        """Whether the loss leaves out the markers' logits, if the model is one of ours."""
        return self.recipe.model.plain_softmax and not self.recipe.curriculum.has_markers

    def trainer(self, model: Any) -> CoelmTrainer:
        if self.has_plain_softmax and isinstance(model, CoelmForCausalLM):
            model.lm_head.predicted = self.tokenizer.construction_ids.start
        if self.is_main_process:
            plan = self._plan(model)
            log.info(f"Training {plan['parameters']:,} parameters on {plan['tokens']:,} tokens: {plan['hardware']}")
        callbacks: list[Any] = [EarlyStoppingCallback(self.patience)] if self.patience else []
        if self.milestones:
            callbacks.append(SavingAt(self.milestones.values()))
        return CoelmTrainer(model, self.args, self.curriculum, self.progress_text(), callbacks)

    def results(self, trainer: CoelmTrainer) -> dict[str, Any]:
        """Return the run's plan, and each corpus's held-out score beside that of a unigram model."""
        head = trainer.model.get_output_embeddings()
        if getattr(head, "predicted", None):
            self._make_markers_unlikely(head.weight.data)
        best_step = trainer.state.best_global_step if self.args.load_best_model_at_end else None
        if best_step and self.is_main_process:
            log.info(f"Keeping the model of step {best_step:,}, which had the best held-out score")
        plan = self._plan(trainer.model, best_step)
        scores = {}
        for name, text in self.final_texts().items():
            scores[name] = {
                "bits_per_byte": trainer.score(text),
                "unigram": unigram_bits_per_byte(self.token_counts, text),
                "bytes": text.bytes,
            }
        return {"plan": plan, "scores": scores}

    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Write the model's card and its inventory into the folder `draft`."""
        card = render_card("model", manifest=manifest, name=self.folder.resolve().name, results=[])
        (draft / "README.md").write_text(card, encoding="utf-8")
        self.corpora[0].inventory.save(draft / "inventory", overwrite=True)

    def progress_text(self) -> PlainText:
        """Return the small sample of all corpora's held-out text that is scored during the run."""
        return sample_text(list(self.heldout.values()), min(_PROGRESS_TOKENS, self.recipe.data.final_tokens // 10))

    def final_texts(self) -> dict[str, PlainText]:
        """Return the held-out text that is scored at the end of the run, by the name of its corpus."""
        return {name: sample_text([dataset], self.recipe.data.final_tokens) for name, dataset in self.heldout.items()}

    @cached_property
    def token_counts(self) -> np.ndarray:
        """How often each plain token occurs in the training text, as an array that is indexed by token id."""
        plain_tokens = self.tokenizer.construction_ids.start
        return np.sum([corpus.token_counts(plain_tokens) for corpus in self.dataset.rings], axis=0)

    def _make_markers_unlikely(self, output_embeddings: torch.Tensor) -> None:
        """Overwrite each marker's row of the output embeddings with the mean of the rarest plain tokens' rows.

        The loss never saw the markers' rows, so as they are they would take most of a softmax over all ids.
        """
        rarest_first = self.token_counts.argsort(kind="stable")
        is_special = np.isin(rarest_first, self.tokenizer.all_special_ids)
        rarest = rarest_first[~is_special][:_RAREST_TOKENS]
        whole = output_embeddings.full_tensor() if isinstance(output_embeddings, DTensor) else output_embeddings
        whole[self.tokenizer.construction_ids.start :] = whole[rarest].mean(0)
        if isinstance(output_embeddings, DTensor):
            output_embeddings.copy_(
                distribute_tensor(whole, output_embeddings.device_mesh, output_embeddings.placements)
            )

    def _by_name(self, splits: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Join one split of all folders into one mapping by the corpora's names, and check that all share a tokenizer.

        If an earlier folder has a corpus of the same name, the later one's name begins with its folder.
        """
        first = self.corpora[0]
        datasets = {}
        for corpus, split in zip(self.corpora, splits, strict=True):
            for name, dataset in split.items():
                unique_name = f"{corpus.folder}:{name}" if name in datasets else name
                datasets[unique_name] = dataset
            if corpus.manifest["tokenizer"] != first.manifest["tokenizer"]:
                raise StorageError(
                    f"{first.folder} and {corpus.folder} have different tokenizers or inventories. Annotate the "
                    f"second with --inventory {first.folder / 'inventory'} --tokenizer {first.folder / 'tokenizer'}."
                )
        return datasets

    def _plan(self, model: Any, steps: int | None = None) -> dict[str, Any]:
        schedule = self.curriculum.schedule(self.args)
        plan = describe_plan(model, self.args, self.attention, self.dataset, schedule, list(self.train), steps)
        reached = {millions: step for millions, step in self.milestones.items() if step <= plan["steps"]}
        return plan | ({"milestones": reached} if reached else {})
