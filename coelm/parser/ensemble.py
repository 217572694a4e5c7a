"""Combines several taggers by letting them vote on each word (CoELM, Appendix D.2)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coelm.parser.protocol import Tagger
from coelm.words.table import Needs, Tagged, Words


class Ensemble:
    """A `Tagger` that takes a vote among several. The first of them splits the text into words, and wins a tie."""

    def __init__(self, taggers: Sequence[Tagger]) -> None:
        self.taggers = taggers
        self.xpos = frozenset(xpos for tagger in taggers for xpos in tagger.xpos)

    def split(self, texts: Sequence[str]) -> Words:
        return self.taggers[0].split(texts)

    def parse(self, words: Words, needs: Needs) -> Tagged:
        """Return the tags of the vote, with the lemmas and the trees of the first tagger that gives them."""
        first, *others = self.taggers
        texts = [words.text[start : end - 1] for start, end in pairwise([*words.origins, len(words.text) + 1])]
        opinions = [tagger.parse(words if words.are_given else tagger.split(texts), Needs.TAGS) for tagger in others]
        voted = vote([first.parse(words, Needs.TAGS), *opinions])
        for tagger in self.taggers if needs else ():
            parsed = tagger.parse(words, needs)
            if parsed.lemmas or parsed.relations:
                return replace(parsed, tags=voted.tags, tagset=voted.tagset)
        return voted


def vote(taggings: Sequence[Tagged]) -> Tagged:
    """Return the words of the first tagging, each with the tags that most of the taggings of the same text gave it.

    A tagger that split a word differently abstains on it, because its tag describes another word.
    """
    words = taggings[0].words
    stride = len(words.text) + 1
    spans = _span_ids(words, stride)
    votes_by_word: list[list[tuple[str, str]]] = [[] for _ in range(len(words))]
    for tagging in taggings:
        _, our_indices, their_indices = np.intersect1d(spans, _span_ids(tagging.words, stride), return_indices=True)
        for word, tag in zip(our_indices.tolist(), tagging.tags[their_indices].tolist(), strict=True):
            votes_by_word[word].append(tagging.tagset[tag])
    return Tagged.of(words, [_winner(votes) for votes in votes_by_word])


def _span_ids(words: Words, stride: int) -> np.ndarray:
    """Return one number for each word that encodes both its start and its end. `stride` must exceed every end."""
    return words.starts * stride + words.ends


def _winner(votes: list[tuple[str, str]]) -> tuple[str, str]:
    """Return the commonest UPOS among (UPOS, XPOS) votes, and the commonest XPOS among the votes for that UPOS."""
    best_upos, _ = Counter(upos for upos, _ in votes).most_common(1)[0]
    best_xpos, _ = Counter(xpos for upos, xpos in votes if upos == best_upos).most_common(1)[0]
    return best_upos, best_xpos
