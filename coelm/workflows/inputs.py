"""The corpora that a workflow reads, with the choices about how to read and tag them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

from coelm.corpus.index.tables import document_tables
from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import BUILTIN, TaggedCorpus, known_labels, tag_corpus
from coelm.patterns.syntax import read_pattern
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.reading.indexed import StoredIndex
from coelm.reading.options import ReadingOptions
from coelm.reading.sources import Source, open_domains, open_sources
from coelm.reading.tagset import PENN
from coelm.words.pieces import in_pieces
from coelm.words.table import Needs

_SENTENCES_TO_FIND_LABELS = 2000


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
    parse: bool = False
    """Whether lemmas and trees are worked out in any case. With `retag`, they replace a file's own."""
    show_progress: bool = True
    given: Sequence[Document] = ()
    """Documents that a Python program passed, in place of sources."""

    @cached_property
    def _corpora(self) -> list[Source]:
        return open_sources(self.sources, self.options)

    @property
    def indexes(self) -> list[StoredIndex]:
        """The sources, if all are indexes and no other tagging is asked for. Otherwise it is empty."""
        indexes = [corpus.index for corpus in self._corpora if corpus.index]
        are_usable = not self.retag and all(",".join(self.taggers) in ("", index.tagger) for index in indexes)
        return indexes if are_usable and len(indexes) == len(self._corpora) else []

    def domains(self) -> dict[str, Iterable[Document]]:
        """Return each source's documents under the source's name. They can be read many times."""
        return open_domains(self.sources, self.options)

    def documents(self) -> Iterator[Document]:
        """Return the documents of all sources, as one stream."""
        return self.with_progress(chain(self.given, *self._corpora))

    def with_progress(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Return the documents, which are counted on the screen as they are read."""
        return iter(progress_bar("reading", documents, unit=" documents", disable=not self.show_progress))

    def write_index(self, folder: Path, workers: int, overwrite: bool) -> dict[str, int]:
        """Add the sources to the index in a folder, and return its figures."""
        from coelm.workflows.indexing import build_index

        return build_index(folder, self._corpora, self.tagger(), self.retag, self.parse, workers, overwrite)

    def tagger_name(self, inventory: Inventory | None = None) -> str:
        """Return the name of the tagger to use: the one that was asked for, the inventory's, or the built-in one."""
        return ",".join(self.taggers) or (inventory.tagger if inventory else BUILTIN)

    def tagger(self, inventory: Inventory | None = None) -> str:
        """Return `tagger_name`, but refuse a tagger that can't give the tags in the inventory's patterns."""
        name = self.tagger_name(inventory)
        if inventory:
            inventory.check_tagger(name)
        return name

    def known_labels(self, documents: Iterator[Document]) -> tuple[frozenset[str], Iterator[Document]]:
        """Return the fine tags and the relations that a pattern may name, and the same documents again.

        They are the Penn Treebank's tags, the tagger's labels, and those in the first sentences of a tagged corpus.
        """
        labels = set(PENN | known_labels(self.tagger()) if self.taggers else PENN)
        for index in self.indexes:
            for shard in index.shards() if index.tagger != BUILTIN else ():
                labels.update(xpos for _, xpos in shard.about["tagset"] if len(xpos) > 1)
                labels.update(f"-{relation}->" for relation in shard.about["relations"])
        head = []
        for document in documents:
            head.append(document)
            if not document.has_tags or len(head) == _SENTENCES_TO_FIND_LABELS:
                break
        for word in (word for document in head for word in document.words):
            labels.add(f"-{word.deprel}->")
            if len(word.xpos) > 1 and not self.retag:  # A single capital stays a word, such as "I" or "A".
                labels.add(word.xpos)
        return frozenset(labels), chain(head, documents)

    def load_inventory(self, source: str) -> Inventory:
        """Return an inventory. If it is a file of patterns, those may name the tagger's tags and the corpus's."""
        if not Path(source).is_file():
            return Inventory.load(source)
        return Inventory.load(source, tags=self._labels())

    def chosen_constructions(self, wanted: Sequence[str], source: str | None) -> Inventory:
        """Return the constructions of the inventory `source` that have the `wanted` names, or all if none is wanted.

        Without a `source`, the names are those of en-named, and anything else is read as a pattern.
        """
        if not wanted:
            return self.load_inventory(source or "en-named")
        if source:
            inventory = self.load_inventory(source)
            return Inventory((inventory[name] for name in wanted), self.tagger_name(inventory), inventory.about)
        # No name has a space, so en-named need not be loaded for patterns of several slots.
        named = () if all(" " in text for text in wanted) else Inventory.load("en-named")
        by_name = {construction.name: construction for construction in named}
        labels = self._labels()
        constructions = []
        for text in wanted:
            if text in by_name and "-" not in text:
                log.info(f'{text} is taken as the name in en-named. For the mere word, write <"{text}">.')
            constructions.append(by_name[text] if text in by_name else Construction(read_pattern(text, labels)))
        return Inventory(constructions)

    def _labels(self) -> frozenset[str]:
        # A pipe can't be read twice.
        can_peek = all(Path(corpus).is_file() or Path(corpus).is_dir() for corpus in self.sources)
        labels, _ = self.known_labels(chain.from_iterable(self._corpora if can_peek else ()))
        return labels

    def tag(
        self, documents: Iterable[Document], inventory: Inventory | None = None, needs: Needs = Needs.TAGS
    ) -> TaggedCorpus:
        """Return batches of these documents with their word tables. The tagger loads only if a document needs it.

        The tables have what the inventory reads, and at least what the caller `needs`.
        """
        needs = self._all_needs(inventory, needs)
        return tag_corpus(documents, lambda: self.tagger(inventory), self.retag, needs, self.parse)

    def tagged(self, inventory: Inventory | None = None) -> TaggedCorpus:
        """Return batches of all sources' documents with their word tables."""
        return self._stored(inventory, Needs.TAGS) if self.indexes else self.tag(self.documents(), inventory)

    def tagged_in_pieces(self, inventory: Inventory | None = None, needs: Needs = Needs.TAGS) -> TaggedCorpus:
        """Return what `tagged` does, but with long documents cut into pieces, which bounds the memory."""
        return (
            self._stored(inventory, needs) if self.indexes else self.tag(in_pieces(self.documents()), inventory, needs)
        )

    def _stored(self, inventory: Inventory | None, needs: Needs) -> TaggedCorpus:
        """Return the batches that the indexes hold, without parsing anything."""
        needs = self._all_needs(inventory, needs)
        shards = (shard for index in self.indexes for shard in index.shards())
        batches = (batch for shard in shards for batch in document_tables(shard, needs))
        return iter(progress_bar("reading", batches, unit=" batches", disable=not self.show_progress))

    def _all_needs(self, inventory: Inventory | None, needs: Needs) -> Needs:
        return max(needs, inventory.needs if inventory else Needs.TAGS, Needs.TREES if self.parse else Needs.TAGS)
