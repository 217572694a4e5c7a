"""Defines the callbacks that watch a run: one stops it safely, and one shows its progress."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

import torch
from transformers import TrainerCallback

from coelm.errors import TrainingError
from coelm.progress import log, progress_bar


class SafeStopCallback(TrainerCallback):
    """Makes all processes save at the same step and stop after SIGTERM or Ctrl-C. A NaN stops them without saving.

    It catches those signals only inside its `with` block.
    """

    def __init__(self) -> None:
        self.signal = 0
        """The number of the signal that stopped the run, or 0 if none did."""
        self.loss = torch.zeros(())
        """The sum of this step's losses, which the trainer adds to."""
        self._received = 0
        """The number of the last signal that this process received, or 0."""
        self._earlier_handlers: dict[int, Any] = {}
        self.is_active = multiprocessing.RawValue("b", False)
        """Whether the `with` block is running. This value is shared with the data loader's workers."""

    def __enter__(self) -> "SafeStopCallback":
        self.is_active.value = True
        # Python lets only the main thread set a signal's handler.
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                self._earlier_handlers[number] = signal.signal(number, self._receive)
        return self

    def __exit__(self, *error: object) -> None:
        self.is_active.value = False
        for number, handler in self._earlier_handlers.items():
            signal.signal(number, handler)

    def _receive(self, number: int, frame: object) -> None:
        """Note a signal for the end of the step. In a run of one process, a further Ctrl-C stops the run at once."""
        if self._received and number == signal.SIGINT and not torch.distributed.is_initialized():
            raise KeyboardInterrupt
        self._received = number

    def on_step_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Save and stop if any process has received a signal. Raise an error if the training has diverged in any."""
        received, diverged = _max_over_processes([self._received, not self.loss.isfinite()], args.device)
        self.loss = torch.zeros(())
        if received and state.global_step < state.max_steps:
            self.signal = received
            control.should_save = True
            control.should_training_stop = True
        if control.should_save and not diverged:
            # A finite loss can have an infinite gradient, so the weights are checked too before they are saved.
            weights_are_finite = all(shard.isfinite().all() for shard in _local_shards(model))
            (diverged,) = _max_over_processes([not weights_are_finite], args.device)
        if diverged:
            raise TrainingError(
                f"The loss or the weights are NaN or infinite at step {state.global_step}. Earlier checkpoints are "
                f"kept in {args.output_dir}. Train again with a lower --learning-rate."
            )


def start_loader_worker(safe_stop_is_active: Any, seed_worker: Callable[[int], None], number: int) -> None:
    """Seed a data loader's worker, and let it outlive the signals that ask the run to save and stop.

    torchrun, Slurm and Ctrl-C signal the workers too, and a worker's death would end the run before it has saved.
    """

    def exit_after_training(signal_number: int, frame: object) -> None:
        if not safe_stop_is_active.value:
            os._exit(0)

    signal.signal(signal.SIGTERM, exit_after_training)
    signal.signal(signal.SIGINT, exit_after_training)
    seed_worker(number)


def _local_shards(model: Any) -> list[torch.Tensor]:
    """Return the part of each parameter that this process holds. Without FSDP, that is the whole parameter."""
    return [weights.to_local() if hasattr(weights, "to_local") else weights for weights in model.parameters()]


def _max_over_processes(values: list[int], device: torch.device) -> list[int]:
    """Return the largest that each of the values is in any process. All processes must call this together."""
    largest = torch.tensor(values, dtype=torch.int64, device=device)
    if torch.distributed.is_initialized():
        torch.distributed.all_reduce(largest, torch.distributed.ReduceOp.MAX)
    return largest.tolist()


class ProgressReporter(TrainerCallback):
    """Shows a progress bar and the held-out scores on standard error. Trainer's own reporter uses standard output."""

    def on_train_begin(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        is_main_process = state.is_world_process_zero
        if args.fsdp and is_main_process:
            held = sum(shard.numel() for shard in _local_shards(model))
            total = sum(parameter.numel() for parameter in model.parameters())
            log.info(f"Each process holds {held / total:.0%} of the parameters")
        self._bar = progress_bar(
            "training", total=state.max_steps, initial=state.global_step, unit=" steps", disable=not is_main_process
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **kwargs: Any) -> None:
        if "loss" in logs:
            shown = {name: f"{logs[name]:.2f}" for name in ("loss", "p_s", "p_a") if name in logs}
            self._bar.set_postfix(shown, refresh=False)

        scores = []
        for name, value in logs.items():
            if name.startswith("eval_"):
                measure = name.removeprefix("eval_").replace("_", " ")
                scores.append(f"{value:.3f} {measure}")
        if scores and state.is_world_process_zero:
            log.info(f"Step {state.global_step:,} of {state.max_steps:,}: {', '.join(scores)} on a held-out sample")

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._bar.close()
