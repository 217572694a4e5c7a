"""The results of `coelm search` and `coelm compare`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from coelm.reports.data_formats import as_csv, as_csv_with_metadata, as_data, with_metadata
from coelm.reports.terminal import printable, table
from coelm.studies.association import Filler, KeyConstruction
from coelm.studies.coding import SHEET_COLUMNS
from coelm.studies.hits import LINE_FIELDS, Hit

_ID_WIDTH = 20


def concordance_lines(hits: Iterable[Hit], context: int, colour: bool) -> Iterator[str]:
    """Yield a line for each hit, with the hits one below the other (key words in context)."""
    highlight = "\x1b[1;36m{}\x1b[0m" if colour else "[{}]"
    for hit in hits:
        document, left, text, right = map(printable, (hit.id, hit.left, hit.text, hit.right))
        yield f"{document[-_ID_WIDTH:]:{_ID_WIDTH}}  {left:>{context}}{highlight.format(text)}{right}\n"


def concordance_data(hits: Iterable[Hit], format: str, slots: Sequence[str] = ()) -> Iterator[str]:
    """Yield a line of "csv" or "jsonl" for each hit, with these slots, and then its document's metadata."""
    if format == "csv":
        columns = list(_own_fields(Hit("", "", "", "", 0, 0, {}), slots or None))
        rows = (([list(_own_fields(hit, slots or None).values())], hit.metadata) for hit in hits)
        return as_csv_with_metadata(rows, columns)
    return (json.dumps(hit_fields(hit, slots or None), default=str) + "\n" for hit in hits)


def hit_fields(hit: Hit, slots: Sequence[str] | None = None) -> dict[str, Any]:
    """Return a hit's columns. Unless `slots` is None, it has those slots with their lemmas, and its own id."""
    return with_metadata(_own_fields(hit, slots), hit.metadata)


def _own_fields(hit: Hit, slots: Sequence[str] | None) -> dict[str, Any]:
    fields: dict[str, Any] = dict(zip(LINE_FIELDS, hit, strict=False))
    if slots is None:
        return fields
    for name in slots:
        slot = hit.slots.get(name)
        column = f"slot_{name}" if name in (*LINE_FIELDS, "hit") else name
        fields |= {column: slot and slot.text, f"{column}_lemma": slot and (slot.lemma or None)}
    return fields | {"hit": hit.key}


def coding_sheet(hits: Iterable[Hit]) -> str:
    """Return the CSV in which a user codes hits. It begins with a byte order mark, by which Excel knows UTF-8."""
    rows = ([hit.key, "", "", *map(printable, (hit.left, hit.text, hit.right, hit.id))] for hit in hits)
    return "\ufeff" + as_csv([SHEET_COLUMNS, *rows])


def fillers_summary(slots: Mapping[str, Sequence[Filler]], top: int) -> str:
    """Return a table for each slot, with its `top` most attracted words."""
    tables = []
    for name, fillers in slots.items():
        uses = sum(filler.in_slot for filler in fillers)
        rows = [("word", "in the slot", "in the corpus", "G²")]
        for filler in fillers[:top]:
            rows.append((filler.word, f"{filler.in_slot:,}", f"{filler.in_corpus:,}", f"{filler.strength:,.1f}"))
        tables.append(f"Slot {printable(name)} ({uses:,} uses of {len(fillers):,} words)\n" + table(rows, "<>>>"))
    return "\n\n".join(tables)


def fillers_data(slots: Mapping[str, Sequence[Filler]], format: str) -> Iterator[str]:
    """Yield a line of "csv" or "jsonl" for each word of each slot."""
    rows = ((name, *filler) for name, fillers in slots.items() for filler in fillers)
    return as_data(rows, ("slot", *Filler._fields), format)


def keyness_summary(keys: Sequence[KeyConstruction], names: Sequence[str], top: int) -> str:
    """Return a table for each of the two named corpora, with the `top` constructions that are most typical of it."""
    typical_of_first = [key for key in keys if key.keyness > 0]
    typical_of_second = [key for key in reversed(keys) if key.keyness < 0]
    tables = []
    for name, typical in zip(names, (typical_of_first, typical_of_second), strict=True):
        rows = [("pattern", "G²", *names, "DP")]
        for key in typical[:top]:
            rates = f"{key.first_per_million:,.0f}", f"{key.second_per_million:,.0f}"
            rows.append((key.pattern, f"{abs(key.keyness):,.0f}", *rates, f"{key.dispersion:.2f}"))
        tables.append(f"Typical of {printable(name)}:\n" + table(rows, "<>>>>"))
    note = "Uses are for each million words. DP is 0 where a construction is spread evenly, and 1 if all in one place."
    return "\n\n".join([*tables, note])
