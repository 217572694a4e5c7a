"""Opens the shards of an index of version 1, which counted words at white space and had the tags of two taggers."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from coelm.storage.mapped_arrays import MappedArrays

_LETTER_OR_DIGIT = re.compile(r"[^\W_ʼ]")


def open_shard(path: Path) -> MappedArrays:
    """Return a shard of any version, with its words counted as they are today."""
    shard = MappedArrays(path)
    if "type_is_word" not in shard:
        forms = shard.texts("forms", np.arange(len(shard["type_keys"])))
        shard["type_is_word"] = np.array([bool(_LETTER_OR_DIGIT.search(form)) for form in forms], np.uint8)
        words_so_far = np.append(0, shard["type_is_word"].take(shard["types"]).cumsum(dtype=np.int32))
        shard["sizes"] = np.diff(words_so_far[shard["documents"]])
    return shard


def flat_tags(shard: MappedArrays) -> np.ndarray | None:
    """Return each type's tag from the flat tagger, or None if the shard has none.

    A pattern without a name, a lemma or a link read those tags. It still does, so that the index keeps its answers.
    """
    return shard["type_plain_tags"] if "type_plain_tags" in shard else None  # noqa: SIM401 (A shard is no dict.)


def indexed_files(manifest: Mapping[str, Any], document_sources: Iterable[str]) -> list[dict[str, Any]]:
    """Return the `contents` that a manifest of version 1 lacks, given the source of each of the index's documents.

    That version doesn't say through which folder a file was named, so each entry's `source` is empty.
    """
    by_name: dict[str, list[Path]] = {}
    for path in map(Path, manifest["files"]):
        by_name.setdefault(path.name, []).append(path)
    contents = []
    for as_typed, documents in groupby(document_sources):
        parts = tuple(part for part in Path(as_typed).parts if part != "..")
        candidates = (path for path in by_name.get(Path(as_typed).name, ()) if path.parts[-len(parts) :] == parts)
        path = next(candidates, Path(as_typed))
        entry = {"source": "", "file": str(path.resolve()), "checksum": manifest["files"].get(str(path))}
        contents.append(entry | {"documents": len(list(documents))})
    return contents


def finished_shards(manifest: Mapping[str, Any]) -> dict[str, int]:
    """Return the checksums of the shards that an index had when it was last whole. Version 1 lists later ones too."""
    return dict(islice(manifest["checksums"].items(), manifest["unfinished"].get("earlier_shards")))
