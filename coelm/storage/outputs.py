"""Writes a file or a folder so that it appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from coelm.errors import StorageError, first_line
from coelm.storage.locations import beside
from coelm.storage.locks import one_writer

_SECONDS_FOR_A_SMALL_FILE = 30


@contextmanager
def atomic(target: Path, seconds: float = 0) -> Iterator[Path]:
    """Yield a hidden path beside `target`, at which the caller writes a file or a folder.

    If the block succeeds, what was written takes the target's place. If it fails, the target stays as it was.
    If another writer is at work on the target, this waits for so many seconds, and then refuses.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = beside(target, "draft")
    replaced = beside(target, "old")
    with one_writer(target, seconds):
        remove(draft)  # A killed process may have left one.
        try:
            yield draft
            if target.is_dir():
                # A rename can replace a file, but not a folder that holds something.
                remove(replaced)
                target.rename(replaced)
            draft.replace(target)
            remove(replaced)
        except SafetensorError as error:
            raise StorageError(f"Can't write {target} ({first_line(error)}). Make room, and try again.") from None
        finally:
            remove(draft)


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file that appears only once it is whole."""
    with atomic(path, _SECONDS_FOR_A_SMALL_FILE) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")  # A path may not be Unicode.


def remove(path: Path) -> None:
    """Delete a file or a whole folder, if it exists. A link is deleted without what it points to."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
