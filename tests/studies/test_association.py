import json

import pytest
from scipy.stats import chi2_contingency

from coelm.studies.contingency import log_likelihood
from tests.support import run


def test_log_likelihood_is_scipys_with_a_sign():
    expected = chi2_contingency([[30, 70], [50, 950]], correction=False, lambda_="log-likelihood").statistic
    assert (log_likelihood(30, 100, 50, 1000), log_likelihood(50, 1000, 30, 100)) == pytest.approx(
        (expected, -expected)
    )


def test_a_slot_attracts_the_word_that_is_rare_elsewhere_not_the_commonest(write):
    corpus = write("a.txt", "It is as good as new. " * 5 + "It is as white as snow. " * 3 + "It is good. " * 50)
    (fillers,) = json.loads(run("search", "as ADJ as", corpus, "--fillers", "--json").out).values()
    assert [(f["word"], f["in_slot"], f["in_corpus"]) for f in fillers] == [("white", 3, 3), ("good", 5, 55)]
    assert fillers[0]["strength"] > 0 > fillers[1]["strength"]


def test_keyness_names_each_corpuss_own_and_dispersion_shows_a_burst(write):
    first = write("a.txt", "We came at last. " * 20 + "We came in time. " * 620)
    second = write("b.txt", "We came as well. " * 640)
    patterns = write("p.txt", "at last\nin time\nas well\nwe came")
    keys = json.loads(run("compare", first, second, "--inventory", patterns, "--json").out)
    assert [key["pattern"] for key in keys] == ["in time", "at last", "we came", "as well"]
    assert [key["dispersion"] for key in keys] == pytest.approx([0.03, 0.97, 0, 0], abs=0.03)
    assert (keys[2]["keyness"], keys[2]["first_per_million"]) == (0, 250_000)
    assert "Typical of b:" in run("compare", first, second, "--inventory", patterns).out
