"""Checks the paths that only a GPU takes, and times training beside the stock Llama: make gpu-check

It needs only the sample corpus. A check that fails is reported with its error, and the others still run. The tests run
the same checks on a CPU, with tiny sizes.
"""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from safetensors.torch import load_file

import coelm
from benchmarks.common import report
from coelm.storage import RESOURCES

SPEECHES = RESOURCES / "sample" / "speeches.jsonl.gz"
PEAKS = {"H100": 989e12, "H200": 989e12, "A100": 312e12, "L40S": 362e12, "L4": 121e12, "A10": 125e12}
"""Each card's dense bf16 operations in a second, by its data sheet."""


class Setup(NamedTuple):
    device: str = "cuda"
    fast_attention: str = "flash_attention_2"
    width: int = 768
    layers: int = 12
    vocabulary: int = 63_396
    rows: int = 8
    block: int = 1024
    steps: int = 200
    flags: tuple = ()

    @property
    def sizes(self):
        heads = {"num_attention_heads": max(2, self.width // 64), "num_key_value_heads": 2}
        body = {"hidden_size": self.width, "intermediate_size": self.width * 8 // 3, "num_hidden_layers": self.layers}
        return {"vocab_size": self.vocabulary, **body, **heads}


class Checks:
    """Each check returns its figures, and raises an error if they are wrong. `data` is an annotated corpus."""

    def __init__(self, setup, data, folder):
        self.setup, self.data, self.folder = setup, data, Path(folder)

    def attention(self):
        """Packed rows must give the logits of their documents alone, with SDPA and with flash-attn."""
        setup = self.setup
        model = coelm.CoelmForCausalLM(coelm.CoelmConfig(**setup.sizes | {"num_hidden_layers": 2}))
        model = model.to(setup.device, torch.bfloat16).eval()
        ids = torch.randint(setup.vocabulary, (2, 48), device=setup.device)
        positions = torch.tensor([[*range(20), *range(28)], [*range(31), *range(17)]], device=setup.device)
        logits = {}
        with torch.no_grad():
            alone = model(input_ids=ids[1:, 31:]).logits[0]
            for name in ("sdpa", setup.fast_attention):
                model.set_attn_implementation(name)
                logits[name] = model(input_ids=ids, position_ids=positions, use_cache=False).logits
        sdpa, fast = logits.values()
        gaps = {"fast_against_sdpa": fast - sdpa, "packed_against_alone": fast[1, 31:] - alone}
        figures = {name: (gap.abs().max() / sdpa.std()).item() for name, gap in gaps.items()}
        assert max(figures.values()) < 0.1, figures
        return figures

    def bf16(self):
        """A run in bf16 must score as one in fp32 does."""
        scores = {"bf16": self._train("bf16", "--bf16", "true"), "fp32": self._train("fp32", "--bf16", "false")}
        assert abs(scores["bf16"] / scores["fp32"] - 1) < 0.02, scores
        return scores

    def resume(self):
        """A run that was stopped must end with the weights of an unbroken one."""
        flags = ("--full-determinism", "--save-steps", 2, "--attention", "sdpa", "--p-s-end", 0.5)
        stopped = subprocess.Popen(
            self._command("train", self.data, "-o", self.folder / "stopped", *self._flags, *flags)
        )
        while not any(self.folder.glob("stopped/checkpoints/*/complete")) and stopped.poll() is None:
            time.sleep(0.005)
        stopped.send_signal(signal.SIGTERM)
        assert stopped.wait() == 128 + signal.SIGTERM, "The run was not stopped."
        self._train("stopped", *flags)
        self._train("unbroken", *flags)
        first, second = (load_file(self.folder / name / "model.safetensors") for name in ("stopped", "unbroken"))
        difference = max((first[name] - second[name]).abs().max().item() for name in first)
        assert difference == 0, difference
        return {"largest_difference": difference}

    def evaluation(self):
        """The model of `resume` must give the scores here that it gives on the CPU."""
        scores = []
        for name, device in (("here", self.setup.device), ("there", "cpu")):
            copy = shutil.copytree(self.folder / "unbroken", self.folder / name)
            items = self.folder / f"{name}.jsonl"
            self._run("evaluate", copy, "--tasks", "construction_form", "--limit", 50, "--device", device, "-o", items)
            scores.append(torch.tensor([json.loads(line)["good_score"] for line in items.read_text().splitlines()]))
        difference = (scores[0] - scores[1]).abs().max().item()
        assert difference < 0.01, difference
        return {"largest_difference": difference}

    def write(self):
        """The built-in writer must find its sentences. Its base model comes from the Hub."""
        written = json.loads(self._run("write", "way", "-n", 2, "--device", self.setup.device, "--json"))
        assert len(written["sentences"]) == 2, written
        return written

    def speed(self):
        """Return the tokens a second, and their share of a known card's peak, for ours and the stock Llama."""
        stock = transformers.LlamaForCausalLM(transformers.LlamaConfig(**self.setup.sizes))
        ours = coelm.CoelmForCausalLM(coelm.CoelmConfig(**self.setup.sizes))
        return {"stock": self._speed_of(stock), "coelm": self._speed_of(ours)}

    def _speed_of(self, model):
        setup = self.setup
        model = model.to(setup.device).train()
        optimizer = torch.optim.AdamW(model.parameters(), fused=True)
        ids = torch.randint(setup.vocabulary, (setup.rows, setup.block), device=setup.device)
        ends = []
        for _ in range(25):
            with torch.autocast(setup.device, torch.bfloat16):
                loss = model(input_ids=ids, labels=ids, use_cache=False).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            assert loss.isfinite()  # This waits for the GPU too.
            ends.append(time.perf_counter())
        tokens_per_second = 20 * ids.numel() / (ends[-1] - ends[-21])
        weights = sum(module.weight.numel() for module in model.modules() if isinstance(module, torch.nn.Linear))
        operations = 6 * weights + 6 * setup.layers * setup.width * setup.block
        card = torch.cuda.get_device_name() if setup.device == "cuda" else ""
        peak = next((peak for name, peak in PEAKS.items() if name in card), None)
        return {
            "tokens_per_second": tokens_per_second,
            "share_of_the_peak": peak and tokens_per_second * operations / peak,
        }

    def all(self):
        """Return each check's figures. Speed is measured first, while nothing else runs."""
        results = {name: self._outcome(name) for name in ("speed", "attention")}
        groups = [("bf16",), ("resume", "evaluation"), ("write",)]
        with ThreadPoolExecutor() as pool:
            for outcomes in pool.map(lambda names: {name: self._outcome(name) for name in names}, groups):
                results |= outcomes
        return results

    def _outcome(self, name):
        try:
            return getattr(self, name)()
        except Exception as error:
            return {"failed": repr(error)}

    @property
    def _flags(self):
        return (*self.setup.flags, "--max-steps", self.setup.steps, "--final-tokens", 5000, "--json")

    def _train(self, name, *flags):
        figures = json.loads(self._run("train", self.data, "-o", self.folder / name, *self._flags, *flags))
        assert figures["plan"]["hardware"].startswith(self.setup.device), figures["plan"]
        return next(iter(figures["scores"].values()))["bits_per_byte"]

    def _command(self, *words):
        return [sys.executable, "-m", "coelm", *map(str, words)]

    def _run(self, *words):
        done = subprocess.run(self._command(*words), capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr[-1500:])
        return done.stdout


if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("There is no GPU here, so nothing was checked.")
    with tempfile.TemporaryDirectory() as folder:
        coelm.Corpus(SPEECHES).annotate(Path(folder, "data"), "en")
        results = Checks(Setup(), Path(folder, "data"), folder).all()
    report("gpu", {"versions": [torch.cuda.get_device_name(), torch.__version__, transformers.__version__], **results})
    if failed := [name for name, figures in results.items() if "failed" in figures]:
        sys.exit(f"These checks failed: {', '.join(failed)}.")
