"""Lines of text from a file, however it was compressed or encoded."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.progress import log

STDIN = Path("-")
LONGEST_LINE = 64_000_000
_PEEK = 1 << 16
_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PAR1")
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class _Unpacked(gzip.GzipFile):
    """Hands over what it has before it unpacks more, so damage loses nothing that comes before it."""

    readinto = gzip.GzipFile.readinto1


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, unpacked if they are gzipped."""
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if raw.peek(2)[:2] == b"\x1f\x8b":
            raw = stack.enter_context(_Unpacked(fileobj=raw, mode="rb"))
        yield io.BufferedReader(raw, _PEEK)


def read_lines(path: Path, on_damage: Callable[[str, str], None] | None = None) -> Iterator[str]:
    """Each line with its end, which is always a line feed. Unicode's other separators end no line."""
    number = 0
    try:
        with open_bytes(path) as stream:
            encoding = _encoding(stream.peek(_PEEK), path)
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            while line := text.readline(LONGEST_LINE):
                number += 1
                if len(line) == LONGEST_LINE:
                    raise CorpusError(
                        f"{path}, line {number} has over {LONGEST_LINE:,} characters. Break it into lines."
                    )
                yield line if line.isascii() else _mend(line, path)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        place, problem = f"line {number + 1}", "the gzip data is cut off or damaged. Copy the file again"
        if on_damage is None:
            raise CorpusError(f"{path}, {place}: {problem}.") from None
        on_damage(place, problem)
    except UnicodeError as error:
        raise CorpusError(f"{path}, line {number + 1}: {error}. Save the file as UTF-8.") from None
    except OSError as error:
        raise CorpusError(f"Can't read {path}: {error.strerror}. Check the path.") from None


def read_whole(lines: Iterable[str], path: Path, most: int = LONGEST_LINE) -> str:
    """For formats that can't be streamed."""
    text = io.StringIO()
    for line in lines:
        if text.write(line) and text.tell() > most:
            raise CorpusError(f"{path} has over {most:,} characters, too many to read at once. Split it.")
    return text.getvalue()


def is_inside(path: Path, folder: Path) -> bool:
    """Whether no link leads out of the folder. In the Hub's cache, files are links to the repository's blobs."""
    home = folder.resolve()
    blobs = (parent.parent / "blobs" for parent in home.parents if parent.name == "snapshots")
    return any(map(path.resolve().is_relative_to, (home, *blobs)))


def _encoding(head: bytes, path: Path) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 50:
        _announce(path, encoding := "utf-16-le" if odd > even else "utf-16-be")
        return encoding
    if even + odd > max(4, len(head) / 1000) or head.startswith(_OTHER_FORMATS):
        raise CorpusError(f"{path} is not a text file. Save it as text, JSON Lines, CSV or Parquet, plain or gzipped.")
    return "utf-8"


def _mend(line: str, path: Path) -> str:
    """The line, with the bytes that were not UTF-8 read as Windows-1252."""
    try:
        line.encode()
    except UnicodeEncodeError:
        _announce(path, "Windows-1252")
        return line.translate(_windows_1252())
    return line


@cache
def _windows_1252() -> dict[int, str]:
    return {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


@cache  # once a file, however often it is read
def _announce(path: Path, encoding: str) -> None:
    log.warning(f"{path} is not UTF-8, so it is read as {encoding}.")
