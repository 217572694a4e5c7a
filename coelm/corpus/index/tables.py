"""Reads word tables out of one shard of an index."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from coelm.corpus.tally import LemmaCounts
from coelm.reading.documents import Document
from coelm.storage.mapped_arrays import MappedArrays
from coelm.words.characters import code_points, fold
from coelm.words.layout import join_texts
from coelm.words.table import Column, Needs, Tagged, Words, ranges

BATCH_WORDS = 100_000
_FEW_NUMBERS = 5000


def part_of(bounds: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Return the sentence or the document that each word is in. `bounds` has the first word of each."""
    return bounds.searchsorted(words.astype(bounds.dtype), "right") - 1


def in_batches(parts: np.ndarray, bounds: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the numbers of some sentences or documents in runs of about `BATCH_WORDS`. `bounds` is as for `part_of`."""
    sizes = bounds[parts + 1].astype(np.int64) - bounds[parts]
    cuts = np.flatnonzero(np.diff((sizes.cumsum() - sizes) // BATCH_WORDS)) + 1
    return filter(len, np.split(parts, cuts))


def stretch_table(shard: MappedArrays, firsts: np.ndarray, ends: np.ndarray, needs: Needs) -> tuple[np.ndarray, Tagged]:
    """Return the places in the shard of the words of some stretches, and a table in which each stretch is a sentence.

    It is quick to make, since its text has only each form once, and not the documents.
    """
    places = ranges(firsts, ends)
    sentences = np.append(0, (ends - firsts).cumsum(dtype=np.int64))
    return places, _table(shard, places, _words(shard, places, sentences, np.array([0, len(places)])), needs)


def document_table(
    shard: MappedArrays, numbers: np.ndarray, batch: Sequence[Document], needs: Needs
) -> tuple[np.ndarray, Tagged]:
    """Return the places of the words of the documents with these numbers, and the table that a tagger would give."""
    firsts, ends = shard["documents"][numbers], shard["documents"][numbers + 1]
    places = ranges(firsts, ends)
    if batch[0].words:
        return places, _table(shard, places, Words.from_given_words([each.words for each in batch]), needs)

    first_sentences, end_sentences = shard["sentences"].searchsorted([firsts, ends])
    sentences = np.append(places.searchsorted(shard["sentences"][ranges(first_sentences, end_sentences)]), len(places))
    words = _words(shard, places, sentences, np.append(0, (ends - firsts).cumsum(dtype=np.int64)))
    forms = words.forms() if shard.about.get("has_spellings", shard.about["has_own_splitting"]) else []
    text, origins = join_texts([document.text for document in batch])
    starts, word_ends = np.add(words.offsets(batch), np.repeat(origins, ends - firsts))
    words = replace(words, text=text, codes=code_points(text), starts=starts, ends=word_ends, origins=origins)
    in_text = words.forms() if forms else []
    spellings = {word: form for word, form in enumerate(forms) if form != in_text[word]}
    return places, _table(shard, places, replace(words, spellings=spellings), needs)


def lemma_counts(shard: MappedArrays, is_counted: np.ndarray) -> LemmaCounts:
    """Return the counts of the lemmas in the documents that a mask picks."""
    if is_counted.all():
        sizes = np.diff(shard["first_postings"])
    else:
        sizes = np.bincount(shard["types"][np.repeat(is_counted, np.diff(shard["documents"]))])
    types = np.flatnonzero(sizes)
    if shard.about["has_lemmas"]:
        lemmas = shard.texts("lemmas", shard["type_lemmas"][types])
    else:
        lemmas = shard.texts("forms", types)
    tagset = shard.about["tagset"]
    counts: LemmaCounts = Counter()
    columns = (shard["type_tags"][types], shard["type_is_word"][types] > 0, sizes[types])
    for lemma, tag, is_word, size in zip(lemmas, *(column.tolist() for column in columns), strict=True):
        counts[fold(lemma), tagset[tag][0], is_word] += size
    return counts


def _words(shard: MappedArrays, places: np.ndarray, sentences: np.ndarray, documents: np.ndarray) -> Words:
    """Return some words in a text that has each of their forms once."""
    types = shard["types"][places]
    distinct, indices = _renumbered(types)
    forms = shard.texts("forms", distinct)
    bounds = np.cumsum([0, *map(len, forms)])
    text = "".join(forms)
    keys = shard["type_keys"][types].astype(np.uint64)
    words = Words(text, code_points(text), bounds[indices], bounds[indices + 1], keys, sentences, documents, bounds[:1])
    starts = shard["starts"][places].astype(np.int64)
    return replace(words, spans=(starts, starts + shard["lengths"][places]))


def _table(shard: MappedArrays, places: np.ndarray, words: Words, needs: Needs) -> Tagged:
    about = shard.about
    words = replace(
        words,
        has_own_splitting=about["has_own_splitting"],
        contractions={token: tuple(parts) for token, parts in about["contractions"].items()},
        are_given=len(shard["given"]) > 0,
    )
    types = shard["types"][places]
    table = Tagged(words, shard["type_tags"][types].astype(np.int32), [(upos, xpos) for upos, xpos in about["tagset"]])
    if about["has_lemmas"] and needs:
        distinct, indices = _renumbered(shard["type_lemmas"][types])
        table = replace(table, lemmas=Column(indices, shard.texts("lemmas", distinct)))
    if about["has_trees"] and needs >= Needs.TREES:
        distances = shard["heads"][places]
        heads = np.where(distances == 0, -1, np.arange(len(places)) + distances).astype(np.int32)
        relations = Column(shard["relations"][places].astype(np.int32), about["relations"])
        table = replace(table, heads=heads, relations=relations)
    if needs >= Needs.FEATURES and len(about.get("bundles", ())) > 1:
        table = replace(table, features=Column(shard["features"][places].astype(np.int32), about["bundles"]))
    return table


def _renumbered(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct numbers, and the index among those of each number. Many numbers are not sorted for that."""
    if len(numbers) < _FEW_NUMBERS:
        return np.unique(numbers, return_inverse=True)
    is_present = np.zeros(int(numbers.max()) + 1, bool)
    is_present[numbers] = True
    return np.flatnonzero(is_present), (is_present.cumsum(dtype=np.int32) - 1)[numbers]
