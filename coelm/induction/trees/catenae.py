"""Finds the catenae that recur: sets of words that are joined in the tree, or that stand together in the text.

Each catena grows from its rarest word, its seed, one word at a time. So seeds can be taken block by block, and the
memory that is needed depends on the block and not on the corpus.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from coelm.compiled.key_table import KeyTable, number_distinct
from coelm.induction.trees import catenae_kernel as kernels
from coelm.induction.trees.text import Item, ParsedText

_BLOCK_WORDS = 150_000
_FRAGMENT_SHARE = 0.85
_FAR_SHARE = 0.3
"""A word that is not linked to a catena joins it only if it is near in this share of the catena's uses."""
_LEAST_LIFT = 1.5
"""A catena is not even looked at unless each word is in it so many times as often as next to any other word."""


class Limits(NamedTuple):
    """What a catena must reach to count."""

    passages: int
    domains: int
    most_words: int

    def passages_for(self, words: int) -> int:
        """Return how many passages a catena of so many words needs. There are few pairs, so they need fewer."""
        return math.ceil(0.6 * self.passages) if words == 2 else self.passages


class Word(NamedTuple):
    """One word of a catena, as it is in the catena's commonest shape."""

    item: Item
    number: int
    """The number of the item."""
    upos: str
    relation: str
    parent: int
    """The place in the catena of its parent, in the tree that function words head, or -1."""
    share: float
    """How often the word is there when the rest of the catena is, or 0 if the rest is no catena of this seed."""


