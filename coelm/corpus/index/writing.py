"""Parses documents, and writes them as one shard of an index."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from coelm.compiled import kernel
from coelm.compiled.key_table import number_distinct
from coelm.parser.taggers import tag_corpus, tagger_version
from coelm.reading.documents import Document
from coelm.reading.indexed import as_lists
from coelm.storage import atomic
from coelm.storage.mapped_arrays import as_bytes, write_arrays
from coelm.words.characters import word_key
from coelm.words.pieces import in_pieces
from coelm.words.table import Needs, Tagged

_WORD_COLUMNS = ("types", "starts", "lengths", "heads", "relations", "features", "sentences", "documents")


def write_shard(path: Path, documents: Sequence[Document], tagger: str, retag: bool, parse: bool, digest: str) -> None:
    """Write documents that are all raw text, or all tagged sentences with the same columns, and their `digest`."""
    table = _GrowingTable()
    for batch, tagged in tag_corpus(in_pieces(documents), tagger, retag, Needs.FEATURES, parse):
        table.add(batch, tagged)
    arrays, lists = table.finish()
    with atomic(path) as draft:
        write_arrays(
            draft,
            arrays,
            lists | as_lists(documents),
            table.about | {"version": tagger_version(tagger), "digest": digest},
        )


class _GrowingTable:
    """Joins the word tables of many batches."""

    def __init__(self) -> None:
        self._types: dict[tuple[int, str, str, int, bool], int] = {}
        """The number of each type: a key, a form, a lemma, a pair of tags, and whether it is a word."""
        self._tags: dict[tuple[str, str], int] = {}
        self._relations: dict[str, int] = {}
        self._bundles = {"_": 0}
        self._columns: dict[str, list[np.ndarray]] = {name: [] for name in _WORD_COLUMNS}
        self._size = 0
        self.about: dict[str, Any] = {
            "contractions": {},
            "has_lemmas": False,
            "has_trees": False,
            "has_spellings": False,
        }

    def add(self, batch: Sequence[Document], tagged: Tagged) -> None:
        words = tagged.words
        starts, ends = words.offsets(batch)
        own = {
            "types": self._number_types(tagged),
            "starts": starts,
            "lengths": ends - starts,
            "heads": np.zeros(len(words)),
            "relations": np.zeros(len(words)),
            "features": np.zeros(len(words)),
            "sentences": self._size + words.sentences[:-1],
            "documents": self._size + words.documents[:-1][[not piece.offset for piece in batch]],
        }
        if tagged.heads is not None and tagged.relations:
            # A head is stored as the distance to it, which is small. A root has 0.
            own["heads"] = np.where(tagged.heads < 0, 0, tagged.heads - np.arange(len(words)))
            own["relations"] = _numbers(self._relations, tagged.relations.values)[tagged.relations.indices]
            self.about["has_trees"] = True
        if tagged.features:
            own["features"] = _numbers(self._bundles, tagged.features.values)[tagged.features.indices]
        for name, column in own.items():
            self._columns[name].append(column.astype(np.int32))
        self._size += len(words)
        self.about["has_lemmas"] |= tagged.lemmas is not None
        self.about["has_spellings"] |= bool(words.spellings)
        self.about["has_own_splitting"] = words.has_own_splitting
        self.about["contractions"] |= words.contractions

    def _number_types(self, tagged: Tagged) -> np.ndarray:
        spelt = tagged.words.spelt_out()
        tags = _numbers(self._tags, tagged.tagset)[tagged.tags]
        lemmas = tagged.lemmas.indices if tagged.lemmas else np.zeros(len(spelt), np.int32)
        others = np.column_stack([lemmas, tags]).astype(np.int64)
        firsts, indices = number_distinct(_exact_hashes(spelt.codes, spelt.starts, spelt.ends, others))
        types = zip(
            tagged.words.keys[firsts].tolist(),
            spelt.forms_at(firsts),
            (tagged.lemmas[word] if tagged.lemmas else "_" for word in firsts.tolist()),
            tags[firsts].tolist(),
            tagged.words.is_word[firsts].tolist(),
            strict=True,
        )
        return _numbers(self._types, types)[indices]

    def finish(self) -> tuple[dict[str, np.ndarray], dict[str, list[bytes]]]:
        """Return the shard's arrays and its lists of texts."""
        arrays = {name: np.concatenate(parts) for name, parts in self._columns.items()}
        for name in ("sentences", "documents"):
            arrays[name] = np.append(arrays[name], self._size)
        keys, forms, lemmas, tags, is_word = zip(*self._types, strict=True) if self._types else [()] * 5
        lemma_numbers: dict[str, int] = {}
        arrays |= {
            "postings": arrays["types"].argsort(kind="stable"),
            "first_postings": np.append(0, np.bincount(arrays["types"]).cumsum()),
            "type_keys": np.array(keys, np.uint64),
            "type_lemmas": _numbers(lemma_numbers, lemmas),
            "type_tags": np.array(tags, np.int32),
            "type_is_word": np.array(is_word, np.int32),
            "lemma_keys": np.array([word_key(lemma) for lemma in lemma_numbers], np.uint64),
        }
        words_so_far = np.append(0, arrays["type_is_word"][arrays["types"]].cumsum())
        arrays["sizes"] = np.diff(words_so_far[arrays["documents"]])
        self.about |= {"tagset": list(self._tags), "relations": list(self._relations), "bundles": list(self._bundles)}
        return arrays, {"forms": list(map(as_bytes, forms)), "lemmas": list(map(as_bytes, lemma_numbers))}


def _numbers(numbers: dict[Any, int], values: Any) -> np.ndarray:
    """Return the number of each value, and give the next numbers to new ones."""
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)


@kernel
def _exact_hashes(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return a hash of each word's characters, in which case counts, together with its row of `others`."""
    hashes = np.empty(len(starts), np.uint64)
    for word in range(len(starts)):
        key = np.uint64(1)
        for place in range(starts[word] - others.shape[1], ends[word]):
            value = codes[place] if place >= starts[word] else others[word, starts[word] - place - 1]
            key = ((key ^ (key >> np.uint64(29))) + np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[word] = key
    return hashes
