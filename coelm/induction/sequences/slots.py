"""Represents a domain's text and its patterns as numbers, and counts the patterns in the text.

A slot is a word, a universal tag (UPOS) or a fine-grained tag (XPOS), and a `Vocabulary` gives each one a number.
A row is a pattern written in these numbers and padded with 0. Throughout induction, `rows` is an array of the shape
(patterns, width) that holds one such row for each pattern.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from coelm.compiled.key_table import KeyTable
from coelm.matching.trie import Trie
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level, Slot
from coelm.reading.tagset import UPOS
from coelm.words.characters import fold
from coelm.words.table import Tagged

END = 1
"""The number for the end of a sentence. No construction may contain it."""
RARE = 2
"""The number for every word that is too rare for a number of its own. No construction may contain it."""
FIRST_SLOT = 3
"""The lowest number of a real slot."""

_WORDS_AT_ONCE = 200_000
_INCLUSION_SHARE = 0.1
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15


class Vocabulary:
    """Numbers the tags of a domain from `FIRST_SLOT` on, and then its frequent words, the commonest first.

    At most `max_words` words get a number, and each must occur at least `min_count` times. `xpos` holds the XPOS tags
    that may get one, or is None to allow them all.
    """

    def __init__(self, corpus: Sequence[Tagged], min_count: int, max_words: int, xpos: set[str] | None) -> None:
        word_keys, words = _frequent_words(corpus, min_count, max_words)
        tags = _tag_slots(corpus, xpos)
        reserved = [Slot(Level.WORD, "")] * FIRST_SLOT
        self.slots = reserved + tags + [Slot(Level.WORD, word) for word in words]
        """The slot that each number stands for."""
        self.levels = np.array([slot.level for slot in self.slots])
        """The `Level` of each number. Padding, `END` and `RARE` count as words."""
        self._tag_numbers = {slot: number for number, slot in enumerate(tags, FIRST_SLOT)}
        self._word_numbers = KeyTable.of(word_keys, np.arange(FIRST_SLOT + len(tags), len(self)))

    def __len__(self) -> int:
        return len(self.slots)

    def encode(self, corpus: Iterable[Tagged]) -> "SlotText":
        """Return the batches as one text of slot numbers."""
        texts = []
        for batch in corpus:
            symbols_by_tag = [
                (0, self._tag_number(Level.UPOS, upos), self._tag_number(Level.XPOS, xpos))
                for upos, xpos in batch.tagset
            ]
            symbols = np.array(symbols_by_tag, np.int32).reshape(-1, len(Level))[batch.tags]
            # The table gives 0 for a word that has no number.
            symbols[:, Level.WORD] = np.maximum(self._word_numbers(batch.words.keys), RARE)
            texts.append(SlotText(symbols, batch.words.sentences, len(self)))
        return SlotText.join(texts)

    def pattern(self, row: np.ndarray) -> Pattern:
        """Return the pattern that a row stands for."""
        return Pattern.of(self.slots[number] for number in row.tolist() if number)

    def _tag_number(self, level: Level, tag: str) -> int:
        return self._tag_numbers.get(Slot(level, tag), 0)


def _frequent_words(corpus: Sequence[Tagged], min_count: int, max_words: int) -> tuple[np.ndarray, list[str]]:
    """Return the keys and the case-folded spellings of the frequent words, the commonest first."""
    all_keys = np.concatenate([batch.words.keys for batch in corpus])
    keys, first_uses, counts = np.unique(all_keys, return_index=True, return_counts=True)
    size = min(max_words, (counts >= min_count).sum())
    frequent = np.argsort(-counts, kind="stable")[:size]

    batch_starts = np.cumsum([0, *(len(batch.words) for batch in corpus)])
    spellings = []
    for first_use in first_uses[frequent]:
        batch_number = np.searchsorted(batch_starts, first_use, "right") - 1
        position = first_use - batch_starts[batch_number]
        (form,) = corpus[batch_number].words.forms(position, position + 1)
        spellings.append(fold(form))
    return keys[frequent], spellings


def _tag_slots(corpus: Sequence[Tagged], allowed_xpos: set[str] | None) -> list[Slot]:
    """Return the corpus's tags that a pattern can name, as sorted slots."""
    pairs = {pair for batch in corpus for pair in batch.tagset}
    upos_tags = {upos for upos, _ in pairs if upos in UPOS}
    # A pattern's text is split at spaces, and a name that both levels have is read as UPOS. So an XPOS tag with a
    # space or with such a name could not be written down.
    xpos_tags = {xpos for _, xpos in pairs if xpos not in UPOS and xpos != "_" and len(xpos.split()) == 1}
    if allowed_xpos is not None:
        xpos_tags &= allowed_xpos
    return sorted([Slot(Level.UPOS, tag) for tag in upos_tags] + [Slot(Level.XPOS, tag) for tag in xpos_tags])


