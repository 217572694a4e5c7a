"""Reads the documents of a folder from `coelm index`. Its word tables are read by the package `index`."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from coelm.errors import CoelmError, StorageError
from coelm.reading.documents import Document, GivenWord
from coelm.storage import MANIFEST, cache_folder, file_checksum, read_manifest, result_key, write_text
from coelm.storage.mapped_arrays import MappedArrays, as_bytes

SHARD_FILES = "shard-*.safetensors"
_DOCUMENTS_AT_ONCE = 64


def is_index(folder: Path) -> bool:
    """Return whether a folder is an index, even a damaged or an unfinished one."""
    if next(folder.glob(SHARD_FILES), None):
        return True
    return (folder / MANIFEST).is_file() and b'"format": "index"' in (folder / MANIFEST).read_bytes()[:100]


class StoredIndex:
    """A finished index whose files are whole."""

    def __init__(self, folder: Path) -> None:
        manifest = read_index_manifest(folder)
        if manifest["unfinished"]:
            raise StorageError(f"The index {folder} is unfinished. Run the same coelm index command again.")
        self.tagger: str = manifest["models"]["tagger"]
        self._paths = [folder / name for name in manifest["checksums"]]
        check_shards(folder, manifest["checksums"])

    def shards(self) -> Iterator[MappedArrays]:
        return map(MappedArrays, self._paths)

    def __iter__(self) -> Iterator[Document]:
        for shard in self.shards():
            numbers = np.arange(len(shard["sizes"]))
            for start in range(0, len(numbers), _DOCUMENTS_AT_ONCE):
                yield from documents_at(shard, numbers[start : start + _DOCUMENTS_AT_ONCE])


def read_index_manifest(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder, "index")
    has_fields = all(isinstance(manifest.get(name), dict) for name in ("models", "files", "checksums", "unfinished"))
    if (
        not has_fields
        or "tagger" not in manifest["models"]
        or any(Path(name).name != name for name in manifest["checksums"])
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


def documents_at(shard: MappedArrays, numbers: np.ndarray) -> list[Document]:
    documents = []
    columns = (records_at(shard, numbers), shard.texts("texts", numbers), shard.items("given", numbers))
    for (id, work, source, metadata), text, given in zip(*columns, strict=True):
        words, lines = json.loads(zlib.decompress(given)) if given else ((), ())
        documents.append(Document(id, text, work, source, tuple(map(GivenWord._make, words)), tuple(lines), metadata))
    return documents
