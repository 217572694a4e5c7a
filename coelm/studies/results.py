"""The table that a study of one construction ends in."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Result(NamedTuple):
    """A table, and the figures that hold for all of it."""

    kind: str
    """It is "rates", "frequencies" or "collexemes"."""
    title: str
    columns: Sequence[str]
    rows: list[dict[str, Any]]
    label_count: int
    """How many of the first columns say what a row is about."""
    figures: Mapping[str, Any]
