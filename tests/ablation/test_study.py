import json
import re
import shutil

import numpy as np
import pytest
import torch
from transformers import set_seed

from coelm.ablation.arm_run import ArmRun
from coelm.ablation.arms import STANDARD_ARMS, shortened, with_overrides
from coelm.ablation.study import AblationStudy
from coelm.evaluation.clustering import ClusteringResult
from coelm.models.loading import load_model, load_tokenizer
from coelm.settings.recipes import load_recipe
from tests.support import TINY, refusal, run

RECIPE = """
model: {hidden_size: 32, intermediate_size: 64, num_hidden_layers: 1, zero_projections: false}
data: {block_size: 64}
training: {max_steps: 24, per_device_train_batch_size: 4, eval_steps: 0.5, save_steps: 0.5, bf16: false,
  optim: adamw_torch_fused, lr_scheduler_type: cosine_with_min_lr, lr_scheduler_kwargs: {min_lr_rate: 0.1}}
ablation: {seeds: 2, learning_rates: [1e-5, 1e-3], shares: [0.25]}
attempts:
  stuck: {training: {learning_rate: 1e-6}}
  fast: {training: {learning_rate: 4e-3}, model: {pair_memory: 512}, curriculum: {p_s_start: 0}}
"""


@pytest.fixture(scope="module")
def command(annotated_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ablation")
    (folder / "recipe.yaml").write_text(RECIPE)
    return ["ablate", annotated_folder, "--recipe", folder / "recipe.yaml", "--no-probe", "-o", folder / "out"]


@pytest.fixture(scope="module")
def results(command):
    return json.loads(run(*command, "--json").out)


def test_the_rate_is_tuned_the_best_attempt_gets_every_seed_and_shorter_runs_give_its_share(results, command):
    arms = results["arms"]
    seeds = {name: len(set(arm["bits_per_byte"])) for name, arm in arms.items()}
    assert seeds == {"baseline": 2, "paper": 2, "shuffled": 2, "stuck": 1, "fast": 2, "best": 2}
    assert results["learning_rate"] == 1e-3 and arms["best"]["arm"] == "fast"
    assert arms["best"]["difference"]["verdict"] == "better" and 0.25 < arms["best"]["tokens_to_baseline"] < 1
    assert arms["stuck"]["tokens_to_baseline"] is None and arms["baseline"]["tokens_to_baseline"] == 1
    assert arms["paper"]["bits_per_byte"] != arms["paper"]["choice_bits_per_byte"]
    assert arms["paper"]["curve"]["tokens"] == [12 * 256, 24 * 256] and np.diff(arms["paper"]["curve"]["seconds"]) > 0
    log = json.loads((command[-1] / "runs/fast-rate0.001-steps6-seed0/coelm.json").read_text())["log"]
    assert [entry["learning_rate"] for entry in log if "learning_rate" in entry][-1] < 0.25 * 4e-3
    assert (command[-1] / "report.html").read_text().count("<svg") == 3


def test_the_report_says_why(results, command):
    baseline, paper = (results["arms"][name]["why"] for name in ("baseline", "paper"))
    assert baseline.keys() == {"inside", "outside"} and 0 < paper["inside"] != paper["outside"]
    assert 0 < paper["marker_by_frequency"] < np.log2(7) and {"marker", "saved", "saved_by_identity"} < paper.keys()
    assert "a marker saves" in (command[-1] / "report.html").read_text()


def test_an_arm_that_would_choose_from_the_same_text_again_is_warned_of(annotated_folder, tmp_path, write, caplog):
    recipe = write("recipe.yaml", RECIPE + "arms: {choosy: {data: {prefer: words, candidates: 1000}}}")
    AblationStudy([annotated_folder], tmp_path / "out", load_recipe(recipe), only=(), trust_remote_code=False)
    assert "The arm choosy chooses from the same text" in caplog.text and "The arm paper" not in caplog.text


def test_each_chart_names_every_arm_and_draws_a_line_in_its_colour(results, command):
    arms = ["baseline", "paper", "shuffled", "stuck", "fast"]
    figures = re.findall(r"<figure>.*?</figure>", (command[-1] / "report.html").read_text(), flags=re.DOTALL)
    assert len(figures) == 3
    for figure in figures:
        legend = dict(re.findall(r'color: var\((--c\d)\)">━</b> (\w+)', figure))
        assert list(legend.values()) == arms
        # A line moves (M) to its first point and is drawn (L) to its second. The grid has no series colour.
        lines = re.findall(r'<path d="(M[^"L]+L[^"]+)"[^>]*stroke: var\((--c\d)\)', figure)
        assert [legend[colour] for _, colour in lines] == arms
        assert len({path for path, _ in lines}) == len(arms)


def test_the_same_command_trains_only_what_is_missing_and_adds_the_tests(results, command, write, monkeypatch):
    folder = shutil.copytree(command[-1], write("x", "").parent / "out")
    shutil.rmtree(folder / "runs/paper-rate0.001-steps24-seed1")
    pair = {"linguistics_term": "order", "sentence_good": "It is the people", "sentence_bad": "It is eht elpoep"}
    write("data/blimp.jsonl", json.dumps(pair))
    verbs = write(
        "data/wug_past_tense.jsonl", '{"verb": "wug", "forms": [{"form": "wugged", "production_probability": 1}]}'
    )
    monkeypatch.setattr("coelm.workflows.comparing_arms.import_module", lambda name: None)  # the probe has its own test
    monkeypatch.setattr("coelm.ablation.study.draw_constructs", lambda *args: {"schematic": [{}]})
    monkeypatch.setattr(
        "coelm.evaluation.evaluator.ModelEvaluator.probe",
        lambda *args: {"trained": {"schematic": [ClusteringResult(0.75, 0.5, {})]}},
    )
    done = run(*command[:-1], folder, "--arms", "paper", "--probe", "--data-dir", verbs.parent)
    assert done.err.count("Training ") == 1
    assert all(word in done.out for word in ("95% interval", "blimp", "wug/5-shot", "probe/schematic", "0.75"))
    again = json.loads((folder / "results.json").read_text())["arms"]
    assert list(again) == ["baseline", "paper"]
    assert again["paper"]["bits_per_byte"] == results["arms"]["paper"]["bits_per_byte"]


def test_a_model_that_never_predicted_markers_finds_each_less_likely_than_most_tokens(results, command):
    folder = str(command[-1] / "runs/fast-rate0.001-steps24-seed0")
    model, tokenizer = load_model(folder), load_tokenizer(folder)
    logits = model(**tokenizer("It is one of the best", return_tensors="pt")).logits[0]
    plain, markers = logits.tensor_split([tokenizer.construction_ids.start], dim=1)
    assert (markers.amax(1) < plain.median(1).values).all()


def test_with_the_same_softmax_the_baseline_predicts_markers_too(annotated_folder, command, tmp_path):
    for same in (False, True):
        recipe = load_recipe(command[3], {"ablation": {"same_softmax": same}})
        training = ArmRun([annotated_folder], tmp_path, with_overrides(recipe, "baseline", STANDARD_ARMS["baseline"]))
        assert (training.trainer(training.new_model()).model.lm_head.predicted is None) == same


def test_a_learning_rate_in_a_flag_is_not_tuned(command, tmp_path):
    done = run(*command[:-1], tmp_path, "--learning-rate", 0.002, "--arms", "baseline", "--seeds", 1, "--json")
    assert json.loads(done.out)["learning_rate"] == 0.002 and done.err.count("Training ") == 1


def test_arms_share_their_first_weights_and_their_text(annotated_folder, command, tmp_path):
    recipe, weights, rows = load_recipe(command[3]), {}, {}
    for name, overrides in (STANDARD_ARMS | recipe.attempts).items():
        training = ArmRun([annotated_folder], tmp_path, with_overrides(recipe, name, overrides))
        set_seed(0)
        weights[name] = training.trainer(training.new_model()).model.state_dict()
        rows[name] = np.stack([training.dataset[n]["input_ids"] for n in range(4, 24)])
    assert all(torch.equal(own[key], value) for own in weights.values() for key, value in weights["baseline"].items())
    markers = rows["paper"] >= training.tokenizer.construction_ids.start
    assert all(
        np.array_equal(row[~m], plain[: (~m).sum()])
        for row, m, plain in zip(rows["paper"], markers, rows["baseline"], strict=True)
    )
    changed = rows["paper"] != rows["shuffled"]
    assert changed.any() and not changed[~markers].any()
    assert np.array_equal(np.sort(rows["paper"]), np.sort(rows["shuffled"]))
    choice, report = training.halves["corpus"]
    assert len(choice) and len(report) and not set(choice["id"]) & set(report["id"])


def test_a_shorter_run_scales_what_is_set_in_steps():
    recipe = shortened(load_recipe("default", {"curriculum": {"t_s": 80}, "training": {"warmup_steps": 20}}), 100, 0.5)
    assert (recipe.training["max_steps"], recipe.training["warmup_steps"]) == (50, 10)
    assert (recipe.curriculum.t_w, recipe.curriculum.t_s) == (0.008, 40)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("arms: {long: {training: {max_steps: 9}}}", "arm long: all arms share max_steps"),
        ("arms: {wide: {data: {block_size: 9}}}", "arm wide: all arms share block_size"),
        ("arms: {big: {annotation: {vocab_size: 900}}}", "arm big: write sections of model"),
        ("attempts: {late: {curriculum: {ts: 0.9}}}", "Did you mean t_s"),
        ("arms: {../up: {}}", "can't be called"),
        ("ablation: {shares: [2]}", "between 0 and 1"),
    ],
)
def test_an_unfair_or_misspelt_arm_is_refused_before_any_run(annotated_folder, write, tmp_path, recipe, message):
    options = ["--recipe", write("r.yaml", recipe), "-o", tmp_path / "out", "--no-probe", *TINY]
    assert message in refusal("ablate", annotated_folder, *options) and not (tmp_path / "out").exists()
