"""A batch of documents as arrays with an entry for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from coelm.corpus.documents import Document, GivenWord
from coelm.parsing.characters import STEPS, code_points
from coelm.parsing.segmenter_kernel import word_keys


@dataclass(frozen=True)
class Words:
    text: str
    """The documents, joined."""
    codes: np.ndarray
    """The text's code points."""
    starts: np.ndarray
    ends: np.ndarray
    """Each word is `text[start:end]`."""
    keys: np.ndarray
    """Equal where two words are the same but for case (`characters.word_key`)."""
    sentences: np.ndarray
    """The first word of each sentence, then the number of words."""
    documents: np.ndarray
    """The first word of each document, then the number of words."""
    origins: np.ndarray
    """Where each document begins in `text`."""

    @classmethod
    def given(cls, sentences: Sequence[Sequence[GivenWord]]) -> "Words":
        """Words that are already split, with each sentence as a document."""
        words = [word for sentence in sentences for word in sentence]
        lengths = np.array([len(word.form) for word in words], np.int64)
        spaces = [word.end != following.start for word, following in pairwise(words)] + [False]
        starts = np.cumsum(lengths + spaces) - lengths - spaces
        firsts = np.cumsum([0, *map(len, sentences)])
        text = "".join(word.form + " " * space for word, space in zip(words, spaces, strict=True))
        return cls.at(text, starts, starts + lengths, firsts, starts[firsts[:-1]])

    @classmethod
    def at(cls, text: str, starts: np.ndarray, ends: np.ndarray, sentences: np.ndarray, origins: np.ndarray) -> "Words":
        """The words at these offsets."""
        codes = code_points(text)
        documents = np.append(np.searchsorted(starts, origins), len(starts))
        keys = word_keys(codes, STEPS, starts, ends)
        return cls(text, codes, starts, ends, keys, sentences, documents, origins)

    def __len__(self) -> int:
        return len(self.starts)

    def offsets(self, number: int, document: Document) -> tuple[list[int], list[int]]:
        """Where the words of this batch's document with that number start and end in its own text."""
        if document.words:
            return [word.start for word in document.words], [word.end for word in document.words]
        own, origin = slice(*self.documents[number : number + 2]), self.origins[number]
        return (self.starts[own] - origin).tolist(), (self.ends[own] - origin).tolist()

    def forms(self, first: int = 0, last: int | None = None) -> list[str]:
        spans = zip(self.starts[first:last].tolist(), self.ends[first:last].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]


@dataclass(frozen=True)
class Tagged:
    """Words with their tags."""

    words: Words
    tags: np.ndarray
    """Each word's place in `tagset`."""
    tagset: Sequence[tuple[str, str]]
    """Pairs of UPOS and XPOS. A tag that is missing is "_"."""

    @classmethod
    def of(cls, words: Words, pairs: Sequence[tuple[str, str]]) -> "Tagged":
        numbers: dict[tuple[str, str], int] = {}
        tags = np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs], np.int32)
        return cls(words, tags, list(numbers))

    def pairs(self) -> list[tuple[str, str]]:
        return [self.tagset[tag] for tag in self.tags.tolist()]
