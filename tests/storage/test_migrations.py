"""What release 0.2.0 stored opens, resumes and keeps its meaning. `answers.json` has that release's own results."""

import json
import lzma
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import coelm
from coelm.data.shards import AnnotatedCorpus
from tests.support import ROOT, run, sample

STORED = ROOT / "tests/stored/0.2.0"
ANSWERS = json.loads((STORED / "answers.json").read_text())
RECIPE = ("--recipe", STORED / "recipe.yaml")


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Copies a sample into a working folder that has the corpora which the samples were made from."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "corpus.jsonl", "corpus.jsonl")
    speeches = "\n\n".join(document.text for document in sample("speeches")[:20])[:70_000]
    (tmp_path / "speeches.txt").write_text(speeches)
    return lambda name, target=None: shutil.copytree(STORED / name, tmp_path / (target or name))


def places(frame):
    return frame[["id", "start", "text"]].to_numpy().tolist()


def test_an_index_keeps_its_answers_and_says_so_until_it_is_parsed_again(copy, caplog):
    index = copy("index")
    for pattern, hits in ANSWERS["index"].items():
        assert places(coelm.search(pattern, index)) == hits
    assert f"coelm index {index} -o {index}" in caplog.text
    matched = coelm.Corpus(index).match(coelm.Inventory.from_patterns(list(ANSWERS["index"])))
    assert {pattern: places(own) for pattern, own in matched.groupby("pattern")} == ANSWERS["index"]

    today = coelm.search("as ADJ as", "corpus.jsonl")
    assert places(today) != ANSWERS["index"]["as ADJ as"]
    assert coelm.search("as ADJ as", index).attrs["words"] == today.attrs["words"]

    (index.parent / "corpus.jsonl").unlink()
    run("index", index, "-o", index)
    assert places(coelm.search("as ADJ as", index)) == places(today)
    assert not run("search", "as ADJ as", shutil.move(index, "moved")).err


@pytest.mark.parametrize("name", ["index", "stopped-index"])
def test_an_index_takes_more_files_and_is_then_as_a_new_one(name, copy, write):
    more = write("more.txt", "It is as old as the hills.")
    assert "parsed again" in run("index", "corpus.jsonl", more, "-o", copy(name)).err
    assert run("search", "as ADJ as", name).out == run("search", "as ADJ as", "corpus.jsonl", more).out


def test_a_coded_sheet_finds_its_hits_even_after_their_text_has_moved(copy, write):
    def senses(corpus, sheet=STORED / "sheet.csv"):
        counted = run("search", "as ADJ as", corpus, "--coded", sheet, "--by", "sense", "--json")
        figures = json.loads(counted.out)
        return {row["sense"]: row["hits"] for row in figures["rows"] if row["sense"]}, figures["rejected"], counted.err

    assert senses("corpus.jsonl") == ({"likeness": 3}, 1, "")
    assert senses(copy("index"))[:2] == ({"likeness": 3}, 1)

    text = (STORED / "corpus.jsonl").read_text()
    moved = write(
        "moved/corpus.jsonl", text.replace('"The mill', '"  The  mill').replace('"The ferry', '"\\nThe ferry')
    )
    assert senses(moved) == ({"likeness": 3}, 1, "")
    counts, _, warning = senses(write("lost/corpus.jsonl", text.replace("as pale as milk", "white")))
    assert counts["likeness"] == 2 and "sheet.csv, line 4 (hit-8382d0204d94)" in warning


def test_a_tagger_gives_what_it_gave(write):
    tagger = write("tagger.safetensors", lzma.decompress((STORED / "parser-tagger.safetensors.xz").read_bytes()))
    tagged = run("tag", write("a.txt", "the dog sees hats ."), "--parse", "--tagger", tagger).out
    assert [line for line in tagged.splitlines() if line[:1].isdigit()] == ANSWERS["parser-tagger"]


def test_a_stopped_induction_says_when_another_parser_makes_it_start_again(copy):
    copy("stopped-trees", ".trees.work")
    said = run("induce", "speeches.txt", "-o", "trees").err
    assert "done again, since the tagger has changed" in said and "already parsed" not in said
    assert len(set(coelm.Inventory.load("trees").patterns) & set(ANSWERS["trees"])) > 0.8 * len(ANSWERS["trees"])


def test_a_mistaken_lemma_is_mended_and_keeps_its_pattern():
    inventory = coelm.Inventory.from_patterns(["{stoo} up", "{fought} off"])
    assert [hit.pattern for hit in inventory.find("She stood up, and fought off the dog.")] == inventory.patterns
    assert inventory.patterns == ["{stoo} up", "{fought} off"] and inventory[0].kind == "idiomatic"


def test_a_stopped_annotation_keeps_its_inventory_and_says_what_it_does_again(copy):
    command = ["annotate", ROOT / "tests/stored/v1/corpus.jsonl", *RECIPE, "--workers", 1]
    assert "done again" in run(*command, "-o", copy("stopped-annotation")).err
    run(*command, "--inventory", "en", "-o", "fresh")
    resumed, fresh = (AnnotatedCorpus(Path(name)) for name in ("stopped-annotation", "fresh"))
    assert resumed.load("train")["corpus"].to_dict() == fresh.load("train")["corpus"].to_dict()

    run(*command, "--tokenizer", "fresh/tokenizer", "-o", "second")
    assert coelm.Inventory.load("second").fingerprint == coelm.Inventory.load("en").fingerprint


def test_a_stopped_training_run_resumes_under_its_own_schedule(copy):
    flags = [*RECIPE, "--lr-scheduler-type", "cosine_with_min_lr", "-o", copy("stopped-training")]
    assert "from checkpoint-6" in run("train", ROOT / "tests/stored/v2/annotated", *flags).err
    unbroken = load_file(STORED / "unbroken-training.safetensors")
    torch.testing.assert_close(load_file("stopped-training/model.safetensors"), unbroken, atol=1e-4, rtol=0)


def test_a_stopped_run_keeps_its_inventory_and_its_annotation(copy, write):
    folder = copy("stopped-run")
    # Without the recipe's estimator, nothing but the folder says that this run has no trees.
    manifest = folder / "inventory/coelm.json"
    manifest.write_text(manifest.read_text().replace('"counts"', '"neural"'))
    recipe = write("recipe.yaml", RECIPE[1].read_text().replace("induction: {estimator: counts}\n", ""))
    said = run("run", "speeches.txt", "--recipe", recipe, "--size", 20, "-o", folder).err
    assert "begun without trees" in said and "already induced" in said and "from checkpoint-6" in said
    assert coelm.Inventory.load(folder / "model").patterns == coelm.Inventory.load(STORED / "stopped-run").patterns


def test_an_evaluation_keeps_its_score_and_an_ablation_is_not_run_again(copy):
    copy("model")
    evaluated = run("evaluate", "model", "--on", ROOT / "tests/stored/v1/corpus.jsonl", "--json")
    assert json.loads(evaluated.out)["results"] == {
        task: pytest.approx(figures, rel=1e-4) for task, figures in ANSWERS["evaluation"]["results"].items()
    }

    flags = ["--seeds", 1, "--arms", "paper", "--shares", "0.5", "--no-probe", "--json", "-o", copy("ablation")]
    ablated = run("ablate", copy("annotated"), *RECIPE, *flags)
    assert json.loads(ablated.out)["arms"]["paper"]["bits_per_byte"] == ANSWERS["ablation"]
    assert "Training" not in ablated.err
