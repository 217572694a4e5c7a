"""Makes contrasts: an instance against its foil, which is the same text with one small edit that breaks it.

An entry may list such edits. Otherwise a fixed word is replaced by another of its tag, which a trigram model finds
about as likely there. So neither a word's frequency, its length nor its neighbours should win the contrast.
"""

import random
import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from coelm.inventory.inventory import Inventory
from coelm.matching.hits import FilledSlot
from coelm.studies.instances import Instances, Passage
from coelm.studies.trigrams import sample_trigrams

_SHARE_OF_THE_CORPUS = 0.12
"""The foils have about this share of the corpus's words, which bounds the time that they add."""
_LEAST_ALLOWANCE = 20
"""Each construction may have this many contrasts, whatever they cost."""
_LONGEST_FOIL = 10
_COMMONEST = 200
_REPLACEMENTS = 20
"""Of a tag's commonest words, so many that are nearest in length may replace another."""
_RESTING = 4
"""A replacement sits out so many turns, so that no contrast rests on one pair of words."""
_CONTEXT = 60
_UP_TO_A_SPACE = re.compile(r"\S{0,30}")


class Contrast(NamedTuple):
    """A passage's text from `start` to `end`, against the text `foil` in its place."""

    construction: str
    instance: int
    """The instance's place among those of its construction."""
    passage: int
    start: int
    end: int
    foil: str
    words: int
    """The number of words in either version."""
    trigram: float
    """By how many nats the trigram baseline finds the real text likelier."""


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def draw_contrasts(
    instances: Instances, inventory: Inventory, fewest: int, most: int | None, seed: int
) -> list[Contrast]:
    """Return contrasts for random instances of each construction that has at least `fewest`, in the corpus's order.

    Each construction gets up to `most`. If that is None, it gets as many as the size of the corpus allows.
    """
    foiler = _Foiler(instances)
    drawn = []
    for label, own in instances.by_construction.items():
        if len(own) >= fewest:
            drawn.append(foiler.contrasts(label, inventory[label].description.foils, random.Random(f"{seed} {label}")))

    # The constructions take turns, so a frequent one gets more only when the rare ones have run out.
    contrasts: list[Contrast] = []
    words_left = _SHARE_OF_THE_CORPUS * len(instances.forms)
    turns = 0
    while drawn and (turns < most if most else turns < _LEAST_ALLOWANCE or words_left > 0):
        taken = [(source, contrast) for source in drawn if (contrast := next(source, None))]
        drawn = [source for source, _ in taken]
        contrasts += [contrast for _, contrast in taken]
        words_left -= sum(contrast.words for _, contrast in taken)
        turns += 1
    return sorted(contrasts, key=lambda contrast: (contrast.passage, contrast.start))


