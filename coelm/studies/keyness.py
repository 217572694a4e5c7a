"""Finds the constructions that set groups of texts apart. The evidence is counted in works, and not in words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, vstack
from scipy.special import stdtr, stdtrit

from coelm.corpus.collection import Collection
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.studies.contingency import holm, log_likelihood
from coelm.studies.counts import group_members
from coelm.studies.results import Result
from coelm.studies.work_counts import WorkCounts

_SIGNIFICANT = 0.05
_PAIR_COLUMNS = ("log_ratio", "low", "high", "p", "p_adjusted", "is_key")


class Group(NamedTuple):
    """A group's sparse table of hits, with a row for each work, and the works' words."""

    table: Any
    words: np.ndarray
    by_stretch: Any = None
    """If the group is a whole corpus of one work, its hits in equal stretches."""


def groups_of_corpora(inventory: Inventory, corpora: Mapping[str, Collection]) -> dict[str, Group]:
    groups = {}
    for name, corpus in corpora.items():
        counts = WorkCounts(inventory, corpus)
        groups[name] = Group(*counts.by_part(counts.works), None if counts.works.any() else counts.by_stretch)
    return groups


def groups_by(inventory: Inventory, corpus: Collection, fields: Sequence[str]) -> dict[str, Group]:
    """Return a group for each value of some fields. A work that is in several counts in each with its own part."""
    counts = WorkCounts(inventory, corpus)
    members = group_members(corpus, counts.records, fields)
    by_document, words = counts.by_part(np.arange(len(counts.records)))
    groups = {}
    for values, documents in members.items():
        _, works = np.unique(counts.works[documents], return_inverse=True)
        in_work = coo_array((np.ones(len(works), np.int64), (works, np.arange(len(works))))).tocsr()
        if None not in values and words[documents].any():
            groups[" · ".join(map(str, values))] = Group(in_work @ by_document[documents], in_work @ words[documents])
    if len(groups) < 2:
        raise CorpusError(f"All documents have the same {' and '.join(fields)}. Name a field that sets some apart.")
    return groups


def keyness(inventory: Inventory, groups: Mapping[str, Group]) -> Result:
    """Return a row for each group and each construction that occurs, which compares the group with all the others.

    A group's rows go from its most typical construction to its least. Key ones come first.
    """
    table = vstack([group.table for group in groups.values()], "csr")
    words = np.concatenate([group.words for group in groups.values()])
    owners = np.repeat(np.arange(len(groups)), [len(group.words) for group in groups.values()])
    ids = np.flatnonzero(table.sum(axis=0))
    rows: list[dict[str, Any]] = []
    for number, (name, group) in enumerate(groups.items()):
        rest = Group(table[owners != number], words[owners != number])
        for id, measures in zip(ids.tolist(), _compared(group, rest, ids), strict=True):
            rows.append({"group": name, "construction": inventory.labels[id]} | measures)

    # With two groups, each test is there twice.
    tested = [row for row in rows if row["p"] is not None]
    for part in (tested[: len(ids)], tested[len(ids) :]) if len(groups) == 2 else (tested,):
        for row, adjusted in zip(part, holm([math.log10(max(row["p"], 1e-300)) for row in part]), strict=True):
            row |= {"p_adjusted": 10**adjusted, "is_key": 10**adjusted < _SIGNIFICANT and row["log_ratio"] > 0}
    places = {name: place for place, name in enumerate(groups)}
    rows.sort(key=lambda row: (places[row["group"]], not row["is_key"], -row["low" if row["is_key"] else "keyness"]))
    sizes = {name: {"words": int(group.words.sum()), "works": len(group.words)} for name, group in groups.items()}
    title = "The constructions that are typical of each group"
    return Result.of("keyness", title, rows, ("group", "construction"), {"groups": sizes})


def side_by_side(result: Result) -> list[dict[str, Any]]:
    """Return the comparison of two groups with one row for each construction, from the first's most typical on."""
    names = list(result.figures["groups"])
    seconds = {row["construction"]: row for row in result.rows if row["group"] == names[1]}
    rows = []
    for first in (row for row in result.rows if row["group"] == names[0]):
        second = seconds[first["construction"]]
        typical = second if first["keyness"] < 0 else first
        rows.append(
            {
                "pattern": first["construction"],
                "keyness": first["keyness"],
                "first": first["hits"],
                "second": second["hits"],
            }
            | {"first_per_million": first["per_million"], "second_per_million": second["per_million"]}
            | {"dispersion": typical["dispersion"]}
            | {name: first[name] for name in _PAIR_COLUMNS}
            | {"is_key": typical["is_key"]}
        )
    return sorted(rows, key=lambda row: -row["keyness"])


