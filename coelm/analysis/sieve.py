"""Picking the paragraphs that hold a query's fixed words, so that only those are tagged."""

from collections.abc import Iterator, Sequence

import ahocorasick

from coelm.parsing.characters import code_points, decompose


class ParagraphFilter:
    """Lets through every paragraph that has a word from each list, and a few that only have its letters."""

    def __init__(self, needed: Sequence[Sequence[str]]) -> None:
        needed = [words for words in needed if min(map(len, words)) > 2]  # every paragraph has the letters of "as"
        lists: dict[str, int] = {}
        for number, words in enumerate(needed):
            for word in map(decompose, words):
                lists[word] = lists.get(word, 0) | 1 << number
        self._all, self._automaton = (1 << len(needed)) - 1, ahocorasick.Automaton()
        for word, bits in lists.items():
            self._automaton.add_word(word, bits)
        self._automaton.make_automaton()
        self._letters = set("".join(lists))
        self._plain: dict[int, str | None] = {}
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
        folded, found = self._fold(text), 0
        for _, bits in self._automaton.iter(folded) if self._rarest in folded else ():
            found |= bits
            if found == self._all:
                return True
        return False

    def _fold(self, text: str) -> str:
        """As far as it matters to our words. The few characters that need more than `lower` are replaced one by one."""
        codes = code_points("" if text.isascii() else text)
        for code in set(codes[codes > 127].tolist()):
            if code not in self._plain:
                plain = decompose(chr(code))
                self._plain[code] = plain if not plain or self._letters.intersection(plain) else None
            if (known := self._plain[code]) is not None:
                text = text.replace(chr(code), known)
        return text.lower()
