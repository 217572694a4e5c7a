"""Runs `coelm cxgbert probe`: can a model tell whether two sentences share a construction? (CxGBERT, §4.2, Table 4)"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from coelm.corpus.sampling import sample_rows
from coelm.cxgbert.data.overlap import overlap_baseline
from coelm.cxgbert.data.pair_files import Pair, Splits
from coelm.cxgbert.data.vectors import read_vectors
from coelm.cxgbert.probes.encoder import Encoder, TextsWithLabel
from coelm.cxgbert.probes.fitting import Example, fit, on_device, predict
from coelm.cxgbert.probes.heads import BiLstm, FrozenPairHead
from coelm.cxgbert.probes.runs import job_key, over_seeds, run_or_recall, summarise
from coelm.settings import FittingSettings, RunSettings

_HEAD_FITTING = FittingSettings(learning_rate=5e-4, epochs=10, bias_correction=True)
"""How the frozen model's head and the biLSTM are trained. The user's settings are for fine-tuning."""

_WORD = re.compile(r"\w+|[^\w\s]")

# Among the biLSTM's word ids, 0 is padding.
_UNKNOWN_WORD = 1
_FIRST_KNOWN_WORD = 2


class _BiLstmInputs(NamedTuple):
    """What the biLSTM reads in place of a pre-trained model's states."""

    examples: dict[str, list[Example]]
    """The pairs of each split, with each sentence as a list of word ids."""
    vectors: torch.Tensor
    """The vector of each word id, of shape (ids, width). Those of padding and of the unknown word are zero."""


class PairProbe:
    """Works out one row of the paper's Table 4, from one band's pairs. The column "bilstm" needs word `vectors`."""

    def __init__(
        self, splits: Splits, encoder: Encoder, fitting: FittingSettings, runs: RunSettings, vectors: Path | None
    ) -> None:
        self.encoder = encoder
        self.fitting = fitting
        self.runs = runs
        self.splits = {name: sample_rows(pairs, runs.rows(name), runs.seed) for name, pairs in splits.items()}
        # The baseline is scored on the same test pairs as the model, but it learns from all the other pairs.
        self.baseline = overlap_baseline({**splits, "test": self.splits["test"]})
        self._job = job_key(self.splits, encoder.version, encoder.max_length)
        self._versions = job_key(encoder.tokenizer_version, fitting.max_length)
        # The vectors are read now, so that a fault in their file shows before the long work.
        self._bilstm_inputs = _read_bilstm_inputs(self.splits, vectors, fitting.max_length) if vectors else None

    def row(self, columns: Sequence[str]) -> dict[str, Any]:
        """Return the number of test pairs, the word-overlap baseline, and a summary of each column's accuracies.

        A column is "none", "frozen", "bilstm", "full" or a number of training pairs. Its summary is None if it does
        not apply: if there are fewer pairs than that number, or for "none" if the model has no next-sentence head.
        """
        return {
            "rows": len(self.splits["test"]),
            "tf_idf": self.baseline,
            "columns": {column: self._cell(column) for column in columns},
        }

    def _cell(self, column: str) -> dict[str, Any] | None:
        """Return the summary of one column's test accuracies, or None if the column does not apply."""
        if column == "none":
            # No seed changes this score.
            score = run_or_recall([self._job, column], 0, self._untrained_accuracy, self._versions)
            return None if score is None else summarise([score])
        if column == "frozen":
            return self._over_seeds(column, [column], self._frozen_accuracy)
        if column == "bilstm":
            if self._bilstm_inputs is None:
                raise ValueError("The column bilstm needs word vectors.")
            vectors_key = job_key(*self._bilstm_inputs.vectors.tolist())
            return self._over_seeds(column, [column, vectors_key], partial(_bilstm_accuracy, self._bilstm_inputs))

        available = len(self.splits["train"])
        size = available if column == "full" else int(column)
        if size > available:
            return None
        return self._over_seeds(column, [str(size), repr(self.fitting)], partial(self._fine_tuned_accuracy, size))

    def _over_seeds(self, column: str, facts: list[str], accuracy: Callable[[], float]) -> dict[str, Any]:
        """Measure an accuracy once for each seed, and return the summary.

        `facts` are what the accuracy depends on besides the pairs and the model. They name the stored runs.
        """
        job = [self._job, *facts]
        return over_seeds(column, job, self.runs.seeds, lambda: {"accuracy": accuracy()}, self._versions)["accuracy"]

    def _untrained_accuracy(self) -> float | None:
        """Return the test accuracy of the model's next-sentence head as it is, or None if there is no such head."""
        model = self.encoder.next_sentence_model()
        if model is None:
            return None
        # BERT's label for a sentence that follows is 0, whereas a positive pair's label is 1.
        return 1 - _accuracy(model, self.encoder.encode(_with_labels(self.splits["test"])))

    def _fine_tuned_accuracy(self, size: int) -> float:
        """Fine-tune the model on `size` training pairs, drawn with the run's seed, and return its test accuracy."""
        train = sample_rows(self.splits["train"], size, torch.initial_seed())
        test = self.splits["test"]
        logits = self.encoder.classify(_with_labels(train), _with_labels(test), self.fitting)
        return float(np.mean(logits.argmax(1).numpy() == [pair.same for pair in test]))

    def _frozen_accuracy(self) -> float:
        """Train a new head on the frozen model's states, and return its test accuracy."""
        examples = self._frozen_examples
        width = len(examples["train"][0]["states"])
        return _train_and_test(FrozenPairHead(width), examples)

    @cached_property
    def _frozen_examples(self) -> dict[str, list[Example]]:
        """The frozen model's state for each pair of each split, standardised by the training pairs' statistics.

        They are worked out once, for all runs.
        """
        states = {}
        # Loading may draw random numbers. Without the fork, a run's draws would depend on whether it came first.
        with torch.random.fork_rng(devices=[]):
            for name, pairs in self.splits.items():
                states[name] = self.encoder.summary_states(self.encoder.encode(_with_labels(pairs)))
        mean = states["train"].mean(0)
        scale = states["train"].std(0, correction=0) + 1e-6

        examples: dict[str, list[Example]] = {}
        for name, pairs in self.splits.items():
            examples[name] = [
                {"states": (state - mean) / scale, "labels": pair.same}
                for state, pair in zip(states[name], pairs, strict=True)
            ]
        return examples


