"""Reads the documents of a folder from `coelm index`. Its word tables are read by `corpus.index`."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from coelm.errors import CoelmError, StorageError
from coelm.reading.documents import Document, GivenWord
from coelm.storage import MANIFEST, cache_folder, file_checksum, read_manifest, result_key, write_text
from coelm.storage.mapped_arrays import MappedArrays, as_bytes
from coelm.storage.migrations.indexes import open_shard

SHARD_FILES = "shard-*.safetensors"
_DOCUMENTS_AT_ONCE = 64


def is_index(folder: Path) -> bool:
    """Return whether a folder is an index, even a damaged or an unfinished one."""
    if next(folder.glob(SHARD_FILES), None):
        return True
    return (folder / MANIFEST).is_file() and b'"format": "index"' in (folder / MANIFEST).read_bytes()[:100]


class StoredIndex:
    """The folder of an index. Iterating over it reads its documents."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tagger: str = read_index_manifest(folder)["models"]["tagger"]

    def shards(self) -> Iterator[MappedArrays]:
        """Return the shards as they are now. Refuse an index that is unfinished or damaged."""
        manifest = read_index_manifest(self.folder)
        if manifest["unfinished"]:
            raise StorageError(f"The index {self.folder} is unfinished. Run the same coelm index command again.")
        check_shards(self.folder, manifest["checksums"])
        return (open_shard(self.folder / name) for name in manifest["checksums"])

    def __iter__(self) -> Iterator[Document]:
        return documents_in(self.shards())

    def records(self) -> Iterator[Document]:
        """Yield the documents without their texts."""
        for shard in self.shards():
            for id, work, source, metadata in records_at(shard, np.arange(len(shard["sizes"]))):
                yield Document(id, "", work, source, metadata=metadata)


def documents_in(shards: Iterable[MappedArrays]) -> Iterator[Document]:
    """Yield all the documents of some shards."""
    for shard in shards:
        numbers = np.arange(len(shard["sizes"]))
        for start in range(0, len(numbers), _DOCUMENTS_AT_ONCE):
            yield from documents_at(shard, numbers[start : start + _DOCUMENTS_AT_ONCE])


def read_index_manifest(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder, "index")
    has_fields = all(isinstance(manifest.get(name), dict) for name in ("models", "checksums", "unfinished"))
    if (
        not has_fields
        or "tagger" not in manifest["models"]
        or any(Path(name).name != name for name in [*manifest["checksums"], *manifest.get("spare", ())])
    ):
        raise StorageError(f"{folder / MANIFEST} is damaged. Restore it, or make the index again with --overwrite.")
    return manifest


def check_shards(folder: Path, checksums: dict[str, int]) -> None:
    """Refuse an index if a file is missing or has changed.

    To read every file would take longer than most searches. So the cache remembers the size and the times of those
    that passed, and a file is read again only if these change.
    """
    memory = cache_folder() / "indexes" / f"{result_key(str(folder.resolve()))}.txt"
    passed = memory.read_text(errors="replace").splitlines() if memory.is_file() else []
    stamps = []
    for name, checksum in checksums.items():
        path = folder / name
        if not path.is_file():
            raise StorageError(f"{path} is missing. Restore it, or make the index again with --overwrite.")
        status = path.stat()
        stamps.append(f"{name} {checksum} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
        if stamps[-1] not in passed and file_checksum(path) != checksum:
            raise StorageError(f"{path} is damaged. Restore it, or make the index again with --overwrite.")
    if stamps != passed:
        with suppress(OSError, CoelmError):  # Without a cache, the files are only read each time.
            write_text(memory, "\n".join(stamps))


def as_lists(documents: Sequence[Document]) -> dict[str, list[bytes]]:
    """Return the lists that a shard holds of its documents."""
    return {
        "texts": [as_bytes(document.text) for document in documents],
        "records": [
            json.dumps([each.id, each.work, each.source, dict(each.metadata)], default=str).encode()
            for each in documents
        ],
        "given": [
            zlib.compress(json.dumps([each.words, each.lines]).encode()) if each.words else b"" for each in documents
        ],
    }


def records_at(shard: MappedArrays, numbers: np.ndarray) -> list[list[Any]]:
    """Return the id, the work, the source and the metadata of some documents."""
    return json.loads(b"[%b]" % b",".join(shard.items("records", numbers)))


def documents_at(shard: MappedArrays, numbers: np.ndarray, with_given_words: bool = True) -> list[Document]:
    """Return some documents. A tagged sentence's own words and lines take long to unpack, and can be left out."""
    documents = []
    given_words = shard.items("given", numbers) if with_given_words else [b""] * len(numbers)
    columns = (records_at(shard, numbers), shard.texts("texts", numbers), given_words)
    for (id, work, source, metadata), text, given in zip(*columns, strict=True):
        words, lines = json.loads(zlib.decompress(given)) if given else ((), ())
        documents.append(Document(id, text, work, source, tuple(map(GivenWord._make, words)), tuple(lines), metadata))
    return documents
