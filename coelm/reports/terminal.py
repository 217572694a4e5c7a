"""Makes text safe to print in a terminal, and lines it up in tables."""

import re
from collections.abc import Sequence

from coelm.progress import without_controls

_SEPARATOR = "¦"
"""Any printable character will do, and a rare one is fastest."""
_SPACES = re.compile(r"\s+")


def printable(text: str) -> str:
    """Return the text on one line, without the control characters by which a corpus could drive the terminal."""
    return text if text.isprintable() and "  " not in text else without_controls(_SPACES.sub(" ", text))


def all_printable(texts: Sequence[str]) -> list[str]:
    """Return what `printable` does for each text. Most have at worst a paragraph break, which is quick to replace."""
    joined = _SEPARATOR.join(texts).replace("\n\n", " ")
    parts = joined.split(_SEPARATOR)
    if len(parts) != len(texts):
        return list(map(printable, texts))
    return parts if joined.isprintable() and "  " not in joined else list(map(printable, parts))


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Return the rows as indented lines with even columns. `align` has < (left) or > (right) for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = (f"{printable(cell):{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True))
        lines.append("  " + "  ".join(cells).rstrip())
    return "\n".join(lines)
