"""Splits English text into words and sentences, as the Universal Dependencies treebanks split it."""

from collections.abc import Sequence

import numpy as np

from coelm.reading.documents import Document
from coelm.words.characters import DIRECTION_MARKS, FOLDED, KEY_STEPS, KINDS, code_points, word_key
from coelm.words.counting_kernel import count_plain_words
from coelm.words.segmenter_kernel import BARE_NEGATIONS, FUSED_WORDS, find_words
from coelm.words.sentence_kernel import find_sentences
from coelm.words.table import Words

SEPARATOR = "\f"
"""This character goes between the documents of a batch. It ends a paragraph, and so it also ends a sentence."""


def segment(texts: Sequence[str]) -> Words:
    """Return the words and sentences of a batch in which each text is one document."""
    text, origins = join_texts(texts)
    codes = code_points(text)
    visible = codes
    has_marks = any(mark in text for mark in DIRECTION_MARKS)
    if has_marks:
        places = np.flatnonzero(~np.isin(codes, code_points(DIRECTION_MARKS)))
        visible = np.frombuffer(codes[places].tobytes(), np.uint32)  # The kernels are compiled for read-only codes.
    starts, ends, keys = find_words(visible, KINDS, FOLDED, KEY_STEPS)
    sentences = find_sentences(visible, KINDS, FOLDED, starts, ends, keys)
    if has_marks:
        starts = places[starts]
        ends = places[ends - 1] + 1
    documents = np.append(np.searchsorted(starts, origins), len(starts))
    return Words(text, codes, starts, ends, keys, sentences, documents, origins)


def is_surely_one_word(text: str) -> bool:
    """Return whether a text is one word, if that is plain without `segment`, whose compiled code is slow to load."""
    key = np.uint64(word_key(text))
    return text.isascii() and text.isalpha() and key not in FUSED_WORDS and key not in BARE_NEGATIONS


def count_words(batch: Sequence[Document]) -> np.ndarray:
    """Return each document's number of words, as its word table would give it. Either all have given words, or none.

    Most words of raw text are plain at a glance, so only the rest is segmented, which is three times as fast.
    """
    if batch[0].words:
        words = Words.from_given_words([sentence.words for sentence in batch])
        return words.count_between(words.documents)
    counts, others = zip(*(count_plain_words(code_points(document.text), KINDS) for document in batch), strict=True)
    words = segment([codes.tobytes().decode("utf-32-le", "surrogatepass") for codes in others])
    return counts + words.count_between(words.documents)


def join_texts(texts: Sequence[str]) -> tuple[str, np.ndarray]:
    """Return the texts joined by `SEPARATOR`, and an array with the offset at which each of them begins."""
    lengths = [len(text) + len(SEPARATOR) for text in texts]
    origins = np.cumsum([0, *lengths])[:-1]
    return SEPARATOR.join(texts), origins