class _Foiler:
    """Makes the foils of a corpus's instances."""

    def __init__(self, corpus: Instances) -> None:
        self._corpus = corpus
        self._words_of_tag = cache(self._commonest_words)

    def contrasts(self, label: str, foils: Sequence[str], rng: random.Random) -> Iterator[Contrast]:
        """Yield a contrast for each of a construction's instances that has a foil, in a random order."""
        instances = self._corpus.by_construction[label]
        resting: deque[str] = deque(maxlen=_RESTING)
        for number in rng.sample(range(len(instances)), len(instances)):
            slots = instances[number]
            place = self._corpus.passage_of(slots[0].words[0])
            passage, origin = self._corpus.passages[place], self._corpus.first_words.item(place)
            first, last = min(slot.words[0] for slot in slots) - origin, max(slot.words[1] for slot in slots) - origin
            if foils:
                edits = list(
                    _listed_edits(foils, passage.text, passage.starts.item(first), passage.ends.item(last - 1))
                )
            else:
                edits = list(self._replacements(slots, passage, origin, last, resting, rng))
            if edits:
                yield Contrast(label, number, place, *_versions(passage, rng.choice(edits), last))

    def _replacements(
        self,
        slots: Sequence[FilledSlot],
        passage: Passage,
        origin: int,
        last: int,
        resting: deque[str],
        rng: random.Random,
    ) -> Iterator[_Edit]:
        """Yield an edit of the last fixed word for which there is one. The words before it say what it must be."""
        fixed = sorted({word for slot in slots if slot.fixed for word in range(*slot.words)}, reverse=True)
        for word in fixed:
            start, end = passage.starts.item(word - origin), passage.ends.item(word - origin)
            real = passage.text[start:end]
            stands_alone = not (passage.text[start - 1 : start].isalnum() or passage.text[end : end + 1].isalpha())
            others = [other for other in self._words_of_tag(self._corpus.tags.item(word)) if other != real.lower()]
            others = sorted(others, key=lambda other: abs(len(other) - len(real)))[:_REPLACEMENTS]
            if real.isalpha() and stands_alone and others:
                edits = [_Edit(start, end, _cased_as(real, other)) for other in others]
                leads = np.array([_versions(passage, edit, last)[-1] for edit in edits])
                # The nearest word on one side, drawn at random, leaves the trigram model at chance.
                is_on_side = leads * rng.choice((1, -1)) >= 0
                chosen = np.lexsort((abs(leads), ~is_on_side, np.isin(others, list(resting))))[0]
                resting.append(others[chosen])
                yield edits[chosen]
                return

    def _commonest_words(self, tag: int) -> list[str]:
        """Return the corpus's commonest words of a tag, in lower case."""
        corpus = self._corpus
        words = np.flatnonzero(corpus.tags == tag)
        _, firsts, counts = np.unique(corpus.forms[words], return_index=True, return_counts=True)
        texts = []
        for word in words[firsts[np.argsort(-counts, kind="stable")[:_COMMONEST]]].tolist():
            place = corpus.passage_of(word)
            passage, own = corpus.passages[place], word - corpus.first_words.item(place)
            texts.append(passage.text[passage.starts[own] : passage.ends[own]].lower())
        return [text for text in texts if text.isalpha()]


def _listed_edits(foils: Sequence[str], text: str, start: int, end: int) -> Iterator[_Edit]:
    """Yield what each foil, such as "as > than" or "my|our > their", does to its last place in a stretch of text."""
    for foil in foils:
        old, new = (part.strip() for part in foil.split(">"))
        choices = "|".join(re.escape(each.strip()).replace("\\ ", r"\s+") for each in old.split("|"))
        places = re.compile(rf"(?:(?<![\w'’-])|(?=\W))(?:{choices})(?![\w'’-])", re.IGNORECASE)
        found = [each for each in places.finditer(text, start, end + 1) if each.end() <= end]
        if found:
            yield _Edit(*found[-1].span(), _cased_as(found[-1][0], new))


def _cased_as(real: str, other: str) -> str:
    return other[0].upper() + other[1:] if real[0].isupper() and real != "I" else other


def _versions(passage: Passage, edit: _Edit, last: int) -> tuple[int, int, str, int, float]:
    """Return a contrast's `start`, `end`, `foil`, `words` and `trigram`, for an instance that ends before word `last`.

    It goes on through the word after the instance, since the harm may show only there.
    """
    text = passage.text
    first = int(passage.ends.searchsorted(edit.start, "right"))
    last = min(last, first + _LONGEST_FOIL, passage.sentence_around(first)[1] - 1)
    end = _UP_TO_A_SPACE.match(text, max(edit.end, passage.ends.item(last))).end()  # type: ignore[union-attr]
    foil = edit.text + text[edit.end : end]
    trigrams, before = sample_trigrams(), text[max(0, edit.start - _CONTEXT) : edit.start]
    lead = trigrams.log_probability(before, text[edit.start : end]) - trigrams.log_probability(before, foil)
    return edit.start, end, foil, last - first + 1, round(lead, 9)
