"""`coelm train`: from annotated corpora to a model folder."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from coelm.data.dataset import ReassembledDataset
from coelm.data.shards import AnnotatedCorpus
from coelm.errors import StorageError
from coelm.evaluation.bits_per_byte import PlainText, unigram_bits_per_byte
from coelm.hub_cards.cards import render_card
from coelm.models import building
from coelm.progress import log
from coelm.settings import Recipe
from coelm.trainer.arguments import choose_attention, decisive_values
from coelm.trainer.callback import CurriculumCallback, global_batch
from coelm.trainer.coelm_trainer import CoelmTrainer
from coelm.trainer.model_run import ModelRun
from coelm.trainer.plan import describe_plan

_SAMPLE_TOKENS, _SCORED_TOKENS = 20_000, 2_000_000
"""Of each corpus's held-out text: scored during the run, and at its end."""


class TrainingRun(ModelRun):
    def __init__(self, sources: Sequence[Path], folder: Path, recipe: Recipe, trust_remote_code: bool = False) -> None:
        super().__init__(folder, recipe, trust_remote_code)
        self.attention = choose_attention(recipe.model.attention, self.args)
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
            return self._plan(self.new_model())

    def trainer(self, model: Any) -> CoelmTrainer:
        if self.args.process_index == 0:
            log.info("Training {parameters:,} parameters on {tokens:,} tokens: {hardware}".format(**self._plan(model)))
        return CoelmTrainer(model, self.args, self.curriculum, self.sample())

    def sample(self) -> PlainText:
        """What is scored during the run."""
        return plain_text(list(self.heldout.values()), _SAMPLE_TOKENS)

    def scored(self) -> dict[str, PlainText]:
        """What is scored at its end."""
        return {name: plain_text([dataset], _SCORED_TOKENS) for name, dataset in self.heldout.items()}

    def results(self, trainer: CoelmTrainer) -> dict[str, Any]:
        return {"plan": self._plan(trainer.model), "scores": self._scores(trainer)}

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

    def new_model(self) -> Any:
        if self.recipe.model.base:
            return building.base_model(
                self.recipe, self.tokenizer, self.corpora[0].inventory, self.attention, self.trust_remote_code
            )
        return building.new_model(self.recipe, self.tokenizer, self.attention)

    def _plan(self, model: Any) -> dict[str, Any]:
        return describe_plan(
            model, self.args, self.attention, self.dataset, self.curriculum.schedule(self.args), list(self.train)
        )

    def job(self) -> dict[str, Any]:
        jobs = [corpus.manifest["job"] for corpus in self.corpora]
        return {
            "inventory": jobs[0]["inventory"],
            "corpora": {
                str(n): {key: job[key] for key in ("corpora", "annotation", "tagger", "seed")}
                for n, job in enumerate(jobs, 1)
            },
            "global_batch": global_batch(self.args),
            "seed": self.args.seed,
            **{name: getattr(self.recipe, name) for name in ("model", "data", "curriculum")},
            "training": decisive_values(self.recipe),
        }

    @cached_property
    def counts(self) -> np.ndarray:
        """Of each plain token in the training text."""
        return np.sum([ring.counts(self.tokenizer.construction_ids.start) for ring in self.dataset.rings], axis=0)

    def _scores(self, trainer: CoelmTrainer) -> dict[str, dict[str, float]]:
        return {
            name: {
                "bits_per_byte": trainer.score(text),
                "unigram": unigram_bits_per_byte(self.counts, text),
                "bytes": text.bytes,
            }
            for name, text in self.scored().items()
        }

    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        card = render_card("model", manifest=manifest, name=self.folder.resolve().name, results=[])
        (draft / "README.md").write_text(card, encoding="utf-8")
        self.corpora[0].inventory.save(draft / "inventory", overwrite=True)


def plain_text(datasets: Sequence[Dataset], most_tokens: int) -> PlainText:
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
