"""Defines a Trainer that can be stopped at any moment and resumed exactly."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from safetensors import SafetensorError
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict, set_model_state_dict
from transformers import PrinterCallback, ProgressCallback, Trainer, default_data_collator

from coelm.errors import SettingsError, TrainingError, first_line
from coelm.models.portability import make_portable
from coelm.trainer import checkpoints
from coelm.trainer.callback import global_batch
from coelm.trainer.monitoring import ProgressReporter, SafeStopCallback, start_loader_worker
from coelm.trainer.optimizer import MuonWithAdamW


class ResumableTrainer(Trainer):
    """A Trainer that marks its whole checkpoints, stops safely, and never falls back from FSDP to DDP.

    It trains on the dataset `train`. A subclass defines `sample_metrics`, which scores `sample` during the run.
    """

    control: Any
    optimizer: Any

    def __init__(
        self, model: Any, args: Any, train: Any, sample: Any, tokenizer: Any, callbacks: Sequence[Any] = ()
    ) -> None:
        self.safe_stop = SafeStopCallback()
        """Call `train` inside `with trainer.safe_stop`, so that a signal saves the run before it stops."""
        self._model_class = type(model)
        self.plain_class = type(model)
        """The class as which the model is saved."""
        super().__init__(
            model,
            args,
            # A padding collator would add a mask, which would let a base model look across documents.
            data_collator=default_data_collator,
            train_dataset=train,
            eval_dataset=sample,
            processing_class=tokenizer,
            callbacks=[*callbacks, self.safe_stop, ProgressReporter()],
        )
        self.remove_callback(PrinterCallback)
        self.remove_callback(ProgressCallback)

    def sample_metrics(self, sample: Any) -> dict[str, float]:
        """Return the model's scores on held-out data, by their names.

        Every process must score the whole sample, since a sharded model needs all processes to gather its weights.
        """
        raise NotImplementedError

    def get_train_dataloader(self) -> Any:
        """Return Trainer's data loader, with workers that go on until the run has saved after a signal."""
        loader: Any = super().get_train_dataloader()
        inner = loader.base_dataloader
        inner.worker_init_fn = partial(start_loader_worker, self.safe_stop.is_active, inner.worker_init_fn)
        return loader

    def create_accelerator_and_postprocess(self) -> None:
        """Set up accelerate as Trainer does, and make sure that a run which asks for FSDP gets it or is refused."""
        super().create_accelerator_and_postprocess()
        state = self.accelerator.state
        if not self.args.fsdp or state.distributed_type == DistributedType.FSDP:
            return
        if state.distributed_type != DistributedType.MULTI_CPU:
            raise SettingsError(
                "fsdp needs several processes. Launch with torchrun or accelerate launch, or leave it out."
            )
        # On a CPU accelerate would quietly give DDP.
        state.distributed_type = DistributedType.FSDP
        PartialState().distributed_type = DistributedType.FSDP
        state.fsdp_plugin = FullyShardedDataParallelPlugin(**self.args.fsdp_plugin_args)
        self.is_fsdp_enabled = True

    def create_optimizer(self, model: Any = None) -> Any:
        """Return Muon if the arguments ask for it, and otherwise Trainer's own optimizer."""
        if self.optimizer is None and getattr(self.args, "uses_muon", False):
            tokens_per_step = global_batch(self.args) * getattr(self.train_dataset, "block_size", 1)
            self.optimizer = MuonWithAdamW(self.model, self.args, tokens_per_step)
        return super().create_optimizer(model)

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        """Return a batch's loss as Trainer does, and pass it on to the check for NaN."""
        loss = super().training_step(*args, **kwargs)
        self.safe_stop.loss = self.safe_stop.loss + loss
        return loss

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Log and return `sample_metrics` for `eval_dataset`, or else for the trainer's own.

        Of a dict of datasets, each is scored under its name. `ignore_keys` has no effect.
        """
        given = self.eval_dataset if eval_dataset is None else eval_dataset
        samples = {f"{name}_": sample for name, sample in given.items()} if isinstance(given, dict) else {"": given}
        metrics = {}
        for name, sample in samples.items():
            for measure, score in self.sample_metrics(sample).items():
                metrics[f"{metric_key_prefix}_{name}{measure}"] = score
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Save the whole model as its `plain_class`, with the tokenizer. Every process must call this.

        Trainer's own method won't do: FSDP swaps the model's class, and with sharded state Trainer writes nothing.
        """
        state = self.accelerator.get_state_dict(self.model) if self.is_fsdp_enabled else self.model.state_dict()
        if not self.args.should_save:
            return
        copy = self._unwrapped(self.plain_class, state)
        if copy.can_generate():
            copy.generation_config = self.model.generation_config
            copy.config.use_cache = True

        folder = output_dir or self.args.output_dir
        copy.save_pretrained(folder)
        self.processing_class.save_pretrained(folder)
        make_portable(Path(folder))

    def model_for_scoring(self) -> Any:
        """Return the model as it is now, in fp32 and without training's wrappers. Every process must call this.

        Mixed precision is built into the trained model's `forward`, or into its FSDP shards, and would change scores.
        The copy shares the model's weights, except under FSDP, where each process gathers them all.
        """
        state = get_model_state_dict(self.model, options=StateDictOptions(full_state_dict=self.is_fsdp_enabled))
        copy = self._unwrapped(self._model_class, state)
        # Buffers such as the rotary frequencies are not part of the state.
        for (name, _), buffer in zip(copy.named_buffers(), self.model.buffers(), strict=True):
            owner, _, attribute = name.rpartition(".")
            setattr(copy.get_submodule(owner), attribute, buffer)
        return copy.float().eval()

    def _unwrapped(self, model_class: Any, state: dict[str, Any]) -> Any:
        """Return a model of this class around these weights, which are not copied."""
        config = deepcopy(self.model.config)
        if "flash" in config._attn_implementation:  # flash-attn has no fp32.
            config._attn_implementation = "sdpa"
        # Building the model leaves the run's random numbers as they were.
        with torch.device("meta"), torch.random.fork_rng(devices=[]):
            model = model_class(config)
        # torch.compile puts a prefix before each name.
        weights = {name.removeprefix("_orig_mod."): tensor for name, tensor in state.items()}
        model.load_state_dict(weights, assign=True)
        model.tie_weights()
        return model

    def _load_best_model(self) -> None:
        """Give the model the weights of the best checkpoint, also if it is compiled or sharded."""
        best = Path(self.args.output_dir) / f"checkpoint-{self.state.best_global_step}"
        state = self.plain_class.from_pretrained(best, dtype=torch.float32).state_dict()
        set_model_state_dict(self.model, state, options=StateDictOptions(full_state_dict=self.is_fsdp_enabled))

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        """Save a checkpoint, mark it as whole, and only then remove the older ones beyond `save_total_limit`."""
        folder = Path(self.args.output_dir)
        keep = self.args.save_total_limit
        self.args.save_total_limit = None  # Trainer would remove old checkpoints before the new one is marked.
        try:
            super()._save_checkpoint(model, trial)
            self.accelerator.wait_for_everyone()
            if self.args.should_save:
                checkpoints.mark_whole(folder / f"checkpoint-{self.state.global_step}")
                checkpoints.prune(folder, keep, self.state.best_model_checkpoint)
        except (OSError, RuntimeError, SafetensorError) as error:  # torch.save reports a full disk as a RuntimeError.
            checkpoints.prune(folder)
            raise TrainingError(
                f"Can't save step {self.state.global_step} in {folder} ({first_line(error)}). Earlier checkpoints "
                "are kept. Free some space, and run the same command again."
            ) from None
        finally:
            self.args.save_total_limit = keep
