"""Opens a file, a folder, an archive or a Hub dataset as a corpus, whose documents are read as they are needed."""

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError, did_you_mean
from coelm.progress import log
from coelm.reading import tables
from coelm.reading.documents import Document
from coelm.reading.faults import FaultHandler
from coelm.reading.formats import CORPUS_SUFFIXES, STRUCTURED_SUFFIXES, is_by_product, read_file
from coelm.reading.indexed import StoredIndex, is_index
from coelm.reading.metadata_table import join_metadata
from coelm.reading.options import Reading, ReadingOptions, renamed
from coelm.storage import MANIFEST
from coelm.storage.inputs import STDIN, InputFile, as_unicode, format_suffix, plain_stem
from coelm.storage.text import is_inside

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.-]*){0,2}")
"""Matches `owner/name`, `owner/name:config` and `owner/name:config:split`."""

_LITTER = re.compile(r"\.(?!\.$)|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$|Icon\r$", re.IGNORECASE)
"""Matches hidden names, and those of the files that macOS, Windows and Word leave in folders."""
_MOST_NAMES_IN_WARNING = 5
_MOST_SAMPLED_DOCUMENTS = 5000
_SAMPLED_FILES = 6
_SAMPLED_CHARACTERS = 50_000
_STRETCH, _STRETCHES = 1000, 20


