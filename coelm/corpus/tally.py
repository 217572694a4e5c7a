"""Counts the text that a search goes through, and says which documents make one work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from coelm.reading.documents import Document


class Record(NamedTuple):
    """What is kept of a document once its text is gone. The first four fields are those of `Document`."""

    id: str
    work: str
    source: str
    metadata: Mapping[str, Any]
    is_sentence: bool
    """Whether it is one sentence of a tagged file."""
    words: int

    @classmethod
    def of(cls, document: Document, words: int = 0) -> "Record":
        return cls(document.id, document.work, document.source, document.metadata, bool(document.words), words)

    @property
    def document_id(self) -> str:
        """The id, or for a tagged sentence, that of the document which `# newdoc` or its file makes it a part of."""
        return str(self.metadata.get("newdoc", self.work)) if self.is_sentence else self.id

    @property
    def work_key(self) -> tuple[str, str]:
        """A value that is equal for the parts of one work. Only an id such as `emma#2` joins those in several files."""
        return "" if "#" in self.document_id else self.source, self.work or self.id


LemmaCounts = Counter[tuple[str, str, bool]]
"""How often each folded lemma occurs with each UPOS tag, as a word (True) or as a mark. A form stands in for none."""


@dataclass
class Tally:
    """What a search has counted so far. `records` and `lemmas` are filled only if they are not None at first."""

    words: int = 0
    size: int = 0
    """The number of documents, with each sentence of a tagged file as one. They are numbered in this order."""
    records: list[Record] | None = None
    lemmas: LemmaCounts | None = None
    wants_sentences: bool = False
    """Whether the word table of a hit must hold its whole sentence."""

    def add(self, pieces: Sequence[Document], words: Sequence[int]) -> list[int]:
        """Count some documents or pieces that have so many words, and return the number of each one's document."""
        numbers = []
        for piece, count in zip(pieces, words, strict=True):
            self.words += count
            self.size += not piece.offset
            numbers.append(self.size - 1)
            if self.records is not None:
                earlier = self.records.pop().words if piece.offset else 0
                self.records.append(Record.of(piece, earlier + count))
        return numbers


def work_numbers(records: Iterable[Record]) -> np.ndarray:
    """Return a number for each record's work. They count from 0, in the order in which the works begin."""
    numbers: dict[tuple[str, str], int] = {}
    return np.array([numbers.setdefault(record.work_key, len(numbers)) for record in records], np.int64)


def document_numbers(records: Sequence[Record]) -> np.ndarray:
    """Return a number for each record's document, which the sentences after one `# newdoc` share."""
    keys = ((each.source, each.work, each.document_id) if each.is_sentence else n for n, each in enumerate(records))
    lengths = [len(list(run)) for _, run in groupby(keys)]
    return np.repeat(np.arange(len(lengths)), lengths)
