"""Gathers what `coelm browse` shows of each construction: examples, slot fillers and more general constructions."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from coelm.inventory.constructions import Construct, Construction
from coelm.inventory.inventory import Inventory
from coelm.matching.matcher import Matcher
from coelm.parser.taggers import TaggedCorpus
from coelm.patterns.definitions import AnyPattern, Definition
from coelm.patterns.slots import Level, Pattern, Slot
from coelm.reading.documents import Document, GivenWord
from coelm.words.characters import fold, word_key
from coelm.words.segmenter import segment
from coelm.words.table import Tagged, Words

_SAMPLED_CONSTRUCTS = 4
_CONTEXT_CHARACTERS = 40
_EXAMPLES_TO_TAG = 3
_NO_TAG = "_"
_NO_WORD = "\0"
"""A word form that no pattern is expected to have."""

TagCounts = dict[int | str, Counter[tuple[str, str]]]
"""How often each pair of UPOS and XPOS tags was seen with a fixed word (under its key) or an XPOS tag (its name)."""


@dataclass
class Entry:
    """What is known about one construction of an inventory."""

    uses: int = 0
    """How often the construction occurs."""
    sentences: list[tuple[str, str, str]] = field(default_factory=list)
    """A random sample of its constructs, each as (text to the left, construct, text to the right)."""
    fillers: dict[int | str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For the index of each open slot, how often each word fills it. A query's slots go by name."""
    general: list[int] = field(default_factory=list)
    """The ids of the more general constructions, which are those that match all of this one or a part of it."""
    by_domain: Counter[str] = field(default_factory=Counter)
    """How often the construction occurs in each domain."""

    @classmethod
    def stored(cls, construction: Construction) -> "Entry":
        """Return what the inventory itself records of a construction. Its fillers have an order, but no counts."""
        entry = cls(construction.frequency, by_domain=Counter(construction.frequencies))
        entry.fillers.update({slot: Counter(words) for slot, words in construction.fillers.items()})
        return entry


def describe(inventory: Inventory, domains: Mapping[str, TaggedCorpus], from_examples: bool) -> list[Entry]:
    """Return an entry for each construction, in the order of the ids, from the constructs in some domains.

    With `from_examples`, their text only tells which tags words have. The uses and fillers then come from the
    frequencies and examples that the inventory stores, and the entries have no sentences.
    """
    entries = [Entry.stored(construction) if from_examples else Entry() for construction in inventory]
    rng = random.Random(0)
    tag_counts: TagCounts = defaultdict(Counter)
    fixed_words = [word for construction in inventory for word in _fixed_words(construction.slots)]
    fixed_keys = np.array([word_key(word) for word in fixed_words], np.uint64)
    for domain, corpus in domains.items():
        for batch, tagged in corpus:
            _count_tags(tag_counts, tagged, fixed_keys)
            if not from_examples:
                _add_constructs(entries, inventory, domain, batch, tagged, rng)
    if from_examples:
        for entry, construction in zip(entries, inventory, strict=True):
            for example in construction.examples:
                _count_fillers(entry, construction.slots, segment([example]).forms())
    _add_general_constructions(entries, inventory, tag_counts)
    for entry, construction in zip(entries, inventory, strict=True):
        if construction.description.parent:
            entry.general.append(inventory.ids[construction.description.parent])
    return entries


def examples_as_documents(inventory: Inventory) -> list[Document]:
    """Return a stand-in for a corpus: a document for each construction, with its examples or else its fixed words."""
    documents = []
    for construction in inventory:
        if construction.examples:
            text = "\n\n".join(construction.examples[:_EXAMPLES_TO_TAG])
        else:
            text = " ".join(_fixed_words(construction.slots))
        documents.append(Document("", text))
    return documents


def _fixed_words(slots: AnyPattern) -> list[str]:
    return [slot.value for slot in slots if slot.level == Level.WORD]


def _count_tags(tag_counts: TagCounts, tagged: Tagged, fixed_keys: np.ndarray) -> None:
    """Add a batch's pairs of tags to the counts, for every XPOS tag and for the words with keys in `fixed_keys`."""
    for tag, count in enumerate(np.bincount(tagged.tags).tolist()):
        upos, xpos = tagged.tagset[tag]
        tag_counts[xpos][upos, xpos] += count

    is_fixed_word = np.isin(tagged.words.keys, fixed_keys)
    keys = tagged.words.keys[is_fixed_word].tolist()
    tags = tagged.tags[is_fixed_word].tolist()
    for (key, tag), count in Counter(zip(keys, tags, strict=True)).items():
        tag_counts[key][tagged.tagset[tag]] += count


