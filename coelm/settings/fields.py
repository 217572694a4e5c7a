"""Declares a setting as a dataclass field that carries its help text and its range."""

from dataclasses import field
from typing import Any


def setting(
    default: Any,
    metavar: str,
    help: str,
    *,
    low: float = 0,
    high: float | None = None,
    paper: object = None,
    unset: str = "",
) -> Any:
    """Return the field for one setting, which is also a flag and a key of a recipe.

    `metavar` stands for the value in `--help`, and is empty for a switch or a choice. A number must lie between
    `low` and `high`, both included. `paper` is the paper's value, and `unset` says what a default of None means.
    """
    metadata = {"metavar": metavar, "help": help, "low": low, "high": high, "paper": paper, "unset": unset}
    return field(default=default, metadata=metadata)
