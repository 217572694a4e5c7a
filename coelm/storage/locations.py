"""The folders that coelm uses without being told."""

import hashlib
import os
from pathlib import Path

RESOURCES = Path(__file__).parent.parent / "resources"
"""The files that ship with the package: the English parser and inventories, the sample corpus and the recipes."""

_LONGEST_NAME = 240


def cache_folder() -> Path:
    """Return the user's folder for results that can't be stored beside their model. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coelm"


def beside(path: Path, purpose: str) -> Path:
    """Return the hidden path `.NAME.PURPOSE` beside a path. A name that would get too long is replaced by its hash."""
    path = path.resolve()
    name = path.name
    if len(os.fsencode(name)) > _LONGEST_NAME:
        name = hashlib.blake2b(os.fsencode(name), digest_size=8).hexdigest()
    return path.with_name(f".{name}.{purpose}")


def can_make(path: Path) -> bool:
    """Return whether the nearest part of a path that exists is a folder that may be written to."""
    nearest = nearest_existing(path)
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def nearest_existing(path: Path) -> Path:
    return next(candidate for candidate in (path, *path.resolve().parents) if candidate.exists())
