"""Keeps the arrays that each chunk of a long job gave, so that a killed job goes on where it was."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from coelm.storage.outputs import atomic

_SECONDS_TO_WAIT = 30


def remembered(folder: Path, key: str, work: Callable[[], Sequence[np.ndarray]]) -> list[np.ndarray]:
    """Return the arrays that `work` gives, which are read from the folder if they were stored there under this key.

    The key must follow from all that the arrays depend on. If they can't be read or stored, only time is lost.
    """
    path = folder / f"{key}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
        return list(stored.values())
    arrays = list(work())
    with suppress(OSError), atomic(path, _SECONDS_TO_WAIT) as draft, draft.open("wb") as file:
        np.savez(file, *arrays)
    return arrays
