"""Works out which documents an index must hold, from those that it has and the sources that are named now."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

from coelm.errors import CorpusError
from coelm.reading.documents import Document
from coelm.reading.sources import Source, SourceInMemory
from coelm.storage import file_checksum, result_key
from coelm.storage.inputs import InputFile


@dataclass
class IndexedFile:
    """An entry of an index's `contents`. The entries are in the order of the documents."""

    source: str
    """The full path of the file, the folder or the archive that was named, or the id of a Hub dataset."""
    file: str
    checksum: int | None
    documents: int = 0


Part = tuple[IndexedFile, Callable[[], Iterable[Document]]]
"""An entry, and a function that reads its documents."""


def named_parts(sources: Sequence[Source]) -> list[Part]:
    """Return a part for each file of some sources."""
    parts: list[Part] = []
    for source in sources:
        if not source.can_be_read_again:
            source = SourceInMemory(source, source.source)
        if isinstance(source, SourceInMemory):  # Only its contents can tell it from another.
            name = result_key([(each.id, each.text, each.lines, each.metadata) for each in source])
        else:
            name = str(source.path.resolve()) if source.files else source.source
        for file in source.files or [InputFile(source.path)]:
            checksum = file_checksum(file.path) if source.files and file.path.is_file() else None
            entry = IndexedFile(name, str(file.path.resolve()) if source.files else name, checksum)
            parts.append((entry, partial(source.read_file, file)))
    return parts


def stored_parts(contents: Sequence[IndexedFile], documents: Iterator[Document]) -> list[Part]:
    """Return a part for each entry of an index with these documents. Read them in order; some may be left out."""
    position = 0

    def read(start: int, end: int) -> Iterator[Document]:
        nonlocal position
        skipped, position = start - position, end
        return islice(documents, skipped, skipped + end - start)

    ends = accumulate(entry.documents for entry in contents)
    return [(entry, partial(read, end - entry.documents, end)) for entry, end in zip(contents, ends, strict=True)]


def updated(stored: Sequence[Part], named: Sequence[Part]) -> list[Part]:
    """Return the parts of all sources that were ever named, in that order, with each file once.

    A source that is named now is read as it is now. Any other stays as it was indexed, since it may have moved.
    """
    named_sources = dict.fromkeys(entry.source for entry, _ in named)
    named_files = {entry.file: entry.checksum for entry, _ in named}
    known_files = {entry.file for entry, _ in stored}
    new_checksums = {checksum for file, checksum in named_files.items() if file not in known_files} - {None}
    new_places = {_place_in_its_folder(entry): entry for entry, _ in named if entry.file not in known_files}
    moved_sources = {entry.source for entry, _ in stored if entry.checksum in new_checksums}

    def source_of(entry: IndexedFile) -> str:
        """An index of version 1 doesn't say where a file came from, so that is any named source that holds it."""
        holders = (str(path) for path in (Path(entry.file), *Path(entry.file).parents) if str(path) in named_sources)
        return entry.source or next(holders, "")

    def stays(entry: IndexedFile) -> bool:
        if named_files.get(entry.file, entry.checksum) != entry.checksum:
            return False
        if os.path.lexists(entry.source or entry.file):
            return True
        place = _place_in_its_folder(entry)
        namesake = new_places.get(place) if place else None
        if namesake and entry.source not in moved_sources:
            raise CorpusError(
                f"{namesake.file} may be a new version of {entry.file}, which is in the index but is gone. "
                f"If it is another text, rename {namesake.source}. If not, index all your sources with --overwrite."
            )
        return not namesake and entry.checksum not in new_checksums

    by_source: dict[str, list[Part]] = {source: [] for source in named_sources}
    for part in named:
        by_source[part[0].source].append(part)
    parts = []
    for part in stored:
        if (source := source_of(part[0])) in named_sources:
            parts += by_source.pop(source, [])
        elif stays(part[0]):
            parts.append(part)
    parts += [part for own in by_source.values() for part in own]
    first_parts: dict[str, Part] = {}
    for part in parts:
        first_parts.setdefault(part[0].file, part)
    return list(first_parts.values())


def _place_in_its_folder(entry: IndexedFile) -> str:
    """Return a file's path from the name of its source on, or "" if the file was named by itself."""
    is_in_folder = entry.source and entry.source != entry.file
    return entry.file.removeprefix(str(Path(entry.source).parent)).lstrip("/\\") if is_in_folder else ""
