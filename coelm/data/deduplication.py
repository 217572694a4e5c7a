"""Drops documents that repeat an earlier one, either exactly or nearly (CoELM, Appendix C)."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from coelm.errors import needs_extra
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document

_SHINGLE_WORDS = 5
"""Documents are compared by their shingles, which are all their runs of this many words."""
KEY_BYTES = 12
PERMUTATIONS = 128
"""A MinHash signature holds this many hash values."""
_MIN_SIMILARITY = 0.8
"""Two documents are near copies if the estimated Jaccard similarity of their shingles is at least this."""
_SHORTEST_COPY = 200
"""A text of fewer characters, such as "Thank you.", may recur in any corpus without being a copy."""
_SHINGLES_AT_ONCE = 10_000
"""Hashing no more shingles than this at a time bounds the memory that a long document needs."""


class Deduplicator:
    """Remembers every document that it has read, so that only the first of several copies stays, across corpora too.

    Texts that differ only in white space are exact copies. With `near`, MinHash finds near copies as well.
    """

    def __init__(self, near: bool) -> None:
        self._digests: set[bytes] = set()
        self._signer = Signer() if near else None
        self._kept = KeptSignatures()

    def __call__(self, documents: Iterable[Document], name: str) -> "DeduplicatedCorpus":
        """Read the documents once, and return a corpus that skips the copies. `name` labels the progress bar."""
        progress = progress_bar(f"{name}: de-duplicating", documents, unit=" documents")
        return DeduplicatedCorpus(documents, [i for i, document in enumerate(progress) if self._is_copy(document.text)])

    def _is_copy(self, text: str) -> bool:
        """Return whether the text repeats an earlier one, and remember it for the texts to come."""
        words = text.split()
        digest = exact_key(words)
        if digest in self._digests:
            return True
        self._digests.add(digest)
        if self._signer is None or (signature := self._signer.signature(words)) is None:
            return False
        return self._kept.is_copy(signature, self._signer.band_keys(signature))


class LeakGuard:
    """Keeps a document from being scored as held out if the training text has a copy of it.

    Read the training text through `noting_copies`, and after that the held-out text through `without_copies`.
    """

    def __init__(self, heldout: Iterable[Document]) -> None:
        self._heldout = set(map(self._key_of, heldout)) - {None}
        self._copied: set[bytes | None] = set()

    def noting_copies(self, training: Iterable[Document]) -> Iterator[Document]:
        for document in training:
            if (key := self._key_of(document)) in self._heldout:
                self._copied.add(key)
            yield document

    def without_copies(self, heldout: Iterable[Document]) -> Iterator[Document]:
        """Yield the documents that training lacks. If it has them all, one must stay for there to be a score."""
        copy, copies, others = None, 0, 0
        for document in heldout:
            if self._key_of(document) in self._copied:
                copy, copies = document, copies + 1
            else:
                others += 1
                yield document
        if copy and others:
            log.info(f"{copies:,} held-out documents of {copy.source} are left out, since training has copies of them.")
        elif copy:
            log.warning(f"All the held-out text of {copy.source} is in training too. Pass --deduplicate exact.")
            yield copy

    @staticmethod
    def _key_of(document: Document) -> bytes | None:
        return exact_key(document.text.split()) if len(document.text) >= _SHORTEST_COPY else None


def exact_key(words: Sequence[str]) -> bytes:
    """Return a hash that two documents share if they are exact copies."""
    return _key(" ".join(words).encode(errors="replace"))


def _key(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=KEY_BYTES).digest()


class Signer:
    """Computes MinHash signatures, and the keys by which locality-sensitive hashing finds similar ones."""

    def __init__(self) -> None:
        with needs_extra("dedup", "Near de-duplication"):
            from datasketch import MinHash, MinHashLSH
        self._empty_signature = MinHash(PERMUTATIONS)
        # The bands only propose candidates, so their threshold is lower. The whole signatures then decide.
        self._bands = MinHashLSH(_MIN_SIMILARITY - 0.1, PERMUTATIONS).hashranges

    def signature(self, words: Sequence[str]) -> np.ndarray | None:
        """Return the MinHash of the words' shingles in lower case, with shape (128,), or None if they have none."""
        shingle_count = len(words) - _SHINGLE_WORDS + 1
        if shingle_count < 1:
            return None
        signature = self._empty_signature.copy()
        for first in range(0, shingle_count, _SHINGLES_AT_ONCE):
            starts = range(first, min(first + _SHINGLES_AT_ONCE, shingle_count))
            signature.update_batch([" ".join(words[i : i + _SHINGLE_WORDS]).lower().encode() for i in starts])
        return signature.hashvalues.astype("<u4")

    def band_keys(self, signature: np.ndarray) -> list[bytes]:
        """Return a hash of each band of a signature. Near copies very likely have one of them in common."""
        return [_key(bytes([start]) + signature[start:end].tobytes()) for start, end in self._bands]


class KeptSignatures:
    """Holds the signatures of the documents that were kept, under the keys of their bands."""

    def __init__(self) -> None:
        self._by_key: dict[bytes, list[np.ndarray]] = {}

    def is_copy(self, signature: np.ndarray, keys: Sequence[bytes]) -> bool:
        """Return whether a document nearly repeats a kept one that shares one of its keys. If it doesn't, keep it."""
        for key in keys:
            if any((signature == kept).mean() >= _MIN_SIMILARITY for kept in self._by_key.get(key, ())):
                return True
        for key in keys:
            self._by_key.setdefault(key, []).append(signature)
        return False


class DeduplicatedCorpus:
    """A corpus that skips the documents at the positions `dropped`, which count from 0 and are in rising order."""

    def __init__(self, documents: Iterable[Document], dropped: Sequence[int] | np.ndarray) -> None:
        self.documents = documents
        self.dropped = dropped

    def __iter__(self) -> Iterator[Document]:
        dropped = iter(self.dropped)
        next_dropped = next(dropped, None)
        for position, document in enumerate(self.documents):
            if position == next_dropped:
                next_dropped = next(dropped, None)
            else:
                yield document
