"""Opens a file, a folder or a Hub dataset as a corpus, whose documents are read as they are needed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from coelm.corpus import tables
from coelm.corpus.conllu import read_conllu
from coelm.corpus.documents import Document
from coelm.corpus.faults import FaultHandler
from coelm.errors import CorpusError, did_you_mean
from coelm.progress import log
from coelm.storage.text import STDIN, is_inside, read_lines

LONGEST_TEXT = 16_000_000
"""A text file with more characters than this is read as several documents."""
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.-]*){0,2}")
"""Matches `owner/name`, `owner/name:config` and `owner/name:config:split`."""

_TABLE_READERS: dict[str, Callable[[Path, str, FaultHandler], tables.Rows]] = {
    ".jsonl": tables.json_rows,
    ".ndjson": tables.json_rows,
    ".json": tables.json_rows,
    ".csv": tables.csv_rows,
    ".tsv": tables.csv_rows,
    ".parquet": tables.parquet_rows,
}
_STRUCTURED_SUFFIXES = {*_TABLE_READERS, ".conllu"}
_CORPUS_SUFFIXES = {*_STRUCTURED_SUFFIXES, ".txt", ".text", ".md"}

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
"""Matches the start of a JSON object, or of an array of objects, up to the first colon."""
_CONLLU_FIRST_WORD = re.compile(r"1(-\d+)?(\t[^\t]+){9}")
"""Matches the line of a sentence's first word in CoNLL-U."""
_MOST_NAMES_IN_WARNING = 5


class Corpus:
    """The documents of a file, a folder, a Hub dataset or standard input ("-"). Each iteration reads them anew.

    `text_column` names the column of a table that holds the text. With `skip_bad`, broken records are counted rather
    than refused. A path that doesn't exist is refused at once, but a Hub dataset is looked up only when it is read.
    """

    def __init__(self, source: str | Path, text_column: str = "text", skip_bad: bool = False) -> None:
        self.source = str(source)
        self.text_column = text_column
        self.skip_bad = skip_bad
        self.path = Path(source)
        self.name = "stdin" if self.path == STDIN else _stem(self.path.resolve())
        self.files = self._find_files()
        self._read_before = False

    def __iter__(self) -> Iterator[Document]:
        is_first_reading = not self._read_before
        self._read_before = True
        for path in self.files or [self.path]:
            faults = FaultHandler(str(path), self.skip_bad)
            yield from self._read(path, faults)
            if is_first_reading:
                faults.report()

    def _read(self, path: Path, faults: FaultHandler) -> Iterator[Document]:
        """Return an iterator over the documents of one of the corpus's files, or of its Hub dataset."""
        if not self.files:
            return tables.documents_in(tables.hub_rows(self.source), self.text_column, self.name, faults)
        name = self._name_in_ids(path)
        if read_rows := _TABLE_READERS.get(format_suffix(path)):
            return tables.documents_in(read_rows(path, self.text_column, faults), self.text_column, name, faults)
        return _read_by_content(path, name, self.text_column, faults)

    def _name_in_ids(self, path: Path) -> str:
        """Return the name that stands for one of the corpus's files in the ids of its documents."""
        if path == STDIN:
            return self.name
        if path == self.path:
            return path.name
        return path.relative_to(self.path).as_posix()

    def _find_files(self) -> list[Path]:
        """Return the files to read. The list is empty for a Hub dataset."""
        if self.path.is_dir():
            return _files_in(self.path)
        if self.path == STDIN or self.path.exists():
            return [self.path]
        # A mistyped path, such as data/novel.txt, has the form of a Hub id too.
        folder = self.path.parent
        if HUB_ID.fullmatch(self.source) and not folder.is_dir() and format_suffix(self.path) not in _CORPUS_SUFFIXES:
            return []
        hint = did_you_mean(self.path.name, (path.name for path in folder.glob("*")))
        raise CorpusError(f"{self.source} does not exist.{hint or ' Name a file, a folder or a Hub dataset.'}")


def open_domains(
    sources: Sequence[str | Path], text_column: str = "text", skip_bad: bool = False
) -> dict[str, Iterable[Document]]:
    """Open each source as a domain, and return a mapping from the domain's name to its documents.

    The name is that of the file or folder, or the source as it was typed if two names are the same. Every domain can
    be read many times: a pipe, which can't, is read into memory.
    """
    corpora = [Corpus(source, text_column, skip_bad) for source in sources]
    names = [corpus.name for corpus in corpora]
    paths = [corpus.path.resolve() for corpus in corpora]
    domains: dict[str, Iterable[Document]] = {}
    for corpus in corpora:
        if paths.count(corpus.path.resolve()) > 1:
            raise CorpusError(f"{corpus.source} is named twice. Name each corpus once.")
        name = corpus.name if names.count(corpus.name) == 1 else corpus.source
        can_be_read_again = all(path.is_file() for path in corpus.files)
        domains[name] = corpus if can_be_read_again else list(corpus)
    return domains


