"""Real DDP and FSDP2, on two CPU processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.support import COELM, ROOT, TINY, run, spawn, without_coelm

OPTIONS = [*TINY, "--max-steps", "8", "--logging-steps", "1", "--save-steps", "4", "--t-s", "6", "--eval-steps", "4"]


def losses(folder):
    return [entry["loss"] for entry in json.loads((folder / "coelm.json").read_text())["log"] if "loss" in entry]


def score(folder):
    return json.loads((folder / "coelm.json").read_text())["scores"]["corpus"]["bits_per_byte"]


def environment():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = str(server.getsockname()[1])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PROCESSES": "2", "PORT": port, "GLOO_SOCKET_IFNAME": "lo"}


def launch(launcher, kind, *arguments):
    env = environment()
    port = env["PORT"]
    arguments = [*arguments, *OPTIONS, "--per-device-train-batch-size", "2", "--use-cpu"]
    if launcher == "torchrun":
        return spawn(ROOT / "examples/torchrun.sh", *arguments, *["--fsdp"] * (kind == "fsdp"), env=env)
    config = ["--config_file", ROOT / f"examples/{kind}.yaml", "--num_processes", "2", "--main_process_port", port]
    return spawn("accelerate", "launch", *config, "-m", "coelm", "train", *arguments, env=env)


@pytest.fixture(scope="module")
def alone(annotated_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    run("train", annotated_folder, "-o", folder, *OPTIONS)
    return folder


@pytest.mark.parametrize(
    ("launcher", "kind"),
    [("torchrun", "fsdp"), pytest.param("accelerate", "fsdp", marks=pytest.mark.slow), ("accelerate", "ddp")],
)
def test_two_processes_match_one(annotated_folder, alone, tmp_path, launcher, kind):
    folder = tmp_path / "model"
    best = ["--load-best-model-at-end"] * (launcher == "accelerate")  # The score falls, so the last is the best.
    result = launch(launcher, kind, annotated_folder, "-o", folder, *best)
    assert f"{kind.upper()} on 2 processes" in result.out
    assert ("Each process holds 50% of the parameters" in result.err) == (kind == "fsdp")
    assert losses(folder) == pytest.approx(losses(alone), abs=1e-4)
    torch.testing.assert_close(*(load_file(f / "model.safetensors") for f in (folder, alone)), atol=1e-3, rtol=0)
    assert score(folder) == pytest.approx(score(alone), abs=1e-4)
    if (launcher, kind) == ("torchrun", "fsdp"):
        script = "import transformers as t; print(t.AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True))"
        assert "CoelmModel" in without_coelm(script, folder, cwd=tmp_path).out
        assert resumed_from_step_4(folder, launcher, kind, annotated_folder)


@pytest.mark.slow
def test_the_fast_recipe_gives_the_same_model_under_fsdp(annotated_folder, tmp_path):
    fast = ("--recipe", "fast", "--pair-memory", 256)
    run("train", annotated_folder, "-o", tmp_path / "alone", *OPTIONS, *fast)
    assert "FSDP on 2" in launch("torchrun", "fsdp", annotated_folder, "-o", tmp_path / "sharded", *fast).out
    weights = (load_file(tmp_path / name / "model.safetensors") for name in ("sharded", "alone"))
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


def resumed_from_step_4(folder, launcher, kind, annotated_folder):
    """Whether the run ends in the same weights if its last checkpoint was never finished."""
    unbroken, manifest = (folder / "model.safetensors").read_bytes(), json.loads((folder / "coelm.json").read_text())
    (folder / "coelm.json").write_text(json.dumps(manifest | {"finished": False}))
    (folder / "checkpoints/checkpoint-8/complete").unlink()
    assert "from checkpoint-4" in launch(launcher, kind, annotated_folder, "-o", folder).err
    return (folder / "model.safetensors").read_bytes() == unbroken


def test_fsdp_on_one_process_is_refused(annotated_folder, tmp_path):
    """In a process of its own, as transformers keeps the wish in the environment."""
    assert (
        "fsdp needs several" in spawn(*COELM, "train", annotated_folder, "-o", tmp_path, *OPTIONS, "--fsdp", code=2).err
    )


@pytest.mark.slow
def test_the_slurm_script_saves_at_preemption_with_loader_workers_and_resumes(annotated_folder, write, tmp_path):
    """Stand-ins for Slurm's programs run one node here. torchrun passes SIGTERM on to the workers too."""
    programs = {
        "srun": f'echo $$ > {tmp_path}/step; exec "$@"',
        "scancel": f"kill -TERM $(cat {tmp_path}/step)",
        "scontrol": f'[ "$1" = show ] && echo 127.0.0.1 || echo "$@" > {tmp_path}/requeued',
    }
    for name, script in programs.items():
        write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    env = environment() | {"SLURM_JOB_ID": "7", "SLURM_NNODES": "1", "SLURM_JOB_NODELIST": "here"}
    env["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{env['PATH']}"
    options = [*TINY, "--max-steps", "60", "--save-steps", "7", "--logging-steps", "1", "--use-cpu"]
    shared = ["--per-device-train-batch-size", "2", "--dataloader-num-workers", "1"]
    command = ["bash", ROOT / "examples/train.slurm", annotated_folder, "-o", tmp_path / "model", *options, *shared]

    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as job:
        while not (tmp_path / "model/checkpoints/checkpoint-7").exists() and job.poll() is None:
            time.sleep(0.001)
        job.send_signal(signal.SIGUSR1)
        log = job.stderr.read()
    assert "Saved step" in log and "DataLoader worker" not in log
    assert (tmp_path / "requeued").read_text() == "requeue 7\n"

    assert "Going on from" in spawn(*command, env=env).err
    run("train", annotated_folder, "-o", tmp_path / "unbroken", *options)
    assert losses(tmp_path / "model") == pytest.approx(losses(tmp_path / "unbroken"), abs=1e-3)
