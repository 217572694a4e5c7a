"""Makes contrasts: an instance against itself with two neighbouring slots swapped.

Both versions have the same words, and nearly always the same tokens. So neither the words' frequencies nor the
length can win a contrast. Dropping a word would not do, since the shorter text is the likelier to any model.
"""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coelm.studies.instances import Instance, Instances, Passage, Slot

_SHARE_OF_THE_CORPUS = 0.12
"""The swapped texts have about this share of the corpus's words, which bounds the time that they add."""
_LEAST_ALLOWANCE = 20
"""Each construction may have this many contrasts, whatever they cost."""
_LONGEST_SWAP = 10
_GOES_ON = re.compile(r"[\w'’-]")
_UP_TO_A_SPACE = re.compile(r"\S{0,30}")


class Contrast(NamedTuple):
    """A passage's text from `start` to `end`, against the text `swapped` in its place."""

    construction: str
    instance: int
    """The instance's place among those of its construction."""
    passage: int
    start: int
    end: int
    swapped: str
    words: int
    """The number of words in either version."""


def draw_contrasts(instances: Instances, fewest: int, most: int | None, seed: int) -> list[Contrast]:
    """Return contrasts for random instances of each construction that has at least `fewest`, in the corpus's order.

    Each construction gets up to `most`. If that is None, it gets as many as the size of the corpus allows.
    """
    drawn = []
    for label, own in instances.by_construction.items():
        if len(own) >= fewest:
            drawn.append(_contrasts(label, own, instances.passages, random.Random(f"{seed} {label}")))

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


def _contrasts(
    label: str, instances: Sequence[Instance], passages: Sequence[Passage], rng: random.Random
) -> Iterator[Contrast]:
    """Yield a contrast for each instance that has two slots to swap, in a random order."""
    for number in rng.sample(range(len(instances)), len(instances)):
        instance = instances[number]
        passage = passages[instance.passage]
        pairs = [pair for pair in _neighbours(instance.slots) if _can_swap(passage, *pair)]
        if pairs:
            # A fixed word is the surest part of a construction's form.
            left, right = rng.choice([(left, right) for left, right in pairs if left.fixed or right.fixed] or pairs)
            yield Contrast(label, number, instance.passage, *_swap(passage, left, right))


def _neighbours(slots: Sequence[Slot]) -> Iterator[tuple[Slot, Slot]]:
    """Yield each slot with the next one that begins after it. Each fixed word counts as a slot."""
    parts = [slot for slot in slots if not slot.fixed]
    for slot in slots:
        if slot.fixed:
            parts += [slot._replace(first=word, end=word + 1) for word in range(slot.first, slot.end)]
    parts.sort(key=lambda part: (part.first, -part.end))
    for left in parts:
        if right := next((part for part in parts if part.first >= left.end), None):
            yield left, right


def _can_swap(passage: Passage, left: Slot, right: Slot) -> bool:
    """Return whether a swap changes the order of whole words and nothing else, such as a sentence's capital."""
    if right.end - left.first > _LONGEST_SWAP or left.first == passage.sentence_around(left.first)[0]:
        return False
    texts = set()
    for slot in (left, right):
        start, end = passage.starts[slot.first], passage.ends[slot.end - 1]
        if not passage.text[start - 1 : start].isspace() or _GOES_ON.match(passage.text, end):
            return False
        texts.add(passage.text[start:end].lower())
    return len(texts) == 2


def _swap(passage: Passage, left: Slot, right: Slot) -> tuple[int, int, str, int]:
    """Return a contrast's `start`, `end`, `swapped` and `words`.

    It goes on through the next word, since a wrong order may show only there.
    """
    text = passage.text
    left_start, right_start = passage.starts[[left.first, right.first]].tolist()
    left_end, right_end = passage.ends[[left.end - 1, right.end - 1]].tolist()
    _, sentence_end = passage.sentence_around(right.first)
    end = int(passage.ends[min(right.end, sentence_end - 1)])
    end = _UP_TO_A_SPACE.match(text, end).end()  # type: ignore[union-attr]
    swapped = text[right_start:right_end] + text[left_end:right_start] + text[left_start:left_end] + text[right_end:end]
    return left_start, end, swapped, right.end - left.first + 1
