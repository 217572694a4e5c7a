"""The dataset that Trainer reads. It cuts annotated text into rows, and inserts markers as the curriculum says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar
from weakref import WeakSet

import numpy as np
from datasets import Dataset, DatasetDict, IterableDataset

from coelm.data.annotation import DESCRIPTION_PREFIX
from coelm.data.curriculum import Curriculum
from coelm.data.mixture import Mixture, window_start
from coelm.data.packing import TokenRing, Window
from coelm.data.preference import Preference
from coelm.data.reassembly import Markers
from coelm.data.spans import COLUMNS
from coelm.errors import CorpusError, SettingsError, StorageError
from coelm.progress import log

_SAMPLED_TOKENS = 100_000


@dataclass(frozen=True)
class Schedule:
    """Holds what a `ReassembledDataset` must know about the run before it can make a row."""

    curriculum: Curriculum
    global_batch: int
    """The number of rows in one optimizer step, over all processes."""
    seed: int
    marked: np.ndarray | None = field(default=None, compare=False)
    """For each construction, whether it may get markers. None allows all."""
    even_chance: float = 0
    """If this is above 0, it is every construct's chance of a marker for as long as p_s is above 0."""


class ReassembledDataset:
    """Gives Trainer rows of `block_size` tokens, with markers before some of the constructs.

    `annotated` is a dataset from `coelm.annotate`, or a list of them, and `tokenizer` is the one that annotated it.
    Several datasets are sampled in proportion to `weights`, or else to their numbers of tokens.

    To make a row, a window of plain tokens gets markers at its step's p_s and p_a, and is cut back to `block_size`.
    A row depends only on its index and the seed, so loader workers, processes and resumed runs agree exactly.
    Trainer needs a `CurriculumCallback` too, which tells the dataset which step an index belongs to.

    As a Trainer's `eval_dataset`, it gives each window of its text once, without markers. One that is made after the
    Trainer, such as for `trainer.evaluate`, needs `for_evaluation=True`.
    """

    _instances: ClassVar["WeakSet[ReassembledDataset]"] = WeakSet()

    def __init__(
        self,
        annotated: Dataset | Sequence[Dataset | TokenRing],
        tokenizer: Any,
        block_size: int = 2048,
        weights: Sequence[float] | None = None,
        *,
        for_evaluation: bool = False,
    ) -> None:
        self.tokenizer = tokenizer
        self.block_size = block_size
        self.markers = Markers.of(tokenizer)
        corpora = annotated if isinstance(annotated, list | tuple) else [annotated]
        self.rings = [_as_ring(corpus, tokenizer) for corpus in corpora]
        """For each corpus, its documents joined into one circular sequence of tokens."""

        sizes = [len(ring) for ring in self.rings]
        if min(sizes) < block_size:
            raise CorpusError(
                f"A corpus has {min(sizes):,} tokens, too few for a row of {block_size:,}. "
                "Add text, or lower block_size."
            )
        if weights is not None:
            _check_weights(weights, len(corpora))
        self.mixture = Mixture(sizes if weights is None else weights)
        self.schedule: Schedule | None = None
        """The run's curriculum, batch size and seed. It is None until a `CurriculumCallback` sets it."""
        self.preference: Preference | None = None
        """If this is set, each row is the best of several windows."""
        self._for_evaluation = for_evaluation
        self._instances.add(self)

    def _keep_the_others_for_evaluation(self) -> None:
        """Let the other datasets of this tokenizer give plain rows for as long as they have no schedule.

        Trainer doesn't show a callback its `eval_dataset`, so this is how that one learns that it needs no curriculum.
        """
        for other in self._instances:
            if other.tokenizer is self.tokenizer:
                other._for_evaluation = True

    @property
    def rows_in_an_epoch(self) -> int:
        """The number of whole rows that the corpora's plain tokens fill."""
        return sum(len(ring) // self.block_size for ring in self.rings)

    def __len__(self) -> int:
        """Return the number of rows in the whole run, or in one epoch while there is no schedule."""
        if self.schedule is None:
            return self.rows_in_an_epoch
        return self.schedule.curriculum.steps * self.schedule.global_batch

    def __getitem__(self, index: int) -> dict[str, np.ndarray]:
        """Return a row's `input_ids`, `labels` and `position_ids`, each of shape (block_size,).

        The labels are a copy of the ids, since the model shifts them. Positions start again at each document.
        """
        index = range(len(self))[index]  # As in a list, a negative index counts from the end, and a bad one raises.
        if self.schedule is None:
            return self._evaluation_row(index)
        size = self.block_size
        seed = self.schedule.seed
        curriculum = self.schedule.curriculum

        tokens, spans, document_starts = self._window(index, seed)
        self.markers.check_plain(tokens)

        p_s, p_a = curriculum.at(index // self.schedule.global_batch)
        if p_s:
            rng = np.random.default_rng([seed, index])
            if self.schedule.marked is not None:
                spans = spans.of(self.schedule.marked)
            if self.schedule.even_chance:
                places, marker_ids = self.markers.draw_evenly(spans, self.schedule.even_chance, rng, room=size)
            else:
                places, marker_ids = self.markers.draw(spans, p_s, p_a, rng, room=size)
            if curriculum.settings.shuffle_markers:
                rng.shuffle(marker_ids)
            if curriculum.settings.scatter_markers:
                places = self._random_places(tokens[: size - len(places)], len(places), rng)
            tokens = np.insert(tokens, places, marker_ids)[:size]
            markers_before = places.searchsorted(document_starts)
            document_starts = document_starts + markers_before
        return _row(tokens, document_starts)

    def _random_places(self, tokens: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return places for markers. Like the real ones they lie before words, unless there are too few words."""
        order = rng.permutation(len(tokens))
        is_inside_a_word = ~self._begins_a_word[tokens[order]]
        return np.sort(order[is_inside_a_word.argsort(kind="stable")[:count]])

    @cached_property
    def _begins_a_word(self) -> np.ndarray:
        """For each token id, whether its token begins with a space, as SentencePiece or GPT-2 writes one."""
        tokens = self.tokenizer.convert_ids_to_tokens(list(range(len(self.tokenizer))))
        return np.array([str(token).startswith(("▁", "Ġ")) for token in tokens])

    def _window(self, index: int, seed: int) -> Window:
        """Return the plain tokens of a row."""
        corpus, earlier_rows = self.mixture[index]
        ring = self.rings[corpus]
        count = self.preference.candidates if self.preference else 1
        numbers = range(earlier_rows * count, (earlier_rows + 1) * count)
        starts = (window_start(number, len(ring), self.block_size, (seed, corpus)) for number in numbers)
        windows = [ring.window(start, self.block_size) for start in starts]
        return max(windows, key=self.preference.worth) if self.preference else windows[0]

    def chance_for(self, share: float, marked: np.ndarray) -> float:
        """Return the chance of a marker at which markers are this `share` of the tokens, if only `marked` get any."""
        density = 0.0  # This is the share of the plain tokens at which a construct begins.
        for ring, weight in zip(self.rings, self.mixture.shares, strict=True):
            windows = ring.sample(_SAMPLED_TOKENS)
            starts = sum(len(np.unique(window.spans.of(marked).starts)) for window in windows)
            density += weight * starts / sum(len(window.tokens) for window in windows)
        if share / (1 - share) > density:
            log.warning(f"The constructs allow markers to be only {density / (1 + density):.1%} of the tokens.")
            return 1
        return share / (1 - share) / density

    def _evaluation_row(self, index: int) -> dict[str, np.ndarray]:
        """Return a row without markers. The rows follow each other through each corpus in turn."""
        if not self._for_evaluation:
            raise SettingsError(
                "A ReassembledDataset needs its curriculum. "
                "Give Trainer callbacks=[coelm.CurriculumCallback(dataset)]. "
                "If the dataset is only to be scored, make it with for_evaluation=True."
            )
        for ring in self.rings:
            rows = len(ring) // self.block_size
            if index < rows:
                break
            index -= rows
        tokens, _, document_starts = ring.window(index * self.block_size, self.block_size)
        return _row(tokens, document_starts)


def _row(tokens: np.ndarray, document_starts: np.ndarray) -> dict[str, np.ndarray]:
    return {"input_ids": tokens, "labels": tokens.copy(), "position_ids": _position_ids(document_starts, len(tokens))}


def _as_ring(corpus: Any, tokenizer: Any) -> TokenRing:
    """Return an annotated dataset as a ring. `coelm train` passes rings that read its shards, and those are kept."""
    if isinstance(corpus, TokenRing):
        return corpus
    _check_annotated(corpus, tokenizer)
    return TokenRing.of_dataset(corpus, tokenizer.eos_token_id)


def _position_ids(document_starts: np.ndarray, size: int) -> np.ndarray:
    """Return the positions of a row's `size` tokens. They count from 0, and from 0 again at each document's start."""
    starts_in_row = document_starts[document_starts < size]
    latest_start = np.zeros(size, np.int64)
    latest_start[starts_in_row] = starts_in_row
    return np.arange(size) - np.maximum.accumulate(latest_start)


def _check_annotated(annotated: Any, tokenizer: Any) -> None:
    """Refuse anything but a single annotated dataset, and one whose description names another tokenizer."""
    if isinstance(annotated, DatasetDict):
        raise CorpusError(f'Pass one split of the annotated dataset, such as annotated["{next(iter(annotated))}"].')
    if isinstance(annotated, IterableDataset):
        raise CorpusError("A ReassembledDataset can't read a stream. Map coelm.reassemble over the stream instead.")
    columns = getattr(annotated, "column_names", None) or ()
    if not set(COLUMNS) <= set(columns):
        raise CorpusError("The dataset has no constructs, or no rows. Pass what coelm.annotate returns for some text.")
    description = annotated.info.description
    if description.startswith(DESCRIPTION_PREFIX) and description != DESCRIPTION_PREFIX + tokenizer.fingerprint:
        raise StorageError(
            f"The dataset was annotated for tokenizer {description.replace(DESCRIPTION_PREFIX, '')}, and this one is "
            f"{tokenizer.fingerprint}. Pass the tokenizer that annotated it, or annotate it again."
        )


def _check_weights(weights: Sequence[float], corpus_count: int) -> None:
    if len(weights) != corpus_count or not all(0 < weight < math.inf for weight in weights):
        raise SettingsError(
            f"weights is {list(weights)}. Give a positive number for each of the {corpus_count} corpora."
        )
