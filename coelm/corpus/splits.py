"""Splits a corpus into parts, such as training and held-out text, in a way that a seed decides.

The documents of one work, such as a book, stay in the same part. Where the works are too few or too uneven for that,
blocks of neighbouring paragraphs stay together instead.
"""

import hashlib
import random
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from coelm.reading.documents import Document, batches
from coelm.words.segmenter import count_words

_LARGEST_BLOCK = 10_000
"""The size of a block in characters, unless the corpus is small."""
_FEWEST_BLOCKS = 200
"""A small corpus gets smaller blocks, so that it still has about this many."""
_MOST_OVERFILL = 1.25
"""A part may grow to this multiple of its target size. Only the largest part has no limit."""
_MOST_WORKS = 5_000_000
"""The sizes of more works than this would fill the memory, so a hash of its name decides where each one goes."""
_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")
"""The places at which a long document may be cut, from the best to the worst."""


@dataclass(frozen=True)
class Survey:
    """The size and the fingerprint of a corpus, which `survey` measures by reading it once."""

    words: int
    size: int
    """The sum of `Document.size`. Plans follow from this, so that they are the same whatever tells words apart."""
    characters: Mapping[str, int]
    """The number of characters in each work, by the work's name. It is empty if there are over 5 million works."""
    total_characters: int
    needs_tagger: bool
    """Whether any document comes without words and tags of its own."""
    digest: str
    """A hash of the documents' works, texts and given words, which shows whether the corpus has changed."""


def survey(documents: Iterable[Document]) -> Survey:
    """Read a corpus once, and return its size and its fingerprint."""
    words = size = 0
    total = 0
    needs_tagger = False
    characters: Counter[str] | None = Counter()
    digest = hashlib.blake2b(digest_size=8)
    for batch in batches(documents):
        words += int(count_words(batch).sum())
        for document in batch:
            size += document.size
            total += len(document.text)
            needs_tagger = needs_tagger or not document.has_tags
            if characters is not None:
                characters[document.work] += len(document.text)
                if len(characters) > _MOST_WORKS:
                    characters = None
            digest.update(f"{document.work}\0{document.text}\0{document.words}".encode(errors="replace"))
    return Survey(words, size, characters or {}, total, needs_tagger, digest.hexdigest())


class Split:
    """Divides a corpus into parts whose numbers of characters are roughly in the ratio of `shares`.

    `surveyed` is the survey of the same documents. No text is held in memory: each iteration reads the corpus again.
    """

    def __init__(self, documents: Iterable[Document], surveyed: Survey, shares: Sequence[float], seed: int) -> None:
        self.documents = documents
        total = surveyed.total_characters
        targets = [total * share / sum(shares) for share in shares]
        self._block_size = max(1, min(_LARGEST_BLOCK, total // _FEWEST_BLOCKS))

        self._part_of_unit, sizes = _assign_units(surveyed.characters, targets, seed)
        self._seed = seed
        self._share_ends = list(accumulate(share / sum(shares) for share in shares))
        fits = all(abs(size - target) <= target / 2 for size, target in zip(sizes, targets, strict=True))
        self.by_work = fits or not surveyed.characters
        """Whether works stay whole. They do if no part then misses its target size by more than half."""

        if not self.by_work:
            block_sizes = Counter[str]()
            for block, piece in self._units():
                block_sizes[block] += len(piece.text)
            self._part_of_unit, _ = _assign_units(block_sizes, targets, seed)

    def __iter__(self) -> Iterator[tuple[int, Document]]:
        """Yield (number of the part, document) in the corpus's order. Unless `by_work`, long documents are cut up."""
        return ((self._part_of(unit), document) for unit, document in self._units())

    def _part_of(self, unit: str) -> int:
        """Return the number of the part that a work or a block belongs to."""
        if self._part_of_unit:
            return self._part_of_unit[unit]
        digest = hashlib.blake2b(f"{self._seed} {unit}".encode(errors="replace"), digest_size=4).digest()
        return bisect(self._share_ends[:-1], int.from_bytes(digest) / 2**32)

    def _units(self) -> Iterator[tuple[str, Document]]:
        """Yield (unit, document or piece of one). The unit is the name of the work or the block that stays together."""
        position = 0
        for document in self.documents:
            if self.by_work:
                yield document.work, document
                continue
            for piece in cut_into_pieces(document, self._block_size):
                yield str(position // self._block_size), piece
                position += len(piece.text)


@dataclass(frozen=True)
class Part:
    """One part of a split, which can be read like any other corpus."""

    split: Split
    number: int
    """The index of the part among the split's shares."""

    def __iter__(self) -> Iterator[Document]:
        return (document for number, document in self.split if number == self.number)


@dataclass(frozen=True)
class ChainedCorpora:
    """Reads several corpora one after another. Unlike `itertools.chain`, it can be read many times."""

    corpora: Sequence[Iterable[Document]]

    def __iter__(self) -> Iterator[Document]:
        for corpus in self.corpora:
            yield from corpus


def cut_into_pieces(document: Document, size: int) -> Iterator[Document]:
    """Yield a long document in pieces of `size` to `2 * size` characters, of which the last may be shorter.

    No text is lost, and a piece's id ends with "#" and its offset. A CoNLL-U sentence, or a document of at most
    `2 * size` characters, is yielded as it is.
    """
    text = document.text
    if document.words or len(text) <= 2 * size:
        yield document
        return
    start = 0
    while start < len(text):
        end = _end_of_piece(text, start, size)
        yield replace(document, id=f"{document.id}#{start}", text=text[start:end])
        start = end


def _end_of_piece(text: str, start: int, size: int) -> int:
    """Return where the piece that begins at `start` ends: after a paragraph if possible, or at the next best break."""
    if len(text) - start <= 2 * size:
        return len(text)
    for separator in _BREAKS:
        offset = text.find(separator, start + size, start + 2 * size)
        if offset >= 0:
            return offset + len(separator.rstrip(" "))  # A space goes with the word that follows it.
    return start + size


def _assign_units(sizes: Mapping[str, int], targets: Sequence[float], seed: int) -> tuple[dict[str, int], list[int]]:
    """Deal out units of the given sizes to parts. Return the part of each unit, and the size that each part reached.

    The units are shuffled. Each joins the part with the smallest target that is not yet full and has room for it.
    The part with the largest target takes the rest.
    """
    units = sorted(sizes)
    random.Random(seed).shuffle(units)
    *smaller_parts, largest_part = sorted(range(len(targets)), key=lambda part: targets[part])

    part_of_unit = {}
    filled = [0] * len(targets)
    for unit in units:
        chosen = largest_part
        for part in smaller_parts:
            if filled[part] < targets[part] and filled[part] + sizes[unit] <= _MOST_OVERFILL * targets[part]:
                chosen = part
                break
        part_of_unit[unit] = chosen
        filled[chosen] += sizes[unit]
    return part_of_unit, filled
