"""Opens an input as a stream of bytes: a file, a file inside a zip archive, or standard input, compressed or not."""

import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError, first_line

STDIN = Path("-")
"""The path that stands for standard input."""
HEAD_BYTES = 1 << 16
"""A stream lets its reader peek at so many bytes."""
ALWAYS_UNPACKED = 100_000_000
"""So many bytes are unpacked from any file. Beyond that, a file may grow to `MOST_EXPANSION` times its size."""
MOST_EXPANSION = 200
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
"""The errors that unpacking raises for data that is cut off or damaged."""

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ": "xz"} | {b"BZh%d" % level: "bz2" for level in range(1, 10)}
"""fsspec's name for the compression that a file has if it begins with these bytes. A pipe has no suffix to go by."""
_COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")


@dataclass(frozen=True)
class InputFile:
    """A file to read. Its `str` is its path, which names it in messages."""

    path: Path
    """For a file in an archive, this is the archive's path followed by the file's name there."""
    encoding: str | None = None
    """The encoding that the user named. Without one, it is detected."""
    archive: Any = None
    """The `ZipFile` that holds the file, or None."""
    member: Any = None
    """The file's `ZipInfo` in the `archive`."""

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """Yield a stream of the file's bytes. A compressed file is unpacked, whatever its name is."""
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if self.path == STDIN else stack.enter_context(self._open_packed())
            compression = next(
                (name for start, name in _COMPRESSIONS.items() if stream.peek(6).startswith(start)), None
            )
            if compression:
                from fsspec.compression import compr

                stream = stack.enter_context(compr[compression](stream, mode="rb"))
            yield io.BufferedReader(_Limited(stream, self), HEAD_BYTES)

    def _open_packed(self) -> Any:
        if self.archive is None:
            return self.path.open("rb")
        try:
            return self.archive.open(self.member)
        except (RuntimeError, NotImplementedError) as error:  # The file has a password, or a rare compression.
            raise CorpusError(f"Can't unpack {self} ({first_line(error)}). Unpack the archive yourself.") from None

    @property
    def most_bytes(self) -> float:
        """The size to which the file may unpack. A pipe has no limit."""
        if self.archive is not None:
            return _unpacking_limit(self.member.compress_size)
        return _unpacking_limit(self.path.stat().st_size) if self.path.is_file() else float("inf")

    def members(self) -> list["InputFile"]:
        """Return the files in this zip archive, in the order of their names. A second a.txt is called a (2).txt."""
        try:
            archive = zipfile.ZipFile(self.path if self.archive is None else self._open_packed())
        except (*DAMAGE, OSError, NotImplementedError, ValueError) as error:
            raise CorpusError(f"{self} is not a whole zip archive ({first_line(error)}). Copy it again.") from None
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > self.most_bytes:
            raise _too_large(self)
        members = []
        seen = Counter[Path]()
        for entry in sorted(entries, key=lambda entry: entry.filename.split("/")):
            path = self.path / entry.filename.lstrip("/")
            seen[path] += 1
            if seen[path] > 1:
                stem = plain_stem(path)
                path = path.with_name(f"{stem} ({seen[path]}){path.name.removeprefix(stem)}")
            members.append(InputFile(path, self.encoding, archive, entry))
        return members

    def parts(self) -> dict[str, "InputFile"]:
        """Return the files of a document that is a zip archive, such as a Word file, by their names in it."""
        return {part.member.filename: part for part in replace(self, encoding=None).members()}


def as_input(file: Path | InputFile) -> InputFile:
    """Return a path as an `InputFile`, and an `InputFile` as it is."""
    return file if isinstance(file, InputFile) else InputFile(file)


def _unpacking_limit(packed_bytes: int) -> int:
    return max(ALWAYS_UNPACKED, MOST_EXPANSION * packed_bytes)


def _too_large(file: InputFile) -> CorpusError:
    return CorpusError(
        f"{file} unpacks to over {file.most_bytes:,} bytes, which is over {MOST_EXPANSION} times its size. "
        "If that is right, unpack it yourself."
    )


class _Limited(io.RawIOBase):
    """Passes a stream's bytes on as soon as they are unpacked, and refuses to go beyond the file's `most_bytes`."""

    def __init__(self, stream: Any, file: InputFile) -> None:
        self._stream = stream
        self._file = file
        self._most_bytes = file.most_bytes
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            # This returns the text before a damaged place, where read would not.
            data = self._stream.read1(len(buffer))
        except OSError as error:
            if error.errno is None:  # gzip and bz2 report damage in this way.
                raise EOFError from error
            raise
        self._position += len(data)
        if self._position > self._most_bytes:
            raise _too_large(self._file)
        buffer[: len(data)] = data
        return len(data)

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = self._stream.seek(offset, whence)
        return self._position


def as_unicode(name: str) -> str:
    """Return a file's name as text. One that is not UTF-8 is taken for Windows-1252."""
    return re.sub("[\udc80-\udcff]", lambda byte: os.fsencode(byte[0]).decode("cp1252", "replace"), name)


def format_suffix(path: Path) -> str:
    """Return the suffix that tells a file's format, in lower case: ".csv" for a.CSV and for a.csv.gz."""
    return _without_compression(path).suffix.lower()


def plain_stem(path: Path) -> str:
    """Return a file's name without its suffixes: "a" for a.csv and for a.csv.gz."""
    return _without_compression(path).stem


def _without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED_SUFFIXES else path
