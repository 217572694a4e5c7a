"""Which candidates are whole units, and which of those compete with one another. An addition to the paper.

Annealed together, short and general patterns cover the text and leave no reason to keep `on the other hand`
or `in the NOUN of`. So each kind of unit describes the text on its own. The constants were set by the five
quality figures on the treebank's development set.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from coelm.grammar.patterns import Level
from coelm.induction.cues import Cues
from coelm.induction.slots import SlotText, Vocabulary, lengths_of
from coelm.settings import InductionSettings

_PHRASE_COHESION, _FRAME_COHESION, _PHRASE_PULL = 3.0, 1.0, 0.3
_LINKERS = ("ADP", "SCONJ", "PART")
_NEEDY = (*_LINKERS, "AUX", "DET", "CCONJ")
"""Such words expect more, and stand before a pause only when stranded."""


@dataclass(frozen=True)
class Layer:
    members: np.ndarray
    kind: Literal["phrase", "frame", "plain", "any"] = "plain"
    price: float = 1.0
    overlap: float = 1.0
    """Factors on the settings' price and overlap weight."""
    fills_gaps: bool = False
    """Whether it is paid only for words that the layers before it leave uncovered."""


def sort_into_layers(
    rows: np.ndarray, cues: Cues, text: SlotText, vocabulary: Vocabulary, settings: InductionSettings
) -> dict[str, Layer]:
    """A candidate that is in no layer is dropped."""
    lengths, fixed = lengths_of(rows), (vocabulary.levels[rows] == Level.WORD) & (rows > 0)
    last, anchored = rows[np.arange(len(rows)), lengths - 1], fixed.any(axis=1)

    def ends_in(tags: tuple[str, ...]) -> np.ndarray:
        numbers = [number for number, slot in enumerate(vocabulary.slots) if slot.value in tags]
        return np.isin(last, numbers) | text.includes[last][:, numbers].any(axis=1)

    real = (cues.significance >= settings.significance) | (settings.significance == 0)
    # A unit can end where a clause does, or be a frame that ends in the word which links to its complement.
    closed = cues.closure >= settings.closure * np.select([ends_in(_NEEDY), anchored], [8, 1], 2)
    linked = ends_in(_LINKERS) & (vocabulary.levels[last] == Level.WORD)
    frame = real & ~closed & linked & fixed[:, 0] & (cues.cohesion >= _FRAME_COHESION)
    if not settings.layers:
        return {"all": Layer(real & closed | frame, "any")}

    phrase = real & anchored & (closed | linked | (cues.pull <= _PHRASE_PULL)) & (cues.cohesion >= _PHRASE_COHESION)
    frame, plain = frame & ~phrase, real & closed & ~phrase
    idiom, short = fixed.sum(axis=1) == lengths, lengths == settings.min_slots
    return {
        "idioms": Layer(phrase & idiom, "phrase", price=4, overlap=0.1),
        "set phrases": Layer(phrase & ~idiom, "phrase", price=0.6),
        "short frames": Layer(frame & short, "frame", price=100),
        "long frames": Layer(frame & ~short, "frame", price=40),
        "long": Layer(plain & (lengths > settings.min_slots + 1), overlap=0.2),
        "middling": Layer(plain & (lengths == settings.min_slots + 1), overlap=0.2),
        "short": Layer(plain & short & anchored, price=4, overlap=0.3),
        "short schematic": Layer(plain & short & ~anchored, price=4, overlap=0.03, fills_gaps=True),
    }


def members_of(layers: dict[str, Layer], kind: str) -> np.ndarray:
    return np.any([layer.members & (layer.kind == kind) for layer in layers.values()], axis=0)
