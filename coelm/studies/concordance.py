"""Gives each hit of a search as a line, with the text around it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from coelm.corpus.sampling import sample_stream
from coelm.matching.hits import Hit
from coelm.studies.search import Search
from coelm.words.table import Needs

_LINE_COLUMNS = ("id", "left", "text", "right", "start", "end")


class Concordance(NamedTuple):
    """A table with a line for each hit."""

    columns: Sequence[str]
    lines: Iterable[tuple[Sequence[Any], Mapping[str, Any]]]
    """Each line's values for the columns, and its other fields. Unless they are sampled or sorted, they are
    found as they are read."""


def concordance(
    search: Search,
    context: int = 40,
    sample: int | None = None,
    seed: int = 0,
    order: str | None = None,
    slots: bool = False,
    ids: bool = False,
    likeness: Callable[[Hit], float] | None = None,
    fields: bool = True,
) -> Concordance:
    """Return the hits with so many characters of `context` on each side, or a `sample` of them that `seed` draws.

    `order` is "left", "match", "right", or a slot's name, alone or with ":left" or ":right". `slots` adds two columns
    for each slot, with its words and its lemma, and `ids` adds the id by which a coded sheet knows a hit.
    With `likeness`, each line has that score too, and unless there is an `order`, the highest come first. Without
    `fields`, a line may lack its document's.
    """
    sorted_slot, side = _split_order(order or "match")
    if sorted_slot:
        search.check_slot(sorted_slot)
    names = search.columns if slots else []

    def line(hit: Hit) -> tuple[list[Any], Mapping[str, Any]]:
        document, start, end = hit.document, hit.start, hit.end
        text = document.text
        values: list[Any] = [
            document.id,
            text[max(0, start - context) : start],
            text[start:end],
            text[end : end + context],
        ]
        values += start, end
        for slot in map(hit.columns.get, names) if names else ():
            values += (text[slot.start : slot.end], slot.lemmas or None) if slot else (None, None)
        values += [round(likeness(hit), 3)] if likeness else []
        return [*values, hit.id] if ids else values, search.fields_of(hit)

    def keyed_line(hit: Hit) -> tuple[Any, Any]:
        own = line(hit)
        return _sort_key(hit, sorted_slot, side, context) if order else -own[0][-1 - ids] if likeness else 0, own

    slot_columns = (f"slot_{name}" if name in (*_LINE_COLUMNS, "hit") else name for name in names)
    columns = [*_LINE_COLUMNS, *(column for name in slot_columns for column in (name, f"{name}_lemma"))]
    columns += [*["likeness"] * bool(likeness), *["hit"] * ids]
    if not (names or ids or likeness or sample or order or search.judges_each_hit):
        return Concordance(columns, chain.from_iterable(_plain_lines(search, context, fields)))
    hits = search.hits(Needs.LEMMAS if names or likeness else Needs.TAGS, ids=ids)
    if not (sample or order or likeness):
        return Concordance(columns, map(line, hits))
    keyed = sample_stream(hits, sample, seed, keyed_line) if sample else map(keyed_line, hits)
    return Concordance(columns, [line for _, line in sorted(keyed, key=itemgetter(0))])


def _plain_lines(search: Search, context: int, with_fields: bool) -> Iterator[Iterable[Any]]:
    """Yield each document's lines, which need nothing of a hit but its place."""
    for hits in search.batches():
        for document, _, starts, ends in hits.spans_by_document():
            id, text = document.id, document.text
            values = [
                (
                    id,
                    text[start - context if start > context else 0 : start],
                    text[start:end],
                    text[end : end + context],
                    start,
                    end,
                )
                for start, end in zip(starts, ends, strict=True)
            ]
            yield zip(values, repeat(search.corpus.fields.all_of(document) if values and with_fields else {}))


def _sort_key(hit: Hit, slot: str, side: str, context: int) -> list[str]:
    """Return the words that a hit is sorted by, from the nearest one outwards. A hit that lacks the slot has none."""
    place = hit.columns.get(slot) if slot else hit
    if place is None:
        return []
    text = hit.document.text
    if side == "left":
        return text[max(0, hit.start - context) : place.start].casefold().split()[::-1]
    return (
        (text[place.end : hit.end + context] if side == "right" else text[place.start : place.end]).casefold().split()
    )


def _split_order(order: str) -> tuple[str, str]:
    """Return the slot that an order names, or "" for the whole hit, and the side."""
    name, _, side = order.rpartition(":")
    return (name, side) if side in ("left", "match", "right") else (order, "match")
