"""Word vectors in the text format of GloVe, word2vec and fastText."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from coelm.errors import CorpusError
from coelm.progress import bar
from coelm.storage.text import read_lines


def read_vectors(path: Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """Those of these words. One that the file lacks takes its lower-case form's, if that is there."""
    wanted, found, width = {*words, *map(str.lower, words)}, dict[str, np.ndarray](), 0
    for number, line in enumerate(bar("reading vectors", read_lines(path), unit=" words"), 1):
        word, *values = line.split() or [""]
        if not word or (not width and len(values) == 1 and (word + values[0]).isdecimal()):  # word2vec's header
            continue
        width = width or len(values)
        if len(values) > width or word not in wanted:  # a few of GloVe's words have spaces in them
            continue
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.array([np.nan])
        if len(vector) != width or not width or not np.isfinite(vector).all():
            raise CorpusError(f"{path}, line {number} is no word vector. Write a word, then as many numbers as above.")
        found.setdefault(word, vector)
    known = {word: own for word in words if (own := found.get(word, found.get(word.lower()))) is not None}
    if not known:
        raise CorpusError(f"{path} has none of the pairs' words. Name a text file of word vectors, such as GloVe's.")
    return known
