"""From a domain's candidates to its inventory: the prunings, then annealing."""

import math
from dataclasses import replace

import numpy as np

from coelm.induction import pruning
from coelm.induction.annealing import Curves, anneal
from coelm.induction.cues import measure_cues
from coelm.induction.estimator import Estimator
from coelm.induction.layers import members_of, sort_into_layers
from coelm.induction.slots import SlotText, Vocabulary
from coelm.settings import InductionSettings


class CandidatePool:
    """Prunes on counts from the `whole` domain, since those of one part are too few in a small corpus."""

    def __init__(
        self,
        candidates: np.ndarray,
        whole: SlotText,
        vocabulary: Vocabulary,
        estimator: Estimator,
        settings: InductionSettings,
    ) -> None:
        cues = measure_cues(candidates, whole, vocabulary)
        layers = sort_into_layers(candidates, cues, whole, vocabulary, settings)
        units = np.any([layer.members for layer in layers.values()], axis=0)
        wide = units.copy()
        # Only a longer set phrase replaces a set phrase: "as well as" stays though a noun mostly precedes it.
        for rivals in (units, members_of(layers, "phrase")):
            wide[rivals] = pruning.horizontally(candidates[rivals], cues.counts[rivals], settings.horizontal)
        kept = wide & pruning.vertically(candidates, cues.counts, whole, settings.vertical)

        stages = {"whole": units, "after_horizontal": wide, "after_vertical": kept}
        self.funnel = {"candidates": len(candidates)} | {name: int(left.sum()) for name, left in stages.items()}
        self.settings, self.rows = settings, candidates[kept]
        self.salience = (cues.cohesion * np.log(cues.counts))[kept]
        self.layers = {name: replace(layer, members=layer.members[kept]) for name, layer in layers.items()}
        self.plain = members_of(self.layers, "plain")
        self.vectors = estimator.represent(self.rows)

    def choose(self, text: SlotText, markup: float, seed: int) -> tuple[np.ndarray, dict[str, Curves]]:
        """Which of `rows` are worth their price in this text, and each layer's curves."""
        # Growing with the root of the text, the price lets a larger corpus keep more constructions, and rarer.
        price = markup * self.settings.price * math.sqrt(len(text)) / 1000
        chosen, curves = np.zeros(len(self.rows), bool), {}
        for name, layer in self.layers.items():
            settings = replace(
                self.settings, price=price * layer.price, overlap_weight=self.settings.overlap_weight * layer.overlap
            )
            rows, vectors, given = (
                self.rows[layer.members],
                self.vectors[layer.members],
                self.rows[chosen & layer.fills_gaps],
            )
            chosen[layer.members], curves[name] = anneal(
                rows, vectors, given, text, settings, np.random.default_rng(seed)
            )
        return chosen, curves
