"""Several taggers that vote (CoELM, Appendix D.2)."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from coelm.parsing.words import Tagged, Words


class Tagger(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def xpos(self) -> frozenset[str]:
        """The XPOS tags that it can give."""

    def tag_texts(self, texts: Sequence[str]) -> Tagged:
        """Split texts into words and sentences, and tag them."""

    def tag(self, words: Words) -> Tagged:
        """Tag words that are already split."""


class Ensemble:
    """The first tagger gives the words, and wins a tie."""

    def __init__(self, taggers: Sequence[Tagger]) -> None:
        self.taggers = taggers
        self.name = ",".join(tagger.name for tagger in taggers)
        self.xpos = frozenset[str]().union(*(tagger.xpos for tagger in taggers))

    def tag_texts(self, texts: Sequence[str]) -> Tagged:
        return vote([tagger.tag_texts(texts) for tagger in self.taggers])

    def tag(self, words: Words) -> Tagged:
        return vote([tagger.tag(words) for tagger in self.taggers])


def vote(opinions: Sequence[Tagged]) -> Tagged:
    """The commonest UPOS of each word, and the commonest XPOS among those who chose that UPOS.

    A tagger that split a word differently abstains on it, as its tag describes another word.
    """
    words = opinions[0].words
    ballots: list[list[tuple[str, str]]] = [[] for _ in range(len(words))]
    for opinion in opinions:
        spans = [w.starts * (len(words.text) + 1) + w.ends for w in (words, opinion.words)]
        _, ours, theirs = np.intersect1d(*spans, return_indices=True)
        for word, tag in zip(ours.tolist(), opinion.tags[theirs].tolist(), strict=True):
            ballots[word].append(opinion.tagset[tag])
    return Tagged.of(words, [_winner(ballot) for ballot in ballots])


def _winner(ballot: list[tuple[str, str]]) -> tuple[str, str]:
    upos = Counter(upos for upos, _ in ballot).most_common(1)[0][0]
    return Counter(pair for pair in ballot if pair[0] == upos).most_common(1)[0][0]
