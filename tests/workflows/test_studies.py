import csv
import io
import json
import re
import shlex

import openpyxl
import pandas as pd
import pytest

import coelm
from coelm.storage import RESOURCES
from tests.support import ROOT, refusal, run

ROWS = [
    {"id": "1905-a", "genre": "law", "text": "She gave him a hat. He gave her a book. They sent us a letter."},
    {"id": "1909-b", "genre": "law", "text": "We sent a letter to them. I sent a book to her."},
    {"id": "1951-c", "genre": "news", "text": "Nothing happened here today."},
    {"id": "d", "genre": "tale", "text": "He told me a story."},
]
DITRANSITIVE = "verb:VERB IOBJ OBJ"


@pytest.fixture
def corpus(write):
    return write("corpus.jsonl", "\n".join(map(json.dumps, ROWS)))


def rows(*command):
    return json.loads(run(*command, "--json").out)["rows"]


def test_every_group_has_its_row_and_its_rate(corpus):
    law, news, tale = rows("search", DITRANSITIVE, corpus, "--by", "genre")
    assert (law["hits"], law["words"], law["documents"], law["per_million"]) == (3, 27, 2, pytest.approx(3e6 / 27))
    assert (news["hits"], news["low"], tale["hits"]) == (0, 0, 1) and news["high"] > 0
    by_decade = coelm.rates(DITRANSITIVE, corpus, ["decade", "verb"])
    assert by_decade.hits.tolist() == [2, 1, 0, 0, 0, 0, 0, 0, 1] and by_decade.decade[3] == "1950"
    own = rows("search", DITRANSITIVE, corpus, "--field", "letter=id:-(.)", "--by", "letter")
    assert [row["letter"] for row in own] == ["a", "b", "c", None]
    page = run("search", DITRANSITIVE, corpus, "--by", "genre", "--format", "html").out
    assert "<svg" in page and "111,111.1" in page


def test_an_interval_is_wider_where_hits_cluster_in_documents():
    even = ["the cat " * 5 + "a dog " * 45] * 40
    clustered = ["the cat " * 50] * 4 + ["a dog " * 50] * 36
    one, other = (
        coelm.rates("cat", [{"text": text, "g": 1} for text in texts], "g").iloc[0] for texts in (even, clustered)
    )
    assert one.per_million == other.per_million and other.high - other.low > 5 * (one.high - one.low) > 0


@pytest.mark.parametrize(
    ("conditions", "hits", "words"),
    [
        (["genre=LAW"], 3, 27),
        (["genre=law", "genre=tale"], 4, 32),
        (["genre!=law"], 1, 9),
        (["year=1906..1951"], 0, 16),
        (["year=1900-1905"], 3, 15),
        (["year>=1905", "year<1909"], 3, 15),
        (["verb=give"], 2, 36),
    ],
)
def test_where_picks_a_subcorpus(corpus, conditions, hits, words):
    found = json.loads(run("search", DITRANSITIVE, corpus, "--json", *(f"--where={each}" for each in conditions)).out)
    assert (found["hits"], found["words"]) == (hits, words)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--where", "gnre=law"], "Did you mean genre?"),
        (["--where", "genre=lwa"], "such as law, news"),
        (["--where", "genre"], "no condition"),
        (["--by", "gnre"], "Did you mean genre?"),
        (["--field", "x=id:(", "--by", "x"], "regular expression"),
        (["--frequencies", "vreb"], "It has: verb, IOBJ, OBJ"),
        (["--sort", "lfet"], "no slot lfet"),
    ],
)
def test_a_mistake_is_never_a_silent_zero(corpus, flags, message):
    assert message in refusal("search", DITRANSITIVE, corpus, *flags)


def test_a_frequency_list_counts_forms_or_lemmas(corpus):
    listed = coelm.frequencies(DITRANSITIVE, corpus, "verb", lemmas=True)
    assert listed.iloc[0].tolist() == ["give", 2, 0.5, 1, pytest.approx(1 - 15 / 36)]
    assert [listed.attrs[name] for name in ("tokens", "types", "hapaxes")] == [4, 3, 2]
    assert rows("search", DITRANSITIVE, corpus, "--frequencies", "verb")[0]["filler"] == "gave"


def test_search_returns_slots_and_metadata_and_sorts_by_a_slot():
    found = coelm.search(DITRANSITIVE, pd.DataFrame(ROWS), sort="OBJ", where={"year": (1900, None)})
    assert found[["OBJ", "verb_lemma", "genre"]].to_numpy().tolist() == [
        ["a book", "give", "law"],
        ["a hat", "give", "law"],
        ["a letter", "send", "law"],
    ]
    assert coelm.search(DITRANSITIVE, ROWS, sort="IOBJ:left").IOBJ.tolist() == ["her", "him", "us", "me"]
    assert list(coelm.search("zeppelin ADJ", ["No such thing."]).columns[-3:]) == ["ADJ", "ADJ_lemma", "hit"]


