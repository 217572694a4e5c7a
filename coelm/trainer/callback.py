"""Adds the curriculum of markers to any Hugging Face Trainer, as a callback."""

import math
import shlex
import sys
from typing import Any

from transformers import TrainerCallback

from coelm.data.curriculum import Curriculum
from coelm.data.dataset import ReassembledDataset, Schedule
from coelm.data.reassembly import marked_constructions
from coelm.errors import SettingsError, StorageError
from coelm.inventory.inventory import Inventory
from coelm.modeling_coelm import keep_documents_apart
from coelm.models.building import declare_constructions
from coelm.settings import CurriculumSettings
from coelm.settings.checking import check_section
from coelm.storage.migrations.checkpoints import saved_sizes
from coelm.trainer.arguments import refuse_data_parallel


def global_batch(args: Any) -> int:
    """Return how many rows all processes together read in one optimizer step, given the `TrainingArguments`."""
    # With split_batches, the processes divide one batch among them.
    batches_at_once = 1 if args.accelerator_config.split_batches else args.world_size
    return args.train_batch_size * args.gradient_accumulation_steps * batches_at_once


class CurriculumCallback(TrainerCallback):
    """Makes a `ReassembledDataset` insert construction markers at the pace of the curriculum (CoELM, §3.4).

    Pass it as `Trainer(callbacks=[...])`, with the same `dataset` that the Trainer trains on. It tells the dataset the
    run's length and batch size, has the Trainer read the rows in order, and keeps markers out of the model's
    generation. `pacing` takes these keywords, whose defaults are the paper's:

    - `t_w` is the step at which markers begin to appear, and `t_s` the step at which the two probabilities below
      reach their end values. A number below 1 is a share of the run.
    - `p_s_start` and `p_s_end` are the probability of a marker at those two steps.
    - `p_a_start` and `p_a_end` say which constructions get markers at those two steps. The probability is multiplied
      by `p_a` for a construction of tags alone, and by 1 - `p_a` for one with a fixed word.
    - `shuffle_markers` shuffles the markers within each row, as a control.
    - `scatter_markers` puts them in random places, as another.
    - `marked` is or names a part of the inventory, and only its constructions get markers.
    - `marker_share` makes markers this share of the tokens, at each step at which `p_s` is above 0.

    A second `ReassembledDataset` can be the Trainer's `eval_dataset`. It then gives rows without markers.

    During training, the attributes `p_s` and `p_a` hold the current step's values.
    """

    def __init__(self, dataset: ReassembledDataset, **pacing: Any) -> None:
        self.dataset = dataset
        marked = pacing.pop("marked") if isinstance(pacing.get("marked"), Inventory) else None
        self.settings = CurriculumSettings(**check_section(CurriculumSettings, pacing))
        self.marked = marked_constructions(dataset.tokenizer, marked or self.settings.marked)
        """For each construction, whether it may get markers."""
        self._chance = dataset.chance_for(self.settings.marker_share, self.marked) if self.settings.marker_share else 0
        self.p_s = 0.0
        self.p_a = self.settings.p_a_start

    def schedule(self, args: Any) -> Schedule:
        """Return the curriculum, the global batch and the data's seed for a run with the `TrainingArguments` `args`."""
        batch = global_batch(args)
        if args.max_steps > 0:
            steps = args.max_steps
        else:
            steps = math.ceil(args.num_train_epochs * self.dataset.rows_in_an_epoch / batch)
        seed = args.seed if args.data_seed is None else args.data_seed
        return Schedule(Curriculum(self.settings, steps), batch, seed, self.marked, self._chance)

    def on_init_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Give the dataset its schedule, and prepare the arguments and the model. Trainer calls this as it is built."""
        # Values pushed onto the dataset later would reach loader workers late or never. So the dataset learns
        # the whole schedule now, before the loader is built, and rows are read in order.
        if args.ignore_data_skip or args.auto_find_batch_size or not args.dataloader_in_order:
            raise SettingsError(
                "A row's index says which step it is for. Leave ignore_data_skip, auto_find_batch_size and "
                "dataloader_in_order at their defaults."
            )
        if args.bf16 or args.fp16:
            refuse_data_parallel(args, shlex.join(sys.argv))
        self._schedule = self.schedule(args)
        self.dataset.schedule = self._schedule
        self.dataset._keep_the_others_for_evaluation()
        args.max_steps = self._schedule.curriculum.steps
        args.train_sampling_strategy = "sequential"
        args.remove_unused_columns = False
        declare_constructions(model, self.dataset.tokenizer)
        _keep_documents_apart_in(model)

    def on_train_begin(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Keep packed documents apart, and refuse to resume with another global batch or amount of text.

        Trainer calls this before the first step.
        """
        if self.dataset.schedule is None:
            raise SettingsError("CurriculumCallback came too late. Pass it in Trainer(callbacks=[...]).")
        _keep_documents_apart_in(model)  # With `model_init`, Trainer has built another model by now.
        # Trainer turns the cache off, and would save the model that way. Packed rows never use it anyway.
        model.config.use_cache = True

        current = {"global batch": global_batch(args), "number of tokens": sum(map(len, self.dataset.rings))}
        # Trainer saves this mapping with each checkpoint, so a resumed run finds the earlier values in it.
        saved = saved_sizes(state.stateful_callbacks, current)
        for name, value in current.items():
            if saved[name] != value:
                raise StorageError(
                    f"The checkpoint's {name} was {saved[name]:,} and is now {value:,}. Restore it to resume."
                )

    def on_step_begin(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Update `p_s` and `p_a` for the log, and note them in the model. Trainer calls this before each step."""
        self.p_s, self.p_a = self._schedule.curriculum.at(state.global_step)
        model.config.marker_chances = self.settings.chances(self.p_s, self.p_a)

    def on_train_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Leave the model with its key-value cache turned on. Trainer calls this after the last step."""
        model.config.use_cache = True


def _keep_documents_apart_in(model: Any) -> None:
    """Make a model of any architecture keep the documents in a row apart, as our own model does by itself."""
    if model.config.model_type != "coelm" and _before_forward not in model._forward_pre_hooks.values():
        model.register_forward_pre_hook(_before_forward, with_kwargs=True)


def _before_forward(model: Any, args: Any, inputs: dict[str, Any]) -> Any:
    """Return a model's arguments, with the documents in each row kept apart. This is a forward pre-hook."""
    return args, keep_documents_apart(model.config, inputs)