def _compared(group: Group, rest: Group, ids: np.ndarray) -> list[dict[str, Any]]:
    """Return the measures of some constructions. Where a side is a single work, there is no interval and no p."""
    hits, other_hits = (each.table.sum(axis=0)[ids] for each in (group, rest))
    size, other_size = int(group.words.sum()), int(rest.words.sum())
    effects = np.log((hits + 0.5) / size) - np.log((other_hits + 0.5) / other_size)
    # The half that is added must not make a construction typical of a small group that lacks it.
    effects[np.sign(effects) != np.sign(hits * other_size - other_hits * size)] = 0
    margins = ps = np.full(len(ids), np.nan)
    if min(np.count_nonzero(group.words), np.count_nonzero(rest.words)) > 1:
        variances = np.array([_variance(group)[ids], _variance(rest)[ids]])
        own_freedom = np.array([[_effective_works(group) - 1], [_effective_works(rest) - 1]])
        freedom = variances.sum(axis=0) ** 2 / (variances**2 / own_freedom).sum(axis=0)
        errors = np.sqrt(variances.sum(axis=0))
        margins, ps = stdtrit(freedom, 1 - _SIGNIFICANT / 2) * errors, 2 * stdtr(freedom, -np.abs(effects) / errors)
    columns = {
        "hits": hits,
        "per_million": 1e6 * hits / size,
        "elsewhere_per_million": 1e6 * other_hits / other_size,
        "log_ratio": effects / math.log(2),
        "low": (effects - margins) / math.log(2),
        "high": (effects + margins) / math.log(2),
        "dispersion": np.where(hits, _dispersions(group)[ids], np.nan),
        "keyness": np.array(
            [log_likelihood(a, size, b, other_size) for a, b in zip(hits.tolist(), other_hits.tolist(), strict=True)]
        ),
        "p": ps,
    }
    values = zip(
        *([None if math.isnan(value) else value for value in column.tolist()] for column in columns.values()),
        strict=True,
    )
    return [dict(zip(columns, own, strict=True)) | {"p_adjusted": None, "is_key": False} for own in values]


def _variance(group: Group) -> np.ndarray:
    """Return the variance of each construction's log rate, by the jackknife: each work in turn is left out.

    A rate that rests on one work swings far without it. The variance is never below that of a Poisson count.
    """
    cells, count = group.table.tocoo(), len(group.words)
    totals = group.table.sum(axis=0) + 0.5
    of_words = -np.log(group.words.sum() - group.words)
    of_words -= of_words.mean()
    of_hits = np.log(1 - cells.data / totals[cells.col])

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells.col, values, len(totals))

    squares = (
        (of_words**2).sum() + summed(2 * of_words[cells.row] * of_hits + of_hits**2) - summed(of_hits) ** 2 / count
    )
    return np.maximum((count - 1) / count * squares, 1 / totals)


def _effective_works(group: Group) -> float:
    """Return Kish's effective number of works, which is small where a few long ones make up the text."""
    return max(2, float(group.words.sum()) ** 2 / (group.words.astype(float) ** 2).sum())


def _dispersions(group: Group) -> np.ndarray:
    """Return Gries's DP for each construction: 0 if it is spread evenly, and near 1 if it is all in one place."""
    table = group.table if group.by_stretch is None else group.by_stretch
    sizes = group.words if group.by_stretch is None else np.ones(table.shape[0])
    cells = table.tocoo()
    # Half the summed differences of two distributions is 1 less their overlap.
    overlaps = np.minimum(cells.data / table.sum(axis=0)[cells.col], sizes[cells.row] / sizes.sum())
    return (1 - np.bincount(cells.col, overlaps, table.shape[1])).clip(0)
