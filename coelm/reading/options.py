"""Holds what every reader is told about the file that it reads."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coelm.reading.documents import Document, GivenWord
from coelm.reading.faults import FaultHandler


@dataclass(frozen=True)
class ReadingOptions:
    """The user's choices about how corpora are read. Each has a flag of the same name."""

    text_column: str = "text"
    skip_bad: bool = False
    """Whether a broken record is counted and skipped. Otherwise it is an error."""
    encoding: str | None = None
    quotes: str | None = None
    """What a quotation mark is in a TSV file: "text" or "excel". None leaves that to the file's own evidence."""
    word_tags: bool = False
    """Whether text files hold `word_TAG` or `word/TAG`."""
    metadata: Path | None = None
    """A table with a row for each file, whose other columns that file's documents get."""


@dataclass(frozen=True)
class Reading:
    """One reading of one file, for which it makes the documents."""

    name: str
    """The name that stands for the file in its documents' ids."""
    faults: FaultHandler
    about_file: dict[str, Any] = field(default_factory=dict)
    """The metadata that all the file's documents have."""

    def document(
        self,
        id: str,
        text: str,
        work: str = "",
        metadata: Mapping[str, Any] | None = None,
        words: tuple[GivenWord, ...] = (),
        lines: tuple[str, ...] = (),
    ) -> Document:
        """Return a document of this file, with its own `metadata` after that of the file."""
        joined = self.about_file | renamed(metadata, self.about_file) if metadata else self.about_file
        return Document(id, text, work, self.faults.source, words, lines, joined)


def renamed(metadata: Mapping[str, Any], taken: Container[str]) -> dict[str, Any]:
    """Return the metadata, with "meta_" before each name that is `taken`."""
    result = {}
    for name, value in metadata.items():
        if name in taken:
            while name in taken or name in metadata:
                name = f"meta_{name}"
        result[name] = value
    return result
