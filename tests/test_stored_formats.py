"""Files as each version of each format has them. They are never made again: every later release must open them."""

import json
import lzma
import re
import shutil

import pytest
import torch
from datasets import load_dataset

from coelm import CoelmConfig, CoelmError, Corpus, Inventory
from coelm.app.workspace import Workspace
from coelm.cxgbert.data.document_files import StoredDocuments
from coelm.cxgbert.data.pair_files import read_bands
from coelm.data.shards import AnnotatedCorpus
from coelm.data.spans import COLUMNS, Spans
from coelm.modeling_coelm import PairMemory
from coelm.models.loading import load_model, load_tokenizer
from coelm.settings.recipes import load_recipe
from coelm.storage.own_files import foreign_files
from tests.support import ROOT, TINY, refusal, run, tag_texts

STORED = ROOT / "tests/stored/v1"


def test_an_inventory_opens():
    first, second = Inventory.load(STORED / "inventory")
    assert (first.pattern, first.weight, first.frequency, first.domains) == ("as ADJ as", 2, 7, ("law", "chat"))
    assert (first.examples, second.kind) == (("as good as",), "schematic")
    assert Inventory.load(STORED / "patterns.txt").patterns == ["as ADJ as", 'we <"cannot"> VERB']


def test_an_annotated_corpus_opens_and_trains(tmp_path):
    corpus = AnnotatedCorpus(STORED / "annotated")
    row = corpus.load("heldout")["corpus"].with_format("numpy")[0]
    spans = zip(*Spans.unpack(*(row[name] for name in COLUMNS[1:])), strict=True)
    texts = [corpus.tokenizer.decode(row["input_ids"][start : start + length]).strip() for start, length, _ in spans]
    assert texts[:2] == ["as good as", "in the garden"]
    run("train", STORED / "annotated", "--recipe", STORED / "recipe.yaml", "-o", tmp_path)
    assert load_model(str(tmp_path)).config.hidden_size == 8


def test_construction_documents_and_pairs_open():
    documents = StoredDocuments(STORED / "documents")
    first = documents.corpus(documents.choose_band(None), "cxg", "train")
    assert [documents.texts()[n] for n in first.sentences[:2]] == ["It is as good as 0.", "It is as good as 1."]
    assert [len(pairs) for pairs in read_bands(STORED / "pairs")["2+"].values()] == [8, 4, 4]


def test_a_pair_memory_finds_the_rows_that_it_was_trained_with():
    memory = PairMemory(CoelmConfig(pair_memory=32768, hidden_size=32))
    memory.table.data[:] = torch.arange(32768)[:, None]
    assert memory(torch.tensor([7, 50_000]), torch.tensor([-1, 7]))[:, 0].tolist() == [25877, 22880]


def test_a_model_opens_with_its_logits():
    model, tokenizer = load_model(str(STORED / "model")), load_tokenizer(str(STORED / "model"))
    logits = model(**tokenizer("It is as", return_tensors="pt")).logits[0, -1, :4]
    torch.testing.assert_close(
        logits, torch.tensor(json.loads((STORED / "logits.json").read_text())), atol=1e-4, rtol=0
    )


def test_the_command_that_trained_a_model_still_finds_it_trained(tmp_path):
    folder = shutil.copytree(STORED / "model", tmp_path / "model")
    assert "already trained" in run("train", STORED / "annotated", "--recipe", STORED / "recipe.yaml", "-o", folder).err
    later = ["--recipe", STORED / "recipe.yaml", "--pair-memory", 8]  # a setting that the stored job lacks
    assert "pair_memory was 0 and is now 8" in refusal("train", STORED / "annotated", *later, "-o", folder)


def test_a_recipe_opens():
    recipe = load_recipe(STORED / "recipe.yaml")
    assert (recipe.seed, recipe.induction.top_k, recipe.curriculum.t_s) == (3, 10, pytest.approx(0.5))


