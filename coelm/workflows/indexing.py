"""Builds an index, brings it up to date, and resumes either.

All the documents are read each time, and cut into shards as for a new index. A shard is parsed only if the folder
has none with the same digest. So an updated index is the same as a new one, and stopped work is not lost.
"""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from coelm.corpus.collection import Collection
from coelm.corpus.index.search import has_earlier_parser
from coelm.corpus.index.writing import write_shard
from coelm.corpus.subcorpus import Subcorpus
from coelm.errors import CorpusError, StorageError
from coelm.parser.languages import is_lacking, language_of
from coelm.parser.taggers import load_tagger, tagger_version
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.reading.indexed import SHARD_FILES, check_shards, documents_in, is_index, read_index_manifest, records_at
from coelm.reading.sources import Source, SourceInMemory
from coelm.storage import (
    MANIFEST,
    beside,
    check_writable,
    claim_scratch,
    clear,
    file_checksum,
    remove,
    result_key,
    write_manifest,
)
from coelm.storage.migrations.indexes import finished_shards, indexed_files, open_shard
from coelm.words.given import given_columns
from coelm.workflows.index_contents import IndexedFile, Part, named_parts, stored_parts, updated
from coelm.workflows.spreading import spread

_SHARD_CHARACTERS = 12_000_000
_COST_OF_A_GIVEN_WORD = 40
"""A word of a tagged file takes as much memory as so many characters of raw text."""
_COST_OF_A_DOCUMENT = 50


def build_index(folder: Path, corpus: Collection, workers: int, overwrite: bool, executor: Any = None) -> bool:
    """Make the index in a folder hold the corpus. Return False while the `executor`'s Slurm jobs are still at work.

    If the folder itself is a source, the index's own text is parsed again wherever the parser has changed.
    """
    sources = [source for source in corpus.sources if source.path.resolve() != folder.resolve()]
    tagging = corpus.tagging_for()
    stored = read_index_manifest(folder)["models"] if is_index(folder) and not overwrite else {}
    if len(sources) < len(corpus.sources):
        if overwrite:
            raise StorageError(f"--overwrite would delete the text of {folder}. Leave it out, or name another output.")
        stored = read_index_manifest(folder)["models"]
        tagging = replace(tagging, retag=stored["retag"], parse=stored["parse"])
    is_tagged = bool(corpus.tagged_head()) and not tagging.retag
    if not tagging.tagger and language_of(stored.get("tagger", "")) and (is_tagged or not tagging.language):
        tagging = replace(tagging, tagger=stored["tagger"])
    if not (is_tagged and is_lacking(tagging.name())):
        load_tagger(tagging.name())
    models = {"tagger": tagging.name(), "retag": tagging.retag, "parse": tagging.parse}
    update = _Update(folder, models, overwrite)

    subcorpus = corpus.subcorpus()
    named = [(entry, _admitted(read, subcorpus)) for entry, read in named_parts(sources)]
    try:
        parts = updated(update.stored_parts(), named)
        update.check_new_texts(sources, [entry for entry, _ in named])
        if executor and not update.prepare(_in_shards(progress_bar("reading", _counted(parts))), executor):
            update.give_up()
            return False
        parts = updated(update.stored_parts(), named) if executor else parts
        checksums = update.write(_in_shards(progress_bar("indexing", _counted(parts), unit=" documents")), workers)
        subcorpus.check()
        if not checksums:
            raise CorpusError(f"{corpus.source} has no text. Name a corpus that has some.")
    except CorpusError:
        update.give_up()
        raise
    update.finish([entry for entry, _ in parts], checksums)
    return True