def _with_labels(pairs: Sequence[Pair]) -> list[TextsWithLabel]:
    return [((pair.first, pair.second), pair.same) for pair in pairs]


def _read_bilstm_inputs(splits: Splits, path: Path, max_words: int) -> _BiLstmInputs:
    """Return the pairs as word ids, cut to `max_words` a sentence, with their words' vectors from the file."""
    texts = {text for pairs in splits.values() for pair in pairs for text in (pair.first, pair.second)}
    words = {word for text in texts for word in _WORD.findall(text)}
    known = read_vectors(path, sorted(words))
    word_ids = {word: number for number, word in enumerate(known, _FIRST_KNOWN_WORD)}

    ids = {}
    for text in texts:
        ids[text] = [word_ids.get(word, _UNKNOWN_WORD) for word in _WORD.findall(text)[:max_words]]
    examples: dict[str, list[Example]] = {}
    for name, pairs in splits.items():
        examples[name] = [{"first": ids[pair.first], "second": ids[pair.second], "labels": pair.same} for pair in pairs]

    known_vectors = np.stack(list(known.values()))
    zeros = np.zeros((_FIRST_KNOWN_WORD, known_vectors.shape[1]), known_vectors.dtype)
    return _BiLstmInputs(examples, torch.from_numpy(np.concatenate([zeros, known_vectors])))


def _bilstm_accuracy(inputs: _BiLstmInputs) -> float:
    """Train a new biLSTM, and return its test accuracy."""
    return _train_and_test(BiLstm(inputs.vectors), inputs.examples)


def _train_and_test(head: torch.nn.Module, examples: dict[str, list[Example]]) -> float:
    """Train a small network, keep the epoch that is best on dev, and return its accuracy on test."""
    fit(on_device(head), examples["train"], _HEAD_FITTING, dev_score=lambda: _accuracy(head, examples["dev"]))
    return _accuracy(head, examples["test"])


def _accuracy(model: Any, examples: Sequence[Example]) -> float:
    """Return the share of the examples whose label has the model's highest logit."""
    predictions = torch.stack(predict(model, examples)).argmax(1).numpy()
    return float(np.mean(predictions == [example["labels"] for example in examples]))
