"""Holds what all training runs share: claiming a folder, resuming, and saving and publishing the finished model."""

import shlex
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from transformers import set_seed

from coelm.errors import Stopped
from coelm.hub_cards.publishing import check_access, publish
from coelm.models.loading import CHECKED_FILES
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import check_files, checksums, claim, read_manifest, write_manifest
from coelm.storage.overwriting import move_in
from coelm.trainer import checkpoints
from coelm.trainer.arguments import refuse_data_parallel, training_arguments


class ModelRun(ABC):
    """Trains a model into `folder`, and goes on from the last checkpoint there if an earlier run stopped.

    A subclass supplies the model and the data. It loads and checks them in its constructor or in `new_model`, so that
    a mistake shows before anything is written.
    """

    metric = "bits_per_byte"
    """The held-out score by which the best checkpoint is chosen. Lower is better."""
    can_be_launched = True
    """Whether torchrun can share the command that started this run among several processes."""

    def __init__(self, folder: Path, recipe: Recipe, trust_remote_code: bool) -> None:
        self.folder = folder
        self.recipe = recipe
        self.trust_remote_code = trust_remote_code
        self.args = training_arguments(recipe, folder / "checkpoints", self.metric)
        # Trainer would push its folder of checkpoints, under a card of its own. We push the finished model.
        self.push = self.args.push_to_hub
        self.args.push_to_hub = False

    @abstractmethod
    def job(self) -> dict[str, Any]:
        """Return the inputs and settings that a resumed run must share with its checkpoint."""

    @abstractmethod
    def new_model(self) -> Any:
        """Return the model as it is before the first step."""

    @abstractmethod
    def trainer(self, model: Any) -> Any:
        """Return the `ResumableTrainer` that will train the model."""

    @abstractmethod
    def results(self, trainer: Any) -> dict[str, Any]:
        """Return the fields that the manifest gains when training has ended. Every process calls this."""

    @abstractmethod
    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Write any further files into the folder `draft`, which already holds the weights and the tokenizer."""

    def run(self, overwrite: bool = False) -> dict[str, Any]:
        """Train, or go on training, and return the model's manifest. With `overwrite`, start again from nothing."""
        args = self.args
        refuse_data_parallel(args, shlex.join(["-m", "coelm", *sys.argv[1:]]) if self.can_be_launched else None)
        publishes = self.push and self.is_main_process
        if publishes:
            check_access(args.hub_token)
        manifest = self._train(overwrite)
        if publishes:
            repository = args.hub_model_id or self.folder.name
            log.info(publish(self.folder, repository, args.hub_private_repo, args.hub_token))
        return manifest

    @property
    def is_main_process(self) -> bool:
        """Whether this is the one process that writes the folder and the log."""
        return self.args.process_index == 0

    def _train(self, overwrite: bool) -> dict[str, Any]:
        """Train and save the model unless it is finished already, and return its manifest."""
        set_seed(self.args.seed)
        model = self.new_model()
        manifest = self._claim_folder(overwrite)
        if manifest.get("finished"):
            check_files(self.folder, manifest)
            log.info(f"{self.folder} is already trained")
            return manifest

        trainer = self.trainer(model)
        checkpoint = checkpoints.latest(Path(self.args.output_dir))
        if checkpoint and self.is_main_process:
            checkpoints.check_unchanged(checkpoint)
            log.info(f"Going on from {checkpoint.name}")
        with trainer.safe_stop:
            trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
        if signal := trainer.safe_stop.signal:
            raise Stopped(signal, f"Saved step {trainer.state.global_step}. The same command resumes.")

        manifest |= self.results(trainer)
        manifest |= {"log": trainer.state.log_history, "finished": True}
        draft = self.folder / ".draft"
        trainer.save_model(str(draft))
        if self.is_main_process:
            self.add_files(draft, manifest)
            self._finish(draft, manifest)
        trainer.accelerator.wait_for_everyone()
        return manifest

    def _claim_folder(self, overwrite: bool) -> dict[str, Any]:
        """Take the folder for this run, remove any partial checkpoints, and return the folder's manifest."""
        with self.args.main_process_first(local=False):
            if not self.is_main_process:
                return read_manifest(self.folder, "model")
            manifest = claim(self.folder, "model", self.job(), overwrite)
            checkpoints.prune(Path(self.args.output_dir))
            return manifest

    def _finish(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Move the files of `draft` into the model's folder, and then write the manifest."""
        # The folder also holds the checkpoints, so it can't be replaced as a whole. config.json moves last, since
        # no model loads without it.
        move_in(draft, self.folder, last="config.json")
        manifest["checksums"] = checksums(self.folder, *CHECKED_FILES)
        write_manifest(self.folder, "model", **manifest)
