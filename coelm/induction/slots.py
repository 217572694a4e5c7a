"""A domain's text as numbered slots, and counting rows of slots in it.

A row is a pattern in these numbers, padded with 0. Induction works on arrays of rows throughout.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from coelm.grammar.matcher import Trie
from coelm.grammar.patterns import Level, Pattern, Slot
from coelm.key_table import KeyTable
from coelm.parsing.characters import fold
from coelm.parsing.tagset import UPOS
from coelm.parsing.words import Tagged

END, RARE, FIRST_SLOT = 1, 2, 3
"""A sentence's end, and any word too rare for a number of its own. Neither can be a slot."""
_WORDS_AT_ONCE = 200_000


class Vocabulary:
    """The tags and the frequent words of a domain. `xpos` limits the XPOS tags, unless it is None."""

    def __init__(self, corpus: Sequence[Tagged], least: int, most_words: int, xpos: set[str] | None) -> None:
        keys, firsts, counts = np.unique(
            np.concatenate([b.words.keys for b in corpus]), return_index=True, return_counts=True
        )
        frequent = np.argsort(-counts, kind="stable")[: min(most_words, (counts >= least).sum())]
        offsets = np.cumsum([0, *(len(batch.words) for batch in corpus)])
        places = ((np.searchsorted(offsets, first, "right") - 1, first) for first in firsts[frequent])
        words = [fold(corpus[b].words.forms(at - offsets[b], at - offsets[b] + 1)[0]) for b, at in places]

        pairs = {pair for batch in corpus for pair in batch.tagset}
        tags = {Slot(Level.UPOS, upos) for upos, _ in pairs if upos in UPOS}
        # UPOS wins a name that both have, so such an XPOS slot couldn't be written down.
        fine = {tag for _, tag in pairs if tag not in UPOS and tag != "_" and len(tag.split()) == 1}
        tags |= {Slot(Level.XPOS, tag) for tag in (fine if xpos is None else fine & xpos)}
        self.slots = [Slot(Level.WORD, "")] * FIRST_SLOT + sorted(tags) + [Slot(Level.WORD, word) for word in words]
        self.levels = np.array([slot.level for slot in self.slots])
        self._tags = {slot: number for number, slot in enumerate(self.slots) if slot in tags}
        self._words = KeyTable.of(keys[frequent], np.arange(len(self) - len(words), len(self)))

    def __len__(self) -> int:
        return len(self.slots)

    def encode(self, corpus: Iterable[Tagged]) -> "SlotText":
        texts, number = [], self._tags.get
        for batch in corpus:
            by_tag = [(0, number(Slot(Level.UPOS, u), 0), number(Slot(Level.XPOS, x), 0)) for u, x in batch.tagset]
            symbols = np.array(by_tag, np.int32).reshape(-1, 3)[batch.tags]
            symbols[:, Level.WORD] = np.maximum(self._words(batch.words.keys), RARE)
            texts.append(SlotText(symbols, batch.words.sentences, len(self)))
        return SlotText.join(texts)

    def pattern(self, row: np.ndarray) -> Pattern:
        return Pattern(self.slots[number] for number in row.tolist() if number)


@dataclass(frozen=True)
class SlotText:
    symbols: np.ndarray
    """For each word, its slot at each level, or 0."""
    sentences: np.ndarray
    alphabet: int

    @classmethod
    def join(cls, texts: Sequence["SlotText"]) -> "SlotText":
        sentences = np.cumsum(np.concatenate([[0], *(np.diff(text.sentences) for text in texts)]))
        return cls(np.concatenate([text.symbols for text in texts]), sentences, texts[0].alphabet)

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def frequencies(self) -> np.ndarray:
        counts = np.bincount(self.symbols.ravel(), minlength=self.alphabet)
        counts[0], counts[END] = 0, len(self.sentences) - 1
        return counts

    @cached_property
    def _after(self) -> np.ndarray:
        """What a match that ends before each word goes on with: that word, or END."""
        after = np.vstack([self.symbols, np.zeros((1, 3), np.int32)])
        after[self.sentences] = END, 0, 0
        return after

    def occurrences(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The ends of the matches of distinct rows, and which rows they are, a stretch of text at a time."""
        trie = Trie(rows, self.alphabet)
        cuts = np.searchsorted(self.sentences, np.arange(0, len(self), _WORDS_AT_ONCE))
        for first, last in pairwise([*cuts, len(self.sentences) - 1]):
            bounds = self.sentences[first : last + 1]
            ends, found = trie.ends(self.symbols[bounds[0] : bounds[-1]], bounds - bounds[0])
            yield ends + bounds[0], found

    def count(self, rows: np.ndarray) -> np.ndarray:
        _, distinct, which = np.unique(row_keys(rows), return_index=True, return_inverse=True)
        counts = np.zeros(len(distinct), np.int64)
        for _, found in self.occurrences(rows[distinct]):
            counts += np.bincount(found, minlength=len(distinct))
        return counts[which]

    def following(self, rows: np.ndarray) -> csr_array:
        """How often each slot, at any level, comes right after each of these distinct rows."""
        counts = csr_array((len(rows), self.alphabet), dtype=np.int32)
        for ends, found in self.occurrences(rows):
            slots = self._after[ends]
            cells = np.repeat(found, 3)[slots.ravel() > 0], slots[slots > 0]
            counts += csr_array((np.ones(len(cells[0]), np.int32), cells), counts.shape)
        return counts

    @cached_property
    def _pairs(self) -> list[csr_array]:
        """How often a word's slot at one level goes with its slot at another: word-UPOS, word-XPOS, XPOS-UPOS."""
        ones, shape = np.ones(len(self), np.int32), (self.alphabet, self.alphabet)
        levels = ((Level.WORD, Level.UPOS), (Level.WORD, Level.XPOS), (Level.XPOS, Level.UPOS))
        return [csr_array((ones, (self.symbols[:, a], self.symbols[:, b])), shape) for a, b in levels]

    @cached_property
    def includes(self) -> np.ndarray:
        """`[slot, tag]` is whether at least a tenth of the slot's words have that more abstract tag."""
        pairs = sum(self._pairs[1:], self._pairs[0])[:, : self.symbols[:, 1:].max(initial=0) + 1].toarray()
        pairs[:FIRST_SLOT] = pairs[:, 0] = 0
        return pairs > 0.1 * self.frequencies[:, None]

    @cached_property
    def fillers(self) -> np.ndarray:
        """How many different words fill each slot: N_s of Eq. 3."""
        word_upos, word_xpos, _ = self._pairs
        return np.maximum(((word_upos + word_xpos) > 0).sum(axis=0), 1)


def lengths_of(rows: np.ndarray) -> np.ndarray:
    return np.count_nonzero(rows, axis=1)


def row_keys(rows: np.ndarray) -> np.ndarray:
    """64 bits for each row, whatever its padding."""
    return rows.astype(np.uint64) @ np.cumprod(np.full(rows.shape[1], 0x9E3779B97F4A7C15, np.uint64))


def heads(rows: np.ndarray, length: np.ndarray | int) -> np.ndarray:
    """The first slots of each row."""
    return rows * (np.arange(rows.shape[1]) < np.reshape(length, (-1, 1)))


def tails(rows: np.ndarray, start: int) -> np.ndarray:
    """Each row without its first slots."""
    return np.pad(rows[:, start:], ((0, 0), (0, start)))
