"""Queries are patterns for searching. They also take `*`, `a|an`, optional slots (`ADJ?`) and gaps (`...{1,3}`)."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coelm.corpus.tagset import PENN
from coelm.errors import PatternError
from coelm.grammar.patterns import MOST_SLOTS, Level, Pattern, Slot
from coelm.parsing.characters import word_key
from coelm.parsing.words import Tagged

DEFAULT_GAP = 10
"""The most words that a gap without bounds (`...`) takes."""
LONGEST_MATCH = 100
"""The most words that a query may span, with its gaps at their longest."""

_GAP = re.compile(r"(?:\.\.\.|…)|(?:\.\.\.|…|\*)\{(?:(?P<least>\d{0,4}),)?(?P<most>\d{1,4})\}")
"""Matches `...` alone, or with bounds: `...{2}`, `...{,3}` or `...{1,3}`. Before bounds, `*` does as well as dots."""
_OPTIONAL = re.compile(r"(?P<before_mark>.*[^?.!])\?|\((?P<in_brackets>.+)\)")
"""Matches `ADJ?` and `(ADJ)`, but not punctuation such as `?` or `!?`."""


class Step(NamedTuple):
    """The part of a query that matches one word. A slot is one step, and a gap has a step for each word it may take."""

    label: str
    """The slot or gap as text, to show to the user."""
    choices: tuple[Slot, ...] = ()
    """The word must fill one of these slots. If there are none, every word fits."""
    optional: bool = False
    """Whether the step may be skipped."""
    gap: bool = False
    """Whether the step is part of a gap."""

    @property
    def is_open(self) -> bool:
        """Return whether the step is a slot that different words can fill: a tag, a choice or `*`."""
        is_fixed_word = len(self.choices) == 1 and self.choices[0].level == Level.WORD
        return not self.gap and not is_fixed_word

    def fits(self, tagged: Tagged) -> np.ndarray:
        """Return a boolean for each word, which says whether that word could fill this step."""
        keys = np.array([word_key(slot.value) for slot in self.choices if slot.level == Level.WORD], np.uint64)
        tags_fit = [
            not self.choices or Slot(Level.UPOS, upos) in self.choices or Slot(Level.XPOS, xpos) in self.choices
            for upos, xpos in tagged.tagset
        ]
        return np.array(tags_fit, bool)[tagged.tags] | np.isin(tagged.words.keys, keys)


@dataclass(frozen=True)
class Query:
    """A pattern to search for, as a sequence of steps."""

    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str, xpos: frozenset[str] = PENN) -> "Query":
        """Return the query that `text` spells. `xpos` holds the fine tags that the query may name."""
        in_our_spelling = str(Pattern.parse(text, xpos)) if Pattern.in_authors_spelling(text) else text
        parts = in_our_spelling.split()
        steps = [step for part in parts[: MOST_SLOTS + 1] for step in _parse_part(part, xpos)]
        if len(parts) > MOST_SLOTS or len(steps) > LONGEST_MATCH:
            raise PatternError(
                f'"{text[:200]}" is too long. Write at most {MOST_SLOTS} slots and gaps, which together span at most '
                f"{LONGEST_MATCH} words."
            )
        if all(step.optional for step in steps):
            raise PatternError(f'"{text}" needs no word at all. Give it a slot that is not optional.')
        return cls(tuple(steps))

    @property
    def needed_words(self) -> list[list[str]]:
        """Return lists of words, such that a sentence can match only if it has a word from each list."""
        needed = []
        for step in self.steps:
            takes_only_words = bool(step.choices) and all(slot.level == Level.WORD for slot in step.choices)
            if takes_only_words and not step.optional:
                needed.append([slot.value for slot in step.choices])
        return needed

    def find(self, tagged: Tagged) -> np.ndarray:
        """Return an array of shape (hits, steps), with the index of the word that each step took, or -1 if skipped.

        The hits are in the order of their starts, and none crosses the end of a sentence. From each start, gaps take
        as little as they can and optional slots as much. Of the hits that end at one word only the longest is kept,
        so `ADJ? NOUN` finds "old man" once. The time that this takes grows with words times steps.
        """
        # The search runs over positions. These are the words, and after each sentence a blank that fits no step.
        sentence_ends = tagged.words.sentences[1:]
        word_at = np.insert(np.arange(len(tagged.words)), sentence_ends, -1)
        fits_by_choices = {}
        for step in self.steps:
            if step.choices not in fits_by_choices:
                fits_by_choices[step.choices] = np.insert(step.fits(tagged), sentence_ends, False)

        # Going backwards, work out for each step the positions from which it and all later steps can match.
        can_match_from = [np.ones(len(word_at), bool)]
        for step in reversed(self.steps):
            rest_matches = can_match_from[-1]
            by_taking = fits_by_choices[step.choices] & np.roll(rest_matches, -1)
            by_skipping = rest_matches & step.optional
            can_match_from.append(by_taking | by_skipping)

        # Going forwards, follow all hits at once. No choice is ever undone, since we know where the rest can match.
        positions = np.flatnonzero(can_match_from.pop())
        hits = np.empty((len(positions), len(self.steps)), np.int32)
        for column, step in enumerate(self.steps):
            rest_matches = can_match_from.pop()
            takes = fits_by_choices[step.choices][positions] & rest_matches.take(positions + 1, mode="clip")
            if step.gap and step.optional:
                takes &= ~rest_matches[positions]  # A gap takes a word only if the rest can't match without that.
            hits[:, column] = np.where(takes, word_at[positions], -1)
            positions = positions + takes

        # The positions are now the hits' ends. The first hit with a given end starts earliest, and so is the longest.
        _, longest = np.unique(positions, return_index=True)
        return hits[np.sort(longest)]


def _parse_part(part: str, xpos: frozenset[str]) -> list[Step]:
    """Return the steps for what stands between two spaces in a query."""
    gap = _GAP.fullmatch(part)
    if gap:
        least, most = _gap_bounds(gap)
        if least > most:
            raise PatternError(f"The gap {part} runs backwards. Write ...{{{most},{least}}}.")
        return [Step(part, optional=number >= least, gap=True) for number in range(most)]

    optional = _OPTIONAL.fullmatch(part)
    body = (optional["before_mark"] or optional["in_brackets"]) if optional else part
    if body == "*":
        return [Step(part, optional=bool(optional))]

    choices = [body] if body == "|" else body.split("|")  # A bar alone is that punctuation mark.
    patterns = [Pattern.parse(choice, xpos) for choice in choices if choice]
    if len(patterns) == 1 and not optional:
        # A plain word may be several slots, as "don't" is.
        return [Step(str(Pattern([slot])), (slot,)) for slot in patterns[0]]
    if not patterns or any(len(pattern) > 1 for pattern in patterns):
        raise PatternError(f"Each choice in {part} must be one word or tag. Words such as don't are two: do n't.")
    return [Step(part, tuple(pattern[0] for pattern in patterns), bool(optional))]


def _gap_bounds(gap: re.Match[str]) -> tuple[int, int]:
    """Return the fewest and the most words that a gap takes, given its match of `_GAP`."""
    if gap["most"] is None:
        return 0, DEFAULT_GAP
    most = int(gap["most"])
    if gap["least"] is None:
        return most, most
    return int(gap["least"] or 0), most
