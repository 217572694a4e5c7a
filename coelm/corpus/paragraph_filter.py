"""Picks the paragraphs that hold a pattern's fixed words, so that a search needs to tag only those."""

from collections.abc import Iterator, Sequence

import ahocorasick

from coelm.words.characters import code_points, decompose
from coelm.words.layout import as_read

_PARAGRAPH_BREAK = "\n\n"
_SHORTEST_USEFUL_WORD = 3
"""A shorter word would filter out nothing. Nearly every paragraph has the letters of "as", for example."""
_LAST_ASCII = 127


class ParagraphFilter:
    """Lets through every paragraph that has a word from each of the `needed` lists.

    It looks for substrings, so it also lets through a few paragraphs that have such a word only inside a longer one.
    """

    def __init__(self, needed: Sequence[Sequence[str]], language: str = "en") -> None:
        self._language = language
        # Each list has one bit, and a word has the bits of all the lists that it is in.
        bits_by_word: dict[str, int] = {}
        for number, words in enumerate(needed):
            for word in map(decompose, words):
                bits_by_word[word] = bits_by_word.get(word, 0) | (1 << number)
        self._all_bits = (1 << len(needed)) - 1

        self._automaton = ahocorasick.Automaton()
        for word, bits in bits_by_word.items():
            self._automaton.add_word(word, bits)
        self._automaton.make_automaton()

        # The longest word without an alternative is likely the rarest. It is looked for first, because a plain search
        # for one word is many times faster than the automaton's.
        without_alternative = [decompose(words[0]) for words in needed if len(words) == 1]
        self._rarest_word = max(without_alternative, key=len, default="")

        self._needed_letters = set("".join(bits_by_word))
        self._replacements: dict[int, str | None] = {}
        """The folded form of each code point outside ASCII that was seen, or None if it need not be replaced."""

    @staticmethod
    def useful(needed: list[list[str]]) -> list[list[str]]:
        """Return those of the lists that are worth filtering by."""
        return [words for words in needed if min(map(len, words)) >= _SHORTEST_USEFUL_WORD]

    def paragraphs(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield (offset, paragraph) for each paragraph of the text that holds the needed words."""
        if self._has_needed_words(text):
            offset = 0
            for paragraph in text.split(_PARAGRAPH_BREAK):
                if self._has_needed_words(paragraph):
                    yield offset, paragraph
                offset += len(paragraph) + len(_PARAGRAPH_BREAK)

    def _has_needed_words(self, text: str) -> bool:
        folded = self._fold(as_read(text, self._language))
        if self._rarest_word not in folded:
            return False
        seen_bits = 0
        for _, bits in self._automaton.iter(folded):
            seen_bits |= bits
            if seen_bits == self._all_bits:
                return True
        return False

    def _fold(self, text: str) -> str:
        """Return the text in the form in which words are compared, as far as that matters to the needed words.

        `decompose` would be slow on a whole text. So the few characters that need more than `lower` are replaced one
        by one: those that fold to nothing, and those whose folded form has a letter of a needed word.
        """
        if text.isascii():
            return text.lower()
        codes = code_points(text)
        for code in set(codes[codes > _LAST_ASCII].tolist()):
            if code not in self._replacements:
                folded = decompose(chr(code))
                matters = not folded or not self._needed_letters.isdisjoint(folded)
                self._replacements[code] = folded if matters else None
            replacement = self._replacements[code]
            if replacement is not None:
                text = text.replace(chr(code), replacement)
        return text.lower()
