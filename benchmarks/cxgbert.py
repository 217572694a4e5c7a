"""The CxGBERT experiments at a CPU's size: python -m benchmarks.cxgbert authors|matched|real|clones|edges [FOLDER]

With a FOLDER, which must be new, the work is kept there.
"""

import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.common import DATA, TREEBANK, command, report

BERT = "google-bert/bert-base-cased"
ENCYCLOPEDIA = DATA / "corpora" / "encyclopedia.jsonl.gz"


def cxgbert(*words):
    cost, printed = command("cxgbert", *words, "--json")
    return json.loads(printed), cost


def probe(pairs, *options):
    return cxgbert("probe", pairs, "--model", BERT, "--limit", 1000, *options)[0]["bands"]["50-100"]


def authors(folder):
    return {
        "inoculated": probe(DATA / "cxgbert", "--columns", 500, "--runs", 1),
        "frozen": probe(DATA / "cxgbert", "--columns", "frozen", "--train-limit", 2000),
    }


def matched(folder):
    found = {}
    for kind in ("random", "matched"):
        manifest, cost = cxgbert("pairs", ENCYCLOPEDIA, "-o", folder / kind, "--bands", "50-100", "--negatives", kind)
        found[kind] = manifest["bands"]["50-100"] | cost
    return found | {"inoculated": probe(folder / "matched", "--columns", 500, "--runs", 1)}


def real(folder):
    """Probe BERT with matched pairs of the constructions that a linguist would list."""
    found = {}
    # en-named gives fewer than 500 pairs to train on.
    for inventory, band, columns in (("en-named", "20+", "none,frozen"), ("en-trees", "50-100", "none,500")):
        pairs = folder / inventory
        options = ("--inventory", inventory, "--bands", band, "--negatives", "matched")
        manifest, _ = cxgbert("pairs", ENCYCLOPEDIA, "-o", pairs, *options)
        options = ("--model", BERT, "--columns", columns, "--runs", 1, "--limit", 600)
        found[inventory] = manifest["bands"][band] | cxgbert("probe", pairs, *options)[0]["bands"][band]
    return found


def acceptability(path):
    """Write 5,000 of BLiMP's pairs as a task like CoLA. A pair's two sentences stay on one side of the split."""
    with gzip.open(DATA / "eval" / "blimp.jsonl.gz", "rt") as file:
        pairs = random.Random(0).sample(list(map(json.loads, file)), 5000)
    fields = ("sentence_bad", "sentence_good")
    rows = ({"sentence": pair[field], "label": label} for pair in pairs for label, field in enumerate(fields))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def clones(folder):
    manifest, _ = cxgbert("documents", ENCYCLOPEDIA, "-o", folder / "documents")
    found = {"documents": manifest["bands"]}
    tasks = {"qnli": DATA / "eval" / "qnli.jsonl.gz", "cola": acceptability(folder / "blimp.jsonl")}
    for corpus in ("cxg", "base", "random"):
        clone = folder / corpus
        figures, cost = cxgbert("pretrain", folder / "documents", "-o", clone, "--corpus", corpus, "--recipe", "small")
        found[corpus] = figures | cost
        fitting = ("--model", clone, "--runs", 3, "--learning-rate", 1e-4)
        columns = ("--columns", "none,500", "--limit", 2000)
        found[corpus]["pairs"] = {"bands": cxgbert("probe", DATA / "cxgbert", *fitting, *columns)[0]["bands"]}
        for task, file in tasks.items():
            found[corpus][task] = cxgbert("finetune", task, "--train", file, *fitting, "--epochs", 2)[0]
    return found


def edges(folder):
    return cxgbert("edges", TREEBANK, "--model", BERT, "--runs", 1)[0]


with tempfile.TemporaryDirectory() as scratch:
    part = {work.__name__: work for work in (authors, matched, real, clones, edges)}[sys.argv[1]]
    report(f"cxgbert-{sys.argv[1]}", part(Path(sys.argv[2] if sys.argv[2:] else scratch)))
