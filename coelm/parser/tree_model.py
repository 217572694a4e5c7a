"""A model that gives tags, lemmas and dependency trees: the built-in English one, or one from `coelm train-tagger`."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from coelm.compiled.key_table import KeyTable, number_distinct
from coelm.errors import StorageError
from coelm.parser.lemmatizer import Lemmatizer
from coelm.parser.model_files import TREE_MODEL_KEY
from coelm.parser.network import CONTEXTS, Network, cache_aligned
from coelm.parser.splitter import Splitter
from coelm.parser.splitter_kernel import CHOICE_COUNT
from coelm.parser.tree_kernel import ACTION_COUNT, CLASS, RANK, exact_keys, parse_words, spelling_traits, tag_words
from coelm.storage import FORMAT_VERSIONS, atomic, check_version
from coelm.words.characters import FOLDED, KINDS, word_key
from coelm.words.segmenter import segment
from coelm.words.table import Column, Needs, Tagged, Words

_NO_ANSWERS = np.zeros(0, np.int32)
_MOST_REMEMBERED_LEMMAS = 300_000


@dataclass(frozen=True)
class Vocabulary:
    """The words that a model knows, from the commonest on. Index 0 stands for all other words."""

    keys: np.ndarray
    classes: np.ndarray
    """For each word, a number that is the same for words that take the same tags."""

    @cached_property
    def ranks(self) -> KeyTable:
        return KeyTable.of(self.keys[1:], np.arange(1, len(self.keys)))

    @cached_property
    def _key_set(self) -> frozenset[int]:
        return frozenset(self.keys.tolist())

    def has(self, word: str) -> bool:
        """Return whether the word is known."""
        return word_key(word) in self._key_set

    def traits(self, words: Words) -> np.ndarray:
        """Return the table that the tagger and the parser read. `tree_kernel.py` lists its columns."""
        spelt = words.spelt_out()
        traits = spelling_traits(spelt.codes, KINDS, FOLDED, spelt.starts, spelt.ends)
        traits[:, RANK] = self.ranks(words.keys)
        traits[:, CLASS] = self.classes[traits[:, RANK]]
        return traits


@dataclass(frozen=True)
class TreeModel:
    """A `Tagger` that also lemmatizes and parses, if its treebank had lemmas and trees."""

    name: str
    vocabulary: Vocabulary
    tagset: Sequence[tuple[str, str]]
    tagger: Network
    relations: Sequence[str]
    """The relations that the parser gives, of which the first is "root"."""
    parser: Network | None
    lemmatizer: Lemmatizer | None
    splitter: Splitter | None
    """Without one, text is split by the rules for English."""
    _remembered_lemmas: dict[int, str] = field(default_factory=dict, repr=False)

    @property
    def xpos(self) -> frozenset[str]:
        return frozenset(xpos for _, xpos in self.tagset) - {"_"}

    @cached_property
    def is_verb(self) -> np.ndarray:
        """For each tag, whether it is that of a verb or an auxiliary."""
        return np.array([upos in ("VERB", "AUX") for upos, _ in self.tagset])

    def split(self, texts: Sequence[str]) -> Words:
        return self.splitter.split(texts) if self.splitter else segment(texts)

    def parse(self, words: Words, needs: Needs) -> Tagged:
        traits = self.vocabulary.traits(words)
        bounds = sentence_bounds(words)
        tagger = self.tagger
        tags = tag_words(traits, bounds, self.is_verb, *tagger.layers, _NO_ANSWERS, tagger.squares, 0.0, 0.0)
        lemmas = self._lemmas(words, tags) if needs >= Needs.LEMMAS else None
        if needs < Needs.TREES or self.parser is None:
            return Tagged(words, tags, self.tagset, lemmas)
        no_learning: tuple[Any, ...] = (_NO_ANSWERS, _NO_ANSWERS, self.parser.squares, 0.0, 0.0, 0.0)
        heads, relations = parse_words(traits, tags, bounds, self.is_verb, *self.parser.layers, *no_learning)
        return Tagged(words, tags, self.tagset, lemmas, heads, Column(relations, self.relations))

    def _lemmas(self, words: Words, tags: np.ndarray) -> Column | None:
        """Return the words' lemmas. Each distinct word is looked at once, and remembered for later batches."""
        if self.lemmatizer is None:
            return None
        spelt = words.spelt_out()
        kinds = exact_keys(spelt.codes, spelt.starts, spelt.ends, tags)
        firsts, indices = number_distinct(kinds)
        distinct = kinds[firsts]
        remembered = self._remembered_lemmas
        if len(remembered) > _MOST_REMEMBERED_LEMMAS:
            remembered.clear()
        lemmas = [remembered.get(kind, "") for kind in distinct.tolist()]
        new = np.array([number for number, lemma in enumerate(lemmas) if not lemma], np.int64)
        for number, form, tag in zip(
            new.tolist(), words.forms_at(firsts[new]), tags[firsts[new]].tolist(), strict=True
        ):
            lemma = self.lemmatizer.lemma(form, tag, self.tagset[tag][0], self.vocabulary.has)
            lemmas[number] = remembered[int(distinct[number])] = lemma
        return Column(indices, lemmas)

    def save(self, path: Path, teacher: str) -> None:
        """Write the model as a safetensors file. `teacher` records what it learnt from."""
        lists: dict[str, Any] = {"tagset": self.tagset, "relations": self.relations}
        if self.lemmatizer:
            lists["lemmatizer"] = [self.lemmatizer.exceptions, self.lemmatizer.rules, sorted(self.lemmatizer.lemmas)]
        if self.splitter:
            lists["splitter"] = [self.splitter.splits_runs, self.splitter.joins_over_spaces, self.splitter.contractions]
        arrays = {"keys": self.vocabulary.keys, "classes": self.vocabulary.classes}
        arrays["lists"] = np.frombuffer(json.dumps(lists, ensure_ascii=False, separators=(",", ":")).encode(), np.uint8)
        networks = {"tagger": self.tagger, "parser": self.parser, "splitter": self.splitter and self.splitter.network}
        for name, network in networks.items():
            if isinstance(network, Network):
                arrays |= {f"{name}.{part}": getattr(network, part) for part in ("table", "weights", "allowed")}
        metadata = {"format_version": FORMAT_VERSIONS["tagger"], "teacher": teacher, "checksum": _checksum(arrays)}
        with atomic(path) as draft:
            save_file(arrays, draft, {TREE_MODEL_KEY: json.dumps(metadata)})
            draft.chmod(0o644)

    @classmethod
    def load(cls, path: Path, name: str) -> "TreeModel":
        """Return the model that `save` wrote to `path`, under the given name."""
        with safe_open(path, "numpy") as file:
            written = file.metadata()[TREE_MODEL_KEY]
            arrays = file.get_tensors()
        try:
            metadata = json.loads(written)
            check_version("tagger", metadata["format_version"], path)
            model = cls._from_arrays(name, arrays) if metadata["checksum"] == _checksum(arrays) else None
        except (KeyError, TypeError, json.JSONDecodeError):
            model = None
        if model is None or not model._fits_kernels():
            raise StorageError(f"{path} was changed. Restore it, or train the tagger again.")
        return model

    @classmethod
    def _from_arrays(cls, name: str, arrays: dict[str, np.ndarray]) -> "TreeModel":
        def network(part: str) -> Network:
            return Network(cache_aligned(arrays[f"{part}.table"]), arrays[f"{part}.weights"], arrays[f"{part}.allowed"])

        lists = json.loads(arrays["lists"].tobytes())
        lemmatizer = None
        if "lemmatizer" in lists:
            exceptions, rules, lemmas = lists["lemmatizer"]
            lemmatizer = Lemmatizer(exceptions, rules, frozenset(lemmas))
        return cls(
            name,
            Vocabulary(arrays["keys"], arrays["classes"]),
            [(upos, xpos) for upos, xpos in lists["tagset"]],
            network("tagger"),
            lists["relations"],
            network("parser") if "parser.table" in arrays else None,
            lemmatizer,
            Splitter(network("splitter"), *lists["splitter"]) if "splitter" in lists else None,
        )

    def _fits_kernels(self) -> bool:
        parser_outputs = ACTION_COUNT + 2 * len(self.relations)
        return (
            0 < len(self.tagset) < CONTEXTS
            and 0 <= self.vocabulary.classes.min() <= self.vocabulary.classes.max() < (len(self.tagset) + 1) << 10
            and self.vocabulary.keys.shape == self.vocabulary.classes.shape
            and self.tagger.has_shape(len(self.tagset))
            and (self.parser is None or (len(self.relations) > 1 and self.parser.has_shape(parser_outputs)))
            and (self.splitter is None or self.splitter.network.has_shape(CHOICE_COUNT))
        )


def sentence_bounds(words: Words) -> np.ndarray:
    """Return an array with a row for each sentence: the index of its first word, and the index after its last."""
    bounds = np.column_stack([words.sentences[:-1], words.sentences[1:]]).astype(np.int64)
    return bounds[bounds[:, 0] < bounds[:, 1]]


def _checksum(arrays: dict[str, np.ndarray]) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(np.ascontiguousarray(arrays[name]).data, checksum)
    return checksum
