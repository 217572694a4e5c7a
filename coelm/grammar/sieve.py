"""Picking the paragraphs that hold a query's fixed words, so that only those are tagged."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import ahocorasick

from coelm.grammar.characters import decompose

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_PLAIN = lru_cache(1 << 14)(decompose)


class Sieve:
    """Lets through every paragraph that has a word from each list, and a few that only have its letters."""

    def __init__(self, needed: Sequence[Sequence[str]]) -> None:
        lists: dict[str, int] = {}
        for number, words in enumerate(needed):
            for word in map(decompose, words):
                lists[word] = lists.get(word, 0) | 1 << number
        self._all, self._automaton = (1 << len(needed)) - 1, ahocorasick.Automaton()
        for word, bits in lists.items():
            self._automaton.add_word(word, bits)
        self._automaton.make_automaton()
        # Likely the rarest. A plain search for one word is many times faster than the automaton's.
        self._rarest = max((decompose(words[0]) for words in needed if len(words) == 1), key=len, default="")

    def paragraphs(self, text: str) -> Iterator[tuple[int, str]]:
        """Each after its offset."""
        if not self._all:
            yield 0, text
        elif self._passes(text):
            start = 0
            for paragraph in text.split("\n\n"):
                if self._passes(paragraph):
                    yield start, paragraph
                start += len(paragraph) + 2

    def _passes(self, text: str) -> bool:
        folded = (text if text.isascii() else _NOT_ASCII.sub(lambda run: _PLAIN(run[0]), text)).lower()
        found = 0
        for _, bits in self._automaton.iter(folded) if self._rarest in folded else ():
            found |= bits
            if found == self._all:
                return True
        return False
