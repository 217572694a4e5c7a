"""Prunes a domain's candidates, and chooses the domain's inventory from the rest. The paper calls this the learner."""

import math
from dataclasses import replace

import numpy as np

from coelm.induction.sequences import pruning
from coelm.induction.sequences.annealing import Curves, anneal
from coelm.induction.sequences.cues import measure_cues
from coelm.induction.sequences.estimator import Estimator
from coelm.induction.sequences.layers import members_of, sort_into_layers
from coelm.induction.sequences.slots import SlotText, Vocabulary
from coelm.settings import InductionSettings


class CandidatePool:
    """Holds the candidates that are left after pruning, and chooses among them.

    Pruning counts in `whole_text`, all of the domain, since one part of a small corpus gives counts that are too low.
    """

    def __init__(
        self,
        candidates: np.ndarray,
        whole_text: SlotText,
        vocabulary: Vocabulary,
        estimator: Estimator,
        settings: InductionSettings,
    ) -> None:
        cues = measure_cues(candidates, whole_text, vocabulary)
        layers = sort_into_layers(candidates, cues, whole_text, vocabulary, settings)
        whole_units = np.any([layer.members for layer in layers.values()], axis=0)
        # The second pass judges the phrases again among themselves, so that only a longer phrase replaces a phrase.
        # That keeps "as well as", although a noun mostly precedes it.
        after_horizontal = whole_units.copy()
        for rivals in (whole_units, members_of(layers, "phrase")):
            after_horizontal[rivals] = pruning.horizontally(
                candidates[rivals], cues.counts[rivals], settings.horizontal
            )
        kept = after_horizontal & pruning.vertically(candidates, cues.counts, whole_text, settings.vertical)

        self.settings = settings
        self.sizes_by_stage = {
            "candidates": len(candidates),
            "whole": int(whole_units.sum()),
            "after_horizontal": int(after_horizontal.sum()),
            "after_vertical": int(kept.sum()),
        }
        """How many candidates there were at first, and how many each pruning left."""
        self.rows = candidates[kept]
        """The candidates that are left. The arrays below have an entry for each."""
        self.salience = (cues.cohesion * np.log(cues.counts))[kept]
        """A score that rises with a candidate's cohesion and its frequency. An inventory is sorted by it."""
        self.layers = {name: replace(layer, members=layer.members[kept]) for name, layer in layers.items()}
        self.is_plain = members_of(self.layers, "plain")
        self.vectors = estimator.represent(self.rows)

    def choose(self, text: SlotText, price_factor: float, seed: int) -> tuple[np.ndarray, dict[str, Curves]]:
        """Return a mask of the `rows` that are worth their price in this text, and each layer's annealing curves.

        The price of the settings is multiplied by `price_factor`.
        """
        # The price grows only with the square root of the text, so a larger corpus keeps more and rarer constructions.
        price = price_factor * self.settings.price * math.sqrt(len(text)) / 1000
        chosen = np.zeros(len(self.rows), bool)
        curves = {}
        for name, layer in self.layers.items():
            settings = replace(
                self.settings,
                price=price * layer.price_factor,
                overlap_weight=self.settings.overlap_weight * layer.overlap_factor,
            )
            rows = self.rows[layer.members]
            vectors = self.vectors[layer.members]
            given_rows = self.rows[chosen] if layer.fills_gaps else self.rows[:0]
            rng = np.random.default_rng(seed)
            chosen[layer.members], curves[name] = anneal(rows, vectors, given_rows, text, settings, rng)
        return chosen, curves
