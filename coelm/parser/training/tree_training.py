"""Trains a tree model on a treebank, and scores one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coelm.errors import CorpusError
from coelm.parser.lemmatizer import Lemmatizer
from coelm.parser.network import Network
from coelm.parser.training.morphology_training import train_morphology
from coelm.parser.tree_kernel import (
    ACTION_COUNT,
    CERTAIN,
    CLASS,
    HAS_CAPITAL,
    HAS_LOWER,
    RANK,
    SHAPE,
    parse_words,
    seed_kernels,
    tag_words,
    tagging_context,
)
from coelm.parser.tree_model import TreeModel, Vocabulary, sentence_bounds
from coelm.progress import progress_bar
from coelm.reading.documents import Document, GivenWord
from coelm.words.dictionaries import has_dictionary
from coelm.words.given import check_tree, given_columns, given_heads, given_table
from coelm.words.layout import join_texts
from coelm.words.table import Needs, Tagged, Words

_FEWEST_WORDS = 1000
_MOST_TAGS = 255
_MOST_TAGS_FOR_LEMMAS = 100
_MOST_KNOWN_WORDS = 60_000
_WORDS_IN_A_PASS = 600_000
"""A smaller treebank is read up to four times in each epoch."""
_CHUNKS_IN_A_PASS = 20
_TAGGER_ROWS, _TAGGER_WIDTH = 60_000, 64
_PARSER_ROWS, _PARSER_WIDTH = 80_000, 128
_TELLING_FEATURES = ("VerbForm", "PronType", "Case", "Poss")
_RATE = 0.06
_JACKKNIFE_FOLDS = 4
_MOST_CHECKED_TREES = 200_000


def train_tree_model(
    sentences: Sequence[Document],
    epochs: int = 4,
    language: str = "",
    size: float = 1,
    seed: int = 0,
    parser_shape: tuple[int, int] | None = None,
) -> TreeModel:
    """Return a model that has learnt the sentences' tags, and the lemmas, trees and features of those that have them.

    It uses the dictionary of the `language`. `size` scales its networks' tables. It has no splitter yet.
    `parser_shape` gives the rows and the width of the parser's table. Millions of words can train a wider one.
    """
    words = [word for sentence in sentences for word in sentence.words]
    gold = Tagged.of(given_table(sentences, Needs.TAGS).words, list(map(_refined_tags, words)))
    model, lessons = _learn_tags(gold, epochs, size, seed)
    has_lemmas, has_tree = np.array([given_columns(sentence) for sentence in sentences]).T
    if has_lemmas.any():
        model = replace(model, lemmatizer=train_lemmatizer(model, sentences, lessons.tags, language))
    if has_tree.any():
        shape = parser_shape or (int(size * _PARSER_ROWS), _PARSER_WIDTH)
        relations, parser = lessons.teach_parser(sentences, sentence_bounds(gold.words)[has_tree], shape)
        model = replace(model, relations=relations, parser=parser.quantised())
        model = replace(model, morphology=train_morphology(model, sentences, lessons.rng))
    return model


def _refined_tags(word: GivenWord) -> tuple[str, str]:
    """Return a word's tags. Without fine ones, the parser needs some features in their place, which follow a "_"."""
    telling = (item for item in word.feats.split("|") if item.partition("=")[0] in _TELLING_FEATURES)
    return word.upos, "_" + "|".join(telling) if word.xpos == "_" else word.xpos


def train_on_tags(tables: Sequence[Tagged], epochs: int = 4, seed: int = 0) -> TreeModel:
    """Return a model that has learnt only the tags of some word tables. It splits text by the rules for English."""
    if not tables:
        raise CorpusError("The corpus is empty. Name one that has text.")
    parts = [table.words.spelt_out() for table in tables]
    text, origins = join_texts([words.text for words in parts])
    first_words = np.cumsum([0, *map(len, parts)])
    starts = np.concatenate([words.starts + origin for words, origin in zip(parts, origins, strict=True)])
    ends = np.concatenate([words.ends + origin for words, origin in zip(parts, origins, strict=True)])
    sentences = [words.sentences[:-1] + first for words, first in zip(parts, first_words, strict=False)]
    joined = Words.from_offsets(text, starts, ends, np.concatenate([*sentences, first_words[-1:]]), origins)
    model, _ = _learn_tags(Tagged.of(joined, [pair for table in tables for pair in table.pairs()]), epochs, 1, seed)
    return model


