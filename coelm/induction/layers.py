"""Which candidates are whole units, and which of those compete with one another. An addition to the paper.

Annealed together, short and general patterns cover the text and leave no reason to keep `on the other hand`
or `in the NOUN of`. So each kind of unit describes the text on its own. The constants were set by the five
quality figures on the treebank's development set.
"""

from dataclasses import dataclass

import numpy as np

from coelm.grammar.patterns import Level
from coelm.induction.cues import Cues
from coelm.induction.slots import SlotText, Vocabulary, lengths_of
from coelm.settings import InductionSettings

PHRASES = "set phrases"
_PHRASE_COHESION, _FRAME_COHESION = 3.0, 1.0
P: dict = {}
_LINKERS = ("ADP", "SCONJ", "PART")


@dataclass(frozen=True)
class Layer:
    members: np.ndarray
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
    real = (cues.significance >= settings.significance) | (settings.significance == 0)
    # A unit can end where a clause does, or be a frame that ends in the word which links to its complement.
    closed = cues.closure >= settings.closure * np.where(anchored, 1, 2)
    linkers = [number for number, slot in enumerate(vocabulary.slots) if slot.value in _LINKERS]
    linked = (vocabulary.levels[last] == Level.WORD) & text.includes[:, linkers].any(axis=1)[last]
    needy = [number for number, slot in enumerate(vocabulary.slots) if slot.value in P.get("needy", ())]
    closed &= ~(np.isin(last, needy) | text.includes[:, needy].any(axis=1)[last]) | (cues.closure >= P.get("nc", 0))
    frame = real & ~closed & linked & fixed[:, 0] & (cues.cohesion >= _FRAME_COHESION)
    if not settings.layers:
        return {"all": Layer(real & closed | frame)}

    phrase = real & anchored & (closed | linked) & (cues.cohesion >= _PHRASE_COHESION)
    frame, plain, short = frame & ~phrase, real & closed & ~phrase, lengths == settings.min_slots
    return {
        PHRASES: Layer(phrase, price=P.get("pp", 0.6)),
        "short frames": Layer(frame & short, price=P.get("fp", 30)),
        "long frames": Layer(frame & ~short, price=30),
        "long": Layer(plain & (lengths > settings.min_slots + 1), overlap=P.get("lo", 0.3)),
        "middling": Layer(plain & (lengths == settings.min_slots + 1), overlap=P.get("mo", 0.3)),
        "short": Layer(plain & short & anchored, price=P.get("sp", 4), overlap=P.get("so", 1)),
        "short schematic": Layer(plain & short & ~anchored, price=4, overlap=P.get("fo", 0.08), fills_gaps=True),
    }
