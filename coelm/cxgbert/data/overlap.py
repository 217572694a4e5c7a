"""How far shared words alone tell whether two sentences share a construction."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coelm.cxgbert.data.pair_files import Splits
from coelm.errors import CorpusError, needs_extra


def tf_idf(texts: Sequence[str]) -> csr_array:
    """A row of length 1 for each text. A word counts once, which makes the baseline stronger."""
    with needs_extra("cxgbert", "The word-overlap baseline"):
        from sklearn.feature_extraction.text import TfidfVectorizer
    try:
        return csr_array(TfidfVectorizer(token_pattern=r"\w+", binary=True, dtype=np.float32).fit_transform(texts))
    except ValueError:
        raise CorpusError("No sentence has a word. Name pairs of real sentences.") from None


def overlap_baseline(splits: Splits) -> float:
    """The test accuracy of the threshold on TF-IDF cosine that is best on dev."""
    pairs = [*splits["dev"], *splits["test"], *splits["train"]]
    vectors = tf_idf([text for pair in pairs for text in (pair.first, pair.second)])
    cosines, same = (vectors[::2] * vectors[1::2]).sum(axis=1), np.array([pair.same for pair in pairs], bool)
    dev, test = slice(len(splits["dev"])), slice(len(splits["dev"]), len(pairs) - len(splits["train"]))
    return float(np.mean((cosines[test] >= best_threshold(cosines[dev], same[dev])) == same[test]))


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """Scores from it upwards are taken as true."""
    values, places = np.unique(scores, return_inverse=True)
    right = np.bincount(places, np.where(labels, 1, -1))[::-1].cumsum()[::-1]
    return float(values[right.argmax()])