def _learn_tags(gold: Tagged, epochs: int, size: float, seed: int) -> tuple[TreeModel, "_Lessons"]:
    """Return a model that only tags, and the lessons from which it can go on to learn trees."""
    if len(gold.words) < _FEWEST_WORDS:
        raise CorpusError(f"A tagger needs at least {_FEWEST_WORDS:,} tagged words, and 40,000 to be useful. Add text.")
    seed_kernels(seed)
    rng = np.random.default_rng(seed)
    tagset, tags = _commonest_tags(gold)
    vocabulary, counts = _vocabulary(gold.words.keys, tags)
    tagset = [(upos, "_" if xpos.startswith("_") else xpos) for upos, xpos in tagset]
    untrained = Network.untrained(int(size * _TAGGER_ROWS), _TAGGER_WIDTH, len(tagset), rng)
    model = TreeModel("", vocabulary, tagset, untrained, ["root"], None, None, None)
    lessons = _Lessons(model, gold, tags, counts, epochs, rng)
    lessons.teach_tagger(model.tagger, sentence_bounds(gold.words), lessons.passes, "tags")
    contexts = tagging_context(vocabulary.classes[vocabulary.ranks(gold.words.keys)])
    tagger = model.tagger.quantised().limited_to(contexts, tags)
    tagger.allowed[0] = True  # A rare word may have any tag.
    return replace(model, tagger=tagger), lessons


def train_lemmatizer(model: TreeModel, sentences: Sequence[Document], tags: np.ndarray, language: str) -> Lemmatizer:
    """Return a lemmatizer for the model, given the number of each word's tag.

    A misspelt word has the lemma of the word that was meant. A real word that is such a slip only once is left out.
    """
    slips = {(sentence.id, line) for sentence in sentences for line in sentence.lines if "Typo=Yes" in line}
    slip_counts = Counter(tuple(line.split("\t")[1:3]) for _, line in slips)
    ignored = {pair for pair, count in slip_counts.items() if count == 1 and model.vocabulary.has(pair[0])}
    # With hundreds of fine tags, too few words have each.
    tagset = [(upos, xpos if len(model.xpos) <= _MOST_TAGS_FOR_LEMMAS else "_") for upos, xpos in model.tagset]
    words = (word for sentence in sentences for word in sentence.words)
    examples = [
        (word.form, tag, word.lemma)
        for word, tag in zip(words, tags.tolist(), strict=True)
        if word.lemma != "_" and tagset[tag] in ((word.upos, word.xpos), (word.upos, "_"))
        if "Typo=Yes" not in word.feats or (word.form, word.lemma) not in ignored
    ]
    # The English dictionary goes by the Penn Treebank's tags.
    has_entries = "NNS" in model.xpos if language == "en" else has_dictionary(language)
    blank = Lemmatizer({}, {}, frozenset(), tagset, model.vocabulary.has, language if has_entries else "")
    return blank.trained_on(examples)


