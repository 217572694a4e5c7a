"""Measures the index: python -m benchmarks.indexing {build,queries,scale} FOLDER

`build` indexes the six corpora into FOLDER, which `queries` then searches. `scale` indexes them ten times over.
"""

import json
import sys
from collections import deque
from pathlib import Path

from benchmarks.common import CORPORA, command, cpu_seconds, one_thread, report
from coelm import Corpus, Inventory
from coelm.studies.concordance import concordance

QUERIES = [
    "umbrella",
    "government",
    "{elbow}",
    "in spite of",
    "as ADJ as",
    "{take} ...{1,3} into account",
    "verb:VERB PRP$ way PP",
    "v:{give} -iobj-> *",
    "VERB IOBJ OBJ",
    "DET ADJ NOUN",
]


def build(folder, corpora=CORPORA, name="index-build"):
    cost, printed = command("index", *corpora, "-o", folder, "--overwrite", "--json")
    figures = json.loads(printed)
    report(name, figures | cost | {"bytes_a_word": (figures["bytes"] - figures["bytes_of_text"]) / figures["words"]})


def scale(folder):
    copies = folder.with_name(f"{folder.name}-copies")
    copies.mkdir(exist_ok=True)
    paths = [copies / f"{number}-{path.name}" for number in range(10) for path in CORPORA]
    for link, path in zip(paths, CORPORA * 10, strict=True):
        link.unlink(missing_ok=True)
        link.write_bytes(path.read_bytes())
    build(folder, paths, "index-scale")


def search(pattern, sources):
    (found,) = Corpus(sources).searches([pattern], None, None)
    deque(concordance(found).lines, maxlen=0)
    return found.totals()["hits"]


def queries(folder):
    """The scan matches every stored batch. It only counts the hits, where a search also gives their lines."""
    results = {}
    for pattern in QUERIES:
        count = search(pattern, [folder])
        inventory, counts = Inventory.from_patterns([pattern]), []

        def scan(inventory=inventory, counts=counts):
            counts.append(sum(map(len, Corpus(folder).collection.hits(inventory))))

        (seconds,) = cpu_seconds(lambda pattern=pattern: search(pattern, [folder]), repeats=2)
        (scanning,) = cpu_seconds(scan, repeats=1)
        assert counts == [count], pattern
        results[pattern] = {"hits": counts[0], "seconds": seconds, "scan": scanning, "ratio": scanning / seconds}
    raw, indexed = cpu_seconds(lambda: search("as ADJ as", CORPORA), lambda: search("as ADJ as", [folder]), repeats=2)
    results["as ADJ as"] |= {"raw": raw, "ratio_to_raw": raw / indexed}
    results["umbrella"]["command"] = min(command("search", "umbrella", folder)[0]["seconds"] for _ in range(5))
    report("index-queries", results, 3)


if __name__ == "__main__":
    one_thread()
    {work.__name__: work for work in (build, queries, scale)}[sys.argv[1]](Path(sys.argv[2]))
