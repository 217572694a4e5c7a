"""A corpus: the documents of a file, a folder or a Hub dataset, read as they are needed."""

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
_TABLES: dict[str, Callable[[Path, str, FaultHandler], tables.Rows]] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], tables.json_rows),
    **dict.fromkeys([".csv", ".tsv"], tables.csv_rows),
    ".parquet": tables.parquet_rows,
}
_SUFFIXES = {*_TABLES, ".conllu", ".txt", ".text", ".md", ""}
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.-]*){0,2}")
_JSON_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_CONLLU_WORD = re.compile(r"1(-\d+)?(\t[^\t]+){9}")


class Corpus:
    """Can be read many times. A source that doesn't exist is refused at once."""

    def __init__(self, source: str | Path, text_column: str = "text", skip_bad: bool = False) -> None:
        self.source, self.text_column, self.skip_bad = str(source), text_column, skip_bad
        self.path = Path(source)
        self.name = "stdin" if self.path == STDIN else _stem(self.path.resolve())
        self.files = self._find_files()
        self._read_before = False

    def __iter__(self) -> Iterator[Document]:
        first_reading, self._read_before = not self._read_before, True
        for path in self.files or [self.path]:
            faults = FaultHandler(str(path), self.skip_bad)
            yield from self._read(path, faults)
            if first_reading:
                faults.report()

    def _read(self, path: Path, faults: FaultHandler) -> Iterator[Document]:
        if not self.files:
            return tables.documents_in(tables.hub_rows(self.source), self.text_column, self.name, faults)
        name = (
            self.name if path == STDIN else path.name if path == self.path else path.relative_to(self.path).as_posix()
        )
        if read_rows := _TABLES.get(suffix(path)):
            return tables.documents_in(read_rows(path, self.text_column, faults), self.text_column, name, faults)
        return _text_documents(path, name, self.text_column, faults)

    def _find_files(self) -> list[Path]:
        """None for a Hub dataset."""
        if self.path.is_dir():
            return _files_in(self.path)
        if self.path == STDIN or self.path.exists():
            return [self.path]
        folder = self.path.parent
        if HUB_ID.fullmatch(self.source) and not folder.is_dir() and suffix(self.path) not in _SUFFIXES - {""}:
            return []
        hint = did_you_mean(self.path.name, (path.name for path in folder.glob("*")))
        raise CorpusError(f"{self.source} does not exist.{hint or ' Name a file, a folder or a Hub dataset.'}")


def open_domains(
    sources: Sequence[str | Path], text_column: str = "text", skip_bad: bool = False
) -> dict[str, Iterable[Document]]:
    """A domain for each source, under its own name. Each can be read many times, a pipe too."""
    corpora = [Corpus(source, text_column, skip_bad) for source in sources]
    names = [corpus.name for corpus in corpora]
    paths = [corpus.path.resolve() for corpus in corpora]
    domains: dict[str, Iterable[Document]] = {}
    for corpus in corpora:
        if paths.count(corpus.path.resolve()) > 1:
            raise CorpusError(f"{corpus.source} is named twice. Name each corpus once.")
        name = corpus.name if names.count(corpus.name) == 1 else corpus.source
        domains[name] = corpus if all(path.is_file() for path in corpus.files) else list(corpus)
    return domains


def _files_in(folder: Path) -> list[Path]:
    visible = (p for p in folder.rglob("*") if not any(part[0] == "." for part in p.relative_to(folder).parts))
    files = sorted(path for path in visible if path.is_file())
    tabular = any(suffix(path) in (*_TABLES, ".conllu") for path in files)
    # Beside tables or a treebank, a README describes the corpus and is no part of it.
    about = re.compile("readme|licen[cs]e" if tabular else "readme$", re.IGNORECASE)
    usable = {path for path in files if suffix(path) in _SUFFIXES and not about.match(_stem(path))}
    _report_skipped(folder, [path for path in files if path not in usable], "as not corpus files")
    links = {path for path in usable if not is_inside(path, folder)}
    _report_skipped(folder, sorted(links), "as links that lead outside it. Name them themselves")
    if not usable - links:
        raise CorpusError(f"{folder} has no corpus files. Add .txt, .jsonl, .csv, .parquet or .conllu files.")
    return sorted(usable - links)


def _report_skipped(folder: Path, paths: list[Path], reason: str) -> None:
    if paths:
        more = f" and {len(paths) - 5:,} more" if len(paths) > 5 else ""
        log.warning(f"{folder}: skipped {', '.join(path.name for path in paths[:5])}{more}, {reason}.")


def _text_documents(path: Path, name: str, text_column: str, faults: FaultHandler) -> Iterator[Document]:
    """CoNLL-U or JSON if it looks so, as a pipe has no suffix. Otherwise one document, or parts of a huge one."""
    lines = read_lines(path, faults.broken)
    head = list(islice(lines, 50))
    first = next((line for line in head if line.strip() and not line.startswith("#")), "")
    if suffix(path) == ".conllu" or _CONLLU_WORD.fullmatch(first):
        yield from read_conllu(chain(head, lines), name, faults)
        return
    if _JSON_OBJECT.match("".join(line[:200] for line in head[:5])):
        rows = tables.json_rows(path, text_column, faults, chain(head, lines))
        yield from tables.documents_in(rows, text_column, name, faults)
        return
    held: list[str] = []
    size = part = 0
    for line in chain(head, lines):
        held.append(line)
        size += len(line)
        if size > (2 * LONGEST_TEXT if line.strip() else LONGEST_TEXT):
            yield Document(f"{name}#{part}", "".join(held), name, str(path))
            held, size, part = [], 0, part + 1
    if held or not part:
        yield Document(f"{name}#{part}" if part else name, "".join(held), name, str(path))


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