class Source:
    """The documents of a file, a folder, a zip archive, an index, a Hub dataset or standard input ("-").

    Each iteration reads them anew. `changes` replace fields of the `options`, as in `text_column="body"`. A path that
    doesn't exist is refused at once, but a Hub dataset is looked up only when it is read.
    """

    def __init__(self, source: str | Path, options: ReadingOptions | None = None, **changes: Any) -> None:
        self.source = str(source)
        self.options = replace(options or ReadingOptions(), **changes)
        self.path = Path(source)
        if not os.path.lexists(self.path) and re.search(r"[\n\0]|[^/\\]{250}", self.source):
            raise CorpusError(f'"{self.source[:40]}..." is no path. For texts, use coelm.Corpus.from_texts.')
        self.name = "stdin" if self.path == STDIN else as_unicode(plain_stem(self.path.resolve()))
        self.index = StoredIndex(self.path) if is_index(self.path) else None
        """If the source is a folder from `coelm index`, that index. Its only file is then its manifest."""
        self.files = [InputFile(self.path / MANIFEST)] if self.index else self._find_files()
        self.table_metadata: dict[Path, dict[str, Any]] = {}
        """What the table of metadata says about each file. `open_sources` fills this in."""
        self._read_before: set[Path] = set()
        self._begun: Iterator[Document] | None = None

    def __iter__(self) -> Iterator[Document]:
        begun, self._begun = self._begun, None
        return begun or self._read()

    def head(self, most: int) -> list[Document]:
        """Return the first documents, up to one that has no tags. A pipe's next reading has them too."""
        documents = iter(self)
        head = []
        for document in islice(documents, most):
            head.append(document)
            if not document.has_tags:
                break
        self._begun = None if self.can_be_read_again else chain(head, documents)
        return head

    def sample(self, admits: Callable[[Document], bool]) -> list[str]:
        """Return some stretches from the first documents that pass a test. A pipe's next reading has them too."""
        if len(self.files) > 1 and self.can_be_read_again:
            files = self.files[:: max(1, len(self.files) // _SAMPLED_FILES)]
            size = _SAMPLED_CHARACTERS // len(files)
            if found := [text for file in files for text in _stretches(self.read_file(file), admits, size)]:
                return found
        if self.can_be_read_again:
            return _stretches(self, admits, _SAMPLED_CHARACTERS)
        documents, self._begun = tee(self)
        return _stretches(documents, admits, _SAMPLED_CHARACTERS)

    @property
    def can_be_read_again(self) -> bool:
        """Whether no file of the source is a pipe."""
        return all(file.archive is not None or file.path.is_file() for file in self.files)

    def records(self) -> Iterator[Document]:
        """Yield the documents for the sake of their fields. An index leaves their texts out, and a pipe keeps them."""
        if self.index:
            return self.index.records()
        if self.can_be_read_again:
            return iter(self)
        documents = list(self)
        self._begun = iter(documents)
        return iter(documents)

    def without(self, files: Container[Path]) -> Iterable[Document]:
        """Return the documents of the files whose real paths are not among some that were read already."""
        others = [file for file in self.files if file.path.resolve() not in files] if files else self.files
        return self if len(others) == len(self.files) else chain.from_iterable(map(self.read_file, others))

    def _read(self) -> Iterator[Document]:
        for file in self.files or [InputFile(self.path)]:
            yield from self.read_file(file)

    def read_file(self, file: InputFile) -> Iterator[Document]:
        """Yield the documents of one of the `files`, or all if there are none. Faults are reported the first time."""
        faults = FaultHandler(str(file), self.options.skip_bad)
        if self.index:
            yield from self.index
        elif self.files:
            reading = Reading(as_unicode(self._name_in_ids(file.path)), faults, self._about(file.path))
            yield from read_file(file, reading, self.options)
        else:
            rows = tables.hub_rows(self.source)
            yield from tables.documents_in(rows, self.options.text_column, Reading(self.name, faults))
        if file.path not in self._read_before:
            self._read_before.add(file.path)
            faults.report()

    def _name_in_ids(self, path: Path) -> str:
        """Return the name that stands for one of the corpus's files in the ids of its documents."""
        if path == STDIN:
            return self.name
        if path == self.path:
            return path.name
        return path.relative_to(self.path).as_posix()

    def _about(self, path: Path) -> dict[str, Any]:
        """Return a file's name, its folder from that of the corpus on, and its row of the table of metadata."""
        if path == STDIN:
            return {}
        if path == self.path:
            folder = path.absolute().parent.resolve().name
        else:
            folder = Path(self.path.resolve().name, path.relative_to(self.path).parent).as_posix()
        about = {"file": as_unicode(path.name), "folder": as_unicode(folder)}
        return about | renamed(self.table_metadata.get(path, {}), about)

    def _find_files(self) -> list[InputFile]:
        """Return the files to read. The list is empty for a Hub dataset."""
        file = InputFile(self.path, self.options.encoding)
        if self.path.is_dir() or (self.path.is_file() and format_suffix(self.path) == ".zip"):
            files = self._corpus_files(file)
            if not files:
                raise CorpusError(f"{self.path} has no corpus files. Add some, such as .txt, .csv, .xml or .conllu.")
            return files
        if self.path == STDIN or self.path.exists():
            return [file]
        # A mistyped path, such as data/novel.txt, has the form of a Hub id too.
        folder = self.path.parent
        if HUB_ID.fullmatch(self.source) and not folder.is_dir() and format_suffix(self.path) not in CORPUS_SUFFIXES:
            return []
        hint = did_you_mean(self.path.name, (path.name for path in folder.glob("*")))
        raise CorpusError(f"{self.source} does not exist.{hint or ' Name a file, a folder or a Hub dataset.'}")

    def _corpus_files(self, container: InputFile) -> list[InputFile]:
        """Return the corpus files in a folder or an archive, in order, and warn of the others that aren't litter."""
        root = container.path
        if root.is_dir():
            files = [replace(container, path=path) for path in sorted(root.rglob("*")) if path.is_file()]
            outputs = {file.path.parent for file in files if file.path.name == MANIFEST} - {root}
            files = [file for file in files if outputs.isdisjoint(file.path.parents)]
        else:
            files = container.members()
        table = self.options.metadata and self.options.metadata.resolve()
        files = [file for file in files if not any(map(_LITTER.match, file.path.relative_to(root).parts))]
        files = [file for file in files if not table or file.path.resolve() != table]

        # Beside tables or a treebank, a README or a licence describes the corpus and is no part of it.
        # Among text files, only one that is called just README is left out.
        has_structured_files = any(format_suffix(file.path) in STRUCTURED_SUFFIXES for file in files)
        documentation = re.compile("readme|licen[cs]e" if has_structured_files else "readme$", re.IGNORECASE)

        corpus_files = []
        other_files = []
        outside_links = []
        for file in files:
            suffix = format_suffix(file.path)
            is_nested_archive = suffix == ".zip" and file.archive is not None
            if suffix not in {*CORPUS_SUFFIXES, ""} or is_nested_archive or documentation.match(plain_stem(file.path)):
                other_files.append(file.path)
            elif file.archive is None and not is_inside(file.path, root):
                outside_links.append(file.path)
            elif is_by_product(file, self.options.text_column):
                other_files.append(file.path)
            else:
                corpus_files += self._corpus_files(file) if suffix == ".zip" else [file]
        by_real_path: dict[Path, InputFile] = {}
        for file in corpus_files:  # A link to another of the folder's files would count its text twice.
            by_real_path.setdefault(file.path.resolve(), file)
        _warn_of_skipped(root, other_files, "as not corpus files")
        _warn_of_skipped(
            root, outside_links, "as links that lead outside it. To read one, name it as a separate corpus"
        )
        return list(by_real_path.values())


class SourceInMemory(Source):
    """Documents that a program passed, or that were read from a pipe. `name` stands for them in messages."""

    def __init__(self, documents: Iterable[Document], name: str) -> None:
        self.source = self.name = name
        self.path = Path(name)
        self.index = None
        self.files = []
        self._begun = None
        self._documents = list(documents)

    def read_file(self, file: InputFile) -> Iterator[Document]:
        return iter(self._documents)


def open_sources(sources: Sequence[str | Path], options: ReadingOptions | None = None) -> list[Source]:
    """Open each source as a corpus, with the options' table of metadata joined to the files of all of them."""
    corpora = [Source(source, options) for source in sources]
    if options and options.metadata:
        if indexed := next((corpus for corpus in corpora if corpus.index), None):
            raise CorpusError(f"{indexed.source} is an index, and has its metadata. Pass --metadata to coelm index.")
        joined = join_metadata(options.metadata, [file.path for corpus in corpora for file in corpus.files])
        for corpus in corpora:
            corpus.table_metadata = joined
    return corpora


def _stretches(documents: Iterable[Document], admits: Callable[[Document], bool], characters: int) -> list[str]:
    """Return stretches from those documents that pass a test, until they have so many characters in all."""
    stretches: list[str] = []
    for document in filter(admits, islice(documents, _MOST_SAMPLED_DOCUMENTS)):
        text = document.text
        # A long text may begin in another language, such as with a licence or a motto.
        starts = range(0, len(text), max(_STRETCH, len(text) // _STRETCHES))
        stretches += (text[start : start + _STRETCH] for start in starts)
        characters -= len(text)
        if characters <= 0:
            break
    return stretches


def _warn_of_skipped(folder: Path, paths: list[Path], reason: str) -> None:
    if not paths:
        return
    names = ", ".join(path.name for path in paths[:_MOST_NAMES_IN_WARNING])
    if len(paths) > _MOST_NAMES_IN_WARNING:
        names += f" and {len(paths) - _MOST_NAMES_IN_WARNING:,} more"
    log.warning(f"{folder}: skipped {names}, {reason}.")
