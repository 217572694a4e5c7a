"""From a domain's candidates to its inventory: the prunings, then annealing."""

import math
from dataclasses import dataclass

import numpy as np

from coelm.grammar.patterns import Level
from coelm.induction import pruning
from coelm.induction.annealing import Curves, anneal
from coelm.induction.cues import Cues, measure_cues
from coelm.induction.estimator import Estimator
from coelm.induction.slots import SlotText, Vocabulary, lengths_of
from coelm.settings import InductionSettings

P = dict(frame=1.0, phrase=3.0, inner=1.0, long=0.5, short=2.0, sinner=1.0, sclos=0.1, pprice=0.3, schem=0.25, fprice=4)


@dataclass(frozen=True)
class Layer:
    """Candidates that compete with one another for the text."""

    members: np.ndarray
    price: float = 1.0


class Learner:
    def __init__(
        self,
        candidates: np.ndarray,
        whole: SlotText,
        vocabulary: Vocabulary,
        estimator: Estimator,
        settings: InductionSettings,
    ) -> None:
        self.settings = settings
        cues = measure_cues(candidates, whole, vocabulary)
        layers = _layers(candidates, cues, vocabulary, settings)
        kept = np.any([layer.members for layer in layers.values()], axis=0)
        self.funnel = {"candidates": len(candidates), "whole": int(kept.sum())}
        rows, counts = candidates[kept], cues.counts[kept]
        wide = pruning.horizontally(rows, counts, settings.horizontal)
        kept[kept] = wide & pruning.vertically(candidates, cues.counts, whole, settings.vertical)[kept]
        self.funnel |= {"after_horizontal": int(wide.sum()), "after_vertical": int(kept.sum())}

        self.rows = candidates[kept]
        self.salience = (cues.cohesion * np.log(cues.counts))[kept]
        self.layers = {name: Layer(layer.members[kept], layer.price) for name, layer in layers.items()}
        self.vectors = estimator.represent(self.rows)

    def choose(self, text: SlotText, markup: float, seed: int) -> tuple[np.ndarray, dict[str, Curves]]:
        """Which of `rows` are worth their price in this text, and each layer's curves."""
        # Growing with the root of the text, the price lets a larger corpus keep more constructions, and rarer.
        price = markup * self.settings.price * math.sqrt(len(text)) / 40
        chosen, curves = np.zeros(len(self.rows), bool), {}
        for name, layer in self.layers.items():
            rows, vectors, rng = (self.rows[layer.members], self.vectors[layer.members], np.random.default_rng(seed))
            chosen[layer.members], curves[name] = anneal(rows, vectors, text, price * layer.price, self.settings, rng)
        return chosen, curves


def _layers(rows: np.ndarray, cues: Cues, vocabulary: Vocabulary, settings: InductionSettings) -> dict[str, Layer]:
    lengths = lengths_of(rows)
    fixed = (vocabulary.levels[rows] == Level.WORD) & (rows > 0)
    ends_fixed = fixed[np.arange(len(rows)), lengths - 1]
    anchored = fixed.any(axis=1)
    real = cues.significance >= settings.significance if settings.significance else np.ones(len(rows), bool)
    closed = cues.closure >= settings.closure
    frame = ends_fixed & fixed[:, 0] & (cues.cohesion >= P["frame"])
    if not settings.layers:
        return {"all": Layer(real & (closed | frame))}
    phrase = anchored & (cues.cohesion >= P["phrase"]) & (closed | ends_fixed)
    rest = real & ~phrase & closed & (anchored | (cues.closure > P["schem"]))
    return {
        "phrases": Layer(real & phrase, P["pprice"]),
        "frames": Layer(real & ~phrase & ~closed & frame, P["fprice"]),
        "long": Layer(rest & (lengths > 3) & (cues.inner_closure <= P["inner"]), P["long"]),
        "short": Layer(
            rest & (lengths == 3) & (cues.inner_closure <= P["sinner"]) & (cues.closure >= P["sclos"]), P["short"]
        ),
    }
