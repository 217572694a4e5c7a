"""How long a run is, who decides that, and what it leaves behind."""

import json
import shutil

import pytest
from datasets import load_dataset
from transformers import GPT2Config, GPT2LMHeadModel, TrainingArguments

from benchmarks.gpu import Checks, Setup
from coelm import CxgTokenizer, Inventory
from coelm.settings.recipes import load_recipe, recipe_for
from coelm.trainer.optimizer import MuonWithAdamW
from tests.support import ROOT, TINY, refusal, run


def plan(data, *flags):
    return json.loads(run("train", data, "-o", "unused", *TINY, *flags, "--dry-run", "--json").out)["plan"]


def test_a_flag_beats_the_recipes_other_limits(annotated_folder):
    assert plan(annotated_folder, "--num-train-epochs", 200)["corpora"]["corpus"]["epochs"] == pytest.approx(200, 0.01)
    assert plan(annotated_folder, "--max-tokens", 3_000_000)["tokens"] == pytest.approx(3_000_000, 0.01)
    assert plan(annotated_folder, "--max-tokens", 2560, "--num-train-epochs", 9)["steps"] == 10
    assert "max_steps" not in load_recipe("paper", {"training": {"num_train_epochs": 1}}).training


def test_a_base_model_gets_a_safe_rate_unless_the_user_gives_one():
    assert load_recipe("cpu", {"model": {"base": "a/b"}}).training["learning_rate"] == 5e-5
    assert (
        load_recipe("cpu", {"model": {"base": "a/b"}, "training": {"learning_rate": 1}}).training["learning_rate"] == 1
    )


def test_a_run_that_an_earlier_release_began_keeps_its_limits_and_its_rate(tmp_path):
    manifest = json.loads((ROOT / "tests/stored/v2/model/coelm.json").read_text())
    manifest["job"]["training"] = {"num_train_epochs": 10, "learning_rate": 4e-3}
    manifest["job"]["data"]["max_tokens"] = 2_500_000
    (tmp_path / "coelm.json").write_text(json.dumps(manifest))
    recipe = recipe_for(tmp_path, "default", {"model": {"base": "a/b"}, "training": {"num_train_epochs": "10"}})
    assert (recipe.data.max_tokens, recipe.training["learning_rate"]) == (2_500_000, 4e-3)


def test_muon_takes_the_matrices_of_gpt2(tmp_path):
    model = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=10))
    groups = MuonWithAdamW(model, TrainingArguments(tmp_path, use_cpu=True), 1).param_groups
    assert sum(len(group["params"]) for group in groups if group["rule"] == "muon") == 4


def test_a_finished_run_takes_more_steps_and_its_markers_stay_faded(annotated_folder, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    before = json.loads((folder / "coelm.json").read_text())
    command = ("train", annotated_folder, "-o", folder, *TINY, "--logging-steps", 2)
    assert "Going on from checkpoint-40" in run(*command, "--max-steps", 150).err
    after = json.loads((folder / "coelm.json").read_text())
    assert (after["plan"]["steps"], after["plan"]["t_s"]) == (150, before["plan"]["t_s"])
    assert after["scores"]["corpus"]["bits_per_byte"] < before["scores"]["corpus"]["bits_per_byte"]
    assert not any(entry.get("p_s") for entry in after["log"] if entry["step"] > 40)
    assert "max_steps was 150" in refusal(*command, "--max-steps", 100)


def test_babylm_saves_a_checkpoint_at_each_milestone(annotated_folder, tmp_path):
    assert load_recipe("babylm").data.milestones == [*range(1, 10), *range(10, 101, 10)]
    flags = (
        "--recipe",
        "babylm",
        "--num-attention-heads",
        2,
        "--num-key-value-heads",
        2,
        "--milestones",
        "0.0005,0.001",
    )
    done = json.loads(run("train", annotated_folder, "-o", tmp_path, *TINY, *flags, "--max-words", 1500, "--json").out)[
        "plan"
    ]
    steps = [*done["milestones"].values(), done["steps"]]
    assert sorted(int(path.name[11:]) for path in (tmp_path / "checkpoints").iterdir()) == steps
    assert 1.5 < done["tokens"] / 1500 < 3


def test_a_reporter_that_is_not_installed_is_refused_at_once(annotated_folder, tmp_path):
    assert "pip install swanlab" in refusal("train", annotated_folder, "-o", tmp_path / "m", "--report-to", "swanlab")
    assert not (tmp_path / "m").exists()


def test_a_weight_is_set_by_a_flag_or_in_yaml(files, write, tmp_path):
    flags = ("--inventory", files / "patterns.txt", "--vocab-size", 300, "--weight", "as ADJ as=5")
    run("annotate", files / "corpus.jsonl", *flags, "-o", tmp_path / "data")
    assert CxgTokenizer.from_pretrained(tmp_path / "data/tokenizer").construction_weights == [1, 1, 1, 1, 1, 5, 1]
    listed = write("a.yaml", run("inventory", "list", tmp_path / "data", "--yaml").out)
    assert Inventory.load(listed)["as ADJ as"].weight == 5


def test_load_dataset_shows_the_splits_and_spells_out_the_constructs(annotated_folder, tmp_path):
    dataset = load_dataset(str(annotated_folder), cache_dir=str(tmp_path))
    tokenizer = CxgTokenizer.from_pretrained(annotated_folder / "tokenizer")
    assert list(dataset) == ["train", "heldout"]
    uses = [
        (row, each) for row in dataset["train"] for each in row["constructs"] if each["construction"] == "as well as"
    ]
    assert {tokenizer.decode(row["input_ids"][each["start"] : each["end"]]).strip().lower() for row, each in uses} == {
        "as well as"
    }


def test_the_logic_of_the_gpu_check_passes_on_a_cpu(annotated_folder, tmp_path):
    class InThisProcess(Checks):
        def _run(self, *words):
            return run(*words).out

    setup = Setup("cpu", "eager", width=32, layers=1, vocabulary=50, rows=1, block=8, steps=12, flags=TINY)
    checks = InThisProcess(setup, annotated_folder, tmp_path)
    assert checks.speed()["coelm"]["tokens_per_second"] > 0
    assert checks.attention()["packed_against_alone"] < 0.1
    assert checks.resume() == {"largest_difference": 0}
    assert checks.evaluation()["largest_difference"] == 0
    assert set(checks.bf16()) == {"bf16", "fp32"}
