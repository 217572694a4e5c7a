"""Draws the sentence pairs of `coelm cxgbert pairs` (CxGBERT, §4.2).

In a positive pair, both sentences hold one construction. Each positive has a negative with the same first sentence, and
a second sentence that lacks the construction. That one is picked at random, or else it is "matched": picked to overlap
with the first sentence as much as the positive's second sentence does.
"""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coelm.cxgbert.data.bands import PAIR_BANDS, Band, fill_bands
from coelm.cxgbert.data.overlap import overlap_baseline, tf_idf
from coelm.cxgbert.data.pair_files import SPLITS, Pair, Splits, write_band
from coelm.cxgbert.data.sentences import Sentences
from coelm.errors import CorpusError
from coelm.inventory.inventory import Inventory
from coelm.progress import log, progress_bar
from coelm.settings import PairSettings
from coelm.storage import checksums, new_folder, write_manifest

_SPLIT_SHARES: tuple[str, ...] = ("train", "train", "dev", "test")
"""Where a construction's four positives go. In a split by construction, the constructions are dealt out like this."""

_POSITIVES_PER_CONSTRUCTION = len(_SPLIT_SHARES)

_POSITIVES_TRIED = 12
"""The most positives of one construction for which a negative is looked for."""

_POOL_SIZES = (20_000, 200_000)
"""How many sentences a negative is picked among. The larger pool is tried if matching fails in the smaller one."""

_POOL_DRAWS_PER_OCCURRENCE = 4
"""A small band's pool is cut to this many draws for each time that a sentence holds one of its constructions."""

_BASELINE_LIMIT = 0.55
"""Matching has failed if the word-overlap baseline still reaches this accuracy."""

# A negative's distance from its positive is counted in shared words. These weights add the other two differences.
_COSINE_WEIGHT = 50
_LENGTH_WEIGHT = 0.05

_CLOSE_ENOUGH = 1.0
"""All negatives within this distance of their positives count as equally good."""


def write_pairs(
    folder: Path, sentences: Sentences, inventory: Inventory, bands: Sequence[Band], settings: PairSettings
) -> dict[str, Any]:
    """Draw the pairs of each band, write them to the folder, and return its manifest."""
    sentences = sentences.without_repeats()
    # A negative comes from another construction, so every split needs at least two constructions.
    min_constructions = 2 * len(_SPLIT_SHARES) if settings.split_by == "construction" else 2
    min_frequency = 2 * _POSITIVES_PER_CONSTRUCTION
    filled = fill_bands(bands, PAIR_BANDS, sentences.frequencies, min_constructions, min_frequency)
    vectors = tf_idf(sentences.texts) if settings.negatives == "matched" else None

    manifest: dict[str, Any] = {"job": {"inventory": inventory.fingerprint, **asdict(settings)}, "bands": {}}
    with new_folder(folder) as draft:
        for band, constructions in filled.items():
            splits, baseline = _draw_band(band, constructions, sentences, vectors, settings)
            write_band(draft / str(band), splits)
            used = {pair.first_id.partition(".")[0] for pairs in splits.values() for pair in pairs}
            sizes = {name: len(pairs) for name, pairs in splits.items()}
            manifest["bands"][str(band)] = {"constructions": len(used), **sizes, "tf_idf": baseline}
        (draft / "constructions.txt").write_text("\n".join([*inventory.labels, ""]), encoding="utf-8")
        write_manifest(draft, "pairs", **manifest, checksums=checksums(draft, "*/*.tsv", "*.txt"))
    return manifest


