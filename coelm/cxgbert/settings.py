"""The settings of those commands that take no recipe."""

from dataclasses import dataclass
from typing import Literal

from coelm.settings import Section, setting

_LAST_SEED = 2**31


@dataclass(frozen=True)
class DocumentSettings(Section):
    heldout: float = setting(0.02, "share of the text that is kept from training, to score it", 0, 0.5)
    seed: int = setting(0, "of that choice, and of the random corpus", 0, _LAST_SEED)


@dataclass(frozen=True)
class PairSettings(Section):
    negatives: Literal["random", "matched"] = setting(
        "random", "a matched one shares as many words as its positive (paper: random)"
    )
    split_by: Literal["pair", "construction"] = setting(
        "pair", "by construction, dev and test have constructions of their own (paper: pair)"
    )
    seed: int = setting(0, "of the draws", 0, _LAST_SEED)


@dataclass(frozen=True)
class FittingSettings(Section):
    learning_rate: float = setting(2e-5, "at its peak")
    batch_size: int = setting(32, "rows in a step", 1)
    epochs: int = setting(3, "passes over the training rows", 1)
    warmup: float = setting(0.1, "share of the steps in which the rate rises", 0, 1)
    bias_correction: bool = setting(False, "Adam's; without it, as in BERT, early steps are 3 to 6 times as long")
    max_length: int = setting(128, "tokens in a row, if the model reads so many", 16)


@dataclass(frozen=True)
class RunSettings(Section):
    runs: int = setting(5, "each with a seed of its own", 1, 1000)
    seed: int = setting(0, "of the first run, and of the rows that a limit draws", 0, _LAST_SEED)
    limit: int | None = setting(None, "score so many rows, drawn at random", 1)
    train_limit: int | None = setting(None, "train on at most so many rows, drawn at random", 1)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.runs)

    def rows(self, split: str) -> int | None:
        return self.train_limit if split == "train" else self.limit
