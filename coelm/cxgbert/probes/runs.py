"""Repeats a probe with several seeds. Each finished run is kept, so a stopped command goes on after it."""

import statistics
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from transformers import set_seed

from coelm.progress import log
from coelm.storage import ResultFile, cache_folder, result_key

Result = TypeVar("Result")

job_key = partial(result_key, size=12)
"""Hashes the facts that a run depends on. The size is part of the names under which users' runs are kept."""

_KEY_START = ("0.1.0", 1)
"""Every key begins with these values, so that a later release still finds the runs that an earlier one kept."""


def run_or_recall(job: Any, seed: int, work: Callable[[], Result], versions: str) -> Result:
    """Return the result of `work` under this seed, from the user's cache if it was worked out before.

    `job` and `versions` must hold everything else that the result depends on. The first names the stored result, as
    it did in release 0.1.0. The second is stored with the result, which is worked out again if it has changed.
    """
    key = job_key(*_KEY_START, job, seed)
    file = ResultFile(cache_folder() / "cxgbert" / f"{key}.json")
    stored = file.read()
    if "result" in stored and stored.get("versions", versions) == versions:
        return stored["result"]
    set_seed(seed)
    result = work()
    file.write(result=result, versions=versions)
    return result


def over_seeds(
    name: str, job: Any, seeds: range, work: Callable[[], dict[str, float]], versions: str
) -> dict[str, dict[str, Any]]:
    """Run `work` once for each seed, and return a summary of each score that it gives. `name` is for the log."""
    results = []
    for seed in seeds:
        result = run_or_recall(job, seed, work, versions)
        scores = ", ".join(f"{measure} {score:.3f}" for measure, score in result.items())
        log.info(f"{name}, seed {seed}: {scores}")
        results.append(result)
    return {measure: summarise(result[measure] for result in results) for measure in results[0]}


def summarise(scores: Iterable[float]) -> dict[str, Any]:
    """Return the best score, which the paper reports, with the mean, the standard deviation and all the scores.

    The standard deviation is called `spread`, and is None after a single run.
    """
    runs = list(scores)
    spread = statistics.stdev(runs) if len(runs) > 1 else None
    return {"best": max(runs), "mean": statistics.fmean(runs), "spread": spread, "runs": runs}
