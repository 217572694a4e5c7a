"""Splits text into words and sentences as a treebank of any language does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coelm.parser.contractions import Contractions, tokens_of
from coelm.parser.network import NO_ANSWERS, Network
from coelm.parser.splitter_kernel import CHOICE_COUNT, NEW_SENTENCE, NEW_TOKEN, split_text
from coelm.reading.documents import Document
from coelm.words.characters import FOLDED, KINDS, MODIFIER, PARAGRAPH, code_points, fold, word_key
from coelm.words.layout import split_as_read
from coelm.words.table import Words

_EPOCHS = 4
_DASH_OR_DOTS = re.compile(r"(?:--|[—…«»]|\.\.)(?=[^\W\d])")
"""Novels have these signs right before a word, which a treebank of news hardly shows."""
_RARE = 0.003
"""A treebank that splits fewer than this share of its tokens in some way is taken never to do so."""


@dataclass(frozen=True)
class Splitter:
    """Finds tokens with a network, and then takes apart those that stand for several words."""

    network: Network
    splits_runs: bool
    """Whether a token may begin between two letters, as in Chinese."""
    joins_over_spaces: bool
    """Whether a token may hold a space, as in Vietnamese."""
    contractions: Contractions

    @classmethod
    def train(cls, sentences: Sequence[Document], rng: np.random.Generator, language: str = "") -> "Splitter":
        """Return a splitter that has learnt from a treebank's sentences."""
        tokens = [list(tokens_of(sentence)) for sentence in sentences]
        count = sum(map(len, tokens))
        inside_runs = 0
        with_spaces = 0
        for sentence, own_tokens in zip(sentences, tokens, strict=True):
            is_letter = KINDS[code_points(sentence.text)] >= MODIFIER
            inside_runs += sum(start > 0 and is_letter[start - 1] and is_letter[start] for start, _, _ in own_tokens)
            with_spaces += sum(" " in sentence.text[start:end] for start, end, _ in own_tokens)
        network = Network.untrained(1 << 15, 16, CHOICE_COUNT, rng)
        habits = (bool(inside_runs > _RARE * count), with_spaces > _RARE * count)
        splitter = cls(network, *habits, Contractions.learnt_from(sentences, language))

        # A language without spaces between its words has none between its sentences.
        between = "" if inside_runs > count / 4 else " "
        for epoch in range(_EPOCHS):
            order = rng.permutation(len(sentences)).tolist()
            text = "".join(sentences[number].text + between for number in order)
            right = np.zeros(len(text), np.int32)
            origin = 0
            for number in order:
                right[[origin + start for start, _, _ in tokens[number]]] = NEW_TOKEN
                right[origin] = NEW_SENTENCE
                origin += len(sentences[number].text) + len(between)
            splitter._choices(code_points(text), right, 0.1 * (1 - epoch / _EPOCHS))
        return replace(splitter, network=network.quantised())

    def split(self, texts: Sequence[str]) -> Words:
        """Return the words and sentences of a batch in which each text is one document."""
        return split_as_read(texts, self.contractions.language, self._split)

    def _split(self, text: str, origins: np.ndarray) -> Words:
        codes = code_points(text)
        choices = self._choices(codes, NO_ANSWERS, 0.0)
        if self.contractions.language:
            sure = [*self.contractions.hyphens_before_clitics(text), *map(re.Match.end, _DASH_OR_DOTS.finditer(text))]
            choices[sure] = np.maximum(choices[sure], NEW_TOKEN)
        starts = np.flatnonzero(choices)
        visible = np.flatnonzero(KINDS[codes] > PARAGRAPH)
        ends = visible[visible.searchsorted(np.append(starts[1:], len(codes))[: len(starts)]) - 1] + 1
        sentences = np.append(np.flatnonzero(choices[starts] == NEW_SENTENCE), len(starts))
        tokens = replace(Words.from_offsets(text, starts, ends, sentences, origins), has_own_splitting=True)
        return self._expand(tokens) if self.contractions.words else tokens

    def _choices(self, codes: np.ndarray, right: np.ndarray, rate: float) -> np.ndarray:
        network = self.network
        layers = (network.table, network.weights)
        return split_text(
            codes, KINDS, FOLDED, self.splits_runs, self.joins_over_spaces, *layers, right, network.squares, rate
        )

    def _expand(self, tokens: Words) -> Words:
        """Return the words of tokens. Those of a contraction all have its offsets, and a spelling of their own."""
        forms = tokens.forms()
        parts = self.contractions.words_of(forms, tokens.sentences.tolist())
        contractions = {fold(form): tuple(map(fold, own)) for form, own in zip(forms, parts, strict=True) if own}
        counts = np.array([len(own) or 1 for own in parts], np.int64)
        first_words = np.append(0, np.cumsum(counts))
        spellings = {
            first + place: word
            for first, own in zip(first_words.tolist(), parts, strict=False)
            for place, word in enumerate(own)
        }
        keys = np.repeat(tokens.keys, counts)
        keys[list(spellings)] = [word_key(word) for word in spellings.values()]
        starts, ends = np.repeat(tokens.starts, counts), np.repeat(tokens.ends, counts)
        bounds = (first_words[tokens.sentences], first_words[tokens.documents])
        return Words(
            tokens.text, tokens.codes, starts, ends, keys, *bounds, tokens.origins, spellings, True, contractions
        )
