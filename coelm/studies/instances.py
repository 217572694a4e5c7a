"""Collects every instance of an inventory's constructions in a corpus, in the form that a profile measures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coelm.errors import CorpusError
from coelm.inventory.constructions import Construct, FilledSlot
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import TaggedCorpus
from coelm.reading.documents import Document
from coelm.words.table import Words

_FEWEST_UNITS = 20
"""An interval needs at least this many works, or else documents, to resample."""
_WORDS_IN_A_STRETCH = 200
_MOST_UNITS = 2000
"""Beyond this number, units are resampled in groups, which bounds the memory."""


class Passage(NamedTuple):
    """A document, or a piece of a very long one. Its offsets count characters of its own text."""

    id: str
    work: str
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


class Slot(NamedTuple):
    """One slot of an instance, which has the words from `first` up to `end` of its passage."""

    name: str
    first: int
    end: int
    fixed: bool


class Instance(NamedTuple):
    """One use of a construction."""

    passage: int
    slots: tuple[Slot, ...]
    filler: str | None
    """The lemma in its main open slot. It is None if all slots are fixed."""


@dataclass
class Instances:
    """A corpus with the instances in it. The arrays have an entry for each word of the whole corpus."""

    passages: list[Passage]
    by_construction: dict[str, list[Instance]]
    forms: np.ndarray
    """A number for the word's form, without regard to case."""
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
        documents = [(passage.work, passage.id) for passage in self.passages]
        for name, keys in (("documents", documents), ("works", [work for work, _ in documents])):
            numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
            if len(numbers) >= _FEWEST_UNITS:
                self.unit_name, units = name, np.repeat([numbers[key] for key in keys], lengths)
        self.units = units % _MOST_UNITS


def find_instances(inventory: Inventory, corpus: TaggedCorpus) -> Instances:
    """Read the whole corpus, and return it with the instances of each construction, in the inventory's order."""
    passages: list[Passage] = []
    by_construction: dict[str, list[Instance]] = {label: [] for label in inventory.labels}
    keys = []
    for batch, tagged in corpus:
        keys.append(tagged.words.keys)
        for number, constructs in enumerate(inventory.constructs(batch, tagged, all_slots=True)):
            passage = _passage(batch[number], number, tagged.words)
            for construct in constructs:
                by_construction[construct.label].append(_instance(construct, passage, len(passages)))
            if len(passage.ends):
                passages.append(passage)
    if not passages:
        raise CorpusError("The corpus has no words. Name one that has some text.")
    _, forms = np.unique(np.concatenate(keys), return_inverse=True)
    return Instances(passages, by_construction, forms)


def have_rare_fillers(instances: Sequence[Instance]) -> np.ndarray:
    """Return for each instance whether its filler is rare in the construction.

    A filler is rare if it occurs only once, or less often than the filler of the median instance.
    """
    counts = Counter(instance.filler for instance in instances)
    frequencies = np.array([counts[instance.filler] for instance in instances])
    return frequencies < max(2, np.median(frequencies))


def _passage(document: Document, number: int, words: Words) -> Passage:
    starts, ends = words.offsets(number, document)
    first, end = words.documents[number : number + 2]
    first_sentence, last_sentence = words.sentences.searchsorted([first, end])
    sentences = words.sentences[first_sentence : last_sentence + 1] - first
    return Passage(document.id, document.work, document.text, np.array(starts, int), np.array(ends, int), sentences)


def _instance(construct: Construct, passage: Passage, number: int) -> Instance:
    first, end = construct.words
    # A pattern may look at words around the construct, which are no part of it.
    inside = [slot for slot in construct.slots if first <= slot.words[0] and slot.words[1] <= end]
    inside.sort(key=lambda slot: slot.words)
    slots = tuple(_numbered(inside)) or (Slot("all", first, end, fixed=False),)
    if (np.diff(passage.ends[max(0, first - 1) : end + 1]) == 0).any():
        slots = tuple(_with_whole_tokens(slot, passage) for slot in slots)

    open_slots = [slot for slot in inside if not slot.fixed]
    main = min(open_slots, key=lambda slot: (slot.head != construct.head, not slot.is_named), default=None)
    return Instance(number, slots, (main.lemma or main.text).lower() if main else None)


def _with_whole_tokens(slot: Slot, passage: Passage) -> Slot:
    """Widen a slot that has only one word of a token such as "au", since a model reads the token whole."""
    first = passage.ends.searchsorted(passage.ends[slot.first])
    return slot._replace(first=int(first), end=int(passage.ends.searchsorted(passage.ends[slot.end - 1], "right")))


def _numbered(slots: Sequence[FilledSlot]) -> Iterator[Slot]:
    """Yield the slots with distinct names. The second "as" of `as ADJ as` is called "as (2)"."""
    counts = defaultdict[str, int](int)
    for slot in slots:
        counts[slot.name] += 1
        name = slot.name if counts[slot.name] == 1 else f"{slot.name} ({counts[slot.name]})"
        yield Slot(name, *slot.words, slot.fixed)


def _word_sizes(passage: Passage) -> np.ndarray:
    bounds = [0, *passage.ends.tolist()]
    if passage.text.isascii():
        return np.diff(bounds)
    return np.array([len(passage.text[start:end].encode()) for start, end in pairwise(bounds)], int)
