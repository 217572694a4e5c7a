"""Writes outputs so that nothing of the user's is lost: no input, and no file that they have put beside ours."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coelm.errors import SettingsError, StorageError
from coelm.storage.locations import beside, can_make, nearest_existing
from coelm.storage.locks import holding, one_writer
from coelm.storage.manifests import MANIFEST
from coelm.storage.outputs import atomic, remove
from coelm.storage.own_files import files_in, foreign_files, may_write, own_files


@contextmanager
def writing(output: Path, inputs: Iterable[str | Path]) -> Iterator[None]:
    """Hold an output during the block. Refuse one that is among the inputs, or that holds one."""
    check_inputs_survive(output, inputs)
    with holding(output):
        yield


def check_inputs_survive(output: Path, inputs: Iterable[str | Path]) -> None:
    for source in map(Path, inputs):
        places = (source.resolve(), source.parent.resolve() / source.name) if source.exists() else ()
        if any(place.is_relative_to(output.resolve()) for place in places):
            raise SettingsError(f"Writing {output} could delete the input {source}. Name another output.")


def check_writable(folder: Path, kind: str, overwrite: bool = False) -> None:
    """Refuse an output folder of some format if it can't be made, or holds something that would be lost.

    Even with `overwrite`, only the files that coelm wrote may be replaced.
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
    for name in foreign_files(folder):
        if may_write(kind, name):
            raise _in_the_way(folder / name)


def check_new_file(path: Path, overwrite: bool = False) -> None:
    """Refuse an output file that can't be made, or that exists already unless `overwrite` allows that."""
    if path.is_dir():
        raise StorageError(f"{path} exists. Name a new file.")
    if path.exists() and not overwrite:
        raise StorageError(f"{path} exists. Name a new file, or pass --overwrite.")
    check_writable(beside(path, "new"), "")


def clear(folder: Path, part: str = "") -> None:
    """Delete what a folder's manifest accounts for, but not that manifest. A `part` is the one subfolder to clear."""
    delete(folder, [name for name in own_files(folder) if name != MANIFEST and name.startswith(part and f"{part}/")])


def delete(folder: Path, names: Iterable[str]) -> None:
    """Delete some files in a folder, and the subfolders that are then empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a hidden path at which the caller writes a folder with a manifest, which then takes the output's place.

    If the user has put files in the output, it is not replaced as a whole, and those stay where they are.
    """
    with one_writer(folder):
        draft = beside(folder, "new")
        remove(draft)  # A killed process may have left one.
        try:
            folder.resolve().parent.mkdir(parents=True, exist_ok=True)
            yield draft
            foreign = foreign_files(folder) if folder.is_dir() else []
            for name in set(foreign).intersection(files_in(draft)):
                raise _in_the_way(folder / name)
            if foreign:
                clear(folder)
                move_in(draft, folder, last=MANIFEST)
            else:
                with atomic(folder) as whole:
                    draft.rename(whole)
        finally:
            remove(draft)


@contextmanager
def new_files_in(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder whose files then move into `folder`. Other files that are there stay."""
    draft = beside(folder, "draft")
    remove(draft)  # A killed process may have left one.
    try:
        yield draft
        move_in(draft, folder, last="")
    finally:
        remove(draft)


def move_in(draft: Path, folder: Path, last: str) -> None:
    """Move the files of a draft into a folder one by one, and end with the one without which the others are no use."""
    for name in sorted(files_in(draft), key=last.__eq__):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    remove(draft)


def _in_the_way(path: Path) -> StorageError:
    return StorageError(f"{path} is not coelm's, and is in the way of a new file. Move it, or name another output.")
