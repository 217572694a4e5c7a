"""Splits a pattern's words as a corpus does that has words of its own, such as a treebank of French.

A pattern is read by the rules for English, which make three words of "peut-être" and one of "du". Where the corpus
splits such a text in another way, that way is matched too.
"""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from coelm.patterns.conditions import Combined, Has
from coelm.patterns.pattern import Choice, Node, Pattern, Repeat, Step
from coelm.patterns.slots import Level, Slot
from coelm.words.characters import word_key
from coelm.words.table import Words

_MOST_SPELLINGS = 8
_LONGEST_TEXT = 40


def may_be_split_otherwise(slots: Sequence[Slot], contractions: Container[str]) -> bool:
    """Return whether a corpus with words of its own, and these contractions, might split some slot in another way."""
    words = (slot.value for slot in slots if slot.level == Level.WORD)
    return any(word in contractions or not word.isalnum() or _has_no_spaces(word[0]) for word in words)


class Respeller:
    """Knows the words and the contractions of one batch."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._spellings: dict[str, list[tuple[str, ...]]] = {}

    def may_differ(self, slots: Sequence[Slot]) -> bool:
        """Return whether the corpus might split some of these slots' words in another way. This test is quick."""
        return may_be_split_otherwise(slots, self._words.contractions)

    def respelt(self, pattern: Pattern) -> Pattern:
        """Return the pattern with a choice wherever the corpus has other words for its text, or else as it is."""
        sequence = self._respelt(pattern.sequence)
        return pattern if sequence == pattern.sequence else replace(pattern, sequence=sequence, run=())

    def _respelt(self, sequence: tuple[Node, ...]) -> tuple[Node, ...]:
        nodes: list[Node] = []
        for run in _runs(sequence):
            node = run[0]
            if isinstance(node, Repeat):
                nodes.append(replace(node, body=self._respelt(node.body)))
            elif isinstance(node, Choice):
                nodes.append(Choice(tuple(map(self._respelt, node.options))))
            elif isinstance(node, Step):
                nodes += self._with_other_spellings(run, node)
            else:
                nodes.append(node)
        return tuple(nodes)

    def _with_other_spellings(self, run: tuple[Node, ...], first: Step) -> tuple[Node, ...]:
        """Return a run of fixed words, or a choice among single ones, with the corpus's other spellings as options."""
        is_choice = isinstance(first.condition, Combined) and first.condition.how == "any"
        written: list[tuple[str, ...]]
        if is_choice:
            written = [(leaf.value,) for leaf in first.condition.leaves() if leaf.column == "word" and leaf.is_fixed]
        else:
            written = [tuple(map(_fixed_word, run))] if _fixed_word(first) else []
        options = [
            tuple(
                replace(Step.of(Slot(Level.WORD, word), first.place, part), name=first.name)
                for part, word in enumerate(spelling)
            )
            for words in written
            for spelling in self._spellings_of("".join(words))
            if spelling != words
        ]
        return (Choice((run, *options)),) if options else run

    def _spellings_of(self, text: str) -> list[tuple[str, ...]]:
        """Return some of the ways to spell a text with the batch's words. None splits a Latin word between letters."""
        if not text:
            return [()]
        if text not in self._spellings:
            found = (
                (*words, *rest)
                for cut in range(min(len(text), _LONGEST_TEXT), 0, -1)
                if cut == len(text) or _may_be_apart(text[cut - 1], text[cut])
                for words in self._readings(text[:cut])
                for rest in self._spellings_of(text[cut:])
            )
            self._spellings[text] = list(islice(found, _MOST_SPELLINGS)) if len(text) <= _LONGEST_TEXT else []
        return self._spellings[text]

    def _readings(self, token: str) -> Iterator[tuple[str, ...]]:
        if word_key(token) in self._keys:
            yield (token,)
        if token in self._words.contractions:
            yield self._words.contractions[token]

    @cached_property
    def _keys(self) -> set[int]:
        return set(self._words.keys.tolist())


def _runs(sequence: tuple[Node, ...]) -> list[tuple[Node, ...]]:
    """Group the fixed words that may have been written without a space between them. Any other node stands alone."""
    runs: list[tuple[Node, ...]] = []
    previous = ""
    for node in sequence:
        word = _fixed_word(node)
        if previous and word and not (previous[-1].isalnum() and word[0].isalnum()):
            runs[-1] += (node,)
        else:
            runs.append((node,))
        previous = word
    return runs


def _fixed_word(node: Node) -> str:
    """Return the word that a node asks for, or "" if it is any other kind of node."""
    if isinstance(node, Step) and isinstance(node.condition, Has) and node.is_fixed and node.condition.column == "word":
        return node.condition.value
    return ""


def _may_be_apart(before: str, after: str) -> bool:
    return not (before.isalnum() and after.isalnum()) or _has_no_spaces(after)


def _has_no_spaces(character: str) -> bool:
    """Return whether a character is of a script without case, many of which don't put spaces between words."""
    return unicodedata.category(character) == "Lo"
