import csv
import json

import pytest

from coelm import Corpus
from tests.support import conllu, refusal, run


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


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json", "xlsx"])
def test_hits_that_were_saved_in_the_corpus_are_not_found_again(tmp_path, suffix):
    (tmp_path / "a.txt").write_text("It was as cold as ice.")
    run("search", "as ADJ as", tmp_path / "a.txt", "-o", tmp_path / f"hits.{suffix}")
    run("search", "as ADJ as", tmp_path / "a.txt", "--sheet", tmp_path / "sheet.csv")
    (tmp_path / "matches.csv").write_text(run("match", tmp_path / "a.txt", "--format", "csv").out)
    assert list(Corpus(tmp_path)) == ["It was as cold as ice."]


@pytest.mark.parametrize("words", ["She/_/PRP left/_/VBD", "She/PRON/_ left/VERB/_"])
def test_a_file_with_one_level_of_tags_gets_the_other(write, words):
    assert list(Corpus(write("a.conllu", conllu(words))).search("PRON VBD").text) == ["She left"]


def test_the_language_of_a_folder_is_not_that_of_its_first_file(tmp_path):
    (tmp_path / "a.txt").write_text("Der alte Mann ging am Abend nach Hause und schlief sofort ein. " * 1000)
    for name in "bcdefg":
        (tmp_path / f"{name}.txt").write_text("The old man went home in the evening and fell asleep at once. " * 1000)
    assert Corpus(tmp_path).collection.language in ("", "en")


def test_a_file_in_two_domains_is_refused(tmp_path):
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "a.txt").write_text("We left.")
    assert "named twice" in refusal("induce", tmp_path / "books", tmp_path / "books" / "a.txt", "-o", tmp_path / "i")
