"""Defines the Trainer for language models that learn from text with markers."""

import sys
import time
from collections.abc import Sequence
from typing import Any

import torch

from coelm.evaluation.bits_per_byte import PlainText, bits_per_byte, sample_text
from coelm.trainer.callback import CurriculumCallback
from coelm.trainer.resumable_trainer import ResumableTrainer


class CoelmTrainer(ResumableTrainer):
    """Trains on the curriculum's dataset, and logs the losses of plain tokens and of markers separately.

    It evaluates the model by its bits per byte on `eval_dataset`, which is a `PlainText`, an annotated dataset that
    still has its column `text`, or a dict of either.
    """

    def __init__(
        self, model: Any, args: Any, curriculum: CurriculumCallback, eval_dataset: Any, callbacks: Sequence[Any] = ()
    ) -> None:
        self.curriculum = curriculum
        dataset = curriculum.dataset
        super().__init__(model, args, dataset, eval_dataset, dataset.tokenizer, [curriculum, *callbacks])
        self._first_marker = dataset.markers.first_id
        self._totals = torch.zeros(4, device=args.device)
        """The plain tokens' summed loss and their number since the last log, and then the same two for markers."""
        self._last_log_time = time.perf_counter()

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        """Return the batch's loss as Trainer does, and add its tokens' losses to the totals for the next log."""
        targets = inputs["labels"][:, 1:]
        loss, outputs = super().compute_loss(
            model, inputs | {"use_cache": False}, return_outputs=True, num_items_in_batch=num_items_in_batch
        )
        with torch.no_grad():
            losses = _token_losses(outputs, targets)
            is_marker = targets >= self._first_marker
            is_plain = ~is_marker
            self._totals += torch.stack(
                [(losses * is_plain).sum(), is_plain.sum(), (losses * is_marker).sum(), is_marker.sum()]
            )
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        """Log as Trainer does, and add the figures on markers and on speed to each log of the training loss."""
        # A callback could not add them, since it would run after the reporters.
        if "loss" in logs:
            plain_loss, plain_tokens, marker_loss, markers = self.accelerator.reduce(self._totals, "sum").tolist()
            tokens = plain_tokens + markers
            now = time.perf_counter()
            logs |= {
                "word_loss": plain_loss / plain_tokens,
                # Each marker pushes a plain token off its row, so this is also the share of the text that is cut off.
                "marker_rate": markers / tokens,
                "p_s": self.curriculum.p_s,
                "p_a": self.curriculum.p_a,
                "tokens_per_second": tokens / (now - self._last_log_time),
            }
            if markers:
                logs["marker_loss"] = marker_loss / markers
            self._totals = torch.zeros_like(self._totals)
            self._last_log_time = now
        super().log(logs, start_time)

    def score(self, text: PlainText) -> float:
        """Return the model's bits per byte on a text, which it reads in windows as long as its training rows."""
        return bits_per_byte(self.model_for_scoring(), self.processing_class, text, self.train_dataset.block_size)

    def sample_metrics(self, sample: Any) -> dict[str, float]:
        text = sample if isinstance(sample, PlainText) else sample_text([sample], sys.maxsize)
        return {"bits_per_byte": self.score(text)}


def _token_losses(outputs: Any, targets: torch.Tensor) -> torch.Tensor:
    """Return the loss of each target token, in the shape of `targets`, which is (rows, block size - 1)."""
    losses = outputs.get("token_losses")
    if losses is None:
        # A base model of another architecture gives only logits. They are taken a row at a time, to spare memory.
        rows = []
        for logits, ids in zip(outputs.logits, targets, strict=True):
            rows.append(torch.nn.functional.cross_entropy(logits[:-1].float(), ids, reduction="none"))
        losses = torch.stack(rows)
    return losses[:, : targets.shape[1]]
