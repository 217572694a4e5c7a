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
    """Return what `printable` does for each text. Most have at worst line breaks, which are quick to replace."""
    joined = _SEPARATOR.join(texts).replace("\n", " ")
    while "  " in joined:
        joined = joined.replace("  ", " ")
    parts = joined.split(_SEPARATOR)
    return parts if len(parts) == len(texts) and joined.isprintable() else list(map(printable, texts))


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Return the rows as indented lines with even columns. `align` has < (left) or > (right) for each column."""
    columns = list(zip(*rows, strict=True))
    line = "".join(f"  {{:{side}{max(map(len, column))}}}" for side, column in zip(align, columns, strict=True))
    return "\n".join(map(str.rstrip, map(line.format, *map(all_printable, columns))))
