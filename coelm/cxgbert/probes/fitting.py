"""Trains and runs the model of every probe and task. It pads less than Trainer does, which on a CPU saves a third."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from coelm.induction.descent import descend
from coelm.modeling_coelm import IGNORED
from coelm.progress import progress_bar
from coelm.settings import FittingSettings

Example = Mapping[str, Any]
"""The arguments of a model's `forward` for one row, without the dimension of the batch."""

_TARGET_NAMES = ("labels", "start_positions", "end_positions")
"""The arguments that hold the right answers. A model that is given them returns its loss."""

# A micro-batch has at most this many tokens, padding included, unless a single example is longer.
_MICRO_BATCH_TOKENS_ON_CPU = 640
_MICRO_BATCH_TOKENS_ON_ACCELERATOR = 16_384

# These are the defaults of torch's Adam.
_ADAM_BETA_1 = 0.9
_ADAM_BETA_2 = 0.999


def on_device(model: Any) -> Any:
    """Move the model to the accelerator if there is one, and return it."""
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def fit(
    model: Any, examples: Sequence[Example], settings: FittingSettings, dev_score: Callable[[], float] | None = None
) -> None:
    """Train the model in place, with Adam and a learning rate that warms up and then falls linearly.

    If `dev_score` is given, it is called after each epoch, and the model ends with the weights that scored highest.
    """
    steps = settings.epochs * math.ceil(len(examples) / settings.batch_size)
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
    best_score = -math.inf
    best_weights = None

    def batches() -> Iterator[list[Example]]:
        """Yield each epoch's batches in a new order. When an epoch's last step is taken, score the model."""
        nonlocal best_score, best_weights
        for _ in range(settings.epochs):
            model.train()
            for indices in torch.randperm(len(examples)).split(settings.batch_size):
                yield [examples[index] for index in indices.tolist()]
            if dev_score:
                score = dev_score()
                if score > best_score:
                    best_score = score
                    best_weights = deepcopy(model.state_dict())

    factor = partial(rate_factor, steps=steps, settings=settings)
    descend(model, optimizer, batches(), partial(_add_gradients, model), steps=steps, rate_factor=factor)
    if best_weights:
        model.load_state_dict(best_weights)


def rate_factor(step: int, steps: int, settings: FittingSettings) -> float:
    """Return what the learning rate is multiplied by at a step, which counts from 0, in a run of `steps`."""
    warmup_steps = int(settings.warmup * steps)
    factor = (step + 1) / warmup_steps if step < warmup_steps else 1 - step / steps
    if settings.bias_correction:
        return factor
    # torch's Adam always corrects the bias of its moments, and BERT's does not. So the rate undoes the correction.
    return factor * (1 - _ADAM_BETA_1 ** (step + 1)) / math.sqrt(1 - _ADAM_BETA_2 ** (step + 1))


@torch.no_grad()
def predict(
    model: Any, examples: Sequence[Example], read: Callable[[Any], torch.Tensor] = lambda output: output["logits"]
) -> list[torch.Tensor]:
    """Run the model on the examples without their targets, and return a tensor on the CPU for each, in their order.

    `read` takes the model's output for a batch, and returns a tensor with a row for each example: by default the
    logits. A row that is a sequence may have padding at its end.
    """
    model.eval()
    results: dict[int, torch.Tensor] = {}
    with progress_bar("scoring", total=len(examples), unit=" rows") as progress:
        for indices, batch in _micro_batches(model, examples):
            inputs = {name: value for name, value in batch.items() if name not in _TARGET_NAMES}
            rows = read(model(**inputs)).cpu()
            results.update(zip(indices, rows, strict=True))
            progress.update(len(indices))
    return [results[index] for index in range(len(examples))]


def _add_gradients(model: Any, examples: Sequence[Example]) -> float:
    """Add the gradients of one batch's mean loss to the model, and return that loss."""
    batches = [batch for _, batch in _micro_batches(model, examples)]
    counts = [_count_targets(batch) for batch in batches]
    total = 0.0
    for batch, count in zip(batches, counts, strict=True):
        if count:
            # The model returns a mean, so each micro-batch is weighted by its share of the targets.
            loss = model(**batch)["loss"] * (count / sum(counts))
            loss.backward()
            total += loss.item()
    return total


def _count_targets(batch: dict[str, torch.Tensor]) -> int:
    """Return the number of targets that the model's loss on this batch is the mean of."""
    targets = next(batch[name] for name in _TARGET_NAMES if name in batch)
    return int((targets != IGNORED).sum())


def _micro_batches(model: Any, examples: Sequence[Example]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Yield (indices, padded batch) for groups of examples of about one length, so that little padding is needed.

    The batches are on the model's device, and the longest examples come first.
    """
    device = next(model.parameters()).device
    max_tokens = _MICRO_BATCH_TOKENS_ON_CPU if device.type == "cpu" else _MICRO_BATCH_TOKENS_ON_ACCELERATOR
    # The small heads have no configuration, and their examples have no tokens. Such an example counts as one token.
    config = getattr(model, "config", None)
    padding = {"input_ids": getattr(config, "pad_token_id", 0), "labels": IGNORED}
    lengths = [len(example["attention_mask"]) if "attention_mask" in example else 1 for example in examples]

    order = sorted(range(len(examples)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        longest = lengths[order[start]]
        indices = order[start : start + max(1, max_tokens // longest)]
        batch = {}
        for name in examples[0]:
            values = [torch.as_tensor(examples[index][name]) for index in indices]
            batch[name] = _stack_padded(values, padding.get(name, 0)).to(device)
        yield indices, batch
        start += len(indices)


def _stack_padded(values: list[torch.Tensor], padding: int) -> torch.Tensor:
    """Return the values stacked along a new first dimension. Sequences are padded at their ends to one length."""
    if values[0].ndim == 0:
        return torch.stack(values)
    return pad_sequence(values, batch_first=True, padding_value=padding)
