"""The tagger that ships with the package, and others made by `coelm train-tagger`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from coelm.errors import StorageError
from coelm.key_table import KeyTable
from coelm.parsing.characters import KINDS, PLAIN
from coelm.parsing.segmenter import segment
from coelm.parsing.tagger_kernel import ROW_BITS, WIDTH, predict, word_traits
from coelm.parsing.words import Tagged, Words
from coelm.storage import FORMAT_VERSIONS, atomic, check_version


@dataclass(frozen=True)
class Lexicon:
    """The words that the tagger knows, most frequent first. Rank 0 stands for all others."""

    keys: np.ndarray
    classes: np.ndarray
    """Equal for words that take the same tags."""
    certain: np.ndarray
    """The one tag that a word takes in lower case and when capitalised, or -1."""

    @cached_property
    def _ranks(self) -> KeyTable:
        return KeyTable.of(self.keys[1:], np.arange(1, len(self.keys)))

    def traits(self, words: Words) -> np.ndarray:
        ranks = self._ranks(words.keys)
        return word_traits(words.codes, KINDS, PLAIN, words.starts, words.ends, words.sentences, ranks, self.classes)


@dataclass(frozen=True)
class BuiltinTagger:
    name: str
    tagset: Sequence[tuple[str, str]]
    lexicon: Lexicon
    weights: np.ndarray
    output: np.ndarray

    @property
    def xpos(self) -> frozenset[str]:
        return frozenset(xpos for _, xpos in self.tagset)

    def tag_texts(self, texts: Sequence[str]) -> Tagged:
        return self.tag(segment(texts))

    def tag(self, words: Words) -> Tagged:
        traits = self.lexicon.traits(words)
        tags = predict(traits, self.lexicon.certain, verbal(self.tagset), self.weights, self.output)
        return Tagged(words, tags, self.tagset)

    def save(self, path: Path, teacher: str) -> None:
        lexicon = self.lexicon
        arrays = {"keys": lexicon.keys, "classes": lexicon.classes, "certain": lexicon.certain}
        about = {"format_version": FORMAT_VERSIONS["tagger"], "tagset": self.tagset, "teacher": teacher}
        with atomic(path) as draft:
            save_file(arrays | {"weights": self.weights, "output": self.output}, draft, {"coelm": json.dumps(about)})
            draft.chmod(0o644)

    @classmethod
    def load(cls, path: Path, name: str) -> "BuiltinTagger":
        try:
            with safe_open(path, "numpy") as file:
                about = json.loads(file.metadata()["coelm"])
                check_version("tagger", about["format_version"], path)
                lexicon = Lexicon(*map(file.get_tensor, ("keys", "classes", "certain")))
                tagset = [(upos, xpos) for upos, xpos in about["tagset"]]
                tagger = cls(
                    name, tagset, lexicon, _aligned(file.get_tensor("weights")), _aligned(file.get_tensor("output"))
                )
        except (SafetensorError, OSError, KeyError, TypeError, json.JSONDecodeError):
            tagger = None
        if tagger is None or not tagger._is_whole():
            raise StorageError(f"{path} is not a tagger. Name a file that coelm train-tagger wrote.")
        return tagger

    def _is_whole(self) -> bool:
        """The kernels check no bounds."""
        lexicon, size = self.lexicon, len(self.lexicon.keys)
        shapes = (lexicon.classes.shape, lexicon.certain.shape, self.weights.shape, self.output.shape)
        expected = ((size,), (size, 2), (1 << ROW_BITS, WIDTH), (WIDTH + 1, WIDTH))
        return size > 0 and shapes == expected and bool(lexicon.certain.max() < len(self.tagset) <= WIDTH)


def verbal(tagset: Sequence[tuple[str, str]]) -> np.ndarray:
    return np.isin(np.arange(WIDTH), [i for i, (upos, _) in enumerate(tagset) if upos in ("VERB", "AUX")])


def _aligned(array: np.ndarray) -> np.ndarray:
    """A copy whose rows begin on cache lines."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = room[-room.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy
