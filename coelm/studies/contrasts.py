"""Makes contrasts: an instance against itself with two neighbouring slots swapped.

Both versions have the same words, and nearly always the same tokens. So neither the words' frequencies nor the
length can win a contrast. Dropping a word would not do, since the shorter text is the likelier to any model.
"""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coelm.matching.hits import FilledSlot
from coelm.studies.instances import Instances, Passage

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


class _Part(NamedTuple):
    """What a swap moves as a whole: an open slot or one fixed word. It has a passage's words from `first` to `end`."""

    first: int
    end: int
    fixed: bool


def draw_contrasts(instances: Instances, fewest: int, most: int | None, seed: int) -> list[Contrast]:
    """Return contrasts for random instances of each construction that has at least `fewest`, in the corpus's order.

    Each construction gets up to `most`. If that is None, it gets as many as the size of the corpus allows.
    """
    drawn = []
    for label, own in instances.by_construction.items():
        if len(own) >= fewest:
            drawn.append(_contrasts(label, instances, random.Random(f"{seed} {label}")))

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


def _contrasts(label: str, corpus: Instances, rng: random.Random) -> Iterator[Contrast]:
    """Yield a contrast for each instance that has two slots to swap, in a random order."""
    instances = corpus.by_construction[label]
    for number in rng.sample(range(len(instances)), len(instances)):
        place = corpus.passage_of(instances[number][0].words[0])
        passage = corpus.passages[place]
        pairs = [
            pair for pair in _neighbours(instances[number], corpus.first_words.item(place)) if _can_swap(passage, *pair)
        ]
        if pairs:
            # A fixed word is the surest part of a construction's form.
            left, right = rng.choice([(left, right) for left, right in pairs if left.fixed or right.fixed] or pairs)
            yield Contrast(label, number, place, *_swap(passage, left, right))


def _neighbours(slots: Sequence[FilledSlot], origin: int) -> Iterator[tuple[_Part, _Part]]:
    """Yield each part of an instance with the next one that begins after it. The passage begins at `origin`."""
    spans = [_Part(slot.words[0] - origin, slot.words[1] - origin, slot.fixed) for slot in slots]
    parts = [span for span in spans if not span.fixed]
    parts += [_Part(word, word + 1, True) for span in spans if span.fixed for word in range(span.first, span.end)]
    parts.sort(key=lambda part: (part.first, -part.end))
    for left in parts:
        if right := next((part for part in parts if part.first >= left.end), None):
            yield left, right


def _can_swap(passage: Passage, left: _Part, right: _Part) -> bool:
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


def _swap(passage: Passage, left: _Part, right: _Part) -> tuple[int, int, str, int]:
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
