"""Runs the tasks of `coelm evaluate` and `coelm probe` on a model, and stores each result as soon as it is finished."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import torch
from transformers import AutoModelForCausalLM, set_seed

from coelm.errors import StorageError, first_line, is_out_of_memory, needs_extra
from coelm.evaluation.clustering import ClusteringResult, Draw, cluster
from coelm.evaluation.construction_items import TESTS
from coelm.evaluation.construction_tests import score_test
from coelm.evaluation.tasks import HARNESS_TASKS, TASKS_FOR_MASKED_MODELS, Scored, Task, method_of
from coelm.evaluation.triplets import Triplet, triplet_accuracy
from coelm.hub_cards.cards import refresh_model_card
from coelm.modeling_coelm import CoelmForCausalLM
from coelm.models.loading import (
    choose_device,
    is_masked,
    load_model,
    load_tokenizer,
    model_folder,
    model_version,
    tokenizer_version,
)
from coelm.progress import log
from coelm.storage import ResultFile, cache_folder, result_key
from coelm.storage.chunks import remembered

_LONGEST_FILE_NAME = 120


class ModelEvaluator:
    """Scores one model, whose `source` is a folder or a Hub id. Its weights load only when they are needed.

    The results are stored in the model's folder, or in the cache if it has no folder that can be written to.
    """

    def __init__(self, source: str, trust_remote_code: bool = False, device: str | None = None) -> None:
        self.source = source
        self.trust_remote_code = trust_remote_code
        self.device = choose_device(device)
        self.version = model_version(source)
        self.tokenizer_version = tokenizer_version(source)
        self.folder = Path(model_folder(source))
        self.tokenizer = load_tokenizer(source, trust_remote_code)
        self.is_masked = is_masked(source)
        if not self.is_masked and self.tokenizer.eos_token_id is None and self.tokenizer.bos_token_id is None:
            raise StorageError(f"{source} has no token that begins or ends a text. Name a language model.")
        self._cache = cache_folder() / "scores" / result_key(self.version, self.tokenizer_version)
        if self.folder.is_dir() and os.access(self.folder, os.W_OK):
            self._file = ResultFile(self.folder / "evaluation.json")
        else:
            name = quote(source, safe="")
            if len(name) > _LONGEST_FILE_NAME:
                name = result_key(source)
            self._file = ResultFile(cache_folder() / f"{name}.json")

    def check_causal(self, purpose: str) -> None:
        """Refuse a masked model, for a `purpose` that needs one that predicts the next word."""
        if self.is_masked:
            raise StorageError(f"{self.source} is a masked model, and {purpose} needs a causal one. Name one.")

    @cached_property
    def model(self) -> Any:
        """The model in full precision, on its device."""
        # A checkpoint's half precision is many times slower on most CPUs, and changes scores.
        head = "AutoModelForMaskedLM" if self.is_masked else "AutoModelForCausalLM"
        return load_model(self.source, self.trust_remote_code, head, dtype=torch.float32).to(self.device).eval()

    def unload(self) -> None:
        """Free the model's memory. It loads again if it is needed."""
        vars(self).pop("model", None)

    def remembered(self, key: str, work: Callable[[Any, Any], Sequence[np.ndarray]]) -> list[np.ndarray]:
        """Return the arrays that `work(model, tokenizer)` gives. They are kept in the cache, under the `key`."""
        return remembered(self._cache, key, lambda: work(self.model, self.tokenizer))

    def evaluate(
        self, tasks: Sequence[Task], failures: dict[str, str] | None = None, items: list[dict[str, Any]] | None = None
    ) -> dict[str, dict[str, Any]]:
        """Return the scores as `results[task name][measure]`. A task whose result is stored is not run again.

        With `failures`, a task that fails is left out, and its error is put there under its name. With `items`, a
        row for each item of each task is added to that list.
        """
        stored = self._stored()
        results = {}
        for task in tasks:
            key = task.fingerprint
            item_file = ResultFile(self._cache / f"{key}.json")
            own_items = None if items is None else item_file.read().get("items")
            if key not in stored or (items is not None and own_items is None):
                log.info(f"{self.source}: {task.name}")
                try:
                    scores, own_items = self._run(task)
                except Exception as error:  # lm-eval and a model's own code can raise any kind of error.
                    if failures is None or is_out_of_memory(error):
                        raise
                    failures[task.name] = f"{first_line(error)}."
                    log.warning(f"{task.name} failed, and is left out. {failures[task.name]}")
                    continue
                stored[key] = {"task": task.name, **scores, "method": method_of(task.kind)}
                self._store(key, stored[key])
                with suppress(OSError):  # Without a cache, only time is lost.
                    item_file.write(items=own_items)
            results[task.name] = _without(stored[key], "task", "method")
            if items is not None:
                items += [{"model": self.source, "task": task.name, **item} for item in own_items or ()]
        return results

    def probe(self, draws: Mapping[str, Sequence[Draw]], seed: int) -> dict[str, dict[str, list[ClusteringResult]]]:
        """Run the clustering probe on the model and on an untrained one of its shape, and store the mean scores.

        `draws` holds the samples for each kind of construction. Return `results[state][kind]`, a list with a result
        for each sample, where `state` is "trained" or "untrained".
        """
        self.check_causal("coelm probe")
        with needs_extra("evaluate", "coelm probe"):
            import evaluate  # noqa: F401
            import umap  # noqa: F401
        set_seed(seed)
        models = {"trained": self.model, "untrained": self._untrained_model()}

        results: dict[str, dict[str, list[ClusteringResult]]] = {}
        for state, model in models.items():
            log.info(f"{self.source}: clustering the states of the {state} model")
            results[state] = {}
            for kind in draws:
                results[state][kind] = [cluster(model, self.tokenizer, draw, seed) for draw in draws[kind]]

        for kind, figures in probe_figures(results).items():
            constructs = sum(len(texts) for draw in draws[kind] for texts in draw.values())
            self._store(result_key(draws[kind], seed), {"task": f"probe/{kind}", "rows": constructs, **figures})
        return results

    def probe_with_triplets(self, triplets: list[Triplet], seed: int) -> dict[str, float]:
        """Return the accuracy on the triplets of the model and of an untrained one of its shape, and store them."""
        set_seed(seed)
        figures: dict[str, float] = {"rows": len(triplets), "chance": 0.5}
        for name, model in (("acc", self.model), ("untrained_acc", self._untrained_model())):
            figures[name], figures[f"{name}_stderr"] = triplet_accuracy(model, self.tokenizer, triplets)
        self._store(result_key(triplets, seed), {"task": "probe/matched", **figures})
        return figures

    def probe_or_recall(self, draws: Mapping[str, Sequence[Draw]], seed: int) -> dict[str, dict[str, float]]:
        """Return the probe's mean scores as `figures[kind][measure]`.

        The probe runs only if the scores for these draws and this seed are not all stored.
        """
        stored = self._stored()
        keys = {kind: result_key(draws[kind], seed) for kind in draws}
        if all(key in stored for key in keys.values()):
            return {kind: _without(stored[key], "task", "rows") for kind, key in keys.items()}
        return probe_figures(self.probe(draws, seed))

    def _untrained_model(self) -> Any:
        """Return a model of the same architecture and sizes, with random weights."""
        config = self.model.config
        if isinstance(self.model, CoelmForCausalLM):
            untrained = CoelmForCausalLM(config)
        else:
            untrained = AutoModelForCausalLM.from_config(config, trust_remote_code=self.trust_remote_code)
        return untrained.to(self.model.device).eval()

    def _run(self, task: Task) -> Scored:
        """Score the model on a task."""
        if task.kind not in TASKS_FOR_MASKED_MODELS:
            self.check_causal(task.kind)
        if task.chat and not self.tokenizer.chat_template:
            raise StorageError(f"{self.source} has no chat template. Leave out --chat-template.")
        if task.kind in TESTS:
            return score_test(self.model, self.tokenizer, task.scored_rows, task.chat)
        with needs_extra("evaluate", "coelm evaluate"):
            from coelm.evaluation.linguistic import SCORERS

            if task.kind in HARNESS_TASKS:
                from coelm.evaluation.harness import load_task, run_harness
        if task.kind not in HARNESS_TASKS:
            scores, items = SCORERS[task.kind](self.model, self.tokenizer, task)
            numbered = zip(task.scored_row_numbers(len(task.rows or ())), items, strict=True)
            return scores | {"rows": len(items)}, [{"id": number, **item} for number, item in numbered]
        logging.getLogger("lm_eval").setLevel(logging.ERROR)
        harness_task = load_task(task)  # Data that can't be loaded is reported before the weights load.
        return run_harness(self.model, self.tokenizer, task, harness_task)

    def _stored(self) -> dict[str, dict[str, Any]]:
        """Return the finished results by their keys, or none if the model has changed since they were stored."""
        stored = self._file.read()
        # Release 0.1.0 did not record the tokenizer.
        same_tokenizer = stored.get("tokenizer", self.tokenizer_version) == self.tokenizer_version
        return stored["results"] if stored.get("model") == self.version and same_tokenizer else {}

    def _store(self, key: str, result: dict[str, Any]) -> None:
        """Add a result to the file of results, and to the model's card if that file is in the model's folder."""
        # The file is read again, since another process may have added results.
        results = self._stored() | {key: result}
        self._file.write(model=self.version, tokenizer=self.tokenizer_version, results=results)
        if self._file.path.parent == self.folder:
            current = (each for each in results.values() if each.get("method", 1) == method_of(each["task"]))
            refresh_model_card(self.folder, list(current))


