"""The results of `coelm search` and `coelm compare`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from coelm.grammar.association import Filler, Key
from coelm.grammar.concordance import Hit
from coelm.reports.summary import as_csv, printable, table


def as_data(rows: Iterable[Sequence[Any]], columns: Sequence[str], format: str) -> Iterator[str]:
    """`csv` or `jsonl`."""
    if format == "csv":
        yield as_csv([columns])
    for row in rows:
        yield as_csv([row]) if format == "csv" else json.dumps(dict(zip(columns, row, strict=True))) + "\n"


def concordance(hits: Iterable[Hit], context: int, colour: bool) -> Iterator[str]:
    """Key words in context, a hit a line."""
    form = "\x1b[1;36m{}\x1b[0m" if colour else "[{}]"
    for hit in hits:
        place, left, text, right = map(printable, hit[:4])
        yield f"{place[-20:]:20}  {left:>{context}}{form.format(text)}{right}\n"


def fillers_summary(slots: Mapping[str, Sequence[Filler]], top: int) -> str:
    tables = (
        f"Slot {printable(name)} ({sum(f.in_slot for f in fillers):,} uses of {len(fillers):,} words)\n"
        + table(
            [
                ("word", "in the slot", "in the corpus", "G²"),
                *((f.word, f"{f.in_slot:,}", f"{f.in_corpus:,}", f"{f.strength:,.1f}") for f in fillers[:top]),
            ],
            "<>>>",
        )
        for name, fillers in slots.items()
    )
    return "\n\n".join(tables)


def keyness_summary(keys: Sequence[Key], names: Sequence[str], top: int) -> str:
    sides = ([key for key in keys if key.keyness > 0], [key for key in reversed(keys) if key.keyness < 0])
    tables = []
    for name, side in zip(names, sides, strict=True):
        rows = [
            (
                k.pattern,
                f"{abs(k.keyness):,.0f}",
                f"{k.first_per_million:,.0f}",
                f"{k.second_per_million:,.0f}",
                f"{k.dispersion:.2f}",
            )
            for k in side[:top]
        ]
        tables.append(f"Typical of {printable(name)}:\n" + table([("pattern", "G²", *names, "DP"), *rows], "<>>>>"))
    note = "Uses are for each million words. DP is 0 where a construction is spread evenly, and 1 if all in one place."
    return "\n\n".join([*tables, note])
