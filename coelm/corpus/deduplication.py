"""Drops documents that repeat an earlier one, either exactly or nearly (CoELM, Appendix C)."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from coelm.corpus.documents import Document
from coelm.errors import needs_extra
from coelm.progress import progress_bar

_SHINGLE_WORDS = 5
"""Documents are compared by their shingles, which are all their runs of this many words."""
_PERMUTATIONS = 128
"""A MinHash signature holds this many hash values."""
_MIN_SIMILARITY = 0.8
"""Two documents are near copies if the estimated Jaccard similarity of their shingles is at least this."""
_SHINGLES_AT_ONCE = 10_000
"""Hashing no more shingles than this at a time bounds the memory that a long document needs."""


class Deduplicator:
    """Remembers every document that it has read, so that only the first of several copies stays, across corpora too.

    Texts that differ only in white space are exact copies. With `near`, MinHash finds near copies as well.
    """

    def __init__(self, near: bool) -> None:
        self._digests: set[bytes] = set()
        self._near_copies = _NearCopyIndex() if near else None

    def __call__(self, documents: Iterable[Document], name: str) -> "DeduplicatedCorpus":
        """Read the documents once, and return a corpus that skips the copies. `name` labels the progress bar."""
        progress = progress_bar(f"{name}: de-duplicating", documents, unit=" documents")
        dropped = frozenset(i for i, document in enumerate(progress) if self._is_copy(document.text))
        return DeduplicatedCorpus(documents, dropped)

    def _is_copy(self, text: str) -> bool:
        """Return whether the text repeats an earlier one, and remember it for the texts to come."""
        words = text.split()
        digest = hashlib.blake2b(" ".join(words).encode(), digest_size=12).digest()
        if digest in self._digests:
            return True
        self._digests.add(digest)
        if self._near_copies is None or len(words) < _SHINGLE_WORDS:
            return False
        return self._near_copies.is_copy(words)


class _NearCopyIndex:
    """Holds the MinHash signatures of the documents that were kept."""

    def __init__(self) -> None:
        with needs_extra("dedup", "Near de-duplication"):
            from datasketch import LeanMinHash, MinHash, MinHashLSH
        self._empty_signature = MinHash(_PERMUTATIONS)
        self._compact = LeanMinHash
        # Locality-sensitive hashing only proposes candidates, so its threshold is lower. Their signatures then decide.
        self._candidates = MinHashLSH(_MIN_SIMILARITY - 0.1, _PERMUTATIONS)
        self._signatures: list[LeanMinHash] = []

    def is_copy(self, words: list[str]) -> bool:
        """Return whether these words nearly repeat a document in the index. If they don't, add them to it."""
        signature = self._signature(words)
        for number in self._candidates.query(signature):
            if signature.jaccard(self._signatures[number]) >= _MIN_SIMILARITY:
                return True
        self._candidates.insert(len(self._signatures), signature)
        self._signatures.append(self._compact(signature))
        return False

    def _signature(self, words: list[str]) -> Any:
        """Return the MinHash of the words' shingles, in lower case."""
        signature = self._empty_signature.copy()
        shingle_count = len(words) - _SHINGLE_WORDS + 1
        for first in range(0, shingle_count, _SHINGLES_AT_ONCE):
            starts = range(first, min(first + _SHINGLES_AT_ONCE, shingle_count))
            signature.update_batch([" ".join(words[i : i + _SHINGLE_WORDS]).lower().encode() for i in starts])
        return signature


class DeduplicatedCorpus:
    """A corpus that skips the documents whose positions, counted from 0, are in `dropped`."""

    def __init__(self, documents: Iterable[Document], dropped: frozenset[int]) -> None:
        self.documents = documents
        self.dropped = dropped

    def __iter__(self) -> Iterator[Document]:
        return (document for i, document in enumerate(self.documents) if i not in self.dropped)