def _without(result: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """Return a copy of the result that lacks these fields."""
    return {name: value for name, value in result.items() if name not in names}


def evaluators(sources: Sequence[str], trust_remote_code: bool, device: str | None) -> Iterator[ModelEvaluator]:
    """Yield an evaluator for each model. All the models are checked before the first evaluator is yielded."""
    waiting = [ModelEvaluator(source, trust_remote_code, device) for source in sources]
    while waiting:
        yield waiting.pop(0)  # The list lets go of each evaluator, so that its model's memory can be freed.


def probe_figures(results: Mapping[str, Mapping[str, Sequence[ClusteringResult]]]) -> dict[str, dict[str, float]]:
    """Return the means over the draws of what `ModelEvaluator.probe` gave, as `figures[kind][measure]`.

    The measures are `purity`, `ari`, `untrained_purity` and `untrained_ari`. Each has a standard error, whose name
    ends in `_stderr`.
    """
    figures: dict[str, dict[str, float]] = {}
    for state, kinds in results.items():
        for kind, draws in kinds.items():
            scores = figures.setdefault(kind, {})
            for measure in ("purity", "ari"):
                name = measure if state == "trained" else f"{state}_{measure}"
                values = [getattr(draw, measure) for draw in draws]
                scores[name] = float(np.mean(values))
                scores[f"{name}_stderr"] = float(np.std(values) / max(len(values) - 1, 1) ** 0.5)
    return figures
