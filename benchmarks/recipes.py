"""Today's recipes against the released default: python -m benchmarks.recipes usual|fp32|larger|steps FOLDER

The released code is taken from git. FOLDER keeps the annotated text. Each command runs on one thread, and its time
includes start-up, scoring and saving. Afterwards today's code scores all models on the same held-out text, in fp32.
"""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from benchmarks.common import CORPORA, command, one_thread, report

RELEASE = "e8761d0"
PARTS = {
    "usual": (2_400_000, (), {"fast": 0.5, "default": 0.75}),
    "fp32": (2_400_000, ("--bf16", "false"), {"fast": 0.5}),
    "larger": (2_400_000, (), {"fast": 0.5}),
}
"""For each part: the released default's tokens, the flags of all runs, and each recipe's share of those tokens."""
LARGER = {"released": (256, 768), "fast": (192, 512)}
"""With these widths, each model has four times the parameters outside its embeddings."""
SCORED_TOKENS = 25_000
"""So many held-out tokens of each domain are scored."""
STEPS = {
    "linear schedule": ("--lr-scheduler-type", "cosine_with_min_lr", "--lr-scheduler-kwargs", '{"min_lr_rate": 0.1}'),
    "muon": ("--optim", "adamw_torch_fused"),
    "zero projections": ("--no-zero-projections",),
    "pair memory": ("--pair-memory", 0, "--no-pair-gate"),
}
"""The steps from AdamW to `fast`, each with the flags that undo it."""


def released_code(folder):
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE, "coelm"], capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def score(model_folder, data):
    from coelm.data.shards import AnnotatedCorpus
    from coelm.evaluation.bits_per_byte import bits_per_byte, sample_text
    from coelm.models.loading import load_model

    corpus = AnnotatedCorpus(data)
    text = sample_text(list(corpus.load("heldout").values()), SCORED_TOKENS)
    model = load_model(str(model_folder)).float()
    return bits_per_byte(model, corpus.tokenizer, text, model.config.max_position_embeddings)


def annotated(folder):
    """Return the six domains, as the released code annotates them."""
    data = folder / "data"
    with chdir(released_code(folder / "code")):
        if not data.exists():
            # So little is held out that the released default scores no more text at its end than `fast` does.
            command("annotate", *CORPORA, "--inventory", "en", "-o", data, "--heldout", 0.005, "--workers", 1)
    return data


def steps(folder):
    """Train the model of `fast` with AdamW, and then with one more of the `STEPS` each time."""
    data = annotated(folder)
    results = {}
    for taken, name in enumerate(["adamw", *STEPS]):
        undone = [flag for flags in list(STEPS.values())[taken:] for flag in flags]
        cost, _ = command("train", data, "-o", folder / "step", "--overwrite", "--recipe", "fast", *undone)
        results[name] = cost | {"bits_per_byte": score(folder / "step", data)}
    return results


def against_the_release(part, folder):
    tokens, flags, shares = PARTS[part]
    data = annotated(folder)

    def train(name, *options):
        if part == "larger":
            options += ("--hidden-size", LARGER[name][0], "--intermediate-size", LARGER[name][1])
        return command("train", data, "-o", folder / name, "--overwrite", *options, *flags)[0]

    with chdir(folder / "code"):
        results = {"released": {"tokens": tokens} | train("released", "--max-tokens", tokens)}
    for name, share in shares.items():
        own_tokens = round(tokens * share)
        results[name] = {"tokens": own_tokens} | train(name, "--recipe", name, "--max-tokens", own_tokens)
    for name, figures in results.items():
        figures["bits_per_byte"] = score(folder / name, data)
        figures["time_share"] = figures["cpu_seconds"] / results["released"]["cpu_seconds"]
    return results


if __name__ == "__main__":
    one_thread()
    os.environ.pop("PYTHONPATH", None)
    part, folder = sys.argv[1], Path(sys.argv[2]).resolve()
    report(f"recipes-{part}", steps(folder) if part == "steps" else against_the_release(part, folder))
