"""Does the work of `coelm evaluate`, which scores several models on several tasks, and goes on if one fails."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.errors import CoelmError, CorpusError
from coelm.evaluation.tasks import plan_tasks
from coelm.progress import log


@dataclass(frozen=True)
class Evaluation:
    """Holds the scores of the tasks that ran, and the errors of those that failed."""

    results: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """The scores, as `results[model][task][measure]`."""
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    """The errors, as `failures[model][task]`. A model without any is left out."""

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
) -> Evaluation:
    """Score each model on the tasks, which `plan_tasks` makes from the arguments between the first and the last."""
    unreadable: dict[str, str] = {}
    tasks = plan_tasks(task_names, data_folder, domains, shots, limit, seed, unreadable)
    if not tasks:
        raise CorpusError(next(iter(unreadable.values())))
    for name, error in unreadable.items():
        log.warning(f"{name} is left out. {error}")

    from coelm.evaluation.evaluator import evaluators  # Mistakes in the tasks show before torch has loaded.

    evaluation = Evaluation()
    for evaluator in evaluators(models, trust_remote_code):
        failures = dict(unreadable)
        evaluation.results[evaluator.source] = evaluator.evaluate(tasks, failures)
        if failures:
            evaluation.failures[evaluator.source] = failures
    return evaluation
