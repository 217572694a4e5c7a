"""Computes digests of files, which show whether an input or a stored file has changed."""

import hashlib
import zlib
from collections.abc import Iterable
from pathlib import Path


def files_digest(paths: Iterable[Path]) -> str:
    """Return 16 hexadecimal digits that depend on the contents of the files, taken in the order of their paths."""
    digest = hashlib.blake2b(digest_size=8)
    for path in sorted(paths):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)  # Every file is fed into the same digest.
    return digest.hexdigest()


def file_checksum(path: Path) -> int:
    """Return a file's CRC-32, which is fast enough to test large files for damage each time that they are used."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
