"""Builds an index, adds files to it, and resumes either. The manifest is rewritten after each shard."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import Any

from coelm.corpus.index.writing import write_shard
from coelm.errors import CorpusError, StorageError
from coelm.parser.taggers import load_tagger, tagger_version
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.reading.indexed import SHARD_FILES, check_shards, is_index, read_index_manifest
from coelm.reading.sources import Source
from coelm.storage import check_writable, file_checksum, remove, write_manifest
from coelm.storage.inputs import STDIN
from coelm.storage.mapped_arrays import MappedArrays
from coelm.words.given import given_columns
from coelm.words.table import Needs

_SHARD_CHARACTERS = 12_000_000
_COST_OF_A_GIVEN_WORD = 40
"""A word of a tagged file takes as much memory as so many characters of raw text."""
_COST_OF_A_DOCUMENT = 50


def build_index(
    folder: Path, corpora: Sequence[Source], tagger: str, retag: bool, reparse: bool, workers: int, overwrite: bool
) -> dict[str, int]:
    """Add those files of the corpora that the index lacks, and return its numbers of documents, words and bytes."""
    load_tagger(tagger)
    models = {"tagger": tagger, "version": tagger_version(tagger, Needs.TREES), "retag": retag, "parse": reparse}
    manifest = _claim(folder, models, overwrite)
    files, corpora = _new_files(corpora, manifest["files"], folder)
    unfinished = manifest["unfinished"]
    if unfinished.get("files") != files or "stdin" in files:
        # What another command left half done is taken out again.
        kept = unfinished.get("earlier_shards", len(manifest["checksums"]))
        manifest["checksums"] = dict(islice(manifest["checksums"].items(), kept))
        unfinished = manifest["unfinished"] = {"files": files, "earlier_shards": kept, "documents": 0}
    elif unfinished["documents"]:
        log.info(f"Resuming after {unfinished['documents']:,} documents")
    check_shards(folder, manifest["checksums"])
    if not files:
        log.info(f"{folder} already has these files")

    documents = progress_bar("indexing", chain.from_iterable(corpora), unit=" documents")
    shards = _in_shards(islice(documents, unfinished["documents"], None))
    try:
        for path, count in _write_all(folder, shards, len(manifest["checksums"]), models, workers):
            manifest["checksums"][path.name] = file_checksum(path)
            unfinished["documents"] += count
            write_manifest(folder, "index", **manifest)
    except CorpusError:
        if unfinished["earlier_shards"]:  # A broken new file must not make the index unusable.
            earlier = dict(islice(manifest["checksums"].items(), unfinished["earlier_shards"]))
            write_manifest(folder, "index", **manifest | {"checksums": earlier, "unfinished": {}})
        raise
    if not manifest["checksums"]:
        raise CorpusError(f"{', '.join(corpus.source for corpus in corpora)} has no text. Name a corpus that has some.")
    write_manifest(folder, "index", **manifest | {"files": manifest["files"] | files, "unfinished": {}})
    for path in folder.glob(SHARD_FILES):
        if path.name not in manifest["checksums"]:
            remove(path)
    check_shards(folder, manifest["checksums"])
    return _figures([folder / name for name in manifest["checksums"]])


def _claim(folder: Path, models: dict[str, Any], overwrite: bool) -> dict[str, Any]:
    """Return the manifest of the index in a folder, or begin a new one."""
    if is_index(folder) and not overwrite:
        manifest = read_index_manifest(folder)
        if manifest["models"] == models:
            return manifest
        if manifest["checksums"]:
            name = next(name for name in models if manifest["models"].get(name) != models[name])
            raise StorageError(
                f"{folder} was parsed with other models: {name} was {manifest['models'].get(name)} and is now "
                f"{models[name]}. Use the same, or index all files again with --overwrite."
            )
    elif not is_index(folder):
        check_writable(folder, overwrite)
    for path in folder.glob("*"):
        remove(path)
    manifest = {"models": models, "files": {}, "checksums": {}, "unfinished": {}}
    write_manifest(folder, "index", **manifest | {"unfinished": {"files": {}, "earlier_shards": 0, "documents": 0}})
    return manifest


def _new_files(corpora: Sequence[Source], known: dict[str, Any], folder: Path) -> tuple[dict[str, Any], list[Source]]:
    """Return the checksum of each file that is not `known`, and the corpora with those files alone."""
    new: dict[str, Any] = {}
    contents = {(Path(name).name, checksum) for name, checksum in known.items() if checksum is not None}
    kept = []
    for corpus in corpora:
        if corpus.path.resolve() == folder.resolve():
            raise CorpusError(f"{folder} can't be added to itself. Name only the new files.")
        if not corpus.files or corpus.path == STDIN:
            name = "stdin" if corpus.files else corpus.source
            if name == "stdin" or name not in known:
                new[name] = None
                kept.append(corpus)
            continue
        own_files = []
        for file in corpus.files:
            name = str(file.path.resolve())
            checksum = file_checksum(file.path) if file.path.is_file() else None
            if name in known and known[name] != checksum:
                raise CorpusError(f"{file} has changed since it was indexed. Index all files again with --overwrite.")
            # A file that was moved is known by its name and its checksum.
            if name not in known and name not in new and (file.path.name, checksum) not in contents:
                new[name] = checksum
                own_files.append(file)
        if own_files:
            corpus.files = own_files
            kept.append(corpus)
    return new, kept


def _in_shards(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Yield lists of documents that fit into a shard, and that have the same columns."""
    shard: list[Document] = []
    size = 0
    shard_kind = source = None
    for document in documents:
        # One sentence may lack a column that its file has, so only a file's first is looked at.
        columns = given_columns(document) if document.source != source else None
        kind: Any = (bool(document.words), document.has_tags, columns or (shard_kind or (None,))[-1])
        if shard and (size >= _SHARD_CHARACTERS or kind != shard_kind):
            yield shard
            shard = []
            size = 0
        shard.append(document)
        size += len(document.text) + _COST_OF_A_GIVEN_WORD * len(document.words) + _COST_OF_A_DOCUMENT
        shard_kind, source = kind, document.source
    if shard:
        yield shard


def _write_all(
    folder: Path, shards: Iterable[list[Document]], first: int, models: dict[str, Any], workers: int
) -> Iterator[tuple[Path, int]]:
    """Write the shards, several at once, and yield each one's path and its number of documents, in order."""

    def write(path: Path, documents: list[Document]) -> tuple[Path, int]:
        write_shard(path, documents, models["tagger"], models["retag"], models["parse"])
        return path, len(documents)

    running: deque[Future[tuple[Path, int]]] = deque()
    pool = ThreadPoolExecutor(workers)  # Threads are enough, since our kernels release the interpreter's lock.
    try:
        for number, documents in enumerate(shards, first):
            running.append(pool.submit(write, folder / SHARD_FILES.replace("*", f"{number:05}"), documents))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    except Exception:
        pool.shutdown(cancel_futures=True)
        raise
    pool.shutdown()


def _figures(paths: Sequence[Path]) -> dict[str, int]:
    figures = dict.fromkeys(["documents", "words", "tokens", "bytes", "bytes_of_text"], 0)
    for path in paths:
        shard = MappedArrays(path)
        figures["documents"] += len(shard["sizes"])
        figures["words"] += int(shard["sizes"].sum(dtype=int))
        figures["tokens"] += len(shard["types"])
        figures["bytes"] += path.stat().st_size
        figures["bytes_of_text"] += len(shard["texts"]) + len(shard["given"])
    return figures
