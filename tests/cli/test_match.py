import csv
import json
import re

import pytest

from tests.support import COELM, ROOT, run, spawn

HOSTILE = "=cmd as good as <script>alert(1)</script> \x1b]0;title\x07 of the people"


@pytest.fixture
def match(files, write):
    return lambda text, *flags, name="a.txt": (
        run("match", write(name, text), "--inventory", files / "patterns.txt", *flags).out
    )


def test_text_shows_a_choice_and_all_lists_every_one(match):
    assert "It is [as well as]{as well as} one [of the people]{of the NOUN}." in match(
        "It is as well as one of the people."
    )
    assert match("One of the people.", "--all").count("of the people") == 2


def test_json_lines_have_a_row_for_each_document(match, tmp_path):
    rows = match('{"id": "a", "text": "So as good as."}\n{"id": "b", "text": ""}', "--format", "jsonl", name="a.jsonl")
    construct = {"pattern": "as ADJ as", "text": "as good as", "start": 3, "end": 13, "words": [1, 4]}
    about = {"file": "a.jsonl", "folder": tmp_path.name}
    assert list(map(json.loads, rows.splitlines())) == [
        {"id": "a", "constructs": [construct]} | about,
        {"id": "b", "constructs": []} | about,
    ]


def test_a_users_text_stays_text(match, inventory):
    assert "\x1b" not in match(HOSTILE) + match(HOSTILE, "--all")
    for page in (match(HOSTILE, "--format", "html", "--all"), inventory.find(HOSTILE)._repr_html_()):
        assert "<mark>as good as</mark>" in page and "&lt;script&gt;" in page and "<script>alert" not in page
    (_, row, *_) = csv.reader(
        match(json.dumps({"id": "=1+1", "text": HOSTILE}), "--format", "csv", name="a.jsonl").splitlines()
    )
    assert row[:3] == ["'=1+1", "as ADJ as", "as good as"]


def test_conllu_gains_cxn_on_the_head_and_keeps_every_other_byte():
    german = ROOT / "examples/german.conllu"
    marked = run("match", german, "--inventory", ROOT / "examples/german.txt", "--format", "conllu").out
    assert re.search(r"\tHaus\t.*Cxn=ADP_DET_ADJ_NOUN", marked)
    assert re.sub(r"\tCxn=.*", "\t_", re.sub(r"\|Cxn=.*", "", marked)) == german.read_text()


def test_tagged_output_matches_as_the_text_does(files, match, texts):
    tagged = run("tag", files / "corpus.jsonl").out
    found = [
        match(text, "--format", "csv", name=name)
        for text, name in ((tagged, "a.conllu"), ("\n\n".join(texts), "a.txt"))
    ]
    first, second = ([row[1] for row in csv.reader(rows.splitlines(True))] for rows in found)
    assert first == second and len(first) > 500


def test_standard_input_is_read():
    assert "as ADJ as" in spawn(*COELM, "match", "-", "--inventory", "en", "--all", input="It is as tall as me.").out
