"""Runs `coelm cxgbert edges`: edge probing of a frozen model (CxGBERT, §4.1.1, after Tenney et al., 2019).

A small head learns to predict the labels of spans from the model's states, while the model itself never changes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from coelm.corpus.sampling import sample_rows
from coelm.cxgbert.data.edge_files import SentenceWithTargets, Target
from coelm.cxgbert.probes.encoder import AlignedSentence, Encoder
from coelm.cxgbert.probes.fitting import Example, fit, on_device, predict
from coelm.cxgbert.probes.heads import EdgeHead
from coelm.cxgbert.probes.runs import job_key, over_seeds
from coelm.errors import CorpusError, SettingsError
from coelm.evaluation.f1 import f1_score
from coelm.progress import log
from coelm.settings import FittingSettings, RunSettings


class EdgeProbe:
    """Probes one layer of a model. Layer 0 is the embeddings, and a negative layer counts from the end."""

    def __init__(
        self,
        splits: Mapping[str, Sequence[SentenceWithTargets]],
        encoder: Encoder,
        layer: int,
        fitting: FittingSettings,
        runs: RunSettings,
    ) -> None:
        self.encoder = encoder
        self.layer = layer
        self.fitting = fitting
        self.runs = runs
        self.splits = {}
        for name, sentences in splits.items():
            sample = sample_rows(sentences, runs.rows(name), runs.seed)
            self.splits[name] = self._without_unreadable_targets(sample)
        self.labels = sorted({label for target in _targets(self.splits["train"]) for label in target.labels})
        """The labels that occur in training, in the order of the head's outputs."""

    def run(self) -> dict[str, Any]:
        """Train a head for each seed. Return the number of test targets, the heads' F1, and the lookup baseline's."""
        job = job_key(self.splits, self.encoder.version, self.layer, self.fitting)
        metrics = over_seeds("edges", job, self.runs.seeds, self._train_and_test, self.encoder.tokenizer_version)
        return {"rows": len(_targets(self.splits["test"])), "metrics": metrics, "lookup_f1": self._lookup_baseline()}

    def _without_unreadable_targets(self, sentences: Sequence[SentenceWithTargets]) -> list[SentenceWithTargets]:
        """Return the sentences with only those targets whose spans all have tokens. Warn if any target is lost.

        A sentence that has no target left is dropped.
        """
        alignments = self.encoder.align([sentence.words for sentence in sentences])
        kept = []
        for sentence, alignment in zip(sentences, alignments, strict=True):
            readable = [target for target in sentence.targets if _has_tokens(target, alignment)]
            if readable:
                kept.append(SentenceWithTargets(sentence.words, readable))
        if not kept:
            raise CorpusError(f"No span lies within the first {self.encoder.max_length} tokens. Raise --max-length.")
        if lost := len(_targets(sentences)) - len(_targets(kept)):
            log.warning(f"Targets left out, as beyond {self.encoder.max_length} tokens or unreadable: {lost:,}.")
        return kept

    def _train_and_test(self) -> dict[str, float]:
        """Train a new head, keep the epoch that is best on dev, and return its F1 on test."""
        train = self._examples["train"]
        width = train[0]["states"].shape[1]
        spans_per_target = train[0]["spans"].shape[1]
        head = on_device(EdgeHead(width, spans_per_target, len(self.labels)))
        fit(head, train, self.fitting, dev_score=lambda: self._score(head, "dev"))
        return {"f1": self._score(head, "test")}

    def _score(self, head: EdgeHead, split: str) -> float:
        """Return the head's F1 on a split. Every label with a positive logit counts as predicted."""
        sentences = self.splits[split]
        labels = np.array(self.labels)
        predictions = []
        for sentence, logits in zip(sentences, predict(head, self._examples[split]), strict=True):
            unpadded = logits[: len(sentence.targets)].numpy()
            predictions += [labels[is_predicted] for is_predicted in unpadded > 0]
        return _score_labels(predictions, sentences)

    def _lookup_baseline(self) -> float:
        """Return the test F1 that needs no model: each target gets the labels that its words most often have in train.

        Words that were no target in train get the commonest labels of all.
        """
        counts_by_words = defaultdict[str, Counter[tuple[str, ...]]](Counter)
        overall_counts = Counter[tuple[str, ...]]()
        for words, labels in _words_and_labels(self.splits["train"]):
            counts_by_words[words][labels] += 1
            overall_counts[labels] += 1

        predictions = []
        for words, _ in _words_and_labels(self.splits["test"]):
            commonest, _ = counts_by_words.get(words, overall_counts).most_common(1)[0]
            predictions.append(commonest)
        return _score_labels(predictions, self.splits["test"])

    @cached_property
    def _examples(self) -> dict[str, list[Example]]:
        """The head's inputs for each sentence of each split. They are worked out once, for all runs."""
        # Loading may draw random numbers. Without the fork, a run's draws would depend on whether it came first.
        with torch.random.fork_rng(devices=[]):
            model = self.encoder.load(output_hidden_states=True)
        layers = model.config.num_hidden_layers
        if not -layers - 1 <= self.layer <= layers:
            raise SettingsError(f"{self.encoder.source} has no layer {self.layer}. Pass one from 0 to {layers}.")

        def read_layer(output: Any) -> torch.Tensor:
            return output.hidden_states[self.layer].bfloat16()  # All states stay in memory, so they take 16 bits.

        examples = {}
        for name, sentences in self.splits.items():
            alignments = self.encoder.align([sentence.words for sentence in sentences])
            states = predict(model, [alignment.example for alignment in alignments], read_layer)
            examples[name] = [self._example(*parts) for parts in zip(sentences, alignments, states, strict=True)]
        return examples

    def _example(self, sentence: SentenceWithTargets, alignment: AlignedSentence, states: torch.Tensor) -> Example:
        """Return the arguments of `EdgeHead.forward` for one sentence, without the dimension of the batch."""
        spans = [_token_spans(target, alignment) for target in sentence.targets]
        has_label = [[label in target.labels for label in self.labels] for target in sentence.targets]
        return {"states": states, "spans": np.array(spans), "labels": np.array(has_label, np.int8)}


def _targets(sentences: Sequence[SentenceWithTargets]) -> list[Target]:
    return [target for sentence in sentences for target in sentence.targets]


def _token_spans(target: Target, alignment: AlignedSentence) -> list[tuple[int, int]]:
    """Return, for each of the target's spans of words, the position of its first token and the one after its last."""
    return [(alignment.starts[start], alignment.ends[end - 1]) for start, end in target.spans]


def _has_tokens(target: Target, alignment: AlignedSentence) -> bool:
    return all(start < end for start, end in _token_spans(target, alignment))


def _words_and_labels(sentences: Sequence[SentenceWithTargets]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield, for each target, the words of its spans as one string to look up, and its labels."""
    for sentence in sentences:
        for target in sentence.targets:
            yield str([sentence.words[start:end] for start, end in target.spans]), target.labels


def _score_labels(predictions: Iterable[Iterable[str]], sentences: Sequence[SentenceWithTargets]) -> float:
    """Return the micro-averaged F1 of the labels that were predicted for each target of these sentences."""
    right = predicted = wanted = 0
    for labels, target in zip(map(set, predictions), _targets(sentences), strict=True):
        right += len(labels & set(target.labels))
        predicted += len(labels)
        wanted += len(set(target.labels))
    return f1_score(right, predicted, wanted)
