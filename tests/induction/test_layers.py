"""Worked examples of the layer that a candidate gets, on both sides of each threshold."""

from itertools import product

import numpy as np
import pytest

from coelm.induction.sequences.cues import Cues
from coelm.induction.sequences.layers import members_of, sort_into_layers
from coelm.settings import InductionSettings
from tests.induction.toy_text import encode

SENTENCES = [
    "on/ADP the/DET other/ADJ hand/NOUN",
    "the/DET end/NOUN of/ADP the/DET day/NOUN is/AUX near/ADJ",
    "and/CCONJ so/ADV that/SCONJ we/PRON want/VERB to/PART go/VERB",
]
ORDINARY_CUES = {"counts": 100, "cohesion": 2.0, "significance": 10.0, "closure": 0.2, "continuation": 0.9}


def layers_of(patterns, cues, **settings):
    """Sort the patterns as if each had `ORDINARY_CUES`, but for the given `cues`."""
    rows, text, vocabulary = encode(SENTENCES, patterns)
    arrays = {name: np.full(len(rows), value) for name, value in (ORDINARY_CUES | cues).items()}
    return sort_into_layers(rows, Cues(**arrays), text, vocabulary, InductionSettings(**settings))


def layer_of(pattern, cues, **settings):
    """Return the name of the pattern's one layer, or None if the pattern is dropped."""
    names = [name for name, layer in layers_of([pattern], cues, **settings).items() if layer.members[0]]
    assert len(names) <= 1, names
    return names[0] if names else None


@pytest.mark.parametrize(
    ("pattern", "layer"),
    [
        ("DET ADJ NOUN", "short schematic"),
        ("the ADJ NOUN", "short"),
        ("ADP DET ADJ NOUN", "middling"),
        ("the NOUN of the NOUN", "long"),
    ],
)
def test_a_plain_unit_is_sorted_by_its_length_and_its_words(pattern, layer):
    assert layer_of(pattern, {}) == layer


def test_short_means_the_fewest_slots_that_the_settings_allow():
    assert layer_of("on the ADJ NOUN", {}, min_slots=4) == "short"
    assert layer_of("the NOUN of the NOUN", {}, min_slots=4) == "middling"


@pytest.mark.parametrize(
    ("pattern", "needed"),
    [
        ("the ADJ NOUN", 0.05),
        ("DET ADJ NOUN", 0.1),
        ("DET NOUN ADP", 0.4),
        ("NOUN of the", 0.4),
        ("the NOUN is", 0.4),
        ("the NOUN and", 0.4),
    ],
)
def test_a_unit_needs_more_closure_if_it_has_no_word_or_ends_in_a_function_word(pattern, needed):
    assert layer_of(pattern, {"closure": needed}) is not None
    assert layer_of(pattern, {"closure": needed - 0.01}) is None
    assert layer_of(pattern, {"closure": 0}, closure=0) is not None


@pytest.mark.parametrize(
    ("pattern", "cues", "layer"),
    [
        ("on the other hand", {"cohesion": 3.0}, "idioms"),
        ("on the other hand", {"cohesion": 2.9}, "middling"),
        ("on the ADJ hand", {"cohesion": 3.0}, "set phrases"),
        ("ADP DET ADJ NOUN", {"cohesion": 9.0}, "middling"),
        ("on the other hand", {"cohesion": 3.0, "closure": 0, "continuation": 0.3}, "idioms"),
        ("on the other hand", {"cohesion": 3.0, "closure": 0, "continuation": 0.31}, None),
        ("the end of", {"cohesion": 3.0, "closure": 0}, "idioms"),
    ],
)
def test_a_phrase_is_cohesive_has_a_word_and_does_not_break_off(pattern, cues, layer):
    assert layer_of(pattern, cues) == layer


@pytest.mark.parametrize(
    ("pattern", "cues", "layer"),
    [
        ("the NOUN of", {"cohesion": 1.0}, "short frames"),
        ("the NOUN of", {"cohesion": 0.9}, None),
        ("the NOUN of", {"closure": 0.5}, "short"),
        ("on the NOUN of", {}, "long frames"),
        ("so ADJ that", {}, "short frames"),
        ("we VERB to", {}, "short frames"),
        ("DET NOUN of", {}, None),
        ("the NOUN ADP", {}, None),
    ],
)
def test_a_frame_begins_with_a_word_and_ends_in_a_linking_word(pattern, cues, layer):
    assert layer_of(pattern, cues) == layer


@pytest.mark.parametrize(
    ("pattern", "cohesion"), [("the other hand", 5.0), ("the NOUN of", 2.0), ("DET ADJ NOUN", 2.0)]
)
def test_every_kind_of_unit_must_be_significant_unless_that_is_turned_off(pattern, cohesion):
    assert layer_of(pattern, {"cohesion": cohesion, "significance": 4.0}) is not None
    assert layer_of(pattern, {"cohesion": cohesion, "significance": 3.9}) is None
    assert layer_of(pattern, {"cohesion": cohesion, "significance": -5.0}, significance=0) is not None


def test_without_layers_the_closed_units_and_the_frames_share_one():
    assert layer_of("DET ADJ NOUN", {}, layers=False) == "all"
    assert layer_of("the NOUN of", {}, layers=False) == "all"
    assert layer_of("NOUN of the", {}, layers=False) is None
    assert layer_of("DET ADJ NOUN", {"significance": 3.9}, layers=False) is None


def test_members_of_a_kind_come_from_all_its_layers():
    kinds = {
        "on the other hand": "phrase",
        "on the ADJ hand": "phrase",
        "the NOUN of": "frame",
        "on the NOUN of": "frame",
        "DET ADJ NOUN": "plain",
        "the NOUN of the NOUN": "plain",
    }
    layers = layers_of(list(kinds), {"cohesion": [5.0, 5.0, 2.0, 2.0, 2.0, 2.0]})
    for (index, pattern), kind in product(enumerate(kinds), ("phrase", "frame", "plain")):
        assert members_of(layers, kind)[index] == (kinds[pattern] == kind), (pattern, kind)


def test_only_the_last_layer_fills_the_gaps_that_the_others_leave():
    layers = layers_of(["DET ADJ NOUN"], {})
    assert [name for name, layer in layers.items() if layer.fills_gaps] == ["short schematic"] == list(layers)[-1:]
