"""Finds what the curriculum saved in a checkpoint of any release."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from coelm.storage.manifests import MANIFEST, read_manifest


def saved_sizes(callback_states: dict[str, Any], current: dict[str, int]) -> dict[str, int]:
    """Return the sizes that a run began with. A new run has none yet, and gets the `current` ones.

    Release 0.1.0 kept them under the callback's name, from which Trainer may try to build the callback anew.
    """
    return callback_states.setdefault("coelm", callback_states.pop("CurriculumCallback", current))


def stored_curriculum(source: str) -> dict[str, Any]:
    """Return the curriculum in a model's manifest, if it has one. Up to 0.2.0, its configuration said nothing of it."""
    from huggingface_hub import hf_hub_download

    folder = Path(source)
    if source and not folder.is_dir():
        with suppress(OSError, ValueError):
            folder = Path(hf_hub_download(source, MANIFEST)).parent
    if not source or not (folder / MANIFEST).is_file():
        return {}
    return dict(read_manifest(folder, "model").get("job", {}).get("curriculum", {}))
