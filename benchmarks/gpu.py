"""Runs the commands on one GPU, and times training beside the stock Llama: python -m benchmarks.gpu FOLDER

It needs only the sample corpus. A check that fails is reported with its error, and the others still run.
"""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file

import coelm
from benchmarks.common import report
from coelm.storage import RESOURCES

SAMPLE = RESOURCES / "sample"
SPEECHES = SAMPLE / "speeches.jsonl.gz"
SHORT = ["--max-steps", 100, "--final-tokens", 20_000, "--eval-steps", 50, "--json"]
BODY = {"hidden_size": 768, "intermediate_size": 2048, "num_hidden_layers": 12, "num_attention_heads": 12}
VOCABULARY, ROWS, BLOCK = 63_396, 16, 1024
STEPS, WARM_STEPS = 25, 5
PEAK = 989e12
"""An H100's dense bf16 operations in a second, by its data sheet."""


def command_line(words, launcher=()):
    return [sys.executable, *launcher, "-m", "coelm", *map(str, words)]


def run(*words, on_cpu=False, launcher=()):
    environment = os.environ | {"OMP_NUM_THREADS": "2"} | ({"CUDA_VISIBLE_DEVICES": ""} if on_cpu else {})
    done = subprocess.run(command_line(words, launcher), capture_output=True, text=True, env=environment)
    if done.returncode:
        raise RuntimeError(done.stderr[-1500:])
    return done.stdout


def train(name, *flags, **options):
    figures = json.loads(run("train", "data", "-o", name, *SHORT, *flags, **options))
    return {"hardware": figures["plan"]["hardware"], "bits_per_byte": figures["scores"]["sample"]["bits_per_byte"]}


def resume():
    """Return the largest difference between the weights of an unbroken run and those of one that was stopped."""
    flags = ["--full-determinism", "--save-steps", 10]
    stopped = subprocess.Popen(command_line(["train", "data", "-o", "stopped", *SHORT, *flags]))
    while not Path("stopped/checkpoints/checkpoint-10/complete").exists() and stopped.poll() is None:
        time.sleep(0.02)
    stopped.send_signal(signal.SIGTERM)
    assert stopped.wait() == 128 + signal.SIGTERM
    train("stopped", *flags)
    train("unbroken", *flags)
    first, second = (load_file(f"{name}/model.safetensors") for name in ("stopped", "unbroken"))
    return max((first[name] - second[name]).abs().max().item() for name in first)


def on_both(*words):
    """Return a scoring command's output for one model on the GPU, and for a copy of it on the CPU."""
    outputs = {device: run(words[0], f"copy-{device}", *words[1:], on_cpu=device == "cpu") for device in ("gpu", "cpu")}
    return {device: json.loads(output.splitlines()[0]) for device, output in outputs.items()}


def use_a_model():
    figures = {"training": train("model")}
    Path("text.txt").write_text("\n\n".join(document["text"] for document in first_speeches()))
    for copy in ("copy-gpu", "copy-cpu"):
        run("export", "model", "-o", copy)
    figures["evaluate"] = on_both("evaluate", "--on", "text.txt", "--json")
    profiles = on_both("profile", "--on", "text.txt", "--pattern", "passive", "--format", "jsonl")
    figures["profile"] = {device: [row["loss"], row["margin"]] for device, row in profiles.items()}
    figures["generate"] = run("generate", "model", "It is time to", "--max-new-tokens", 8)
    figures["base"] = train("based", "--base", "model", "--learning-rate", 1e-4)
    return figures


def first_speeches():
    import gzip

    with gzip.open(SPEECHES) as file:
        return [json.loads(file.readline()) for _ in range(6)]


def neural_estimator():
    flags = ["--no-trees", "--estimator-size", "tiny", "--estimator-epochs", 1, "--json"]
    return json.loads(run("induce", SPEECHES, "-o", "induced", *flags))["constructions"]


def bert_clone():
    run("cxgbert", "documents", SPEECHES, "--bands", "2+", "-o", "documents")
    return json.loads(run("cxgbert", "pretrain", "documents", "-o", "clone", "--max-steps", 100, "--json"))


def speed(model):
    """Return the tokens a second, the share of the peak and the memory of training in bf16 on random tokens."""
    torch.cuda.reset_peak_memory_stats()
    model = model.cuda().train()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    ids = torch.randint(VOCABULARY, (ROWS, BLOCK), device="cuda")
    for step in range(STEPS):
        if step == WARM_STEPS:
            torch.cuda.synchronize()
            start = time.perf_counter()
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(input_ids=ids, labels=ids, use_cache=False).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    torch.cuda.synchronize()
    tokens_per_second = (STEPS - WARM_STEPS) * ROWS * BLOCK / (time.perf_counter() - start)
    weights = sum(module.weight.numel() for module in model.modules() if isinstance(module, torch.nn.Linear))
    operations = 6 * weights + 6 * BODY["num_hidden_layers"] * BODY["hidden_size"] * BLOCK
    return {
        "tokens_per_second": tokens_per_second,
        "share_of_the_peak": tokens_per_second * operations / PEAK,
        "megabytes": torch.cuda.max_memory_allocated() / 1e6,
    }


def outcome(check):
    try:
        return check()
    except Exception as error:
        return {"failed": repr(error)}


if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("This benchmark needs a GPU.")
    sizes = BODY | {"vocab_size": VOCABULARY, "num_key_value_heads": 4}
    results = {
        "versions": [torch.cuda.get_device_name(), torch.__version__, transformers.__version__],
        "stock": speed(transformers.LlamaForCausalLM(transformers.LlamaConfig(**sizes))),
        "coelm": speed(coelm.CoelmForCausalLM(coelm.CoelmConfig(**sizes))),
    }
    torch.cuda.empty_cache()
    os.environ["PYTHONPATH"] = os.pathsep.join([str(Path.cwd()), os.environ.get("PYTHONPATH", "")])
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    run("annotate", SAMPLE, "--inventory", "en", "-o", "data")
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--nproc-per-node", "1"]
    checks = {
        "bf16": use_a_model,
        "fp32": lambda: train("fp32", "--bf16", "false"),
        "cpu": lambda: train("cpu", "--bf16", "false", on_cpu=True),
        "compiled": lambda: train("compiled", "--torch-compile"),
        "fsdp": lambda: train("fsdp", "--fsdp", launcher=torchrun),
        "pair_memory": lambda: train("fast", "--recipe", "fast"),
        "resume": resume,
        "neural_estimator": neural_estimator,
        "bert_clone": bert_clone,
    }
    with ThreadPoolExecutor(len(checks)) as pool:
        report("gpu", results | dict(zip(checks, pool.map(outcome, checks.values()), strict=True)))
