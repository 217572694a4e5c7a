"""The manifest of filtered corpora at version 1 does not list their files."""

import re
from collections.abc import Iterable, Mapping
from typing import Any


def listed_files(manifest: Mapping[str, Any], present: Iterable[str]) -> list[str]:
    """Return the files that a manifest lists. For version 1, they are the corpora that each of its three parts has."""
    if manifest["format"] != "filtered" or "files" in manifest:
        return list(manifest.get("files", ()))
    corpora = [
        found for name in present if (found := re.fullmatch(r"(filtered|control|removed)/(.*)\.(jsonl|conllu)", name))
    ]
    stems = [found[2] for found in corpora]
    return [found[0] for found in corpora if stems.count(found[2]) >= 3]
