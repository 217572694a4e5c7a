"""The rows that Trainer reads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import Dataset, DatasetDict

from coelm.data.annotation import STAMP
from coelm.data.curriculum import Curriculum
from coelm.data.mixture import Mixture, window_start
from coelm.data.packing import TokenRing
from coelm.data.reassembly import Markers
from coelm.data.spans import COLUMNS
from coelm.errors import CorpusError, SettingsError, StorageError


@dataclass(frozen=True)
class Schedule:
    curriculum: Curriculum
    global_batch: int
    seed: int


class ReassembledDataset:
    """A row is a window of plain tokens, marked at its step's p_s and p_a, and cut back to `block_size`.

    It follows from its index alone, so loader workers, processes and resumed runs agree exactly.
    `CurriculumCallback` tells the dataset which step an index belongs to. Several annotated datasets are
    sampled by `weights`, or else by their sizes.
    """

    def __init__(
        self,
        annotated: Dataset | Sequence[Dataset],
        tokenizer: Any,
        block_size: int = 2048,
        weights: Sequence[float] | None = None,
    ) -> None:
        self.tokenizer, self.block_size, self.markers = tokenizer, block_size, Markers.of(tokenizer)
        corpora = annotated if isinstance(annotated, list | tuple) else [annotated]
        self.rings = [TokenRing(_checked(corpus, tokenizer), tokenizer.eos_token_id) for corpus in corpora]
        if (tokens := min(map(len, self.rings))) < block_size:
            raise CorpusError(
                f"A corpus has {tokens:,} tokens, too few for a row of {block_size:,}. Add text, or lower block_size."
            )
        if weights is not None and (len(weights) != len(corpora) or not all(0 < w < math.inf for w in weights)):
            raise SettingsError(
                f"weights is {list(weights)}. Give a positive number for each of the {len(corpora)} corpora."
            )
        self.mixture = Mixture(weights or [len(ring) for ring in self.rings])
        self.schedule: Schedule | None = None

    @property
    def rows_in_an_epoch(self) -> int:
        return sum(len(ring) // self.block_size for ring in self.rings)

    def __len__(self) -> int:
        return self.schedule.curriculum.steps * self.schedule.global_batch if self.schedule else self.rows_in_an_epoch

    def __getitem__(self, index: int) -> dict[str, np.ndarray]:
        if self.schedule is None:
            raise SettingsError(
                "A ReassembledDataset needs its curriculum. Give Trainer callbacks=[coelm.CurriculumCallback(dataset)]."
            )
        index, size, seed = range(len(self))[index], self.block_size, self.schedule.seed
        corpus, count = self.mixture[index]
        ring = self.rings[corpus]
        tokens, spans, openings = ring.window(window_start(count, len(ring), size, (seed, corpus)), size)
        p_s, p_a = self.schedule.curriculum.at(index // self.schedule.global_batch)
        if p_s:
            rng = np.random.default_rng([seed, index])
            places, ids = self.markers.draw(spans, p_s, p_a, rng, room=size)
            if self.schedule.curriculum.settings.shuffle_markers:
                rng.shuffle(ids)
            tokens = np.insert(tokens, places, ids)[:size]
            openings = openings + places.searchsorted(openings)
        begins = np.zeros(size, np.int64)
        begins[openings[openings < size]] = openings[openings < size]
        return {
            "input_ids": tokens,
            "labels": tokens.copy(),
            "position_ids": np.arange(size) - np.maximum.accumulate(begins),
        }


def _checked(annotated: Any, tokenizer: Any) -> Dataset:
    if isinstance(annotated, DatasetDict):
        raise CorpusError(f'Pass one split of the annotated dataset, such as annotated["{next(iter(annotated))}"].')
    if not set(COLUMNS) <= set(getattr(annotated, "column_names", None) or ()):
        raise CorpusError("The dataset has no constructs, or no rows. Pass what coelm.annotate returns for some text.")
    stamp = annotated.info.description
    if stamp.startswith(STAMP) and stamp != STAMP + tokenizer.fingerprint:
        raise StorageError(
            f"The dataset was annotated for tokenizer {stamp.replace(STAMP, '')}, and this one is "
            f"{tokenizer.fingerprint}. Pass the tokenizer that annotated it, or annotate it again."
        )
    return annotated
