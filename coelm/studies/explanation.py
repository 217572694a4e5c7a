"""Gives each sentence of a text its constructs, with the most specific first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coelm.inventory.constructions import Construct, Construction, FilledSlot
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import TaggedCorpus
from coelm.patterns.definitions import Definition
from coelm.reading.documents import Document


class Use(NamedTuple):
    """A construct with its construction."""

    construction: Construction
    construct: Construct

    @property
    def roles(self) -> list[tuple[FilledSlot, str]]:
        """The slots that play a role, in the order of the text, each with what its role stands for."""
        form = self.construction.slots
        slots = sorted(self.construct.slots, key=lambda slot: slot.words)
        if isinstance(form, Definition):
            return [(slot, form.roles[slot.name]) for slot in slots if slot.name in form.roles]
        return [(slot, "") for slot in slots if slot.is_named]


class ExplainedSentence(NamedTuple):
    """A sentence with its uses of constructions. All offsets are in `document`, which may be a piece of a long one."""

    document: Document
    start: int
    end: int
    earlier_words: int
    """The number of words in the earlier pieces of the same document."""
    uses: list[Use]

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


def explain(inventory: Inventory, corpus: TaggedCorpus) -> Iterator[ExplainedSentence]:
    """Yield every sentence of a corpus, also those that have no construct."""
    generality = {construction.label: _generality(construction, inventory) for construction in inventory}

    def order(construct: Construct) -> tuple[float, ...]:
        return *generality[construct.label], -sum(slot.fixed for slot in construct.slots), construct.start

    earlier_words = 0
    for batch, tagged in corpus:
        words = tagged.words
        for number, constructs in enumerate(inventory.constructs(batch, tagged, all_slots=True)):
            document = batch[number]
            earlier_words = earlier_words if document.offset else 0
            first_word, end_word = words.documents[number : number + 2]
            first, last = words.sentences.searchsorted([first_word, end_word])
            bounds = words.sentences[first : last + 1] - first_word
            by_sentence = defaultdict(list)
            for construct in sorted(constructs, key=order):
                sentence = int(bounds.searchsorted(construct.words[0], "right")) - 1
                by_sentence[sentence].append(Use(inventory[construct.label], construct))
            starts, ends = words.offsets(number, document)
            for sentence in range(len(bounds) - 1):
                start, end = starts[bounds[sentence]], ends[bounds[sentence + 1] - 1]
                yield ExplainedSentence(document, start, end, earlier_words, by_sentence[sentence])
            earlier_words += int(end_word - first_word)


def _generality(construction: Construction, inventory: Inventory) -> tuple[int, int]:
    """Return a key that sorts rarer constructions first, and each before its parent."""
    if not construction.description.parent:
        return construction.frequency, 0
    frequency, depth = _generality(inventory[construction.description.parent], inventory)
    return min(frequency, construction.frequency), depth - 1
