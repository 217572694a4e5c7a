"""`coelm train`: from annotated corpora to a model folder."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import set_seed

from coelm.data.dataset import ReassembledDataset
from coelm.data.shards import AnnotatedCorpus
from coelm.errors import Stopped, StorageError
from coelm.evaluation.bits_per_byte import PlainText, unigram_bits_per_byte
from coelm.hub_cards.cards import render_card
from coelm.hub_cards.publishing import check_access, publish
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import claim, read_manifest, remove, write_manifest
from coelm.trainer import checkpoints, models
from coelm.trainer.arguments import choose_attention, decisive_values, training_arguments
from coelm.trainer.callback import CurriculumCallback, global_batch
from coelm.trainer.plan import describe_plan
from coelm.trainer.trainer import CoelmTrainer

_SAMPLE_TOKENS, _SCORED_TOKENS = 20_000, 2_000_000
"""Of each corpus's held-out text: scored during the run, and at its end."""


class Training:
    """Everything is loaded and checked here, before anything is written."""

    def __init__(self, sources: Sequence[Path], folder: Path, recipe: Recipe, trust_remote_code: bool = False) -> None:
        self.folder, self.recipe, self.trust_remote_code = folder, recipe, trust_remote_code
        self.args = training_arguments(recipe, folder / "checkpoints")
        self.attention = choose_attention(recipe.model.attention, self.args)
        # Trainer would push its folder of checkpoints, under a card of its own. We push the finished model.
        self.push, self.args.push_to_hub = self.args.push_to_hub, False
        self.corpora = [AnnotatedCorpus(source) for source in sources]
        self.train, self.heldout = (self._load(split) for split in ("train", "heldout"))
        self.tokenizer = self.corpora[0].tokenizer
        self.dataset = ReassembledDataset(
            list(self.train.values()), self.tokenizer, recipe.data.block_size, recipe.data.weights
        )
        self.curriculum = CurriculumCallback(self.dataset, **asdict(recipe.curriculum))
        if self.args.max_steps <= 0 and recipe.data.max_tokens:
            affordable = math.ceil(recipe.data.max_tokens / (global_batch(self.args) * recipe.data.block_size))
            self.args.max_steps = min(affordable, self.curriculum.schedule(self.args).curriculum.steps)

    def plan(self) -> dict[str, Any]:
        with torch.device("cpu" if self.recipe.model.base else "meta"):
            return self._plan(self._model())

    def run(self, overwrite: bool = False) -> dict[str, Any]:
        """Train, or go on training, and return the model's manifest."""
        args, pushes = self.args, self.push and self.args.process_index == 0
        if pushes:
            check_access(args.hub_token)
        manifest = self._train(overwrite)
        if pushes:
            log.info(publish(self.folder, args.hub_model_id or self.folder.name, args.hub_private_repo, args.hub_token))
        return manifest

    def _train(self, overwrite: bool) -> dict[str, Any]:
        set_seed(self.args.seed)
        model, first = self._model(), self.args.process_index == 0
        with self.args.main_process_first(local=False):
            manifest = (
                claim(self.folder, "model", self._job(), overwrite) if first else read_manifest(self.folder, "model")
            )
            if first:
                checkpoints.prune(Path(self.args.output_dir))
        if manifest.get("finished"):
            log.info(f"{self.folder} is already trained")
            return manifest

        plan, resumed = self._plan(model), checkpoints.latest(Path(self.args.output_dir))
        trainer = CoelmTrainer(
            model, self.args, self.curriculum, _plain_text(list(self.heldout.values()), _SAMPLE_TOKENS)
        )
        if first:
            log.info(
                f"Training {plan['parameters']:,} parameters on {plan['tokens']:,} tokens: {plan['hardware']}"
                + (f", from {resumed.name}" if resumed else "")
            )
        with trainer.guard:
            trainer.train(resume_from_checkpoint=resumed and str(resumed))
        if trainer.guard.signal:
            raise Stopped(trainer.guard.signal, f"Saved step {trainer.state.global_step}. The same command resumes.")

        manifest |= {"plan": plan, "scores": self._scores(trainer), "log": trainer.state.log_history, "finished": True}
        draft = self.folder / ".draft"
        trainer.save_model(str(draft))
        if first:
            self._finish(draft, manifest)
        trainer.accelerator.wait_for_everyone()
        return manifest

    def _load(self, split: str) -> dict[str, Dataset]:
        datasets, first = {}, self.corpora[0]
        for corpus in self.corpora:
            for name, dataset in corpus.load(split).items():
                datasets[f"{corpus.folder}:{name}" if name in datasets else name] = dataset
            if corpus.manifest["tokenizer"] != first.manifest["tokenizer"]:
                raise StorageError(
                    f"{first.folder} and {corpus.folder} have different tokenizers or inventories. Annotate the "
                    f"second with --inventory {first.folder / 'inventory'} --tokenizer {first.folder / 'tokenizer'}."
                )
        return datasets

    def _model(self) -> Any:
        if self.recipe.model.base:
            return models.base_model(
                self.recipe, self.tokenizer, self.corpora[0].inventory, self.attention, self.trust_remote_code
            )
        return models.new_model(self.recipe, self.tokenizer, self.attention)

    def _plan(self, model: Any) -> dict[str, Any]:
        return describe_plan(
            model, self.args, self.attention, self.dataset, self.curriculum.schedule(self.args), list(self.train)
        )

    def _job(self) -> dict[str, Any]:
        jobs = [corpus.manifest["job"] for corpus in self.corpora]
        return {
            "inventory": jobs[0]["inventory"],
            "corpora": {
                str(n): {key: job[key] for key in ("corpora", "annotation", "tagger", "seed")}
                for n, job in enumerate(jobs, 1)
            },
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            **{name: asdict(getattr(self.recipe, name)) for name in ("model", "data", "curriculum")},
            "training": decisive_values(self.recipe),
        }

    def _scores(self, trainer: CoelmTrainer) -> dict[str, dict[str, float]]:
        counts = sum(ring.counts(self.tokenizer.construction_ids.start) for ring in self.dataset.rings)
        texts = {name: _plain_text([dataset], _SCORED_TOKENS) for name, dataset in self.heldout.items()}
        return {
            name: {
                "bits_per_byte": trainer.score(text),
                "unigram": unigram_bits_per_byte(np.asarray(counts), text),
                "bytes": text.bytes,
            }
            for name, text in texts.items()
        }

    def _finish(self, draft: Path, manifest: dict[str, Any]) -> None:
        """The checkpoints are in the folder too, so files move in one by one. Nothing loads before config.json."""
        card = render_card("model", manifest=manifest, name=self.folder.resolve().name, results=[])
        (draft / "README.md").write_text(card, encoding="utf-8")
        self.corpora[0].inventory.save(self.folder / "inventory", overwrite=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == "config.json"):
            remove(self.folder / path.name)
            path.rename(self.folder / path.name)
        draft.rmdir()
        write_manifest(self.folder, "model", **manifest)


def _plain_text(datasets: Sequence[Dataset], most_tokens: int) -> PlainText:
    """Whole documents, drawn evenly from each dataset until it has given so many tokens."""
    documents, size = [], 0
    for dataset in datasets:
        tokens = 0
        for number in np.random.default_rng(0).permutation(len(dataset)).tolist():
            row = dataset[number]
            documents.append(np.array(row["input_ids"], np.int64))
            size, tokens = size + len(row["text"].encode()), tokens + len(documents[-1])
            if tokens >= most_tokens:
                break
    return PlainText(documents, size)
