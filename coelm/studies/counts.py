"""Counts a search's hits by group, with rates and their intervals, and lists what fills a slot."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from coelm.corpus.collection import Collection
from coelm.corpus.quantities import as_number
from coelm.corpus.tally import Record, Tally, document_numbers, work_numbers
from coelm.errors import CorpusError
from coelm.studies.results import Result
from coelm.studies.search import Search, check_lemmas
from coelm.words.table import Needs

Group = tuple[str | None, ...]
"""A value for each of some fields, or None where it is missing."""

_RESAMPLES = 2000
_DRAWS_AT_ONCE = 1_000_000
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
    works: int


def count_by(search: Search, by: Sequence[str], seed: int = 0) -> Result:
    """Return a row for each group of some fields, with its hits, its words, and its rate with an interval.

    A field of the documents divides the text into groups. A field of the hits divides only those, into kinds.
    """
    by = list(dict.fromkeys(by))
    of_hits = list(filter(search.is_of_hits, by))
    of_documents = [name for name in by if name not in of_hits]
    records: list[Record] = []
    numbers_by_kind: dict[Group, list[int]] = defaultdict(list)
    for hit in search.hits(Needs.LEMMAS if of_hits else Needs.TAGS, Tally(records=records)):
        numbers_by_kind[tuple(search.value(name, hit) for name in of_hits)].append(hit.number)

    members = group_members(search.corpus, records, of_documents, [*search.columns, *search.coding.columns])
    numbers_by_kind = _whatever_the_case(numbers_by_kind)
    counts = {kind: np.bincount(numbers, minlength=len(records)) for kind, numbers in numbers_by_kind.items()}
    counts = counts or {(): np.zeros(len(records), np.int64)}
    text = np.array([[record.words for record in records], document_numbers(records), work_numbers(records)])
    labels = {f"meta_{name}" if name in Rate._fields else name: name for name in by}
    rows = []
    for group, kind in product(members, counts):
        values = dict(zip([*of_documents, *of_hits], group + kind, strict=False))
        rate = _rate(counts[kind][members[group]], text[:, members[group]], seed)
        rows.append({label: values.get(name) for label, name in labels.items()} | rate._asdict())
    title = f"{search.form.label}, by {' and '.join(by)}"
    return Result("rates", title, [*labels, *Rate._fields], rows, len(by), search.totals())


def group_members(
    corpus: Collection, records: Sequence[Record], names: Sequence[str], others: Sequence[str] = ()
) -> dict[Group, list[int]]:
    """Return the numbers of the documents in each group of some fields, with the groups in order.

    Refuse a field that no document has. The error also lists some `others` that the user may have meant.
    """
    if not records:
        raise CorpusError("The corpus is empty. Name one that has text.")
    fields = corpus.fields
    members = defaultdict(list)
    for number, record in enumerate(records):
        members[tuple(fields.value(name, record) for name in names)].append(number)
    for place, name in enumerate(names):
        if all(group[place] is None for group in members):
            known = [key for record in records for key in record.metadata]
            raise fields.refuse_missing(name, [*known, *others])
    return _whatever_the_case(members)


def _whatever_the_case(members: Mapping[Group, list[int]]) -> dict[Group, list[int]]:
    """Join the groups whose values differ only in case. A value is spelt as it most often is, or else in lower case."""
    uses = Counter[tuple[int, str]]()
    for group, numbers in members.items():
        uses.update({(place, value): len(numbers) for place, value in enumerate(group) if value})
    spellings = {(place, value.casefold()): value for place, value in sorted(uses, key=lambda key: (uses[key], key))}
    joined: dict[Group, list[int]] = defaultdict(list)
    for group, numbers in members.items():
        joined[tuple(value and spellings[place, value.casefold()] for place, value in enumerate(group))] += numbers
    return {group: joined[group] for group in sorted(joined, key=_order)}


def _order(group: Group) -> list[tuple[int, Any]]:
    """Return a key that puts numbers first, in their order, then texts, and then missing values."""
    return [
        (2, "") if value is None else (1, value.casefold()) if as_number(value) is None else (0, as_number(value))
        for value in group
    ]


def _rate(hits: np.ndarray, text: np.ndarray, seed: int) -> Rate:
    """Return the rate in records with so many hits. The rows of `text` have their words, documents and works."""
    words, documents, works = text
    _, works = np.unique(works, return_inverse=True)
    count, size = int(hits.sum()), int(words.sum())
    low, high = _interval(np.bincount(works, hits), np.bincount(works, words), seed)
    spread = (len(np.unique(documents)), len(np.unique(documents[hits > 0])), int(works.max()) + 1)
    return Rate(count, size, 1e6 * count / max(size, 1), 1e6 * low, 1e6 * high, *spread)


def _interval(hits: np.ndarray, words: np.ndarray, seed: int) -> tuple[float, float]:
    """Return the 95% interval of the rate in works with these counts. It resamples them, since hits cluster in works.

    Resampling says too little where there are few works or no hits, so the interval is never narrower than the
    exact one for hits that fall independently (a Poisson count).
    """
    from scipy.special import gammaincinv

    count, size = hits.sum(), max(words.sum(), 1)
    low = float(gammaincinv(count, _TAILS[0]) / size) if count else 0.0
    high = float(gammaincinv(count + 1, _TAILS[1]) / size)
    if not count or len(hits) == 1:
        return low, high
    rng = np.random.default_rng(seed)
    at_once = min(_RESAMPLES, 1 + _DRAWS_AT_ONCE // len(hits))
    draws = (rng.integers(len(hits), size=(at_once, len(hits))) for _ in range(math.ceil(_RESAMPLES / at_once)))
    rates = np.concatenate([hits[drawn].sum(axis=1) / words[drawn].sum(axis=1).clip(1) for drawn in draws])
    resampled_low, resampled_high = np.quantile(rates[:_RESAMPLES], _TAILS).tolist()
    return min(low, resampled_low), max(high, resampled_high)


class Frequency(NamedTuple):
    filler: str
    tokens: int
    share: float
    documents: int
    dispersion: float
    """Gries's DP over the works: 0 if the tokens are spread as the words are, and near 1 if all are in one."""


