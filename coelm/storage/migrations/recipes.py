"""Says under which settings the work in an output folder began, where today's defaults would give others."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coelm.storage.locations import beside
from coelm.storage.manifests import FORMAT_VERSIONS, MANIFEST, read_manifest

FIRST_RELEASE = "0.1.0"
"""The family of the recipes as release 0.1.0 had them, with AdamW. They never change."""

_SCHEDULE = ("lr_scheduler_type", "lr_scheduler_kwargs")


def began_under_first_recipes(output: Path) -> bool:
    """Return whether the folder of a model, a run or an ablation holds work that began under those recipes."""
    for manifest in _manifests(output, *output.glob("runs/*")):
        if manifest["format"] == "run" and int(manifest["format_version"]) == 1:
            return True
        # A model's manifest gets today's version when training ends, but its job stays as it was first written.
        # That release had no setting zero_projections, and every later recipe names its optimizer.
        job = manifest.get("job", {})
        is_old = "zero_projections" not in job.get("model", {}) or "optim" not in job.get("training", {})
        if manifest["format"] == "model" and is_old:
            return True
    return False


def began_before_0_3(output: Path) -> bool:
    """Return whether an earlier release began the run in a folder. Its `coelm demo` had the recipe `demo`."""
    return any("readers" not in manifest.get("job", {}) for manifest in _manifests(output))


def began_without_trees(output: Path) -> bool:
    """Return whether the folder of an inventory or a run holds an induction, stopped or finished, of sequences."""
    for job in _jobs(output):
        if "induction" in job:
            return not job["induction"].get("trees")
    return False


def began_as_english(output: Path) -> bool:
    """Return whether a folder's induction or annotation used the English parser. Up to 0.2.0, any language got that."""
    for job in _jobs(output):
        if tagger := job.get("induction", job).get("tagger"):
            return bool(tagger == "builtin")
    return False


def began_with(output: Path, training: dict[str, Any], max_tokens: int | None) -> bool:
    """Return whether a run in a folder has these limits and this rate.

    Up to 0.2.0, a recipe's limits held beside the user's, and its rate held for a base model.
    """
    for manifest in _manifests(output, output / "model", *output.glob("runs/*")):
        job = manifest.get("job", {})
        if "training" in job and "max_words" not in job.get("data", {"max_words": None}):
            # An ablation sets each run's steps and rate itself, and can't have begun otherwise.
            names = (
                ("num_train_epochs",) if "scored_tokens" in job else ("num_train_epochs", "max_steps", "learning_rate")
            )
            stored = [job["data"].get("max_tokens"), *map(job["training"].get, names)]
            given = [max_tokens, *map(training.get, names)]
            return [value and float(value) for value in stored] == [value and float(value) for value in given]
    return False


def with_stored_schedule(training: dict[str, Any], output: Path) -> dict[str, Any]:
    """Return training settings that give half of a schedule, completed as the run in a folder has them.

    Up to release 0.2.0, a schedule's type brought its floor along, and a floor its type.
    """
    kind, floor = map(training.get, _SCHEDULE)
    for manifest in _manifests(output, output / "model", *output.glob("runs/*")):
        stored = manifest.get("job", {}).get("training", {})
        stored_kind, stored_floor = map(stored.get, _SCHEDULE)
        lacks_floor = floor is None and kind == stored_kind
        lacks_type = floor == stored_floor and kind == "linear"
        if stored_floor and (lacks_floor or lacks_type):
            return training | {name: stored[name] for name in _SCHEDULE}
    return training


def _jobs(output: Path) -> Iterator[dict[str, Any]]:
    """Yield the job of a folder and of its inventory, whether that is finished or was stopped."""
    inventories = (output, output / "inventory")
    for manifest in _manifests(*inventories, *(beside(folder, "work") for folder in inventories)):
        yield (manifest.get("about") or manifest).get("job", {})


def _manifests(*folders: Path) -> Iterator[dict[str, Any]]:
    return (read_manifest(folder, *FORMAT_VERSIONS) for folder in folders if (folder / MANIFEST).is_file())
