"""Measures `coelm profile` and `coelm filter`.

python -m benchmarks.profiles models|timing|planted|triplets|aann|filtering FOLDER
"""

import gzip
import json
import os
import sys
import time
from itertools import groupby
from pathlib import Path

import coelm
from benchmarks.common import DATA, TREEBANK, command, documents, mixed, one_thread, report, write_corpus
from benchmarks.planting import PLANTED, joined, planted, sentences_of
from coelm.reading.sources import Source
from coelm.storage import RESOURCES

MODELS = ["EleutherAI/pythia-70m", "openai-community/gpt2"]
SHOWN = (
    "loss",
    "control",
    "gain",
    "contrast",
    "trigram",
    "contrast_common",
    "contrast_rare",
    "margin",
    "loss_difference",
)


def write_texts(path, texts):
    path.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
    return path


def web_text(folder):
    """Write the documents of the treebank's development set as raw text."""
    works = groupby(Source(TREEBANK), lambda sentence: sentence.work)
    return write_texts(folder / "web.jsonl", [" ".join(sentence.text for sentence in own) for _, own in works])


def summary(row):
    return {name: [row[name], row[f"{name}_low"], row[f"{name}_high"]] for name in SHOWN if row.get(name) is not None}


def models(folder):
    """Profile two public models and an untrained one."""
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, set_seed

    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    text = web_text(folder)
    set_seed(0)
    AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(MODELS[0])).float().save_pretrained(
        folder / "untrained"
    )
    AutoTokenizer.from_pretrained(MODELS[0]).save_pretrained(folder / "untrained")
    results = {}
    frame = coelm.profile([*MODELS, folder / "untrained"], text)
    results["means"] = {Path(row["model"]).name: summary(row) for row in frame.attrs["means"]}
    results["constructions"] = frame.attrs["means"][0]["constructions"]
    contrasts = frame.dropna(subset="contrast").pivot(index="construction", columns="model", values="contrast")
    results["contrasts"] = contrasts.rename(columns=lambda model: Path(model).name).to_dict("index")
    return results


def timing(folder):
    """Time `profile` with all of en-named against `evaluate --on`, which only scores the text. Nothing is cached."""
    os.environ["XDG_CACHE_HOME"] = str(folder / f"cache-{time.time()}")
    text = web_text(folder)
    results = {}
    for model in MODELS:
        plain, profiling = (command(name, model, "--on", text)[0]["cpu_seconds"] for name in ("evaluate", "profile"))
        results[model] = {"evaluate": plain, "profile": profiling, "ratio": profiling / plain}
    return results


def planted_twins(folder):
    """Train two models on the same fiction, one with 20 made-up constructions in it, and profile both on other text."""
    sentences = sentences_of(documents(DATA / "corpora" / "fiction.jsonl.gz", 260_000), 250_000)
    seen, unseen = sentences[: -len(sentences) // 10], sentences[-len(sentences) // 10 :]
    patterns = folder / "patterns.txt"
    patterns.write_text("\n".join(PLANTED))
    tokenizer = ()
    for name, texts in (("twin", joined(seen)), ("planted", planted(seen))):
        data = folder / f"{name}-data"
        command(
            "annotate", write_texts(folder / f"{name}.jsonl", texts), "-o", data, "--inventory", patterns, *tokenizer
        )
        tokenizer = ("--tokenizer", folder / "twin-data" / "tokenizer")
        command("train", data, "-o", folder / name, "--recipe", "fast", "--num-train-epochs", 1)
    frame = coelm.profile([folder / "twin", folder / "planted"], planted(unseen, 30, seed=1), str(patterns))
    results = {Path(row["model"]).name: summary(row) for row in frame.attrs["means"]}
    return results | {"constructions": frame.attrs["means"][0]["constructions"]}


def triplets(folder):
    """Run the matched row of `coelm probe`, with `en` on the sample corpus."""
    from coelm.evaluation.clustering import construct_texts
    from coelm.evaluation.evaluator import ModelEvaluator
    from coelm.evaluation.triplets import draw_triplets

    texts = construct_texts(coelm.Corpus(RESOURCES / "sample").collection.hits(coelm.Inventory.load("en")))
    drawn = draw_triplets(texts, seed=0)
    return {model: ModelEvaluator(model).probe_with_triplets(drawn, seed=0) for model in MODELS[:1]}


def aann(folder):
    """Return the largest difference from the published scores of GPT-2, for each version of the phrase."""
    file = DATA / "eval" / "aann_gpt2_scores.jsonl.gz"
    flags = ("--score", "mean", "--no-start-token", "-o", folder / "aann.jsonl", "--overwrite")
    command("evaluate", MODELS[1], "--pairs", file, *flags)
    with gzip.open(file, "rt") as published, (folder / "aann.jsonl").open() as ours:
        rows = list(zip(map(json.loads, published), map(json.loads, ours), strict=True))
    errors = {"ordinary": [], "sentence_initial": []}
    for theirs, item in rows:
        # Where the phrase opens its sentence, the file's prefix is that whole sentence, with the good phrase in it.
        kind = "sentence_initial" if theirs["prefix"].startswith(theirs["good"]) else "ordinary"
        scores = {"good": item["good_score"], **item["bad_scores"]}
        errors[kind].append({name: abs(score - theirs["gpt2"][name]) for name, score in scores.items()})
    return {
        kind: {"rows": len(own), "largest_difference": {name: max(row[name] for row in own) for name in own[0]}}
        for kind, own in errors.items()
    }


def filtering(folder):
    """Time `coelm filter` against `coelm match`, for a plain pattern and for a frequent one that needs trees."""
    corpus = write_corpus(folder / "corpus.jsonl", mixed(2_000_000))
    results = {}
    for pattern in ("as ADJ as", "VERB IOBJ OBJ"):
        (folder / "pattern.txt").write_text(pattern)
        match, _ = command("match", corpus, "--inventory", folder / "pattern.txt", "--format", "jsonl")
        own, _ = command("filter", corpus, "--pattern", pattern, "-o", folder / "out", "--overwrite")
        results[pattern] = {"match": match, "filter": own, "ratio": own["cpu_seconds"] / match["cpu_seconds"]}
    return results


if __name__ == "__main__":
    one_thread()
    folder = Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    parts = {work.__name__: work for work in (models, timing, triplets, aann, filtering)}
    part = (parts | {"planted": planted_twins})[sys.argv[1]]
    report(f"profiles-{sys.argv[1]}", part(folder))
