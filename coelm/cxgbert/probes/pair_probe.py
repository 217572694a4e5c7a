"""`coelm cxgbert probe`: can a model tell whether two sentences share a construction? (§4.2, Table 4)"""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from coelm.corpus.sampling import sample_rows
from coelm.cxgbert.data.overlap import overlap_baseline
from coelm.cxgbert.data.pair_files import Pair, Splits
from coelm.cxgbert.data.vectors import read_vectors
from coelm.cxgbert.probes.encoder import Encoder, Labelled
from coelm.cxgbert.probes.fitting import Example, fit, on_device, predict
from coelm.cxgbert.probes.heads import BiLstm, FrozenPairHead
from coelm.cxgbert.probes.runs import job_key, over_seeds, run_or_recall, summarise
from coelm.settings import FittingSettings, RunSettings

_HEAD = FittingSettings(learning_rate=5e-4, epochs=10, bias_correction=True)
_WORD = re.compile(r"\w+|[^\w\s]")


class PairProbe:
    """One row of Table 4."""

    def __init__(
        self, splits: Splits, encoder: Encoder, fitting: FittingSettings, runs: RunSettings, vectors: Path | None
    ) -> None:
        self.encoder, self.fitting, self.runs, self.vectors = encoder, fitting, runs, vectors
        self.splits = {name: sample_rows(pairs, runs.rows(name), runs.seed) for name, pairs in splits.items()}
        self.baseline = overlap_baseline({**splits, "test": self.splits["test"]})
        self._job = job_key(self.splits, encoder.version, encoder.max_length)
        if vectors:
            _ = self._words  # a fault in the file shows before the long work

    def row(self, columns: Sequence[str]) -> dict[str, Any]:
        """A cell is None where it doesn't apply."""
        return {
            "rows": len(self.splits["test"]),
            "tf_idf": self.baseline,
            "columns": {column: self._cell(column) for column in columns},
        }

    def _cell(self, column: str) -> dict[str, Any] | None:
        if column == "none":
            score = run_or_recall([self._job, column], 0, self._untrained)
            return None if score is None else summarise([score])
        if column == "frozen":
            job, work = [column], self._frozen
        elif column == "bilstm":
            job, work = [column, job_key(*self._words[1].tolist())], self._bilstm
        else:
            size = len(self.splits["train"]) if column == "full" else int(column)
            if size > len(self.splits["train"]):
                return None
            job, work = [str(size), repr(self.fitting)], partial(self._fine_tuned, size)
        return over_seeds(column, [self._job, *job], self.runs.seeds, lambda: {"accuracy": work()})["accuracy"]

    def _examples(self, pairs: Sequence[Pair]) -> list[Example]:
        return self.encoder.encode(_labelled(pairs))

    def _untrained(self) -> float | None:
        """BERT's label for a sentence that follows is 0."""
        model = self.encoder.next_sentence_model()
        return None if model is None else 1 - _accuracy(model, self._examples(self.splits["test"]))

    def _fine_tuned(self, size: int) -> float:
        train, test = sample_rows(self.splits["train"], size, torch.initial_seed()), self.splits["test"]
        logits = self.encoder.classify(_labelled(train), _labelled(test), self.fitting)
        return float(np.mean(logits.argmax(1).numpy() == [pair.same for pair in test]))

    def _frozen(self) -> float:
        return _train_head(FrozenPairHead(len(self._states["train"][0]["states"])), self._states)

    def _bilstm(self) -> float:
        return _train_head(BiLstm(self._words[1]), self._words[0])

    @cached_property
    def _states(self) -> dict[str, list[Example]]:
        """Worked out once, for all runs."""
        with torch.random.fork_rng(devices=[]):  # or a run's draws would depend on whether it came first
            states = {name: self.encoder.summaries(self._examples(pairs)) for name, pairs in self.splits.items()}
        mean, scale = states["train"].mean(0), states["train"].std(0, correction=0) + 1e-6
        return {
            name: [{"states": (s - mean) / scale, "labels": p.same} for s, p in zip(states[name], pairs, strict=True)]
            for name, pairs in self.splits.items()
        }

    @cached_property
    def _words(self) -> tuple[dict[str, list[Example]], torch.Tensor]:
        """The pairs as word numbers, and their vectors. 0 is padding, and 1 an unknown word."""
        texts = {text for pairs in self.splits.values() for pair in pairs for text in (pair.first, pair.second)}
        known = read_vectors(Path(self.vectors or ""), sorted({word for text in texts for word in _WORD.findall(text)}))
        numbers = {word: number for number, word in enumerate(known, 2)}
        ids = {
            text: [numbers.get(word, 1) for word in _WORD.findall(text)][: self.fitting.max_length] for text in texts
        }
        examples: dict[str, list[Example]] = {
            name: [{"first": ids[pair.first], "second": ids[pair.second], "labels": pair.same} for pair in pairs]
            for name, pairs in self.splits.items()
        }
        return examples, torch.from_numpy(np.pad(np.stack(list(known.values())), ((2, 0), (0, 0))))


def _labelled(pairs: Sequence[Pair]) -> list[Labelled]:
    return [((pair.first, pair.second), pair.same) for pair in pairs]


def _train_head(head: torch.nn.Module, examples: dict[str, list[Example]]) -> float:
    fit(on_device(head), examples["train"], _HEAD, judge=lambda: _accuracy(head, examples["dev"]))
    return _accuracy(head, examples["test"])


def _accuracy(model: Any, examples: Sequence[Example]) -> float:
    return float(np.mean(torch.stack(predict(model, examples)).argmax(1).numpy() == [e["labels"] for e in examples]))
