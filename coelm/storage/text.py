"""Reads an input as lines of text, in any common encoding."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from coelm.errors import CorpusError
from coelm.storage.encodings import detect_encoding
from coelm.storage.inputs import DAMAGE, HEAD_BYTES, InputFile, as_input

LONGEST_LINE = 64_000_000
"""A longer line is refused, so that a file without line breaks can't fill the memory."""
PIECE_CHARACTERS = 1 << 20
"""`read_pieces` yields at most so many characters at once."""
_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x28\xb5\x2f\xfd", b"PAR1")
"""The first bytes of PDF, zip, RTF, Zstandard and Parquet files."""
_STRAY_ZEROS = 0.002
"""A text file may hold this share of zeros. Wide encodings and binary files hold more."""

OnDamage = Callable[[str, str], None]
"""A function that takes the place of a fault, such as "line 7", and the problem."""


def read_lines(file: Path | InputFile, on_damage: OnDamage | None = None) -> Iterator[str]:
    """Yield each line of a file with its line break, which is turned into a line feed.

    Unicode's other separators, such as U+2028, do not end a line. Damaged compressed data is an error, unless
    `on_damage` is given. That function is then called, and the lines end there.
    """
    return whole_lines(read_pieces(file, on_damage), file)


def whole_lines(pieces: Iterable[str], file: object) -> Iterator[str]:
    """Join what `read_pieces` yields into lines. `file` names the file in an error."""
    line = ""
    number = 1
    for piece in pieces:
        line += piece
        is_whole = line.endswith("\n")
        if len(line) - is_whole > LONGEST_LINE:
            raise CorpusError(f"{file}, line {number} has over {LONGEST_LINE:,} characters. Break it into lines.")
        if is_whole:
            yield line
            line = ""
            number += 1
    if line:
        yield line


def read_pieces(file: Path | InputFile, on_damage: OnDamage | None = None) -> Iterator[str]:
    """Yield the lines of a file like `read_lines`, but a very long line in several pieces."""
    file = as_input(file)
    number = 1
    try:
        with file.open() as stream:
            for piece in _decoded_pieces(stream, file):
                # Where files were joined, the byte order mark of each stands at the start of a line.
                yield piece.lstrip("\ufeff")
                number += piece.endswith("\n")
    except DAMAGE:
        place = f"line {number}"
        problem = "the compressed data is cut off or damaged. Copy the file again"
        if on_damage is None:
            raise CorpusError(f"{file}, {place}: {problem}.") from None
        on_damage(place, problem)
    except UnicodeError as error:
        encoding = getattr(error, "encoding", file.encoding)
        raise CorpusError(
            f"{file}, line {number} or soon after, is not {encoding}. Pass another --encoding, or save it as UTF-8."
        ) from None
    except OSError as error:
        raise CorpusError(f"Can't read {file}: {error.strerror}. Check the path.") from None


def _decoded_pieces(stream: io.BufferedReader, file: InputFile) -> Iterator[str]:
    """Yield a stream's text. A file that begins as UTF-8 may turn out to be in a code page at any line."""
    head = stream.peek(HEAD_BYTES)
    if head.startswith(_OTHER_FORMATS) and not file.encoding:
        raise CorpusError(f"{file} is not a text file. Give it the suffix of its format, or save it as text.")
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > _STRAY_ZEROS * len(head)
    encoding = file.encoding or (detect_encoding(head, file.path) if is_wide else None)
    text = io.TextIOWrapper(stream, encoding or "utf-8", errors="strict" if encoding else "surrogateescape")
    pieces = iter(lambda: text.readline(PIECE_CHARACTERS), "")
    for piece in pieces:
        if piece.isascii() or not _has_stray_bytes(piece):
            yield piece
            continue
        sample = [piece, *io.StringIO(text.read(HEAD_BYTES) + text.readline(PIECE_CHARACTERS))]
        stray_lines = _as_read("".join(filter(_has_stray_bytes, sample)))
        code_page = detect_encoding(stray_lines[:HEAD_BYTES], file.path, "Windows-1252")
        for later in chain(sample, pieces):
            yield _as_read(later).decode(code_page, "replace") if _has_stray_bytes(later) else later


def _as_read(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _has_stray_bytes(text: str) -> bool:
    """Return whether the text has the lone surrogates that "surrogateescape" leaves for bytes that aren't UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def read_whole(lines: Iterable[str], path: object, most: int = LONGEST_LINE) -> str:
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
