"""Gives a finished run more steps, and saves a run at chosen steps."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from coelm.errors import StorageError
from coelm.progress import log
from coelm.storage import MANIFEST, read_manifest, write_manifest
from coelm.storage.jobs import job_changes, stored_form
from coelm.trainer import checkpoints

_LIMITS = ("training.max_steps ", "training.num_train_epochs ", "data.max_tokens ", "data.max_words ")


def reopen_for_more_steps(folder: Path, job: dict[str, Any], steps: int) -> None:
    """Let the finished run in a folder go on, if the `job` differs from its own only in asking for more `steps`.

    Its markers keep their pace, so those that have faded don't come back. The rate follows the longer run's schedule.
    """
    manifest = read_manifest(folder, "model") if (folder / MANIFEST).is_file() else {}
    plan = manifest.get("plan")
    if not (plan and manifest.get("finished") and steps > plan["steps"]) or manifest.get("exported"):
        return
    changes = job_changes(manifest["job"], job)
    if not changes or not all(change.startswith(_LIMITS) for change in changes):
        return
    if not checkpoints.latest(folder / "checkpoints"):
        raise StorageError(
            f"{folder} has no checkpoint to go on from. Train into another folder, with --base {folder}."
        )
    log.info(f"{folder} was trained for {plan['steps']:,} steps, and goes on to {steps:,}")
    longer = stored_form(job) | {"muon": manifest["job"].get("muon")}
    write_manifest(folder, "model", job=longer, first_pacing={"t_w": plan["t_w"], "t_s": plan["t_s"]})


class SavingAt(TrainerCallback):
    """Has a checkpoint saved at each of some steps, and at the last."""

    def __init__(self, steps: Iterable[int]) -> None:
        self._steps = set(steps)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if state.global_step in (*self._steps, state.max_steps):
            control.should_save = True
