"""The folders that coelm uses without being told."""

import os
from pathlib import Path

RESOURCES = Path(__file__).parent.parent / "resources"
"""The files that ship with the package: the English tagger and inventory, the sample corpus and the recipes."""


def cache_folder() -> Path:
    """Return the user's folder for results that can't be stored beside their model. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coelm"
