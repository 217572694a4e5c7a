"""Work is resumed or reused only if every input that changes its result is the same."""

import json
import shutil

import pytest
from datasets import Dataset

import coelm
from coelm.storage import claim
from tests.support import ROOT, TINY, TINY_BERT, conllu, refusal, run


def test_corpora_in_another_order_are_other_work(tmp_path):
    claim(tmp_path, "work", {"corpora": {"law": "1", "news": "2"}})
    with pytest.raises(coelm.CoelmError, match="order of the corpora was law, news and is now news, law"):
        claim(tmp_path, "work", {"corpora": {"news": "2", "law": "1"}})


def test_a_tagger_that_changed_under_its_name_is_another_tagger(files, texts, tokenizer, inventory, write, tmp_path):
    tagger = tmp_path / "tagger.safetensors"
    Dataset.from_dict({"text": texts[:3]}).save_to_disk(tmp_path / "texts")  # Only a stored dataset has a cache.
    annotate = ["annotate", files / "corpus.jsonl", "--inventory", files / "patterns.txt", "--tagger", tagger]
    annotate += ["--vocab-size", 300]
    induce = ["induce", files / "corpus.jsonl", "--estimator", "counts", "--tagger", tagger, "-o", tmp_path / "found"]
    train = ["-o", tmp_path / "model", *TINY, "--max-steps", 1]

    def constructs():
        annotated = coelm.annotate(Dataset.load_from_disk(tmp_path / "texts"), tokenizer, inventory, tagger=str(tagger))
        return list(annotated["construct_ids"])

    shutil.copy(ROOT / "coelm/resources/parser-en.safetensors", tagger)
    before = constructs()
    run(*annotate, "-o", tmp_path / "first")
    run(*induce)
    run("train", tmp_path / "first", *train)

    treebank = write("small.conllu", conllu(*["in/ADP/IN the/DET/DT old/ADJ/JJ house/NOUN/NN"] * 2000))
    run("train-tagger", treebank, "-o", tagger, "--overwrite")
    assert constructs() != before
    assert "versions.tagger was" in refusal(*annotate, "-o", tmp_path / "first")
    assert "holds earlier work" in refusal(*induce)
    run(*annotate, "-o", tmp_path / "second")
    assert "versions.corpora was" in refusal("train", tmp_path / "second", *train)


def test_a_changed_base_model_or_tokenizer_is_not_taken_for_the_old_one(
    model_folder, annotated_folder, write, tmp_path
):
    base = shutil.copytree(model_folder, tmp_path / "base", ignore=shutil.ignore_patterns("checkpoints", "coelm.json"))
    train = ["train", annotated_folder, "--base", base, "-o", tmp_path / "model", *TINY, "--max-steps", 3]
    evaluate = ["evaluate", base, "--on", write("text.txt", "We the people of the states."), "--json"]
    run(*train)
    before = run(*evaluate).out

    tokenizer = json.loads((base / "tokenizer.json").read_text())
    tokenizer["model"]["merges"] = []
    (base / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert run(*evaluate).out != before
    shutil.copy(tmp_path / "model/model.safetensors", base)
    assert "versions.base was" in refusal(*train)


def test_a_clone_is_not_resumed_on_documents_from_another_tagger(files, write, tmp_path):
    treebank = write("small.conllu", conllu(*["in/ADP/IN the/DET/DT old/ADJ/JJ house/NOUN/NN"] * 2000))
    run("train-tagger", treebank, "-o", tmp_path / "other.safetensors")
    for name, tagger in (("first", "builtin"), ("second", tmp_path / "other.safetensors")):
        flags = ["--inventory", files / "patterns.txt", "--bands", "2+", "--tagger", tagger]
        run("cxgbert", "documents", files / "corpus.jsonl", *flags, "-o", tmp_path / name)
    flags = ["-o", tmp_path / "clone", *TINY_BERT, "--max-steps", 1]
    run("cxgbert", "pretrain", tmp_path / "first", *flags)
    assert "versions.documents was" in refusal("cxgbert", "pretrain", tmp_path / "second", *flags)