V2 = ROOT / "tests/stored/v2"
READERS = {
    "inventory/data/constructions.parquet": lambda root: Inventory.load(root / "inventory").patterns,
    "annotated/data/train-000-000000.arrow": lambda root: AnnotatedCorpus(root / "annotated").rings("train"),
    "annotated/index/train-000.bin": lambda root: AnnotatedCorpus(root / "annotated").rings("train"),
    "model/model.safetensors": lambda root: load_model(str(root / "model")),
    "model/tokenizer.json": lambda root: load_tokenizer(str(root / "model")),
    "documents/sentences.parquet": lambda root: len(StoredDocuments(root / "documents").manifest["bands"]),
    "pairs/2+/test.tsv": lambda root: read_bands(root / "pairs"),
}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("cut", [True, False], ids=["cut", "changed"])
def test_version_2_opens_and_a_damaged_file_of_it_is_refused_by_name(name, cut, tmp_path):
    assert READERS[name](V2)
    path = shutil.copytree(V2, tmp_path / "v2") / name
    contents = bytearray(path.read_bytes())
    contents[len(contents) // 2] ^= 1
    path.write_bytes(path.read_bytes()[:-4] if cut else contents)
    with pytest.raises(CoelmError, match=re.escape(str(path))):
        READERS[name](tmp_path / "v2")


def test_version_2_of_a_tagger_and_of_results_open_and_are_refused_once_changed(tmp_path):
    tagger = tmp_path / "tagger.safetensors"
    contents = bytearray(lzma.decompress((V2 / "tagger.safetensors.xz").read_bytes()))
    tagger.write_bytes(contents)
    assert tag_texts(tagger, ["in the house"]).pairs()[2] == ("NOUN", "NN")
    contents[len(contents) // 2] ^= 1
    (tmp_path / "changed.safetensors").write_bytes(contents)
    assert "changed.safetensors was changed" in refusal(
        "tag", STORED / "corpus.jsonl", "--tagger", tmp_path / "changed.safetensors"
    )

    model = shutil.copytree(V2 / "model", tmp_path / "model")
    results = model / "evaluation.json"
    earlier = json.loads(results.read_text())["results"]
    assert "bits_per_byte" in run("evaluate", model, "--on", STORED / "corpus.jsonl").err  # Its method is an older one.
    assert json.loads(results.read_text())["results"].items() > earlier.items()
    results.write_text(results.read_text().replace('"bits_per_byte": ', '"bits_per_byte": 1'))
    assert "evaluation.json was changed" in refusal("evaluate", model, "--on", STORED / "corpus.jsonl")


def test_a_changed_checkpoint_is_not_resumed(annotated_folder, tmp_path):
    command = ["train", annotated_folder, "-o", tmp_path, *TINY, "--max-steps", 2]
    run(*command)
    manifest = json.loads((tmp_path / "coelm.json").read_text())
    (tmp_path / "coelm.json").write_text(json.dumps(manifest | {"finished": False}))
    (tmp_path / "checkpoints/checkpoint-2/rng_state.pth").unlink()
    assert "checkpoint-2/rng_state.pth was cut short or changed" in refusal(*command)


def test_version_2_of_a_tree_model_opens(write):
    tagged = run(
        "tag", write("a.txt", "φιλο στο μηλα θελει։"), "--parse", "--tagger", V2 / "tree-model.safetensors"
    ).out
    assert "4\tμηλα\tμηλ\tNOUN\t_\t_\t5\tobl" in tagged


V4 = ROOT / "tests/stored/v4"


def test_version_2_of_an_index_opens_with_its_features():
    assert "[gave]" in run("search", '[Tense="Past"]', V4 / "index").out


def test_version_3_of_a_tagger_opens_with_its_features(write, tmp_path):
    tagger = write("tagger.safetensors", lzma.decompress((V4 / "tagger.safetensors.xz").read_bytes()))
    tagged = run("tag", write("a.txt", "Hunde bellen."), "--parse", "--tagger", tagger).out
    assert "1\tHunde\tHund\tNOUN\t_\tNumber=Plur\t2\tnsubj" in tagged


def test_version_2_of_filtered_corpora_lists_its_files():
    assert foreign_files(V4 / "filtered") == []
    assert "as cold as" in "".join(Corpus(V4 / "filtered/removed"))


def test_version_2_of_entries_opens_as_a_file_and_in_an_inventory():
    for source in ("entries.yaml", "inventory"):
        (entry,) = Inventory.load(V4 / source)
        assert (entry.name, entry.description.kind, entry.description.literal) == ("spill-the-beans", "idiom", 0.05)


V5 = ROOT / "tests/stored/v5"


def test_version_3_of_an_annotated_corpus_and_of_results_open(tmp_path):
    rows = load_dataset(str(V5 / "annotated"), split="heldout", cache_dir=str(tmp_path))
    assert rows[0]["constructs"][0]["construction"] == "as ADJ as"
    assert AnnotatedCorpus(V5 / "annotated").rings("train")
    model = shutil.copytree(V2 / "model", tmp_path / "model")
    shutil.copy(V5 / "evaluation.json", model)
    assert not run("evaluate", model, "--on", STORED / "corpus.jsonl").err  # It is not run again.


def test_version_1_of_tasks_lists_its_files():
    assert foreign_files(V5 / "tasks") == []


def test_version_1_of_the_apps_folder_opens(tmp_path):
    workspace = Workspace(shutil.copytree(V5 / "app", tmp_path / "app"))
    corpus = workspace.corpus("notes")
    flags = ["--coded", workspace.sheet("checked"), "--inventory", workspace.inventory("my-entries"), *corpus.flags]
    (hit,) = map(json.loads, run("search", "likeness", corpus.source, *flags, "--format", "jsonl").out.splitlines())
    assert (hit["text"], hit["era"]) == ("as cold as", "old")
