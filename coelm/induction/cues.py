"""Signs, from counts alone, that a candidate is one whole unit. These are our additions to the paper."""

from dataclasses import dataclass

import numpy as np

from coelm.grammar.patterns import Level
from coelm.induction.slots import END, SlotText, Vocabulary, heads, lengths_of, row_keys, tails


@dataclass(frozen=True)
class Cues:
    """An entry for each candidate."""

    counts: np.ndarray
    cohesion: np.ndarray
    """The log of its count over chance, where chance is that of its two parts at their weakest joint."""
    significance: np.ndarray
    """The same in standard deviations, as the root of Poisson's log-likelihood ratio."""
    closure: np.ndarray
    """The share of its uses that punctuation or the sentence's end follows."""
    pull: np.ndarray
    """The share of its uses that its commonest next UPOS follows. It is high if the unit has not ended."""


def measure_cues(rows: np.ndarray, text: SlotText, vocabulary: Vocabulary) -> Cues:
    lengths = lengths_of(rows)
    owners, cuts = np.nonzero(rows)  # each candidate, once for each of its prefixes
    prefixes = heads(rows[owners], cuts + 1)
    _, distinct, which = np.unique(row_keys(prefixes), return_index=True, return_inverse=True)
    following = text.following(prefixes[distinct])
    pauses = np.array([slot.value == "PUNCT" for slot in vocabulary.slots])
    pauses[END] = True
    left, closed = ((following @ slots.astype(np.int64))[which] for slots in (vocabulary.levels == 0, pauses))

    whole = cuts + 1 == lengths[owners]
    counts, joints = left[whole], ~whole
    suffixes = np.zeros_like(prefixes)
    for cut in range(rows.shape[1] - 1):
        suffixes[cuts == cut] = tails(rows[owners[cuts == cut]], cut + 1)
    expected = np.full(len(rows), 1e-9)
    np.maximum.at(expected, owners[joints], left[joints] * text.count(suffixes[joints]) / len(text))
    cohesion = np.log(np.maximum(counts, 1e-9) / expected)
    deviance = 2 * (counts * cohesion - counts + expected)
    onward = following[:, np.flatnonzero((vocabulary.levels == Level.UPOS) & ~pauses)].toarray().max(axis=1, initial=0)
    closure, pull = (uses[whole] / np.maximum(counts, 1) for uses in (closed, onward[which]))
    return Cues(counts, cohesion, np.sign(cohesion) * np.sqrt(deviance.clip(0)), closure, pull)
