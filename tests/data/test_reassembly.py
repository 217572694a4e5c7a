from collections import Counter

import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from coelm import CxgTokenizer, Inventory, annotate
from coelm.data.reassembly import Markers, reassemble
from coelm.data.reassembly_kernel import choose_constructs
from coelm.data.spans import Spans


def test_figure_2(texts):
    inventory = Inventory.from_patterns(["if DT NOUN AUX", "SCONJ DT NOUN", "may be ADJ", "MD AUX ADJ"])
    tokenizer = CxgTokenizer.train(texts, inventory, 400)
    rows = Dataset.from_dict({"text": ["If this fluid is air, the force may be small."] * 200})
    markers = Markers.of(tokenizer)
    marked = annotate(rows, tokenizer, inventory).map(
        reassemble, batched=True, with_indices=True, fn_kwargs={"markers": markers, "p_s": 1, "p_a": 0.5}
    )
    outcomes = {tokenizer.decode(ids) for ids in marked["reassembled_ids"]}
    assert "<|cxg:if DT NOUN AUX|>If this fluid is air, the force<|cxg:may be ADJ|> may be small." in outcomes
    assert len(outcomes) == 3 * 3  # one of two markers, or none, in each of two places


def test_markers_are_as_frequent_as_the_method_says():
    p_s, p_a, count = 0.8, 0.3, 100_000
    markers = Markers(0, schematic=np.array([True, False, False]), weights=np.array([1.0, 1.0, 2.0]))
    spans = Spans(np.repeat(np.arange(count) * 5, 3), np.full(3 * count, 3), np.tile([0, 1, 2], count))
    drawn = Counter(markers.draw(spans, p_s, p_a, np.random.default_rng(0))[1].tolist())
    expected = [1 / 4 * p_a * p_s, 1 / 4 * (1 - p_a) * p_s, 2 / 4 * (1 - p_a) * p_s]
    assert [drawn[n] / count for n in range(3)] == pytest.approx(expected, abs=0.005)


def algorithm_1(starts, lengths, weights, chances, draws, room):
    chosen, position = [], 0
    while position <= max(starts, default=-1):
        here, step = [i for i, start in enumerate(starts) if start == position], 1
        bounds = np.cumsum([weights[i] * chances[i] / sum(weights[j] for j in here) for i in here])
        i = next((i for i, bound in zip(here, bounds, strict=True) if draws[here[0]] < bound), None)
        if i is not None and len(chosen) + 1 + position + lengths[i] <= room:
            chosen, step = [*chosen, i], lengths[i]
        position += step
    return chosen


@given(st.integers(0, 2**32), st.integers(0, 60), st.integers(0, 50))
def test_the_kernel_is_algorithm_1(seed, size, room):
    rng = np.random.default_rng(seed)
    case = (np.sort(rng.integers(30, size=size)), rng.integers(1, 6, size), *rng.random((3, size)), room)
    assert choose_constructs(*case).tolist() == algorithm_1(*case)


@given(st.floats(0, 1), st.floats(0, 1), st.integers(0, 2**32))
def test_removing_markers_gives_back_the_plain_tokens(annotated, tokenizer, p_s, p_a, seed):
    batch = annotated[:3]
    rows = reassemble(batch, range(3), markers=Markers.of(tokenizer), p_s=p_s, p_a=p_a, seed=seed)["reassembled_ids"]
    assert [row[row < tokenizer.construction_ids.start].tolist() for row in rows] == batch["input_ids"]
