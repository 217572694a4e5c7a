"""Small files that stand for the faults which users report of corpus tools, each with its right result."""

import json
import re
import sys

import pytest
import yaml

from tests.support import ROOT, refusal, run, spawn

INPUTS = ROOT / "tests" / "inputs"
EQUATIVE = "as ADJ as"


def search(pattern, name, *flags):
    return json.loads(run("search", pattern, INPUTS / name, "--json", *flags).out)


HITS = [
    ("irregular-verbs.txt", "{fight}|{flee}|{feed}|{shake}|{sing}|{drink}|{bleed}", 7),
    ("irregular-plurals-superlatives.txt", "{leaf}|{goose}|{tomato}|{hot}|{sad}", 5),
    ("archaic.txt", "{have}|{be}|{shall}", 5),
    ("line-end-hyphen.txt", "into account", 1),
    ("line-end-hyphen.txt", EQUATIVE, 1),
    ("gutenberg-underscores.txt", EQUATIVE, 1),
    ("gutenberg-underscores.txt", "<s> on the other hand ,", 1),
    ("gutenberg-boilerplate.txt", "as * as", 1),
    ("subtitles.srt", EQUATIVE, 3),
    ("transcript.cha", "the ball", 2),
    ("page.html", "as * as", 2),
    ("reviews-markup.csv", "<s> on the other hand", 1),
    ("reviews-markup.csv", "don't", 2),
    ("paper.pdf", EQUATIVE, 2),
    ("book.epub", EQUATIVE, 2),
    ("corpus.xlsx", EQUATIVE, 1),
    ("products.xml", EQUATIVE, 2),
    ("products.xml", "<s> it is", 2),
    ("film-script.xml", EQUATIVE, 1),
    ("section-header.xml", "as * as", 2),
    ("inline-phrases.xml", EQUATIVE, 1),
    ("hyphenated-compounds.txt", "{mother-in-law}", 1),
    ("hyphenated-compounds.txt", '[word="self-.*"]', 1),
    ("hyphenated-compounds.txt", "well-*", 3),
    ("case-flag.txt", '[word="(?-i)unkind"]', 1),
    ("case-flag.txt", '[word="U.*"%c]', 3),
    ("accents.txt", r'[word="caf\w|na\wve"]', 2),
    ("two-adjectives.txt", "n:NOUN -amod-> a:ADJ", 2),
    ("two-adjectives.txt", "a:ADJ; n:NOUN -amod-> a", 2),
]


@pytest.mark.parametrize(("name", "pattern", "hits"), HITS)
def test_a_file_its_index_and_its_tagged_text_give_the_right_hits(name, pattern, hits, write, tmp_path):
    found = search(pattern, name)
    assert found["hits"] == hits
    run("index", INPUTS / name, "-o", tmp_path / "index")
    assert search(pattern, tmp_path / "index") == found
    tagged = search(pattern, write("a.conllu", run("tag", INPUTS / name, "--parse").out))
    assert (tagged["hits"], tagged["words"]) == (hits, found["words"])


def test_every_kind_of_file_is_read_in_a_folder(write):
    names = ["subtitles.srt", "transcript.cha", "page.html", "paper.pdf", "book.epub", "corpus.xlsx"]
    folder = [write(f"all/{name}", (INPUTS / name).read_bytes()) for name in names][-1].parent
    write("all/ours.html", run("match", INPUTS / "page.html", "--format", "html").out)
    assert {line["file"] for line in search("ADJ", folder)["lines"]} == set(names)


def test_contracted_perfects_are_found():
    assert search("perfect", "has-contracted.txt", "--inventory", "en-named")["hits"] == 10


def test_offsets_point_into_the_text_as_it_is_written():
    (line,) = search("into account", "line-end-hyphen.txt")["lines"]
    assert (INPUTS / "line-end-hyphen.txt").read_text()[line["start"] : line["end"]] == "into ac-\ncount"


def test_what_is_no_text_becomes_metadata():
    book = search("as * as", "gutenberg-boilerplate.txt")
    assert (book["words"], book["lines"][0]["title"], book["lines"][0]["author"]) == (
        7,
        "The Salt Road",
        "A. N. Example",
    )
    assert [line["speaker"] for line in search("the ball", "transcript.cha")["lines"]] == ["MOT", "CHI"]
    assert search(EQUATIVE, "subtitles.srt")["lines"][0]["time"] == "00:00:01.000"
    assert [row["year"] for row in search(EQUATIVE, "xml-meta-name-elements.xml", "--by", "year")["rows"]] == [
        "1921",
        "1987",
    ]


