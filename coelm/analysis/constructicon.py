"""What there is to know of each construction: examples, the words in its open slots, and its relatives."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from coelm.corpus.documents import Document, GivenWord
from coelm.grammar.inventory import Inventory
from coelm.grammar.patterns import Level, Slot
from coelm.parsing.characters import fold, word_key
from coelm.parsing.segmenter import segment
from coelm.parsing.taggers import TaggedCorpus
from coelm.parsing.words import Tagged, Words

_EXAMPLES, _CONTEXT = 4, 40
Lexicon = dict[int | str, Counter[tuple[str, str]]]
"""The tags of each word, by its key, and of each XPOS tag."""


@dataclass
class Entry:
    uses: int = 0
    sentences: list[tuple[str, str, str]] = field(default_factory=list)
    """Constructs, with the text to their left and right."""
    fillers: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    general: list[int] = field(default_factory=list)
    """The constructions that match all of it, or a part."""


def describe(inventory: Inventory, corpus: TaggedCorpus, from_examples: bool) -> list[Entry]:
    """From a corpus. With `from_examples` it only tells which tags words have, and the examples give the fillers."""
    entries, rng = [Entry() for _ in inventory], random.Random(0)
    lexicon: Lexicon = defaultdict(Counter)
    fixed = np.array([word_key(s.value) for c in inventory for s in c.slots if s.level == Level.WORD], np.uint64)
    for batch, tagged in corpus:
        _learn_tags(lexicon, tagged, fixed)
        if not from_examples:
            _read(entries, inventory, batch, tagged, rng)
    if from_examples:
        for entry, construction in zip(entries, inventory, strict=True):
            entry.uses = construction.frequency
            for example in construction.examples:
                _count_fillers(entry, construction.slots, segment([example]).forms())
    _relate(entries, inventory, lexicon)
    return entries


def bare_examples(inventory: Inventory) -> list[Document]:
    """A stand-in for a corpus: each construction's examples, or else its fixed words."""
    texts = (c.examples[:3] or [" ".join(s.value for s in c.slots if s.level == Level.WORD)] for c in inventory)
    return [Document("", "\n\n".join(examples)) for examples in texts]


def _learn_tags(lexicon: Lexicon, tagged: Tagged, fixed: np.ndarray) -> None:
    for tag, count in enumerate(np.bincount(tagged.tags).tolist()):
        lexicon[tagged.tagset[tag][1]][tagged.tagset[tag]] += count
    known = np.isin(tagged.words.keys, fixed)
    for (key, tag), count in Counter(
        zip(tagged.words.keys[known].tolist(), tagged.tags[known].tolist(), strict=True)
    ).items():
        lexicon[key][tagged.tagset[tag]] += count


def _read(
    entries: list[Entry], inventory: Inventory, batch: list[Document], tagged: Tagged, rng: random.Random
) -> None:
    words, forms = tagged.words, tagged.words.forms()
    for number, constructs in enumerate(inventory.constructs(batch, tagged)):
        text, first = batch[number].text, int(words.documents[number])
        for construct in constructs:
            place = inventory.ids[construct.pattern]
            entry, (start, end) = entries[place], construct.words
            entry.uses += 1
            _count_fillers(entry, inventory[place].slots, forms[first + start : first + end])
            if (drawn := len(entry.sentences) if entry.uses <= _EXAMPLES else rng.randrange(entry.uses)) < _EXAMPLES:
                left = text[max(0, construct.start - _CONTEXT) : construct.start]
                entry.sentences[drawn : drawn + 1] = [
                    (left, construct.text, text[construct.end : construct.end + _CONTEXT])
                ]


def _count_fillers(entry: Entry, slots: tuple[Slot, ...], forms: list[str]) -> None:
    if len(forms) == len(slots):
        for place, slot in enumerate(slots):
            if slot.level != Level.WORD:
                entry.fillers[place][fold(forms[place])] += 1


def _relate(entries: list[Entry], inventory: Inventory, lexicon: Lexicon) -> None:
    """Each pattern is matched as if it were a sentence, in which a word has its commonest tags."""

    def as_word(slot: Slot) -> GivenWord:
        seen = lexicon.get(word_key(slot.value) if slot.level == Level.WORD else slot.value)
        upos, xpos = seen.most_common(1)[0][0] if seen else ("_", "_")
        by_level = ((slot.value, upos, xpos), ("\0", slot.value, "_"), ("\0", upos, slot.value))
        return GivenWord(*by_level[slot.level], -1, 0, 1)

    sentences = [[as_word(slot) for slot in construction.slots] for construction in inventory]
    words = Words.given(sentences)
    matches = inventory.matcher.match(Tagged.of(words, [(w.upos, w.xpos) for sentence in sentences for w in sentence]))
    owners = words.sentences.searchsorted(matches.starts, "right") - 1
    for owner, general in sorted(set(zip(owners.tolist(), matches.patterns.tolist(), strict=True))):
        if owner != general:
            entries[owner].general.append(general)
