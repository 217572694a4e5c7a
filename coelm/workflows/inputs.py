"""The corpora that a workflow reads, with the choices about how to read and tag them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from coelm.corpus.documents import Document
from coelm.corpus.readers import open_corpora, open_domains
from coelm.corpus.reading import ReadingOptions
from coelm.grammar.inventory import Inventory
from coelm.parsing.pieces import in_pieces
from coelm.parsing.taggers import BUILTIN, TaggedCorpus, tag_corpus
from coelm.progress import progress_bar


@dataclass(frozen=True)
class CorpusInput:
    """Names corpora, and says how they are read and tagged. Nothing is read until a method asks for it."""

    sources: Sequence[str | Path]
    """Files, folders or Hub datasets. "-" is standard input."""
    options: ReadingOptions = field(default_factory=ReadingOptions)
    taggers: Sequence[str] = ()
    """Several taggers vote. Without any, the inventory's tagger or the built-in one is used."""
    retag: bool = False
    """Whether a tagged file's own tags are replaced by the tagger's."""
    show_progress: bool = True

    def domains(self) -> dict[str, Iterable[Document]]:
        """Return each source's documents under the source's name. They can be read many times."""
        return open_domains(self.sources, self.options)

    def documents(self) -> Iterator[Document]:
        """Return the documents of all sources, as one stream."""
        corpora = open_corpora(self.sources, self.options)
        return iter(
            progress_bar("reading", chain.from_iterable(corpora), unit=" documents", disable=not self.show_progress)
        )

    def tagger_name(self, inventory: Inventory | None = None) -> str:
        """Return the name of the tagger to use: the one that was asked for, the inventory's, or the built-in one."""
        return ",".join(self.taggers) or (inventory.tagger if inventory else BUILTIN)

    def tagger(self, inventory: Inventory | None = None) -> str:
        """Return `tagger_name`, but refuse a tagger that can't give the tags in the inventory's patterns."""
        name = self.tagger_name(inventory)
        if inventory:
            inventory.check_tagger(name)
        return name

    def tag(self, documents: Iterable[Document], inventory: Inventory | None = None) -> TaggedCorpus:
        """Return batches of these documents with their tags. The tagger loads only if a document needs it."""
        return tag_corpus(documents, lambda: self.tagger(inventory), self.retag)

    def tagged(self, inventory: Inventory | None = None) -> TaggedCorpus:
        """Return batches of all sources' documents with their tags."""
        return self.tag(self.documents(), inventory)

    def tagged_in_pieces(self, inventory: Inventory | None = None) -> TaggedCorpus:
        """Return what `tagged` does, but with long documents cut into pieces, which bounds the memory."""
        return self.tag(in_pieces(self.documents()), inventory)
