"""The unit of a corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple


class GivenWord(NamedTuple):
    """A word as a CoNLL-U file has it. `head` counts from 1, is 0 for the root and -1 if unknown."""

    form: str
    upos: str
    xpos: str
    head: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """A row of a table, a text file, or a sentence of a CoNLL-U file, which brings its words and lines."""

    id: str
    text: str
    work: str = ""
    source: str = ""
    words: tuple[GivenWord, ...] = ()
    lines: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.work:
            object.__setattr__(self, "work", self.id.partition("#")[0])

    @property
    def size(self) -> int:
        """In words: its own, or those between white space."""
        return len(self.words or self.text.split())


def batches(documents: Iterable[Document], characters: int = 500_000) -> Iterator[list[Document]]:
    """Runs of documents of about that size. Those that bring their own words never share one with others."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and (size >= characters or bool(document.words) != bool(batch[0].words)):
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text) + 1
    if batch:
        yield batch
