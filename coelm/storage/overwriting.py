"""Checks, before any work begins, that writing an output can succeed and will destroy nothing."""

from collections.abc import Iterable
from pathlib import Path

from coelm.errors import SettingsError, StorageError
from coelm.storage.locations import beside, can_make, nearest_existing
from coelm.storage.manifests import MANIFEST


def check_writable(folder: Path, overwrite: bool = False) -> None:
    """Refuse an output folder that can't be made, or that holds something which would be lost.

    Even with `overwrite`, only a folder that coelm wrote may be replaced.
    """
    nearest = nearest_existing(folder)
    if not can_make(folder):
        raise StorageError(f"Can't write {folder}: {nearest} is not a writable folder. Name another place.")
    if nearest != folder or not any(folder.iterdir()):
        return
    if not (folder / MANIFEST).is_file():
        raise StorageError(f"{folder} holds files that coelm did not write. Name a new or empty folder.")
    if not overwrite:
        raise StorageError(f"{folder} holds earlier work. Name another folder, or pass --overwrite.")


def check_new_file(path: Path, overwrite: bool = False) -> None:
    """Refuse an output file that can't be made, or that exists already unless `overwrite` allows that."""
    if path.is_dir():
        raise StorageError(f"{path} exists. Name a new file.")
    if path.exists() and not overwrite:
        raise StorageError(f"{path} exists. Name a new file, or pass --overwrite.")
    check_writable(beside(path, "new"))


def check_inputs_survive(inputs: Iterable[str | Path], output: Path) -> None:
    """Refuse to overwrite an output that is one of the inputs, or that holds one."""
    for source in inputs:
        if Path(source).exists() and Path(source).resolve().is_relative_to(output.resolve()):
            raise SettingsError(f"--overwrite would delete the input {source}. Name another output than {output}.")
