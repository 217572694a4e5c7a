"""The curriculum, for any Trainer."""

import math
from typing import Any

from transformers import TrainerCallback

from coelm.data.curriculum import Curriculum
from coelm.data.dataset import ReassembledDataset, Schedule
from coelm.errors import SettingsError, StorageError
from coelm.settings import CurriculumSettings
from coelm.settings.checking import check_section


def global_batch(args: Any) -> int:
    """Rows in one optimizer step, over all processes."""
    processes = 1 if args.accelerator_config.split_batches else args.world_size
    return args.train_batch_size * args.gradient_accumulation_steps * processes


def declare_constructions(model: Any, tokenizer: Any) -> None:
    """Tell a model of any architecture which ids are constructions, and keep them out of generation."""
    ids, size = tokenizer.construction_ids, model.get_input_embeddings().weight.shape[0]
    if size < ids.stop:
        raise SettingsError(
            f"The model has {size:,} embeddings, and the tokenizer {ids.stop:,} tokens. Build it with "
            "vocab_size=len(tokenizer), or call model.resize_token_embeddings(len(tokenizer))."
        )
    model.config.num_constructions = size - ids.start
    generation = model.generation_config
    generation.suppress_tokens = sorted({*(generation.suppress_tokens or ()), *range(ids.start, size)}) or None
    generation._from_model_config = False


class CurriculumCallback(TrainerCallback):
    """Gives a `ReassembledDataset` the run's length and batch size. `p_s` and `p_a` are the current step's.

    `pacing` takes `t_w` and `t_s`, as steps or as shares of the run, and `p_s_start`, `p_s_end`, `p_a_start`
    and `p_a_end`. The defaults are the paper's.
    """

    def __init__(self, dataset: ReassembledDataset, **pacing: float) -> None:
        self.dataset, self.settings = dataset, CurriculumSettings(**check_section(CurriculumSettings, pacing))
        self.p_s, self.p_a = 0.0, self.settings.p_a_start

    def schedule(self, args: Any) -> Schedule:
        batch = global_batch(args)
        steps = (
            args.max_steps
            if args.max_steps > 0
            else math.ceil(args.num_train_epochs * self.dataset.rows_in_an_epoch / batch)
        )
        return Schedule(
            Curriculum(self.settings, steps), batch, args.seed if args.data_seed is None else args.data_seed
        )

    def on_init_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        # Values pushed onto the dataset later would reach loader workers late or never. So the dataset learns
        # the whole schedule now, before the loader is built, and rows are read in order.
        if args.ignore_data_skip or args.auto_find_batch_size or not args.dataloader_in_order:
            raise SettingsError(
                "A row's index says which step it is for. Leave ignore_data_skip, auto_find_batch_size and "
                "dataloader_in_order at their defaults."
            )
        self.dataset.schedule = self._schedule = self.schedule(args)
        args.max_steps = self._schedule.curriculum.steps
        args.train_sampling_strategy, args.remove_unused_columns = "sequential", False
        declare_constructions(model, self.dataset.tokenizer)

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if self.dataset.schedule is None:
            raise SettingsError("CurriculumCallback came too late. Pass it in Trainer(callbacks=[...]).")
        now = {"global batch": global_batch(args), "number of tokens": sum(map(len, self.dataset.rings))}
        before = state.stateful_callbacks.setdefault(type(self).__name__, now)  # saved with each checkpoint
        for name, value in now.items():
            if before[name] != value:
                raise StorageError(
                    f"The checkpoint's {name} was {before[name]:,} and is now {value:,}. Restore it to resume."
                )

    def on_step_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.p_s, self.p_a = self._schedule.curriculum.at(state.global_step)

    def on_train_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        model.config.use_cache = True  # Trainer turns it off, and would save the model so
