import csv
import json

import pytest

from tests.support import refusal, run


@pytest.fixture
def corpus(write):
    return write("a.txt", "=A zebra is as tall as Bo.\n\nThe ant was as small as Al.")


def test_a_concordance_is_aligned_and_counted(corpus):
    first, second, count = run("search", "as ADJ as", corpus).out.splitlines()
    assert first.index("[as tall as]") == second.index("[as small as]")
    assert count == "2 in 14 words: 142,857.1 per million"


@pytest.mark.parametrize(
    ("order", "first"), [("left", "as tall as"), ("match", "as small as"), ("right", "as small as")]
)
def test_sorting_and_csv(corpus, order, first):
    rows = list(
        csv.DictReader(run("search", "as ADJ as", corpus, "--sort", order, "--format", "csv").out.splitlines(True))
    )
    assert rows[0]["text"] == first and not any(row["left"].startswith("=") for row in rows)


def test_a_sample_follows_its_seed_and_the_count_is_of_all(files):
    command = ["search", "the NOUN of", files / "corpus.jsonl", "--json", "--sample", 5, "--seed"]
    first, again, other = (json.loads(run(*command, seed).out) for seed in (1, 1, 2))
    assert first == again != other and len(first["lines"]) == 5 < first["hits"] == other["hits"]


def test_fillers_need_an_open_slot(corpus):
    assert "no open slot" in refusal("search", "as tall as", corpus, "--fillers")
