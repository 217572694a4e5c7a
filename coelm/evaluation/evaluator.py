"""`coelm evaluate` and `coelm probe`. Each finished result is stored with its model, and is not worked out again."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import torch
from transformers import AutoModelForCausalLM, set_seed

from coelm.errors import StorageError, needs_extra
from coelm.evaluation.clustering import ClusteringResult, Draw, cluster
from coelm.evaluation.tasks import HARNESS, Task
from coelm.hub_cards.cards import refresh_model_card
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.loading import load_model, load_tokenizer, model_folder, model_version
from coelm.progress import log
from coelm.storage import ResultFile, cache_folder, result_key


class ModelEvaluator:
    """A model under test. Its weights load only when a result is missing."""

    def __init__(self, source: str, trust_remote_code: bool = False) -> None:
        self.source, self.trust_remote_code = source, trust_remote_code
        self.version, self.folder = model_version(source), Path(model_folder(source))
        self.tokenizer = load_tokenizer(source, trust_remote_code)
        if self.tokenizer.eos_token_id is None and self.tokenizer.bos_token_id is None:
            raise StorageError(f"{source} has no token that begins or ends a text. Name a causal language model.")
        beside = self.folder.is_dir() and os.access(self.folder, os.W_OK)
        path = self.folder / "evaluation.json" if beside else cache_folder() / f"{quote(source, safe='')}.json"
        self._file = ResultFile(path)

    @cached_property
    def model(self) -> Any:
        # A checkpoint's half precision is many times slower on most CPUs, and changes scores.
        model = load_model(self.source, self.trust_remote_code, dtype=torch.float32)
        return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()

    def evaluate(self, tasks: Sequence[Task]) -> dict[str, dict[str, Any]]:
        results, stored = {}, self._stored()
        for task in tasks:
            if task.fingerprint not in stored:
                log.info(f"{self.source}: {task.name}")
                stored[task.fingerprint] = {"task": task.name, **self._run(task)}
                self._store(task.fingerprint, stored[task.fingerprint])
            results[task.name] = {k: v for k, v in stored[task.fingerprint].items() if k != "task"}
        return results

    def probe(self, draws: Mapping[str, Sequence[Draw]], seed: int) -> dict[str, dict[str, list[ClusteringResult]]]:
        """For the model, and for one of its shape with random weights, each kind's draws."""
        with needs_extra("evaluate", "coelm probe"):
            import evaluate  # noqa: F401
            import umap  # noqa: F401
        set_seed(seed)
        config = self.model.config
        if isinstance(self.model, CoelmForCausalLM):
            blank = CoelmForCausalLM(config)
        else:
            blank = AutoModelForCausalLM.from_config(config, trust_remote_code=self.trust_remote_code)
        found = {}
        for name, model in (("trained", self.model), ("untrained", blank.to(self.model.device).eval())):
            log.info(f"{self.source}: clustering the states of the {name} model")
            found[name] = {kind: [cluster(model, self.tokenizer, d, seed) for d in own] for kind, own in draws.items()}
        for kind, figures in probe_figures(found).items():
            rows = sum(len(texts) for draw in draws[kind] for texts in draw.values())
            result = {"task": f"probe/{kind}", "rows": rows, **figures}
            self._store(result_key(draws[kind], seed), result)
        return found

    def probe_or_recall(self, draws: Mapping[str, Sequence[Draw]], seed: int) -> dict[str, dict[str, float]]:
        """The probe's figures, by kind. It runs only if those of these draws are not stored."""
        stored, keys = self._stored(), {kind: result_key(own, seed) for kind, own in draws.items()}
        if not stored.keys() >= set(keys.values()):
            return probe_figures(self.probe(draws, seed))
        return {kind: {k: v for k, v in stored[key].items() if k not in ("task", "rows")} for kind, key in keys.items()}

    def _run(self, task: Task) -> dict[str, Any]:
        with needs_extra("evaluate", "coelm evaluate"):
            from coelm.evaluation.linguistic import TESTS

            if task.kind in HARNESS:
                from coelm.evaluation.harness import load_task, run_harness
        if task.kind not in HARNESS:
            return TESTS[task.kind](self.model, self.tokenizer, task) | {"rows": len(task.scored_rows)}
        logging.getLogger("lm_eval").setLevel(logging.ERROR)
        loaded = load_task(task)
        return run_harness(self.model, self.tokenizer, task, loaded)

    def _stored(self) -> dict[str, dict[str, Any]]:
        """Return the finished results by their keys, or none if the model has changed since they were stored."""
        stored = self._file.read()
        return stored["results"] if stored.get("model") == self.version else {}

    def _store(self, key: str, result: dict[str, Any]) -> None:
        """Add a result to the file and to the model's card. The file is read again, as another process may add some."""
        results = self._stored() | {key: result}
        self._file.write(model=self.version, results=results)
        if self._file.path.parent == self.folder:
            refresh_model_card(self.folder, list(results.values()))


def evaluators(sources: Sequence[str], trust_remote_code: bool) -> Iterator[ModelEvaluator]:
    """All are checked before the first is scored. None is kept afterwards, so that its memory is freed."""
    waiting = [ModelEvaluator(source, trust_remote_code) for source in sources]
    while waiting:
        yield waiting.pop(0)


def probe_figures(found: Mapping[str, Mapping[str, Sequence[ClusteringResult]]]) -> dict[str, dict[str, float]]:
    """Means over the draws, with their standard errors, by kind."""
    figures: dict[str, dict[str, float]] = {}
    for state, kinds in found.items():
        for kind, draws in kinds.items():
            for measure in ("purity", "ari"):
                values, name = (
                    [getattr(d, measure) for d in draws],
                    measure if state == "trained" else f"{state}_{measure}",
                )
                spread = float(np.std(values) / max(len(values) - 1, 1) ** 0.5)
                figures.setdefault(kind, {}).update({name: float(np.mean(values)), f"{name}_stderr": spread})
    return figures
