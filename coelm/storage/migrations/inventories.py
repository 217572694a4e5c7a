"""In what release 0.1.0 stored, patterns have no operators, so `*` and `...` are words."""

from collections.abc import Mapping
from typing import Any


def inventory_has_operators(manifest: Mapping[str, Any]) -> bool:
    """Return whether the patterns in an inventory's folder may have operators."""
    return int(manifest["format_version"]) > 1


def tokenizer_has_operators(described: Mapping[str, Any]) -> bool:
    """Return the same for a checkpoint's list of patterns, given what its tokenizer records of its inventory."""
    return not described or "operators" in described
