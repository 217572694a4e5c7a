"""Choosing among candidates by simulated annealing (CoELM, Appendices D.5 and I).

The objective is the chosen constructions' costs (Eqs. 3 and 5) less how well they describe the text (Eq. 4).
The paper sets the terms' weights by hand to balance them. Here they are scaled from the data.
"""

import numpy as np

from coelm.induction.annealing_kernel import SMOOTHING, State, Uses, sweep
from coelm.induction.objective import Contrast, complexity
from coelm.induction.slots import SlotText, lengths_of
from coelm.settings import InductionSettings

Curves = dict[str, list[float]]
"""Those of the paper's Figure 10, with a point for each sweep."""

_CONTRAST_UPDATES = 4
"""Eq. 5 ties each construction to all the others. It is held still between these estimates."""


def find_uses(rows: np.ndarray, text: SlotText) -> Uses:
    ends, found = (np.concatenate(column) for column in zip(*text.occurrences(rows), strict=True))
    order, lengths = np.argsort(found, kind="stable"), lengths_of(rows)
    starts = (ends - lengths[found])[order]
    firsts = np.append(0, np.cumsum(np.bincount(found, minlength=len(rows))))
    sizes = np.diff(text.sentences)
    return Uses(firsts, starts, np.repeat(np.arange(len(sizes)), sizes)[starts], lengths, sizes)


def initial_state(uses: Uses, given: np.ndarray, text: SlotText) -> State:
    """Nothing is chosen, and the words that the `given` rows cover count as covered once."""
    edges, lengths = np.zeros(len(text) + 1, np.int64), lengths_of(given)
    for ends, found in text.occurrences(given):
        np.add.at(edges, ends - lengths[found], 1)
        np.add.at(edges, ends, -1)
    depths = (edges.cumsum()[:-1] > 0).astype(np.int32)
    covered = np.add.reduceat(depths, text.sentences[:-1]).astype(np.int32)
    return State(np.zeros(len(uses.lengths), bool), depths, covered, np.zeros_like(covered))


def anneal(
    rows: np.ndarray,
    vectors: np.ndarray,
    given: np.ndarray,
    text: SlotText,
    settings: InductionSettings,
    rng: np.random.Generator,
) -> tuple[np.ndarray, Curves]:
    """Which rows to keep beside the `given` ones. An average row must newly cover `settings.price` words."""
    if not len(rows) or not settings.sweeps:
        return np.ones(len(rows), bool), {}
    uses, contrast_of, complexities = (find_uses(rows, text), Contrast(rows, vectors, text), complexity(rows, text))
    state, everyone = initial_state(uses, given, text), np.arange(len(rows))
    word = len(uses.sentence_lengths) / len(text) / (0.5 + SMOOTHING)  # what one more adds to Eq. 4, half-covered
    hottest = np.quantile(np.diff(uses.firsts) * uses.lengths, 0.99) / 4 + 1
    curves, description = Curves(), 0.0

    for step, heat in enumerate(np.geomspace(hottest, 0.05, settings.sweeps)):
        if step % -(-settings.sweeps // _CONTRAST_UPDATES) == 0:
            contrasts = contrast_of(everyone[state.chosen] if state.chosen.any() else everyone, rng)
            markup = settings.complexity_weight * _standardise(complexities) + settings.contrast_weight * _standardise(
                contrasts
            )
            costs = word * settings.price * np.exp(markup)
        # A heat bath, then greedy. Metropolis's rule would flip every candidate in every hot sweep.
        slack = word * heat * rng.logistic(size=len(rows)) * (step < settings.sweeps - 2)
        description += sweep(uses, state, costs, rng.permutation(len(rows)), slack, settings.overlap_weight)
        point = {
            "size": state.chosen.sum(),
            "coverage": state.covered.sum() / len(text),
            "overlap": state.overlapped.sum() / len(text),
            "complexity": complexities[state.chosen].sum(),
            "contrast": contrasts[state.chosen].sum(),
            "objective": (costs[state.chosen].sum() - description) / len(uses.sentence_lengths),
        }
        for name, value in point.items():
            curves.setdefault(name, []).append(round(float(value), 4))
    return state.chosen, curves


def _standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-9)
