"""The training loop for small networks: induction's estimator, and CxGBERT's probes and fine-tuning.

Language models train through `trainer.ResumableTrainer` instead, which adds checkpoints and several processes.
"""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

import torch

from coelm.errors import TrainingError
from coelm.progress import progress_bar

Batch = TypeVar("Batch")


def descend(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Iterable[Batch],
    add_gradients: Callable[[Batch], float],
    *,
    steps: int,
    rate_factor: Callable[[int], float],
    description: str = "training",
    advice: str = "Train again with a lower --learning-rate.",
) -> None:
    """Take one step of gradient descent for each batch, with the gradient clipped to a norm of 1.

    `add_gradients` runs the forward and backward pass of a batch, and returns its loss. `rate_factor` says, for
    a step that counts from 0, what the optimizer's learning rate is multiplied by. `steps` and `description` are
    for the progress bar. A loss that is not finite raises an error that ends with `advice`.
    """
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, rate_factor)
    with progress_bar(description, total=steps, unit=" steps") as progress:
        for batch in batches:
            loss = add_gradients(batch)
            if not math.isfinite(loss):
                raise TrainingError(f"The loss is NaN or infinite. {advice}")
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            progress.set_postfix(loss=f"{loss:.2f}", refresh=False)
            progress.update()
