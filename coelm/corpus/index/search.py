"""Finds an inventory's constructions in an index. It gives the same hits, in the same order, as the raw text does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from coelm.compiled import interpreted_if_small
from coelm.compiled.threads import in_order
from coelm.corpus.index.lookup import likely_sentences, plain_starts
from coelm.corpus.index.tables import document_table, in_batches, lemma_counts, part_of, stretch_table
from coelm.corpus.subcorpus import Subcorpus
from coelm.corpus.tally import Record, Tally
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.parser.languages import language_of
from coelm.parser.taggers import tagger_version
from coelm.progress import warn_once
from coelm.reading.documents import Document
from coelm.reading.indexed import StoredIndex, documents_at, records_at
from coelm.storage.mapped_arrays import MappedArrays
from coelm.storage.migrations.indexes import flat_tags
from coelm.words.table import Needs, Tagged

_SECONDS_FOR_A_WORD = 3e-5
"""About how long the interpreter takes to match one pattern."""


def has_earlier_parser(shard: MappedArrays, tagger: str) -> bool:
    """Return whether a shard of an index with this tagger was parsed by another built-in parser than today's."""
    names = [name.strip() for name in tagger.split(",")]
    versions = dict(zip(names, shard.about.get("version", "").split(","), strict=False))
    return any(versions.get(name, "") != tagger_version(name) for name in names if language_of(name))


@dataclass
class IndexSearch:
    """Matches an index shard by shard, and counts its text in the `tally`. `Collection.hits` explains the rest."""

    inventory: Inventory
    subcorpus: Subcorpus
    needs: Needs
    tally: Tally
    skips: bool
    workers: int

    def hits(self, index: StoredIndex) -> Iterator[Hits]:
        for shard in index.shards():
            if has_earlier_parser(shard, index.tagger):
                warn_once(
                    f"{index.folder} was made with an earlier parser, and keeps its hits, which can differ from those "
                    f"of its text today. To parse it again, run: coelm index {index.folder} -o {index.folder}"
                )
            earlier = self.tally.size
            is_searched = self._count_documents(shard)
            numbers = earlier + is_searched.cumsum() - 1
            for documents, hits in (self._in_likely_places if self.skips else self._in_all)(shard, is_searched):
                yield replace(hits, numbers=numbers[documents])

    def _count_documents(self, shard: MappedArrays) -> np.ndarray:
        """Add the shard's documents to the tally, and return a boolean for each, which says whether it is searched."""
        sizes = shard["sizes"]
        is_searched = np.ones(len(sizes), bool)
        if self.subcorpus.conditions or self.tally.records is not None:
            are_sentences = len(shard["given"]) > 0
            for number, stored in enumerate(records_at(shard, np.arange(len(sizes)))):
                record = Record._make([*stored, are_sentences, sizes.item(number)])
                if self.subcorpus.conditions and not self.subcorpus.admits(record):
                    is_searched[number] = False
                elif self.tally.records is not None:
                    self.tally.records.append(record)
        self.tally.size += int(is_searched.sum())
        self.tally.words += int(sizes[is_searched].sum(dtype=np.int64))
        if self.tally.lemmas is not None:
            self.tally.lemmas.update(lemma_counts(shard, is_searched))
        return is_searched

    def _in_all(self, shard: MappedArrays, is_searched: np.ndarray) -> Iterator[tuple[np.ndarray, Hits]]:
        """Yield the numbers in the shard of a batch of documents, with their hits."""

        def search(documents: np.ndarray) -> tuple[np.ndarray, Hits]:
            batch = documents_at(shard, documents)
            return documents, self._match(shard, batch, *document_table(shard, documents, batch, self.needs))

        return in_order(search, in_batches(np.flatnonzero(is_searched), shard["documents"]), self.workers)

    def _in_likely_places(self, shard: MappedArrays, is_searched: np.ndarray) -> Iterator[tuple[np.ndarray, Hits]]:
        """Yield what `_in_all` does, but read only the documents that have a hit."""
        for places, hits in self._likely_matches(shard, is_searched):
            documents = np.flatnonzero(np.bincount(part_of(shard["documents"], places[hits.starts])))
            bounds = np.append(places.searchsorted(shard["documents"][documents]), len(places))
            table = replace(hits.table, words=replace(hits.table.words, documents=bounds))
            batch = documents_at(shard, documents, with_given_words=False)
            yield documents, replace(hits, table=table, documents=batch)

    def _likely_matches(self, shard: MappedArrays, is_searched: np.ndarray) -> Iterator[tuple[np.ndarray, Hits]]:
        """Yield the places of some words in the shard, with the hits among those words."""
        forms = [construction.form for construction in self.inventory]
        is_exact = (
            len(forms) == 1 and not self.tally.wants_sentences and not self.inventory.about.get("authors_spelling")
        )
        starts = plain_starts(shard, forms[0]) if is_exact else None
        if starts is not None:
            # The postings gave the very matches, which spares loading the matcher's compiled code.
            starts = starts[is_searched[part_of(shard["documents"], starts)]]
            if len(starts):
                places, table = stretch_table(
                    shard, starts, starts + len(forms[0].sequence), min(self.needs, Needs.LEMMAS)
                )
                bounds = table.words.sentences
                yield places, Hits.of_runs(forms, table, bounds[:-1], bounds[1:], np.zeros(len(starts), np.int32))
            return

        bounds = shard["sentences"]
        sentences = reduce(np.union1d, (likely_sentences(shard, form) for form in forms))
        for batch in in_batches(sentences[is_searched[part_of(shard["documents"], bounds[sentences])]], bounds):
            places, table = stretch_table(shard, bounds[batch], bounds[batch + 1], self.needs)
            with interpreted_if_small(len(places) * _SECONDS_FOR_A_WORD * sum(len(each.variants) for each in forms)):
                hits = self._match(shard, (), places, table)
            yield places, hits

    def _match(self, shard: MappedArrays, batch: Sequence[Document], places: np.ndarray, table: Tagged) -> Hits:
        hits = self.inventory.match(batch, table)
        if (tags := flat_tags(shard)) is None:
            return hits
        reads_flat_tags = np.array([not (each.name or each.form.needs) for each in self.inventory], bool)
        if not reads_flat_tags.any():
            return hits
        flat = self.inventory.match(batch, replace(table, tags=tags[shard["types"][places]].astype(np.int32)))
        return Hits.joined([flat.where(reads_flat_tags[flat.ids]), hits.where(~reads_flat_tags[hits.ids])])
