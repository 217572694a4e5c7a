"""Each stage against a plain version of it."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coelm.induction.sequences import pruning
from coelm.induction.sequences.annealing import find_uses, initial_state
from coelm.induction.sequences.annealing_kernel import SMOOTHING, sweep
from coelm.induction.sequences.estimator import CountEstimator
from coelm.induction.sequences.extraction import extract, nucleus
from coelm.induction.sequences.objective import TEMPERATURE, Contrast
from coelm.induction.sequences.slots import END, RARE, Vocabulary
from coelm.patterns.syntax import read_plain_pattern
from coelm.settings import InductionSettings
from tests.support import tag_texts


class Domain:
    def __init__(self, texts):
        tagged = [tag_texts("builtin", texts)]
        self.vocabulary = Vocabulary(tagged, 3, 1000, set())
        self.text = self.vocabulary.encode(tagged)
        self.allowed = pruning.by_rule(self.vocabulary, self.text)
        self.estimator = CountEstimator(self.text, self.vocabulary.levels, 7)

    def rows(self, *patterns):
        numbers = ([self.vocabulary.slots.index(slot) for slot in read_plain_pattern(text).run] for text in patterns)
        return np.array([row + [0] * (7 - len(row)) for row in numbers], np.int32)

    def extract(self, **settings):
        return extract(
            self.text,
            self.estimator,
            self.vocabulary.levels,
            self.allowed,
            5,
            InductionSettings(estimator="counts", **settings),
        )


@pytest.fixture(scope="module")
def domain(texts):
    return Domain(texts)


@given(st.permutations(range(1, 13)), st.integers(1, 14), st.floats(0.05, 0.99))
def test_the_nucleus_is_the_fewest_of_the_top_k_that_hold_p(strengths, k, p):
    top = sorted(strengths, reverse=True)[:k]
    size = next(n for n in range(1, k + 1) if sum(top[:n]) >= p * sum(top))
    assert nucleus(np.array([strengths], float), k, p)[0].tolist() == [value in top[:size] for value in strengths]


def test_delta_p_is_equation_1(domain):
    (left, right, *_), words = domain.rows("of the")[0], domain.text.symbols[:, 0]
    after = words[1:][words[:-1] == left]
    elsewhere = ((words == right).sum() - (after == right).sum()) / (len(words) - len(after))
    assert next(domain.estimator.strengths(np.array([[left]])))[0, right] == pytest.approx(
        (after == right).mean() - elsewhere
    )


def test_extraction_finds_the_frequent_rows_whose_third_slot_is_in_the_nucleus(domain):
    text, counts = domain.text, Counter()
    for start, end in pairwise(text.sentences):
        words = [[slot for slot in word if domain.allowed[slot]] for word in text.symbols[start:end].tolist()]
        counts.update(row for at in range(len(words) - 2) for row in product(*words[at : at + 3]))
    frequent = np.array([row for row, count in counts.items() if count >= 5])
    strengths = np.concatenate(list(domain.estimator.strengths(frequent[:, :2])))
    strengths[:, RARE] = 0
    expected = frequent[nucleus(strengths, 20, 0.6)[np.arange(len(frequent)), frequent[:, 2]]]
    found = domain.extract(max_slots=3, top_p=0.6, nucleus_by_level=False)
    assert sorted(found.tolist()) == sorted(expected.tolist()) and 100 < len(found) < len(frequent)


def test_no_slot_is_punctuation_a_rare_word_or_a_sentences_end(domain):
    assert not domain.allowed[[END, RARE, *domain.rows("PUNCT ,")[0, :2]]].any()
    assert domain.allowed[domain.rows("the NOUN")[0, :2]].all()


def test_a_row_goes_if_a_longer_or_a_more_specific_one_has_most_of_its_uses(domain):
    rows = domain.rows("of the NOUN", "of the NOUN of", "of DET NOUN", "in the NOUN", "in DET NOUN")
    counts = np.array([100, 80, 110, 10, 100])
    assert pruning.horizontally(rows, counts, 0.7).tolist() == [False, True, True, True, True]
    assert pruning.vertically(rows, counts, domain.text, 0.8).tolist() == [True, True, False, True, True]


def test_the_annealers_running_total_is_equation_4(domain):
    text, rows, rng = domain.text, domain.extract()[::20], np.random.default_rng(0)
    uses = find_uses(rows, text)
    state = initial_state(uses, rows[:0], text)
    gain = sweep(
        uses, state, np.full(len(rows), 0.5), rng.integers(len(rows), size=500), rng.exponential(size=500), 0.3
    )
    depths = np.zeros(len(text), int)
    for row in rows[state.chosen]:
        for ends, _ in text.occurrences(row[None]):
            for end in ends:
                depths[end - np.count_nonzero(row) : end] += 1
    sentences = [depths[start:end] for start, end in pairwise(text.sentences)]
    scores = (
        math.log(1 + (d > 0).mean() / SMOOTHING) - 0.3 * math.log(1 + (d - 1).clip(0).mean() / SMOOTHING)
        for d in sentences
    )
    assert 0 < state.chosen.sum() < len(rows) and gain == pytest.approx(sum(scores))


def test_the_contrastive_score_is_equation_5(domain):
    rows = domain.rows("of the people", "the people of", "we must be")
    contrast = Contrast(rows, np.random.default_rng(0).normal(size=(3, 4)), domain.text)
    _, like, unlike = contrast.vectors @ contrast.vectors[0]
    floor = 0.02 * 3
    expected = -math.log((math.exp(2 / 3 * like / TEMPERATURE) + floor) / (math.exp(unlike / TEMPERATURE) + floor))
    assert contrast.scores(np.arange(3), np.random.default_rng(0))[0] == pytest.approx(expected, abs=1e-5)


def test_its_estimate_from_a_sample_is_near_the_whole_sum(domain):
    rows, rng = domain.extract(), np.random.default_rng(0)
    contrast, everyone = Contrast(rows, domain.estimator.represent(rows), domain.text), np.arange(len(rows))
    whole, estimate = contrast.scores(everyone, rng, sample=len(rows)), contrast.scores(everyone, rng)
    assert len(rows) > 1000 and np.abs(whole - estimate).mean() < 0.25 * whole.std()


def test_domains_that_overlap_leave_torch_with_its_threads():
    import torch

    from coelm.induction.sequences.neural_estimator import one_thread

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    first, second = one_thread(), one_thread()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert after == 2