def test_tei_gives_one_reading_and_whole_notes():
    texts = re.findall("# text = (.*)", run("tag", INPUTS / "tei-note.xml").out)
    assert texts[:6] == ["It is as gd as new.", "He is old.", "one man.", "A note the", "one", "two"]


def test_windows_1251_is_searched_for_plain_words_and_refused_for_tags():
    assert search("чем больше", "russian-1251.txt")["hits"] == 20
    assert "Russian" in refusal("search", "чем ADJ", INPUTS / "russian-1251.txt")


def test_half_of_a_surrogate_pair_stops_nothing(tmp_path):
    run("filter", INPUTS / "cut-emoji.jsonl", "--pattern", "good", "-o", tmp_path / "out")
    assert "x\ufffd" in run("search", "good", INPUTS / "cut-emoji.jsonl", "--by", "who", "--format", "html").out


@pytest.mark.parametrize(
    ("name", "condition", "hits"),
    [
        ("compact-dates.csv", "year=1960..1979", 3),
        ("compact-dates.csv", "date=1962", 2),
        ("iso-dates.csv", "date=1901-01-01..1910-12-31", 2),
        ("iso-dates.csv", "date>1901", 2),
        ("uncertain-and-float-years.csv", "year=1900..1910", 5),
        ("uncertain-and-float-years.csv", "year=1900-1904", 4),
        ("uncertain-and-float-years.csv", "year=1901", 2),
        ("numbers-as-names.jsonl", "v=7", 1),
        ("numbers-as-names.jsonl", "v=1.1", 1),
        ("numbers-as-names.jsonl", "v=12345678901234567890", 1),
        ("numbers-as-names.jsonl", "age=18-24", 1),
        ("numbers-as-names.jsonl", "age=18..24", 2),
        ("numbers-as-names.jsonl", "year=1850..1859", 1),
        ("numbers-as-names.jsonl", "year=1995..1995", 3),
    ],
)
def test_values_are_read_as_people_type_them(name, condition, hits):
    assert search(EQUATIVE, name, "--where", condition)["hits"] == hits


def test_a_value_that_a_range_cannot_place_is_counted_and_named():
    assert search("<s> *", "thousands-commas.csv", "--where", "score>=2")["hits"] == 3
    said = run("search", EQUATIVE, INPUTS / "uncertain-and-float-years.csv", "--where", "year=1900..1903").err
    assert "left out: 2" in said and "1902-1904 (1)" in said and "no value (1)" in said


def test_a_serial_number_gives_no_year(write):
    rows = [{"id": id, "text": "As good as new."} for id in ("train-s1850", "1851", "emma-1815")]
    table = search(EQUATIVE, write("a.jsonl", "\n".join(map(json.dumps, rows))), "--by", "year")
    assert [(row["year"], row["hits"]) for row in table["rows"]] == [("1815", 1), (None, 2)]


def test_groups_ignore_case():
    table = search(EQUATIVE, "sheet-novels", "--coded", INPUTS / "sheet-value-case.csv", "--by", "sense")
    assert {row["sense"]: row["hits"] for row in table["rows"] if row["sense"]} == {"literal": 2, "figurative": 1}


@pytest.mark.parametrize("rejected", [0, 1])
def test_coding_a_hit_never_codes_its_twin(write, tmp_path, rejected):
    twins = write("twins.csv", "id,text\na,As good as new.\na,As good as new.\n")
    for number, corpora in enumerate([[INPUTS / "same-names/1990", INPUTS / "same-names/2000"], [twins]]):
        sheet = tmp_path / f"{number}.csv"
        run("search", EQUATIVE, *corpora, "--sheet", sheet)
        header, *rows = sheet.read_text(encoding="utf-8-sig").splitlines()
        ids = [row.split(",")[0] for row in rows]
        sheet.write_text(f"{header}\n{rows[rejected].replace(',,', ',no,', 1)}\n")
        left = json.loads(run("search", EQUATIVE, *corpora, "--coded", sheet, "--json", "--slots").out)["lines"]
        assert len(set(ids)) == 2 and [line["hit"] for line in left] == [ids[1 - rejected]]


@pytest.mark.parametrize("verdicts", [["no", None], [None, "no"]])
def test_a_second_column_of_one_name_loses_nothing(write, tmp_path, verdicts):
    from openpyxl import Workbook

    text = write("a.txt", "It was as cold as ice.")
    workbook = Workbook()
    workbook.active.append(["hit", "keep", "keep"])
    workbook.active.append([search(EQUATIVE, text, "--slots")["lines"][0]["hit"], *verdicts])
    workbook.save(tmp_path / "s.xlsx")
    assert search(EQUATIVE, text, "--coded", tmp_path / "s.xlsx")["hits"] == 0