def _add_constructs(
    entries: list[Entry], inventory: Inventory, domain: str, batch: list[Document], tagged: Tagged, rng: random.Random
) -> None:
    """Add each construct in a batch to the uses, the fillers and perhaps the sentences of its construction's entry."""
    forms = tagged.words.forms()
    for number, constructs in enumerate(inventory.constructs(batch, tagged)):
        text = batch[number].text
        first_word = int(tagged.words.documents[number])
        for construct in constructs:
            construction_id = inventory.ids[construct.label]
            entry = entries[construction_id]
            entry.uses += 1
            entry.by_domain[domain] += 1
            start, end = construct.words
            slots = inventory[construction_id].slots
            _count_fillers(entry, slots, forms[first_word + start : first_word + end])
            for slot in construct.slots if not isinstance(slots, Pattern) else ():
                if slot.name in slots.roles if isinstance(slots, Definition) else not slot.fixed:
                    entry.fillers[slot.name][fold(forms[first_word + slot.head])] += 1

            # This is reservoir sampling, which gives every construct the same chance to be in the final sample.
            if entry.uses <= _SAMPLED_CONSTRUCTS:
                entry.sentences.append(_in_context(construct, text))
            else:
                drawn = rng.randrange(entry.uses)
                if drawn < _SAMPLED_CONSTRUCTS:
                    entry.sentences[drawn] = _in_context(construct, text)


def _in_context(construct: Construct, text: str) -> tuple[str, str, str]:
    """Return the text to the left of a construct, the construct's text, and the text to its right."""
    left = text[max(0, construct.start - _CONTEXT_CHARACTERS) : construct.start]
    right = text[construct.end : construct.end + _CONTEXT_CHARACTERS]
    return left, construct.text, right


def _count_fillers(entry: Entry, slots: AnyPattern, forms: list[str]) -> None:
    """Count the words of one construct as fillers of the slots that are tags.

    A stored example may split into more or fewer words than there are slots, and is then ignored.
    """
    if isinstance(slots, Pattern) and len(forms) == len(slots):
        for index, slot in enumerate(slots):
            if slot.level != Level.WORD:
                entry.fillers[index][fold(forms[index])] += 1


def _add_general_constructions(entries: list[Entry], inventory: Inventory, tag_counts: TagCounts) -> None:
    """Fill each entry's `general`, by treating its pattern as a sentence and finding the other patterns in that.

    Only plain patterns are related in this way.
    """
    plain = {number: entry.slots for number, entry in enumerate(inventory) if isinstance(entry.slots, Pattern)}
    if not plain:
        return
    ids = list(plain)
    sentences = [[_as_word(slot, tag_counts) for slot in pattern] for pattern in plain.values()]
    words = Words.from_given_words(sentences)
    tags = [(word.upos, word.xpos) for sentence in sentences for word in sentence]
    matches = Matcher(list(plain.values())).match(Tagged.of(words, tags))

    # A sentence's index is that of the plain pattern that it was made from.
    specific_ids = words.sentences.searchsorted(matches.starts, "right") - 1
    pairs = set(zip(specific_ids.tolist(), matches.patterns.tolist(), strict=True))
    for specific, general in sorted(pairs):
        if specific != general:
            entries[ids[specific]].general.append(ids[general])


def _as_word(slot: Slot, tag_counts: TagCounts) -> GivenWord:
    """Return a made-up word that fills this slot and the slots that are more general than it.

    A fixed word gets its commonest pair of tags, and an XPOS tag gets the UPOS tag that it is commonest with.
    """
    counts = tag_counts.get(word_key(slot.value) if slot.level == Level.WORD else slot.value)
    upos, xpos = counts.most_common(1)[0][0] if counts else (_NO_TAG, _NO_TAG)
    if slot.level == Level.WORD:
        form_and_tags = slot.value, upos, xpos
    elif slot.level == Level.UPOS:
        form_and_tags = _NO_WORD, slot.value, _NO_TAG
    else:
        form_and_tags = _NO_WORD, upos, slot.value
    return GivenWord(*form_and_tags, head=-1, start=0, end=1)
