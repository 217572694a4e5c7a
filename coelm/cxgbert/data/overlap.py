"""The word-overlap baseline: how well shared words alone tell whether two sentences share a construction."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coelm.cxgbert.data.pair_files import Splits
from coelm.errors import CorpusError, needs_extra


def tf_idf(texts: Sequence[str]) -> csr_array:
    """Return the texts' TF-IDF vectors, of shape (texts, words). Rows have unit length, so products are cosines.

    A word counts once however often a text has it, which makes the baseline stronger.
    """
    with needs_extra("cxgbert", "The word-overlap baseline"):
        from sklearn.feature_extraction.text import TfidfVectorizer
    try:
        return csr_array(TfidfVectorizer(token_pattern=r"\w+", binary=True, dtype=np.float32).fit_transform(texts))
    except ValueError:
        raise CorpusError("No sentence has a word. Name pairs of real sentences.") from None


def overlap_baseline(splits: Splits) -> float:
    """Return the test accuracy of calling a pair positive when its TF-IDF cosine reaches a threshold.

    The threshold is the one that does best on dev. The words' weights come from all three splits.
    """
    pairs = [*splits["dev"], *splits["test"], *splits["train"]]
    vectors = tf_idf([text for pair in pairs for text in (pair.first, pair.second)])
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
    same = np.array([pair.same for pair in pairs], bool)

    dev = slice(0, len(splits["dev"]))
    test = slice(dev.stop, dev.stop + len(splits["test"]))
    threshold = best_threshold(cosines[dev], same[dev])
    predicted = cosines[test] >= threshold
    return float(np.mean(predicted == same[test]))


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """Return the one of the scores for which `scores >= threshold` agrees with the most of the boolean `labels`."""
    thresholds, ranks = np.unique(scores, return_inverse=True)
    # Calling an example true gains a right answer if its label is true, and otherwise loses one.
    gain_at_score = np.bincount(ranks, np.where(labels, 1, -1))
    gain_from_score_up = gain_at_score[::-1].cumsum()[::-1]
    return float(thresholds[gain_from_score_up.argmax()])
