"""The table that a study ends in."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple


class Result(NamedTuple):
    """A table, and the figures that hold for all of it."""

    kind: str
    """It says how the table is shown, and is a key of `reports.views.VIEWS`."""
    title: str
    columns: Sequence[str]
    rows: list[dict[str, Any]]
    label_count: int
    """How many of the first columns say what a row is about."""
    figures: Mapping[str, Any]
    where: Sequence[str] = ()
    """The conditions that the text or the hits had to meet."""

    @classmethod
    def of(
        cls, kind: str, title: str, rows: list[dict[str, Any]], first: Sequence[str], figures: Mapping[str, Any]
    ) -> "Result":
        """Return a table whose `first` columns label its rows, which may differ in their other columns."""
        return cls(kind, title, list(dict.fromkeys(chain(first, *rows))), rows, len(first), figures)
