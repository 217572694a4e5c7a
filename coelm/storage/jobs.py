"""Lets long work resume. A job is a mapping of all the inputs and settings that decide the work's result."""

import json
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.storage.manifests import MANIFEST, read_manifest, write_manifest
from coelm.storage.outputs import remove
from coelm.storage.overwriting import check_writable


def claim(folder: Path, kind: str, job: dict[str, Any], overwrite: bool = False) -> dict[str, Any]:
    """Take a folder of the format `kind` for a job, and return the folder's manifest.

    The same job finds its folder as it left it. Another job is refused, with an error that says what differs.
    With `overwrite`, the folder is emptied instead.
    """
    stored_form = json.loads(json.dumps(job, default=asdict))
    if (folder / MANIFEST).is_file() and not overwrite:
        manifest = read_manifest(folder, kind)
        earlier = _with_new_defaults(manifest.get("job", {}), job)
        if changes := list(_differences(earlier, stored_form)):
            raise StorageError(
                f"{folder} holds other work: {'; '.join(changes[:3])}. Name another folder, or pass --overwrite."
            )
        return manifest

    check_writable(folder, overwrite)
    if folder.exists():
        for path in folder.iterdir():
            remove(path)
    write_manifest(folder, kind, job=stored_form)
    return read_manifest(folder, kind)


def _with_new_defaults(earlier: dict[str, Any], job: dict[str, Any]) -> dict[str, Any]:
    """Return the earlier job, with a default for each setting that its release did not have yet."""
    completed = dict(earlier)
    for name, section in job.items():
        if is_dataclass(section) and not isinstance(section, type):
            defaults = asdict(type(section)())
            completed[name] = defaults | earlier.get(name, {})
    return completed


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Yield a phrase for each value that differs between two nested mappings."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new:
        yield f"{name} was {old} and is now {new}"
