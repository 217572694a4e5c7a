"""Reads word tables out of one shard of an index."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coelm.reading.documents import Document
from coelm.reading.indexed import documents_at
from coelm.storage.mapped_arrays import MappedArrays
from coelm.words.characters import code_points, fold
from coelm.words.segmenter import join_texts
from coelm.words.table import Column, Needs, Tagged, Words

BATCH_WORDS = 100_000


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the numbers from each start up to its end, as one array."""
    starts = starts.astype(np.int64)
    lengths = ends.astype(np.int64) - starts
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())


def part_of(bounds: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Return the sentence or the document that each word is in. `bounds` has the first word of each."""
    return bounds.searchsorted(words.astype(bounds.dtype), "right") - 1


def sentence_table(shard: MappedArrays, sentences: np.ndarray, needs: Needs) -> tuple[np.ndarray, Tagged]:
    """Return the places in the shard of the words of some sentences, and their table. Its text is only their forms."""
    firsts, ends = shard["sentences"][sentences], shard["sentences"][sentences + 1]
    places = ranges(firsts, ends)
    bounds = np.append(0, (ends - firsts).cumsum(dtype=np.int64))
    return places, _table(shard, places, _spelt_words(shard, places, bounds, np.array([0, len(places)])), needs)


def document_tables(shard: MappedArrays, needs: Needs) -> Iterator[tuple[list[Document], Tagged]]:
    """Yield batches of all the shard's documents, with the tables that a tagger would give for them."""
    first_words = shard["documents"].astype(np.int64)
    cuts = np.flatnonzero(np.diff(first_words[:-1] // BATCH_WORDS)) + 1
    for first, end in pairwise([0, *cuts.tolist(), len(first_words) - 1]):
        batch = documents_at(shard, np.arange(first, end))
        places = np.arange(first_words[first], first_words[end])
        documents = first_words[first : end + 1] - first_words[first]
        sentences = shard["sentences"].astype(np.int64) - first_words[first]
        sentences = sentences[(sentences >= 0) & (sentences <= len(places))]
        if batch[0].words:
            words = Words.from_given_words([sentence.words for sentence in batch])
        else:
            words = _spelt_words(shard, places, sentences, documents)
            forms = words.forms() if shard.about["has_own_splitting"] else []
            text, origins = join_texts([document.text for document in batch])
            starts = shard["starts"][places] + np.repeat(origins[: len(batch)], np.diff(documents))
            ends = starts + shard["lengths"][places]
            words = replace(words, text=text, codes=code_points(text), starts=starts, ends=ends, origins=origins)
            in_text = words.forms() if forms else []
            spellings = {word: form for word, form in enumerate(forms) if form != in_text[word]}
            words = replace(words, spellings=spellings)
        yield batch, _table(shard, places, words, needs)


def lemma_counts(shard: MappedArrays, documents: np.ndarray | None) -> Counter[tuple[str, str]]:
    """Return how often each folded lemma has each UPOS tag, in the documents that a mask picks, or in all."""
    if documents is None:
        counts = np.diff(shard["first_postings"])
    else:
        counts = np.bincount(shard["types"][np.repeat(documents, np.diff(shard["documents"]))])
    types = np.flatnonzero(counts)
    lemmas = list(map(fold, shard.texts("lemmas", np.arange(len(shard["lemma_keys"])))))
    tagset = shard.about["tagset"]
    totals = Counter[tuple[str, str]]()
    columns = (shard["type_lemmas"][types], shard["type_tags"][types], counts[types])
    for lemma, tag, count in zip(*(column.tolist() for column in columns), strict=True):
        totals[lemmas[lemma], tagset[tag][0]] += count
    return totals


def _spelt_words(shard: MappedArrays, places: np.ndarray, sentences: np.ndarray, documents: np.ndarray) -> Words:
    """Return some words in a text that has a space after each."""
    types = shard["types"][places]
    distinct, indices = _renumbered(types)
    forms = shard.texts("forms", distinct)
    lengths = np.array([len(form) for form in forms], np.int64)[indices]
    ends = (lengths + 1).cumsum() - 1
    text = " ".join(np.array(forms, object)[indices].tolist())
    keys = shard["type_keys"][types].astype(np.uint64)
    return Words(text, code_points(text), ends - lengths, ends, keys, sentences, documents, np.zeros(1, np.int64))


def _table(shard: MappedArrays, places: np.ndarray, words: Words, needs: Needs) -> Tagged:
    about = shard.about
    contractions = {token: tuple(parts) for token, parts in about["contractions"].items()}
    words = replace(words, has_own_splitting=about["has_own_splitting"], contractions=contractions)
    types = shard["types"][places]
    tagset = [(upos, xpos) for upos, xpos in about["tagset"]]
    plain = Tagged(words, shard["type_plain_tags"][types].astype(np.int32), tagset)
    if not needs:
        return plain
    table = Tagged(words, shard["type_tags"][types].astype(np.int32), tagset, tag_plainly=lambda: plain)
    if about["has_lemmas"]:
        distinct, indices = _renumbered(shard["type_lemmas"][types])
        table = replace(table, lemmas=Column(indices, shard.texts("lemmas", distinct)))
    if about["has_trees"] and needs == Needs.TREES:
        distances = shard["heads"][places]
        heads = np.where(distances == 0, -1, np.arange(len(places)) + distances).astype(np.int32)
        table = replace(
            table, heads=heads, relations=Column(shard["relations"][places].astype(np.int32), about["relations"])
        )
    return table


def _renumbered(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct numbers, and the index among those of each number. It is `np.unique` without the sorting."""
    is_present = np.zeros(int(numbers.max(initial=0)) + 1, bool)
    is_present[numbers] = True
    return np.flatnonzero(is_present), (is_present.cumsum(dtype=np.int32) - 1)[numbers]
