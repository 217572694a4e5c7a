"""Writes a catena as a pattern. What fills each place in the corpus decides whether it is fixed, a class or open."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coelm.induction.trees.catenae import Catena, Word
from coelm.induction.trees.shapes import Shape
from coelm.induction.trees.text import BEFORE_CLAUSE, BEFORE_NOMINAL, Item, ParsedText
from coelm.induction.trees.word_classes import WordClass, WordClasses
from coelm.inventory.fixed_lemmas import POSSESSIVE
from coelm.patterns.slots import Level, Slot
from coelm.patterns.slots import spell as spell_slots
from coelm.words.table import Column

_ONE_FORM = 0.9
"""A word is written as a form, and not as a lemma, if this share of the uses have that form."""
_ENOUGH_FOR_ONE_TENSE = 30
_USUAL = 0.6
_NOW_AND_THEN = 0.15
_SELDOM_EMPTY = 0.3
"""A gap's slot is optional if the gap is empty in more than this share of the uses."""
_DEEPEST_GAP = 5
_EMPTY = ""
ANY_WORDS = "..."
_OBJECT = "OBJ"


class Spelling(NamedTuple):
    """A pattern, with the lemmas of its fixed words and the classes that it names."""

    pattern: str
    lemmas: tuple[str, ...]
    classes: tuple[WordClass, ...] = ()


def commonest(column: Column, words: np.ndarray) -> tuple[str, float]:
    """Return the commonest value that a column has at some words, and its share of them."""
    values, counts = np.unique(column.indices[words], return_counts=True)
    return column.values[values[counts.argmax()]], counts.max() / len(words)


