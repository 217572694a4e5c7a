"""Finds the copies in corpora that are too large for one process, and drops just what `Deduplicator` would drop.

The documents are numbered through all corpora, and the work has four stages, each of which leaves files in a folder.

1. One process writes the text into shards.
2. For each shard, a worker writes its documents' keys in sorted order, and their signatures.
3. For each range of keys, called a bucket, a worker picks out the documents that share a key with another.
4. One process goes through only those documents, in their order, and keeps the first of each set of copies.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from coelm.data.deduplication import KEY_BYTES, PERMUTATIONS, KeptSignatures, Signer, exact_key
from coelm.data.text_shards import groups_per_shard, read_text_shard, shard_name, write_text_shards
from coelm.progress import progress_bar
from coelm.reading.documents import Document
from coelm.storage import atomic

_ENTRY = np.dtype([("key", f"S{KEY_BYTES}"), ("document", "<i8")])
_DOCUMENTS_IN_A_BUCKET = 1_000_000
"""With all their keys, so many documents take about a gigabyte to sort."""


@dataclass(frozen=True)
class DuplicateSearch:
    """A search for copies, which keeps its files in `folder`. With `near`, it looks for near copies too."""

    folder: Path
    near: bool

    def write_text(self, corpora: Mapping[str, Iterable[Document]], characters: int) -> None:
        """Write the corpora, which have so many characters in all, into shards, unless that has been done."""
        if (self.folder / "text").exists():
            return
        counts = dict.fromkeys(corpora, 0)

        def counted() -> Iterable[Document]:
            number = 0
            for name, documents in corpora.items():
                for document in progress_bar(f"{name}: sharding", documents):
                    yield Document(str(number), document.text)
                    counts[name] += 1
                    number += 1

        with atomic(self.folder / "text") as draft:
            draft.mkdir()
            shards = write_text_shards(draft, "all", counted(), groups_per_shard(characters))
            (draft / "sizes.json").write_text(json.dumps({"shards": shards, "documents": counts}), encoding="utf-8")

    def unsigned_shards(self) -> list[str]:
        """Return the names of the shards that stage 2 has yet to do."""
        return [shard for shard in self._shards if not (self.folder / "keys" / shard).exists()]

    def unsearched_buckets(self) -> list[int]:
        """Return the numbers of the buckets that stage 3 has yet to do."""
        return [bucket for bucket in range(self._bucket_count) if not (self.folder / "shared" / str(bucket)).exists()]

    def sign(self, shard: str) -> None:
        """Write the sorted keys of a shard's documents, and with `near` their signatures."""
        signer = Signer() if self.near else None
        exact_entries = []
        near_entries = []
        signatures = []
        for group in read_text_shard(self.folder / "text", shard):
            group_entries = []
            for document in group:
                words = document.text.split()
                exact_entries.append((exact_key(words), int(document.id)))
                if signer and (signature := signer.signature(words)) is not None:
                    group_entries += [(key, int(document.id)) for key in signer.band_keys(signature)]
                    signatures.append(signature)
                elif signer:
                    signatures.append(np.zeros(PERMUTATIONS, "<u4"))
            near_entries.append(np.array(group_entries, _ENTRY))
        with atomic(self.folder / "keys" / shard) as draft:
            draft.mkdir()
            np.save(draft / "exact.npy", _sorted(np.array(exact_entries, _ENTRY)))
            np.save(draft / "near.npy", _sorted(np.concatenate(near_entries)))
            np.save(draft / "signatures.npy", np.array(signatures, "<u4"))

    def search(self, bucket: int) -> None:
        """Write the exact copies whose key is in this bucket, and the documents that share a band's key in it."""
        exact = self._entries("exact", bucket)
        near = self._entries("near", bucket)
        repeats = near["key"][1:] == near["key"][:-1]
        is_shared = np.zeros(len(near), bool)
        is_shared[1:] |= repeats
        is_shared[:-1] |= repeats
        with atomic(self.folder / "shared" / str(bucket)) as draft:
            draft.mkdir()
            np.save(draft / "exact.npy", exact["document"][1:][exact["key"][1:] == exact["key"][:-1]])
            np.save(draft / "near.npy", near[is_shared])

    def dropped(self) -> dict[str, np.ndarray]:
        """Return the positions of the copies in each corpus, in rising order, by the corpus's name."""
        buckets = [self.folder / "shared" / str(bucket) for bucket in range(self._bucket_count)]
        exact_copies = np.concatenate([np.load(bucket / "exact.npy") for bucket in buckets])
        is_copy = np.zeros(sum(self._sizes["documents"].values()), bool)
        is_copy[exact_copies] = True

        candidates = []
        for bucket in buckets:
            entries = np.load(bucket / "near.npy")
            entries = entries[~is_copy[entries["document"]]]
            _, key_numbers, counts = np.unique(entries["key"], return_inverse=True, return_counts=True)
            candidates.append(entries[counts[key_numbers] > 1])
        is_copy[self._near_copies(np.sort(np.concatenate(candidates), order="document"))] = True

        corpus_ends = np.cumsum(list(self._sizes["documents"].values()))
        by_corpus = np.split(is_copy, corpus_ends[:-1])
        return dict(zip(self._sizes["documents"], map(np.flatnonzero, by_corpus), strict=True))

    def _near_copies(self, candidates: np.ndarray) -> list[int]:
        """Return the numbers of the near copies among the candidates' entries, which are sorted by document."""
        kept = KeptSignatures()
        copies = []
        first = 0
        for shard in progress_bar("comparing", self._shards, unit=" shards"):
            signatures = np.load(self.folder / "keys" / shard / "signatures.npy", mmap_mode="r")
            start, end = candidates["document"].searchsorted([first, first + len(signatures)])
            for document, entries in groupby(candidates[start:end].tolist(), key=lambda entry: entry[1]):
                if kept.is_copy(np.array(signatures[document - first]), [key for key, _ in entries]):
                    copies.append(document)
            first += len(signatures)
        return copies

    def _entries(self, kind: str, bucket: int) -> np.ndarray:
        """Return all shards' entries of the kind "exact" or "near" that fall into a bucket, sorted by key."""
        parts = []
        for shard in self._shards:
            entries = np.load(self.folder / "keys" / shard / f"{kind}.npy", mmap_mode="r")
            start, end = (bisect_left(entries, number, key=self._bucket_of) for number in (bucket, bucket + 1))
            parts.append(np.array(entries[start:end]))
        return _sorted(np.concatenate(parts))

    def _bucket_of(self, entry: Any) -> int:
        """Return the bucket of an entry's key. Buckets are equal ranges of the key's first four bytes."""
        # numpy strips zero bytes from the end of a key.
        return int.from_bytes(entry["key"][:4].ljust(4, b"\0")) * self._bucket_count >> 32

    @cached_property
    def _sizes(self) -> dict[str, Any]:
        """The number of shards, and the number of documents in each corpus."""
        return json.loads((self.folder / "text" / "sizes.json").read_text(encoding="utf-8"))

    @property
    def _shards(self) -> list[str]:
        return [shard_name("all", number) for number in range(self._sizes["shards"])]

    @cached_property
    def _bucket_count(self) -> int:
        return 2 + sum(self._sizes["documents"].values()) // _DOCUMENTS_IN_A_BUCKET


def _sorted(entries: np.ndarray) -> np.ndarray:
    """Return entries in the order of their keys. Those with the same key stay in the order of their documents."""
    return entries[entries["key"].argsort(kind="stable")]
