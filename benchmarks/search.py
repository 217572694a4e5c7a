"""Searching with paragraphs picked first, against tagging everything. One thread, CPU time, reading included."""

from itertools import chain

from benchmarks.common import CORPORA, cpu_seconds, report
from coelm.analysis.concordance import Search
from coelm.corpus.readers import Corpus
from coelm.grammar.query_syntax import read_pattern


def compare(pattern):
    found = {}

    def search(filtered):
        documents = chain(*map(Corpus, CORPORA[2:5]))
        found[filtered] = list(Search(read_pattern(pattern), documents, filter_paragraphs=filtered))

    picked, everything = cpu_seconds(lambda: search(True), lambda: search(False), repeats=2)
    assert found[True] == found[False]
    return {"hits": len(found[True]), "seconds": picked, "ratio": everything / picked}


report("search", {pattern: compare(pattern) for pattern in ("a ADJ umbrella", "elbow|elbowed PRP$ way", "as ADJ as")})
