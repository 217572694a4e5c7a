"""`coelm write`, with the built-in writer, with one that is trained here, and with a model that only has markers."""

import json
import shutil

import pytest
from transformers import AutoModelForCausalLM

import coelm
from coelm.models.writers import BUILT_IN_WRITER, built_in_base
from coelm.models.writing import Writer
from coelm.storage.own_files import foreign_files
from coelm.studies.requests import Request, is_whole_sentence, wording
from tests.support import ROOT, from_hub, refusal, run


@pytest.mark.parametrize(
    ("text", "is_whole"),
    [
        ("She elbowed her way out.", True),
        ('"No!" said Alice.', True),
        ("she elbowed her way out.", False),
        ("She elbowed her way", False),
        ("She left. He stayed.", False),
        ('"She elbowed her way out.', False),
    ],
)
def test_a_whole_sentence_is_one_and_has_both_ends(text, is_whole):
    assert is_whole_sentence(text) == is_whole


def test_a_request_checks_the_construction_and_its_slots():
    way = coelm.Inventory.load("en-named").only(["way"])
    sentences = ["She elbowed her way out.", "She pushed her way out.", "She elbowed him on her way out.", ""]
    assert Request(way[0]).answered_by(sentences, way) == [True, True, False, False]
    assert Request(way[0], {"verb": "elbow", "mover": "she"}).answered_by(sentences, way) == [True, False, False, False]


def test_the_built_in_adapter_is_small_and_has_a_token_for_every_entry():
    assert sum(path.stat().st_size for path in BUILT_IN_WRITER.rglob("*")) < 8e6
    assert (BUILT_IN_WRITER / "constructions.txt").read_text().split() == coelm.Inventory.load("en-named").labels


def test_the_built_in_writer_gives_different_sentences_with_what_was_asked():
    from_hub(built_in_base())
    sentences = coelm.write("way", 3, slots={"verb": "elbow"})
    hits = coelm.Corpus.from_texts(sentences).search("way", inventory="en-named")
    assert len(set(map(wording, sentences))) == 3 and list(hits.verb_lemma) == ["elbow"] * 3
    (idiom,) = coelm.write("spill the beans", 1)
    assert "spill-the-beans" in [hit.name for hit in coelm.explain(idiom)[0].constructs]


def test_mistakes_show_before_the_model_loads(monkeypatch):
    monkeypatch.setattr("coelm.models.writing.load_built_in", None)
    assert "Did you mean let-alone" in refusal("write", "let-alon")
    assert "way has no slot verbs. Did you mean verb" in refusal("write", "way", "--slot", "verbs=elbow")


def test_repeats_and_wrong_samples_are_dropped_and_a_shortfall_is_told(monkeypatch):
    samples = ["She pushed her way out.", "She pushed her way out!", "She left.", "He dug his way home."]
    monkeypatch.setattr(Writer, "sample", lambda self, request, count, temperature: (samples * count)[:count])
    done = run("write", "way", "-n", 3, "--tries", 12, "--json")
    assert json.loads(done.out) == {"sentences": [samples[0], samples[3]], "tries": 12}
    assert "Only 2 of 3 sentences were found in 12 tries" in done.err


def test_a_writer_is_trained_saved_whole_and_asked(model_folder, write, tmp_path):
    run("export", model_folder, "-o", tmp_path / "base")
    patterns = write("a.yaml", "constructions:\n  - name: cold\n    patterns: [as ADJ as]\n")
    text = write("a.txt", "\n\n".join(f"It is as {word} as that." for word in "good bad old new high long".split()))
    command = ("train-writer", text, "--inventory", patterns, "--base", tmp_path / "base", "-o", tmp_path / "writer")
    command += ("--max-steps", 150, "--learning-rate", 0.01, "--save-steps", 100, "--rank", 16)
    assert "Trained on" in run(*command).out
    assert "already trained" in run(*command).err
    assert foreign_files(tmp_path / "writer") == []
    assert AutoModelForCausalLM.from_pretrained(tmp_path / "writer").config.num_constructions == 1
    assert "coelm write" in refusal("generate", tmp_path / "writer", "It", "--construction", "cold")
    written = json.loads(
        run("write", "cold", "-n", 1, "--model", tmp_path / "writer", "--temperature", 0.1, "--json").out
    )
    assert written["sentences"][0].startswith("It is as")


def test_a_model_with_markers_gets_one_in_each_sample(steered_folder):
    writer = Writer(str(steered_folder))
    model, tokenizer = writer.loaded
    read = []
    model.register_forward_pre_hook(
        lambda _, args, named: read.extend(named["input_ids"].flatten().tolist()), with_kwargs=True
    )
    writer.sample(Request(writer.inventory["as ADJ as"]), 4, 1.0)
    assert [id for id in read if id in tokenizer.construction_ids] == [tokenizer.construction_id("as ADJ as")] * 4


def test_faded_markers_are_refused(model_folder, steered_folder, tmp_path):
    earlier = shutil.copytree(ROOT / "tests/stored/v2/model", tmp_path / "earlier")
    for model in (model_folder, earlier):
        assert "--p-s-end" in refusal("generate", model, "It", "--construction", "as ADJ as")
    assert "had faded" in refusal("write", "as ADJ as", "--model", model_folder)
    assert "had faded" in refusal("generate", steered_folder, "It", "--construction", "DET ADJ NOUN")
