"""One training loop for every probe and task. It pads less than Trainer does, which on a CPU saves a third."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from coelm.descent import descend
from coelm.modeling_coelm import IGNORED
from coelm.progress import bar
from coelm.settings import FittingSettings

Example = Mapping[str, Any]
"""A model's arguments, for one row."""

_TARGETS = ("labels", "start_positions", "end_positions")


def on_device(model: Any) -> Any:
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def fit(
    model: Any, examples: Sequence[Example], settings: FittingSettings, judge: Callable[[], float] | None = None
) -> None:
    """Adam at a rate that falls in a line. With a `judge`, the epoch that it scores highest is kept."""
    steps = settings.epochs * math.ceil(len(examples) / settings.batch_size)
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
    best_score = -math.inf
    kept = None

    def batches() -> Iterator[list[Example]]:
        """Yield each epoch's batches in a new order. When an epoch's last step is taken, judge the model."""
        nonlocal best_score, kept
        for _ in range(settings.epochs):
            model.train()
            for numbers in torch.randperm(len(examples)).split(settings.batch_size):
                yield [examples[number] for number in numbers.tolist()]
            if judge and (score := judge()) > best_score:
                best_score = score
                kept = deepcopy(model.state_dict())

    factor = partial(rate_factor, steps=steps, settings=settings)
    descend(model, optimizer, batches(), partial(_add_gradients, model), steps=steps, rate_factor=factor)
    if kept:
        model.load_state_dict(kept)


def rate_factor(step: int, steps: int, settings: FittingSettings) -> float:
    """torch's Adam always corrects its moments' bias, so the rate takes that out again."""
    warm = int(settings.warmup * steps)
    line = (step + 1) / warm if step < warm else 1 - step / steps
    return line if settings.bias_correction else line * (1 - 0.9 ** (step + 1)) / math.sqrt(1 - 0.999 ** (step + 1))


@torch.no_grad()
def predict(
    model: Any, examples: Sequence[Example], read: Callable[[Any], torch.Tensor] = lambda output: output["logits"]
) -> list[torch.Tensor]:
    """What `read` takes from the output, for each example. A sequence may have padding at its end."""
    model.eval()
    found: dict[int, torch.Tensor] = {}
    with bar("scoring", total=len(examples), unit=" rows") as progress:
        for numbers, batch in _pieces(model, examples):
            output = model(**{name: value for name, value in batch.items() if name not in _TARGETS})
            found |= zip(numbers, read(output).cpu(), strict=True)
            progress.update(len(numbers))
    return [found[number] for number in range(len(examples))]


def _add_gradients(model: Any, examples: Sequence[Example]) -> float:
    """Of one batch's mean loss, which it returns."""
    pieces = [batch for _, batch in _pieces(model, examples)]
    counts = [int((next(batch[name] for name in _TARGETS if name in batch) != IGNORED).sum()) for batch in pieces]
    total = 0.0
    for batch, count in zip(pieces, counts, strict=True):
        if count:
            loss = model(**batch)["loss"] * (count / sum(counts))
            loss.backward()
            total += loss.item()
    return total


def _pieces(model: Any, examples: Sequence[Example]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
    """Rows of about one length, padded, after their numbers."""
    device = next(model.parameters()).device
    room = 640 if device.type == "cpu" else 16_384
    padding = {"input_ids": getattr(getattr(model, "config", None), "pad_token_id", 0), "labels": IGNORED}
    lengths = [len(example.get("attention_mask", [1])) for example in examples]
    order, start = sorted(range(len(examples)), key=lambda number: -lengths[number]), 0
    while start < len(order):
        numbers = order[start : start + max(1, room // lengths[order[start]])]
        columns = {name: [torch.as_tensor(examples[n][name]) for n in numbers] for name in examples[0]}
        batch = {
            name: pad_sequence(rows, True, padding.get(name, 0)) if rows[0].ndim else torch.stack(rows)
            for name, rows in columns.items()
        }
        yield numbers, {name: values.to(device) for name, values in batch.items()}
        start += len(numbers)
