"""Does the work of `coelm evaluate`, which scores several models on several tasks, and goes on if one fails."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coelm.errors import CoelmError, CorpusError
from coelm.evaluation.tasks import plan_tasks
from coelm.progress import log
from coelm.reading.documents import Document
from coelm.reading.items import Pair


@dataclass(frozen=True)
class OwnPairs:
    """Holds a user's minimal pairs, and how they are scored. `score_pairs` explains the two choices."""

    pairs: Sequence[Pair]
    mean: bool
    start_token: bool


@dataclass(frozen=True)
class Evaluation:
    """Holds the scores of the tasks that ran, and the errors of those that failed."""

    results: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """The scores, as `results[model][task][measure]`."""
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    """The errors, as `failures[model][task]`. A model without any is left out."""
    items: list[dict[str, Any]] = field(default_factory=list)
    """A row for each model and each of the user's own pairs, and if they were asked for, each item of a task."""

    def raise_failures(self) -> None:
        """Raise one error that names every task that failed, if any did."""
        tasks_by_error: dict[str, dict[str, None]] = {}
        for errors in self.failures.values():
            for task, error in errors.items():
                tasks_by_error.setdefault(error, {})[task] = None
        if tasks_by_error:
            failed = " ".join(f"{', '.join(tasks)} failed: {error}" for error, tasks in tasks_by_error.items())
            raise CoelmError(f"{failed} The same command runs only what is missing.")


def evaluate_models(
    models: Sequence[str],
    task_names: Sequence[str],
    data_folder: Path | None,
    domains: Mapping[str, Iterable[Document]],
    shots: Sequence[int],
    limit: int | None,
    seed: int,
    trust_remote_code: bool = False,
    own: OwnPairs | None = None,
    device: str | None = None,
    chat: bool = False,
    with_items: bool = False,
) -> Evaluation:
    """Score each model on the tasks, which `plan_tasks` makes from the arguments up to the `seed`.

    If there are `own` pairs, they are scored too, and the benchmarks only if some are asked for. With `chat`, texts
    go through each model's chat template. `with_items` keeps the scores of the tasks' items too.
    """
    unreadable: dict[str, str] = {}
    only_pairs = own and not (task_names or data_folder or domains)
    tasks = [] if only_pairs else plan_tasks(task_names, data_folder, domains, shots, limit, seed, unreadable)
    if not tasks and not own:
        raise CorpusError(next(iter(unreadable.values())))
    tasks = [task.in_chat() for task in tasks] if chat else tasks
    for name, error in unreadable.items():
        log.warning(f"{name} is left out. {error}")

    from coelm.evaluation.evaluator import evaluators  # Mistakes in the tasks show before torch has loaded.
    from coelm.evaluation.pairs import pair_accuracies, score_pairs

    evaluation = Evaluation()
    for evaluator in evaluators(models, trust_remote_code, device):
        failures = dict(unreadable)
        evaluation.results[evaluator.source] = evaluator.evaluate(
            tasks, failures, evaluation.items if with_items else None
        )
        if own:
            count = len(own.pairs)
            chosen = sorted(random.Random(seed).sample(range(count), min(limit or count, count)))
            items = score_pairs(evaluator, [own.pairs[number] for number in chosen], own.mean, own.start_token, chat)
            evaluation.results[evaluator.source] |= pair_accuracies(items)
            evaluation.items.extend(items)
        if failures:
            evaluation.failures[evaluator.source] = failures
    return evaluation
