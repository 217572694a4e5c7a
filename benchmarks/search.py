"""Searching with paragraphs picked first, against tagging everything. One thread, CPU time, reading included."""

from itertools import chain

from benchmarks.common import CORPORA, cpu_seconds, report
from coelm.patterns.syntax import read_pattern
from coelm.reading.sources import Source
from coelm.studies.concordance import Search


def compare(pattern):
    found = {}

    def search(filtered):
        documents = chain(*map(Source, CORPORA[2:5]))
        found[filtered] = list(Search(read_pattern(pattern), documents, filter_paragraphs=filtered))

    picked, everything = cpu_seconds(lambda: search(True), lambda: search(False), repeats=2)
    assert found[True] == found[False]
    return {"hits": len(found[True]), "seconds": picked, "ratio": everything / picked}


report("search", {pattern: compare(pattern) for pattern in ("a ADJ umbrella", "elbow|elbowed PRP$ way", "as ADJ as")})