def _files_in(folder: Path) -> list[Path]:
    """Return the sorted corpus files in a folder and its subfolders, and warn of the other files that aren't hidden."""
    files = sorted(path for path in folder.rglob("*") if not _is_hidden(path, folder) and path.is_file())

    # Beside tables or a treebank, a README or a licence describes the corpus and is no part of it.
    # Among text files, only one that is called just README is left out.
    has_structured_files = any(format_suffix(path) in _STRUCTURED_SUFFIXES for path in files)
    documentation = re.compile("readme|licen[cs]e" if has_structured_files else "readme$", re.IGNORECASE)

    corpus_files = []
    other_files = []
    outside_links = []
    for path in files:
        has_corpus_suffix = format_suffix(path) in _CORPUS_SUFFIXES or format_suffix(path) == ""
        if not has_corpus_suffix or documentation.match(_stem(path)):
            other_files.append(path)
        elif is_inside(path, folder):
            corpus_files.append(path)
        else:
            outside_links.append(path)

    _warn_of_skipped(folder, other_files, "as not corpus files")
    _warn_of_skipped(folder, outside_links, "as links that lead outside it. To read one, name it as a separate corpus")
    if not corpus_files:
        raise CorpusError(f"{folder} has no corpus files. Add .txt, .jsonl, .csv, .parquet or .conllu files.")
    return corpus_files


def _is_hidden(path: Path, folder: Path) -> bool:
    return any(part.startswith(".") for part in path.relative_to(folder).parts)


def _warn_of_skipped(folder: Path, paths: list[Path], reason: str) -> None:
    if not paths:
        return
    names = ", ".join(path.name for path in paths[:_MOST_NAMES_IN_WARNING])
    if len(paths) > _MOST_NAMES_IN_WARNING:
        names += f" and {len(paths) - _MOST_NAMES_IN_WARNING:,} more"
    log.warning(f"{folder}: skipped {names}, {reason}.")


def _read_by_content(path: Path, name: str, text_column: str, faults: FaultHandler) -> Iterator[Document]:
    """Yield the documents of a file that may be CoNLL-U, JSON or plain text.

    The first lines tell which it is, because a pipe has no suffix to go by.
    """
    remaining = read_lines(path, faults.handle_broken)
    head = list(islice(remaining, 50))
    lines = chain(head, remaining)
    first_after_comments = next((line for line in head if line.strip() and not line.startswith("#")), "")
    opening = "".join(line[:200] for line in head[:5])

    if format_suffix(path) == ".conllu" or _CONLLU_FIRST_WORD.fullmatch(first_after_comments):
        yield from read_conllu(lines, name, faults)
    elif _JSON_START.match(opening):
        rows = tables.json_rows(path, text_column, faults, lines)
        yield from tables.documents_in(rows, text_column, name, faults)
    else:
        yield from _read_plain_text(lines, name, str(path))


def _read_plain_text(lines: Iterable[str], name: str, source: str) -> Iterator[Document]:
    """Yield the lines as one document whose id is `name`, or a huge text as parts with ids such as `name#0`.

    A part ends at the first blank line after `LONGEST_TEXT` characters, or at any line after twice as many.
    """
    part_lines: list[str] = []
    part_size = 0
    part_number = 0
    for line in lines:
        part_lines.append(line)
        part_size += len(line)
        limit = 2 * LONGEST_TEXT if line.strip() else LONGEST_TEXT
        if part_size > limit:
            yield Document(f"{name}#{part_number}", "".join(part_lines), name, source)
            part_lines = []
            part_size = 0
            part_number += 1
    if part_number == 0:
        yield Document(name, "".join(part_lines), name, source)
    elif part_lines:
        yield Document(f"{name}#{part_number}", "".join(part_lines), name, source)


def format_suffix(path: Path) -> str:
    """Return the suffix that tells a file's format, in lower case: ".csv" for both a.CSV and a.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _stem(path: Path) -> str:
    """Return a file's name without its suffix: "a" for both a.csv and a.csv.gz."""
    return Path(path.name.removesuffix(".gz")).stem
