"""Splits English text into words and sentences, as the Universal Dependencies treebanks split it."""

from collections.abc import Sequence

import numpy as np

from coelm.compiled import interpreted_if_small
from coelm.reading.documents import Document
from coelm.words.characters import FOLDED, KEY_STEPS, KINDS, code_points, word_key
from coelm.words.counting_kernel import count_plain_words
from coelm.words.layout import as_read, join_texts, split_as_read
from coelm.words.segmenter_kernel import BARE_NEGATIONS, FUSED_WORDS, find_words
from coelm.words.sentence_kernel import find_sentences
from coelm.words.table import Words

_SECONDS_FOR_A_CHARACTER = 1e-5


def segment(texts: Sequence[str], language: str = "en") -> Words:
    """Return the words and sentences of a batch in which each text is one document.

    The `language` only decides which hyphens at the ends of lines belong to their words.
    """
    with interpreted_if_small(_SECONDS_FOR_A_CHARACTER * sum(map(len, texts))):
        return split_as_read(texts, language, _split)


def _split(text: str, origins: np.ndarray) -> Words:
    codes = code_points(text)
    starts, ends, keys = find_words(codes, KINDS, FOLDED, KEY_STEPS)
    sentences = find_sentences(codes, KINDS, FOLDED, starts, ends, keys)
    documents = np.append(np.searchsorted(starts, origins), len(starts))
    return Words(text, codes, starts, ends, keys, sentences, documents, origins)


def is_surely_one_word(text: str) -> bool:
    """Return whether a text is one word, if that is plain without `segment`, whose compiled code is slow to load."""
    key = np.uint64(word_key(text))
    return text.isascii() and text.isalpha() and key not in FUSED_WORDS and key not in BARE_NEGATIONS


def count_words(batch: Sequence[Document], language: str = "en") -> np.ndarray:
    """Return each document's number of words, as its word table would give it. Either all have given words, or none.

    Most words of raw text are plain at a glance, so only the rest is segmented, which is three times as fast.
    """
    if batch[0].words:
        words = Words.from_given_words([sentence.words for sentence in batch])
        return words.count_between(words.documents)
    texts = (as_read(document.text, language) for document in batch)
    counts, others = zip(*(count_plain_words(code_points(text), KINDS) for text in texts), strict=True)
    words = _split(*join_texts([codes.tobytes().decode("utf-32-le", "surrogatepass") for codes in others]))
    return counts + words.count_between(words.documents)
