"""The scripts in examples/, and the manual's snippets."""

import json
import re
import runpy
import shlex
import shutil

import pytest
import torch
from safetensors.torch import load_file

from coelm import CoelmForCausalLM
from coelm.cli.main import parse
from tests.support import ROOT, run, without_coelm

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_parse_and_its_links_lead_somewhere(page):
    for line in re.findall(r"^coelm (.*)", "".join(blocks(page, "sh")).replace("\\\n", ""), re.MULTILINE):
        assert parse(shlex.split(re.sub(r" [>|] .*", "", line), comments=True)).run
    assert all((page.parent / target).exists() for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_the_output_that_a_page_shows_is_real(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for block in blocks(page, "console"):
        command, *shown = block.splitlines()
        printed = run(*shlex.split(command)[2:]).out
        assert all(line in printed for line in shown if line != "..."), printed
