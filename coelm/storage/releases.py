"""Tells whether release 0.1.0 began the training in a folder, which must then go on under that release's recipes."""

from pathlib import Path

from coelm.storage.manifests import FORMAT_VERSIONS, MANIFEST, read_manifest


def began_under_first_recipes(folder: Path) -> bool:
    """Return whether the folder of a model, a run or an ablation holds work that began under those recipes."""
    for place in (folder, folder / "model", *sorted(folder.glob("runs/*")), folder / "annotated"):
        if (place / MANIFEST).is_file():
            manifest = read_manifest(place, *FORMAT_VERSIONS)
            is_first_version = int(manifest["format_version"]) == 1
            if manifest["format"] == "model":
                # Every later recipe names its optimizer.
                return is_first_version or "optim" not in manifest.get("job", {}).get("training", {})
            if manifest["format"] == "annotated":
                return is_first_version
    return False
