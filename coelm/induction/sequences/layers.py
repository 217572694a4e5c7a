"""Decides which candidates are whole units, and sorts them into layers. This is our addition to the paper.

A layer is a group of candidates that compete only with one another. If all were annealed together, short and general
patterns would cover the text and leave no reason to keep `on the other hand` or `in the NOUN of`. So each layer
describes the text on its own. There are three kinds of unit:

- A phrase has a fixed word, and is far more frequent than chance predicts: `on the other hand`.
- A frame begins with a fixed word, and ends in a fixed word that links it to its complement: `in the NOUN of`.
- A plain unit is any other candidate that often ends where a clause does: `ADP DET NOUN`.

The constants were tuned by the five figures of `analysis.quality`, on the treebank's development set.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from coelm.induction.sequences.cues import Cues
from coelm.induction.sequences.slots import SlotText, Vocabulary, lengths_of
from coelm.patterns.slots import Level
from coelm.settings import InductionSettings

_MIN_PHRASE_COHESION = 3.0
_MIN_FRAME_COHESION = 1.0
_MAX_PHRASE_CONTINUATION = 0.3

_LINKING_TAGS = ("ADP", "SCONJ", "PART")
"""The tags of words such as "of", "that" and "to", which link a unit to its complement."""
_UNFINISHED_TAGS = (*_LINKING_TAGS, "AUX", "DET", "CCONJ")
"""The tags of words that need more words after them, and stand before a pause only when they are stranded."""

_UNFINISHED_CLOSURE_FACTOR = 8
"""A candidate that ends in one of the `_UNFINISHED_TAGS` needs this many times the closure of the settings."""
_SCHEMATIC_CLOSURE_FACTOR = 2
"""Any other candidate without a fixed word needs this many times the closure of the settings."""


@dataclass(frozen=True)
class Layer:
    """A group of candidates that are annealed together."""

    members: np.ndarray
    """A mask of the candidates that are in the layer."""
    kind: Literal["phrase", "frame", "plain", "any"] = "plain"
    """The kind of unit that the members are. With layers turned off, the one layer is of the kind "any"."""
    price_factor: float = 1.0
    """What the price of the settings is multiplied by in this layer."""
    overlap_factor: float = 1.0
    """What the overlap weight of the settings is multiplied by in this layer."""
    fills_gaps: bool = False
    """Whether a member is rewarded only for the words that the earlier layers leave uncovered."""


def sort_into_layers(
    rows: np.ndarray, cues: Cues, text: SlotText, vocabulary: Vocabulary, settings: InductionSettings
) -> dict[str, Layer]:
    """Return the layers by name, in the order in which they are annealed.

    Each row is in at most one layer. A row that is in none is not a whole unit, and should be dropped.
    """
    lengths = lengths_of(rows)
    last_slots = rows[np.arange(len(rows)), lengths - 1]
    is_word = (vocabulary.levels[rows] == Level.WORD) & (rows > 0)
    has_word = is_word.any(axis=1)
    significant = (cues.significance >= settings.significance) | (settings.significance == 0)

    # A unit either can end where a clause does, or is a frame, whose last word links it to its complement.
    closure_factors = np.where(has_word, 1, _SCHEMATIC_CLOSURE_FACTOR)
    closure_factors[_goes_with(last_slots, _UNFINISHED_TAGS, text, vocabulary)] = _UNFINISHED_CLOSURE_FACTOR
    closed = cues.closure >= settings.closure * closure_factors
    ends_in_word = vocabulary.levels[last_slots] == Level.WORD
    ends_in_link = ends_in_word & _goes_with(last_slots, _LINKING_TAGS, text, vocabulary)
    frame = significant & ~closed & ends_in_link & is_word[:, 0] & (cues.cohesion >= _MIN_FRAME_COHESION)
    if not settings.layers:
        return {"all": Layer((significant & closed) | frame, "any")}

    complete = closed | ends_in_link | (cues.continuation <= _MAX_PHRASE_CONTINUATION)
    phrase = significant & has_word & complete & (cues.cohesion >= _MIN_PHRASE_COHESION)
    frame &= ~phrase
    plain = significant & closed & ~phrase
    only_words = is_word.sum(axis=1) == lengths
    short = lengths == settings.min_slots
    return {
        "idioms": Layer(phrase & only_words, "phrase", price_factor=4, overlap_factor=0.1),
        "set phrases": Layer(phrase & ~only_words, "phrase", price_factor=0.6),
        "short frames": Layer(frame & short, "frame", price_factor=100),
        "long frames": Layer(frame & ~short, "frame", price_factor=40),
        "long": Layer(plain & (lengths > settings.min_slots + 1), overlap_factor=0.2),
        "middling": Layer(plain & (lengths == settings.min_slots + 1), overlap_factor=0.2),
        "short": Layer(plain & short & has_word, price_factor=4, overlap_factor=0.3),
        "short schematic": Layer(plain & short & ~has_word, price_factor=4, overlap_factor=0.03, fills_gaps=True),
    }


def members_of(layers: dict[str, Layer], kind: str) -> np.ndarray:
    """Return a mask of the candidates that are in a layer of this kind."""
    return np.any([layer.members & (layer.kind == kind) for layer in layers.values()], axis=0)


def _goes_with(slots: np.ndarray, tags: tuple[str, ...], text: SlotText, vocabulary: Vocabulary) -> np.ndarray:
    """Return, for each slot, whether it is one of the tags or often has one of them in the text."""
    tag_numbers = [number for number, slot in enumerate(vocabulary.slots) if slot.value in tags]
    return np.isin(slots, tag_numbers) | text.has_tag[slots][:, tag_numbers].any(axis=1)
