"""The cues against a worked example, and against plain counting."""

import math
from collections import Counter
from dataclasses import asdict

import pytest

from coelm.induction.sequences import slots
from coelm.induction.sequences.cues import measure_cues
from tests.induction.toy_text import encode, random_patterns, random_sentences, spans, split


def cues_of(sentences, patterns):
    """Return a mapping of the cues for each pattern."""
    columns = asdict(measure_cues(*encode(sentences, patterns)))
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def plain_cues(sentences, pattern):
    uses = spans(pattern, sentences)
    count = len(uses)
    word_count = sum(len(sentence.split()) for sentence in sentences)
    parts = pattern.split()
    expected = 0
    for cut in range(1, len(parts)):
        left = spans(" ".join(parts[:cut]), sentences)
        right = spans(" ".join(parts[cut:]), sentences)
        expected = max(expected, len(left) * len(right) / word_count)
    deviance = 2 * (count * math.log(count / expected) - (count - expected))

    next_tags = Counter()
    for number, _, end in uses:
        tags = [tag for _, tag in split(sentences[number])] + ["PUNCT"]
        next_tags[tags[end]] += 1
    pauses = next_tags.pop("PUNCT", 0)
    return {
        "counts": count,
        "cohesion": math.log(count / expected),
        "significance": math.copysign(math.sqrt(deviance), count - expected),
        "closure": pauses / count,
        "continuation": max(next_tags.values(), default=0) / count,
    }


def test_the_cues_of_a_worked_example():
    sentences = [
        "by/ADP the/DET way/NOUN",
        "by/ADP the/DET way/NOUN ,/PUNCT go/VERB",
        "by/ADP the/DET way/NOUN go/VERB",
        "by/ADP the/DET way/NOUN home/ADV",
        "by/ADP the/DET sea/NOUN way/NOUN",
    ]
    # There are 20 words. Chance gives 5 * 4 / 20 for "by | the way", and the higher 5 * 5 / 20 for "by the | way".
    (cues,) = cues_of(sentences, ["by the way"])
    assert cues == pytest.approx(
        {"counts": 4, "cohesion": math.log(4 / 1.25), "significance": 1.9507, "closure": 2 / 4, "continuation": 1 / 4},
        abs=1e-4,
    )


@pytest.mark.parametrize("words_at_once", [100, 200_000])
def test_the_cues_agree_with_plain_counting(words_at_once, monkeypatch):
    monkeypatch.setattr(slots, "_WORDS_AT_ONCE", words_at_once)
    sentences = random_sentences(150, seed=0)
    patterns = random_patterns(sentences, 60, seed=0)
    measured = cues_of(sentences, patterns)
    for pattern, cues in zip(patterns, measured, strict=True):
        assert cues == pytest.approx(plain_cues(sentences, pattern)), pattern
    # The patterns lie on both sides of chance, so the sign is tested too.
    assert {cues["significance"] > 0 for cues in measured} == {True, False}


def test_a_pattern_that_never_occurs_is_below_chance_and_has_finite_cues():
    (cues,) = cues_of(["the/DET old/ADJ dog/NOUN", "dog/NOUN the/DET"], ["dog the old"])
    assert cues["counts"] == cues["closure"] == cues["continuation"] == 0
    assert -math.inf < cues["cohesion"] < 0
    assert cues["significance"] == pytest.approx(-math.sqrt(2 * 2 / 5))
