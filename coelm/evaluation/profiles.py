"""Turns models' scores of words and contrasts into figures for each construction, with their intervals.

Every figure is a ratio of two sums over the corpus's units, such as its works. All figures share the same resamples of
those units, so the difference between two models is paired.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coelm.evaluation.word_losses import Scores
from coelm.matching.hits import FilledSlot
from coelm.progress import progress_bar
from coelm.studies.contrasts import Contrast
from coelm.studies.instances import Instances, are_rare

FEWEST_INSTANCES = 10
FEWEST_UNITS = 5
LOSSES = ("loss", "control", "gain")
MEASURES = (*LOSSES, "contrast", "margin", "trigram")
SPLIT_MEASURES = tuple(f"{name}_{part}" for part in ("common", "rare") for name in MEASURES)
_FEWEST_OUTSIDE = 2
"""A word has a control only if it occurs this often outside the construction."""
_RESAMPLES = 1000
_Z_SQUARED = 1.96**2

Figure = np.ndarray
"""A figure has shape (models, 1 + resamples): its value in the corpus, and then in each resample."""


@dataclass
class Profile:
    """What some models know of some constructions. A figure that can't be given is None."""

    about: dict[str, Any]
    """The size of the corpus, and the kind of unit that the intervals resample."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    """A row for each construction and model."""
    slots: list[dict[str, Any]] = field(default_factory=list)
    """A row for each slot of a construction, and each model."""
    means: list[dict[str, Any]] = field(default_factory=list)
    """A row for each model, with the mean of each figure over the constructions that have it."""
    examples: dict[str, dict[str, list[dict[str, Any]]]] = field(default_factory=dict)
    """For each model and construction, its best contrast of those that the baseline lost, and its worst."""


class _Words(NamedTuple):
    """The words of some instances, by their indices in the corpus, and the number of those instances."""

    indices: np.ndarray
    instances: int


class Profiler:
    """Works out the figures of the models whose `scores` are given, by their names."""

    def __init__(
        self, instances: Instances, contrasts: Sequence[Contrast], scores: Mapping[str, Scores], seed: int
    ) -> None:
        self._corpus = instances
        self._contrasts = contrasts
        self._models = list(scores)
        self._bits = np.stack([own.bits for own in scores.values()])
        self._margins = np.stack([own.margins for own in scores.values()])
        self._rng = np.random.default_rng(abs(seed))
        self._unit_count = int(instances.units.max()) + 1
        self._weights = self._resampling_weights(self._unit_count)

        # These matrices have a row for each word form and a column for each unit.
        cells = (instances.forms, instances.units)
        self._form_counts = csr_array((np.ones(len(instances.forms)), cells))
        self._form_bits = [csr_array((bits, cells)) for bits in self._bits]

    def profile(self) -> Profile:
        """Return the figures of all constructions."""
        corpus = self._corpus
        profile = Profile({"words": len(corpus.forms), "units": self._unit_count, "unit": corpus.unit_name})
        profile.examples = {model: {} for model in self._models}
        contrasts_by_construction = defaultdict(list)
        for number, contrast in enumerate(self._contrasts):
            contrasts_by_construction[contrast.construction].append(number)

        figures_by_measure = defaultdict(list)
        for label, instances in progress_bar("resampling", corpus.by_construction.items(), unit=" constructions"):
            numbers = np.array(contrasts_by_construction[label], int)
            words = self._words_of(instances)
            figures = self._figures(label, numbers, words)
            counts = {"instances": len(instances), "units": len(set(corpus.units[words.indices]))}
            counts |= {"contrasts": len(numbers)}
            about = counts | {"note": self._note(figures, **counts)}
            rows = self._rows({"construction": label}, about, figures, (*MEASURES, *SPLIT_MEASURES))
            self._widen_certainties(rows, label, numbers)
            for row in rows:
                row["known"] = row["contrast"] is not None and row["contrast_low"] > max(0.5, row["trigram"])
            profile.rows += rows
            if figures:
                profile.slots += self._slot_rows(label, instances, words)
            if "contrast" in figures:
                for model, margins in zip(self._models, self._margins[:, numbers], strict=True):
                    is_easy = np.array([self._contrasts[number].trigram > 0 for number in numbers])
                    extremes = (np.lexsort((-margins, is_easy | (margins <= 0)))[0], margins.argmin())
                    profile.examples[model][label] = [self._example(numbers[at], margins[at]) for at in extremes]
            for measure, figure in figures.items():
                figures_by_measure[measure].append(figure.astype(np.float32))

        means = {measure: self._mean(figures) for measure, figures in figures_by_measure.items()}
        about = {"constructions": len(figures_by_measure["contrast"])}
        profile.means = self._rows({}, about, means, (*MEASURES, *SPLIT_MEASURES))
        return profile

    def _figures(self, label: str, contrasts: np.ndarray, words: _Words) -> dict[str, Figure]:
        """Return a construction's figures, overall and for its common and rare fillers."""
        figures = self._losses(words, words)
        if not figures:
            return {}
        figures |= self._wins(contrasts)
        if any(self._corpus.fillers[label]):
            for part, (members, own_contrasts) in self._by_filler(label, contrasts).items():
                own = self._losses(self._words_of(members), words) | self._wins(own_contrasts)
                figures |= {f"{measure}_{part}": figure for measure, figure in own.items()}
        return figures

    def _by_filler(self, label: str, contrasts: np.ndarray) -> dict[str, tuple[list[Sequence[FilledSlot]], np.ndarray]]:
        """Return the instances with "common" fillers and those with "rare" ones, each with their contrasts."""
        instances = self._corpus.by_construction[label]
        is_rare = are_rare(self._corpus.fillers[label])
        contrasted = [self._contrasts[number].instance for number in contrasts]
        parts = {"common": ~is_rare, "rare": is_rare}
        return {part: (list(compress(instances, own)), contrasts[own[contrasted]]) for part, own in parts.items()}

    def _widen_certainties(self, rows: list[dict[str, Any]], label: str, numbers: np.ndarray) -> None:
        """Give Wilson's interval to a model that wins or loses all its contrasts, since every resample then agrees."""
        if not len(numbers):
            return
        parts = {f"contrast_{part}": own for part, (_, own) in self._by_filler(label, numbers).items()}
        for name, own in (parts | {"contrast": numbers}).items():
            doubt = _Z_SQUARED / (len(set(self._units_of(own))) + _Z_SQUARED)
            for row in rows:
                if row[name] in (0, 1):
                    row[f"{name}_low"], row[f"{name}_high"] = sorted([row[name], abs(row[name] - doubt)])

    def _slot_rows(self, label: str, instances: Sequence[Sequence[FilledSlot]], inside: _Words) -> list[dict[str, Any]]:
        rows = []
        for name in dict.fromkeys(slot.name for instance in instances for slot in instance):
            words = self._words_of(instances, name)
            about = {"instances": words.instances}
            rows += self._rows({"construction": label, "slot": name}, about, self._losses(words, inside), LOSSES)
        return rows

    def _words_of(self, instances: Sequence[Sequence[FilledSlot]], slot_name: str | None = None) -> _Words:
        """Return the words in all slots of the instances, or in the slot of one name. No word counts twice."""
        indices: set[int] = set()
        count = 0
        for instance in instances:
            slots = [slot for slot in instance if slot_name in (None, slot.name)]
            count += bool(slots)
            for slot in slots:
                indices.update(range(*slot.words))
        return _Words(np.array(sorted(indices), int), count)

    def _losses(self, words: _Words, inside: _Words) -> dict[str, Figure]:
        """Return the loss of some words, and the control and the gain of those that also stand outside `inside`."""
        corpus = self._corpus
        indices = words.indices
        if not self._is_enough(words.instances, corpus.units[indices]):
            return {}
        figures = {"loss": self._ratio(self._bits_by_unit(indices), self._sizes_by_unit(indices))}

        forms, counts = np.unique(corpus.forms[indices], return_counts=True)
        excluded = inside.indices[np.isin(corpus.forms[inside.indices], forms)]
        cells = (forms.searchsorted(corpus.forms[excluded]), corpus.units[excluded])
        shape = (len(forms), self._unit_count)
        counts_outside = self._form_counts[forms] - csr_array((np.ones(len(excluded)), cells), shape)
        totals_outside = counts_outside.sum(1)
        rows = forms.searchsorted(corpus.forms[indices])
        matched = indices[totals_outside[rows] >= _FEWEST_OUTSIDE]
        if not self._is_enough(len(matched), corpus.units[matched]):
            return figures

        # Each word inside counts with its form's mean outside. That mean is uncertain too, so each unit also gets
        # the amount by which its own words outside pull the mean up or down. These amounts sum to 0.
        # Deviations from a mean of n words are too small by sqrt((n - 1) / n), which the weights make up for.
        is_matched = totals_outside >= _FEWEST_OUTSIDE
        weights = is_matched * counts / np.sqrt(totals_outside * (totals_outside - 1)).clip(1)
        controls = []
        for bits, form_bits in zip(self._bits, self._form_bits, strict=True):
            bits_outside = form_bits[forms] - csr_array((bits[excluded], cells), shape)
            means = bits_outside.sum(1) / totals_outside.clip(1)
            pulls = weights @ bits_outside - (weights * means) @ counts_outside
            controls.append(self._by_unit(corpus.units[indices], (means * is_matched)[rows]) + pulls)
        sizes = self._sizes_by_unit(matched)
        figures["control"] = self._ratio(np.stack(controls), sizes)
        figures["gain"] = figures["control"] - self._ratio(self._bits_by_unit(matched), sizes)
        return figures

    def _wins(self, numbers: np.ndarray) -> dict[str, Figure]:
        """Return the share of these contrasts that each model wins, its mean margin, and the baseline's share.

        A tie counts half."""
        units = self._units_of(numbers)
        if not self._is_enough(len(numbers), units):
            return {}
        counts = self._by_unit(units, np.ones(len(units)))
        margins = self._margins[:, numbers]
        baseline = np.broadcast_to([self._contrasts[number].trigram for number in numbers], margins.shape)
        wins, baseline_wins = ((np.sign(each) + 1) / 2 for each in (margins, baseline))
        figures = {}
        for measure, values in (("contrast", wins), ("margin", margins), ("trigram", baseline_wins)):
            figures[measure] = self._ratio(np.stack([self._by_unit(units, own) for own in values]), counts)
        return figures

    def _units_of(self, contrasts: np.ndarray) -> np.ndarray:
        return self._corpus.units[[self._first_word(self._contrasts[number]) for number in contrasts]]

    def _first_word(self, contrast: Contrast) -> int:
        starts = self._corpus.passages[contrast.passage].starts
        return int(self._corpus.first_words[contrast.passage] + starts.searchsorted(contrast.start))

    def _is_enough(self, count: int, units: np.ndarray) -> bool:
        return count >= FEWEST_INSTANCES and len(np.unique(units)) >= FEWEST_UNITS

    def _by_unit(self, units: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(units, values, self._unit_count)

    def _bits_by_unit(self, words: np.ndarray) -> np.ndarray:
        return np.stack([self._by_unit(self._corpus.units[words], bits[words]) for bits in self._bits])

    def _sizes_by_unit(self, words: np.ndarray) -> np.ndarray:
        return self._by_unit(self._corpus.units[words], self._corpus.sizes[words])

    def _ratio(self, sums: np.ndarray, sizes: np.ndarray) -> Figure:
        """Return the figure for `sums` of shape (models, units) over `sizes` of shape (units,)."""
        resampled_sizes = sizes @ self._weights
        ratios = sums @ self._weights / np.where(resampled_sizes > 0, resampled_sizes, 1)
        return np.where(resampled_sizes > 0, ratios, ratios[:, :1])  # A resample may lack the construction.

    def _mean(self, figures: Sequence[Figure]) -> Figure:
        """Return the mean over constructions. Each resample draws the constructions anew too."""
        return np.einsum("cmr,cr->mr", np.stack(figures), self._resampling_weights(len(figures))) / len(figures)

    def _resampling_weights(self, count: int) -> np.ndarray:
        """Return how often each of so many things is in the corpus and in each resample, as (count, 1 + resamples)."""
        draws = self._rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        return np.vstack([np.ones(count), draws]).T

    def _rows(
        self, names: dict[str, str], about: dict[str, Any], figures: Mapping[str, Figure], measures: Sequence[str]
    ) -> list[dict[str, Any]]:
        """Return a row for each model. With several, it also has each figure's difference from the first model's."""
        rows = [{**names, "model": model, **about} for model in self._models]
        columns = {measure: figures.get(measure) for measure in measures}
        if len(rows) > 1:
            for measure, figure in list(columns.items()):
                columns[f"{measure}_difference"] = None if figure is None else figure - figure[0]
        for name, figure in columns.items():
            values = [[None] * 3] * len(rows)
            if figure is not None:
                values = np.vstack([figure[:, 0], np.quantile(figure[:, 1:], [0.025, 0.975], axis=1)]).T.tolist()
            for row, (value, low, high) in zip(rows, values, strict=True):
                row |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return rows

    def _note(self, figures: Mapping[str, Figure], instances: int, units: int, contrasts: int) -> str | None:
        """Return why a construction lacks one of its main figures, or None if it has them all."""
        needed = f"{FEWEST_INSTANCES} are needed, in {FEWEST_UNITS} {self._corpus.unit_name}"
        if not figures:
            return f"too few instances: {instances:,} in {units:,}, and {needed}"
        if "contrast" not in figures:
            return f"too few instances have a foil: {contrasts:,}, and {needed}"
        if "control" not in figures:
            return "its words hardly occur outside it"
        return None

    def _example(self, number: int, margin: float) -> dict[str, Any]:
        """Return a contrast with its sentence around it."""
        contrast = self._contrasts[number]
        passage = self._corpus.passages[contrast.passage]
        first, end = passage.sentence_around(int(passage.starts.searchsorted(contrast.start)))
        return {
            "id": passage.record.id,
            "left": passage.text[passage.starts[first] : contrast.start],
            "real": passage.text[contrast.start : contrast.end],
            "foil": contrast.foil,
            "right": passage.text[contrast.end : passage.ends[end - 1]],
            "margin": float(margin),
        }
