"""Chooses among candidates by simulated annealing (CoELM, Appendices D.5 and I).

The search lowers an objective: the costs of the chosen constructions (Eqs. 3 and 5), less how well they describe the
text (Eq. 4). The paper sets the terms' weights by hand to balance them. Here they are scaled from the data.
"""

import math

import numpy as np

from coelm.induction.sequences.annealing_kernel import SMOOTHING, State, Uses, sweep
from coelm.induction.sequences.objective import Contrast, complexity
from coelm.induction.sequences.slots import SlotText, lengths_of
from coelm.settings import InductionSettings

Curves = dict[str, list[float]]
"""Maps the name of each measure in the paper's Figure 10 to its value after each sweep."""

_CONTRAST_UPDATES = 4
"""The most times that Eq. 5 is estimated in one search. It ties each construction to all the others, so it is held
fixed between the estimates."""
_GREEDY_SWEEPS = 2
"""This many sweeps at the end keep only the moves that lower the objective."""
_LAST_TEMPERATURE = 0.05


def find_uses(rows: np.ndarray, text: SlotText) -> Uses:
    """Return where each of the rows, which must be distinct, occurs in the text."""
    ends, matched_rows = map(np.concatenate, zip(*text.occurrences(rows), strict=True))
    lengths = lengths_of(rows)
    by_row = np.argsort(matched_rows, kind="stable")
    starts = (ends - lengths[matched_rows])[by_row]
    counts = np.bincount(matched_rows, minlength=len(rows))
    offsets = np.append(0, np.cumsum(counts))
    sentence_lengths = np.diff(text.sentences)
    sentence_of_word = np.repeat(np.arange(len(sentence_lengths)), sentence_lengths)
    return Uses(offsets, starts, sentence_of_word[starts], lengths, sentence_lengths)


def initial_state(uses: Uses, given_rows: np.ndarray, text: SlotText) -> State:
    """Return the state in which no candidate is chosen, and each word that `given_rows` cover is covered once."""
    lengths = lengths_of(given_rows)
    depth_changes = np.zeros(len(text) + 1, np.int64)
    for ends, matched_rows in text.occurrences(given_rows):
        np.add.at(depth_changes, ends - lengths[matched_rows], 1)
        np.add.at(depth_changes, ends, -1)
    depths = (depth_changes.cumsum()[:-1] > 0).astype(np.int32)
    covered = np.add.reduceat(depths, text.sentences[:-1]).astype(np.int32)
    chosen = np.zeros(len(uses.lengths), bool)
    return State(chosen, depths, covered, overlapped=np.zeros_like(covered))


def anneal(
    rows: np.ndarray,
    vectors: np.ndarray,
    given_rows: np.ndarray,
    text: SlotText,
    settings: InductionSettings,
    rng: np.random.Generator,
) -> tuple[np.ndarray, Curves]:
    """Return a mask of the rows to keep, and the curves of the search.

    `vectors` holds each row's meaning, for Eq. 5. `given_rows` are already in the inventory, so covering their words
    earns nothing. To be worth its cost, an average row must cover about `settings.price` words that no other covers.
    """
    if not len(rows) or not settings.sweeps:
        return np.ones(len(rows), bool), {}
    uses = find_uses(rows, text)
    contrast = Contrast(rows, vectors, text)
    complexities = complexity(rows, text)
    state = initial_state(uses, given_rows, text)

    # Prices and temperatures are in words. One more word adds this much to Eq. 4 in an average, half-covered sentence.
    sentence_count = len(uses.sentence_lengths)
    word_value = sentence_count / len(text) / (0.5 + SMOOTHING)
    sweeps_per_update = math.ceil(settings.sweeps / _CONTRAST_UPDATES)
    description = 0.0
    curves = Curves()

    for step, temperature in enumerate(_temperatures(uses, settings.sweeps)):
        if step % sweeps_per_update == 0:
            inventory = np.flatnonzero(state.chosen) if state.chosen.any() else np.arange(len(rows))
            contrasts = contrast.scores(inventory, rng)
            costs = word_value * settings.price * _cost_factors(complexities, contrasts, settings)
        # Logistic noise gives the heat-bath rule. Metropolis's rule would flip every candidate in every hot sweep.
        tolerances = word_value * temperature * rng.logistic(size=len(rows))
        if step >= settings.sweeps - _GREEDY_SWEEPS:
            tolerances[:] = 0
        moves = rng.permutation(len(rows))
        description += sweep(uses, state, costs, moves, tolerances, settings.overlap_weight)
        measures = {
            "size": state.chosen.sum(),
            "coverage": state.covered.sum() / len(text),
            "overlap": state.overlapped.sum() / len(text),
            "complexity": complexities[state.chosen].sum(),
            "contrast": contrasts[state.chosen].sum(),
            "objective": (costs[state.chosen].sum() - description) / sentence_count,
        }
        for name, value in measures.items():
            curves.setdefault(name, []).append(round(float(value), 4))
    return state.chosen, curves


def _temperatures(uses: Uses, sweeps: int) -> np.ndarray:
    """Return a falling temperature for each sweep, in words. The first is hot enough to move nearly any candidate."""
    words_matched = np.diff(uses.offsets) * uses.lengths
    first_temperature = np.quantile(words_matched, 0.99) / 4 + 1
    return np.geomspace(first_temperature, _LAST_TEMPERATURE, sweeps)


def _cost_factors(complexities: np.ndarray, contrasts: np.ndarray, settings: InductionSettings) -> np.ndarray:
    """Return what each row's price is multiplied by. It is 1 for a row that is average by both Eq. 3 and Eq. 5."""
    complexity_term = settings.complexity_weight * _standardise(complexities)
    contrast_term = settings.contrast_weight * _standardise(contrasts)
    return np.exp(complexity_term + contrast_term)


def _standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-9)
