"""Trains one arm of an ablation with one seed."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import TrainerCallback

from coelm.errors import CorpusError
from coelm.evaluation.bits_per_byte import PlainText
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.trainer.coelm_trainer import CoelmTrainer
from coelm.trainer.training_run import TrainingRun, plain_text


class ArmRun(TrainingRun):
    """Half of the held-out works choose among runs, and the other half give the scores that are reported."""

    def trainer(self, model: Any) -> CoelmTrainer:
        if not self.recipe.curriculum.has_markers and isinstance(model, CoelmForCausalLM):
            model.lm_head.predicted = self.tokenizer.construction_ids.start
        trainer = super().trainer(model)
        trainer.add_callback(_Stopwatch())
        return trainer

    def sample(self) -> PlainText:
        return plain_text([report for _, report in self.halves.values()], self._each // 8)

    def scored(self) -> dict[str, PlainText]:
        return {name: plain_text([report], self._each) for name, (_, report) in self.halves.items()}

    def results(self, trainer: CoelmTrainer) -> dict[str, Any]:
        if getattr(head := trainer.model.get_output_embeddings(), "predicted", None):
            self._silence_markers(head.weight.data)
        choice = plain_text([choice for choice, _ in self.halves.values()], self._each)
        return super().results(trainer) | {"choice": trainer.score(choice)}

    def job(self) -> dict[str, Any]:
        return super().job() | {"scored_tokens": self.recipe.ablation.scored_tokens}

    @cached_property
    def halves(self) -> dict[str, Sequence[Dataset]]:
        return {name: _halves(dataset, name, self.corpora[0].folder) for name, dataset in self.heldout.items()}

    def _silence_markers(self, outputs: torch.Tensor) -> None:
        """Rows that the loss never knew would take most of a softmax over all ids. They get the rarest tokens' mean."""
        tokens = self.counts.argsort(kind="stable")
        rarest = tokens[~np.isin(tokens, self.tokenizer.all_special_ids)][:16]
        outputs[self.tokenizer.construction_ids.start :] = outputs[rarest].mean(0)

    @property
    def _each(self) -> int:
        return self.recipe.ablation.scored_tokens // len(self.heldout)


def _halves(dataset: Dataset, name: str, folder: Path) -> list[Dataset]:
    """By works, or within a lone work by documents."""
    works = [identity.partition("#")[0] for identity in dataset["id"]]
    sides = {work: number % 2 for number, work in enumerate(dict.fromkeys(works))}
    if len(works) < 2:
        raise CorpusError(f"{folder} holds out too little of {name} for two sets. Annotate with a larger --heldout.")
    own = [sides[work] if len(sides) > 1 else 2 * row // len(works) for row, work in enumerate(works)]
    return [dataset.select([row for row, side in enumerate(own) if side == wanted]) for wanted in (0, 1)]


class _Stopwatch(TrainerCallback):
    """Notes beside each held-out score the time in steps so far. On a CPU that is core time, which load skews less."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._clock = time.process_time if args.device.type == "cpu" else time.perf_counter
        self._seconds = max((entry.get("seconds", 0) for entry in state.log_history), default=0)

    def on_step_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._began = self._clock()

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._seconds += self._clock() - self._began
        control.should_evaluate |= state.global_step == state.max_steps
        if control.should_save and not control.should_evaluate:
            state.log_history.append({"step": state.global_step, "seconds": self._seconds})

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        state.log_history[-1]["seconds"] = self._seconds
