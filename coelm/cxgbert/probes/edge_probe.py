"""`coelm cxgbert edges`: edge probing of a frozen model (§4.1.1, after Tenney et al., 2019)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from coelm.corpus.sampling import sample_rows
from coelm.cxgbert.data.edge_files import Labelled
from coelm.cxgbert.probes.encoder import Encoder
from coelm.cxgbert.probes.fitting import Example, fit, on_device, predict
from coelm.cxgbert.probes.heads import EdgeHead
from coelm.cxgbert.probes.runs import job_key, over_seeds
from coelm.errors import CorpusError, SettingsError
from coelm.evaluation.f1 import f1_score
from coelm.progress import log
from coelm.settings import FittingSettings, RunSettings


class EdgeProbe:
    def __init__(
        self,
        splits: Mapping[str, Sequence[Labelled]],
        encoder: Encoder,
        layer: int,
        fitting: FittingSettings,
        runs: RunSettings,
    ) -> None:
        self.encoder, self.layer, self.fitting, self.runs = encoder, layer, fitting, runs
        self.splits = {
            name: self._readable(sample_rows(rows, runs.rows(name), runs.seed)) for name, rows in splits.items()
        }
        self.labels = sorted({label for row in self.splits["train"] for t in row.targets for label in t.labels})

    def run(self) -> dict[str, Any]:
        job, test = job_key(self.splits, self.encoder.version, self.layer, self.fitting), self.splits["test"]
        metrics = over_seeds("edges", job, self.runs.seeds, self._train)
        return {"rows": sum(len(row.targets) for row in test), "metrics": metrics, "lookup_f1": self._lookup()}

    def _readable(self, rows: Sequence[Labelled]) -> list[Labelled]:
        """Without the targets that have no tokens."""
        kept = [
            Labelled(words, [t for t in targets if all(starts[a] < ends[b - 1] for a, b in t.spans)])
            for (words, targets), (_, starts, ends) in zip(
                rows, self.encoder.align([r.words for r in rows]), strict=True
            )
        ]
        if not any(row.targets for row in kept):
            raise CorpusError(f"No span lies within the first {self.encoder.max_length} tokens. Raise --max-length.")
        if lost := sum(len(row.targets) for row in rows) - sum(len(row.targets) for row in kept):
            log.warning(f"Targets left out, as beyond {self.encoder.max_length} tokens or unreadable: {lost:,}.")
        return [row for row in kept if row.targets]

    def _train(self) -> dict[str, float]:
        first = self._examples["train"][0]
        head = on_device(EdgeHead(first["states"].shape[1], len(first["spans"][0]), len(self.labels)))
        fit(head, self._examples["train"], self.fitting, judge=lambda: self._score(head, "dev"))
        return {"f1": self._score(head, "test")}

    def _score(self, head: EdgeHead, split: str) -> float:
        rows, names = self.splits[split], np.array(self.labels)
        found = zip(predict(head, self._examples[split]), rows, strict=True)
        return _score_labels(
            (names[own] for logits, row in found for own in logits[: len(row.targets)].numpy() > 0), rows
        )

    def _lookup(self) -> float:
        """The score without a model: the commonest labels of the same words, or else the commonest of all."""

        def keyed(split: str) -> Iterable[tuple[str, tuple[str, ...]]]:
            rows = self.splits[split]
            return ((str([words[a:b] for a, b in t.spans]), t.labels) for words, targets in rows for t in targets)

        seen = defaultdict[str, Counter[tuple[str, ...]]](Counter)
        for key, labels in keyed("train"):
            seen[key][labels] += 1
            seen[""][labels] += 1
        return _score_labels(
            (seen.get(key, seen[""]).most_common(1)[0][0] for key, _ in keyed("test")), self.splits["test"]
        )

    @cached_property
    def _examples(self) -> dict[str, list[Example]]:
        """Worked out once, for all runs. States are kept in half precision."""
        with torch.random.fork_rng(devices=[]):  # or a run's draws would depend on whether it came first
            model = self.encoder.load(output_hidden_states=True)
        if not -(layers := model.config.num_hidden_layers) - 1 <= self.layer <= layers:
            raise SettingsError(f"{self.encoder.source} has no layer {self.layer}. Pass one from 0 to {layers}.")
        examples: dict[str, list[Example]] = {}
        for name, rows in self.splits.items():
            aligned = self.encoder.align([row.words for row in rows])
            states = predict(model, [a.example for a in aligned], lambda out: out.hidden_states[self.layer].bfloat16())
            examples[name] = [
                {
                    "states": own,
                    "spans": np.array([[(starts[a], ends[b - 1]) for a, b in t.spans] for t in row.targets]),
                    "labels": np.array([[label in t.labels for label in self.labels] for t in row.targets], np.int8),
                }
                for row, (_, starts, ends), own in zip(rows, aligned, states, strict=True)
            ]
        return examples


def _score_labels(predictions: Iterable[Iterable[str]], rows: Sequence[Labelled]) -> float:
    """Return the micro-averaged F1 of the labels that were predicted for each target of these rows."""
    targets = (target for row in rows for target in row.targets)
    right = predicted = wanted = 0
    for labels, target in zip(map(set, predictions), targets, strict=True):
        right += len(labels & set(target.labels))
        predicted += len(labels)
        wanted += len(set(target.labels))
    return f1_score(right, predicted, wanted)
