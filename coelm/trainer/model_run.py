"""A run of training that ends in a model's folder, and goes on where it stopped."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from transformers import set_seed

from coelm.errors import Stopped
from coelm.hub_cards.publishing import check_access, publish
from coelm.progress import log
from coelm.settings import Recipe
from coelm.storage import claim, read_manifest, remove, write_manifest
from coelm.trainer import checkpoints
from coelm.trainer.arguments import training_arguments


class ModelRun(ABC):
    """Everything is loaded and checked before anything is written."""

    def __init__(self, folder: Path, recipe: Recipe, trust_remote_code: bool) -> None:
        self.folder, self.recipe, self.trust_remote_code = folder, recipe, trust_remote_code
        self.args = training_arguments(recipe, folder / "checkpoints")
        # Trainer would push its folder of checkpoints, under a card of its own. We push the finished model.
        self.push, self.args.push_to_hub = self.args.push_to_hub, False

    @abstractmethod
    def job(self) -> dict[str, Any]:
        """What a resumed run must share with its checkpoint."""

    @abstractmethod
    def new_model(self) -> Any: ...

    @abstractmethod
    def trainer(self, model: Any) -> Any: ...

    @abstractmethod
    def results(self, trainer: Any) -> dict[str, Any]:
        """For the manifest. Every process takes part."""

    @abstractmethod
    def add_files(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Beside the weights and the tokenizer."""

    def run(self, overwrite: bool = False) -> dict[str, Any]:
        """Train, or go on training, and return the model's manifest."""
        args, pushes = self.args, self.push and self.args.process_index == 0
        if pushes:
            check_access(args.hub_token)
        manifest = self._train(overwrite)
        if pushes:
            log.info(publish(self.folder, args.hub_model_id or self.folder.name, args.hub_private_repo, args.hub_token))
        return manifest

    def _train(self, overwrite: bool) -> dict[str, Any]:
        set_seed(self.args.seed)
        model, first = self.new_model(), self.args.process_index == 0
        with self.args.main_process_first(local=False):
            manifest = (
                claim(self.folder, "model", self.job(), overwrite) if first else read_manifest(self.folder, "model")
            )
            if first:
                checkpoints.prune(Path(self.args.output_dir))
        if manifest.get("finished"):
            log.info(f"{self.folder} is already trained")
            return manifest

        trainer, resumed = self.trainer(model), checkpoints.latest(Path(self.args.output_dir))
        if resumed and first:
            log.info(f"Going on from {resumed.name}")
        with trainer.guard:
            trainer.train(resume_from_checkpoint=resumed and str(resumed))
        if trainer.guard.signal:
            raise Stopped(trainer.guard.signal, f"Saved step {trainer.state.global_step}. The same command resumes.")

        manifest |= self.results(trainer) | {"log": trainer.state.log_history, "finished": True}
        draft = self.folder / ".draft"
        trainer.save_model(str(draft))
        if first:
            self.add_files(draft, manifest)
            self._finish(draft, manifest)
        trainer.accelerator.wait_for_everyone()
        return manifest

    def _finish(self, draft: Path, manifest: dict[str, Any]) -> None:
        """The checkpoints are in the folder too, so files move in one by one. Nothing loads before config.json."""
        for path in sorted(draft.iterdir(), key=lambda path: path.name == "config.json"):
            remove(self.folder / path.name)
            path.rename(self.folder / path.name)
        draft.rmdir()
        write_manifest(self.folder, "model", **manifest)
