"""Seeded runs. Each finished one is kept in the user's cache, so a stopped command goes on after it."""

import hashlib
import json
import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from transformers import set_seed

from coelm import __version__
from coelm.progress import log
from coelm.storage import FORMAT_VERSIONS, atomic, cache_folder

T = TypeVar("T")


def digest(facts: Any) -> str:
    return hashlib.blake2b(json.dumps(facts, default=repr).encode(), digest_size=12).hexdigest()


def remembered(job: Any, seed: int, work: Callable[[], T]) -> T:
    """`job` holds all else that the result follows from."""
    version = FORMAT_VERSIONS["evaluation"]
    path = cache_folder() / "cxgbert" / f"{digest([__version__, version, job, seed])}.json"
    if path.is_file():
        return json.loads(path.read_text(encoding="utf-8"))["result"]
    set_seed(seed)
    result = work()
    with atomic(path) as draft:
        draft.write_text(json.dumps({"format_version": version, "result": result}), encoding="utf-8")
    return result


def over_seeds(name: str, job: Any, seeds: range, work: Callable[[], dict[str, float]]) -> dict[str, dict[str, Any]]:
    """A summary of each of the work's figures."""
    results = []
    for seed in seeds:
        results.append(remembered(job, seed, work))
        log.info(f"{name}, seed {seed}: {', '.join(f'{key} {value:.3f}' for key, value in results[-1].items())}")
    return {key: summarise(result[key] for result in results) for key in results[0]}


def summarise(scores: Iterable[float]) -> dict[str, Any]:
    """The paper reports the best. The spread is a standard deviation, which one run doesn't have."""
    runs = list(scores)
    spread = statistics.stdev(runs) if len(runs) > 1 else None
    return {"best": max(runs), "mean": statistics.fmean(runs), "spread": spread, "runs": runs}


def sample(rows: Sequence[T], size: int | None, seed: int) -> list[T]:
    """In their own order."""
    return [rows[n] for n in sorted(random.Random(seed).sample(range(len(rows)), min(size or len(rows), len(rows))))]
