"""Trainer, with the logs of reassembly and held-out bits per byte."""

import time
from typing import Any

import torch

from coelm.evaluation.bits_per_byte import PlainText, bits_per_byte
from coelm.trainer.callback import CurriculumCallback
from coelm.trainer.resumable_trainer import ResumableTrainer


class CoelmTrainer(ResumableTrainer):
    def __init__(self, model: Any, args: Any, curriculum: CurriculumCallback, heldout: PlainText) -> None:
        self.curriculum, dataset = curriculum, curriculum.dataset
        super().__init__(model, args, dataset, heldout, dataset.tokenizer, [curriculum])
        self._first_marker = dataset.markers.first_id
        self._sums, self._since = torch.zeros(4, device=args.device), time.perf_counter()

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        targets = inputs["labels"][:, 1:]
        loss, outputs = super().compute_loss(model, inputs | {"use_cache": False}, True, num_items_in_batch)
        with torch.no_grad():
            if (losses := outputs.get("token_losses")) is None:  # a base model's: one row at a time, to spare memory
                rows = zip(outputs.logits, targets, strict=True)
                losses = torch.stack(
                    [torch.nn.functional.cross_entropy(row[:-1].float(), ids, reduction="none") for row, ids in rows]
                )
            losses, markers = losses[:, : targets.shape[1]], targets >= self._first_marker
            self._sums += torch.stack(
                [(losses * ~markers).sum(), (~markers).sum(), (losses * markers).sum(), markers.sum()]
            )
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        """A callback would run after the reporters, so our figures are added here."""
        if "loss" in logs:
            word_loss, words, marker_loss, markers = self.accelerator.reduce(self._sums, "sum").tolist()
            now = time.perf_counter()
            logs |= {
                "word_loss": word_loss / words,
                "marker_rate": markers / (words + markers),  # also the share of plain tokens cut off the rows
                "p_s": self.curriculum.p_s,
                "p_a": self.curriculum.p_a,
                "tokens_per_second": (words + markers) / (now - self._since),
            }
            logs |= {"marker_loss": marker_loss / markers} if markers else {}
            self._sums, self._since = torch.zeros_like(self._sums), now
        super().log(logs, start_time)

    def score(self, text: PlainText) -> float:
        return bits_per_byte(self.model, self.processing_class, text, self.train_dataset.block_size)

    def sample_metrics(self) -> dict[str, float]:
        return {"eval_bits_per_byte": self.score(self.eval_dataset)}
