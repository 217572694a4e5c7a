"""Probes whether a model's hidden states group constructs by their construction (CoELM, Appendix B and Figure 5)."""

import random
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from coelm.errors import CorpusError
from coelm.evaluation.scoring import encode_with_start
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits

_KINDS = ("schematic", "semi-idiomatic")
_CONSTRUCTIONS_PER_DRAW = 5
_CONSTRUCTS_PER_CONSTRUCTION = 50
_ENOUGH_WORDS = 3_000_000
"""The search for constructs stops after about this many words of the corpus."""

Draw = dict[str, list[str]]
"""A random sample to cluster. It maps each of a few patterns to the texts of some of its constructs."""


@dataclass(frozen=True)
class ClusteringResult:
    """How well the clusters that were found in one draw agree with its constructions."""

    purity: float
    """The share of the constructs that belong to the commonest construction of their cluster."""
    ari: float
    """The adjusted Rand index, which is about 0 for random clusters and 1 for perfect ones."""
    points: dict[str, list[list[float]]]
    """For each pattern, the [x, y] at which UMAP put each of its constructs."""


def draw_constructs(inventory: Inventory, found: Iterable[Hits], draws: int, seed: int) -> dict[str, list[Draw]]:
    """Return `draws` random samples of the corpus's constructs for each kind of construction, keyed by the kind.

    Within a sample, no two constructs have the same text.
    """
    return draw_from_texts(inventory, construct_texts(found), draws, seed)


def draw_from_texts(
    inventory: Inventory, texts: defaultdict[str, set[str]], draws: int, seed: int
) -> dict[str, list[Draw]]:
    """Return what `draw_constructs` does, given what `construct_texts` found."""
    rng = random.Random(seed)
    samples = {}
    for kind in _KINDS:
        samples[kind] = [_draw(inventory, kind, texts, rng) for _ in range(draws)]
    return samples


def construct_texts(found: Iterable[Hits]) -> defaultdict[str, set[str]]:
    """Return the distinct texts of each pattern's constructs, with single spaces for their white space."""
    texts = defaultdict[str, set[str]](set)
    words_read = 0
    for hits in found:
        for hit in hits:
            texts[hit.label].add(" ".join(hit.text.split()))
        words_read += len(hits.table.words)
        if words_read > _ENOUGH_WORDS:
            break
    return texts


def _draw(inventory: Inventory, kind: str, texts: defaultdict[str, set[str]], rng: random.Random) -> Draw:
    """Return one sample of constructions of this kind. `texts` holds the texts of each pattern's constructs."""
    patterns = [construction.label for construction in inventory if construction.kind == kind]
    draw: Draw = {}
    for pattern in rng.sample(patterns, len(patterns)):
        # A text that an earlier pattern of the draw also matches could otherwise be drawn for both.
        earlier_texts = [texts[earlier] for earlier in draw]
        candidates = sorted(texts[pattern].difference(*earlier_texts))
        if len(candidates) >= _CONSTRUCTS_PER_CONSTRUCTION:
            draw[pattern] = rng.sample(candidates, _CONSTRUCTS_PER_CONSTRUCTION)
        if len(draw) == _CONSTRUCTIONS_PER_DRAW:
            return draw
    raise CorpusError(
        f"The probe needs {_CONSTRUCTIONS_PER_DRAW} {kind} constructions with {_CONSTRUCTS_PER_CONSTRUCTION} "
        f"different constructs each, and this text has {len(draw)}. Name a larger corpus with --on, or a larger "
        "--inventory."
    )


@torch.inference_mode()
def last_states(model: Any, tokenizer: Any, texts: list[str]) -> np.ndarray:
    """Return the last layer's hidden state at each text's last token, as an array of shape (texts, hidden size)."""
    ids = [encode_with_start(tokenizer, text) for text in texts]
    states: dict[int, np.ndarray] = {}
    # Texts of one length share a batch, so nothing is padded.
    for length in set(map(len, ids)):
        numbers = [number for number, tokens in enumerate(ids) if len(tokens) == length]
        batch = torch.tensor([ids[number] for number in numbers], device=model.device)
        last_layer = model.base_model(input_ids=batch)[0]
        states.update(zip(numbers, last_layer[:, -1].float().cpu().numpy(), strict=True))
    return np.stack([states[number] for number in range(len(texts))])


def cluster(model: Any, tokenizer: Any, draw: Draw, seed: int) -> ClusteringResult:
    """Cluster the model's states for a draw's constructs, and return how well the clusters match the constructions.

    UMAP reduces the states to two dimensions, and HDBSCAN finds the clusters there.
    """
    from sklearn.cluster import HDBSCAN
    from umap import UMAP

    from coelm.evaluation.metrics import Clustering

    states = last_states(model, tokenizer, [text for texts in draw.values() for text in texts])
    # The states of many models all point one way, which would hide their differences from the cosine.
    centred = states - states.mean(axis=0)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        points = UMAP(metric="cosine", random_state=seed, n_jobs=1).fit_transform(centred)
    clusters = HDBSCAN(min_cluster_size=10, copy=True).fit_predict(points)

    constructions = np.arange(len(points)) // _CONSTRUCTS_PER_CONSTRUCTION
    scores = Clustering().compute(predictions=clusters, references=constructions)
    points_by_pattern = points.reshape(len(draw), -1, 2).tolist()
    return ClusteringResult(**scores, points=dict(zip(draw, points_by_pattern, strict=True)))
