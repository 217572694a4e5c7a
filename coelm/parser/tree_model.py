"""A model that gives tags, lemmas, trees and features: a built-in one, or one from `coelm train-tagger`."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from coelm.compiled.key_table import KeyTable, number_distinct
from coelm.errors import StorageError
from coelm.parser import contracted_verbs
from coelm.parser.contractions import Contractions
from coelm.parser.lemmatizer import Lemmatizer
from coelm.parser.model_files import TREE_MODEL_KEY
from coelm.parser.morphology import Morphology
from coelm.parser.network import CONTEXTS, NO_ANSWERS, Network, cache_aligned
from coelm.parser.splitter import Splitter
from coelm.parser.splitter_kernel import CHOICE_COUNT
from coelm.parser.tree_kernel import ACTION_COUNT, CLASS, RANK, exact_keys, parse_words, spelling_traits, tag_words
from coelm.storage import FORMAT_VERSIONS, atomic, check_version
from coelm.words.characters import FOLDED, KINDS, word_key
from coelm.words.segmenter import segment
from coelm.words.table import Column, Needs, Tagged, Words

_MOST_REMEMBERED_LEMMAS = 300_000


@dataclass(frozen=True)
class Vocabulary:
    """The words that a model knows, from the commonest on. Index 0 stands for all other words."""

    keys: np.ndarray
    classes: np.ndarray
    """For each word, a number that is the same for words that take the same tags."""
    stand_ins: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.uint64))
    """Rows of a rare word's key, and the rank of a common word that it is read as: "hath" is read as "has"."""

    @cached_property
    def ranks(self) -> KeyTable:
        keys, ranks = self.stand_ins.T
        return KeyTable.of(np.append(self.keys[1:], keys), np.append(np.arange(1, len(self.keys)), ranks))

    @cached_property
    def _key_set(self) -> frozenset[int]:
        return frozenset(self.keys.tolist())

    def has(self, word: str) -> bool:
        """Return whether the word is known."""
        return word_key(word) in self._key_set

    def rank(self, word: str) -> int:
        """Return a word's rank, or 0 if it is unknown."""
        return self.ranks(np.array([word_key(word)], np.uint64)).item()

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
    morphology: Morphology | None = None
    contraction_weights: Mapping[str, float] = field(default_factory=dict)
    """For English, what `contracted_verbs.full_forms` reads."""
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
        tags = tag_words(traits, bounds, self.is_verb, *tagger.layers, NO_ANSWERS, tagger.squares, 0.0, 0.0)
        table = Tagged(words, tags, self.tagset)
        contracted = self._spell_out(table, traits) if self.contraction_weights else {}
        if needs >= Needs.LEMMAS and self.lemmatizer:
            table = replace(table, lemmas=self._lemmas(self.lemmatizer, table, contracted))
        if needs < Needs.TREES or self.parser is None:
            return table
        no_learning: tuple[Any, ...] = (NO_ANSWERS, NO_ANSWERS, self.parser.squares, 0.0, 0.0, 0.0)
        heads, relations = parse_words(traits, tags, bounds, self.is_verb, *self.parser.layers, *no_learning)
        table = replace(table, heads=heads, relations=Column(relations, self.relations))
        if needs < Needs.FEATURES or self.morphology is None:
            return table
        return replace(table, features=self.morphology.features(table, traits, bounds))

    def _spell_out(self, table: Tagged, traits: np.ndarray) -> dict[int, str]:
        """Give each contracted verb the tag and the traits of the word that it stands for, and return those words."""
        contracted = contracted_verbs.full_forms(table, self.contraction_weights)
        for word, form in contracted.items():
            rank = self._ranks_of_full_forms[form]
            traits[word, [RANK, CLASS]] = rank, self.vocabulary.classes[rank]
            if self.tagset[table.tags[word]] != ("VERB", "VBZ"):  # In "there's time", it is a main verb.
                table.tags[word] = self.tagset.index(("AUX", contracted_verbs.TAGS[form]))
            if form == "had" and contracted_verbs.comes_before_participle(table, word):
                table.tags[word + 1] = self.tagset.index(("VERB", "VBN"))
        return contracted

    @cached_property
    def _ranks_of_full_forms(self) -> dict[str, int]:
        return {form: self.vocabulary.rank(form) for form in contracted_verbs.LEMMAS}

    def _lemmas(self, lemmatizer: Lemmatizer, table: Tagged, contracted: Mapping[int, str]) -> Column:
        """Return the words' lemmas. Each distinct word is looked at once, and remembered for later batches."""
        words, tags = table.words, table.tags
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
            lemma = lemmatizer.lemma(form, tag)
            lemmas[number] = remembered[int(distinct[number])] = lemma
        indices[list(contracted)] = [
            len(lemmas) + list(contracted_verbs.LEMMAS).index(form) for form in contracted.values()
        ]
        return Column(indices, [*lemmas, *contracted_verbs.LEMMAS.values()])

    def english_forms(self, lemma: str) -> set[str]:
        """Return folded texts such that each English word that can get this folded lemma holds one of them."""
        assert self.lemmatizer
        contractions = {"'s", "'d"} if lemma in contracted_verbs.LEMMAS.values() else set()
        return self.lemmatizer.english_forms(lemma) | contractions

    def save(self, path: Path, teacher: str) -> None:
        """Write the model as a safetensors file. `teacher` records what it learnt from."""
        lists: dict[str, Any] = {"tagset": self.tagset, "relations": self.relations}
        lists["contraction_weights"] = self.contraction_weights
        if self.lemmatizer:
            lists["lemmatizer"] = [self.lemmatizer.exceptions, self.lemmatizer.rules, sorted(self.lemmatizer.lemmas)]
            lists |= {"language": self.lemmatizer.language, "lemma_tagset": self.lemmatizer.tagset}
        if self.splitter:
            lists["splitter"] = [
                self.splitter.splits_runs,
                self.splitter.joins_over_spaces,
                *astuple(self.splitter.contractions),
            ]
        if self.morphology:
            lists["bundles"] = self.morphology.bundles
        arrays = {
            "keys": self.vocabulary.keys,
            "classes": self.vocabulary.classes,
            "stand_ins": self.vocabulary.stand_ins,
        }
        arrays["lists"] = np.frombuffer(json.dumps(lists, ensure_ascii=False, separators=(",", ":")).encode(), np.uint8)
        networks = {"tagger": self.tagger, "parser": self.parser, "splitter": self.splitter and self.splitter.network}
        for name, network in (networks | {"morphology": self.morphology and self.morphology.network}).items():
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
        vocabulary = Vocabulary(*(arrays[name] for name in ("keys", "classes", "stand_ins") if name in arrays))
        tagset = [(upos, xpos) for upos, xpos in lists["tagset"]]
        lemmatizer = splitter = None
        if "splitter" in lists:
            splits_runs, joins_over_spaces, *contractions = lists["splitter"]
            splitter = Splitter(network("splitter"), splits_runs, joins_over_spaces, Contractions(*contractions))
        if "lemmatizer" in lists:
            own_tags = [(upos, xpos) for upos, xpos in lists.get("lemma_tagset", tagset)]
            exceptions, rules, lemmas = lists["lemmatizer"]
            lemmatizer = Lemmatizer(
                exceptions, rules, frozenset(lemmas), own_tags, vocabulary.has, lists.get("language", "")
            )
        return cls(
            name,
            vocabulary,
            tagset,
            network("tagger"),
            lists["relations"],
            network("parser") if "parser.table" in arrays else None,
            lemmatizer,
            splitter,
            Morphology(network("morphology"), lists["bundles"]) if "bundles" in lists else None,
            lists.get("contraction_weights", {}),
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
            and (self.morphology is None or self.morphology.network.has_shape(len(self.morphology.bundles)))
            and self.vocabulary.stand_ins.shape[1:] == (2,)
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
