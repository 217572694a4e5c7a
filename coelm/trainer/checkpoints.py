"""Tells whole checkpoints from partial ones. A checkpoint gets a file as a mark once all of it is on disk.

The mark lists the checksums of the other files. Release 0.1.0 left it empty.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from coelm.errors import StorageError
from coelm.storage import checksums, remove, write_text
from coelm.storage.overwriting import delete
from coelm.storage.own_files import CHECKPOINT, files_in

_MARK = "complete"


def latest(folder: Path) -> Path | None:
    """Return the last whole checkpoint in the folder, or None if it has none.

    Trainer's own search would take a partial checkpoint, and resume wrongly without a word.
    """
    whole = whole_checkpoints(folder)
    return whole[-1] if whole else None


def mark_whole(checkpoint: Path) -> None:
    """Flush all of a checkpoint's files to disk, and then mark it as whole."""
    for path in checkpoint.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
    write_text(checkpoint / _MARK, json.dumps(checksums(checkpoint, "**/*")))


def check_unchanged(checkpoint: Path) -> None:
    """Refuse a checkpoint in which a file has changed since it was marked as whole."""
    found = checksums(checkpoint, "**/*")
    try:
        recorded = json.loads((checkpoint / _MARK).read_bytes() or "{}")
    except ValueError:
        recorded = {_MARK: None}
    for name, checksum in recorded.items():
        if found.get(name) != checksum:
            raise StorageError(
                f"{checkpoint / name} was cut short or changed. Restore it, or delete {checkpoint} to go on from the "
                "checkpoint before it."
            )


def prune(folder: Path, keep: int | None = None, best: str | None = None) -> None:
    """Remove the folder's partial checkpoints. With `keep`, also remove all whole ones but the last `keep`.

    The checkpoint at the path `best` stays in any case.
    """
    whole = whole_checkpoints(folder)
    kept = whole[-keep:] if keep else whole
    kept += [path for path in whole if best and path.name == Path(best).name]
    for path in set(_all_checkpoints(folder)) - set(kept):
        remove(path / _MARK)  # The mark goes first, so that a half-removed checkpoint never counts as whole.
        delete(folder, (f"{path.name}/{name}" for name in files_in(path) if re.fullmatch(CHECKPOINT, name)))
        with suppress(OSError):
            path.rmdir()


def _all_checkpoints(folder: Path) -> list[Path]:
    """Return the folder's checkpoints, whole or partial, in the order of their steps."""
    steps = {}
    for path in folder.glob("checkpoint-*"):
        step = path.name.removeprefix("checkpoint-")
        if step.isdigit():
            steps[path] = int(step)
    return sorted(steps, key=lambda path: steps[path])


def whole_checkpoints(folder: Path) -> list[Path]:
    """Return the folder's whole checkpoints, in the order of their steps."""
    return [path for path in _all_checkpoints(folder) if (path / _MARK).exists()]