def test_files_with_a_hash_in_their_names_are_works_of_their_own(write):
    folder = [write(f"c/no#{n}.txt", "As good as new.") for n in (1, 2)][-1].parent
    for corpus in (folder, write("a.conllu", run("tag", folder).out)):
        assert [row["work"] for row in search(EQUATIVE, corpus, "--by", "work")["rows"]] == ["no#1.txt", "no#2.txt"]


def test_a_file_that_is_named_twice_counts_once(write):
    file = write("c/a.txt", "As good as new.")
    assert json.loads(run("search", EQUATIVE, file, file.parent, file, "--json").out)["hits"] == 1


def test_two_members_of_an_archive_may_have_one_name(tmp_path):
    import zipfile

    with pytest.warns(UserWarning), zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "As good as new.")
        archive.writestr("a.txt", "As cold as ice.")
    assert [line["text"] for line in search(EQUATIVE, tmp_path / "a.zip")["lines"]] == ["As good as", "As cold as"]


def test_a_tag_expression_reads_the_fine_tags(write):
    text = write("a.txt", "Two dogs ran.")
    assert [search(pattern, text)["hits"] for pattern in ('[tag="N.*"]', '[pos="NUM|NNS"]', '[tag="nns"%c]')] == [
        1,
        2,
        1,
    ]


def test_a_compound_fills_one_slot():
    rows = search('[word=".*-(control|looking)"]', "hyphenated-compounds.txt", "--slots")["lines"]
    assert [row["text"] for row in rows] == ["good-looking", "self-control"]


def test_a_repeated_word_is_no_trap():
    pattern = "a:* ... b:* ... c:* ... d:* ... e:* ... f:* ... =a =b =c =d =e =f stop"
    assert search(pattern, "one-word-repeated.txt")["hits"] == 1


def test_ctrl_c_stops_a_long_match():
    script = (
        "import os, signal, threading, time; from coelm.compiled import interruptibly\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background inherits none.\n"
        "threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
        "def deaf(): signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]); time.sleep(600)\n"
        "try: interruptibly(deaf)\nexcept KeyboardInterrupt: print('stopped')"
    )
    assert spawn(sys.executable, "-c", script).out == "stopped\n"


def test_conllu_follows_the_validator_and_ucxn(write):
    folder = write("c/sub/my novel.txt", "We _left_, and\x1b ran.").parent.parent
    tagged = run("tag", folder).out
    assert "# sent_id = sub_my_novel.txt-1\n# text = We left, and ran.\n" in tagged
    inventory = write("p.txt", "a:ADJ; n:NOUN -amod-> a")
    marked = run("match", INPUTS / "two-adjectives.txt", "--inventory", inventory, "--format", "conllu").out
    name = "a%3AADJ;_n%3ANOUN_-amod->_a"
    assert f"Cxn={name}#1,{name}#2" in marked and f"CxnElt=4:{name}#2.a" in marked


def test_any_yaml_reader_takes_the_named_inventory():
    assert len(yaml.safe_load(run("inventory", "list", "en-named", "--yaml").out)["constructions"]) > 100


def test_control_characters_never_reach_the_terminal(write):
    table = write("c/a.csv", "id,text,who\nx\x1b[2J,As good as\x1b[2J new.,\x9b\n")
    write("c/odd\x1b[2J.bin", "x")
    commands = [["tag"], ["search", EQUATIVE, "--format", "csv"], ["match", "--format", "csv"]]
    said = [text for command in commands for text in run(*command, table.parent)]
    said.append(refusal("search", EQUATIVE, table, "--where", "who=nobody"))
    assert not re.search("[\x1b\x9b]", "".join(said))


def test_a_file_name_in_latin_1_is_indexed(write, tmp_path):
    folder = write("c/caf\udce9.txt", "As good as new.").parent
    for _ in range(2):
        run("index", folder, "-o", tmp_path / "index")
    assert [line["file"] for line in search(EQUATIVE, tmp_path / "index")["lines"]] == ["café.txt"]


def test_a_failed_write_of_an_index_is_one_error(tmp_path):
    script = (
        "import resource, sys; from coelm.cli.main import main; resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))"
    )
    command = ["index", INPUTS / "has-contracted.txt", "-o", tmp_path / "index"]
    run(*command[:-1], tmp_path / "compiled")
    said = spawn(sys.executable, "-c", f"{script}; sys.exit(main(sys.argv[1:]))", *command, code=2).err
    assert "Traceback" not in said and "index" in said
    run(*command)
