"""Holds all the parsed text as arrays with an entry for each word."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coelm.compiled import kernel
from coelm.inventory.fixed_lemmas import POSSESSIVE
from coelm.matching.phrases import indirect_objects
from coelm.words.characters import fold
from coelm.words.table import Column, Tagged

ALONE, BEFORE_NOMINAL, BEFORE_CLAUSE = range(3)
"""An adposition or a subordinator is a different item in each of these uses. Any other word stands alone."""
_PLAIN_TAG = re.compile(r"[A-Z]{2,}\$?")
"""Some treebanks have long codes as fine tags, which would make a pattern unreadable. Those are not used."""
_GRADED_TAGS = ("JJR", "JJS", "RBR")
_OPEN_CLASSES = ("ADJ", "ADV", "NOUN", "VERB")
NOUN_MODIFIERS = ("det", "amod", "nummod", "compound", "nmod:poss")


class Item(NamedTuple):
    """What one word of a catena must be: a form of a lemma, or if `is_open` any word with a tag."""

    text: str
    use: int = ALONE
    is_open: bool = False


class Arrays(NamedTuple):
    """What the kernels read. Words are numbered through all the domains, and -1 stands for none."""

    items: np.ndarray
    """Each word's item, or -1 if it can't be fixed. Items are numbered from the commonest on."""
    open_items: np.ndarray
    """The open items that can stand for each word: in general, and where an auxiliary leads to it."""
    heads: np.ndarray
    parents: np.ndarray
    """Each word's head in the tree in which adpositions, subordinators and conjunctions head their phrases."""
    first_children: np.ndarray
    next_siblings: np.ndarray
    sentences: np.ndarray
    upos: np.ndarray
    relations: np.ndarray
    forms: np.ndarray
    is_auxiliary: np.ndarray
    """Whether a word is an auxiliary that belongs to a main verb."""
    modifies: np.ndarray
    """It is 1 for a determiner, an adjective or the like of a noun, 2 for a phrase that follows up a noun, else 0."""


