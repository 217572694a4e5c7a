"""Results as text for a terminal."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coelm.grammar.constructions import Construction
from coelm.grammar.inventory import Inventory

KINDS = ("idiomatic", "semi-idiomatic", "schematic")
_SPACES, _FORMULA = re.compile(r"\s+"), re.compile(r"\s*[-=+@]|[\t\r]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """On one line, and without the control characters by which a corpus could drive the terminal."""
    return _CONTROLS.sub("\ufffd", _SPACES.sub(" ", text))


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """A spreadsheet would run a text that begins like a formula, so such a one gets a ' before it."""
    lines = io.StringIO()
    inert = ([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(lines, lineterminator="\n").writerows(inert)
    return lines.getvalue()


def best(inventory: Inventory, each: int) -> dict[str, list[Construction]]:
    """The first of each kind. An induced inventory is in the order of salience."""
    return {kind: [c for c in inventory if c.kind == kind][:each] for kind in KINDS}


def overall(scores: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Over all corpora's bytes."""
    size = sum(score["bytes"] for score in scores.values())
    return {
        name: sum(s[name] * s["bytes"] for s in scores.values()) / size for name in ("bits_per_byte", "unigram")
    } | {"bytes": size}


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """`align` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (zip(row, align, widths, strict=True) for row in rows)
    return "\n".join("  " + "  ".join(f"{printable(c):{a}{w}}" for c, a, w in row).rstrip() for row in cells)


def inventory_summary(inventory: Inventory) -> str:
    shown = [c for constructions in best(inventory, 7).values() for c in constructions]
    rows = [(c.pattern, f"{c.frequency:,}", "; ".join(c.examples[:2]) if c.kind != "idiomatic" else "") for c in shown]
    return f"{len(inventory):,} constructions. The best of each kind:\n" + table(
        [("pattern", "uses", "examples"), *rows], "<><"
    )


def scores_summary(scores: Mapping[str, Mapping[str, float]]) -> str:
    shown = {**scores, "all": overall(scores)} if len(scores) > 1 else scores
    rows = [(name, f"{s['bits_per_byte']:.3f}", f"{s['unigram']:.3f}") for name, s in shown.items()]
    return "Bits per byte on held-out text (lower is better):\n" + table([("corpus", "model", "unigram"), *rows], "<>>")


def plan_summary(plan: Mapping[str, Any]) -> str:
    pacing = "markers from step {t_w:,} (t_w), fading until step {t_s:,} (t_s)"
    facts = [
        ("parameters", "{parameters:,}, of which {embedding_parameters:,} in embeddings"),
        ("tokens", "{tokens:,} = {steps:,} steps x {global_batch:,} rows x {block_size:,}"),
        ("curriculum", pacing if plan.get("markers", True) else "no markers"),
        ("hardware", "{hardware}"),
        ("memory", f"roughly {plan['memory'] / 1e9:.1f} GB for each process, beside torch's own"),
    ]
    rows = [
        (name, f"{c['tokens']:,}", f"{c['share']:.1%}", f"{c['epochs']:.2f}") for name, c in plan["corpora"].items()
    ]
    corpora = table([("corpus", "tokens", "sampled", "epochs"), *rows], "<>>>")
    return table([(name, text.format_map(plan)) for name, text in facts], "<<") + "\n\n" + corpora


def quality_summary(figures: Mapping[str, float | None]) -> str:
    shares, means = ("coverage", "anchored", "connected"), ("depth", "length")
    rows = [
        (name, format(value, ".1%" if name in shares else ".2f" if name in means else ","))
        for name, value in figures.items()
        if value is not None
    ]
    return table(rows, "<>")
