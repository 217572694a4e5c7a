"""Gives hits the names by which a coded sheet knows them. No spreadsheet takes one for a number."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator

from coelm.matching.hits import Hit

_CONTEXT = 100


def with_ids(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Yield the hits of one search, each with an id that no other has, and that is the same in the next search.

    Its first part follows from the file's name, the document's id and the hit's place. Documents may share all that,
    so the second part follows from the metadata and the context. If even those are equal, a number is added.
    """
    seen = Counter[str]()
    for hit in hits:
        document = hit.document
        place = f"{document.metadata.get('file')}\0{document.id}\0{hit.start}\0{hit.end}\0{hit.text}"
        context = document.text[max(0, hit.start - _CONTEXT) : hit.end + _CONTEXT]
        id = f"hit-{_hash(place, 6)}-{_hash(json.dumps([dict(document.metadata), context], default=str), 3)}"
        seen[id] += 1
        hit.id = id if seen[id] == 1 else f"{id}-{seen[id]}"
        yield hit


def place_of(id: str) -> str:
    """Return the first part of an id. A sheet of release 0.2.0 has only that."""
    return "-".join(id.split("-")[:2])


def _hash(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()
