"""Whether a model's states group constructs by their construction (CoELM, Appendix B and Figure 5)."""

import random
import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from coelm.errors import CorpusError
from coelm.evaluation.scoring import encode, opening
from coelm.grammar.inventory import Inventory
from coelm.parsing.taggers import TaggedCorpus

KINDS = ("schematic", "semi-idiomatic")
CONSTRUCTIONS, CONSTRUCTS = 5, 50
_ENOUGH_WORDS = 3_000_000

Draw = dict[str, list[str]]
"""Patterns, each with constructs of its own."""


@dataclass(frozen=True)
class ClusteringResult:
    purity: float
    ari: float
    points: dict[str, list[list[float]]]
    """Each pattern's constructs in the plane."""


def draw_constructs(inventory: Inventory, corpus: TaggedCorpus, draws: int, seed: int) -> dict[str, list[Draw]]:
    """The draws for each kind. Within one, no two constructs are the same words."""
    found, words, rng = defaultdict[str, set[str]](set), 0, random.Random(seed)
    for batch, tagged in corpus:
        for constructs in inventory.constructs(batch, tagged):
            for construct in constructs:
                found[construct.pattern].add(" ".join(construct.text.split()))
        if (words := words + len(tagged.words)) > _ENOUGH_WORDS:
            break

    def draw(kind: str) -> Draw:
        patterns, chosen = [c.pattern for c in inventory if c.kind == kind], Draw()
        for pattern in rng.sample(patterns, len(patterns)):
            own = sorted(found[pattern].difference(*(found[other] for other in chosen)))
            if len(own) >= CONSTRUCTS:
                chosen[pattern] = rng.sample(own, CONSTRUCTS)
            if len(chosen) == CONSTRUCTIONS:
                return chosen
        raise CorpusError(
            f"The probe needs {CONSTRUCTIONS} {kind} constructions with {CONSTRUCTS} different constructs each, and "
            f"this text has {len(chosen)}. Name a larger corpus with --on, or a larger --inventory."
        )

    return {kind: [draw(kind) for _ in range(draws)] for kind in KINDS}


@torch.inference_mode()
def last_states(model: Any, tokenizer: Any, texts: list[str]) -> np.ndarray:
    """Of each text's last token, in the last layer. Texts of one length go together, so nothing is padded."""
    ids = [[opening(tokenizer), *encode(tokenizer, text)] for text in texts]
    states: dict[int, np.ndarray] = {}
    for length in set(map(len, ids)):
        numbers = [number for number, tokens in enumerate(ids) if len(tokens) == length]
        batch = torch.tensor([ids[number] for number in numbers], device=model.device)
        states |= dict(zip(numbers, model.base_model(input_ids=batch)[0][:, -1].float().cpu().numpy(), strict=True))
    return np.stack([states[number] for number in range(len(texts))])


def cluster(model: Any, tokenizer: Any, draw: Draw, seed: int) -> ClusteringResult:
    from sklearn.cluster import HDBSCAN
    from umap import UMAP

    from coelm.evaluation.metrics import Clustering

    states = last_states(model, tokenizer, [text for texts in draw.values() for text in texts])
    # Centred, since the states of many models all point one way.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        points = UMAP(metric="cosine", random_state=seed, n_jobs=1).fit_transform(states - states.mean(axis=0))
    clusters = HDBSCAN(min_cluster_size=10, copy=True).fit_predict(points)
    scores = Clustering().compute(predictions=clusters, references=np.arange(len(points)) // CONSTRUCTS)
    return ClusteringResult(**scores, points=dict(zip(draw, points.reshape(len(draw), -1, 2).tolist(), strict=True)))
