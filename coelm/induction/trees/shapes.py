"""Sorts catenae by their shape in the tree. Most have none that a construction could have, such as "and put".

The shapes are stated in the tags and relations of Universal Dependencies, and name no word of any language.
"""

from collections.abc import Sequence
from enum import StrEnum

from coelm.induction.trees.catenae import Catena, Word
from coelm.induction.trees.text import ALONE, BEFORE_NOMINAL, NOUN_MODIFIERS
from coelm.inventory.fixed_lemmas import POSSESSIVE

_MOSTLY = 0.6
_IN_A_PHRASE = (*NOUN_MODIFIERS, "obj", "obl", "nmod", "xcomp", "advmod")


class Shape(StrEnum):
    """The kinds of thing that grammars and dictionaries list."""

    VERB_IDIOM = "verb idioms"  # take OBJ into account
    PHRASE_IDIOM = "prepositional idioms"  # in spite of NP
    PARTICLE_VERB = "particle verbs"  # give up
    GOVERNED = "words with their markers"  # depend on NP, able to VB
    FRAME = "verbs with their frames"  # give IOBJ OBJ, which `frames.py` finds
    SCHEMA = "schemas"  # too ADJ to VB
    STRING = "fixed strings"  # as well as
    PAIR = "joined pairs"  # back and forth, either ... or
    COMPOUND = "compounds"  # real estate
    OTHER = "other set phrases"


def shape_of(catena: Catena) -> Shape | None:
    """Return the catena's shape, or None if it has none."""
    words = catena.words
    roots = [word for word in words if word.parent < 0]
    is_connected = len(roots) == 1 and catena.connected >= _MOSTLY
    if any(word.item.is_open for word in words):
        return Shape.SCHEMA if is_connected and _is_schema(words, roots[0]) else None
    if _is_joined_pair(words):
        return Shape.PAIR
    if is_connected and (shape := _shape_in_tree(words, roots[0])):
        return shape
    if _dangles(words):
        return None
    if catena.unbroken >= _MOSTLY:
        return Shape.STRING
    return Shape.OTHER if sum(map(is_content, words)) > 1 else None


def is_marker(word: Word) -> bool:
    """Return whether a word is an adposition or a subordinator that leads a phrase."""
    return word.item.use != ALONE


def is_content(word: Word) -> bool:
    return word.upos in ("NOUN", "VERB", "ADJ", "ADV", "X") and not is_marker(word)


def _is_joined_pair(words: Sequence[Word]) -> bool:
    """Return whether the words are like "either ... or", like "back and forth", or like "side by side"."""
    if len(words) == 2:
        return words[0].relation.startswith("cc") and words[1].relation == "cc"
    first, middle, last, *rest = words
    if first.item.text == last.item.text and is_content(first) and first.upos != "VERB":
        return not rest and (middle.upos == "CCONJ" or is_marker(middle))
    return not rest and middle.upos == "CCONJ" and (middle.parent, last.parent) == (0, 1) and first.item != last.item


def _dangles(words: Sequence[Word]) -> bool:
    """Return whether a catena begins or ends with a word that belongs to something outside it."""
    first, last = words[0], words[-1]
    return "CCONJ" in (first.upos, last.upos) or last.relation in ("det", "nmod:poss", "aux")


def _shape_in_tree(words: Sequence[Word], root: Word) -> Shape | None:
    first, second, *_ = words
    if len(words) == 2 and root is second and root.upos == "NOUN" and first.relation in ("amod", "compound"):
        return Shape.COMPOUND
    if root is not first or not all(map(_belongs_in_phrase, words[1:])):
        return None
    if root.item.use == BEFORE_NOMINAL:
        is_nominal = any(map(is_content, words)) and all(word.upos != "VERB" for word in words)
        return Shape.PHRASE_IDIOM if is_nominal else None
    if len(words) == 2 and is_content(root) and is_marker(second):
        return Shape.GOVERNED
    if root.upos != "VERB" or is_marker(root):
        return None
    if any(word.upos in ("NOUN", "ADJ", "VERB") for word in words[1:]):
        return Shape.VERB_IDIOM
    is_particle = second.upos in ("ADV", "ADP") and not is_marker(second)
    return Shape.PARTICLE_VERB if is_particle and len(words) <= 3 and all(map(is_marker, words[2:])) else None


def _belongs_in_phrase(word: Word) -> bool:
    """Return whether a word can be part of an idiom that a verb or an adposition heads. Subjects are not."""
    if word.item.text == POSSESSIVE or is_marker(word):
        return True
    return word.relation.partition(":")[0] in _IN_A_PHRASE and word.upos not in ("AUX", "PART", "PRON")


def _is_schema(words: Sequence[Word], root: Word) -> bool:
    """Return whether the open word heads a whole phrase, without a subject that is a topic of the text."""
    is_headed_by_slot = root.item.is_open or (root is words[0] and root.item.use == BEFORE_NOMINAL)
    fixed = [word for word in words if not word.item.is_open]
    return is_headed_by_slot and not any(word.relation.startswith(("nsubj", "cc", "conj")) for word in fixed)
