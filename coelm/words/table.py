"""The word table, which holds a batch of documents as arrays with an entry for each token."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from coelm.compiled.key_table import number_distinct
from coelm.reading.documents import Document, GivenWord
from coelm.words.characters import KEY_STEPS, KINDS, PARAGRAPH, code_points, fold, word_key
from coelm.words.counting_kernel import have_letter_or_digit
from coelm.words.segmenter_kernel import word_keys

_SPACE = re.compile(r"[\s\x00-\x1f]|<br|</?(p|div|li|td)\b|&nbsp", re.IGNORECASE)


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the numbers from each start up to its end, as one array."""
    starts = starts.astype(np.int64)
    lengths = ends.astype(np.int64) - starts
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())


@dataclass(frozen=True)
class Words:
    """The words and sentences of a batch of documents. Words are numbered from 0 through the whole batch.

    Punctuation marks have entries too, since patterns can name them. Rates and totals count only those in `is_word`.
    """

    text: str
    """The texts of all the documents, joined into one."""
    codes: np.ndarray
    """The code point of each character of `text`."""
    starts: np.ndarray
    """The offset in `text` at which each word begins."""
    ends: np.ndarray
    """The offset just after each word, so that word i is `text[starts[i] : ends[i]]`."""
    keys: np.ndarray
    """Each word's hash (`characters.word_key`). Words that differ only in case or typography have the same one."""
    sentences: np.ndarray
    """The index of each sentence's first word, followed by the number of words."""
    documents: np.ndarray
    """The index of each document's first word, followed by the number of words."""
    origins: np.ndarray
    """The offset in `text` at which each document begins."""
    spellings: Mapping[int, str] = field(default_factory=dict)
    """The forms of the words that the text doesn't spell, such as "de" in "du" or a broken one, by their indices."""
    has_own_splitting: bool = False
    """Whether the words come from a file or a model, and not from our rules for English."""
    contractions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The words of each token in the batch that stands for several, such as "du". All are folded."""
    are_given: bool = False
    """Whether the words come from a file that is already tagged."""
    spans: tuple[np.ndarray, np.ndarray] | None = None
    """If `text` doesn't hold the documents as they are written, where each word begins and ends in its document."""

    @classmethod
    def from_given_words(cls, sentences: Sequence[Sequence[GivenWord]]) -> "Words":
        """Return a batch of words that are already split, in which each sentence is a document.

        The batch's text is built from the words, with a space between any two that did not touch in their sentence.
        """
        words = [word for sentence in sentences for word in sentence]
        space_after = [word.end != following.start for word, following in pairwise(words)] + [False]
        text = "".join(word.form + " " if space else word.form for word, space in zip(words, space_after, strict=True))

        lengths = np.array([len(word.form) for word in words], np.int64)
        lengths_with_spaces = lengths + space_after
        starts = np.cumsum(lengths_with_spaces) - lengths_with_spaces
        first_words = np.cumsum([0, *map(len, sentences)])
        origins = starts[first_words[:-1]]
        spans = np.array([word.start for word in words], np.int64), np.array([word.end for word in words], np.int64)
        return replace(cls.from_offsets(text, starts, starts + lengths, first_words, origins), spans=spans)

    @classmethod
    def from_offsets(
        cls, text: str, starts: np.ndarray, ends: np.ndarray, sentences: np.ndarray, origins: np.ndarray
    ) -> "Words":
        """Return a batch of the words at known offsets in a text. The arguments become the fields of the same names."""
        codes = code_points(text)
        documents = np.append(np.searchsorted(starts, origins), len(starts))
        keys = word_keys(codes, KEY_STEPS, starts, ends)
        return cls(text, codes, starts, ends, keys, sentences, documents, origins)

    def __len__(self) -> int:
        return len(self.starts)

    def offsets(self, batch: Sequence[Document]) -> tuple[np.ndarray, np.ndarray]:
        """Return where each word begins and ends in the text of its document, or for a piece, of the whole one."""
        if self.spans:
            return self.spans
        shifts = np.array([piece.offset for piece in batch], np.int64) - self.origins[: len(batch)]
        shifts = np.repeat(shifts, np.diff(self.documents))
        return self.starts + shifts, self.ends + shifts

    def sentences_of(self, document: int) -> np.ndarray:
        """Return the first word of each sentence of a document, followed by the index after its last word."""
        first, last = self.sentences.searchsorted(self.documents[document : document + 2])
        return self.sentences[first : last + 1]

    def sentence_around(self, word: int) -> range:
        """Return the words of the sentence that has a word."""
        number = self.sentences.searchsorted(word, "right")
        return range(*self.sentences[number - 1 : number + 1].tolist())

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether each token has a letter or a digit, which is what makes it a word in every rate and total."""
        spelt = self.spelt_out()
        return have_letter_or_digit(spelt.codes, KINDS, spelt.starts, spelt.ends)

    @cached_property
    def touches_next(self) -> np.ndarray:
        """Whether no space comes between each token and the next."""
        starts, ends = self.spans or (self.starts, self.ends)
        touches = np.append(starts[1:] <= ends[:-1], False)
        if not self.spans:  # Only markup, such as the underscore of italics, may stand between two tokens.
            is_spaced = KINDS[self.codes[ends[:-1].clip(max=len(self.codes) - 1)]] <= PARAGRAPH
            for word in np.flatnonzero(~touches[:-1] & ~is_spaced).tolist():
                touches[word] = not _SPACE.search(self.text, ends[word], starts[word + 1])
        return touches

    @cached_property
    def goes_on_compound(self) -> np.ndarray:
        """Whether each token is a hyphen between two words with no space, or the word after such a hyphen."""
        starts, ends = self.spans or (self.starts, self.ends)
        hyphens = np.flatnonzero(self.keys[1:-1] == np.uint64(word_key("-"))) + 1
        is_tight = (starts[hyphens] == ends[hyphens - 1]) & (starts[hyphens + 1] == ends[hyphens])
        hyphens = hyphens[is_tight & self.is_word[hyphens - 1] & self.is_word[hyphens + 1]]
        goes_on = np.zeros(len(self), bool)
        goes_on[hyphens] = goes_on[hyphens + 1] = True
        return goes_on

    @cached_property
    def compounds(self) -> list[list[int]]:
        """The first token of each hyphenated word that has several, and the token after its last."""
        edges = np.flatnonzero(np.diff(self.goes_on_compound, prepend=False, append=False)).reshape(-1, 2)
        return (edges - [1, 0]).tolist()

    def count_between(self, bounds: np.ndarray) -> np.ndarray:
        """Return the number of words from each of some indices to the next, such as in each of the `sentences`."""
        return np.diff(np.append(0, self.is_word.cumsum())[bounds])

    def form(self, word: int) -> str:
        """Return one word as it is written."""
        return self.spellings.get(word) or self.text[self.starts.item(word) : self.ends.item(word)]

    def forms(self, first: int = 0, last: int | None = None) -> list[str]:
        """Return the words as they are written, from the index `first` up to but not including `last`."""
        spans = zip(self.starts[first:last].tolist(), self.ends[first:last].tolist(), strict=True)
        forms = [self.text[start:end] for start, end in spans]
        return [self.spellings.get(word, form) for word, form in enumerate(forms, first)] if self.spellings else forms

    def forms_at(self, indices: np.ndarray) -> list[str]:
        """Return the words at these indices, as they are written."""
        spans = zip(indices.tolist(), self.starts[indices].tolist(), self.ends[indices].tolist(), strict=True)
        return [self.spellings.get(word) or self.text[start:end] for word, start, end in spans]

    @cached_property
    def folded_forms(self) -> "Column":
        """Each word in the form in which words are compared."""
        firsts, indices = number_distinct(self.keys)
        return Column(indices, [fold(form) for form in self.forms_at(firsts)])

    def spelt_out(self) -> "Words":
        """Return the same words in a text that spells each of them. Only their forms mean anything there."""
        if not self.spellings:
            return self
        added = "".join(self.spellings.values())
        bounds = len(self.text) + np.cumsum([0, *map(len, self.spellings.values())])
        starts, ends = self.starts.copy(), self.ends.copy()
        starts[list(self.spellings)], ends[list(self.spellings)] = bounds[:-1], bounds[1:]
        codes = np.frombuffer(self.codes.tobytes() + code_points(added).tobytes(), np.uint32)
        return replace(self, text=self.text + added, codes=codes, starts=starts, ends=ends, spellings={})


@dataclass(frozen=True)
class Column:
    """A text for each word, such as its lemma. Word i has `values[indices[i]]`, and a value may repeat."""

    indices: np.ndarray
    values: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        """Return the column of these texts."""
        numbers: dict[str, int] = {}
        indices = np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)
        return cls(indices, list(numbers))

    def __getitem__(self, word: int) -> str:
        return self.values[self.indices[word]]

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Return a boolean for each word, which says whether its text passes the test."""
        return np.array([bool(test(value)) for value in self.values], bool).take(self.indices)

    @cached_property
    def keys(self) -> np.ndarray:
        """Each word's text as a hash, as `Words.keys` has it for the forms."""
        lengths = np.array([len(value) for value in self.values], np.int64)
        ends = np.cumsum(lengths)
        return word_keys(code_points("".join(self.values)), KEY_STEPS, ends - lengths, ends)[self.indices]


