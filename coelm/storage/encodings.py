"""Asks chardet for the encoding of a file that is not UTF-8."""

import codecs
from pathlib import Path

from coelm.errors import CorpusError
from coelm.progress import warn_once


def detect_encoding(sample: bytes, path: Path, default: str | None = None) -> str:
    """Return the encoding that some of a file's bytes are in. Without a `default`, refuse bytes that fit none."""
    from chardet import detect

    found = detect(sample)["encoding"] or default
    if found is None:
        raise CorpusError(f"{path} is not a text file. Save it as text, or name its encoding with --encoding.")
    if found.lower() not in ("utf-16", "utf-32"):  # A byte order mark leaves no doubt.
        warn_once(f"{path} is not UTF-8, so it is read as {found}. If that is wrong, pass --encoding.")
    return codecs.lookup(found).name
