"""The three training corpora of §4.1, as sentence ids: construction documents, and their two controls."""

from typing import NamedTuple

import numpy as np

from coelm.cxgbert.data.sentences import Sentences


class Documents(NamedTuple):
    sentences: np.ndarray
    """Their ids, one document after another."""
    bounds: np.ndarray
    """Where each document begins, and then the total."""


def three_corpora(
    sentences: Sentences, constructions: np.ndarray, kept: np.ndarray, rng: np.random.Generator
) -> dict[str, Documents]:
    """From the sentences that `kept` marks. All three have the same set of sentences, and the same total."""
    own = [ids[kept[ids]] for ids in map(sentences.holding, constructions.tolist())]
    cxg = Documents(np.concatenate(own), np.cumsum([0, *map(len, own)]))
    base = base_clone(cxg, sentences.articles)
    return {"cxg": cxg, "base": base, "random": randomised(base, rng)}


def base_clone(cxg: Documents, articles: np.ndarray) -> Documents:
    """The articles in order, again and again, with a break wherever a sentence is missing."""
    ids = np.resize(np.unique(cxg.sentences), len(cxg.sentences))
    breaks = np.flatnonzero((np.diff(ids) != 1) | (np.diff(articles[ids]) != 0)) + 1
    return Documents(ids, np.unique([0, *breaks, len(ids)]))


def randomised(base: Documents, rng: np.random.Generator) -> Documents:
    """The same sentences and as many breaks, all in a random order."""
    total, count = len(base.sentences), len(base.bounds) - 1
    breaks = 1 + rng.choice(total - 1, count - 1, replace=False) if count > 1 else np.zeros(0, int)
    return Documents(rng.permutation(base.sentences), np.unique([0, *breaks, total]))
