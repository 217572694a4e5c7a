"""Builds small tagged texts for the tests of induction, and finds patterns in them in the plainest way.

A sentence is a string of words with their UPOS tags, such as "the/DET dog/NOUN barks/VERB".
"""

import random

import numpy as np

from coelm.induction.sequences.slots import Vocabulary
from coelm.patterns.slots import read_slots
from coelm.reading.documents import GivenWord
from coelm.words.table import Tagged, Words

WORDS = "the/DET a/DET dog/NOUN cat/NOUN run/NOUN run/VERB sleep/VERB of/ADP old/ADJ ,/PUNCT".split()


def split(sentence):
    """Return a sentence as pairs of a word and its tag."""
    return [tuple(word.split("/")) for word in sentence.split()]


def tagged(sentences):
    """Return the sentences as one tagged batch."""
    given = []
    tags = []
    for sentence in sentences:
        # The offsets only tell `Words.given` that a space follows each word.
        given.append([GivenWord(word, tag, "_", head=-1, start=0, end=1) for word, tag in split(sentence)])
        tags += [(tag, "_") for _, tag in split(sentence)]
    return Tagged.of(Words.from_given_words(given), tags)


def encode(sentences, patterns):
    """Return the patterns as rows of numbered slots, the sentences as a `SlotText`, and the vocabulary of both."""
    corpus = [tagged(sentences)]
    vocabulary = Vocabulary(corpus, min_count=1, max_words=1000, xpos=None)
    rows = np.zeros((len(patterns), 7), np.int32)
    for row, pattern in zip(rows, map(read_slots, patterns), strict=True):
        row[: len(pattern)] = [vocabulary.slots.index(slot) for slot in pattern]
    return rows, vocabulary.encode(corpus), vocabulary


def random_sentences(count, seed):
    """Return sentences of 1 to 12 `WORDS`. Most words come in the order of that list, so phrases recur."""
    rng = random.Random(seed)
    sentences = []
    for _ in range(count):
        words = []
        place = rng.randrange(len(WORDS))
        for _ in range(rng.randint(1, 12)):
            words.append(WORDS[place % len(WORDS)])
            place += rng.choice([1, 2]) if rng.random() < 0.7 else rng.randrange(len(WORDS))
        sentences.append(" ".join(words))
    return sentences


def random_patterns(sentences, count, seed):
    """Return up to `count` distinct patterns of 3 to 5 slots that occur in the sentences."""
    rng = random.Random(seed)
    long_sentences = [words for words in map(split, sentences) if len(words) >= 5]
    patterns = set()
    for words in rng.choices(long_sentences, k=count):
        length = rng.randint(3, 5)
        start = rng.randint(0, len(words) - length)
        patterns.add(" ".join(rng.choice(word_and_tag) for word_and_tag in words[start : start + length]))
    return sorted(patterns)


def spans(pattern, sentences):
    """Return (sentence number, start, end) for each match of a pattern, which is given as text."""
    slots = pattern.split()
    found = []
    for number, words in enumerate(map(split, sentences)):
        for start in range(len(words) - len(slots) + 1):
            if all(slot in words[start + place] for place, slot in enumerate(slots)):
                found.append((number, start, start + len(slots)))
    return found
