import json

import pytest

from tests.support import conllu, run, shared

FIGURES = ("coverage", "depth", "length", "anchored", "connected")


def stats(inventory, corpus):
    figures = json.loads(run("inventory", "stats", inventory, "--on", corpus, "--json").out)
    return [figures[name] for name in FIGURES]


def test_the_five_figures_on_one_sentence(write):
    tree = write("a.conllu", conllu("He/PRON/PRP/2 sat/VERB/VBD/0 on/ADP/IN/5 a/DET/DT/5 mat/NOUN/NN/2 ./PUNCT/./2"))
    patterns = write("p.txt", "on a NOUN\nADP DET")
    assert stats(patterns, tree) == pytest.approx([3 / 6, 5 / 3, 5 / 2, 1 / 2, 1 / 2])
    assert stats(patterns, write("a.txt", "He sat on a mat."))[-1] is None


def test_the_authors_inventory_has_its_known_figures():
    figures = stats(shared("inventories/cxglearner-en-1.0.txt"), shared("treebank/en_ewt-ud-dev.conllu.gz"))
    assert figures == pytest.approx([0.603, 3.39, 3.80, 0.556, 0.545], rel=0.002)


def test_the_builtin_inventory_reaches_all_five_targets():
    coverage, depth, length, anchored, connected = stats("en", shared("treebank/en_ewt-ud-dev.conllu.gz"))
    assert coverage >= 0.61 and depth <= 3.0 and length >= 3.6 and anchored >= 0.70 and connected >= 0.66
