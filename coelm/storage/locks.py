"""Gives an output one writer at a time. The system holds the lock, so it ends with its process, even after a kill."""

import os
import shlex
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.storage.locations import beside, can_make

_HELD: set[tuple[int, int, Path]] = set()
"""The process, the thread and the path of each lock that is held. A thread may take its own lock again."""


@contextmanager
def one_writer(output: Path, seconds: float = 0) -> Iterator[None]:
    """Hold an output during the block. If another writer still has it after so many seconds, refuse and name it."""
    lock_path = beside(output, "lock")
    holder = (os.getpid(), threading.get_ident(), lock_path)
    if holder in _HELD:
        yield
        return
    lock = _acquire(output, seconds)
    _HELD.add(holder)
    try:
        command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
        description = f"process {os.getpid()} on {socket.gethostname()} ({command[:200]})"
        beside(output, "writer").write_text(description, encoding="utf-8", errors="replace")
        yield
    finally:
        _HELD.discard(holder)
        beside(output, "writer").unlink(missing_ok=True)
        with suppress(OSError):  # Windows can't remove an open file, and there filelock removes it.
            lock_path.unlink()
        lock.release()


@contextmanager
def holding(output: Path) -> Iterator[None]:
    """Hold a command's output during the block. Refuse one inside a folder that another command is writing."""
    # Where no lock can be put beside the output, the command's own checks say what is wrong, if anything is.
    if not can_make(output.resolve().parent):
        yield
        return
    for folder in output.resolve().parents[:-1]:
        if beside(folder, "lock").exists():
            with one_writer(folder):
                pass
    with one_writer(output):
        yield


def _acquire(output: Path, seconds: float) -> Any:
    from filelock import FileLock, Timeout

    lock = FileLock(beside(output, "lock"))
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        writer = "another process"
        with suppress(OSError):
            writer = beside(output, "writer").read_text(encoding="utf-8") or writer
        raise StorageError(f"{output} is being written by {writer}. Wait for it, or name another output.") from None
    return lock
