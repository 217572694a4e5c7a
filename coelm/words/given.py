"""Builds the word table of sentences whose file gives their words, and perhaps their other columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from coelm.errors import CorpusError
from coelm.reading.documents import Document
from coelm.words.characters import fold
from coelm.words.table import Column, Needs, Tagged, Words


def given_table(batch: Sequence[Document], needs: Needs) -> Tagged:
    """Return the sentences' own columns, as far as they are needed. One that no sentence has is None."""
    words = Words.from_given_words([sentence.words for sentence in batch])
    words = replace(words, has_own_splitting=True, are_given=True, contractions=_contractions(batch))
    given = [word for sentence in batch for word in sentence.words]
    table = Tagged.of(words, [(word.upos, word.xpos) for word in given])
    if needs >= Needs.LEMMAS and any(map(_has_lemmas, batch)):
        table = replace(table, lemmas=Column.of(word.lemma for word in given))
    if needs >= Needs.TREES and any(map(_has_tree, batch)):
        for sentence in batch:
            check_tree(sentence)
        table = replace(table, heads=given_heads(batch), relations=Column.of(word.deprel for word in given))
    if needs >= Needs.FEATURES and any(word.feats != "_" for word in given):
        table = replace(table, features=Column.of(word.feats for word in given))
    return table


def given_heads(batch: Sequence[Document]) -> np.ndarray:
    """Return the index in the batch of each word's head, or -1 for a root or a head that is unknown."""
    lengths = np.array([len(sentence.words) for sentence in batch])
    sentence_starts = np.repeat(np.cumsum(lengths) - lengths, lengths)
    heads = np.array([word.head for sentence in batch for word in sentence.words])
    return np.where(heads > 0, heads - 1 + sentence_starts, -1).astype(np.int32)


def _contractions(batch: Sequence[Document]) -> dict[str, tuple[str, ...]]:
    """Return the words of each token that they don't spell, such as "de" and "le" for "du". All are folded."""
    contractions = {}
    for sentence in batch:
        starts = [word.start for word in sentence.words]
        if len(set(starts)) < len(starts):
            for (start, end), words in groupby(sentence.words, lambda word: (word.start, word.end)):
                forms = tuple(fold(word.form) for word in words)
                if len(forms) > 1:
                    contractions[fold(sentence.text[start:end])] = forms
    return contractions


def given_columns(sentence: Document) -> tuple[bool, bool]:
    """Return whether a sentence has lemmas, and whether it has a tree."""
    return _has_lemmas(sentence), _has_tree(sentence)


def _has_lemmas(sentence: Document) -> bool:
    return any(word.lemma != "_" for word in sentence.words)


def _has_tree(sentence: Document) -> bool:
    return any(word.head >= 0 for word in sentence.words)


def check_tree(sentence: Document) -> None:
    """Refuse a sentence in which a head is missing, or the heads lead in a circle."""
    heads = [0, *(word.head for word in sentence.words)]
    reaches_root = {0}
    for number in range(1, len(heads)):
        path = set()
        word = number
        while word not in reaches_root:
            path.add(word)
            word = heads[word]
            if word in path or not 0 <= word < len(heads):
                raise CorpusError(
                    f"{sentence.source}, sentence {sentence.id}: the heads of word {number} don't lead to a root. "
                    "Correct them, or pass --retag --parse."
                )
        reaches_root |= path
