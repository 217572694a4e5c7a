"""Makes text safe to print in a terminal, and lines it up in tables."""

import re
from collections.abc import Sequence

_SPACES = re.compile(r"\s+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text on one line, without the control characters by which a corpus could drive the terminal."""
    return _CONTROLS.sub("\ufffd", _SPACES.sub(" ", text))


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Return the rows as indented lines with even columns. `align` has < (left) or > (right) for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = (f"{printable(cell):{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True))
        lines.append("  " + "  ".join(cells).rstrip())
    return "\n".join(lines)
