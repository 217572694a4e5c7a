"""Trainer, with checkpoints that are whole, a safe stop, and FSDP that is real."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from safetensors import SafetensorError
from transformers import PrinterCallback, ProgressCallback, Trainer, default_data_collator

from coelm.errors import SettingsError, TrainingError, first_line
from coelm.trainer import checkpoints
from coelm.trainer.monitoring import ProgressReporter, SafeStopCallback


class ResumableTrainer(Trainer):
    control: Any

    def __init__(
        self, model: Any, args: Any, train: Any, sample: Any, tokenizer: Any, callbacks: Sequence[Any] = ()
    ) -> None:
        self.guard, self.plain_class = SafeStopCallback(), type(model)
        super().__init__(
            model,
            args,
            default_data_collator,  # a padding collator's mask would let a base model look across documents
            train_dataset=train,
            eval_dataset=sample,
            processing_class=tokenizer,
            callbacks=[*callbacks, self.guard, ProgressReporter()],
        )
        self.remove_callback(PrinterCallback)
        self.remove_callback(ProgressCallback)

    def sample_metrics(self) -> dict[str, float]:
        """Every process scores all of the sample, since a sharded model needs them all for each batch."""
        raise NotImplementedError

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

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        loss = super().training_step(*args, **kwargs)
        self.guard.loss = self.guard.loss + loss
        return loss

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        metrics = self.sample_metrics()
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """As the plain class. FSDP swaps the model's class, and with sharded state Trainer writes nothing."""
        state = self.accelerator.get_state_dict(self.model) if self.is_fsdp_enabled else self.model.state_dict()
        if not self.args.should_save:
            return
        with torch.device("meta"), torch.random.fork_rng(devices=[]):
            plain = self.plain_class(self.model.config)
        plain.load_state_dict({name.removeprefix("_orig_mod."): tensor for name, tensor in state.items()}, assign=True)
        plain.tie_weights()
        if plain.can_generate():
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
