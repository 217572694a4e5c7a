"""Training under set-ups other than ours: mixed precision, several GPUs, `spawn`, and a narrow encoding."""

import json
import os
import sys

import pytest
from safetensors.torch import load_file
from transformers import TrainingArguments

from coelm.data.shards import AnnotatedCorpus
from coelm.evaluation.bits_per_byte import bits_per_byte, sample_text
from coelm.models.loading import load_model
from tests.support import TINY, refusal, run, spawn


def saved_models_score(folder, annotated_folder):
    corpus = AnnotatedCorpus(annotated_folder)
    text = sample_text([corpus.load("heldout")["corpus"]], 10**9)
    return bits_per_byte(load_model(str(folder)), corpus.tokenizer, text, 64)


def test_a_run_in_bf16_is_scored_in_fp32(annotated_folder, tmp_path):
    flags = ["--max-steps", 3, "--eval-steps", 3, "--bf16", "true", "--use-cpu", "--json"]
    scores = json.loads(run("train", annotated_folder, "-o", tmp_path, *TINY, *flags).out)["scores"]
    (logged,) = [row for row in json.loads((tmp_path / "coelm.json").read_text())["log"] if "eval_bits_per_byte" in row]
    expected = pytest.approx(saved_models_score(tmp_path, annotated_folder), abs=1e-9)
    assert scores["corpus"]["bits_per_byte"] == expected
    assert logged["eval_bits_per_byte"] == expected


def test_early_stopping_keeps_the_best_model_and_says_how_long_it_trained(annotated_folder, tmp_path):
    flags = ["--max-steps", 500, "--eval-steps", 5, "--learning-rate", 0.2, "--save-total-limit", 1]
    run("train", annotated_folder, "-o", tmp_path, *TINY, *flags, "--early-stopping-patience", 2)
    manifest = json.loads((tmp_path / "coelm.json").read_text())
    scores = {row["step"]: row["eval_bits_per_byte"] for row in manifest["log"] if "eval_bits_per_byte" in row}
    best = min(scores, key=scores.get)
    assert max(scores) == best + 10 < 500
    assert manifest["plan"]["steps"] == best
    assert saved_models_score(tmp_path, annotated_folder) == pytest.approx(scores[best])


def test_several_gpus_without_a_launcher_are_refused_with_the_command(annotated_folder, tmp_path, monkeypatch):
    command = ["train", str(annotated_folder), "-o", str(tmp_path / "my model")]
    monkeypatch.setattr(TrainingArguments, "n_gpu", 4)
    monkeypatch.setattr("sys.argv", ["coelm", *command])
    expected = f"torchrun --standalone --nproc-per-node 4 -m coelm train {annotated_folder} -o '{tmp_path}/my model'"
    assert refusal(*command).endswith(expected)
    assert not (tmp_path / "my model").exists()


AS_ON_WINDOWS = """
import json, multiprocessing, sys, warnings
from coelm.cli.main import main
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    warnings.filterwarnings("error", category=EncodingWarning, module="coelm")
    for command in json.loads(sys.argv[1]):
        assert not main(command), command
"""


@pytest.mark.slow
def test_spawned_workers_a_narrow_encoding_and_a_long_path_change_nothing(files, model_folder, write, tmp_path):
    deep = tmp_path / ("a long folder " * 12) / ("n" * 250)
    commands = [
        ["annotate", files / "corpus.jsonl", "--inventory", files / "patterns.txt", "--vocab-size", 500, "-o", "data"],
        ["train", "data", "-o", deep, *TINY, "--max-steps", 40, "--dataloader-num-workers", 1],
        ["evaluate", deep, "--on", write("text.txt", "Ἀθῆναι is as old as 北京.")],
        ["export", deep, "-o", deep.with_name("e" * 250)],
        ["match", tmp_path / "text.txt"],
    ]
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    python = [sys.executable, "-X", "warn_default_encoding", write("main.py", AS_ON_WINDOWS)]
    words = json.dumps([list(map(str, command)) for command in commands])
    assert "Ἀθῆναι" in spawn(*python, words, cwd=tmp_path, env=os.environ | narrow).out
    trained, expected = (load_file(folder / "model.safetensors") for folder in (deep, model_folder))
    assert all(trained[name].equal(expected[name]) for name in expected)
