"""Outputs that appear whole or not at all, and the versioned manifests that describe them."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.settings import Section

RESOURCES = Path(__file__).parent / "resources"
MANIFEST = "coelm.json"
FORMAT_VERSIONS = dict.fromkeys(
    "inventory annotated model evaluation run tagger recipe work documents pairs ablation".split(), 1
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coelm"


def result_key(*facts: Any) -> str:
    """Names a stored result after all that it follows from."""
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=8).hexdigest()


def built_in_recipes(family: str = "") -> dict[str, Path]:
    """CoELM's, or those of another family of models. Each family has its own `default`."""
    return {path.stem: path for path in sorted((RESOURCES / "recipes" / family).glob("*.yaml"))}


def check_version(kind: str, version: object, place: object) -> None:
    """Refuse a format that a later release wrote."""
    if not str(version).isdecimal():
        raise StorageError(f"{place} has the format_version {version}. Restore it: it must be a whole number.")
    if int(str(version)) > FORMAT_VERSIONS[kind]:
        raise StorageError(
            f"{place} has version {version} of the {kind} format, and this coelm reads up to version "
            f"{FORMAT_VERSIONS[kind]}. Upgrade coelm."
        )


def write_manifest(folder: Path, kind: str, **contents: Any) -> None:
    manifest = {"format": kind, "format_version": FORMAT_VERSIONS[kind], **contents}
    with atomic(folder / MANIFEST) as draft:
        draft.write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def read_manifest(folder: Path, *kinds: str) -> dict[str, Any]:
    kind, path = " or ".join(kinds), folder / MANIFEST
    if not path.is_file():
        problem = f"has no {MANIFEST}" if folder.exists() else "does not exist"
        raise StorageError(f"{folder} {problem}. Name the {kind} folder that coelm wrote.")
    try:
        manifest = json.loads(path.read_text(encoding="utf-8-sig"))
        found, version = manifest["format"], manifest["format_version"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise StorageError(f"{path} is damaged ({error}). Restore it, or make the folder again.") from None
    if found not in kinds:
        raise StorageError(f"{folder} holds coelm's {found} format. Name a folder in the {kind} format.")
    check_version(found, version, path)
    return manifest


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """A path to write a file or a folder at. It takes the target's place only if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, old = (target.with_name(f".{target.name}.{state}") for state in ("draft", "old"))
    remove(draft)
    try:
        yield draft
        if target.is_dir():
            remove(old)
            target.rename(old)
        draft.replace(target)
        remove(old)
    finally:
        remove(draft)


def check_writable(folder: Path, overwrite: bool = False) -> None:
    """Refuse an output folder that can't be made, or that holds something which would be lost.

    Even with `overwrite`, only a folder that coelm wrote is replaced.
    """
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise StorageError(f"Can't write {folder}: {nearest} is not a writable folder. Name another place.")
    if nearest != folder or not any(folder.iterdir()):
        return
    if not (folder / MANIFEST).is_file():
        raise StorageError(f"{folder} holds files that coelm did not write. Name a new or empty folder.")
    if not overwrite:
        raise StorageError(f"{folder} holds earlier work. Name another folder, or pass --overwrite.")


def check_new_file(path: Path, overwrite: bool = False) -> None:
    if path.is_dir() or (path.exists() and not overwrite):
        raise StorageError(f"{path} exists. Name a new file{'' if path.is_dir() else ', or pass --overwrite'}.")
    check_writable(path.with_name(f".{path.name}.new"))


def claim(folder: Path, kind: str, job: dict[str, Any], overwrite: bool = False) -> dict[str, Any]:
    """Take a folder for a job that can be resumed, and return its manifest.

    The same job finds its folder as it left it. Another job is refused, with what differs.
    A job may hold sections of settings: one that an earlier release did not store counts as its default.
    """
    defaults = {name: asdict(type(part)()) for name, part in job.items() if isinstance(part, Section)}
    job = json.loads(json.dumps(job, default=asdict))
    if (folder / MANIFEST).is_file() and not overwrite:
        manifest = read_manifest(folder, kind)
        stored = manifest.get("job", {})
        stored = stored | {name: section | stored.get(name, {}) for name, section in defaults.items()}
        if changes := list(_differences(stored, job)):
            raise StorageError(
                f"{folder} holds other work: {'; '.join(changes[:3])}. Name another folder, or pass --overwrite."
            )
        return manifest
    check_writable(folder, overwrite)
    for path in folder.iterdir() if folder.exists() else ():
        remove(path)
    write_manifest(folder, kind, job=job)
    return read_manifest(folder, kind)


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new:
        yield f"{name} was {old} and is now {new}"