class _Update:
    """Writes new shards beside those of the index, which stays whole until `finish` lists them in the manifest."""

    def __init__(self, folder: Path, models: dict[str, Any], overwrite: bool) -> None:
        self._folder = folder
        self._prepared = beside(folder, "work")
        self._models = models
        self._version = tagger_version(models["tagger"])
        manifest = self._claim(overwrite)
        self._checksums = finished_shards(manifest)
        self._spare = manifest.get("spare", {}) | dict(manifest["checksums"].items() - self._checksums.items())
        """The checksums of the shards that a stopped update wrote."""
        check_shards(folder, self._checksums | self._spare)
        self._shards = {name: open_shard(folder / name) for name in self._checksums | self._spare}
        self._contents = manifest["contents"] if "contents" in manifest else indexed_files(manifest, self._sources())
        if any(has_earlier_parser(shard, models["tagger"]) for shard in self._shards.values()):
            log.warning(f"{folder} was made with an earlier parser, so all its text is parsed again.")
        elif manifest["unfinished"] and self._spare:
            log.info(f"Resuming after {len(self._spare):,} shards")
        self._save(unfinished=True)

    def _claim(self, overwrite: bool) -> dict[str, Any]:
        """Return the manifest of the index in the folder, or of a new one."""
        if is_index(self._folder) and not overwrite:
            manifest = read_index_manifest(self._folder)
            for name, value in self._models.items() if manifest["checksums"] else ():
                if manifest["models"].get(name) != value:
                    raise StorageError(
                        f"{self._folder} was parsed with other models: {name} was {manifest['models'].get(name)} and "
                        f"is now {value}. Use the same, name another output, or index the files with --overwrite."
                    )
            return manifest
        if is_index(self._folder) and not (self._folder / MANIFEST).exists():
            write_manifest(self._folder, "index")  # The shards are ours, though their manifest is lost.
        check_writable(self._folder, "index", overwrite)
        clear(self._folder)
        return {"contents": [], "checksums": {}, "unfinished": {}}

    def _records(self) -> Iterator[list[Any]]:
        """Yield each stored document's id, work, source and metadata."""
        for shard in map(self._shards.__getitem__, self._checksums):
            yield from records_at(shard, np.arange(len(shard["sizes"])))

    def _sources(self) -> Iterator[str]:
        return (source for _, _, source, _ in self._records())

    def check_new_texts(self, sources: Sequence[Source], named: Sequence[IndexedFile]) -> None:
        """Refuse a program's texts if they may be another version of stored ones, which would then count twice."""
        ids = {document.id for source in sources if isinstance(source, SourceInMemory) for document in source}
        has_them = {entry.source for entry in named} <= {entry["source"] for entry in self._contents}
        if ids and not has_them and (clash := next((id for id, *_ in self._records() if id in ids), None)):
            raise CorpusError(
                f"{self._folder} has a text with the id {clash} already. To replace its texts, pass overwrite=True. "
                "To add to them, give each text an id of its own."
            )

    def stored_parts(self) -> list[Part]:
        documents = documents_in(self._shards[name] for name in self._checksums)
        return stored_parts([IndexedFile(**entry) for entry in self._contents], documents)

    def prepare(self, shards: Iterable[list[Document]], executor: Any) -> bool:
        """Have an executor's workers parse the shards that the folder lacks, for `write` to move them in."""
        claim_scratch(self._prepared, {"models": self._models, "tagger": self._version})
        known = {shard.about.get("digest") for shard in self._shards.values()}
        lacking = ((digest, own) for own in shards if (digest := self._digest(own)) not in known)
        return spread(executor, self._prepared, lacking, partial(_write_named_shard, self._models))

    def write(self, shards: Iterable[list[Document]], workers: int) -> dict[str, int]:
        """Write those of the shards that the folder lacks, several at once. Return all their checksums, in order."""
        known = {shard.about.get("digest"): name for name, shard in self._shards.items()}
        free_names = (name for n in count() if (name := SHARD_FILES.replace("*", f"{n:05}")) not in self._shards)
        names = []
        running: deque[Future[str]] = deque()
        pool = ThreadPoolExecutor(workers)  # Threads are enough, since our kernels release the interpreter's lock.
        try:
            for documents in shards:
                digest = self._digest(documents)
                names.append(known.pop(digest, None) or next(free_names))
                if names[-1] not in self._shards:
                    running.append(pool.submit(self._write_shard, names[-1], documents, digest))
                if len(running) > workers:
                    self._record(running.popleft().result())
            while running:
                self._record(running.popleft().result())
        finally:
            pool.shutdown(wait=not isinstance(sys.exception(), KeyboardInterrupt), cancel_futures=True)
        return {name: (self._checksums | self._spare)[name] for name in names}

    def _digest(self, documents: Sequence[Document]) -> str:
        """Return a hash of all that a shard depends on. How a file's path was typed is no part of that."""
        rows = [(each.id, each.work, each.text, each.words, each.lines, each.metadata) for each in documents]
        return result_key(self._models, self._version, json.dumps(rows, default=str), size=16)

    def _write_shard(self, name: str, documents: list[Document], digest: str) -> str:
        if (self._prepared / digest).is_file():
            (self._prepared / digest).replace(self._folder / name)
        else:
            write_shard(self._folder / name, documents, digest=digest, **self._models)
        return name

    def _record(self, name: str) -> None:
        self._spare[name] = file_checksum(self._folder / name)
        self._save(unfinished=True)

    def give_up(self) -> None:
        """Let the index be searched as it was, since a broken new file must not make it unusable."""
        self._save(unfinished=not self._checksums)

    def finish(self, contents: Sequence[IndexedFile], checksums: dict[str, int]) -> None:
        """Make the index consist of these shards, and delete the others."""
        if list(checksums) == list(self._checksums):
            log.info(f"{self._folder} already has these files")
        self._shards.clear()  # Windows can't delete a file that is mapped into memory.
        unused = (self._checksums | self._spare).keys() - checksums.keys()
        self._contents, self._checksums, self._spare = list(map(asdict, contents)), checksums, {}
        self._save(unfinished=False)
        for name in unused:
            remove(self._folder / name)
        if (self._prepared / MANIFEST).is_file():
            remove(self._prepared)
        check_shards(self._folder, checksums)

    def _save(self, unfinished: bool) -> None:
        shards = {
            "checksums": self._checksums,
            "spare": self._spare,
            "unfinished": {"update": True} if unfinished else {},
        }
        write_manifest(self._folder, "index", models=self._models, contents=self._contents, **shards)


def _write_named_shard(models: dict[str, Any], path: Path, documents: Sequence[Document]) -> None:
    write_shard(path, documents, digest=path.name, **models)


def _admitted(read: Callable[[], Iterable[Document]], subcorpus: Subcorpus) -> Callable[[], Iterable[Document]]:
    return lambda: filter(subcorpus.admits, read())


def _counted(parts: Iterable[Part]) -> Iterator[Document]:
    """Yield the documents of the parts, and note in each entry how many it has."""
    for entry, read in parts:
        entry.documents = 0
        for document in read():
            entry.documents += 1
            yield document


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


def index_figures(folder: Path) -> dict[str, int]:
    """Return an index's numbers of documents, words and tokens, and its size in bytes."""
    figures = dict.fromkeys(["documents", "words", "tokens", "bytes", "bytes_of_text"], 0)
    for path in (folder / name for name in read_index_manifest(folder)["checksums"]):
        shard = open_shard(path)
        figures["documents"] += len(shard["sizes"])
        figures["words"] += int(shard["sizes"].sum(dtype=int))
        figures["tokens"] += len(shard["types"])
        figures["bytes"] += path.stat().st_size
        figures["bytes_of_text"] += len(shard["texts"]) + len(shard["given"])
    return figures
