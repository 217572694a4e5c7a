"""Searching with paragraphs picked first, against tagging everything. One thread, CPU time, reading included."""

from benchmarks.common import CORPORA, cpu_seconds, report
from coelm import Corpus, Inventory


def compare(pattern):
    found = {}

    def search(skips):
        batches = Corpus(CORPORA[2:5]).collection.hits(Inventory.from_patterns([pattern]), skips=skips)
        found[skips] = [(hit.number, hit.start, hit.text) for hits in batches for hit in hits]

    picked, everything = cpu_seconds(lambda: search(True), lambda: search(False), repeats=2)
    assert found[True] == found[False]
    return {"hits": len(found[True]), "seconds": picked, "ratio": everything / picked}


report("search", {pattern: compare(pattern) for pattern in ("a ADJ umbrella", "elbow|elbowed PRP$ way", "as ADJ as")})