def test_the_three_collexeme_analyses_have_the_right_counts(corpus):
    def cells(frame, **labels):
        (row,) = frame[(frame[list(labels)] == pd.Series(labels)).all(axis=1)].itertuples()
        return row.together, row.word_elsewhere, row.other_words, row.neither

    simple = coelm.collexemes(DITRANSITIVE, corpus)
    assert (cells(simple, word="send"), simple.word[0], simple.attrs["total"]) == ((1, 2, 3, 1), "give", 7)
    assert cells(coelm.collexemes(DITRANSITIVE, corpus, total=100), word="send") == (1, 2, 3, 94)
    assert coelm.collexemes(DITRANSITIVE, corpus, total="words").attrs["total"] == 36
    distinctive = coelm.collexemes([DITRANSITIVE, "verb:VERB OBJ to NP"], corpus)
    assert cells(distinctive, word="send", construction="verb:VERB OBJ to NP") == (2, 1, 0, 3)
    assert cells(coelm.collexemes(DITRANSITIVE, corpus, ["verb", "OBJ"]), word="give", partner="hat") == (1, 1, 0, 2)
    assert "The total is 7: the words tagged VERB" in run("collexemes", DITRANSITIVE, corpus).out
    assert "at least" in refusal("collexemes", DITRANSITIVE, corpus, "--total", 3)
    assert "no hit" in refusal("collexemes", "zeppelin ADJ", corpus)


@pytest.mark.parametrize("saved_as", ["csv", "semicolons", "utf-16", "xlsx"])
def test_a_coded_sheet_comes_back(corpus, tmp_path, saved_as):
    sheet = tmp_path / "sheet.csv"
    run("search", DITRANSITIVE, corpus, "--sheet", sheet)
    assert "new file" in refusal("search", DITRANSITIVE, corpus, "--sheet", sheet)
    header, *lines = csv.reader(io.StringIO(sheet.read_text("utf-8-sig")))
    for line, verdict, sense in zip(lines, ["Yes", "no", "1", ""], ["réel", "", "réel", "dit"], strict=True):
        line[1] = verdict
        line.append(sense)
    table = [[*header, "sense"], *reversed(lines)]
    if saved_as == "xlsx":
        workbook = openpyxl.Workbook()
        for line in table:
            workbook.active.append([1 if cell == "1" else cell or None for cell in line])
        workbook.save(sheet := tmp_path / "sheet.xlsx")
    else:
        encoding, delimiter = {"csv": ("utf-8-sig", ","), "semicolons": ("cp1252", ";"), "utf-16": ("utf-16", "\t")}[
            saved_as
        ]
        with sheet.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(table)
    counts = json.loads(run("search", DITRANSITIVE, corpus, "--coded", sheet, "--by", "sense", "--json").out)
    assert [(row["sense"], row["hits"], row["words"]) for row in counts["rows"]] == [("dit", 1, 36), ("réel", 2, 36)]
    precision = [counts[name] for name in ("precision", "precision_low", "precision_high")]
    assert precision == pytest.approx([2 / 3, 0.2077, 0.9385], abs=1e-4)
    assert coelm.collexemes(DITRANSITIVE, corpus, coded=sheet).together.tolist() == [1, 1, 1]
    assert "No row of" in refusal("search", "a NOUN", corpus, "--coded", sheet)


def test_a_verdict_that_is_not_understood_is_refused_with_its_line(corpus, write):
    sheet = write("sheet.csv", "hit,keep\nhit-0,yes\nhit-1,maybe\n")
    assert "line 3" in refusal("search", DITRANSITIVE, corpus, "--coded", sheet)


def test_the_manuals_three_studies_run_on_the_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("index", RESOURCES / "sample", "-o", "six")
    commands = re.findall(r"^coelm (.* six .*)", (ROOT / "docs/studies.md").read_text(), re.MULTILINE)
    by_genre, verbs, datives, modals = (
        rows(*shlex.split(command.replace("file=government.jsonl.gz", "genre=state-of-the-union")))
        for command in commands
    )
    assert by_genre[0]["genre"] == "fiction" and by_genre[0]["per_million"] > by_genre[1]["high"]
    assert [row["word"] for row in verbs[:2]] == ["make", "find"]
    prefers = {row["word"]: "IOBJ" in row["construction"] for row in datives}
    assert [prefers[verb] for verb in ("give", "tell", "bring", "take")] == [True, True, False, False]
    shall = {row["decade"]: row for row in modals if row["modal"] == "shall"}
    assert shall["1950"]["low"] > shall["2000"]["high"]


def test_a_coded_row_finds_its_hit_after_a_phrase_has_grown(write, tmp_path):
    corpus = write("a.txt", "She sold the house on the hill. He sold a boat.")
    run("search", "{sell} DET NOUN", corpus, "--sheet", sheet := tmp_path / "sheet.csv")
    header, first, second = sheet.read_text().splitlines()
    sheet.write_text("\n".join([header, first.replace(",,", ",no,", 1), second]))
    found = run("search", "{sell} OBJ", corpus, "--coded", sheet, "--format", "jsonl")
    assert [json.loads(line)["text"] for line in found.out.splitlines()] == ["sold a boat"]
