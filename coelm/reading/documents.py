"""Defines the documents that a corpus consists of, and groups them into batches."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class GivenWord(NamedTuple):
    """A word as a file that is already tagged gives it. What the file leaves out is "_"."""

    form: str
    upos: str
    xpos: str
    head: int
    """The number of the word's syntactic head, counted from 1. It is 0 for the root, and -1 if it is unknown."""
    start: int
    """The offset in the sentence's text at which the word begins."""
    end: int
    """The offset just after the word's last character."""
    lemma: str = "_"
    deprel: str = "_"
    """The word's relation to its head."""
    feats: str = "_"
    """The word's morphological features, as in "Case=Dat|Number=Sing"."""

    def __repr__(self) -> str:
        # This goes into a corpus's stored digest (`splits.survey`), so it must never change.
        form, upos, xpos, head, start, end, *_ = self
        return f"GivenWord({form=}, {upos=}, {xpos=}, {head=}, {start=}, {end=})"


@dataclass(frozen=True, slots=True)
class Document:
    """A row of a table, a file of prose, or a sentence of a file that is already tagged."""

    id: str
    text: str
    work: str = ""
    """The book, article or file that the document is part of. By default, it is the id up to the first "#"."""
    source: str = ""
    """The file or Hub dataset that the document was read from."""
    words: tuple[GivenWord, ...] = ()
    """The words of a tagged sentence. Any other document has none, and is split into words when it is tagged."""
    lines: tuple[str, ...] = ()
    """The lines of a CoNLL-U sentence as the file has them, with its comments."""
    metadata: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The document's other columns, fields or attributes, and the `file` and the `folder` that it is in."""
    whole: "Document | None" = None
    """If this is a piece of a long document (see `words.pieces`), that document."""
    offset: int = 0
    """Where such a piece begins in the text of its whole document."""

    def __post_init__(self) -> None:
        if not self.work:
            object.__setattr__(self, "work", self.id.partition("#")[0])

    @property
    def has_tags(self) -> bool:
        """Whether the file gave the document's words, with a tag for any of them."""
        return bool(self.words) and any(word.upos != "_" or word.xpos != "_" for word in self.words)

    @property
    def size(self) -> int:
        """A rough number of words, for planning work. It counts between white space, or a file's own tokens."""
        return len(self.words or self.text.split())


def batches(documents: Iterable[Document], characters: int = 500_000) -> Iterator[list[Document]]:
    """Yield lists of consecutive documents. A list ends once it holds `characters` characters or more.

    Raw text, given words, and given words with tags never share a list, because they are tagged in different ways.
    Nor do the given words of two files, of which one may lack columns that the other has.
    """
    batch: list[Document] = []
    batch_kind = None
    size = 0
    for document in documents:
        kind = (bool(document.words), document.has_tags, bool(document.words) and document.source)
        if batch and (size >= characters or kind != batch_kind):
            yield batch
            batch = []
            size = 0
        batch_kind = kind
        batch.append(document)
        size += len(document.text) + 1
    if batch:
        yield batch
