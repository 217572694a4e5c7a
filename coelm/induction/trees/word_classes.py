"""Learns classes of words, such as the units of time, from the places that words take in the tree."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from coelm.induction.trees.text import ParsedText

_CLASSIFIED_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_LEAST_COUNT = 20
_MOST_WORDS = 4000
"""So many of the commonest words of each part of speech are given a class."""
_DIMENSIONS = 60
_WORDS_IN_A_CLASS = 60
_FEWEST_CLASSES = 20
_MEMBERS_IN_A_NAME = 3
_LEAST_SHARE = 0.6
"""A slot keeps to a class if this share of its uses have a member, and no one member has half of those."""
_FEWEST_MEMBERS_SEEN = 6


class WordClass(NamedTuple):
    name: str
    """Its commonest members, as in "year-day-month"."""
    lemmas: tuple[str, ...]


class WordClasses:
    """The classes of a text's nouns, verbs, adjectives and adverbs. A word is a lemma with a part of speech."""

    def __init__(self, text: ParsedText, seed: int) -> None:
        self._text = text
        self.classes: list[WordClass] = []
        self._numbers = np.full((len(text.upos.values), len(text.lemmas.values)), -1, np.int32)
        is_spelt = np.array([lemma.isalpha() for lemma in text.lemmas.values])
        for tag, name in enumerate(text.upos.values):
            if name not in _CLASSIFIED_TAGS:
                continue
            counts = np.bincount(text.lemmas.indices[text.upos.indices == tag], minlength=len(is_spelt)) * is_spelt
            lemmas = np.argsort(-counts, kind="stable")[: min(_MOST_WORDS, (counts >= _LEAST_COUNT).sum())]
            if len(lemmas) > _DIMENSIONS:
                self._add_classes(tag, lemmas, _clusters(_contexts(text, tag, lemmas), seed))

    def _add_classes(self, tag: int, lemmas: np.ndarray, clusters: np.ndarray) -> None:
        for cluster in np.unique(clusters):
            members = lemmas[clusters == cluster]
            words = tuple(self._text.lemmas.values[member] for member in members)
            name = "-".join(words[:_MEMBERS_IN_A_NAME])
            if len(words) >= _FEWEST_MEMBERS_SEEN and all(name != other.name for other in self.classes):
                self._numbers[tag, members] = len(self.classes)
                self.classes.append(WordClass(name, words))

    def kept_to_by(self, words: np.ndarray) -> WordClass | None:
        """Return the class that a slot's fillers keep to, if there is one. They are given as places in the text."""
        lemmas = self._text.lemmas.indices[words]
        numbers = self._numbers[self._text.upos.indices[words], lemmas]
        ((number, count),) = Counter(numbers.tolist()).most_common(1)
        if number < 0 or count < max(_LEAST_SHARE * len(words), _LEAST_COUNT):
            return None
        _, member_counts = np.unique(lemmas[numbers == number], return_counts=True)
        is_varied = len(member_counts) >= _FEWEST_MEMBERS_SEEN and member_counts.max() <= count / 2
        return self.classes[number] if is_varied else None


def _contexts(text: ParsedText, tag: int, lemmas: np.ndarray) -> csr_array:
    """Return how often each of the lemmas has each context: a relation with the lemma of a head or of a dependent."""
    rows = np.full(len(text.lemmas.values), -1, np.int32)
    rows[lemmas] = np.arange(len(lemmas))
    word_rows = np.where(text.upos.indices == tag, rows[text.lemmas.indices], np.int32(-1))
    is_attached = (text.heads >= 0) & ~text.related("punct")
    as_dependents = np.flatnonzero(is_attached & (word_rows >= 0))
    of_heads = np.flatnonzero(is_attached & (word_rows[text.heads] >= 0))
    own_rows = np.concatenate([word_rows[as_dependents], word_rows[text.heads[of_heads]]])
    others = text.lemmas.indices[np.concatenate([text.heads[as_dependents], of_heads])].astype(np.int64)
    relations = 2 * text.relations.indices[np.concatenate([as_dependents, of_heads])].astype(np.int64)
    relations[: len(as_dependents)] += 1
    _, columns, totals = np.unique(relations * len(rows) + others, return_inverse=True, return_counts=True)
    counts = csr_array((np.ones(len(columns), np.float32), (own_rows, columns)), (len(lemmas), len(totals)))
    return counts[:, np.flatnonzero(totals >= _LEAST_COUNT)]


def _clusters(counts: csr_array, seed: int) -> np.ndarray:
    """Return a cluster for each row, by k-means on the main axes of its positive pointwise mutual information."""
    if min(counts.shape) <= _DIMENSIONS:
        return np.arange(counts.shape[0])
    pairs = counts.tocoo()
    context_weights = counts.sum(axis=0) ** 0.75  # As in word2vec, this keeps rare contexts from counting too much.
    expected = counts.sum(axis=1)[pairs.row] * context_weights[pairs.col] / context_weights.sum()
    information = csr_array((np.log(pairs.data / expected).clip(0), pairs.coords), counts.shape, np.float64)
    rng = np.random.default_rng(seed)
    axes, strengths, _ = svds(information, _DIMENSIONS, v0=rng.random(min(counts.shape)))
    vectors = axes * np.sqrt(strengths)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return kmeans2(
        vectors,
        max(len(vectors) // _WORDS_IN_A_CLASS, min(_FEWEST_CLASSES, len(vectors) // 10)),
        iter=30,
        minit="++",
        seed=rng,
    )[1]