def frequency_list(search: Search, slot: str, by_lemma: bool) -> Result:
    """Return a row for each different form or lemma that fills a slot, the commonest first."""
    search.check_slot(slot)
    records: list[Record] = []
    numbers_by_filler: dict[str, list[int]] = defaultdict(list)
    for hit in search.hits(Needs.LEMMAS if by_lemma else Needs.TAGS, Tally(records=records)):
        if filled := hit.columns.get(slot):
            if by_lemma:
                check_lemmas(hit, slot)
            numbers_by_filler[filled.lemmas if by_lemma else filled.forms].append(hit.number)

    documents, works = document_numbers(records).tolist(), work_numbers(records)
    work_shares = np.bincount(works, [record.words for record in records]) / max(search.tally.words, 1)
    total = sum(map(len, numbers_by_filler.values()))
    rows = []
    for filler, numbers in numbers_by_filler.items():
        tokens = len(numbers)
        # Half the summed differences of two distributions is 1 less their overlap.
        by_work = Counter(works[numbers].tolist())
        overlap = sum(min(count / tokens, work_shares.item(work)) for work, count in by_work.items())
        document_count = len({documents[number] for number in numbers})
        rows.append(Frequency(filler, tokens, tokens / total, document_count, max(0.0, 1 - overlap)))
    rows.sort(key=lambda row: (-row.tokens, row.filler))
    figures = search.totals() | {"tokens": total, "types": len(rows), "hapaxes": sum(row.tokens == 1 for row in rows)}
    title = f"The {'lemmas' if by_lemma else 'forms'} in the slot {slot} of {search.form.label}"
    return Result("frequencies", title, Frequency._fields, [row._asdict() for row in rows], 1, figures)
