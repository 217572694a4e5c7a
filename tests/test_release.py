"""What the releases offered still works, and so does what 0.1.0 stored. Their samples are never made again."""

import json
import shutil
from dataclasses import asdict

import pytest
import torch
from safetensors.torch import load_file

import coelm
from coelm.cli.main import build_parser, parse
from coelm.cli.setting_flags import read_recipe_flags
from coelm.settings.recipes import load_recipe
from coelm.storage.migrations.recipes import FIRST_RELEASE
from coelm.trainer.arguments import training_values
from tests.interface import describe_commands, describe_names
from tests.support import ROOT, run, sample

RELEASE = ROOT / "tests/stored/0.1.0"
V1 = ROOT / "tests/stored/v1"


NEW_DEFAULTS = {
    ("coelm demo", "--recipe"): "quick",
    ("coelm match", "--inventory"): "None",
    ("coelm compare", "--inventory"): "None",
    ("coelm browse", "argument 1"): "None",
    ("coelm annotate", "--inventory"): "None",
    ("coelm explain", "--inventory"): "('en-named', 'en-idioms')",
}
"""CHANGELOG.md has an upgrade step for each of these."""

each_release = pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])


def recorded(name, release="0.1.0"):
    return json.loads((ROOT / "tests/stored" / release / name).read_text())


@each_release
def test_every_command_takes_its_released_arguments_and_requires_no_new_one(release):
    commands = describe_commands(build_parser())
    for command, released in recorded("commands.json", release).items():
        today = commands[command]
        for name, argument in released.items():
            assert not today[name]["choices"] or set(argument["choices"]) <= set(today[name]["choices"]), name
            assert argument["required"] or not today[name]["required"], name
            loosened = {"choices": None, "required": None}
            if today[name]["values"] == "+" and isinstance(argument["values"], int):
                loosened["values"] = None
            default = NEW_DEFAULTS.get((command, name), argument["default"])
            assert argument | loosened | {"default": default} == today[name] | loosened, (command, name)
        assert not [name for name in today if name not in released and today[name]["required"]]


@each_release
def test_every_public_name_takes_its_released_parameters_and_requires_no_new_one(release):
    today = describe_names()
    for name, released in recorded("names.json", release).items():
        if isinstance(released, str):
            assert today[name] == released, name
            continue
        assert [parameter for parameter in today[name] if parameter in released] == released, name
        positional = [parameter for parameter in released if parameter[1] == "POSITIONAL_OR_KEYWORD"]
        assert today[name][: len(positional)] == positional, name
        added = [parameter for parameter in today[name] if parameter not in released]
        assert all(default is not None or kind.startswith("VAR_") for _, kind, default in added), name


def test_the_english_inventory_keeps_its_patterns_and_ids():
    inventory = coelm.Inventory.load("en")
    assert inventory.patterns == (RELEASE / "en.txt").read_text().splitlines()
    assert inventory.fingerprint == "ef66b4df2e9605cd"  # Every tokenizer that was built for `en` stores this.


@pytest.mark.parametrize(("name", "released"), recorded("recipes.json").items(), ids=recorded("recipes.json"))
def test_a_built_in_recipe_keeps_its_settings_for_the_runs_that_began_with_them(name, released):
    family, _, stem = name.rpartition("/")
    recipes = [load_recipe(stem, family=family or FIRST_RELEASE)]
    if name not in ("default", "demo", "cpu", "gpu"):  # Only these four have another optimizer and schedule today.
        recipes.append(load_recipe(stem, family=family))
    for recipe in recipes:
        today = asdict(recipe) | {"training": training_values(recipe)}
        for section, values in released.items():
            kept = today[section] if section == "seed" else {setting: today[section][setting] for setting in values}
            assert kept == values, section


@pytest.mark.parametrize("name", recorded("recipes.json", "0.2.0"))
def test_a_built_in_recipe_trains_as_it_did_in_0_2_0(name):
    recipe, released = load_recipe(name), recorded("recipes.json", "0.2.0")[name]
    released["data"] |= {"max_words": None, "milestones": None}
    released["induction"]["trees"] = name not in ("paper", "fast")
    today = json.loads(json.dumps(asdict(recipe) | {"training": training_values(recipe)}))
    assert {section: today[section] for section in released} == released


def test_a_training_run_that_stopped_halfway_resumes_with_the_same_command(tmp_path):
    folder = shutil.copytree(RELEASE / "stopped-training", tmp_path / "model")
    flags = ["--max-steps", 12, "--save-steps", 20, "--eval-steps", 20, "--use-cpu", "--t-s", 0.9]
    resumed = run("train", V1 / "annotated", "--recipe", V1 / "recipe.yaml", *flags, "-o", folder)
    assert "from checkpoint-6" in resumed.err
    # Another kind of CPU rounds its sums differently, so the weights need not agree in every bit.
    unbroken = load_file(RELEASE / "unbroken-training.safetensors")
    torch.testing.assert_close(load_file(folder / "model.safetensors"), unbroken, atol=1e-5, rtol=0)


def optimizer_of(*words):
    return read_recipe_flags(parse(list(map(str, words)))).training.get("optim")


def test_a_run_that_stopped_before_training_keeps_the_recipes_that_it_began_with(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/v2/run", tmp_path / "run")
    assert optimizer_of("run", V1 / "corpus.jsonl", "-o", folder) == "muon"
    manifest = json.loads((folder / "coelm.json").read_text())
    (folder / "coelm.json").write_text(json.dumps(manifest | {"format_version": 1}))
    assert optimizer_of("run", V1 / "corpus.jsonl", "-o", folder) is None
    assert optimizer_of("run", V1 / "corpus.jsonl", "-o", folder, "--overwrite") == "muon"


def test_a_released_run_that_named_its_optimizer_is_still_known_once_it_has_finished(tmp_path):
    manifest = json.loads((RELEASE / "stopped-training/coelm.json").read_text())
    manifest["job"]["training"]["optim"] = "adafactor"
    (tmp_path / "coelm.json").write_text(json.dumps(manifest | {"format_version": 2, "finished": True}))
    assert optimizer_of("train", V1 / "annotated", "-o", tmp_path) is None


def test_an_induction_that_stopped_keeps_its_finished_domain(write, tmp_path):
    shutil.copytree(RELEASE / "stopped-induction", tmp_path / ".inventory.work")
    text = "\n\n".join(document.text for document in sample("speeches")[:20])[:62_000]
    resumed = run("induce", write("speeches.txt", text), "--estimator", "counts", "-o", tmp_path / "inventory")
    assert "speeches: already induced" in resumed.err
    assert coelm.Inventory.load(tmp_path / "inventory").fingerprint == "df082894e6c79176"


def test_the_finished_runs_of_a_cxgbert_command_are_not_run_again(tmp_path, monkeypatch):
    cache = shutil.copytree(RELEASE / "cache", tmp_path / "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    flags = ["--columns", "full,frozen", "--runs", 1, "--json"]
    columns = json.loads(run("cxgbert", "probe", V1 / "pairs", "--model", V1 / "model", *flags).out)["bands"]["2+"]
    assert {name: cell["runs"] for name, cell in columns["columns"].items()} == {"full": [0.5], "frozen": [0.75]}
    assert len(list(cache.rglob("*.json"))) == 2
