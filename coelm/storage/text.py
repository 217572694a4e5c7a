"""Reads lines of text from a file or from standard input, plain or gzipped, in any common encoding."""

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
"""The path that stands for standard input."""
LONGEST_LINE = 64_000_000
"""A line of this many characters is refused, so that a file without line breaks can't fill the memory."""

_HEAD_BYTES = 1 << 16
"""The encoding is guessed from at most this many bytes at the start of a file."""
_GZIP_SIGNATURE = b"\x1f\x8b"
_OTHER_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PAR1")
"""The first bytes of PDF, zip, RTF, bzip2, xz, Zstandard and Parquet files."""
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    # UTF-32 comes before UTF-16, because its little-endian mark begins with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class _IncrementalGzipFile(gzip.GzipFile):
    """Returns what it has unpacked before it unpacks more, so that the text before a damaged place is not lost."""

    readinto = gzip.GzipFile.readinto1


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Yield a stream of the file's bytes. A gzipped file is unpacked, whatever its name is."""
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if raw.peek(len(_GZIP_SIGNATURE)).startswith(_GZIP_SIGNATURE):
            raw = stack.enter_context(_IncrementalGzipFile(fileobj=raw, mode="rb"))
        yield io.BufferedReader(raw, _HEAD_BYTES)


def read_lines(path: Path, on_damage: Callable[[str, str], None] | None = None) -> Iterator[str]:
    """Yield each line of a file with its line break, which is turned into a line feed.

    Unicode's other separators, such as U+2028, do not end a line. Damaged gzip data is an error, unless `on_damage`
    is given. That function is then called with the place and the problem, and the lines end there.
    """
    number = 0
    try:
        with open_bytes(path) as stream:
            encoding = _guess_encoding(stream.peek(_HEAD_BYTES), path)
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            while line := text.readline(LONGEST_LINE):
                number += 1
                if len(line) == LONGEST_LINE:
                    raise CorpusError(
                        f"{path}, line {number} has over {LONGEST_LINE:,} characters. Break it into lines."
                    )
                yield line if line.isascii() else _decode_stray_bytes(line, path)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        place = f"line {number + 1}"
        problem = "the gzip data is cut off or damaged. Copy the file again"
        if on_damage is None:
            raise CorpusError(f"{path}, {place}: {problem}.") from None
        on_damage(place, problem)
    except UnicodeError as error:
        raise CorpusError(f"{path}, line {number + 1}: {error}. Save the file as UTF-8.") from None
    except OSError as error:
        raise CorpusError(f"Can't read {path}: {error.strerror}. Check the path.") from None


def read_whole(lines: Iterable[str], path: Path, most: int = LONGEST_LINE) -> str:
    """Return the lines as one string, for a format that can't be parsed line by line.

    More than `most` characters are refused, with an error that names `path`.
    """
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > most:
            raise CorpusError(f"{path} has over {most:,} characters, too many to read at once. Split it.")
    return text.getvalue()


def is_inside(path: Path, folder: Path) -> bool:
    """Return whether `path` still lies in `folder` once all links are followed.

    In the Hub's cache, a snapshot's files are links into the repository's `blobs` folder, which also counts as inside.
    """
    folder = folder.resolve()
    blob_folders = [parent.parent / "blobs" for parent in folder.parents if parent.name == "snapshots"]
    target = path.resolve()
    return any(target.is_relative_to(allowed) for allowed in (folder, *blob_folders))


def _guess_encoding(head: bytes, path: Path) -> str:
    """Return the encoding of a file that begins with the bytes `head`. A file that is not text is refused."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding

    # In UTF-16, every other byte of Latin text is zero. Which of the two it is tells the byte order.
    even_zeros = head[::2].count(0)
    odd_zeros = head[1::2].count(0)
    if max(even_zeros, odd_zeros) > len(head) / 4 and min(even_zeros, odd_zeros) < len(head) / 50:
        encoding = "utf-16-le" if odd_zeros > even_zeros else "utf-16-be"
        _warn_of_encoding(path, encoding)
        return encoding

    # A text file may hold a few stray zeros, but a binary file holds many.
    looks_binary = even_zeros + odd_zeros > max(4, len(head) / 1000)
    if looks_binary or head.startswith(_OTHER_SIGNATURES):
        raise CorpusError(f"{path} is not a text file. Save it as text, JSON Lines, CSV or Parquet, plain or gzipped.")
    return "utf-8"


def _decode_stray_bytes(line: str, path: Path) -> str:
    """Return the line, with any bytes that were not valid UTF-8 read as Windows-1252."""
    try:
        line.encode()  # This fails on the lone surrogates that "surrogateescape" left in place of such bytes.
    except UnicodeEncodeError:
        _warn_of_encoding(path, "Windows-1252")
        return line.translate(_windows_1252_table())
    return line


@cache
def _windows_1252_table() -> dict[int, str]:
    """Return a table for `str.translate`, from the surrogate that escapes a byte to the byte's character."""
    return {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


@cache  # The cache makes the warning appear once for each file, however often the file is read.
def _warn_of_encoding(path: Path, encoding: str) -> None:
    log.warning(f"{path} is not UTF-8, so it is read as {encoding}.")
