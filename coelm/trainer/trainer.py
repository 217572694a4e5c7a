"""Trainer, with our logs, held-out bits per byte, checkpoints that are whole, and FSDP that is real."""

import time
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from safetensors import SafetensorError
from transformers import PrinterCallback, ProgressCallback, Trainer, default_data_collator

from coelm.errors import SettingsError, TrainingError, first_line
from coelm.evaluation.bits_per_byte import PlainText, bits_per_byte
from coelm.trainer import checkpoints
from coelm.trainer.callback import CurriculumCallback
from coelm.trainer.watch import Guard, Progress


class CoelmTrainer(Trainer):
    control: Any

    def __init__(self, model: Any, args: Any, curriculum: CurriculumCallback, heldout: PlainText) -> None:
        self.curriculum, self.guard, self._plain_class = curriculum, Guard(), type(model)
        dataset = curriculum.dataset
        super().__init__(
            model,
            args,
            default_data_collator,  # a padding collator's mask would let a base model look across documents
            train_dataset=dataset,
            eval_dataset=heldout,
            processing_class=dataset.tokenizer,
            callbacks=[curriculum, self.guard, Progress()],
        )
        self.remove_callback(PrinterCallback)
        self.remove_callback(ProgressCallback)
        self._first_marker = dataset.markers.first_id
        self._sums, self._since = torch.zeros(4, device=args.device), time.perf_counter()

    def create_accelerator_and_postprocess(self) -> None:
        super().create_accelerator_and_postprocess()
        state = self.accelerator.state
        if not self.args.fsdp or state.distributed_type == DistributedType.FSDP:
            return
        if state.distributed_type != DistributedType.MULTI_CPU:
            raise SettingsError(
                "fsdp needs several processes. Launch with torchrun or accelerate launch, or leave it out."
            )
        # On a CPU accelerate would quietly give DDP.
        state.distributed_type = PartialState().distributed_type = DistributedType.FSDP
        state.fsdp_plugin = FullyShardedDataParallelPlugin(**self.args.fsdp_plugin_args)
        self.is_fsdp_enabled = True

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
            self.guard.loss = self.guard.loss + loss.sum()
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
        """Every process scores all of the text, since a sharded model needs them all for each batch."""
        return bits_per_byte(self.model, self.processing_class, text, self.train_dataset.block_size)

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        metrics = {"eval_bits_per_byte": self.score(self.eval_dataset)}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """As the plain class. FSDP swaps the model's class, and with sharded state Trainer writes nothing."""
        state = self.accelerator.get_state_dict(self.model) if self.is_fsdp_enabled else self.model.state_dict()
        if not self.args.should_save:
            return
        with torch.device("meta"), torch.random.fork_rng(devices=[]):
            plain = self._plain_class(self.model.config)
        plain.load_state_dict({name.removeprefix("_orig_mod."): tensor for name, tensor in state.items()}, assign=True)
        plain.tie_weights()
        plain.generation_config, plain.config.use_cache = self.model.generation_config, True
        plain.save_pretrained(output_dir or self.args.output_dir)
        self.processing_class.save_pretrained(output_dir or self.args.output_dir)

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        folder = Path(self.args.output_dir)
        keep, self.args.save_total_limit = (self.args.save_total_limit, None)  # nothing goes until this one is whole
        try:
            super()._save_checkpoint(model, trial)
            self.accelerator.wait_for_everyone()
            if self.args.should_save:
                checkpoints.mark_whole(folder / f"checkpoint-{self.state.global_step}")
                checkpoints.prune(folder, keep)
        except (OSError, RuntimeError, SafetensorError) as error:  # torch.save reports a full disk as a RuntimeError
            checkpoints.prune(folder)
            raise TrainingError(
                f"Can't save step {self.state.global_step} in {folder} ({first_line(error)}). Earlier checkpoints "
                "are kept. Free some space, and run the same command again."
            ) from None
        finally:
            self.args.save_total_limit = keep
