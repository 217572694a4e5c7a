"""A study is a search together with all that narrows it: a subcorpus, and hits that were rejected by hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.patterns.definitions import AnyPattern
from coelm.patterns.slots import PHRASES
from coelm.patterns.syntax import read_pattern
from coelm.reading.documents import Document
from coelm.studies.coding import Coding
from coelm.studies.concordance import Search
from coelm.studies.fields import Fields, Subcorpus, Where
from coelm.studies.hits import Hit, SlotReader, Tally
from coelm.studies.index_search import IndexSearch
from coelm.workflows.inputs import CorpusInput


@dataclass(frozen=True)
class Study:
    """Says what is searched. Each field but the first has a flag of the same name."""

    corpus: CorpusInput
    inventory: str | None = None
    """If this is given, a pattern is the name of one of its constructions."""
    where: Sequence[str] = ()
    field: Sequence[str] = ()
    coded: Sequence[Path] = ()
    context: int = 40

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.field)

    @cached_property
    def coding(self) -> Coding:
        return Coding(self.coded)

    def precision(self) -> dict[str, Any]:
        """Return the figures of the coded hits, if there is a sheet. Call it once all searches have ended."""
        return self.coding.precision(expects_all=not self.where) if self.coded else {}


class Finding:
    """One pattern's search in a study. Its hits can be read once, and its `tally` is then complete."""

    def __init__(self, study: Study, pattern: str, tally: Tally | None = None) -> None:
        self.study = study
        self.tally = tally or Tally()
        self.query, self._documents = _read_query(pattern, study.corpus, study.inventory)
        self.slots = SlotReader(self.query)
        self._where = Where(study.where)

    def is_of_hits(self, name: str) -> bool:
        """Return whether a field belongs to a hit, as a slot or a column of a sheet does, and not to its document."""
        return name in self.slots.names or name in self.study.coding.columns

    def value(self, name: str, hit: Hit) -> str | None:
        """Return a hit's value for one of its own fields. A slot's is its lemma."""
        if name in self.study.coding.columns:
            return self.study.coding.value(name, hit)
        slot = hit.slots.get(name)
        return (slot.lemma or slot.form) if slot else None

    def hits(self, with_slots: bool = False) -> Iterator[Hit]:
        """Yield the hits that are in the subcorpus and were not rejected."""
        of_hits = list(filter(self.is_of_hits, self._where.by_field))
        of_documents = [name for name in self._where.by_field if name not in of_hits]
        subcorpus = Subcorpus(self.study.fields, self._where, of_documents) if of_documents else None
        hits = self._all_hits(self.slots if with_slots or of_hits else None, subcorpus)
        if self.study.coded:
            hits = self.study.coding.without_rejected(hits)
        count = 0
        for hit in hits:
            if not of_hits or all(self._where.passes(name, self.value(name, hit)) for name in of_hits):
                count += 1
                yield hit
        self.tally.hits = count
        if subcorpus:
            subcorpus.check()

    def hits_with_lemmas(self, names: Sequence[str]) -> Iterator[Hit]:
        """Yield the hits that fill the named slots, and refuse a corpus that has no lemmas."""
        wanted = set(map(self.slots.check, names))
        for hit in self.hits(with_slots=True):
            if wanted <= hit.slots.keys():
                if any(hit.slots[name].lemma in ("", "_") and hit.slots[name].form != "_" for name in names):
                    raise CorpusError(f"{hit.id} has no lemmas. Pass --retag --parse, with a --tagger that gives them.")
                yield hit

    def documents(self) -> Iterator[Document]:
        """Yield the documents of the subcorpus, for work that needs no hits."""
        subcorpus = Subcorpus(self.study.fields, self._where, list(self._where.by_field))
        yield from (document for document in self._documents if subcorpus(document.id, document.metadata))
        if self.study.where:
            subcorpus.check()

    def _all_hits(self, slots: SlotReader | None, subcorpus: Subcorpus | None) -> Iterable[Hit]:
        corpus, context = self.study.corpus, self.study.context
        if indexes := corpus.indexes:
            searches = (IndexSearch(self.query, index, context, self.tally, slots, subcorpus) for index in indexes)
            return chain.from_iterable(searches)
        documents = (each for each in self._documents if not subcorpus or subcorpus(each.id, each.metadata))
        options: dict[str, Any] = {"reparse": corpus.parse, "tally": self.tally, "slots": slots}
        return Search(self.query, documents, corpus.tagger(), corpus.retag, context, **options)


def _read_query(text: str, corpus: CorpusInput, inventory: str | None) -> tuple[AnyPattern, Iterator[Document]]:
    """Return the pattern, and the corpus's documents. In angle brackets, it may name any tag of a tagged corpus."""
    if inventory:
        return corpus.load_inventory(inventory)[text].slots, corpus.documents()
    labels, documents = corpus.known_labels(corpus.documents())
    first = list(islice(documents, 1))
    if first and first[0].has_tags and not corpus.retag:
        labels |= set(re.findall(r'<([^\s"<>]+)>', text)) - {"s", "/s"}
        # Some tag sets have a tag NP or PP, which then wins over the phrase.
        for tag in labels.intersection(PHRASES):
            text = re.sub(rf"(?<![\w<\"]){tag}(?![\w$*>\"])", f"<{tag}>", text)
    return read_pattern(text, labels), chain(first, documents)
