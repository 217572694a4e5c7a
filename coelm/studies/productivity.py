"""Measures how many different words a slot takes. Types grow with tokens, so groups are compared at equal numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coelm.corpus.tally import Record, Tally, work_numbers
from coelm.errors import CorpusError
from coelm.studies.counts import group_members
from coelm.studies.results import Result
from coelm.studies.search import Search
from coelm.words.table import Needs

_ORDERS = 1000
_MOST_DRAWS = 20_000_000
_FEWEST_HITS = 30
"""A group with fewer hits does not lower the number at which all are compared."""
_CURVE_POINTS = 40
_MEASURES = ("types_at_size", "types_low", "types_high", "hapaxes_at_size", "hapaxes_low", "hapaxes_high")


def productivity(search: Search, slot: str, by: Sequence[str], size: int | None = None, seed: int = 0) -> Result:
    """Return a row for each group, with its lemmas in the slot: in all its hits, and in `size` of them.

    The works are put in many random orders, and the first `size` hits are taken (Säily and Suomela, 2009). By default
    that is half of the smallest group's, since a sample of all would not vary.
    """
    search.check_slot(slot)
    records: list[Record] = []
    numbers: dict[str, int] = {}
    found = [
        (hit.number, numbers.setdefault(filled.lemmas or filled.forms, len(numbers)))
        for hit in search.hits(Needs.LEMMAS, Tally(records=records))
        if (filled := hit.columns.get(slot))
    ]
    if not found:
        raise CorpusError(f"{search.form.label} has no hit that fills {slot}. Try it with coelm search.")
    documents, types = np.array(found).T
    works = work_numbers(records)[documents]
    groups = {group: np.isin(documents, own) for group, own in group_members(search.corpus, records, by).items()}
    totals = [int(is_own.sum()) for is_own in groups.values()]
    size = size or max(1, min((total for total in totals if total >= _FEWEST_HITS), default=max(totals)) // 2)

    rng = np.random.default_rng(seed)
    labels = [f"meta_{name}" if name in ("hits", "types", "hapaxes", "works") else name for name in by] or ["group"]
    rows = []
    curves = {}
    for group, is_own in groups.items():
        _, counts = np.unique(types[is_own], return_counts=True)
        row: dict[str, Any] = dict(zip(labels, group or ["all"], strict=True))
        row |= {
            "hits": int(counts.sum()),
            "works": len(set(works[is_own])),
            "types": len(counts),
            "hapaxes": int((counts == 1).sum()),
        }
        sampled = (
            _in_samples(types[is_own], works[is_own], size, rng) if counts.sum() >= size else [None] * len(_MEASURES)
        )
        rows.append(row | dict(zip(_MEASURES, sampled, strict=True)))
        curves[" · ".join(map(str, group)) or "all"] = growth(counts)
    figures = {"size": size, "curves": curves} | search.totals()
    return Result.of(
        "productivity", f"The productivity of the slot {slot} of {search.form.label}", rows, labels, figures
    )


def growth(counts: np.ndarray) -> list[tuple[int, float, float]]:
    """Return some numbers of hits, each with the expected types and hapaxes of a random sample of that size."""
    from scipy.stats import hypergeom

    total = int(counts.sum())
    frequencies, types = np.unique(counts, return_counts=True)
    sizes = np.unique(np.linspace(0, total, _CURVE_POINTS).astype(int)).tolist() if total else []
    chances = ([hypergeom.pmf(seen, total, frequencies, size) for seen in (0, 1)] for size in sizes)
    return [
        (size, float(types @ (1 - never)), float(types @ once))
        for size, (never, once) in zip(sizes, chances, strict=True)
    ]


def _in_samples(types: np.ndarray, works: np.ndarray, size: int, rng: np.random.Generator) -> list[float]:
    """Return the mean and the 95% interval of the types in samples of whole works, and then those of the hapaxes."""
    _, works = np.unique(works, return_inverse=True)
    found = []
    for _ in range(int(np.clip(_MOST_DRAWS // len(types), 100, _ORDERS))):
        order = rng.permutation(works.max() + 1)[works] + rng.random(len(works))
        counts = np.bincount(types[np.argpartition(order, size - 1)[:size]])
        found.append((np.count_nonzero(counts), np.count_nonzero(counts == 1)))
    return [
        float(value) for column in np.array(found).T for value in (column.mean(), *np.quantile(column, (0.025, 0.975)))
    ]
