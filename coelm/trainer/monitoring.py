"""Callbacks that watch a run: one stops it safely, and one shows its progress."""

import signal
import threading
from typing import Any

import torch
from transformers import TrainerCallback

from coelm.errors import TrainingError
from coelm.progress import bar, log


class SafeStopCallback(TrainerCallback):
    """After SIGTERM or Ctrl-C, all processes save at the same step and stop. A NaN stops them without saving."""

    def __init__(self) -> None:
        self.signal = 0
        """The signal that stopped the run, if one did."""
        self.loss = torch.zeros(())
        """The sum of this step's losses, which the trainer adds to."""
        self._received = 0
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> "SafeStopCallback":
        if threading.current_thread() is threading.main_thread():
            self._handlers = {n: signal.signal(n, self._receive) for n in (signal.SIGTERM, signal.SIGINT)}
        return self

    def __exit__(self, *error: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _receive(self, number: int, frame: object) -> None:
        if self._received and number == signal.SIGINT and not torch.distributed.is_initialized():
            raise KeyboardInterrupt
        self._received = number

    def on_step_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        received, broken = _anywhere([self._received, not self.loss.isfinite()], args.device)
        self.loss = torch.zeros(())
        if received and state.global_step < state.max_steps:
            self.signal, control.should_save, control.should_training_stop = received, True, True
        if control.should_save and not broken:  # a finite loss can have an infinite gradient
            (broken,) = _anywhere([not all(shard.isfinite().all() for shard in _shards(model))], args.device)
        if broken:
            raise TrainingError(
                f"The loss or the weights are NaN or infinite at step {state.global_step}. Earlier checkpoints are "
                f"kept in {args.output_dir}. Train again with a lower --learning-rate."
            )


def _shards(model: Any) -> list[torch.Tensor]:
    """What this process holds of each parameter."""
    return [p.to_local() if hasattr(p, "to_local") else p for p in model.parameters()]


def _anywhere(flags: list[int], device: torch.device) -> list[int]:
    """The largest value of each flag over the processes."""
    values = torch.tensor(flags, dtype=torch.int64, device=device)
    if torch.distributed.is_initialized():
        torch.distributed.all_reduce(values, torch.distributed.ReduceOp.MAX)
    return values.tolist()


class ProgressReporter(TrainerCallback):
    """On standard error. Trainer's own prints its logs to standard output."""

    def on_train_begin(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        hidden = not state.is_world_process_zero
        if args.fsdp and not hidden:
            share = sum(shard.numel() for shard in _shards(model)) / sum(p.numel() for p in model.parameters())
            log.info(f"Each process holds {share:.0%} of the parameters")
        self._bar = bar("training", total=state.max_steps, initial=state.global_step, unit=" steps", disable=hidden)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **kwargs: Any) -> None:
        if "loss" in logs:
            shown = {name: f"{logs[name]:.2f}" for name in ("loss", "p_s", "p_a") if name in logs}
            self._bar.set_postfix(shown, refresh=False)
        scores = [f"{logs[name]:.3f} {name[5:].replace('_', ' ')}" for name in logs if name.startswith("eval_")]
        if scores and state.is_world_process_zero:
            log.info(f"Step {state.global_step:,} of {state.max_steps:,}: {', '.join(scores)} on a held-out sample")

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._bar.close()
