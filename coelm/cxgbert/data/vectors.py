"""Reads word vectors in the text format of GloVe, word2vec and fastText: a word and its numbers on each line."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from coelm.errors import CorpusError
from coelm.progress import progress_bar
from coelm.storage.text import read_lines


def read_vectors(path: Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """Return the vectors of these words, in their order.

    A word that the file lacks takes the vector of its lower-case form, and is left out if that is missing too.
    """
    in_file = _read_wanted(path, {*words, *map(str.lower, words)})
    vectors = {}
    for word in words:
        if word in in_file:
            vectors[word] = in_file[word]
        elif word.lower() in in_file:
            vectors[word] = in_file[word.lower()]
    if not vectors:
        raise CorpusError(f"{path} has none of the pairs' words. Name a text file of word vectors, such as GloVe's.")
    return vectors


def _read_wanted(path: Path, wanted: set[str]) -> dict[str, np.ndarray]:
    """Return the first vector in the file for each wanted word that has one. Other words' numbers are not parsed."""
    vectors: dict[str, np.ndarray] = {}
    width = 0  # The file's first vector sets this.
    for number, line in enumerate(progress_bar("reading vectors", read_lines(path), unit=" words"), 1):
        cells = line.split()
        if not cells:
            continue
        word, *values = cells
        if not width:
            # word2vec's files begin with two numbers: how many words there are, and the width.
            if len(cells) == 2 and "".join(cells).isdecimal():
                continue
            width = len(values)
        word_has_spaces = len(values) > width  # A few of GloVe's words do.
        if word_has_spaces or word not in wanted:
            continue
        vector = _parse_vector(values, width)
        if vector is None:
            raise CorpusError(f"{path}, line {number} is no word vector. Write a word, then as many numbers as above.")
        vectors.setdefault(word, vector)
    return vectors


def _parse_vector(values: list[str], width: int) -> np.ndarray | None:
    """Return the values as a vector, or None unless they are `width` finite numbers and at least one."""
    if not values or len(values) != width:
        return None
    try:
        vector = np.array(values, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None