class Catena(NamedTuple):
    """A catena with its evidence. The last five fields are shares of its uses."""

    words: tuple[Word, ...]
    uses: np.ndarray
    """The words of each use, with the shape (uses, words)."""
    passages: int
    domains: int
    connected: float
    unbroken: float
    bare: float
    closed: float
    seed_share: float
    """The share of the seed's occurrences that are in the catena."""

    @property
    def key(self) -> tuple[int, ...]:
        """The numbers of its items."""
        return tuple(word.number for word in self.words)

    def sample(self) -> np.ndarray:
        """Return up to a thousand of its uses, from all over the text."""
        return self.uses[:: 1 + len(self.uses) // 1000]


class _Level(NamedTuple):
    """The uses of all catenae of one size, sorted by catena and then by place."""

    words: np.ndarray
    items: np.ndarray
    bounds: np.ndarray
    """The first row of each catena, and then the number of rows."""


def seed_blocks(text: ParsedText, limits: Limits) -> list[np.ndarray]:
    """Return the occurrences of all items that are common enough, in blocks that keep each item together."""
    items = text.arrays.items
    counts = text.item_counts[text.item_counts >= limits.passages_for(2)]
    occurrences = np.flatnonzero((items >= 0) & (items < len(counts))).astype(np.int32)
    occurrences = occurrences[np.argsort(items[occurrences], kind="stable")]
    ends = np.cumsum(counts)
    cuts = ends[:-1][np.diff(np.append(0, ends) // _BLOCK_WORDS)[:-1] > 0]
    return [block for block in np.split(occurrences, cuts) if len(block)]


def find_catenae(text: ParsedText, seeds: np.ndarray, limits: Limits) -> Iterator[Catena]:
    """Yield the catenae of two or more words that grow from one block of seeds."""
    items = text.arrays.items[seeds]
    level = _Level(seeds[:, None], items[:, None], np.append(np.flatnonzero(np.diff(items, prepend=-1)), len(seeds)))
    while level.words.shape[1] < limits.most_words and len(level.words):
        smaller = level
        level = _next_level(text, smaller, limits)
        if len(level.words):
            yield from _described(text, level, smaller)


def fragments(catenae: Iterable[Catena]) -> set[tuple[int, ...]]:
    """Return the items of those that nearly always lie in a longer catena, as "the other hand" does."""
    found = set()
    for catena in catenae:
        for place, word in enumerate(catena.words):
            # "Going to" and "able to" are whole without the auxiliary that they nearly always have.
            if word.share >= _FRAGMENT_SHARE and not word.item.is_open and word.upos != "AUX":
                found.add(catena.key[:place] + catena.key[place + 1 :])
    return found


def _seed_counts(text: ParsedText, items: np.ndarray) -> np.ndarray:
    return text.item_counts[np.where(items < len(text.item_counts), items, 0).max(axis=1)]


def _next_level(text: ParsedText, level: _Level, limits: Limits) -> _Level:
    """Return the uses of the catenae that have one more word, and are within the limits."""
    least = limits.passages_for(level.words.shape[1] + 1)
    sizes = np.diff(level.bounds)
    parent_counts = np.repeat(sizes, sizes)
    reaches_far = parent_counts >= _FAR_SHARE * _seed_counts(text, level.items)
    grown = np.empty((0, 4), np.int32)
    count = -1
    while count < 0:
        grown = np.empty((2 * len(grown) + 8 * len(level.words) + 1000, 4), np.int32)
        count = kernels.grow(text.arrays, level.words, level.items, len(text.item_counts), reaches_far, grown)
    grown = grown[:count]
    keys = np.empty((2, count), np.uint64)
    kernels.hash_grown(level.words, level.items, grown, keys)

    # One use can be reached from several smaller ones. It is far only if it is far from each of them.
    firsts, use_numbers = number_distinct(keys[1])
    is_far = np.bincount(use_numbers, 1 - grown[:, kernels.IS_FAR], len(firsts)) == 0
    grown = grown[firsts]
    _, catenae = number_distinct(keys[0, firsts])
    is_kept = ~is_far | (np.bincount(catenae)[catenae] >= _FAR_SHARE * parent_counts[grown[:, kernels.PARENT_ROW]])
    is_kept &= np.bincount(catenae, is_kept)[catenae] >= least
    grown, catenae = grown[is_kept], catenae[is_kept]
    order = np.argsort((catenae.astype(np.int64) << 32) + grown[:, kernels.WORD])
    grown, catenae = grown[order], catenae[order]

    bounds = np.append(np.flatnonzero(np.diff(catenae, prepend=-1)), len(catenae))
    passages, domains = spread(text, grown[:, kernels.WORD], bounds)
    is_common = (passages >= least) & (domains >= limits.domains)
    grown = grown[np.repeat(is_common, np.diff(bounds))]
    words = np.column_stack([level.words[grown[:, kernels.PARENT_ROW]], grown[:, kernels.WORD]])
    items = np.column_stack([level.items[grown[:, kernels.PARENT_ROW]], grown[:, kernels.ITEM]])
    in_text_order = words.argsort(axis=1)
    return _Level(
        np.take_along_axis(words, in_text_order, axis=1),
        np.take_along_axis(items, in_text_order, axis=1),
        np.append(0, np.diff(bounds)[is_common].cumsum()),
    )


def spread(text: ParsedText, words: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return in how many passages, and in how many domains, each group of sorted words lies."""
    counts = []
    for parts in (words // text.passage_words, text.domains_of(words)):
        is_new = np.diff(parts, prepend=-1) != 0
        is_new[bounds[:-1]] = True
        counts.append(np.diff(np.append(0, is_new.cumsum())[bounds]))
    return counts[0], counts[1]


def _row_keys(items: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(items), np.uint64)
    for column in items.T.astype(np.uint64):
        keys = ((keys ^ (keys >> np.uint64(29))) + column + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return keys


def _described(text: ParsedText, level: _Level, smaller: _Level) -> Iterator[Catena]:
    """Yield the catenae of a level, but for those with a word that is there about as often as by chance."""
    arrays = text.arrays
    starts, counts = level.bounds[:-1], np.diff(level.bounds)
    items = level.items[starts]
    count_of = KeyTable.of(_row_keys(smaller.items[smaller.bounds[:-1]]), np.diff(smaller.bounds))
    rests = np.column_stack([count_of(_row_keys(np.delete(items, place, 1))) for place in range(items.shape[1])])
    shares = np.where(rests > 0, counts[:, None] / rests.clip(1), 0).clip(0, 1)
    chances = np.append(text.item_counts, np.zeros(len(text.items)))[items] / text.size
    is_attracted = ((rests == 0) | (shares >= _LEAST_LIFT * chances)).all(axis=1)

    facts = np.empty((len(level.words), 4), bool)
    shapes = np.empty(len(level.words), np.uint64)
    noun = text.upos.values.index("NOUN") if "NOUN" in text.upos.values else -1
    kernels.inspect(arrays, level.words, noun, facts, shapes)
    means = np.add.reduceat(facts, starts, dtype=np.int64) / counts[:, None]
    catenae = np.repeat(np.arange(len(starts)), counts)
    _, shape_numbers = number_distinct(shapes + catenae.astype(np.uint64))
    by_typicality = np.bincount(shape_numbers)[shape_numbers] * len(shapes) + np.arange(len(shapes))
    typical = level.words[np.maximum.reduceat(by_typicality, starts) % len(shapes)]
    is_parent = arrays.parents[typical][:, :, None] == typical[:, None, :]
    parents = np.where(is_parent.any(axis=2), is_parent.argmax(axis=2), -1)
    in_order = np.sort((catenae << 32) + level.words[:, 0]) & 0xFFFFFFFF
    passages, domains = spread(text, in_order, level.bounds)
    seed_shares = counts / _seed_counts(text, items)

    by_word = np.stack([items, arrays.upos[typical], arrays.relations[typical], parents], axis=2)
    words_by_catena = _words(text, by_word[is_attracted], shares[is_attracted])
    by_catena = (starts, counts, passages, domains, *means.T, seed_shares)
    for words, start, count, *evidence in zip(
        words_by_catena, *(column[is_attracted].tolist() for column in by_catena), strict=True
    ):
        yield Catena(words, level.words[start : start + count], *evidence)


def _words(text: ParsedText, by_word: np.ndarray, shares: np.ndarray) -> Iterator[tuple[Word, ...]]:
    """Return each catena's words. For each word of each catena, `by_word` has its item, tag, relation and parent.

    A large text has millions of catenae, and many of their words are alike. So each distinct word is made only once.
    """
    rows = by_word.reshape(-1, 4)
    share_bits = shares.ravel().view(np.int64)
    firsts, numbers = number_distinct(_row_keys(np.column_stack([rows, share_bits])))
    distinct = (
        Word(text.items[item], item, text.upos.values[tag], text.relations.values[relation], parent, share)
        for (item, tag, relation, parent), share in zip(
            rows[firsts].tolist(), shares.take(firsts).tolist(), strict=True
        )
    )
    return map(tuple, np.fromiter(distinct, object)[numbers].reshape(shares.shape))