class Needs(IntEnum):
    """How much of the word table has to be worked out. Each level includes those before it."""

    TAGS = 0
    LEMMAS = 1
    TREES = 2
    FEATURES = 3


@dataclass(frozen=True)
class Tagged:
    """The word table: a batch of words with their tags, and with lemmas, trees and features if those were needed."""

    words: Words
    tags: np.ndarray
    """Each word's tag, as an index into `tagset`."""
    tagset: Sequence[tuple[str, str]]
    """Pairs of a universal tag (UPOS) and a language-specific tag (XPOS). A tag that is missing is "_"."""
    lemmas: Column | None = None
    heads: np.ndarray | None = None
    """The index in the batch of each word's head, or -1 for a root."""
    relations: Column | None = None
    """Each word's relation to its head."""
    features: Column | None = None
    """Each word's morphological features as CoNLL-U writes them, such as "Case=Dat|Number=Sing", or "_"."""

    @classmethod
    def of(cls, words: Words, pairs: Sequence[tuple[str, str]]) -> "Tagged":
        """Return the words tagged with one (UPOS, XPOS) pair each. The tagset lists pairs as they first appear."""
        indices: dict[tuple[str, str], int] = {}
        tags = np.array([indices.setdefault(pair, len(indices)) for pair in pairs], np.int32)
        return cls(words, tags, list(indices))

    @property
    def upos(self) -> Column:
        return Column(self.tags, [upos for upos, _ in self.tagset])

    @property
    def xpos(self) -> Column:
        return Column(self.tags, [xpos for _, xpos in self.tagset])

    def pairs(self) -> list[tuple[str, str]]:
        """Return each word's (UPOS, XPOS)."""
        return [self.tagset[tag] for tag in self.tags.tolist()]


TaggedCorpus = Iterator[tuple[list[Document], Tagged]]
"""Pairs of a batch of documents and the batch's word table."""
