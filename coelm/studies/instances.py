"""Collects every instance of an inventory's constructions in a corpus, in the form that a profile measures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coelm.corpus.tally import Record
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import FilledSlot, Hit, Hits

_FEWEST_UNITS = 20
"""An interval needs at least this many works, or else documents, to resample."""
_WORDS_IN_A_STRETCH = 200
_MOST_UNITS = 2000
"""Beyond this number, units are resampled in groups, which bounds the memory."""


class Passage(NamedTuple):
    """A document, or a piece of a very long one. Its offsets count characters of its own text."""

    record: Record
    text: str
    starts: np.ndarray
    """The offset at which each word begins."""
    ends: np.ndarray
    """The offset just after each word."""
    sentences: np.ndarray
    """The index of each sentence's first word, followed by the number of words."""

    def sentence_around(self, word: int) -> tuple[int, int]:
        """Return the index of the first word of the sentence that holds a word, and the index after its last."""
        number = self.sentences.searchsorted(word, "right")
        return int(self.sentences[number - 1]), int(self.sentences[number])


@dataclass
class Instances:
    """A corpus with the instances in it. The arrays have an entry for each word of the whole corpus."""

    passages: list[Passage]
    by_construction: dict[str, list[tuple[FilledSlot, ...]]]
    """The slots of each instance. Their `words` count through the whole corpus, and their names are distinct."""
    fillers: dict[str, list[str | None]]
    """For each of those, the lemma in its main open slot. It is None if all slots are fixed."""
    forms: np.ndarray
    """A number for the word's form, without regard to case."""
    tags: np.ndarray
    """A number for the word's pair of tags."""
    first_words: np.ndarray = field(init=False)
    """The index in the corpus of each passage's first word, followed by the number of words."""
    sizes: np.ndarray = field(init=False)
    """The word's size in bytes, with the white space before it."""
    units: np.ndarray = field(init=False)
    """The number of the part of the corpus that holds the word. Intervals resample these parts."""
    unit_name: str = field(init=False)

    def __post_init__(self) -> None:
        lengths = [len(passage.ends) for passage in self.passages]
        self.first_words = np.cumsum([0, *lengths])
        self.sizes = np.concatenate([_word_sizes(passage) for passage in self.passages])
        self.unit_name, units = "stretches", np.arange(len(self.forms)) // _WORDS_IN_A_STRETCH
        works = [passage.record.work_key for passage in self.passages]
        documents = [(passage.record.work_key, passage.record.id) for passage in self.passages]
        for name, keys in (("documents", documents), ("works", works)):
            numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
            if len(numbers) >= _FEWEST_UNITS:
                self.unit_name, units = name, np.repeat([numbers[key] for key in keys], lengths)
        self.units = units % _MOST_UNITS

    def passage_of(self, word: int) -> int:
        """Return the number of the passage that holds a word."""
        return int(self.first_words.searchsorted(word, "right")) - 1


def find_instances(inventory: Inventory, found: Iterable[Hits]) -> Instances:
    """Read all batches of a corpus, and return it with the instances of each construction, in the inventory's order."""
    passages: list[Passage] = []
    by_construction: dict[str, list[tuple[FilledSlot, ...]]] = {label: [] for label in inventory.labels}
    fillers: dict[str, list[str | None]] = {label: [] for label in inventory.labels}
    keys, tags = [], []
    tag_numbers: dict[tuple[str, str], int] = {}
    earlier_words = 0
    for hits in found:
        words = hits.table.words
        keys.append(words.keys)
        numbers = [tag_numbers.setdefault(pair, len(tag_numbers)) for pair in hits.table.tagset]
        tags.append(np.array(numbers, np.int32)[hits.table.tags])
        for place, (piece, rows) in enumerate(zip(hits.documents, hits.by_document(), strict=True)):
            first, end = words.documents[place : place + 2].tolist()
            starts, ends = (offsets[first:end] - piece.offset for offsets in hits.offsets)
            if first < end:
                passages.append(Passage(Record.of(piece), piece.text, starts, ends, words.sentences_of(place) - first))
            for hit in rows:
                slots = _measured_slots(hit, ends, first - hits.origins.item(place))
                by_construction[hit.label].append(tuple(_shifted(slots, earlier_words + first)))
                fillers[hit.label].append(_filler(hit))
        earlier_words += len(words)
    if not passages:
        raise CorpusError("The corpus has no words. Name one that has some text.")
    _, forms = np.unique(np.concatenate(keys), return_inverse=True)
    return Instances(passages, by_construction, fillers, forms, np.concatenate(tags))


def are_rare(fillers: Sequence[str | None]) -> np.ndarray:
    """Return for each of a construction's instances whether its filler is rare there.

    A filler is rare if it occurs only once, or less often than the filler of the median instance.
    """
    counts = Counter(fillers)
    frequencies = np.array([counts[filler] for filler in fillers])
    return frequencies < max(2, np.median(frequencies))


def _filler(hit: Hit) -> str | None:
    open_slots = sorted((slot for slot in hit.slots if not slot.fixed), key=lambda slot: slot.words)
    main = min(open_slots, key=lambda slot: (slot.head != hit.head, not slot.is_named), default=None)
    return (main.lemma or main.text).lower() if main else None


def _measured_slots(hit: Hit, ends: np.ndarray, origin: int) -> Iterator[FilledSlot]:
    """Yield a hit's slots as a profile measures them, in a passage whose first word is the document's `origin`.

    The second "as" of `as ADJ as` is called "as (2)". A slot that has only one word of a token such as "au" is
    widened, since a model reads the token whole. `ends` has the offset after each word of the passage.
    """
    whole = FilledSlot("all", hit.text, None, hit.words, False, hit.start, hit.end, hit.words[0], False, "", ())
    counts = Counter[str]()
    for slot in _shifted(sorted(hit.slots, key=lambda slot: slot.words) or [whole], -origin):
        counts[slot.name] += 1
        name = slot.name if counts[slot.name] == 1 else f"{slot.name} ({counts[slot.name]})"
        first, end = slot.words
        widened = (int(ends.searchsorted(ends[first])), int(ends.searchsorted(ends[end - 1], "right")))
        yield slot._replace(name=name, words=widened)


def _shifted(slots: Iterable[FilledSlot], shift: int) -> Iterator[FilledSlot]:
    return (slot._replace(words=(slot.words[0] + shift, slot.words[1] + shift)) for slot in slots)


def _word_sizes(passage: Passage) -> np.ndarray:
    bounds = [0, *passage.ends.tolist()]
    if passage.text.isascii():
        return np.diff(bounds)
    return np.array([len(passage.text[start:end].encode()) for start, end in pairwise(bounds)], int)
