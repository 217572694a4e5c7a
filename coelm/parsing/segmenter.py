"""English words and sentences, split as the Universal Dependencies treebanks split them."""

from collections.abc import Sequence

import numpy as np

from coelm.corpus.documents import Document
from coelm.parsing.characters import KINDS, PLAIN, STEPS, code_points
from coelm.parsing.segmenter_kernel import count_runs, find_sentences, find_words
from coelm.parsing.words import Words

SEPARATOR = "\f"
"""Between the documents of a batch. It ends a paragraph, and so a sentence."""


def segment(texts: Sequence[str]) -> Words:
    text, origins = join(texts)
    codes = code_points(text)
    starts, ends, keys = find_words(codes, KINDS, PLAIN, STEPS)
    sentences = find_sentences(codes, KINDS, PLAIN, starts, ends, keys)
    documents = np.append(np.searchsorted(starts, origins), len(starts))
    return Words(text, codes, starts, ends, keys, sentences, documents, origins)


def count_words(batch: Sequence[Document]) -> int:
    """Their own, or those between white space. It is several times as fast as `str.split`."""
    return sum(len(document.words) or count_runs(code_points(document.text), KINDS) for document in batch)


def join(texts: Sequence[str]) -> tuple[str, np.ndarray]:
    """One text, and where each of the given ones begins in it."""
    return SEPARATOR.join(texts), np.cumsum([0, *(len(text) + len(SEPARATOR) for text in texts)])[:-1]
