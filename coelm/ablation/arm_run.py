"""Trains one arm of an ablation with one seed."""

import time
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset
from transformers import TrainerCallback

from coelm.ablation.diagnosis import Row, held_out_rows, inside_and_outside, use_of_markers
from coelm.errors import CorpusError
from coelm.evaluation.bits_per_byte import PlainText, sample_text
from coelm.trainer.coelm_trainer import CoelmTrainer
from coelm.trainer.training_run import TrainingRun

_PROGRESS_DIVISOR = 8
"""The sample that is scored during a run is this many times smaller than the one that is scored at its end."""


class Halves(NamedTuple):
    """A corpus's held-out text, cut in two so that choosing among runs can't flatter the reported scores."""

    validation: Dataset
    """The half that chooses the learning rate and the best attempt."""
    test: Dataset
    """The half that gives the reported scores."""


class ArmRun(TrainingRun):
    """A training run that is timed, and is scored separately on a validation half and a test half of held-out text."""

    can_be_launched = False

    def trainer(self, model: Any) -> CoelmTrainer:
        """Return a trainer that also logs the time spent."""
        trainer = super().trainer(model)
        trainer.add_callback(_Stopwatch())
        if self.recipe.curriculum.has_markers:
            trainer.add_callback(_MarkerProbe(trainer, self._rows))
        return trainer

    def progress_text(self) -> PlainText:
        """Return the small sample of the test halves that is scored during the run."""
        datasets = [halves.test for halves in self.halves.values()]
        return sample_text(datasets, self._tokens_per_corpus // _PROGRESS_DIVISOR)

    def final_texts(self) -> dict[str, PlainText]:
        """Return the sample of each corpus's test half that is scored at the end of the run, by the corpus's name."""
        return {name: sample_text([halves.test], self._tokens_per_corpus) for name, halves in self.halves.items()}

    def results(self, trainer: CoelmTrainer) -> dict[str, Any]:
        """Return a training run's results, and under `choice` the bits per byte on the validation halves."""
        datasets = [halves.validation for halves in self.halves.values()]
        validation_text = sample_text(datasets, self._tokens_per_corpus)
        results = super().results(trainer) | {"choice": trainer.score(validation_text)}
        why = inside_and_outside(trainer.model_for_scoring(), self.tokenizer, self._rows)
        probed = (entry["markers"] for entry in trainer.state.log_history if "markers" in entry)
        return results | {"why": why | next(probed, {})}

    @cached_property
    def _rows(self) -> list[Row]:
        """Some of the test text, in rows that are short enough to take a marker before every token."""
        return list(held_out_rows([halves.test for halves in self.halves.values()], self.recipe.data.block_size // 2))

    def job(self) -> dict[str, Any]:
        settings = self.recipe.ablation
        return super().job() | {"scored_tokens": settings.scored_tokens, "same_softmax": settings.same_softmax or None}

    @property
    def has_plain_softmax(self) -> bool:
        return not (self.recipe.curriculum.has_markers or self.recipe.ablation.same_softmax)

    @cached_property
    def halves(self) -> dict[str, Halves]:
        """The halves of each corpus's held-out text, by the corpus's name."""
        return {name: _split_in_halves(dataset, name, self.corpora[0].folder) for name, dataset in self.heldout.items()}

    @property
    def _tokens_per_corpus(self) -> int:
        """About how many tokens each corpus gives to a final score."""
        return self.recipe.ablation.scored_tokens // len(self.heldout)


def _split_in_halves(dataset: Dataset, name: str, folder: Path) -> Halves:
    """Return the halves of a corpus's held-out documents. Its `name` and `folder` serve only for the error.

    A work, such as a book, is all documents whose ids agree before the "#". The works go to the two halves in turn.
    If there is only one work, it is cut in the middle.
    """
    works = [document_id.partition("#")[0] for document_id in dataset["id"]]
    if len(works) < 2:
        raise CorpusError(f"{folder} holds out too little of {name} for two sets. Annotate with a larger --heldout.")

    distinct_works = list(dict.fromkeys(works))
    if len(distinct_works) > 1:
        test_works = set(distinct_works[1::2])
        in_test = [work in test_works for work in works]
    else:
        in_test = [row >= len(works) / 2 for row in range(len(works))]
    validation_rows = [row for row in range(len(works)) if not in_test[row]]
    test_rows = [row for row in range(len(works)) if in_test[row]]
    return Halves(dataset.select(validation_rows), dataset.select(test_rows))


class _Stopwatch(TrainerCallback):
    """Logs the seconds spent in training steps so far beside each held-out score, and has the last step scored."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        # On a CPU we count the process's core time, which other work on the machine skews less.
        self._clock = time.process_time if args.device.type == "cpu" else time.perf_counter
        # A resumed run counts on from the time in its checkpoint's log.
        self._seconds = max((entry.get("seconds", 0) for entry in state.log_history), default=0)

    def on_step_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._step_began = self._clock()

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._seconds += self._clock() - self._step_began
        if state.global_step == state.max_steps:
            control.should_evaluate = True
        if control.should_save and not control.should_evaluate:
            # No score will log the time at this step, and a run that resumes from here needs it.
            state.log_history.append({"step": state.global_step, "seconds": self._seconds})

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        state.log_history[-1]["seconds"] = self._seconds


class _MarkerProbe(TrainerCallback):
    """Logs what the model makes of markers while it has them: halfway through their fading, or at the end."""

    def __init__(self, trainer: CoelmTrainer, rows: list[Row]) -> None:
        self._trainer = trainer
        self._rows = rows

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        trainer, callback = self._trainer, self._trainer.curriculum
        pacing = callback.schedule(args).curriculum
        due = state.max_steps if callback.settings.p_s_end else max(1, (pacing.t_w + pacing.t_s) // 2)
        if state.global_step == min(due, state.max_steps):
            p_a = 0.5 if callback.settings.marker_share else callback.p_a
            figures = use_of_markers(
                trainer.model_for_scoring(), trainer.processing_class, self._rows, p_a, callback.marked
            )
            state.log_history.append({"step": state.global_step, "markers": figures})
