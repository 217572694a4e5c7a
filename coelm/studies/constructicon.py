"""Gathers what `coelm browse` shows of each construction: examples, slot fillers and more general constructions."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hit, Hits
from coelm.matching.matcher import Matcher
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level, Slot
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
    """For the index of each open slot, how often each word fills it. Unless the pattern is plain, by name."""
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


def describe(inventory: Inventory, domains: Mapping[str, Iterable[Hits]], from_examples: bool) -> list[Entry]:
    """Return an entry for each construction, in the order of the ids, from the constructs in some domains.

    With `from_examples`, their text only tells which tags words have. The uses and fillers then come from the
    frequencies and examples that the inventory stores, and the entries have no sentences.
    """
    entries = [Entry.stored(construction) if from_examples else Entry() for construction in inventory]
    rng = random.Random(0)
    tag_counts: TagCounts = defaultdict(Counter)
    fixed_words = [word for construction in inventory for word in construction.form.fixed_words]
    fixed_keys = np.array([word_key(word) for word in fixed_words], np.uint64)
    for domain, found in domains.items():
        for hits in found:
            _count_tags(tag_counts, hits.table, fixed_keys)
            if not from_examples:
                _add_constructs(entries, domain, hits, rng)
    if from_examples:
        for entry, construction in zip(entries, inventory, strict=True):
            for example in construction.examples if construction.form.run else ():
                _count_fillers(entry, construction.form, segment([example]).forms())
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
            text = " ".join(construction.form.fixed_words)
        documents.append(Document("", text))
    return documents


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


def _add_constructs(entries: list[Entry], domain: str, hits: Hits, rng: random.Random) -> None:
    """Add each construct in a batch to the uses, the fillers and perhaps the sentences of its construction's entry."""
    forms = hits.table.words.forms()
    for hit, (id, first, end) in zip(hits, np.column_stack([hits.ids, hits.starts, hits.ends]).tolist(), strict=True):
        entry = entries[id]
        entry.uses += 1
        entry.by_domain[domain] += 1
        _count_fillers(entry, hit.form, forms[first:end])
        for slot in () if hit.form.run else hit.slots:
            if slot.name in hit.form.roles if hit.name else not slot.fixed:
                entry.fillers[slot.name][slot.tokens[-1].form] += 1

        # This is reservoir sampling, which gives every construct the same chance to be in the final sample.
        if entry.uses <= _SAMPLED_CONSTRUCTS:
            entry.sentences.append(_in_context(hit))
        elif (drawn := rng.randrange(entry.uses)) < _SAMPLED_CONSTRUCTS:
            entry.sentences[drawn] = _in_context(hit)


def _in_context(construct: Hit) -> tuple[str, str, str]:
    """Return the text to the left of a construct, the construct's text, and the text to its right."""
    text = construct.document.text
    left = text[max(0, construct.start - _CONTEXT_CHARACTERS) : construct.start]
    right = text[construct.end : construct.end + _CONTEXT_CHARACTERS]
    return left, construct.text, right


def _count_fillers(entry: Entry, form: Pattern, forms: list[str]) -> None:
    """Count the words of one construct as fillers of the slots that are tags.

    A stored example may split into more or fewer words than there are slots, and is then ignored.
    """
    if len(forms) == len(form.run):
        for index, slot in enumerate(form.run):
            if slot.level != Level.WORD:
                entry.fillers[index][fold(forms[index])] += 1


def _add_general_constructions(entries: list[Entry], inventory: Inventory, tag_counts: TagCounts) -> None:
    """Fill each entry's `general`, by treating its pattern as a sentence and finding the other patterns in that.

    Only plain patterns are related in this way.
    """
    plain = {number: entry.form for number, entry in enumerate(inventory) if entry.form.run}
    if not plain:
        return
    ids = list(plain)
    sentences = [[_as_word(slot, tag_counts) for slot in pattern.run] for pattern in plain.values()]
    words = Words.from_given_words(sentences)
    tags = [(word.upos, word.xpos) for sentence in sentences for word in sentence]
    matches = Matcher(list(plain.values())).match(Tagged.of(words, tags))

    # A sentence's index is that of the plain pattern that it was made from.
    specific_ids = words.sentences.searchsorted(matches.starts, "right") - 1
    pairs = set(zip(specific_ids.tolist(), matches.ids.tolist(), strict=True))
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
