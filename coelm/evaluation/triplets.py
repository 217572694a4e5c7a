"""A probe that shared words can't solve: is a construct's state nearer to another of its construction, or to a foil?

The foil is a construct of another construction. It has the same length and last word as the true partner, and shares
just the same words with the anchor, in the same places.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from coelm.evaluation.clustering import last_states

_MOST_TRIPLETS = 1000
_FEWEST_TRIPLETS = 50
_TRIES_PER_CONSTRUCTION = 10
_FOILS_TO_TRY = 200


class Triplet(NamedTuple):
    anchor: str
    partner: str
    foil: str


def draw_triplets(texts: Mapping[str, set[str]], seed: int) -> list[Triplet]:
    """Return triplets, given the texts of each construction's constructs. If too few exist, none are returned."""
    rng = random.Random(seed)
    by_shape = defaultdict(list)
    for text in sorted(set().union(*texts.values())):
        by_shape[_shape(text)].append(text)

    triplets = []
    for label in sorted(texts):
        own = sorted(texts[label])
        for _ in range(min(_TRIES_PER_CONSTRUCTION, len(own) // 2)):
            anchor, partner = rng.sample(own, 2)
            if _shape(anchor)[-1] == _shape(partner)[-1]:
                continue  # The last word would outweigh all else in the state.
            alike = by_shape[_shape(partner)]
            shared = _shared_words(partner, anchor)
            for foil in rng.sample(alike, min(len(alike), _FOILS_TO_TRY)):
                if foil not in texts[label] and _shared_words(foil, anchor) == shared:
                    triplets.append(Triplet(anchor, partner, foil))
                    break
    return rng.sample(triplets, min(len(triplets), _MOST_TRIPLETS)) if len(triplets) >= _FEWEST_TRIPLETS else []


def triplet_accuracy(model: Any, tokenizer: Any, triplets: list[Triplet]) -> tuple[float, float]:
    """Return how often the anchor's last state is nearer to its partner's than to the foil's, with the error."""
    states = last_states(model, tokenizer, [text for triplet in triplets for text in triplet])
    states -= states.mean(axis=0)
    states /= np.linalg.norm(states, axis=1, keepdims=True).clip(1e-12)
    anchors, partners, foils = states[0::3], states[1::3], states[2::3]
    credits = (np.sign((anchors * (partners - foils)).sum(axis=1)) + 1) / 2
    return float(credits.mean()), float(credits.std() / math.sqrt(len(credits) - 1))


def _shape(text: str) -> tuple[int, bool, str]:
    """Return a text's number of words, whether it begins with a capital, and its last word."""
    words = text.split()
    return len(words), text[0].isupper(), words[-1].lower()


def _shared_words(text: str, anchor: str) -> list[str | None]:
    """Return the text's words that the anchor has too, with None in the place of each other one."""
    anchor_words = set(anchor.lower().split())
    return [word if word in anchor_words else None for word in text.lower().split()]
