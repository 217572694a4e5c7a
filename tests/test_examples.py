"""The scripts in examples/, and the manual's snippets."""

import json
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import coelm
from coelm import CoelmError, CoelmForCausalLM
from coelm.cli.main import parse
from coelm.cli.setting_flags import read_recipe_flags
from coelm.trainer.arguments import training_values
from tests.support import ROOT, run, spawn, without_coelm

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = [page for page in PAGES if page.name != "api.md"]  # The reference's Python blocks are signatures.


@pytest.fixture
def example(monkeypatch):
    def example(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name))

    return example


def test_continued_pre_training_moves_the_weights(example, model_folder, files, tmp_path):
    example("continue_pretraining.py", model_folder, files / "corpus.jsonl", tmp_path, 4)
    before, after = (CoelmForCausalLM.from_pretrained(folder).lm_head.weight for folder in (model_folder, tmp_path))
    assert 0 < (before - after).abs().max() < 0.01


def test_a_classifier_learns_without_coelm(model_folder, write, tmp_path):
    rows = ({"text": "So " * (n % 5) + ("the people", "a war")[n % 2], "label": n % 2} for n in range(200))
    arguments = (model_folder, write("rows.jsonl", "\n".join(map(json.dumps, rows))), tmp_path / "out")
    assert (
        "held-out accuracy: 1.000"
        in without_coelm((ROOT / "examples/classify.py").read_text(), *arguments, cwd=tmp_path).out
    )


def test_lora_trains_an_adapter(example, model_folder, files, tmp_path):
    example("lora.py", model_folder, files / "corpus.jsonl", tmp_path, 4)
    adapter = load_file(tmp_path / "adapter_model.safetensors")
    added = [tensor for name, tensor in adapter.items() if "lora_B" in name]
    assert added and all(torch.count_nonzero(tensor) for tensor in added)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    return re.findall(r"^coelm (.*)", "".join(blocks(page, "sh")).replace("\\\n", ""), re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page, "python")], ids=lambda page: page.name)
def test_a_pages_python_runs(page, files, model_folder, tmp_path, monkeypatch, capsys):
    """With small stand-ins for the files that the manual names, and fewer steps."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(files / "corpus.jsonl", "law.jsonl")
    shutil.copytree(model_folder, "coelm-demo/model")
    exec("\n".join(blocks(page, "python")).replace("max_steps=1000", "max_steps=2"), {})
    printed = capsys.readouterr().out
    assert all(
        line in printed for block in blocks(page, "python") for line in re.findall(r"^# (.*)", block, re.MULTILINE)
    )


def check_command(line):
    """Read a command's flags as coelm would, up to the point where it would open its files."""
    args = parse(shlex.split(re.sub(r" [>|] .*", "", line), comments=True))
    assert args.run
    if "recipe" in args:
        training_values(read_recipe_flags(args))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_a_pages_commands_have_only_real_flags_and_values(page):
    for line in commands(page):
        check_command(line)


@pytest.mark.parametrize(
    "line", ["train a -o b --lerning-rate 1", "run a -o b --top-p 7", "ablate a -o b --recipe gpuu", "demo --seed x"]
)
def test_a_wrong_command_in_the_manual_would_be_noticed(line):
    with pytest.raises(CoelmError):
        check_command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_modules_and_benchmarks_that_a_page_names_exist(page):
    text = page.read_text()
    for name in re.findall(r"`([\w/]+\.py)`", text):
        assert any(
            (ROOT / folder / name).exists() for folder in (".", "coelm", "coelm/cxgbert", "coelm/induction/trees")
        ), name
    for name in re.findall(r"python -m benchmarks\.([a-z_]+)", text):
        assert (ROOT / "benchmarks" / f"{name}.py").exists(), name


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_the_output_that_a_page_shows_is_real(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for example in "".join(blocks(page, "console")).split("$ coelm ")[1:]:
        command, *shown = example.splitlines()
        printed = run(*shlex.split(command)).out
        assert all(line in printed for line in shown if line != "..."), printed


def test_the_api_reference_has_every_public_name_as_the_docstrings_describe_it():
    page = (ROOT / "docs/api.md").read_text()
    assert sorted(re.findall(r"^## `coelm\.(\w+)`", page, re.MULTILINE)) == sorted(coelm.__all__)
    built = spawn(Path(sys.executable).with_name("griffe2md"), "coelm", cwd=ROOT).out
    assert page.strip() == built.strip(), "Run make api."


@pytest.mark.slow
def test_a_token_classifier_learns_and_loads_again_without_coelm(model_folder, tmp_path):
    script = """
import torch, transformers as hf
load = lambda folder: hf.AutoModelForTokenClassification.from_pretrained(folder, trust_remote_code=True, num_labels=3)
model, ids = load(sys.argv[1]), torch.arange(40, 64).view(2, 12)
rows = [{"input_ids": row, "labels": row % 3} for row in ids]
args = hf.TrainingArguments("out", max_steps=40, learning_rate=0.01, use_cpu=True)
hf.Trainer(model, args, train_dataset=rows).train()
again = load("out/checkpoint-40")
assert again.config.use_cache and again(ids).logits.argmax(2).equal(ids % 3)
"""
    without_coelm(script, model_folder, cwd=tmp_path)
