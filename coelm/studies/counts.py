"""Counts hits by group, with rates and their intervals, and lists what fills a slot."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from coelm.studies.fields import as_number
from coelm.studies.hits import CountedDocument

Group = tuple[str | None, ...]
"""A value for each of some fields, or None where it is missing."""

_RESAMPLES = 2000
_TAILS = (0.025, 0.975)


class Rate(NamedTuple):
    hits: int
    words: int
    per_million: float
    low: float
    high: float
    """`low` and `high` are the ends of the rate's 95% interval."""
    documents: int
    documents_with_hits: int


def rates(
    documents: Sequence[CountedDocument], groups: Sequence[Group], hits: Iterable[tuple[int, Group]], seed: int
) -> dict[tuple[Group, Group], Rate]:
    """Return the rate of each kind of hit in each group of documents, even where there is no hit.

    `groups` has each document's group. `hits` has each hit's document, and its kind: the values of its own fields.
    """
    counts: dict[Group, np.ndarray] = defaultdict(lambda: np.zeros(len(documents), np.int64))
    for number, kind in hits:
        counts[kind][number] += 1
    members = defaultdict(list)
    for number, group in enumerate(groups):
        members[group].append(number)
    words = np.array([document.words for document in documents], np.int64)
    found = {}
    for group, kind in product(sorted(members, key=_order), sorted(counts, key=_order) or [()]):
        numbers = members[group]
        units = _units([documents[number] for number in numbers])
        found[group, kind] = _rate(np.bincount(units, counts[kind][numbers]), np.bincount(units, words[numbers]), seed)
    return found


def _order(group: Group) -> list[tuple[int, Any]]:
    """Return a key that puts numbers first, in their order, then texts, and then missing values."""
    return [
        (2, "") if value is None else (1, value.casefold()) if math.isnan(as_number(value)) else (0, float(value))
        for value in group
    ]


def _units(documents: Sequence[CountedDocument]) -> np.ndarray:
    """Return the number of each document's unit. The sentences of a tagged file count by work, if there are several."""
    numbers: dict[object, int] = {}
    units = [numbers.setdefault(document.work or place, len(numbers)) for place, document in enumerate(documents)]
    return np.array(units) if len(numbers) > 1 else np.arange(len(documents))


def _rate(hits: np.ndarray, words: np.ndarray, seed: int) -> Rate:
    """Return the rate in documents with these counts. Its interval resamples them, since hits cluster in documents.

    Resampling says too little where there are few documents or no hits, so the interval is never narrower than the
    exact one for hits that fall independently (a Poisson count).
    """
    from scipy.special import gammaincinv

    count, size = int(hits.sum()), int(words.sum())
    low = float(gammaincinv(count, _TAILS[0])) / max(size, 1) if count else 0.0
    high = float(gammaincinv(count + 1, _TAILS[1])) / max(size, 1)
    if count:
        rng = np.random.default_rng(seed)
        draws = (rng.integers(len(hits), size=len(hits)) for _ in range(_RESAMPLES))
        ends = np.quantile([hits[drawn].sum() / max(words[drawn].sum(), 1) for drawn in draws], _TAILS).tolist()
        low, high = min(low, ends[0]), max(high, ends[1])
    return Rate(count, size, 1e6 * count / max(size, 1), 1e6 * low, 1e6 * high, len(hits), int(np.count_nonzero(hits)))


class Frequency(NamedTuple):
    filler: str
    tokens: int
    share: float
    documents: int
    dispersion: float
    """Gries's DP over the documents: 0 if the tokens are spread as the words are, and near 1 if all are in one."""


def frequency_list(documents: Sequence[CountedDocument], fillers: Iterable[tuple[int, str]]) -> list[Frequency]:
    """Return a row for each different filler, the commonest first. `fillers` has each token's document and its text."""
    by_document: dict[str, Counter[int]] = defaultdict(Counter)
    for number, filler in fillers:
        by_document[filler][number] += 1
    size = max(sum(document.words for document in documents), 1)
    total = sum(counts.total() for counts in by_document.values())
    rows = []
    for filler, counts in by_document.items():
        tokens = counts.total()
        # Half the summed differences of two distributions is 1 less their overlap.
        overlap = sum(min(count / tokens, documents[number].words / size) for number, count in counts.items())
        rows.append(Frequency(filler, tokens, tokens / total, len(counts), max(0.0, 1 - overlap)))
    return sorted(rows, key=lambda row: (-row.tokens, row.filler))
