"""A model that knows only which words follow which two. What it gets right shows no knowledge of a construction."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from coelm.reading.sources import Source
from coelm.storage import RESOURCES
from coelm.words.characters import fold

_TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")
_START = (".", ".")
"""A text begins as a sentence does that follows another."""
_DISCOUNT = 0.75


class Trigrams:
    """Learns from texts, with absolute discounting that interpolates trigrams, bigrams and single words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()
        for text in texts:
            words = [*_START, *_tokens(text)]
            for runs in (((word,) for word in words[2:]), pairwise(words[1:]), _triples(words)):
                self._counts.update(runs)
        self._totals: Counter[tuple[str, ...]] = Counter()
        for run, count in self._counts.items():
            self._totals[run[:-1]] += count
        self._followers = Counter(run[:-1] for run in self._counts)

    def log_probability(self, before: str, text: str) -> float:
        """Return the natural logarithm of the probability of a text after another."""
        words = [*[*_START, *_tokens(before)][-2:], *_tokens(text)]
        return sum(math.log(self._probability(run)) for run in _triples(words))

    def _probability(self, run: tuple[str, ...]) -> float:
        """Return the probability of a run's last word after its others."""
        shorter = self._probability(run[1:]) if len(run) > 1 else 1 / (self._followers[()] + 1)
        total = self._totals[run[:-1]]
        if not total:
            return shorter
        return (max(self._counts[run] - _DISCOUNT, 0) + _DISCOUNT * self._followers[run[:-1]] * shorter) / total


@cache
def sample_trigrams() -> Trigrams:
    """Return the baseline of every report, which has read the sample corpus."""
    return Trigrams(document.text for document in Source(RESOURCES / "sample"))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold(text))


def _triples(words: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], strict=False)
