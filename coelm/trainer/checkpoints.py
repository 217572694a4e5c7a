"""Checkpoints that are known to be whole: each gets a mark after its last file is on disk."""

import os
from pathlib import Path

from coelm.storage import remove

_MARK = "complete"


def _all(folder: Path) -> list[Path]:
    numbered = [path for path in folder.glob("checkpoint-*") if path.name.removeprefix("checkpoint-").isdigit()]
    return sorted(numbered, key=lambda path: int(path.name.removeprefix("checkpoint-")))


def latest(folder: Path) -> Path | None:
    """The last whole checkpoint. Trainer would take a partial one, and resume wrongly without a word."""
    return next((path for path in reversed(_all(folder)) if (path / _MARK).exists()), None)


def mark_whole(checkpoint: Path) -> None:
    for path in checkpoint.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
    (checkpoint / _MARK).touch()


def prune(folder: Path, keep: int | None = None) -> None:
    """Remove partial checkpoints, and whole ones but the last `keep`."""
    whole = [path for path in _all(folder) if (path / _MARK).exists()]
    for path in set(_all(folder)) - set(whole[-(keep or 0) :]):
        remove(path / _MARK)
        remove(path)
