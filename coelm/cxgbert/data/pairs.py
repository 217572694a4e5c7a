"""`coelm cxgbert pairs`: sentences that share a construction, and as many that don't (§4.2)."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from coelm.cxgbert.data.bands import FOR_PAIRS, Band, fill_bands
from coelm.cxgbert.data.overlap import overlap_baseline, tf_idf
from coelm.cxgbert.data.pair_files import SPLITS, Pair, Splits, write_band
from coelm.cxgbert.data.sentences import Sentences
from coelm.errors import CorpusError
from coelm.grammar.inventory import Inventory
from coelm.progress import bar, log
from coelm.settings import PairSettings
from coelm.storage import atomic, write_manifest

_SHARES: tuple[str, ...] = ("train", "train", "dev", "test")
_POOLS = (20_000, 200_000)
"""Sentences that a matched negative is chosen among. The larger pool is tried if the smaller leaves words a clue."""
_TRIES, _CLOSE, _BEATEN = 12, 1.0, 0.55


def write_pairs(
    folder: Path, sentences: Sentences, inventory: Inventory, bands: Sequence[Band], settings: PairSettings
) -> dict[str, Any]:
    """Returns the manifest."""
    sentences = sentences.without_repeats()
    fewest = 2 * len(_SHARES) if settings.split_by == "construction" else 2
    filled = fill_bands(bands, FOR_PAIRS, sentences.frequencies, fewest, least_frequency=2 * len(_SHARES))
    vectors = tf_idf(sentences.texts) if settings.negatives == "matched" else None
    manifest: dict[str, Any] = {"job": {"inventory": inventory.fingerprint, **asdict(settings)}}
    with atomic(folder) as draft:
        for band, own in filled.items():
            for pool in _POOLS:
                splits = _Drawing(sentences, vectors, pool, settings.seed).band(
                    own, settings.split_by == "construction"
                )
                if (baseline := overlap_baseline(splits)) < _BEATEN or vectors is None:
                    break
            else:
                log.warning(f"In the band {band}, shared words still score {baseline:.1%}. More text would lower that.")
            write_band(draft / str(band), splits)
            used = len({pair.first_id.partition(".")[0] for pairs in splits.values() for pair in pairs})
            sizes = {name: len(pairs) for name, pairs in splits.items()}
            manifest.setdefault("bands", {})[str(band)] = {"constructions": used, **sizes, "tf_idf": baseline}
        (draft / "constructions.txt").write_text("\n".join([*inventory.patterns, ""]), encoding="utf-8")
        write_manifest(draft, "pairs", **manifest)
    return manifest


class _Drawing:
    """One band's pairs. Each positive has a negative with the same first sentence, and no pair is drawn twice."""

    def __init__(self, sentences: Sentences, vectors: Any, pool: int, seed: int) -> None:
        self.sentences, self.vectors, self.pool_size, self.rng = sentences, vectors, pool, np.random.default_rng(seed)
        self.partners: dict[int, list[int]] = {}

    def band(self, constructions: np.ndarray, by_construction: bool) -> Splits:
        groups = [(constructions, _SHARES)]
        if by_construction:
            places = np.resize(_SHARES, len(constructions))[self.rng.permutation(len(constructions))]
            groups = [(constructions[places == name], (name,) * len(_SHARES)) for name in SPLITS]
        splits: dict[str, list[Pair]] = {name: [] for name in SPLITS}
        for own, names in groups:
            self._fill_pool(own)
            for construction in bar("pairing", own.tolist(), unit=" constructions"):
                for name, both in zip(names, self._pairs(construction), strict=False):
                    splits[name] += both
        if not all(splits.values()):
            raise CorpusError(
                "A band has too few constructions that differ in their sentences. Name wider --bands, or more text."
            )
        return {name: [pairs[n] for n in self.rng.permutation(len(pairs))] for name, pairs in splits.items()}

    def _fill_pool(self, constructions: np.ndarray) -> None:
        """Evenly from the constructions, as positives are, so that a second sentence alone gives nothing away."""
        members = self.sentences.members
        self.owners = self.rng.choice(constructions, min(self.pool_size, 4 * members[constructions].nnz))
        self.places = self.rng.integers(self.sentences.frequencies[self.owners])
        self.pool = members.indices[members.indptr[self.owners] + self.places]
        if self.vectors is not None:
            self.by_word = self.vectors[self.pool].T.tocsr()
            self.lengths = np.diff(self.vectors.indptr)[self.pool]

    def _pairs(self, construction: int) -> list[tuple[Pair, Pair]]:
        """Four positives with their negatives: the first that match closely, or else the closest."""
        own, texts = self.sentences.holding(construction), self.sentences.texts
        inside, found = np.isin(self.pool, own), []
        couples = self.rng.permutation(len(own))[: len(own) // 2 * 2].reshape(-1, 2)
        for a, b in islice(((a, b) for a, b in couples if own[b] not in self.partners.get(own[a], ())), _TRIES):
            barred = inside | np.isin(self.pool, self.partners.get(own[a], []))
            distances = np.where(barred, np.inf, self._distances(own[a], own[b]))
            if distances[best := distances.argmin()] < np.inf:
                found.append((max(distances[best], _CLOSE), a, b, best))
            if sum(distance == _CLOSE for distance, *_ in found) == len(_SHARES):
                break
        if len(found) < len(_SHARES):
            return []
        pairs = []
        for _, a, b, other in sorted(found, key=lambda item: item[0])[: len(_SHARES)]:
            first, name = own[a], f"{construction}.{a}"
            for second in (own[b], self.pool[other]):
                self.partners.setdefault(first, []).append(second)
                self.partners.setdefault(second, []).append(first)
            positive = Pair(1, name, f"{construction}.{b}", texts[first], texts[own[b]])
            negative = Pair(
                0, name, f"{self.owners[other]}.{self.places[other]}", texts[first], texts[self.pool[other]]
            )
            pairs.append((positive, negative))
        return [pairs[n] for n in self.rng.permutation(len(pairs))]

    def _distances(self, first: int, second: int) -> np.ndarray:
        """How unlike `second` each of the pool is, as a partner: in shared words, their cosine, and length."""
        if self.vectors is None:
            return self.rng.random(len(self.pool))
        (words, weights), (others, their_weights) = (self._row(sentence) for sentence in (first, second))
        shared, here, there = np.intersect1d(words, others, return_indices=True)
        rows = self.by_word[words]
        return (
            abs(np.bincount(rows.indices, minlength=len(self.pool)) - len(shared))
            + 50 * abs(weights @ rows - weights[here] @ their_weights[there])
            + 0.05 * abs(self.lengths - len(others))
        )

    def _row(self, sentence: int) -> tuple[np.ndarray, np.ndarray]:
        own = slice(*self.vectors.indptr[sentence : sentence + 2])
        return self.vectors.indices[own], self.vectors.data[own]
