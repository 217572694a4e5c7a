import json
import textwrap

import pytest
from datasets import load_dataset
from hypothesis import given
from hypothesis import strategies as st

from coelm import CoelmError, Inventory
from coelm.inventory.constructions import Construction
from coelm.patterns.syntax import read_plain_pattern
from tests.support import run


def found(patterns, text):
    constructs = Inventory.from_patterns(patterns).find(text)
    assert all(text[construct.start : construct.end] == construct.text for construct in constructs)
    return [construct.text for construct in constructs]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("give PRON a break", "Oh, give me a break.", ["give me a break"]),
        ("give PRON a break", "Oh, give me\na break.", ["give me\na break"]),
        ("give PRON a break", "Oh, give me\n\na break.", []),
        ("left . we", "We left. We came back.", []),
        ("PRON don't VERB", "I don’t know", ["I don’t know"]),
        ("PRON don't VERB", "I DON'T KNOW", ["I DON'T KNOW"]),
        ("PRON don't VERB", "I\xa0don't know", ["I\xa0don't know"]),
        ("on PRON", "There is a 🦉 on it", ["on it"]),
        ("at last", "ﬁne… at last", ["at last"]),
        ("fine café", "A ﬁne cafe\u0301.", ["ﬁne cafe\u0301"]),
        ("DET ADJ NOUN", 'I cannot go." We are gonna buy a new car.', ["a new car"]),
        ("DET NOUN", "", []),
    ],
)
def test_finding(pattern, text, expected):
    assert found([pattern], text) == expected


def test_wrapping_curly_quotes_and_spaces_change_no_construct(inventory, texts):
    plain = " ".join(" ".join(texts[:5]).split())
    forms = (textwrap.fill(plain, 70, break_on_hyphens=False), plain.replace("'", "’").replace(" ", "\xa0"))
    expected = [(c.pattern, c.words) for c in inventory.find(plain)]
    assert len(expected) > 20
    assert all([(c.pattern, c.words) for c in inventory.find(form)] == expected for form in forms)


def test_huge_lines_and_sentences_are_processed():
    assert len(found(["we VERB"], "We left. " * 150_000)) == 150_000
    assert len(found(["and the NOUN"], "and the dog " * 33_334)) == 33_334


@given(st.text(), st.text())
def test_offsets_slice_the_original_text(before, after):
    assert "as well as" in found(["as well as"], f"{before} as well as {after}")


def test_a_saved_inventory_reads_back_here_and_in_datasets(tmp_path):
    odd = read_plain_pattern("ADJA <$,> haus", frozenset(["ADJA", "$,"]))
    constructions = [
        Construction(read_plain_pattern("as ADJ as"), 2.0, 7, ("law",), ("as good as",)),
        Construction(odd),
    ]
    Inventory(constructions, "de_core_news_sm").save(tmp_path / "i")
    loaded = Inventory.load(tmp_path / "i")
    assert list(loaded) == constructions
    assert json.loads((tmp_path / "i/coelm.json").read_text())["tagger"] == "de_core_news_sm"
    rows = load_dataset(str(tmp_path / "i"), split="train", cache_dir=str(tmp_path / "cache"))
    assert rows[0] == {
        "id": 0, "pattern": "as ADJ as", "kind": "semi-idiomatic", "weight": 2.0, "frequency": 7,
        "domains": ["law"], "examples": ["as good as"], "name": None, "meaning": None, "lemmas": ["as", "as"],
        "frequencies": [], "fillers": [], "entry": None,
    }  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pattern_list_may_have_comments_blanks_and_repeats(write, encoding):
    lines = "# mine\r\nI don’t know\r\n\r\nas ADJ as  # a frame\r\ni don't Know"
    assert Inventory.load(write("p.txt", lines.encode(encoding))).patterns == ["i do n't know", "as ADJ as"]


def test_a_listing_with_examples_reads_back(write):
    listing = run("inventory", "list", "en", "--examples").out
    assert Inventory.load(write("p.txt", listing)).fingerprint == Inventory.load("en").fingerprint


def test_a_bad_pattern_is_named_with_its_line(write):
    with pytest.raises(CoelmError, match=r"idioms.txt, line 2: unknown tag NOUM"):
        Inventory.load(write("idioms.txt", "as well as\nthe NOUM of\n"))


def edited(inventory, folder, **changes):
    inventory.save(folder)
    manifest = folder / "coelm.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    return folder


def test_a_newer_format_is_refused_by_name(inventory, tmp_path):
    with pytest.raises(CoelmError, match="version 99 of the inventory format"):
        Inventory.load(edited(inventory, tmp_path / "i", format_version=99))


@pytest.mark.parametrize("tagger", ["this", "../elsewhere.safetensors", "builtin,/some/pipeline"])
def test_an_inventory_cannot_make_us_import_a_module_or_read_a_path(inventory, tmp_path, tagger):
    loaded = Inventory.load(edited(inventory, tmp_path / "i", tagger=tagger))
    with pytest.raises(CoelmError, match="--tagger"):
        loaded.find("as well as")
    assert loaded.find("as well as", tagger="builtin")


def test_a_link_out_of_an_inventory_is_refused(inventory, tmp_path):
    inventory.save(tmp_path / "i")
    table = tmp_path / "i/data/constructions.parquet"
    table.symlink_to(table.rename(tmp_path / "elsewhere.parquet"))
    with pytest.raises(CoelmError, match="outside"):
        Inventory.load(tmp_path / "i")


def test_tags_that_the_tagger_never_gives_are_refused():
    german = Inventory([Construction(read_plain_pattern("ART ADJA NN", frozenset(["ART", "ADJA", "NN"])))])
    with pytest.raises(CoelmError, match="ADJA, ART, which the tagger builtin never gives"):
        german.find("das alte Haus")


def test_saving_never_overwrites_unasked(inventory, write, tmp_path):
    write("mine/notes.txt", "Keep me.")
    inventory.save(tmp_path / "i")
    for folder, overwrite in (("i", False), ("mine", True)):
        with pytest.raises(CoelmError, match="holds"):
            inventory.save(tmp_path / folder, overwrite)
    assert (tmp_path / "mine/notes.txt").read_text() == "Keep me."
