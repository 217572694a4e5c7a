"""Patterns for searching, which also take `*`, `a|an`, optional slots (`ADJ?`) and gaps (`...`, `...{1,3}`)."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coelm.errors import PatternError
from coelm.grammar.patterns import MOST_SLOTS, Level, Pattern, Slot
from coelm.parsing.characters import word_key
from coelm.parsing.tagset import PENN
from coelm.parsing.words import Tagged

DEFAULT_GAP, LONGEST_MATCH = 10, 100
_GAP = re.compile(r"(?:\.\.\.|…)|(?:\.\.\.|…|\*)\{(?:(\d{0,4}),)?(\d{1,4})\}")
_OPTIONAL = re.compile(r"(.*[^?.!])\?|\((.+)\)")


class Step(NamedTuple):
    """Reads one word."""

    label: str
    choices: tuple[Slot, ...] = ()
    """Without any, every word fits."""
    optional: bool = False
    gap: bool = False

    @property
    def is_open(self) -> bool:
        return not self.gap and (len(self.choices) != 1 or self.choices[0].level != Level.WORD)

    def fits(self, tagged: Tagged) -> np.ndarray:
        words = np.array([word_key(slot.value) for slot in self.choices if slot.level == Level.WORD], np.uint64)
        tags = [
            not self.choices or Slot(Level.UPOS, upos) in self.choices or Slot(Level.XPOS, xpos) in self.choices
            for upos, xpos in tagged.tagset
        ]
        return np.array(tags, bool)[tagged.tags] | np.isin(tagged.words.keys, words)


@dataclass(frozen=True)
class Query:
    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str, xpos: frozenset[str] = PENN) -> "Query":
        parts = str(Pattern.parse(text, xpos)).split() if Pattern.in_authors_spelling(text) else text.split()
        steps = [step for part in parts[: MOST_SLOTS + 1] for step in _steps(part, xpos)]
        if len(parts) > MOST_SLOTS or len(steps) > LONGEST_MATCH:
            raise PatternError(
                f'"{text[:200]}" is too long. Write at most {MOST_SLOTS} slots, for {LONGEST_MATCH} words.'
            )
        if all(step.optional for step in steps):
            raise PatternError(f'"{text}" needs no word at all. Give it a slot that is not optional.')
        return cls(tuple(steps))

    @property
    def needed_words(self) -> list[list[str]]:
        """A sentence that matches has one word from each of these lists."""
        fixed = (
            s for s in self.steps if s.choices and not s.optional and all(c.level == Level.WORD for c in s.choices)
        )
        return [[slot.value for slot in step.choices] for step in fixed]

    def find(self, tagged: Tagged) -> np.ndarray:
        """A row for each hit, with the word that each step read, or -1. It takes time in words x steps.

        From each start, gaps take as little as they can and optional slots as much. Of the hits that end at
        one word the longest stays, so `ADJ? NOUN` finds "old man" once.
        """
        breaks = tagged.words.sentences[1:]  # a word that fits nothing goes after each sentence
        places = np.insert(np.arange(len(tagged.words)), breaks, -1)
        fits = {choices: np.insert(Step("", choices).fits(tagged), breaks, False) for _, choices, *_ in set(self.steps)}
        rest = [np.ones(len(places), bool)]  # for each step, where it and those after it can begin
        for step in reversed(self.steps):
            rest.append(fits[step.choices] & np.roll(rest[-1], -1) | (rest[-1] & step.optional))
        at = np.flatnonzero(rest.pop())
        rows = np.empty((len(at), len(self.steps)), np.int32)
        for column, step in zip(rows.T, self.steps, strict=True):
            onward = rest.pop()
            reads = fits[step.choices][at] & onward.take(at + 1, mode="clip") & ~(onward[at] & step.optional & step.gap)
            column[:] = np.where(reads, places[at], -1)
            at = at + reads
        return rows[np.sort(np.unique(at, return_index=True)[1])]


def _steps(part: str, xpos: frozenset[str]) -> list[Step]:
    if gap := _GAP.fullmatch(part):
        most = int(gap[2] or DEFAULT_GAP)
        least = int(gap[1] or 0) if gap[1] is not None or gap[2] is None else most
        if least > most:
            raise PatternError(f"The gap {part} runs backwards. Write ...{{{most},{least}}}.")
        return [Step(part, optional=number >= least, gap=True) for number in range(most)]
    optional = _OPTIONAL.fullmatch(part)
    body = optional[1] or optional[2] if optional else part
    if body == "*":
        return [Step(part, optional=bool(optional))]
    patterns = [Pattern.parse(choice, xpos) for choice in ([body] if body == "|" else body.split("|")) if choice]
    if len(patterns) == 1 and not optional:
        return [Step(str(Pattern([slot])), (slot,)) for slot in patterns[0]]
    if not patterns or any(len(pattern) > 1 for pattern in patterns):
        raise PatternError(f"Each choice in {part} must be one word or tag. Words such as don't are two: do n't.")
    return [Step(part, tuple(pattern[0] for pattern in patterns), bool(optional))]
