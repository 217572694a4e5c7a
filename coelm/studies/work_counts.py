"""Counts every construction of an inventory in every work, in one pass."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from coelm.corpus.collection import Collection
from coelm.corpus.tally import Record, Tally, work_numbers
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.words.characters import fold
from coelm.words.table import Needs

STRETCHES = 64
"""A corpus that is a single work is cut into this many equal stretches, to measure dispersion over."""


class WorkCounts:
    """The hits in each document of a corpus. With `verbs`, it also notes which verb each hit has as its main word."""

    def __init__(self, inventory: Inventory, corpus: Collection, verbs: bool = False) -> None:
        self.corpus = corpus
        self.records: list[Record] = []
        self.verbs = {"": 0}
        """The number of each verb's lemma. A hit whose main word is no verb has 0."""
        self._size = len(inventory)
        self._has_head = np.array([each.form.reads_tree or bool(each.form.head) for each in inventory])
        cells = [np.zeros((4, 0), np.int32)]
        places = [np.zeros((2, 0), np.int64)]  # While there is one work, the rows are a token and a construction.
        tokens = 0
        for hits in corpus.hits(inventory, Needs.LEMMAS if verbs else Needs.TAGS, Tally(records=self.records)):
            columns = (hits.document_numbers, hits.ids, self._verbs_of(hits) if verbs else np.zeros_like(hits.ids))
            shape = (len(self.records), self._size, len(self.verbs))
            distinct, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
            cells.append(np.array([*np.unravel_index(distinct, shape), counts], np.int32))
            if self.records[-1].work_key == self.records[0].work_key:
                places.append(np.array([tokens + hits.starts.astype(np.int64), hits.ids]))
            tokens += len(hits.table.words)
        self.words = np.array([record.words for record in self.records], np.int64)
        if not self.words.any():
            raise CorpusError(f"{corpus.source} is empty. Name a corpus that has text.")
        self.documents, self.ids, self.verb_numbers, self.counts = np.hstack(cells)
        """Each document, construction and verb that occur together, and how often."""
        self.works = work_numbers(self.records)
        """Each document's work."""
        starts, ids = np.hstack(places)
        self.by_stretch = coo_array(
            (np.ones(len(ids), np.int64), (starts * STRETCHES // tokens, ids)), (STRETCHES, self._size)
        ).tocsr()
        """If the corpus is a single work, its hits in each stretch."""

    def by_part(self, parts: np.ndarray) -> tuple[Any, np.ndarray]:
        """Return a sparse table of the hits in each part, and the parts' words, given each document's part."""
        cells = (parts[self.documents], self.ids)
        table = coo_array((self.counts.astype(np.int64), cells), (parts.max() + 1, self._size)).tocsr()
        return table, np.bincount(parts, self.words).astype(np.int64)

    def fields_of_works(self) -> list[dict[str, Any]]:
        """Return, for each work, its name and the fields that all its documents have in common."""
        shared: list[dict[str, Any]] = []
        for record, work in zip(self.records, self.works.tolist(), strict=True):
            own = self.corpus.fields.all_of(record)
            if work == len(shared):
                shared.append(own | {"work": record.work or record.id})
            shared[work] = {
                name: value for name, value in shared[work].items() if name == "work" or own.get(name) == value
            }
        return shared

    def _verbs_of(self, hits: Hits) -> np.ndarray:
        table = hits.table
        if table.lemmas is None:
            return np.zeros_like(hits.ids)
        is_verb = (
            np.array([upos == "VERB" for upos, _ in table.tagset])[table.tags[hits.heads]] & self._has_head[hits.ids]
        )
        distinct, indices = np.unique(table.lemmas.indices[hits.heads[is_verb]], return_inverse=True)
        numbers = np.zeros_like(hits.ids)
        lemmas: Sequence[str] = [fold(table.lemmas.values[index]) for index in distinct.tolist()]
        numbers[is_verb] = np.array([self.verbs.setdefault(lemma, len(self.verbs)) for lemma in lemmas], int)[indices]
        return numbers