@dataclass(frozen=True)
class SlotText:
    """A text in which each word is replaced by the numbers of the slots that it fills."""

    symbols: np.ndarray
    """An array (words, 3) with each word's slot number at each `Level`, or 0 where its tag has no number."""
    sentences: np.ndarray
    """The position of each sentence's first word, and then the number of words."""
    vocabulary_size: int

    @classmethod
    def join(cls, texts: Sequence["SlotText"]) -> "SlotText":
        """Return the texts, which must share a vocabulary, one after another as one text."""
        symbols = np.concatenate([text.symbols for text in texts])
        sentence_lengths = [np.diff(text.sentences) for text in texts]
        sentences = np.cumsum(np.concatenate([[0], *sentence_lengths]))
        return cls(symbols, sentences, texts[0].vocabulary_size)

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Return how often each slot occurs, indexed by its number. `END` occurs once in each sentence."""
        counts = np.bincount(self.symbols.ravel(), minlength=self.vocabulary_size)
        counts[0] = 0
        counts[END] = len(self.sentences) - 1
        return counts

    def occurrences(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the matches of the rows, which must be distinct, for one stretch of the text at a time.

        Each item is two arrays with an entry for each match: the position after its last word, and the index of its
        row. No match crosses the end of a sentence.
        """
        trie = Trie(rows, self.vocabulary_size)
        first_sentences = np.searchsorted(self.sentences, np.arange(0, len(self), _WORDS_AT_ONCE))
        for first, last in pairwise([*first_sentences, len(self.sentences) - 1]):
            bounds = self.sentences[first : last + 1]
            offset = bounds[0]
            ends, matched_rows = trie.ends(self.symbols[offset : bounds[-1]], bounds - offset)
            yield ends + offset, matched_rows

    def count(self, rows: np.ndarray) -> np.ndarray:
        """Return how often each row occurs. The rows need not be distinct."""
        distinct, inverse = distinct_rows(rows)
        counts = np.zeros(len(distinct), np.int64)
        for _, matched_rows in self.occurrences(distinct):
            counts += np.bincount(matched_rows, minlength=len(distinct))
        return counts[inverse]

    def following(self, rows: np.ndarray) -> csr_array:
        """Return an array (rows, slots) of how often each slot comes right after each row. The rows must be distinct.

        The next word counts once at each of its levels. After the last word of a sentence comes `END`.
        """
        counts = csr_array((len(rows), self.vocabulary_size), dtype=np.int32)
        for ends, matched_rows in self.occurrences(rows):
            next_slots = self._next_slots[ends].ravel()
            present = next_slots > 0
            row_indices = np.repeat(matched_rows, len(Level))[present]
            ones = np.ones(len(row_indices), np.int32)
            counts += csr_array((ones, (row_indices, next_slots[present])), counts.shape)
        return counts

    @cached_property
    def has_tag(self) -> np.ndarray:
        """Return a mask whose entry [slot, tag] says whether over a tenth of the slot's uses have that tag.

        Only a more abstract tag counts: a word has UPOS and XPOS tags, and an XPOS tag has UPOS tags. This is the
        paper's inclusion relation. There is a row for every slot, but the columns end at the text's last tag.
        """
        word_upos, word_xpos, xpos_upos = self._level_pairs
        last_tag = self.symbols[:, Level.UPOS :].max(initial=0)
        together = (word_upos + word_xpos + xpos_upos)[:, : last_tag + 1].toarray()
        together[:FIRST_SLOT] = 0
        together[:, 0] = 0
        return together > _INCLUSION_SHARE * self.frequencies[:, None]

    @cached_property
    def filler_counts(self) -> np.ndarray:
        """Return how many different words fill each slot (N_s of Eq. 3). All the rare words count as one."""
        word_upos, word_xpos, _ = self._level_pairs
        fills = (word_upos + word_xpos) > 0
        return np.maximum(fills.sum(axis=0), 1)

    @cached_property
    def _next_slots(self) -> np.ndarray:
        """Return an array (words + 1, 3) of the slots that follow a match which ends just before each position."""
        slots = np.vstack([self.symbols, np.zeros((1, len(Level)), np.int32)])
        slots[self.sentences] = (END, 0, 0)
        return slots

    @cached_property
    def _level_pairs(self) -> list[csr_array]:
        """Return three arrays (slots, slots) of how often one word fills both of two slots.

        They pair words with UPOS tags, words with XPOS tags, and XPOS tags with UPOS tags.
        """
        words, upos, xpos = self.symbols.T
        ones = np.ones(len(self), np.int32)
        shape = (self.vocabulary_size, self.vocabulary_size)
        return [csr_array((ones, pair), shape) for pair in ((words, upos), (words, xpos), (xpos, upos))]


def total_uses(following: csr_array, levels: np.ndarray) -> np.ndarray:
    """Return how often each row occurs, from the result of `SlotText.following` and the vocabulary's levels."""
    # Each use is followed by exactly one word or by END, which counts as a word.
    return following @ (levels == Level.WORD).astype(np.int64)


def lengths_of(rows: np.ndarray) -> np.ndarray:
    """Return the number of slots in each row."""
    return np.count_nonzero(rows, axis=1)


def row_keys(rows: np.ndarray) -> np.ndarray:
    """Return a 64-bit hash of each row. The amount of padding does not change it."""
    powers = np.cumprod(np.full(rows.shape[1], _HASH_MULTIPLIER, np.uint64))
    return rows.astype(np.uint64) @ powers


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows, and the index among them of each given row."""
    _, first_indices, inverse = np.unique(row_keys(rows), return_index=True, return_inverse=True)
    return rows[first_indices], inverse


def prefixes_of(rows: np.ndarray, length: np.ndarray | int) -> np.ndarray:
    """Return the first `length` slots of each row, padded to the same width. Each row may have its own length."""
    kept = np.arange(rows.shape[1]) < np.reshape(length, (-1, 1))
    return rows * kept


def suffixes_of(rows: np.ndarray, start: int) -> np.ndarray:
    """Return each row without its first `start` slots, padded to the same width."""
    return np.pad(rows[:, start:], ((0, 0), (0, start)))
