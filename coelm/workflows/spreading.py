"""Hands batches of documents to the workers of a datatrove executor, through files in a hidden folder."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coelm.errors import StorageError
from coelm.reading.documents import Document
from coelm.reading.indexed import as_lists, documents_at
from coelm.storage import atomic
from coelm.storage.mapped_arrays import MappedArrays, write_arrays

if TYPE_CHECKING:
    from coelm.data.executors import Executor

Work = Callable[[Path, Sequence[Document]], object]
"""A function that can be pickled. It makes the file at a path from some documents, whole or not at all."""


def spread(executor: "Executor", folder: Path, batches: Iterable[tuple[str, Sequence[Document]]], work: Work) -> bool:
    """Have the workers make a file of each name in a folder. Return False while Slurm's jobs are still to do that."""
    waiting = []
    for name, documents in batches:
        if not (folder / name).exists():
            waiting.append(folder.resolve() / name)
            with atomic(_input_of(waiting[-1])) as draft:
                write_arrays(draft, {}, as_lists(documents), {})
    if waiting:
        executor.each(partial(_do, work), list(dict.fromkeys(waiting)), folder.resolve() / "logs", "parse")
    is_done = all(path.exists() for path in waiting)
    if not is_done and executor.name != "slurm":
        raise StorageError(f"Some of the work failed. Read {folder / 'logs'}, and run the same command again.")
    return is_done


def _input_of(result: Path) -> Path:
    return result.with_name(f"{result.name}.input")


def _do(work: Work, result: Path) -> None:
    if not result.exists():
        stored = MappedArrays(_input_of(result))
        work(result, documents_at(stored, np.arange(len(stored["texts.bounds"]) - 1)))
