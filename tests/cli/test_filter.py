"""`coelm filter`, checked by searching what it writes."""

import json
import shutil
from collections import Counter

import pytest

import coelm
from coelm.reading.sources import Source
from coelm.workflows import filtering
from tests.support import ROOT, conllu, refusal, run, sample


@pytest.fixture
def corpus(write):
    documents = [*sample("fiction")[:12], *sample("speeches")[:12]]
    rows = ({"id": each.id, "text": each.text, "year": 1900 + number} for number, each in enumerate(documents))
    return write("books.jsonl", "\n".join(map(json.dumps, rows)))


def filtered(corpus, folder, *flags):
    return json.loads(run("filter", corpus, "-o", folder, "--json", *flags).out)


def letters(*sources):
    return Counter("".join(word for source in sources for each in Source(source) for word in each.text.split()))


@pytest.mark.parametrize(("pattern", "inventory"), [("as ADJ|ADV as", None), ("existential", "en-named")])
def test_filtered_has_no_instance_and_the_control_has_all_and_as_many_words(pattern, inventory, corpus, tmp_path):
    out = tmp_path / "out"
    figures = filtered(corpus, out, "--pattern", pattern)
    before, without, control, removed = (
        coelm.search(pattern, source, inventory=inventory)
        for source in (corpus, out / "filtered", out / "control", out / "removed")
    )
    assert len(before) == len(control) == len(removed) == figures["instances"] > 10
    assert without.empty
    assert without.attrs["words"] == pytest.approx(control.attrs["words"], abs=5)
    assert figures["removed"]["sentences"] == pytest.approx(figures["removed_from_control"]["sentences"], rel=0.3)
    assert letters(out / "filtered", out / "removed") == letters(corpus)
    assert list(control.year) == list(removed.year) == list(before.year)


def test_the_rest_of_the_text_is_unchanged(write, tmp_path):
    text = "One. It is as good as new.\n\nTwo  words. He is as tall as me. Three.\nIt is as bad as that.\n\nFour.\n"
    filtered(write("a.jsonl", json.dumps({"text": text})), tmp_path / "out", "--pattern", "as ADJ as")
    assert [each.text for each in Source(tmp_path / "out/filtered")] == ["One.\n\nTwo  words. Three.\n\nFour.\n"]


def test_a_dose_leaves_so_many_instances_and_a_seed_gives_one_result(corpus, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        filtered(corpus, tmp_path / name, "--pattern", "as ADJ|ADV as", "--keep", 7, "--seed", seed)
        assert len(coelm.search("as ADJ|ADV as", tmp_path / name / "filtered")) == 7
    a, b, c = ((tmp_path / name / "control/books.jsonl").read_bytes() for name in "abc")
    assert a == b != c


def test_a_treebank_keeps_its_tags_and_its_works_metadata(write, tmp_path):
    sentences = conllu("as/ADV/RB red/ADJ/JJ as/ADP/IN", "a/DET/DT red/ADJ/JJ car/NOUN/NN")
    file = write("a.conllu", "# newdoc id = one\n# meta::genre = law\n" + sentences)
    filtered(file, tmp_path / "out", "--pattern", "as ADJ as")
    (left,) = Source(tmp_path / "out/filtered")
    assert (left.text, left.work, left.metadata["genre"], left.words[2].xpos) == ("a red car", "one", "law", "NN")
    vertical = write("a.txt", "as_RB red_JJ as_IN\na_DT red_JJ car_NN\n")
    filtered(vertical, tmp_path / "other", "--pattern", "as JJ as", "--word-tags")
    assert [[word.xpos for word in each.words] for each in Source(tmp_path / "other/filtered")] == [["DT", "JJ", "NN"]]


def test_the_files_of_a_treebank_stay_apart_as_works(write, tmp_path):
    for name in "ab":
        write(f"bank/{name}.conllu", conllu("as/ADV/RB red/ADJ/JJ as/ADP/IN", "a/DET/DT car/NOUN/NN"))
    filtered(tmp_path / "bank", tmp_path / "out", "--pattern", "as ADJ as")
    left = [(each.work, each.id) for each in Source(tmp_path / "out/filtered")]
    assert left == [("a.conllu", "a.conllu#2"), ("b.conllu", "b.conllu#2")]


def test_a_stopped_run_does_not_search_again_and_warns_of_misses(corpus, tmp_path, monkeypatch):
    command = ("filter", corpus, "--pattern", "existential", "--inventory", "en-named", "-o", tmp_path / "out")
    with monkeypatch.context() as patch:
        patch.setattr(filtering, "_write_texts", lambda *_: (tmp_path / "missing").read_text())
        refusal(*command)
    assert not (tmp_path / "out").exists()
    monkeypatch.setattr(filtering, "survey_sentences", lambda *_: pytest.fail("searched again"))
    assert "The measured recall of existential is" in run(*command).err


def test_mistakes_are_refused_and_write_nothing(corpus, tmp_path):
    command = ("filter", corpus, "-o", tmp_path / "out")
    assert "Say what to take out" in refusal(*command)
    assert "has no instance" in refusal(*command, "--pattern", "purple zebra")
    assert "Did you mean passive" in refusal(*command, "--pattern", "pasive", "--inventory", "en-named")
    assert [path.name for path in tmp_path.iterdir()] == ["books.jsonl"]


def test_version_1_of_the_folder_opens_and_can_be_replaced(corpus, tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/v3/filtered", tmp_path / "out")
    assert [each.text for each in Source(folder / "removed")] == ["It is as good as new."]
    assert filtered(corpus, folder, "--pattern", "as ADJ as", "--overwrite")["instances"]
