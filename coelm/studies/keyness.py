"""Finds the constructions that set two corpora apart."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from coelm.corpus.collection import Collection
from coelm.corpus.tally import Record, Tally, work_numbers
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.studies.contingency import log_likelihood

_STRETCHES = 64
"""Dispersion is measured over works. A corpus that is a single work is cut into this many equal stretches for it."""


class ConstructionCounts:
    """Counts how often each construction of an inventory occurs in a corpus, and how evenly."""

    def __init__(self, inventory: Inventory, corpus: Collection) -> None:
        records: list[Record] = []
        tally = Tally(records=records)
        cells = [np.zeros((3, 0), np.int32)]  # The rows are a document, a construction and its hits there.
        places = [np.zeros((2, 0), np.int64)]  # While there is one work, the rows are a token and a construction.
        tokens = 0
        for hits in corpus.hits(inventory, tally=tally):
            pairs, counts = np.unique(hits.document_numbers * len(inventory) + hits.ids, return_counts=True)
            cells.append(np.array([*np.divmod(pairs, len(inventory)), counts], np.int32))
            if records[-1].work_key == records[0].work_key:
                places.append(np.array([tokens + hits.starts.astype(np.int64), hits.ids]))
            tokens += len(hits.table.words)
        if not tally.words:
            raise CorpusError(f"{corpus.source} is empty. Name a corpus that has text.")

        works = work_numbers(records)
        if works.any():
            documents, ids, counts = np.hstack(cells)
            parts, shares = works[documents], np.bincount(works, [record.words for record in records]) / tally.words
        else:
            starts, ids = np.hstack(places)
            counts = np.ones(len(ids), np.int32)
            parts, shares = starts * _STRETCHES // tokens, np.full(_STRETCHES, 1 / _STRETCHES)
        table = coo_array((counts, (parts, ids)), (len(shares), len(inventory))).tocsr().tocoo()

        self.words = tally.words
        self.totals = np.bincount(ids, counts, len(inventory)).astype(np.int64)
        """How often each construction occurs in the whole corpus, by its id."""
        # Half the summed differences of two distributions is 1 less their overlap.
        overlaps = np.minimum(table.data / self.totals[table.col], shares[table.row])
        self.dispersions = (1 - np.bincount(table.col, overlaps, len(inventory))).clip(0)
        """Gries's DP for each construction: 0 if it is spread evenly, and near 1 if it is all in one place."""


class KeyConstruction(NamedTuple):
    """How one construction's frequency differs between two corpora."""

    pattern: str
    keyness: float
    """The log-likelihood G². It is positive for a construction that is typical of the first corpus, and negative for
    one that is typical of the second."""
    first: int
    """How often the construction occurs in the first corpus."""
    second: int
    """How often the construction occurs in the second corpus."""
    first_per_million: float
    second_per_million: float
    dispersion: float
    """Gries's DP in the corpus that the construction is typical of."""


def keyness(inventory: Inventory, first: ConstructionCounts, second: ConstructionCounts) -> list[KeyConstruction]:
    """Return the constructions that occur, from the most typical of the first corpus to the most of the second."""
    first_dispersions = first.dispersions.tolist()
    second_dispersions = second.dispersions.tolist()
    keys = []
    for construction_id in np.flatnonzero(first.totals + second.totals).tolist():
        in_first = int(first.totals[construction_id])
        in_second = int(second.totals[construction_id])
        score = log_likelihood(in_first, first.words, in_second, second.words)
        dispersions = second_dispersions if score < 0 else first_dispersions
        keys.append(
            KeyConstruction(
                pattern=inventory.labels[construction_id],
                keyness=score,
                first=in_first,
                second=in_second,
                first_per_million=1e6 * in_first / first.words,
                second_per_million=1e6 * in_second / second.words,
                dispersion=dispersions[construction_id],
            )
        )
    return sorted(keys, key=lambda key: -key.keyness)
