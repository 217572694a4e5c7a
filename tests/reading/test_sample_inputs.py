"""Small files of the kinds that users have, each with its right result."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.support import refusal, run

INPUTS = Path(__file__).parent / "inputs"


def search(pattern, name, *flags):
    return json.loads(run("search", pattern, INPUTS / name, "--json", *flags).out)


@pytest.mark.parametrize(
    ("name", "pattern", "hits"),
    [
        ("direction-marks.txt", "on the other hand", 2),
        ("direction-marks.txt", "give PRON a break .", 1),
        ("emphasis.md", "as ADJ as", 2),
        ("plus-reordered.conllu", "* ADJ", 1),
        ("final-letter.txt", "plan b", 2),
        ("final-letter.txt", "vitamin c", 2),
        ("final-letter.txt", "plan B.", 2),
        ("quotes-refused.tsv", '" come in , "', 1),
        ("vertical.vrt", "VVD PP$ way", 1),
        ("vertical.vrt", "PP {elbow}", 1),
        ("french.conllu", "du NOUN", 1),
        ("french.conllu", "l' NOUN", 1),
        ("french.conllu", "l'odeur du|des", 1),
        ("french.conllu", "peut-être", 1),
        ("spaced-word.conllu", '<"có thể"> VERB', 1),
    ],
)
def test_a_search_has_its_hits(name, pattern, hits):
    assert search(pattern, name)["hits"] == hits


@pytest.mark.parametrize(("name", "ids"), [("quotes-merge.tsv", "abcd"), ("quotes-refused.tsv", "ab")])
def test_a_quotation_mark_in_plain_tsv_is_text(name, ids):
    lines = run("match", INPUTS / name, "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == list(ids)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("type-column.csv", "It has: id, type, body. Pass --text-column body"),
        ("no-header.tsv", 'has no column "text"'),
        ("two-text-columns.csv", 'the column "text" more than once'),
    ],
)
def test_a_table_without_one_clear_text_column_is_refused(name, message):
    assert message in refusal("match", INPUTS / name, "--format", "jsonl")


def test_conllu_plus_is_read_by_its_columns():
    found = search("DET NOUN", "plus.cupt")
    assert (found["hits"], found["words"]) == (2, 5)


def test_a_vertical_file_gives_its_words_lemmas_and_attributes():
    found = search("elbowed * way", "vertical.vrt")
    assert (found["hits"], found["words"], found["lines"][0]["year"]) == (1, 7, "1890")
    assert "2\telbowed\telbow\tVERB\tVVD" in run("tag", INPUTS / "vertical.vrt").out


def test_word_tags_are_read_by_a_flag_that_a_warning_names():
    assert search("VBD PRP$ way", "word-tag.txt", "--word-tags")["hits"] == 2
    assert "--word-tags" in run("search", "VBD PRP$ way", INPUTS / "word-tag.txt").err


def test_a_tei_header_is_metadata_and_no_markup_is_text():
    first, second = search("VERB PRP$ way", "tei.xml")["lines"]
    assert (first["left"], first["text"], first["title"]) == ("She ", "elbowed her way", "As Good As Gold")
    assert second["right"].strip() == "home & slept."


@pytest.mark.parametrize("command", [["search", "VERB PRP$ way"], ["match", "--inventory", "en"]])
def test_a_tables_other_columns_stand_beside_each_hit(command):
    rows = list(csv.DictReader(io.StringIO(run(*command, INPUTS / "metadata.csv", "--format", "csv").out)))
    assert {(row["speaker"], row["year"], row["genre"], row["file"], row["folder"]) for row in rows} == {
        ("F01", "1890", "fiction", "metadata.csv", "inputs"),
        ("M02", "1920", "letter", "metadata.csv", "inputs"),
    }


@pytest.mark.parametrize(
    ("name", "count"), [("footnotes.txt", 3), ("spaced-ellipsis.txt", 2), ("numbered-list.txt", 2)]
)
def test_a_text_has_its_sentences(name, count):
    assert run("tag", INPUTS / name).out.count("# sent_id") == count


def test_an_inventorys_operators_match_as_in_a_search(write):
    text = write("a.txt", "It is a very big dog. He gave an apple to me. The more I saw, the more I liked.")
    found = json.loads(run("match", text, "--inventory", INPUTS / "operators.txt", "--format", "jsonl").out)
    for pattern in (INPUTS / "operators.txt").read_text().splitlines():
        hits = [line["text"] for line in json.loads(run("search", pattern, text, "--json").out)["lines"]]
        assert [construct["text"] for construct in found["constructs"] if construct["pattern"] == pattern] == hits != []


def test_a_penn_tag_that_a_files_tag_set_lacks_gets_a_warning():
    assert "has no tag VBD" in run("search", "VBD", INPUTS / "vertical.vrt").err