class Speller:
    """Spells the catenae of one text."""

    def __init__(self, text: ParsedText, classes: WordClasses) -> None:
        self._text = text
        self._classes = classes
        self._companions = {"ADJ": text.dependents("cop"), "NOUN": text.dependents("det")}
        self._objects = text.dependents("obj")
        self._gap_kinds = Column(np.zeros(text.size, np.int8), [ANY_WORDS, "NP", "ADJ", "ADV", _OBJECT, "IOBJ", _EMPTY])
        for kind, is_kind in (
            ("NP", text.upos.where(("NOUN", "PROPN", "PRON").__contains__) & ~text.has_dependent("case")),
            ("ADJ", text.related("amod")),
            ("ADV", text.upos.where("ADV".__eq__)),
            (_OBJECT, text.related("obj")),
            ("IOBJ", text.related("iobj")),
        ):
            self._gap_kinds.indices[is_kind] = self._gap_kinds.values.index(kind)

    def spell(self, catena: Catena, shape: Shape) -> Spelling:
        words, uses = catena.words, catena.sample()
        if shape == Shape.GOVERNED and words[0].upos in self._companions:
            words, uses = self._with_companion(words, uses)
        slots = []
        gaps = [_EMPTY, *(self._gap(left, right) for left, right in pairwise(uses.T))]
        for gap, word, places in zip(gaps, words, uses.T, strict=True):
            slots += [gap, self._slot(word, places, is_first=word is words[0])]
        slots.append(self._ending(words, uses, shape, has_object=any(gap.startswith(_OBJECT) for gap in gaps)))
        lemmas = tuple(word.item.text for word in words if not word.item.is_open)
        names = {slot.partition("@")[2].rstrip("?") for slot in slots}
        classes = tuple(each for each in self._classes.classes if each.name in names)
        return Spelling(" ".join(filter(None, slots)), lemmas, classes)

    def _class_of(self, fillers: np.ndarray) -> str:
        """Return "@" and the name of the class that a slot's fillers keep to, or "" if there is none."""
        found = self._classes.kept_to_by(fillers)
        return f"@{found.name}" if found else ""

    def _with_companion(self, words: tuple[Word, ...], uses: np.ndarray) -> tuple[tuple[Word, ...], np.ndarray]:
        """Add an adjective's copula ("be fond of") or a noun's determiner ("the fact that"), if it is usual."""
        companions = self._companions[words[0].upos][uses[:, 0]]
        is_before = (companions >= 0) & (companions < uses[:, 0]) & (companions >= uses[:, 0] - 2)
        if not is_before.any():
            return words, uses
        lemma, share = commonest(self._text.lemmas, companions[is_before])
        if share * is_before.mean() < (_USUAL if words[0].upos == "ADJ" else _ONE_FORM) or not lemma.isalpha():
            return words, uses
        companion = words[0]._replace(item=Item(lemma), upos="AUX")
        return (companion, *words), np.column_stack([companions, uses])[is_before]

    def _slot(self, word: Word, places: np.ndarray, is_first: bool) -> str:
        if word.item.is_open:
            return self._class_of(places) or word.item.text
        if word.item.text == POSSESSIVE:
            return "PRP$"
        form, share = commonest(self._text.forms, places)
        # A few uses of a verb may all be in one tense by chance.
        is_verb_by_chance = is_first and word.upos == "VERB" and len(places) < _ENOUGH_FOR_ONE_TENSE
        if share >= _ONE_FORM and not is_verb_by_chance:
            return spell_slots(Slot(Level.WORD, form))
        return f"{{{word.item.text}}}"

    def _gap(self, lefts: np.ndarray, rights: np.ndarray) -> str:
        """Return the slot for what stands between two words of a catena, or "" if they usually stand together."""
        text, kinds = self._text, self._gap_kinds
        tops = lefts + 1
        for _ in range(_DEEPEST_GAP):
            heads = text.heads[tops]
            tops = np.where((lefts < heads) & (heads < rights), heads, tops)
        firsts, lasts = text.extents
        is_one_phrase = (firsts[tops] == lefts + 1) & (lasts[tops] == rights - 1)
        numbers = np.where(is_one_phrase, kinds.indices[tops], kinds.values.index(ANY_WORDS))
        numbers[rights == lefts + 1] = kinds.values.index(_EMPTY)
        counts = Counter({kinds.values[number]: count for number, count in enumerate(np.bincount(numbers))})
        empty_share = counts.pop(_EMPTY, 0) / len(lefts)
        ((kind, count),) = counts.most_common(1)
        if kind == ANY_WORDS or count < max(_NOW_AND_THEN * len(lefts), counts.total() / 2):
            return _EMPTY if empty_share >= 0.5 else ANY_WORDS
        if kind in ("ADV", "ADJ") or (kind == "NP" and empty_share >= _USUAL):
            return f"{kind}?" if empty_share < _USUAL else _EMPTY
        slot = kind + self._class_of(tops[numbers == kinds.values.index(kind)])
        return f"{slot}?" if empty_share > _SELDOM_EMPTY else slot

    def _ending(self, words: tuple[Word, ...], uses: np.ndarray, shape: Shape, has_object: bool) -> str:
        """Return the slot for what the catena needs after its last word, or "" if it needs nothing."""
        text = self._text
        following = np.minimum(uses[:, -1] + 1, text.size - 1)
        if words[-1].item.use == BEFORE_NOMINAL:
            return "NP" + self._class_of(text.heads[uses[:, -1]])
        if words[-1].item.use == BEFORE_CLAUSE:
            return verb_slot(text, following) or "CLAUSE"
        if shape in (Shape.PARTICLE_VERB, Shape.VERB_IDIOM) and not has_object:
            objects = self._objects[uses[:, 0]]
            if ((objects >= 0) & (text.extents[0][objects] == following)).mean() >= _USUAL:
                return _OBJECT + self._class_of(objects[objects >= 0])
        if shape == Shape.SCHEMA and words[0].item.text == "VERB" and text.leads_phrase[following].mean() >= 0.5:
            return "PP"
        return _EMPTY


def verb_slot(text: ParsedText, words: np.ndarray) -> str:
    """Return the tag, such as VBG, of some words that are mostly verbs, or "" if they aren't."""
    are_verbs = np.array([tag in ("VERB", "AUX") for tag in text.upos.values])[text.upos.indices[words]]
    if are_verbs.mean() < _USUAL:
        return _EMPTY
    tag, share = commonest(text.xpos, words[are_verbs])
    return spell_slots(Slot(Level.XPOS, tag)) if tag != "_" and share >= _USUAL else "VERB"
