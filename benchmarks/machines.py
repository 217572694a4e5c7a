"""Training on other machines: python -m benchmarks.machines busy|shards

`busy` times a step on an idle machine, and beside as many busy processes as there are cores.
`shards` starts and resumes a run on corpora of a thousand and of 100,000 made-up shards.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.common import command, mixed, report, write_corpus
from coelm.data.shards import AnnotatedCorpus


def step_seconds(data, output):
    flags = ["--max-steps", 40, "--logging-steps", 5, "--eval-steps", 1000, "--save-steps", 1000, "--overwrite"]
    command("train", data, "-o", output, *flags)
    manifest = json.loads((output / "coelm.json").read_text())
    tokens_in_a_step = manifest["plan"]["tokens"] / manifest["plan"]["steps"]
    return tokens_in_a_step / median(row["tokens_per_second"] for row in manifest["log"] if "loss" in row)


def busy(folder, data):
    results = {}
    # With an empty policy, OpenMP keeps its own default, under which waiting threads spin.
    for name, policy in (("spinning", {"OMP_WAIT_POLICY": ""}), ("sleeping", {"OMP_WAIT_POLICY": "PASSIVE"})):
        os.environ |= policy
        idle = step_seconds(data, folder / "model")
        rivals = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())]
        try:
            crowded = step_seconds(data, folder / "model")
        finally:
            for rival in rivals:
                rival.kill()
        results[name] = {"idle_seconds": idle, "busy_seconds": crowded, "ratio": crowded / idle}
    return results


def with_shards(data, folder, count):
    """Return a copy of an annotated corpus in which the one training shard is linked under so many names."""
    shutil.copytree(data, folder)
    for number in range(1, count):
        (folder / f"data/train-000-{number:06}.arrow").symlink_to("train-000-000000.arrow")
    manifest = json.loads((folder / "coelm.json").read_text())
    manifest["corpora"]["corpus"]["train"] = count
    (folder / "coelm.json").write_text(json.dumps(manifest))
    AnnotatedCorpus(folder).write_index()
    return folder


def shards(folder, data):
    results = {}
    for count in (1000, 100_000):
        output = folder / f"model-{count}"
        train = ["train", with_shards(data, folder / str(count), count), "-o", output, "--max-steps", "60"]
        train += ["--save-steps", "20"]
        with subprocess.Popen([sys.executable, "-m", "coelm", *train]) as stopped:
            while not (output / "checkpoints/checkpoint-20").exists() and stopped.poll() is None:
                time.sleep(0.01)
            stopped.send_signal(signal.SIGTERM)
        assert stopped.returncode == 128 + signal.SIGTERM
        resumed, _ = command(*train)
        unbroken, _ = command(*train, "-o", folder / f"unbroken-{count}")
        weights = [(path / "model.safetensors").read_bytes() for path in (output, folder / f"unbroken-{count}")]
        results[count] = {"resumed": resumed, "unbroken": unbroken, "same_weights": weights[0] == weights[1]}
    return results


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    command(
        "annotate", write_corpus(folder / "corpus.jsonl", mixed(20_000)), "--inventory", "en", "-o", folder / "data"
    )
    report(sys.argv[1], {"busy": busy, "shards": shards}[sys.argv[1]](folder, folder / "data"))
