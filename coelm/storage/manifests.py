"""Reads and writes manifests. A manifest names the format of a folder that coelm wrote, and that format's version."""

import json
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.storage.outputs import write_text

MANIFEST = "coelm.json"
FORMAT_VERSIONS = {
    "ablation": 1,
    "annotated": 2,
    "documents": 1,
    "evaluation": 1,
    "inventory": 1,
    "model": 1,
    "pairs": 1,
    "recipe": 1,
    "run": 1,
    "tagger": 1,
    "work": 1,
}
"""The version of each format that this release writes. It reads all earlier versions too."""


def check_version(kind: str, version: object, place: object) -> None:
    """Refuse a version of the format `kind` that a later release wrote. `place` names the file in the error."""
    if not str(version).isdecimal():
        raise StorageError(f"{place} has the format_version {version}. Restore it: it must be a whole number.")
    if int(str(version)) > FORMAT_VERSIONS[kind]:
        raise StorageError(
            f"{place} has version {version} of the {kind} format, and this coelm reads up to version "
            f"{FORMAT_VERSIONS[kind]}. Upgrade coelm."
        )


def write_manifest(folder: Path, kind: str, **contents: Any) -> None:
    """Write the manifest of a folder in the format `kind`, with `contents` as its other fields."""
    manifest = {"format": kind, "format_version": FORMAT_VERSIONS[kind], **contents}
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")


def read_manifest(folder: Path, *kinds: str) -> dict[str, Any]:
    """Return a folder's manifest. Refuse the folder unless it is in one of the formats `kinds`."""
    wanted = " or ".join(kinds)
    path = folder / MANIFEST
    if not path.is_file():
        problem = f"has no {MANIFEST}" if folder.exists() else "does not exist"
        raise StorageError(f"{folder} {problem}. Name the {wanted} folder that coelm wrote.")
    try:
        manifest = json.loads(path.read_text(encoding="utf-8-sig"))
        kind = manifest["format"]
        version = manifest["format_version"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise StorageError(f"{path} is damaged ({error}). Restore it, or make the folder again.") from None
    if kind not in kinds:
        raise StorageError(f"{folder} holds coelm's {kind} format. Name a folder in the {wanted} format.")
    check_version(kind, version, path)
    return manifest
