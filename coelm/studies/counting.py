"""The tables of `coelm count`: a row for each work and construction, or for each work with its measures."""

from functools import cache
from typing import Any

import numpy as np

from coelm.corpus.collection import Collection
from coelm.inventory.inventory import Inventory
from coelm.reading.options import renamed
from coelm.studies.norms import Norms
from coelm.studies.results import Result
from coelm.studies.work_counts import WorkCounts

_MOST_WITH_ZEROS = 999
_LONG = ("work", "construction", "hits", "words", "per_million")
_WIDE = ("work", "words", "hits", "types", "diversity", "mean_log_frequency", "mean_association")


def count_long(inventory: Inventory, corpus: Collection) -> Result:
    """Return a row for each work and construction. Only an inventory of a thousand or more has no rows for zeros."""
    counts = WorkCounts(inventory, corpus)
    table, words = counts.by_part(counts.works)
    rows = []
    for work, (fields, size) in enumerate(zip(counts.fields_of_works(), words.tolist(), strict=True)):
        name, others = fields.pop("work"), renamed(fields, _LONG)
        own = _row(table, work)
        for id in range(len(inventory)) if len(inventory) <= _MOST_WITH_ZEROS else own:
            hits = own.get(id, 0)
            label, rate = inventory.labels[id], 1e6 * hits / max(size, 1)
            rows.append(
                {"work": name, "construction": label, "hits": hits, "words": size, "per_million": rate, **others}
            )
    return Result.of("counts", "The constructions in each work", rows, _LONG[:2], _figures(counts))


def count_wide(inventory: Inventory, corpus: Collection, reference: Collection | None) -> Result:
    """Return a row for each work: its measures, its fields, and each construction's uses for a million words."""
    counts = WorkCounts(inventory, corpus, verbs=True)
    norms = (
        Norms.of(inventory, WorkCounts(inventory, reference, verbs=True)) if reference else Norms.built_in(inventory)
    )
    table, words = counts.by_part(counts.works)
    means = _means(inventory, counts, norms) if norms else [(None, None)] * len(words)
    labels = list(renamed(dict.fromkeys(inventory.labels), _WIDE))
    rows = []
    for work, (fields, size) in enumerate(zip(counts.fields_of_works(), words.tolist(), strict=True)):
        own = _row(table, work)
        values = (fields.pop("work"), size, sum(own.values()), len(own), simpson(list(own.values())), *means[work])
        rates = {label: 1e6 * own.get(id, 0) / max(size, 1) for id, label in enumerate(labels)}
        rows.append(dict(zip(_WIDE, values, strict=True)) | renamed(fields, {*_WIDE, *labels}) | rates)
    return Result.of("works", "The measures of each work", rows, _WIDE[:1], _figures(counts))


def simpson(counts: list[int]) -> float | None:
    """Return the chance that two uses are of different constructions. Its expected value is the same at any length."""
    total = sum(counts)
    return 1 - sum(count * (count - 1) for count in counts) / (total * (total - 1)) if total > 1 else None


def _means(inventory: Inventory, counts: WorkCounts, norms: Norms) -> list[tuple[float | None, ...]]:
    """Return, for each work, the mean over its uses of their log10 rate and of their verb's ΔP in the reference."""
    verbs = list(counts.verbs)
    association = cache(lambda id, verb: norms.association(inventory.labels[id], verbs[verb]))
    frequencies = np.log10([norms.per_million(label) for label in inventory.labels])[counts.ids]
    associations = np.array(list(map(association, counts.ids.tolist(), counts.verb_numbers.tolist())), float)
    columns = []
    for values in (frequencies, associations):
        weights = counts.counts * ~np.isnan(values)
        sums, totals = (
            np.bincount(counts.works[counts.documents], each, counts.works.max() + 1).tolist()
            for each in (weights * np.nan_to_num(values), weights)
        )
        columns.append([own / total if total else None for own, total in zip(sums, totals, strict=True)])
    return list(zip(*columns, strict=True))


def _row(table: Any, work: int) -> dict[int, int]:
    """Return the hits of each construction that a work has, by their ids."""
    cells = slice(table.indptr[work], table.indptr[work + 1])
    return dict(zip(table.indices[cells].tolist(), table.data[cells].tolist(), strict=True))


def _figures(counts: WorkCounts) -> dict[str, int]:
    return {"hits": int(counts.counts.sum()), "words": int(counts.words.sum()), "works": int(counts.works.max()) + 1}
