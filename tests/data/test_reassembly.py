from collections import Counter

import numpy as np
import pytest
from datasets import Dataset, IterableDataset, load_dataset
from hypothesis import given
from hypothesis import strategies as st

from coelm import CoelmError, CxgTokenizer, Inventory, annotate, reassemble
from coelm.data.reassembly import Markers
from coelm.data.reassembly_kernel import choose_constructs
from coelm.data.spans import Spans


def test_figure_2(texts):
    inventory = Inventory.from_patterns(["if DT NOUN AUX", "SCONJ DT NOUN", "may be ADJ", "MD AUX ADJ"])
    tokenizer = CxgTokenizer.train(texts, inventory, 400)
    rows = Dataset.from_dict({"text": ["If this fluid is air, the force may be small."] * 200})
    options = {"tokenizer": tokenizer, "p_s": 1, "p_a": 0.5}
    marked = annotate(rows, tokenizer, inventory).map(reassemble, batched=True, fn_kwargs=options)
    outcomes = {tokenizer.decode(ids) for ids in marked["input_ids"]}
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
    rows = reassemble(batch, tokenizer, p_s, p_a, seed)["input_ids"]
    assert [[token for token in row if token not in tokenizer.construction_ids] for row in rows] == batch["input_ids"]


def test_a_stream_is_annotated_and_reassembled_like_a_dataset_whatever_the_batches(
    texts, annotated, tokenizer, inventory, files
):
    options = {"batched": True, "fn_kwargs": {"tokenizer": tokenizer}}
    marked = annotated.map(reassemble, **options)
    assert marked["input_ids"] != annotated["input_ids"]
    stream = annotate(
        load_dataset("json", data_files=str(files / "corpus.jsonl"), streaming=True), tokenizer, inventory
    )
    assert isinstance(stream["train"], IterableDataset)
    streamed = stream["train"].map(reassemble, batch_size=7, **options)
    assert [row["input_ids"] for row in streamed] == list(marked["input_ids"])

    with pytest.raises(CoelmError, match="holds markers already"):
        marked.map(reassemble, **options)
    with pytest.raises(CoelmError, match="batched=True"):
        annotated.map(reassemble, fn_kwargs={"tokenizer": tokenizer})
