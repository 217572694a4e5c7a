"""Arranges sentences into the three training corpora of CxGBERT (§4.1).

In the corpus "cxg", a document is all the sentences that hold one construction. The other two are controls. In "base"
a document is a run of neighbouring sentences from an article, and in "random" it is sentences drawn at random.
"""

from typing import NamedTuple

import numpy as np

from coelm.cxgbert.data.sentences import Sentences


class Documents(NamedTuple):
    """A corpus in which document `n` is the sentence ids `sentences[bounds[n] : bounds[n + 1]]`."""

    sentences: np.ndarray
    """The sentence ids of all documents, one document after another. An id may occur many times."""
    bounds: np.ndarray
    """Where each document begins in `sentences`, followed by the length of `sentences`."""


def three_corpora(
    sentences: Sentences, constructions: np.ndarray, in_split: np.ndarray, rng: np.random.Generator
) -> dict[str, Documents]:
    """Return the corpora "cxg", "base" and "random" for the constructions with these ids.

    `in_split` says of each sentence whether it may be used. All three corpora have the same set of sentences, and
    the same length when repeats are counted.
    """
    documents = []
    for construction in constructions.tolist():
        ids = sentences.holding(construction)
        documents.append(ids[in_split[ids]])
    cxg = Documents(np.concatenate(documents), np.cumsum([0, *map(len, documents)]))
    base = base_control(cxg, sentences.articles)
    return {"cxg": cxg, "base": base, "random": random_control(base, rng)}


def base_control(cxg: Documents, articles: np.ndarray) -> Documents:
    """Return the distinct sentences of `cxg` in their original order, repeated until there are as many as in `cxg`.

    A document ends with its article, and wherever the article's next sentence is missing from `cxg`. `articles` has
    the number of each sentence's article.
    """
    ids = np.resize(np.unique(cxg.sentences), len(cxg.sentences))
    skips_a_sentence = np.diff(ids) != 1
    changes_article = np.diff(articles[ids]) != 0
    breaks = np.flatnonzero(skips_a_sentence | changes_article) + 1
    return Documents(ids, np.unique([0, *breaks, len(ids)]))


def random_control(base: Documents, rng: np.random.Generator) -> Documents:
    """Return the sentences of `base` in a random order, cut at random places into as many documents as `base` has."""
    length = len(base.sentences)
    document_count = len(base.bounds) - 1
    breaks = np.zeros(0, int)
    if document_count > 1:
        breaks = 1 + rng.choice(length - 1, document_count - 1, replace=False)
    return Documents(rng.permutation(base.sentences), np.unique([0, *breaks, length]))
