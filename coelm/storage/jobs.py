"""Lets long work resume. A job is a mapping of all the inputs and settings that decide the work's result.

A job names a tagger, a tokenizer or a base model as the user did. Its entry `versions` holds digests of their contents.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.progress import log
from coelm.storage.manifests import MANIFEST, read_manifest, write_manifest
from coelm.storage.migrations.jobs import in_todays_form
from coelm.storage.overwriting import check_writable, clear


def claim(folder: Path, kind: str, job: dict[str, Any], overwrite: bool = False) -> dict[str, Any]:
    """Take a folder of the format `kind` for a job, and return the folder's manifest.

    The same job finds its folder as it left it. Another job is refused, with an error that says what differs.
    With `overwrite`, what we wrote there is deleted instead.
    """
    if (folder / MANIFEST).is_file() and not overwrite:
        manifest = read_manifest(folder, kind)
        if changes := job_changes(manifest.get("job", {}), job):
            raise StorageError(
                f"{folder} holds other work: {'; '.join(changes[:3])}. Name another folder, or pass --overwrite."
            )
        return manifest

    check_writable(folder, kind, overwrite)
    clear(folder)
    write_manifest(folder, kind, job=stored_form(job))
    return read_manifest(folder, kind)


def claim_scratch(folder: Path, job: dict[str, Any]) -> None:
    """Take a hidden folder in which a job keeps its finished stages. What another job left there is deleted."""
    changes = job_changes(read_manifest(folder, "work").get("job", {}), job) if (folder / MANIFEST).is_file() else []
    if changes:
        cause = "the tagger has changed" if all("tagger was" in change for change in changes) else changes[0]
        log.warning(f"The stages that were finished before the stop are done again, since {cause}.")
    claim(folder, "work", job, overwrite=bool(changes))


def job_changes(earlier: dict[str, Any], job: dict[str, Any]) -> list[str]:
    """Return a phrase for each way in which a job differs from an `earlier` one that was read from a manifest."""
    return list(_differences(in_todays_form(earlier, job), stored_form(job)))


def stored_form(job: dict[str, Any]) -> dict[str, Any]:
    """Return a job as a manifest holds it."""
    return json.loads(json.dumps(job, default=asdict))


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Yield a phrase for each value that differs between two nested mappings."""
    if isinstance(old, dict) and isinstance(new, dict):
        # Work is stored under each corpus's number, and weights follow the corpora's order.
        if name.endswith("corpora") and old.keys() == new.keys() and list(old) != list(new):
            yield f"the order of the corpora was {', '.join(old)} and is now {', '.join(new)}"
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new:
        yield f"{name} was {old} and is now {new}"
