"""Learning a built-in tagger from another tagger's output, or from a treebank."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coelm.errors import CorpusError
from coelm.parsing import tagger_kernel as network
from coelm.parsing.builtin_tagger import BuiltinTagger, Lexicon, verbal
from coelm.parsing.characters import KINDS, UPPER
from coelm.parsing.tagger_kernel import MARGIN, ROW_BITS, WIDTH
from coelm.parsing.words import Tagged
from coelm.progress import bar, log

_LEXICON_SIZE = 100_000
_RATE = 0.12
_SENTENCES_AT_ONCE = 200
"""From one batch, before another has its turn: the network would forget a domain that it saw long ago."""


def train_tagger(corpus: Sequence[Tagged], epochs: int = 4, seed: int = 0) -> BuiltinTagger:
    if sum(len(batch.words) for batch in corpus) < 1000:
        raise CorpusError("A tagger needs at least 1,000 tagged words, and millions to be good. Add text.")
    rng = np.random.default_rng(seed)
    tagset, wanted = _commonest_tags(corpus)
    lexicon, counts = _lexicon(corpus, wanted)
    weights = rng.normal(0, 0.02, (1 << ROW_BITS, WIDTH)).astype(np.float32)
    output = rng.normal(0, 0.1, (WIDTH + 1, WIDTH)).astype(np.float32)
    output[WIDTH, len(tagset) :] = -1e9
    squares = np.full(len(weights), 0.1, np.float32)
    model = (lexicon.certain, verbal(tagset), weights, output, squares)
    turns = [
        (i, first) for i, b in enumerate(corpus) for first in range(0, len(b.words.sentences) - 1, _SENTENCES_AT_ONCE)
    ]

    for epoch in range(epochs):
        traits = [_roughen(lexicon.traits(batch.words), counts, rng) for batch in corpus]
        wrong = 0
        for step, turn in enumerate(bar(f"epoch {epoch + 1}", rng.permutation(len(turns)))):
            i, first = turns[turn]
            bounds = corpus[i].words.sentences[first : first + _SENTENCES_AT_ONCE + 1]
            spans = rng.permutation(np.column_stack([bounds[:-1], bounds[1:]]) - bounds[0])
            rate = _RATE * min(1, 2 * (1 - (epoch + step / len(turns)) / epochs))
            wrong += network.learn(
                traits[i][bounds[0] : bounds[-1] + 2 * MARGIN], wanted[i][bounds[0] :], spans, *model, rate
            )
        log.info(f"Epoch {epoch + 1} of {epochs}: {1 - wrong / sum(map(len, wanted)):.2%} of tags as taught")

    scale = 127 / np.quantile(np.abs(weights), 0.9999)
    output[:WIDTH] /= scale
    return BuiltinTagger("", tagset, lexicon, np.rint(weights * scale).clip(-127, 127).astype(np.int8), output)


def _commonest_tags(corpus: Sequence[Tagged]) -> tuple[list[tuple[str, str]], list[np.ndarray]]:
    """As many pairs as the network has outputs. A rarer pair becomes the nearest of those."""
    counts = Counter[tuple[str, str]]()
    for batch in corpus:
        counts.update(dict(zip(batch.tagset, np.bincount(batch.tags).tolist(), strict=False)))
    tagset = [pair for pair, _ in counts.most_common(WIDTH)]

    def nearest(pair: tuple[str, str]) -> int:
        return max(range(len(tagset)), key=lambda i: (tagset[i][1] == pair[1], tagset[i][0] == pair[0]))

    return tagset, [np.array([nearest(pair) for pair in b.tagset], np.int32)[b.tags] for b in corpus]


def _lexicon(corpus: Sequence[Tagged], wanted: list[np.ndarray]) -> tuple[Lexicon, np.ndarray]:
    """The lexicon, and how often each of its words occurred."""
    keys, words, counts = np.unique(
        np.concatenate([b.words.keys for b in corpus]), return_inverse=True, return_counts=True
    )
    capitalised = np.concatenate([KINDS[b.words.codes[b.words.starts]] == UPPER for b in corpus])
    cells = (words, np.concatenate(wanted) + WIDTH * capitalised)
    kept = np.argsort(-counts, kind="stable")[: min(_LEXICON_SIZE, (counts > 1).sum())]
    uses = (
        csr_array((np.ones(len(words), np.int32), cells), (len(keys), 2 * WIDTH))[kept].toarray().reshape(-1, 2, WIDTH)
    )

    certain = np.where(uses.max(2) >= 0.998 * uses.sum(2) + 0.1, uses.argmax(2), -1)
    # A class is a word's commonest tag, its second if that is common, and whether it is mostly capitalised.
    shares = uses.sum(1) / counts[kept, None]
    first, second = np.argsort(-shares, 1, kind="stable")[:, :2].T
    second = np.where(shares[np.arange(len(kept)), second] >= 0.04, second, first)
    classes = 1 + ((first * WIDTH + second) * 2 + (shares.max(1) > 0.85)) * 2 + (uses[:, 1].sum(1) > 0.9 * counts[kept])
    lexicon = Lexicon(
        np.insert(keys[kept], 0, 0),
        np.insert(classes, 0, 0).astype(np.int16),
        np.insert(certain, 0, -1, axis=0).astype(np.int8),
    )
    return lexicon, np.insert(counts[kept], 0, 1)


def _roughen(traits: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Make edited prose look more like new and careless text: unknown words, and sentences in one case."""
    unknown = rng.random(len(traits)) < 2 / (2 + counts[traits[:, network.RANK]]) + 0.002
    traits[unknown, network.RANK] = traits[unknown, network.CLASS] = 0
    shapes, sentences = traits[:, network.SHAPE], traits[:, network.SENTENCE]
    draw = rng.random(sentences.max() + 1)[sentences]
    capitals = network.CAPITALISED | network.CAPITAL_INSIDE
    lettered = shapes & (capitals | network.HAS_LOWER) > 0
    lower, upper = lettered & (draw < 0.06), lettered & (draw > 0.99)
    shapes[lower] = shapes[lower] & ~capitals | network.HAS_LOWER
    shapes[upper] = shapes[upper] & ~network.HAS_LOWER | capitals
    return traits
