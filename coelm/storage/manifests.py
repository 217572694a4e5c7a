"""Reads and writes manifests. A manifest names the format of a folder that coelm wrote, and that format's version."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.storage.digests import file_checksum
from coelm.storage.outputs import write_text

MANIFEST = "coelm.json"
FORMAT_VERSIONS = {
    "ablation": 1,
    "annotated": 3,
    "app": 1,
    "documents": 2,
    "entries": 2,
    "evaluation": 3,
    "filtered": 2,
    "index": 2,
    "inventory": 3,
    "model": 2,
    "pairs": 2,
    "recipe": 1,
    "run": 2,
    "tagger": 3,
    "tasks": 1,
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
    manifest = {"format": kind, "format_version": None, **contents} | {"format_version": FORMAT_VERSIONS[kind]}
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


def checksums(folder: Path, *patterns: str) -> dict[str, int]:
    """Return the checksum of each file that matches a pattern, by its path in the folder, for a manifest."""
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): file_checksum(path) for path in paths}


def check_files(folder: Path, manifest: Mapping[str, Any]) -> None:
    """Refuse a folder if a file differs from the manifest's `checksums`. Version 1 of each format has none."""
    recorded = manifest.get("checksums", {})
    if not isinstance(recorded, dict):
        raise StorageError(f"{folder / MANIFEST} is damaged. Restore it, or make the folder again.")
    for name, checksum in recorded.items():
        path = folder / name
        if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_file():
            raise StorageError(f"{path} is missing. Restore it, or make the folder again.")
        status = path.stat()
        if _remembered_checksum(path.resolve(), status.st_size, status.st_ctime_ns) != checksum:
            raise StorageError(
                f"{path} was cut short or changed. Restore it. If you changed it yourself, delete its line under "
                f'"checksums" in {folder / MANIFEST}.'
            )


@cache
def _remembered_checksum(path: Path, size: int, changed: int) -> int:
    """Return a file's checksum. One command may check a large model several times, and reads it only once."""
    return file_checksum(path)
