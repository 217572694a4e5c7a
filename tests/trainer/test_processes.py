"""Real DDP and FSDP2, on two CPU processes."""

import json
import os
import socket
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.support import COELM, ROOT, TINY, run, spawn, without_coelm

OPTIONS = [*TINY, "--max-steps", "8", "--logging-steps", "1", "--save-steps", "4", "--t-s", "6"]


def losses(folder):
    return [entry["loss"] for entry in json.loads((folder / "coelm.json").read_text())["log"] if "loss" in entry]


def launch(launcher, kind, *arguments):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = str(server.getsockname()[1])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PROCESSES": "2", "PORT": port, "GLOO_SOCKET_IFNAME": "lo"}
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


@pytest.mark.parametrize("kind", ["ddp", "fsdp"])
@pytest.mark.parametrize("launcher", ["torchrun", "accelerate"])
def test_two_processes_match_one(annotated_folder, alone, tmp_path, launcher, kind):
    folder = tmp_path / "model"
    result = launch(launcher, kind, annotated_folder, "-o", folder)
    assert f"{kind.upper()} on 2 processes" in result.out
    assert ("Each process holds 50% of the parameters" in result.err) == (kind == "fsdp")
    assert losses(folder) == pytest.approx(losses(alone), abs=1e-4)
    torch.testing.assert_close(*(load_file(f / "model.safetensors") for f in (folder, alone)), atol=1e-3, rtol=0)
    if (launcher, kind) == ("torchrun", "fsdp"):
        script = "import transformers as t; print(t.AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True))"
        assert "CoelmModel" in without_coelm(script, folder, cwd=tmp_path).out
        assert resumed_from_step_4(folder, launcher, kind, annotated_folder)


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
