"""Seeded splits that keep a work together, or blocks of neighbouring paragraphs where works are few."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from coelm.corpus.documents import Document


@dataclass(frozen=True)
class Survey:
    """What one reading tells of a corpus. Words are counted at white space."""

    words: int
    characters: Mapping[str, int]
    """Of each work."""
    digest: str


def survey(documents: Iterable[Document]) -> Survey:
    words, characters, digest = 0, Counter[str](), hashlib.blake2b(digest_size=8)
    for document in documents:
        words += document.size
        characters[document.work] += len(document.text)
        digest.update(f"{document.work}\0{document.text}\0{document.words}".encode(errors="replace"))
    return Survey(words, characters, digest.hexdigest())


class Split:
    """A corpus in parts of about the given shares. Each reading streams the corpus again."""

    def __init__(self, documents: Iterable[Document], surveyed: Survey, shares: Sequence[float], seed: int) -> None:
        self.documents = documents
        total = sum(surveyed.characters.values())
        targets = [total * share / sum(shares) for share in shares]
        self._parts, sizes = _assign(surveyed.characters, targets, seed)
        self.by_work = all(abs(size - target) <= target / 2 for size, target in zip(sizes, targets, strict=True))
        self._block = max(1, min(10_000, total // 200))
        if not self.by_work:
            blocks = Counter[str]()
            for unit, document in self._units():
                blocks[unit] += len(document.text)
            self._parts, _ = _assign(blocks, targets, seed)

    def __iter__(self) -> Iterator[tuple[int, Document]]:
        """Each document, or piece of one, after the number of its part."""
        return ((self._parts[unit], document) for unit, document in self._units())

    def _units(self) -> Iterator[tuple[str, Document]]:
        position = 0
        for document in self.documents:
            if self.by_work:
                yield document.work, document
                continue
            for piece in pieces(document, self._block):
                yield str(position // self._block), piece
                position += len(piece.text)


@dataclass(frozen=True)
class Part:
    """One part of a split, as a corpus of its own."""

    split: Split
    number: int

    def __iter__(self) -> Iterator[Document]:
        return (document for number, document in self.split if number == self.number)


@dataclass(frozen=True)
class ChainedCorpora:
    """Several corpora as one, which can be read many times."""

    corpora: Sequence[Iterable[Document]]

    def __iter__(self) -> Iterator[Document]:
        return (document for corpus in self.corpora for document in corpus)


def pieces(document: Document, size: int) -> Iterator[Document]:
    """A long document in pieces of about that size, cut after a paragraph if possible. No text is lost."""
    text, start = document.text, 0
    if document.words or len(text) <= 2 * size:
        yield document
        return
    while start < len(text):
        end = len(text)
        if end - start > 2 * size:
            breaks = ("\n\n", ".\n", ". ", "\n", " ")
            found = ((text.find(mark, start + size, start + 2 * size), mark) for mark in breaks)
            end = next((at + len(mark.rstrip(" ")) for at, mark in found if at >= 0), start + size)
        yield replace(document, id=f"{document.id}#{start}", text=text[start:end])
        start = end


def _assign(sizes: Mapping[str, int], targets: Sequence[float], seed: int) -> tuple[dict[str, int], list[int]]:
    """In a seeded order, each unit joins the smallest part that it brings nearer to its target."""
    units = sorted(sizes)
    random.Random(seed).shuffle(units)
    *smaller, largest = sorted(range(len(targets)), key=targets.__getitem__)
    parts, filled = {}, [0] * len(targets)
    for unit in units:
        part = next(
            (p for p in smaller if filled[p] + sizes[unit] <= 1.25 * targets[p] and filled[p] < targets[p]), largest
        )
        parts[unit] = part
        filled[part] += sizes[unit]
    return parts, filled
