"""The CxGBERT experiments at a CPU's size: python -m benchmarks.cxgbert authors|matched|clones|edges"""

import json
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


def clones(folder):
    manifest, cost = cxgbert("documents", ENCYCLOPEDIA, "-o", folder / "documents")
    found = {"documents": manifest["bands"] | cost}
    for corpus in ("cxg", "base", "random"):
        figures, cost = cxgbert("pretrain", folder / "documents", "-o", folder / corpus, "--corpus", corpus)
        found[corpus] = figures | cost
    return found


def edges(folder):
    return cxgbert("edges", TREEBANK, "--model", BERT, "--runs", 1)[0]


with tempfile.TemporaryDirectory() as scratch:
    part = {work.__name__: work for work in (authors, matched, clones, edges)}[sys.argv[1]]
    report(f"cxgbert-{sys.argv[1]}", part(Path(scratch)))
