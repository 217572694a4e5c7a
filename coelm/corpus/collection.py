"""A collection is the text that some work reads: its sources, how they are tagged, and which documents count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, groupby
from pathlib import Path
from typing import TypeVar

from coelm.corpus.fields import Fields
from coelm.corpus.index.search import IndexSearch
from coelm.corpus.raw_text import TextSearch
from coelm.corpus.subcorpus import Condition, Subcorpus
from coelm.corpus.tagging import Tagging
from coelm.corpus.tally import Tally
from coelm.errors import CorpusError, SettingsError
from coelm.inventory.files import inventory_files
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.matching.hits import Hits
from coelm.parser.languages import BUILTIN, detect_language, language_name, language_of
from coelm.parser.taggers import known_labels
from coelm.progress import with_late_progress
from coelm.reading.documents import Document
from coelm.reading.indexed import StoredIndex
from coelm.reading.sources import Source, SourceInMemory
from coelm.reading.tagset import PENN
from coelm.settings.induction import LANGUAGES
from coelm.settings.machine import usual_workers
from coelm.words.table import Needs

_SENTENCES_TO_FIND_LABELS = 2000
_SAMPLED_SOURCES = 20

Item = TypeVar("Item")


@dataclass(frozen=True)
class Collection:
    """Iterating over it reads its documents. `coelm.Corpus` is its public face."""

    sources: Sequence[Source]
    tagging: Tagging = field(default_factory=Tagging)
    fields: Fields = field(default_factory=Fields)
    conditions: Sequence[Condition] = ()
    """What the fields of a document must pass."""
    show_progress: bool = True
    workers: int = field(default_factory=usual_workers)
    """How many batches are tagged and matched at once. This never changes a result."""
    between_batches: Callable[[], None] | None = None
    """This is called as the text is read, and may raise an error to stop that."""

    @property
    def source(self) -> str:
        """The sources as they were named, for messages."""
        return ", ".join(source.source for source in self.sources)

    def __iter__(self) -> Iterator[Document]:
        subcorpus = self.subcorpus()
        yield from _admitted(self.sources, subcorpus, set())
        subcorpus.check()

    def hits(
        self, inventory: Inventory, needs: Needs = Needs.TAGS, tally: Tally | None = None, skips: bool = False
    ) -> Iterator[Hits]:
        """Yield the inventory's hits in the order of the corpus, batch by batch. Every command gets its hits here.

        The word tables have what the inventory reads, and at least what the caller `needs`. The `tally` counts the
        text. With `skips`, text that can't hold a hit is counted but not matched, which changes no hit. A batch then
        has only bits of its documents, so the indices of their words mean nothing.
        """
        needs = max(needs, inventory.needs, Needs.FEATURES if self.tagging.parse else Needs.TAGS)
        tally = tally or Tally()
        subcorpus = self.subcorpus()
        read_files: set[Path] = set()
        in_text = TextSearch(inventory, self.tagging_for(inventory), needs, tally, skips)
        in_index = IndexSearch(inventory, subcorpus, needs, tally, skips, self.workers)
        for is_stored, sources in groupby(self.sources, lambda source: self.is_stored(source, inventory)):
            if is_stored:
                found = chain.from_iterable(in_index.hits(index) for index in _new_indexes(sources, read_files))
                yield from self._with_progress(found, " batches")
            else:
                documents = self._with_progress(_admitted(sources, subcorpus, read_files), " documents")
                yield from in_text.hits(documents, self.workers)
        subcorpus.check()

    def subcorpus(self) -> Subcorpus:
        """Return what picks the documents that pass the conditions, for one reading."""
        return Subcorpus(self.fields, self._conditions_as_meant)

    @cached_property
    def _conditions_as_meant(self) -> list[Condition]:
        return [condition.as_meant(partial(self._has_value, condition.field)) for condition in self.conditions]

    def _has_value(self, field: str, value: str) -> bool:
        """Return whether some document has a field written just so."""
        records = chain.from_iterable(source.records() for source in self.sources)
        return any(self.fields.value(field, record) == value for record in records)

    @cached_property
    def language(self) -> str:
        """The code of the corpus's language, or "" if that can't be told.

        It is the one that was asked for, or that of the built-in parser that was asked for or made the index.
        Otherwise it is told from the beginning of each source.
        """
        if named := self.tagging.language or language_of(self.tagging.tagger):
            return named
        stored = {language_of(source.index.tagger) if source.index else "" for source in self.sources}
        if len(stored) == 1 and "" not in stored:
            return stored.pop()
        subcorpus = self.subcorpus()
        return detect_language(
            text for source in self.sources[:_SAMPLED_SOURCES] for text in source.sample(subcorpus.admits)
        )

    def tagging_for(self, inventory: Inventory | None = None) -> Tagging:
        """Return the tagging with the corpus's language filled in. Refuse an inventory of another language."""
        if inventory is not None and inventory.language:
            inventory.check_language(self.language)
        return self.tagging if self.tagging.tagger else replace(self.tagging, language=self.language)

    def usual_inventory(self, english: str = "en-named") -> str:
        """Return the name of the built-in inventory that serves where none is named, which for English is given."""
        if self.language not in ("", *LANGUAGES):
            raise SettingsError(
                f"The text is in {language_name(self.language)}, and coelm has no inventory for that. Name your own "
                f"--inventory. If the language is one of {', '.join(LANGUAGES)}, pass --language."
            )
        return english if self.language in ("", "en") else f"{self.language}-trees"

    def inputs(self) -> Iterator[Path]:
        """Yield the paths of all that is read: the sources with their files and metadata, and the taggers."""
        yield from (Path(name) for name in self.tagging.tagger.split(",") if name and not language_of(name))
        for source in self.sources:
            yield from filter(
                None,
                [source.path, *(file.path for file in source.files), source.options.metadata] if source.files else (),
            )

    def is_stored(self, source: Source, inventory: Inventory) -> bool:
        """Return whether a source's word tables are read from an index."""
        return source.index is not None and self.tagging.can_read(source.index, inventory)

    def of(self, documents: Iterable[Document]) -> "Collection":
        """Return a collection of other documents, which are tagged as these are."""
        return Collection(
            [SourceInMemory(documents, self.source)], self.tagging_for(), show_progress=False, workers=self.workers
        )

    def lasting(self) -> "Collection":
        """Return a collection that can be read many times: a pipe, which can't, is read into memory."""
        sources = [each if each.can_be_read_again else SourceInMemory(each, each.source) for each in self.sources]
        return replace(self, sources=sources)

    def domains(self) -> dict[str, "Collection"]:
        """Return a collection for each source, by the name of its file or folder, or as it was typed if two share one.

        Every domain can be read many times.
        """
        names = [source.name for source in self.sources]
        tagging = self.tagging_for()
        domains = {}
        named: set[Path] = set()
        for source in self.sources:
            paths = {file.path.resolve() for file in source.files} or {source.path}
            if shared := paths & named:
                raise CorpusError(f"{min(shared)} is named twice, by itself or in a folder. Name each file once.")
            named |= paths
            name = source.name if names.count(source.name) == 1 else source.source
            domains[name] = replace(self, sources=[source], tagging=tagging).lasting()
        return domains

    def load_inventory(self, source: InventorySource | None) -> Inventory:
        """Return an inventory, by default the usual one. A file of patterns may name the corpus's own tags."""
        if source is None:
            source = self.usual_inventory()
        is_file = any(path.is_file() for path in inventory_files(source))
        return Inventory.load(source, tags=self.known_labels(self.tagged_head()) if is_file else ())

    def tagged_head(self) -> list[Document]:
        """Return the first sentences of the corpus, if it begins with a tagged file."""
        head: list[Document] = []
        for source in self.sources:
            if source.index and not len(next(source.index.shards())["given"]):
                break
            head += source.head(_SENTENCES_TO_FIND_LABELS - len(head))
            if head and (len(head) == _SENTENCES_TO_FIND_LABELS or not head[-1].has_tags):
                break
        return [document for document in head if document.words]

    def known_labels(self, head: Iterable[Document]) -> frozenset[str]:
        """Return the fine tags and the relations that a pattern may name, given the `tagged_head`.

        They are the Penn Treebank's tags, the tagger's labels, and those that an index or a tagged file has.
        """
        labels = set(PENN | known_labels(self.tagging.tagger) if self.tagging.tagger else PENN)
        for index in (source.index for source in self.sources if source.index):
            for shard in index.shards() if index.tagger != BUILTIN else ():
                labels.update(xpos for _, xpos in shard.about["tagset"] if len(xpos) > 1)
                labels.update(f"-{relation}->" for relation in shard.about["relations"])
        for word in (word for document in head for word in document.words):
            labels.add(f"-{word.deprel}->")
            if len(word.xpos) > 1 and not self.tagging.retag:  # A single capital stays a word, such as "I" or "A".
                labels.add(word.xpos)
        return frozenset(labels)

    def _with_progress(self, items: Iterable[Item], unit: str) -> Iterable[Item]:
        for item in with_late_progress("reading", items, unit) if self.show_progress else items:
            if self.between_batches:
                self.between_batches()
            yield item


def _admitted(sources: Iterable[Source], subcorpus: Subcorpus, read_files: set[Path]) -> Iterator[Document]:
    """Yield the documents that pass the conditions. A file that is named twice is read once, as `read_files` notes."""
    for source in sources:
        documents = source.without(read_files)
        read_files.update(file.path.resolve() for file in source.files)
        yield from filter(subcorpus.admits, documents) if subcorpus.conditions else documents


def _new_indexes(sources: Iterable[Source], read_files: set[Path]) -> Iterator[StoredIndex]:
    for source in sources:
        manifest = source.files[0].path.resolve()
        if source.index and manifest not in read_files:
            read_files.add(manifest)
            yield source.index
