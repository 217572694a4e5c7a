"""Runs the taggers that `coelm train-tagger` stored, up to release 0.2.0, for text without lemmas or trees."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from coelm.compiled.key_table import KeyTable
from coelm.errors import StorageError
from coelm.parser.flat_tagger_kernel import ROW_BITS, WIDTH, predict, word_traits
from coelm.parser.network import cache_aligned
from coelm.storage import check_version
from coelm.words.characters import FOLDED, KINDS
from coelm.words.segmenter import segment
from coelm.words.table import Needs, Tagged, Words


@dataclass(frozen=True)
class Lexicon:
    """The words that a tagger knows. Its arrays are indexed by a word's rank, which is 1 for the most frequent word.

    Rank 0 stands for all unknown words.
    """

    keys: np.ndarray
    """Each word's key (`characters.word_key`)."""
    classes: np.ndarray
    """Each word's ambiguity class: a number that is the same for words that take the same tags."""
    certain: np.ndarray
    """`certain[rank, is_capitalised]` is the tag that the word nearly always takes when so written, or -1 if none."""

    @cached_property
    def _rank_table(self) -> KeyTable:
        return KeyTable.of(self.keys[1:], np.arange(1, len(self.keys)))

    def traits(self, words: Words) -> np.ndarray:
        """Return the table from which the network reads its features. `word_traits` gives its shape and columns."""
        ranks = self._rank_table(words.keys)
        return word_traits(words.codes, KINDS, FOLDED, words.starts, words.ends, words.sentences, ranks, self.classes)


@dataclass(frozen=True)
class FlatTagger:
    """A `Tagger` that runs the small network of `flat_tagger_kernel.py`."""

    name: str
    tagset: Sequence[tuple[str, str]]
    """The (UPOS, XPOS) pair that each of the network's outputs stands for."""
    lexicon: Lexicon
    weights: np.ndarray
    """The int8 weights from hashed features to the hidden layer, in the shape (2 ** ROW_BITS, WIDTH)."""
    output: np.ndarray
    """The float32 weights of the output layer, in the shape (WIDTH + 1, WIDTH). The last row holds the biases."""

    @property
    def xpos(self) -> frozenset[str]:
        return frozenset(xpos for _, xpos in self.tagset)

    def split(self, texts: Sequence[str]) -> Words:
        return segment(texts)

    def parse(self, words: Words, needs: Needs) -> Tagged:
        is_verb = np.zeros(WIDTH, bool)
        is_verb[: len(self.tagset)] = [upos in ("VERB", "AUX") for upos, _ in self.tagset]
        tags = predict(self.lexicon.traits(words), self.lexicon.certain, is_verb, self.weights, self.output)
        return Tagged(words, tags, self.tagset)

    @classmethod
    def load(cls, path: Path, name: str) -> "FlatTagger":
        """Return the tagger in a file, under the given name. Any other file is refused."""
        try:
            with safe_open(path, "numpy") as file:
                metadata = json.loads(file.metadata()["coelm"])
                check_version("tagger", metadata["format_version"], path)
                lexicon = Lexicon(file.get_tensor("keys"), file.get_tensor("classes"), file.get_tensor("certain"))
                tagset = [(upos, xpos) for upos, xpos in metadata["tagset"]]
                weights = cache_aligned(file.get_tensor("weights"))
                output = cache_aligned(file.get_tensor("output"))
                tagger = cls(name, tagset, lexicon, weights, output)
        except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
            if isinstance(error, StorageError):
                raise
            tagger = None
        if tagger is None or not tagger._fits_kernels():
            raise StorageError(f"{path} is not a tagger. Name a file that coelm train-tagger wrote.")
        if "checksum" in metadata and metadata["checksum"] != tagger._checksum():  # Version 1 has none.
            raise StorageError(f"{path} was changed. Restore it, or train the tagger again.")
        return tagger

    def _checksum(self) -> int:
        checksum = zlib.crc32(json.dumps(self.tagset).encode())
        for array in (self.lexicon.keys, self.lexicon.classes, self.lexicon.certain, self.weights, self.output):
            checksum = zlib.crc32(array.tobytes(), checksum)
        return checksum

    def _fits_kernels(self) -> bool:
        """Return whether the arrays have the shapes and tags that the kernels expect. The kernels check no bounds."""
        size = len(self.lexicon.keys)
        return (
            size > 0
            and self.lexicon.classes.shape == (size,)
            and self.lexicon.certain.shape == (size, 2)
            and self.weights.shape == (1 << ROW_BITS, WIDTH)
            and self.output.shape == (WIDTH + 1, WIDTH)
            and bool(self.lexicon.certain.max() < len(self.tagset) <= WIDTH)
        )
