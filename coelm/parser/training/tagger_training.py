"""Trains a built-in tagger on another tagger's output, or on a treebank. `tagger_kernel.py` describes the network."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coelm.errors import CorpusError
from coelm.parser.flat_tagger import BuiltinTagger, Lexicon, verb_mask
from coelm.parser.flat_tagger_kernel import (
    CAPITAL_INSIDE,
    CAPITALISED,
    CLASS,
    HAS_LOWER,
    MARGIN,
    RANK,
    ROW_BITS,
    SENTENCE,
    SHAPE,
    WIDTH,
    learn,
)
from coelm.progress import log, progress_bar
from coelm.words.characters import KINDS, UPPER
from coelm.words.table import Tagged

_FEWEST_WORDS = 1000
_LEXICON_SIZE = 100_000
_LEARNING_RATE = 0.12
_CHUNK_SENTENCES = 200
"""Training jumps elsewhere after this many sentences, or the network would forget a domain that it saw long ago."""
_LARGEST_INT8 = 127


def train_tagger(corpus: Sequence[Tagged], epochs: int = 4, seed: int = 0) -> BuiltinTagger:
    """Return a tagger that has learnt to give the tags of `corpus`, which is a sequence of tagged batches."""
    word_count = sum(len(batch.words) for batch in corpus)
    if word_count < _FEWEST_WORDS:
        raise CorpusError(f"A tagger needs at least {_FEWEST_WORDS:,} tagged words, and millions to be good. Add text.")
    rng = np.random.default_rng(seed)
    tagset = _commonest_tags(corpus)
    targets = [_tags_within(tagset, batch) for batch in corpus]
    lexicon, counts = _build_lexicon(corpus, targets)
    is_verb = verb_mask(tagset)

    weights = rng.normal(0, 0.02, (1 << ROW_BITS, WIDTH)).astype(np.float32)
    output = rng.normal(0, 0.1, (WIDTH + 1, WIDTH)).astype(np.float32)
    output[WIDTH, len(tagset) :] = -1e9  # With this bias, an output that stands for no tag never wins.
    squared_gradients = np.full(len(weights), 0.1, np.float32)

    chunks = _chunks(corpus)
    for epoch in range(epochs):
        traits = [_add_noise(lexicon.traits(batch.words), counts, rng) for batch in corpus]
        mistakes = 0
        for step, chunk in enumerate(progress_bar(f"epoch {epoch + 1}", rng.permutation(len(chunks)))):
            batch_number, bounds = chunks[chunk]
            first_word, end_word = bounds[0], bounds[-1]
            chunk_traits = traits[batch_number][first_word : end_word + 2 * MARGIN]
            chunk_targets = targets[batch_number][first_word:]
            spans = rng.permutation(np.column_stack([bounds[:-1], bounds[1:]]) - first_word)
            # The rate is constant for the first half of training, and then falls linearly to 0.
            progress = (epoch + step / len(chunks)) / epochs
            rate = _LEARNING_RATE * min(1, 2 * (1 - progress))
            mistakes += learn(
                chunk_traits, chunk_targets, spans, lexicon.certain, is_verb, weights, output, squared_gradients, rate
            )
        log.info(f"Epoch {epoch + 1} of {epochs}: {1 - mistakes / word_count:.2%} of tags as taught")

    # The weights are stored as int8, with the largest few clipped. The output layer undoes their scaling.
    scale = _LARGEST_INT8 / np.quantile(np.abs(weights), 0.9999)
    quantised = np.rint(weights * scale).clip(-_LARGEST_INT8, _LARGEST_INT8).astype(np.int8)
    output[:WIDTH] /= scale
    return BuiltinTagger("", tagset, lexicon, quantised, output)


def _chunks(corpus: Sequence[Tagged]) -> list[tuple[int, np.ndarray]]:
    """Cut the corpus into chunks of consecutive sentences, and return (number of the batch, bounds) for each.

    The bounds are the index of each sentence's first word in the batch, followed by the index after the chunk's last.
    """
    chunks = []
    for batch_number, batch in enumerate(corpus):
        sentences = batch.words.sentences
        for first in range(0, len(sentences) - 1, _CHUNK_SENTENCES):
            chunks.append((batch_number, sentences[first : first + _CHUNK_SENTENCES + 1]))
    return chunks


def _commonest_tags(corpus: Sequence[Tagged]) -> list[tuple[str, str]]:
    """Return the (UPOS, XPOS) pairs of the corpus, commonest first, up to as many as the network has outputs."""
    counts = Counter[tuple[str, str]]()
    for batch in corpus:
        batch_counts = np.bincount(batch.tags).tolist()
        counts.update(dict(zip(batch.tagset, batch_counts, strict=False)))
    return [pair for pair, _ in counts.most_common(WIDTH)]


def _tags_within(tagset: list[tuple[str, str]], batch: Tagged) -> np.ndarray:
    """Return an int32 array with the tag of each word of the batch, as an index into `tagset`.

    A pair that `tagset` lacks becomes the first one with the same XPOS, or failing that with the same UPOS.
    """
    new_indices = []
    for upos, xpos in batch.tagset:
        likeness = [(other_xpos == xpos, other_upos == upos) for other_upos, other_xpos in tagset]
        new_indices.append(likeness.index(max(likeness)))
    return np.array(new_indices, np.int32)[batch.tags]


def _build_lexicon(corpus: Sequence[Tagged], targets: list[np.ndarray]) -> tuple[Lexicon, np.ndarray]:
    """Return a lexicon of the commonest words that occur more than once, and an array with the count of each rank.

    `targets` holds the tags of each batch's words. Rank 0, which stands for all other words, gets the count 1.
    """
    all_keys = np.concatenate([batch.words.keys for batch in corpus])
    keys, key_indices, counts = np.unique(all_keys, return_inverse=True, return_counts=True)
    size = min(_LEXICON_SIZE, (counts > 1).sum())
    kept = np.argsort(-counts, kind="stable")[:size]

    # A sparse array adds up the entries that fall into the same cell, and so counts them.
    is_capitalised = np.concatenate([KINDS[batch.words.codes[batch.words.starts]] == UPPER for batch in corpus])
    columns = np.concatenate(targets) + WIDTH * is_capitalised
    ones = np.ones(len(key_indices), np.int32)
    table = csr_array((ones, (key_indices, columns)), (len(keys), 2 * WIDTH))
    tag_counts = table[kept].toarray().reshape(-1, 2, WIDTH)

    lexicon = Lexicon(
        keys=np.insert(keys[kept], 0, 0),
        classes=np.insert(_ambiguity_classes(tag_counts), 0, 0).astype(np.int16),
        certain=np.insert(_certain_tags(tag_counts), 0, -1, axis=0).astype(np.int8),
    )
    return lexicon, np.insert(counts[kept], 0, 1)


def _certain_tags(tag_counts: np.ndarray) -> np.ndarray:
    """Return an array of the shape (words, 2), with the tag that a word takes over 99.8% of the time, or else -1.

    `tag_counts[word, is_capitalised, tag]` is a number of occurrences, and the result's columns follow its second axis.
    """
    # The added 0.1 means that even a word with only one tag needs about 50 occurrences.
    is_certain = tag_counts.max(axis=2) >= 0.998 * tag_counts.sum(axis=2) + 0.1
    return np.where(is_certain, tag_counts.argmax(axis=2), -1)


def _ambiguity_classes(tag_counts: np.ndarray) -> np.ndarray:
    """Return a positive number for each word, which is the same for words that take tags in the same way.

    `tag_counts[word, is_capitalised, tag]` is a number of occurrences. The result packs a word's commonest tag, its
    second tag if that is not rare, whether the first tag dominates, and whether the word is mostly capitalised.
    """
    word_counts = tag_counts.sum(axis=(1, 2))
    shares = tag_counts.sum(axis=1) / word_counts[:, None]
    tags_by_share = np.argsort(-shares, axis=1, kind="stable")
    first_tag = tags_by_share[:, 0]
    second_tag = tags_by_share[:, 1]
    second_share = shares[np.arange(len(shares)), second_tag]
    second_tag = np.where(second_share >= 0.04, second_tag, first_tag)
    first_dominates = shares.max(axis=1) > 0.85
    mostly_capitalised = tag_counts[:, 1].sum(axis=1) > 0.9 * word_counts

    tag_pair = first_tag * WIDTH + second_tag
    return 1 + tag_pair * 4 + first_dominates * 2 + mostly_capitalised


def _add_noise(traits: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Change a table of traits in place so that edited prose looks more like new and careless text, and return it.

    `counts` says how often the word of each rank occurred.
    """
    # Some words are made unknown. The rarer a word is, the likelier that is.
    chance_of_unknown = 2 / (2 + counts[traits[:, RANK]]) + 0.002
    is_unknown = rng.random(len(traits)) < chance_of_unknown
    traits[is_unknown, RANK] = 0
    traits[is_unknown, CLASS] = 0

    # 6% of sentences are put in lower case and 1% in upper case, so all words of a sentence share one draw.
    shapes = traits[:, SHAPE]
    sentences = traits[:, SENTENCE]
    draws = rng.random(sentences.max() + 1)[sentences]
    capital_bits = CAPITALISED | CAPITAL_INSIDE
    has_letters = (shapes & (capital_bits | HAS_LOWER)) > 0
    to_lower = has_letters & (draws < 0.06)
    to_upper = has_letters & (draws > 0.99)
    shapes[to_lower] = (shapes[to_lower] & ~capital_bits) | HAS_LOWER
    shapes[to_upper] = (shapes[to_upper] & ~HAS_LOWER) | capital_bits
    return traits