class _Numbering:
    """Joins the columns of many batches into one."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._parts: list[np.ndarray] = []

    def add(self, indices: np.ndarray, values: Iterable[str]) -> None:
        numbers = [self._numbers.setdefault(value, len(self._numbers)) for value in values]
        self._parts.append(np.array(numbers, np.int32)[indices])

    def column(self) -> Column:
        indices = np.concatenate(self._parts, dtype=np.min_scalar_type(-len(self._numbers) - 1), casting="unsafe")
        self._parts.clear()
        return Column(indices, list(self._numbers))


class ParsedText:
    """The words of all domains, with their lemmas, tags and trees."""

    def __init__(self, domains: Iterable[Iterable[Tagged]], compares_domains: bool = True) -> None:
        columns = forms, lemmas, upos, xpos, relations = [_Numbering() for _ in range(5)]
        heads, sentence_lengths, self.domain_starts = [], [], [0]
        size = 0
        for batches in domains:
            for batch in batches:
                assert batch.lemmas and batch.relations and batch.heads is not None
                forms.add(batch.words.folded_forms.indices, batch.words.folded_forms.values)
                lemmas.add(batch.lemmas.indices, map(fold, batch.lemmas.values))
                upos.add(*_parts_of_speech(batch))
                xpos.add(batch.tags, (tag if _PLAIN_TAG.fullmatch(tag) else "_" for _, tag in batch.tagset))
                values = batch.relations.values
                relations.add(
                    np.where(indirect_objects(batch), len(values), batch.relations.indices), [*values, "iobj"]
                )
                heads.append(np.where(batch.heads < 0, -1, batch.heads + size).astype(np.int32))
                sentence_lengths.append(np.diff(batch.words.sentences))
                size += len(batch.words)
            self.domain_starts.append(size)
        self.size = size
        self.compared_domains = len(self.domain_starts) - 1 if compares_domains else 1
        """The number of domains that a construction's spread is judged against."""
        self.passage_words = int(np.clip(size // 1000, 20, 1000))
        """A construction's spread is counted in passages of this length, since a corpus may be one long document."""
        self.forms, self.lemmas, self.upos, self.xpos, self.relations = (column.column() for column in columns)
        self.heads = np.concatenate(heads)
        lengths = np.concatenate(sentence_lengths)
        self.sentences = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        self.leads_phrase = self.related("case", "mark", "cc") & (self.heads > np.arange(size, dtype=np.int32))
        """Whether a word is an adposition, a subordinator or a conjunction before the word that it belongs to."""
        self._number_items()

    def related(self, *names: str) -> np.ndarray:
        """Return a boolean for each word, which says whether it has one of these relations, or a subtype of one."""
        return self.relations.where(lambda relation: relation in names or relation.partition(":")[0] in names)

    def has_dependent(self, *names: str) -> np.ndarray:
        """Return a boolean for each word, which says whether another depends on it by one of these relations."""
        return self.dependents(*names) >= 0

    def dependents(self, *names: str) -> np.ndarray:
        """Return each word's last dependent by one of these relations, or -1 if it has none."""
        words = np.flatnonzero(self.related(*names))
        found = np.full(self.size + 1, -1, np.int32)
        found[self.heads[words]] = words
        return found[:-1]

    def _number_items(self) -> None:
        """Set `items`, which lists the items, `item_counts`, and `_word_items`, which has each word's."""
        lemmas = [*self.lemmas.values, POSSESSIVE]
        codes = np.where(self.xpos.where("PRP$".__eq__), len(lemmas) - 1, self.lemmas.indices.astype(np.int32))
        is_word = np.array([lemma.isalpha() or lemma == POSSESSIVE for lemma in lemmas])[codes]
        is_word &= self.upos.where(lambda tag: tag not in ("PROPN", "PUNCT", "SYM"))
        codes = 3 * codes + BEFORE_NOMINAL * (self.leads_phrase & self.related("case"))
        codes += BEFORE_CLAUSE * (self.leads_phrase & self.related("mark"))
        counts = np.bincount(codes[is_word], minlength=3 * len(lemmas))
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ranks = np.full(len(counts), -1, np.int32)
        ranks[ranked] = np.arange(len(ranked))
        self._word_items = np.where(is_word, ranks[codes], np.int32(-1))
        self.items = [Item(lemmas[code // 3], code % 3) for code in ranked.tolist()]
        self.items += [Item(tag, is_open=True) for tag in (*self.upos.values, *self.xpos.values)]
        self.item_counts = counts[ranked]

    def domains_of(self, words: np.ndarray) -> np.ndarray:
        """Return the number of the domain that each of some words is in."""
        return np.searchsorted(self.domain_starts, words, "right") - 1

    @cached_property
    def arrays(self) -> Arrays:
        first_open = len(self.item_counts)
        by_upos = first_open + self.upos.indices.astype(np.int32)
        by_xpos = first_open + len(self.upos.values) + self.xpos.indices.astype(np.int32)
        by_upos[~self.upos.where(_OPEN_CLASSES.__contains__)] = -1
        general = np.where(self.xpos.where(_GRADED_TAGS.__contains__), by_xpos, by_upos)
        after_auxiliary = np.where(self.xpos.where("_".__eq__), by_upos, by_xpos)
        parents, first_children, next_siblings = _raise_function_words(self.heads, self.leads_phrase)
        modifies = self.related(*NOUN_MODIFIERS).astype(np.int8)
        modifies[self.leads_phrase & self.related("nmod", "acl")[self.heads]] = 2
        return Arrays(
            self._word_items,
            np.column_stack([general, after_auxiliary]),
            self.heads,
            parents,
            first_children,
            next_siblings,
            self.sentences,
            self.upos.indices.astype(np.int8),
            self.relations.indices.astype(np.int16),
            self.forms.indices.astype(np.int32),
            self.related("aux"),
            modifies,
        )

    @cached_property
    def rates_below(self) -> dict[str, np.ndarray]:
        """For each part of speech, how many children of each item one of its words has on average.

        This is the estimator: what a word attracts is measured against what words of its kind take anyway.
        """
        items, parents = self._word_items, self.arrays.parents
        is_counted = (items >= 0) & (parents >= 0)
        parent_tags = self.upos.indices[parents[is_counted]]
        children = items[is_counted]
        tag_counts = np.bincount(self.upos.indices, minlength=len(self.upos.values))
        return {
            tag: (np.bincount(children[parent_tags == number], minlength=len(self.item_counts)) + 1)
            / (tag_counts[number] + 1)
            for number, tag in enumerate(self.upos.values)
        }

    @cached_property
    def extents(self) -> tuple[np.ndarray, np.ndarray]:
        """The first word of each word's subtree, and its last."""
        return _subtree_extents(self.heads, self.related("punct"))


def _parts_of_speech(batch: Tagged) -> tuple[np.ndarray, list[str]]:
    """Return each word's index in a list of tags. A tagger takes a strange noun for a name even without a capital."""
    tags = [*(tag for tag, _ in batch.tagset), "NOUN"]
    indices = batch.tags.astype(np.int32)
    names = np.flatnonzero(np.array([tag == "PROPN" for tag in tags])[indices])
    text = batch.words.text
    is_lower = np.array([text[start : start + 1].islower() for start in batch.words.starts[names].tolist()], bool)
    indices[names[is_lower]] = len(tags) - 1
    return indices, tags


@kernel
def _raise_function_words(heads: np.ndarray, leads_phrase: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each word's parent, first child and next sibling, once the marked words stand above their heads.

    In Universal Dependencies a preposition hangs on its noun, so "deal with" and "in front of" are not connected.
    """
    parents = heads.copy()
    for word in range(len(heads)):
        if leads_phrase[word] and not leads_phrase[heads[word]]:
            parents[word] = parents[heads[word]]
            parents[heads[word]] = word
    first_children = np.full(len(heads), -1, np.int32)
    next_siblings = np.full(len(heads), -1, np.int32)
    for word in range(len(heads) - 1, -1, -1):
        if parents[word] >= 0:
            next_siblings[word] = first_children[parents[word]]
            first_children[parents[word]] = word
    return parents, first_children, next_siblings


@kernel
def _subtree_extents(heads: np.ndarray, is_punctuation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    firsts = np.arange(len(heads)).astype(np.int32)
    lasts = firsts.copy()
    for word in range(len(heads)):
        above = -1 if is_punctuation[word] else heads[word]
        for _ in range(8):  # A deeper phrase is too long to stand in a gap.
            if above < 0:
                break
            firsts[above] = min(firsts[above], word)
            lasts[above] = max(lasts[above], word)
            above = heads[above]
    return firsts, lasts
