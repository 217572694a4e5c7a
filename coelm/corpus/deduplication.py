"""Dropping repeated documents (CoELM, Appendix C), exactly or by MinHash."""

import hashlib
from collections.abc import Iterable, Iterator

from coelm.corpus.documents import Document
from coelm.errors import needs_extra
from coelm.progress import bar

_SHINGLE, _PERMUTATIONS, _SIMILARITY = 5, 128, 0.8


class Deduplicator:
    """Remembers what it has read, so that the first of several copies stays, across corpora too."""

    def __init__(self, near: bool) -> None:
        self._digests: set[bytes] = set()
        self._index = None
        if near:
            with needs_extra("dedup", "Near de-duplication"):
                from datasketch import LeanMinHash, MinHash, MinHashLSH
            self._blank, self._lean = MinHash(_PERMUTATIONS), LeanMinHash
            # Banding finds likely pairs from a lower similarity on, and their signatures then decide.
            self._index, self._signatures = MinHashLSH(_SIMILARITY - 0.1, _PERMUTATIONS), list[LeanMinHash]()

    def __call__(self, documents: Iterable[Document], name: str) -> "DeduplicatedCorpus":
        numbered = enumerate(bar(f"{name}: de-duplicating", documents, unit=" documents"))
        return DeduplicatedCorpus(documents, frozenset(i for i, document in numbered if self._repeats(document.text)))

    def _repeats(self, text: str) -> bool:
        words = text.split()
        digest = hashlib.blake2b(" ".join(words).encode(), digest_size=12).digest()
        if digest in self._digests:
            return True
        self._digests.add(digest)
        if self._index is None or len(words) < _SHINGLE:
            return False
        signature = self._blank.copy()
        for start in range(0, len(words) - _SHINGLE + 1, 10_000):
            places = range(start, min(start + 10_000, len(words) - _SHINGLE + 1))
            signature.update_batch([" ".join(words[i : i + _SHINGLE]).lower().encode() for i in places])
        if any(signature.jaccard(self._signatures[i]) >= _SIMILARITY for i in self._index.query(signature)):
            return True
        self._index.insert(len(self._signatures), signature)
        self._signatures.append(self._lean(signature))
        return False


class DeduplicatedCorpus:
    """A corpus without the documents at these places."""

    def __init__(self, documents: Iterable[Document], dropped: frozenset[int]) -> None:
        self.documents, self.dropped = documents, dropped

    def __iter__(self) -> Iterator[Document]:
        return (document for i, document in enumerate(self.documents) if i not in self.dropped)
