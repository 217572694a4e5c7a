"""Reads an input as lines of text, in any common encoding."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from coelm.errors import CorpusError
from coelm.storage.encodings import decode_stray_bytes, guess_code_page, guess_unicode_encoding
from coelm.storage.inputs import DAMAGE, HEAD_BYTES, InputFile, as_input

LONGEST_LINE = 64_000_000
"""A longer line is refused, so that a file without line breaks can't fill the memory."""
PIECE_CHARACTERS = 1 << 20
"""`read_pieces` yields at most so many characters at once."""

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
    """Yield a stream's text. A file that is taken for UTF-8 may turn out to be in a code page at any line."""
    encoding = file.encoding or guess_unicode_encoding(stream.peek(HEAD_BYTES), file.path)
    text = io.TextIOWrapper(stream, encoding or "utf-8", errors="strict" if encoding else "surrogateescape")
    pieces = iter(lambda: text.readline(PIECE_CHARACTERS), "")
    for piece in pieces:
        if piece.isascii() or not _has_stray_bytes(piece):
            yield piece
            continue
        sample = [piece, *io.StringIO(text.read(HEAD_BYTES) + text.readline(PIECE_CHARACTERS))]
        code_page = guess_code_page("".join(filter(_has_stray_bytes, sample))[:HEAD_BYTES], file.path)
        for later in chain(sample, pieces):
            yield decode_stray_bytes(later, code_page) if _has_stray_bytes(later) else later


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
