"""Tells whether release 0.1.0 began the training in a folder, which must then go on under that release's recipes."""

from pathlib import Path

from coelm.storage.manifests import FORMAT_VERSIONS, MANIFEST, read_manifest


def began_under_first_recipes(folder: Path) -> bool:
    """Return whether the folder of a model, a run or an ablation holds work that began under those recipes."""
    places = (folder, *folder.glob("runs/*"))
    return any(_is_from_first_recipes(place) for place in places if (place / MANIFEST).is_file())


def _is_from_first_recipes(folder: Path) -> bool:
    manifest = read_manifest(folder, *FORMAT_VERSIONS)
    if manifest["format"] == "run":
        return int(manifest["format_version"]) == 1
    if manifest["format"] == "model":
        # A model's manifest gets today's version when training ends, but its job stays as it was first written.
        # That release had no setting zero_projections, and every later recipe names its optimizer.
        job = manifest.get("job", {})
        return "zero_projections" not in job.get("model", {}) or "optim" not in job.get("training", {})
    return False