def _draw_band(
    band: Band, constructions: np.ndarray, sentences: Sentences, vectors: Any, settings: PairSettings
) -> tuple[Splits, float]:
    """Return a band's pairs, and the accuracy of the word-overlap baseline on them.

    `vectors` are the sentences' TF-IDF vectors for matched negatives, or None for random ones.
    """
    for pool_size in _POOL_SIZES:
        sampler = _PairSampler(sentences, vectors, pool_size, settings.seed)
        splits = sampler.draw_splits(constructions, by_construction=settings.split_by == "construction")
        baseline = overlap_baseline(splits)
        if vectors is None or baseline < _BASELINE_LIMIT:
            return splits, baseline
    log.warning(f"In the band {band}, shared words still score {baseline:.1%}. More text would lower that.")
    return splits, baseline


class _Candidate(NamedTuple):
    """A positive pair that may be kept, with the best negative for it."""

    distance: float
    """How unlike the positive the negative is. It is never below `_CLOSE_ENOUGH`."""
    first: int
    """The index of the first sentence among the construction's sentences."""
    second: int
    """The index of the positive's second sentence among the construction's sentences."""
    negative: int
    """The index of the negative's second sentence in the pool."""


class _NegativePool:
    """A sample of sentences, among which the second sentence of each negative is picked.

    Like the positives, the sample comes evenly from the constructions, so a second sentence alone gives nothing away.
    """

    def __init__(
        self, sentences: Sentences, constructions: np.ndarray, vectors: Any, max_size: int, rng: np.random.Generator
    ) -> None:
        occurrences = sentences.occurrences
        size = min(max_size, _POOL_DRAWS_PER_OCCURRENCE * occurrences[constructions].nnz)
        self.constructions = rng.choice(constructions, size)
        """The construction that each sentence of the pool was drawn for."""
        self.indices = rng.integers(sentences.frequencies[self.constructions])
        """Each sentence's index among the sentences of that construction."""
        self.sentences = occurrences.indices[occurrences.indptr[self.constructions] + self.indices]
        """Each sentence's id."""

        self._vectors = vectors
        if vectors is not None:
            self._weights_by_word = vectors[self.sentences].T.tocsr()
            self._lengths = np.diff(vectors.indptr)[self.sentences]

    def distances(self, first: int, second: int) -> np.ndarray:
        """Return, for each sentence of the pool, how unlike the sentence `second` it is as a partner of `first`.

        Three things are compared: the number of words shared with `first`, the TF-IDF cosine with `first`, and the
        length in distinct words. The pool must have been given vectors.
        """
        first_words, first_weights = self._words_and_weights(first)
        second_words, second_weights = self._words_and_weights(second)
        shared, in_first, in_second = np.intersect1d(first_words, second_words, return_indices=True)
        cosine = first_weights[in_first] @ second_weights[in_second]

        pool_weights = self._weights_by_word[first_words]  # The shape is (words of `first`, pool).
        pool_shared = np.bincount(pool_weights.indices, minlength=len(self.sentences))
        pool_cosines = first_weights @ pool_weights
        return (
            abs(pool_shared - len(shared))
            + _COSINE_WEIGHT * abs(pool_cosines - cosine)
            + _LENGTH_WEIGHT * abs(self._lengths - len(second_words))
        )

    def _words_and_weights(self, sentence: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids of a sentence's distinct words, and their TF-IDF weights."""
        start, end = self._vectors.indptr[sentence : sentence + 2]
        return self._vectors.indices[start:end], self._vectors.data[start:end]


class _PairSampler:
    """Draws one band's pairs, and never the same pair twice. Without TF-IDF `vectors`, negatives are random."""

    def __init__(self, sentences: Sentences, vectors: Any, pool_size: int, seed: int) -> None:
        self.sentences = sentences
        self.vectors = vectors
        self.pool_size = pool_size
        self.rng = np.random.default_rng(seed)
        self.partners: dict[int, list[int]] = {}
        """For a sentence's id, the ids of the sentences that it has been paired with so far."""

    def draw_splits(self, constructions: np.ndarray, by_construction: bool) -> Splits:
        """Return the shuffled pairs of each split. With `by_construction`, the splits share no construction."""
        # Each group of constructions has a pool of its own, and names the split for each of the four positives.
        groups = [(constructions, _SPLIT_SHARES)]
        if by_construction:
            split_of = np.resize(_SPLIT_SHARES, len(constructions))[self.rng.permutation(len(constructions))]
            groups = [(constructions[split_of == name], (name,) * _POSITIVES_PER_CONSTRUCTION) for name in SPLITS]

        splits: dict[str, list[Pair]] = {name: [] for name in SPLITS}
        for group, destinations in groups:
            pool = _NegativePool(self.sentences, group, self.vectors, self.pool_size, self.rng)
            for construction in progress_bar("pairing", group.tolist(), unit=" constructions"):
                drawn = self._draw_pairs(construction, pool)
                for name, (positive, negative) in zip(destinations, drawn, strict=False):
                    splits[name] += [positive, negative]
        if not all(splits.values()):
            raise CorpusError(
                "A band has too few constructions that differ in their sentences. Name wider --bands, or more text."
            )
        return {name: self._shuffled(pairs) for name, pairs in splits.items()}

    def _draw_pairs(self, construction: int, pool: _NegativePool) -> list[tuple[Pair, Pair]]:
        """Return the construction's four (positive, negative) with the closest negatives, or none if it has fewer."""
        ids = self.sentences.holding(construction)
        candidates = self._find_candidates(ids, pool)
        if len(candidates) < _POSITIVES_PER_CONSTRUCTION:
            return []
        candidates.sort(key=lambda candidate: candidate.distance)

        texts = self.sentences.texts
        pairs = []
        for candidate in candidates[:_POSITIVES_PER_CONSTRUCTION]:
            first = ids[candidate.first]
            second = ids[candidate.second]
            other = pool.sentences[candidate.negative]
            for partner in (second, other):
                self.partners.setdefault(first, []).append(partner)
                self.partners.setdefault(partner, []).append(first)

            first_id = f"{construction}.{candidate.first}"
            second_id = f"{construction}.{candidate.second}"
            other_id = f"{pool.constructions[candidate.negative]}.{pool.indices[candidate.negative]}"
            positive = Pair(1, first_id, second_id, texts[first], texts[second])
            negative = Pair(0, first_id, other_id, texts[first], texts[other])
            pairs.append((positive, negative))
        return self._shuffled(pairs)

    def _find_candidates(self, ids: np.ndarray, pool: _NegativePool) -> list[_Candidate]:
        """Pair up one construction's sentences `ids` at random, and return those pairs with their best negatives.

        The search stops when four negatives are close enough, or after `_POSITIVES_TRIED` pairs.
        """
        holds_construction = np.isin(pool.sentences, ids)
        even_length = len(ids) // 2 * 2
        positives = self.rng.permutation(len(ids))[:even_length].reshape(-1, 2)
        unused = ((first, second) for first, second in positives if ids[second] not in self._partners_of(ids[first]))

        candidates = []
        for first, second in islice(unused, _POSITIVES_TRIED):
            if self.vectors is None:
                distances = self.rng.random(len(pool.sentences))  # These are below 1, so all are close enough.
            else:
                distances = pool.distances(ids[first], ids[second])
            already_paired = np.isin(pool.sentences, self._partners_of(ids[first]))
            distances = np.where(holds_construction | already_paired, np.inf, distances)
            nearest = int(distances.argmin())
            if distances[nearest] < np.inf:
                candidates.append(_Candidate(max(distances[nearest], _CLOSE_ENOUGH), first, second, nearest))
            if sum(candidate.distance == _CLOSE_ENOUGH for candidate in candidates) == _POSITIVES_PER_CONSTRUCTION:
                break
        return candidates

    def _partners_of(self, sentence: int) -> list[int]:
        return self.partners.get(sentence, [])

    def _shuffled(self, items: list[Any]) -> list[Any]:
        return [items[index] for index in self.rng.permutation(len(items))]
