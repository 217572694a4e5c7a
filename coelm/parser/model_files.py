"""Reads the header of a tagger's file. That takes no time, where loading a model and its kernels takes a second."""

import json
from pathlib import Path

from safetensors import SafetensorError, safe_open

TREE_MODEL_KEY = "coelm-trees"
"""A tree model's metadata stands under this key."""


def tree_model_checksum(path: Path) -> int | None:
    """Return the checksum that a tree model's file states. Any other file gives None."""
    try:
        with safe_open(path, "numpy") as file:
            return json.loads((file.metadata() or {})[TREE_MODEL_KEY])["checksum"]
    except (SafetensorError, OSError, KeyError, ValueError):
        return None
