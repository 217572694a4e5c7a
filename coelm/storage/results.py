"""Keeps the finished results of evaluations and probes, so that none is worked out twice."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coelm.errors import StorageError
from coelm.storage.manifests import FORMAT_VERSIONS, check_version
from coelm.storage.outputs import write_text


def result_key(*facts: Any, size: int = 8) -> str:
    """Return a name for a result: a hash, `size` bytes long, of all the facts that the result depends on.

    A fact that JSON can't hold, such as a section of settings, counts by its `repr`.
    """
    return hashlib.blake2b(json.dumps(facts, default=repr).encode(), digest_size=size).hexdigest()


@dataclass(frozen=True)
class ResultFile:
    """A JSON file of results, in the format `evaluation`."""

    path: Path

    def read(self) -> dict[str, Any]:
        """Return the fields that were written. A missing or damaged file has none, so its work is done again."""
        try:
            fields = json.loads(self.path.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return {}
        check_version("evaluation", fields.pop("format_version", None), self.path)
        checksum = fields.pop("checksum", None)  # Version 1 has none.
        if checksum not in (None, result_key(fields)):
            raise StorageError(f"{self.path} was changed. Restore it, or delete it to work its results out again.")
        return fields

    def write(self, **fields: Any) -> None:
        """Replace the file with one that holds these fields."""
        stored = {"format_version": FORMAT_VERSIONS["evaluation"], **fields, "checksum": result_key(fields)}
        write_text(self.path, json.dumps(stored, indent=1))