class _Lessons:
    """Goes through a treebank again and again, with some words disguised, and lets a network learn from it."""

    def __init__(
        self,
        model: TreeModel,
        gold: Tagged,
        tags: np.ndarray,
        counts: np.ndarray,
        epochs: int,
        rng: np.random.Generator,
    ) -> None:
        self._model = model
        self._words = gold.words
        self.tags = tags
        self._counts = counts
        self.rng = rng
        self._traits = model.vocabulary.traits(gold.words)
        self._is_small = len(tags) < _WORDS_IN_A_PASS
        self._dropout = 0.25 if self._is_small else 0.06
        self.passes = epochs * min(4, max(1, round(_WORDS_IN_A_PASS / len(tags))))

    def teach_tagger(self, network: Network, bounds: np.ndarray, passes: int, description: str) -> None:
        """Train a tagger on the sentences with these bounds."""
        for traits, chunk, rate, _ in self._chunks(bounds, passes, description):
            tag_words(
                traits, chunk, self._model.is_verb, *network.layers, self.tags, network.squares, rate, self._dropout
            )

    def teach_parser(
        self, sentences: Sequence[Document], bounds: np.ndarray, shape: tuple[int, int]
    ) -> tuple[list[str], Network]:
        """Train a parser on the sentences with these bounds, and return its relations and its network."""
        parsed = [sentence for sentence in sentences if given_columns(sentence)[1]]
        for sentence in parsed[:_MOST_CHECKED_TREES]:
            check_tree(sentence)
        words = [word for sentence in sentences for word in sentence.words]
        heads = given_heads(sentences)
        counts = Counter(word.deprel for word in words if word.head > 0 and word.deprel != "root")
        relations = ["root", *(name for name, _ in counts.most_common() or [("dep", 0)])]
        numbers = {name: number for number, name in enumerate(relations)}
        right = (heads, np.array([numbers.get(word.deprel, 0) for word in words], np.int32))

        tags = self._realistic_tags(bounds)
        network = Network.untrained(*shape, ACTION_COUNT + 2 * len(relations), self.rng)
        for traits, chunk, rate, progress in self._chunks(bounds, 2 * self.passes, "trees"):
            learning: tuple[Any, ...] = (network.squares, rate, self._dropout, 0.9 if progress > 0.1 else 0.0)
            parse_words(traits, tags, chunk, self._model.is_verb, *network.layers, *right, *learning)
        outputs = ACTION_COUNT + right[1] + len(relations) * (heads < np.arange(len(heads)))
        network = network.limited_to(tags[heads >= 0], outputs[heads >= 0])
        network.allowed[:, :ACTION_COUNT] = True
        return relations, network

    def _realistic_tags(self, bounds: np.ndarray) -> np.ndarray:
        """Return tags with mistakes like those in new text: each sentence's come from a tagger that never saw it."""
        tags = np.zeros_like(self.tags)
        folds = np.arange(len(bounds)) * _JACKKNIFE_FOLDS // len(bounds)
        for fold in range(_JACKKNIFE_FOLDS):
            network = Network.untrained(len(self._model.tagger.table), _TAGGER_WIDTH, len(self._model.tagset), self.rng)
            self.teach_tagger(
                network, bounds[folds != fold], max(1, self.passes // 3), f"tags for trees, part {fold + 1}"
            )
            no_learning: tuple[Any, ...] = (self.tags, network.squares, 0.0, 0.0)
            tags += tag_words(
                self._disguised(),
                bounds[folds == fold],
                self._model.is_verb,
                *network.layers,
                *no_learning,
            )
        return tags

    def _chunks(
        self, bounds: np.ndarray, passes: int, description: str
    ) -> Iterator[tuple[np.ndarray, np.ndarray, float, float]]:
        """Yield (traits, some sentences' bounds, learning rate, share of the training that is done)."""
        for number in progress_bar(description, range(passes), unit=" passes"):
            traits = self._disguised()
            for place, chunk in enumerate(np.array_split(self.rng.permutation(bounds), _CHUNKS_IN_A_PASS)):
                progress = (number + place / _CHUNKS_IN_A_PASS) / passes
                yield traits, chunk, _RATE * min(1, 1.5 * (1 - progress)), progress

    def _disguised(self) -> np.ndarray:
        """Return the traits with some rare words made unknown, and a few sentences put in lower case."""
        traits = self._traits.copy()
        is_unknown = self.rng.random(len(traits)) < 1.5 / (1.5 + self._counts[traits[:, RANK]]) + 0.002
        traits[is_unknown, RANK] = 0
        traits[is_unknown, CLASS] = 0
        lengths = np.diff(self._words.sentences)
        is_lowered = np.repeat(self.rng.random(len(lengths)) < 0.04, lengths) & (traits[:, SHAPE] & HAS_CAPITAL > 0)
        traits[is_lowered, SHAPE] = traits[is_lowered, SHAPE] & ~HAS_CAPITAL | HAS_LOWER
        return traits


def _commonest_tags(gold: Tagged) -> tuple[list[tuple[str, str]], np.ndarray]:
    """Return the commonest (UPOS, XPOS) pairs, and each word's index among them. A rare pair becomes a similar one."""
    counts = np.bincount(gold.tags)
    order = np.argsort(-counts, kind="stable")[:_MOST_TAGS]
    tagset = [gold.tagset[tag] for tag in order if counts[tag] > counts.sum() / 50_000]
    nearest = []
    for upos, xpos in gold.tagset:
        likeness = [(other_upos == upos, other_xpos == xpos) for other_upos, other_xpos in tagset]
        nearest.append(likeness.index(max(likeness)))
    return tagset, np.array(nearest, np.int32)[gold.tags]


def _vocabulary(all_keys: np.ndarray, tags: np.ndarray) -> tuple[Vocabulary, np.ndarray]:
    """Return the vocabulary of words with these keys and tags, and how often each of its words occurs.

    A word's class holds its commonest tag above ten bits, its second tag above two, and how common the first is.
    """
    keys, indices, counts = np.unique(all_keys, return_inverse=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[:_MOST_KNOWN_WORDS]
    # A sparse array adds up the entries that fall into the same cell, and so counts them.
    table = csr_array((np.ones(len(tags), np.float32), (indices, tags)), (len(keys), tags.max() + 2))
    shares = table[kept].toarray() / counts[kept, None]
    first, second = np.argsort(-shares, axis=1, kind="stable")[:, :2].T
    second = np.where(shares[np.arange(len(kept)), second] >= 0.03, second, first)
    # The tag of a word that was seen once or twice says little, so such words are a class of their own.
    certainty = np.where(counts[kept] < 3, 0, 1 + (shares.max(axis=1) > 0.8))
    certainty[shares.max(axis=1) > 0.998 + 0.1 / counts[kept]] = CERTAIN  # A word with one tag needs 50 uses for this.
    classes = (first + 1) << 10 | second << 2 | certainty
    return Vocabulary(np.insert(keys[kept], 0, 0), np.insert(classes, 0, 0).astype(np.int32)), np.insert(
        counts[kept], 0, 1
    )


def score_tree_model(model: TreeModel, sentences: Sequence[Document]) -> dict[str, float]:
    """Return the percentages of words that get their tags, lemma, features, head, and head and relation right.

    The model reads the bare words. Relations are compared without their subtypes. What most words lack is left out.
    """
    found = model.parse(given_table(sentences, Needs.TAGS).words, Needs.FEATURES)
    right = Counter[str]()
    total = Counter[str]()
    first = 0
    pairs = found.pairs()
    for sentence in sentences:
        for index, word in enumerate(sentence.words, first):
            upos, xpos = pairs[index]
            outcomes = {
                name: given == own
                for name, given, own in (("upos", word.upos, upos), ("xpos", word.xpos, xpos))
                if given != "_"
            }
            if found.lemmas and word.lemma != "_":
                outcomes["lemma"] = found.lemmas[index] == word.lemma
            if found.features:
                outcomes["features"] = found.features[index] == word.feats
            if found.heads is not None and found.relations and word.head >= 0:
                outcomes["uas"] = bool(found.heads[index] == (first + word.head - 1 if word.head else -1))
                same_relation = found.relations[index].partition(":")[0] == word.deprel.partition(":")[0]
                outcomes["las"] = outcomes["uas"] and same_relation
            right.update(outcomes)
            total.update(outcomes.keys())
        first += len(sentence.words)
    return {name: 100 * right[name] / count for name, count in total.items() if 2 * count > first}
