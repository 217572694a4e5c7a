import json
import os
import shutil
import signal
import subprocess
import time

import pytest
import torch
from safetensors.torch import load_file

from tests.support import COELM, TINY, refusal, run

OPTIONS = [*TINY, "--max-steps", "150", "--save-steps", "20", "--save-total-limit", "3"]


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def unbroken(annotated_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run("train", annotated_folder, "-o", folder, *OPTIONS)
    return folder


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_after_a_signal_in_a_save_the_same_command_reaches_the_same_weights(
    annotated_folder, unbroken, tmp_path, number, code
):
    command = ["train", annotated_folder, "-o", tmp_path, *OPTIONS]
    # The whole process group gets the signal, as it does from torchrun, and that includes the loader's worker.
    with_worker = [*COELM, *command, "--dataloader-num-workers", "1"]
    with subprocess.Popen(with_worker, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while not (tmp_path / "checkpoints/checkpoint-40").exists() and process.poll() is None:
            time.sleep(0.001)
        os.killpg(process.pid, number)
    assert process.returncode == code
    assert "from checkpoint-" in run(*command).err
    assert weights(tmp_path) == weights(unbroken)


def stop_in_the_third_save(monkeypatch, error):
    save = torch.save

    def failing(contents, path, *args, **options):
        if "checkpoint-60" in str(path):
            raise error
        save(contents, path, *args, **options)

    monkeypatch.setattr(torch, "save", failing)


def test_a_full_disk_stops_the_run_and_leaves_the_last_good_checkpoint(
    annotated_folder, unbroken, tmp_path, monkeypatch
):
    command = ["train", annotated_folder, "-o", tmp_path, *OPTIONS]
    with monkeypatch.context() as patch:
        stop_in_the_third_save(patch, OSError(28, "No space left on device"))
        assert "No space left" in refusal(*command)
    partial = shutil.copytree(tmp_path / "checkpoints/checkpoint-20", tmp_path / "checkpoints/checkpoint-100")
    (partial / "complete").unlink()
    assert "from checkpoint-40" in run(*command, "--dataloader-num-workers", 1).err
    assert weights(tmp_path) == weights(unbroken)


def test_a_nan_loss_stops_the_run_and_no_checkpoint_has_one(annotated_folder, tmp_path):
    flags = ["--learning-rate", "1e12", "--save-steps", "1"]
    assert "NaN" in refusal("train", annotated_folder, "-o", tmp_path, *OPTIONS, *flags)
    kept = list(tmp_path.glob("checkpoints/*/model.safetensors"))
    assert kept and all(tensor.isfinite().all() for path in kept for tensor in load_file(path).values())


def test_changed_data_inventory_or_batch_is_refused_by_name(files, annotated_folder, unbroken, write, tmp_path):
    corpus, patterns, before = files / "corpus.jsonl", files / "patterns.txt", weights(unbroken)
    longer = write("corpus.jsonl", corpus.read_text() + "\n" + json.dumps({"text": "One more."}))
    for named, text, inventory in (("corpora", longer, patterns), ("inventory", corpus, write("p.txt", "as ADJ as"))):
        run("annotate", text, "--inventory", inventory, "--vocab-size", 500, "-o", tmp_path / named)
        assert f"other work: {named}" in refusal("train", tmp_path / named, "-o", unbroken, *OPTIONS)
    larger = ["--gradient-accumulation-steps", 2]
    assert "global_batch was 4 and is now 8" in refusal("train", annotated_folder, "-o", unbroken, *OPTIONS, *larger)
    assert weights(unbroken) == before
