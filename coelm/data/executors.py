"""Runs the work on shards: on this machine, or as datatrove pipelines on local processes, Slurm or Ray."""

import multiprocessing
import os
import shlex
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor as Pool
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coelm.data.duplicate_search import DuplicateSearch
from coelm.data.shards import AnnotatedCorpus
from coelm.errors import SettingsError, needs_extra
from coelm.progress import progress_bar
from coelm.storage import remove

_WORKER_CORPUS: list[AnnotatedCorpus] = []
"""In a forked worker, this holds the one corpus that the worker annotates. Elsewhere it is empty."""

_UNITS_IN_A_TASK = 16
"""A task gets at most about this many shards. At the size of the paper's corpus, they take about an hour."""


@dataclass(frozen=True)
class Executor:
    """Says where shards are worked on, and by how many workers."""

    name: str | None = None
    """The datatrove executor to use: "local", "slurm" or "ray". None uses this machine without datatrove."""
    workers: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments for the datatrove executor. They override our own choices."""

    def check(self) -> None:
        """Refuse an executor that can't run here, so that the user hears of it before any work is done."""
        if self.name:
            extra = "ray" if self.name == "ray" else "datatrove"
            with needs_extra(extra, f"--executor {self.name}"):
                __import__("datatrove.executor")
                __import__(extra)
        if self.name == "slurm" and not shutil.which("sbatch"):
            raise SettingsError("--executor slurm needs sbatch, which is not on the PATH. Run it on a login node.")
        if self.name == "slurm" and "partition" not in self.options:
            raise SettingsError("--executor slurm needs a partition. Pass --executor-option partition=NAME.")

    def annotate(self, corpus: AnnotatedCorpus, shards: Sequence[str]) -> None:
        """Annotate the named shards, and wait for them. With Slurm, only submit the jobs."""
        if self.name is None:
            self._annotate_in_pool(corpus, shards)
        else:
            from coelm.data.pipeline_step import AnnotationStep

            folder = corpus.folder.resolve()
            self._run_step(AnnotationStep(folder, shards), len(shards), folder / "logs", "annotate")

    def _annotate_in_pool(self, corpus: AnnotatedCorpus, shards: Sequence[str]) -> None:
        """Annotate the shards in forked processes, or in threads where forking is impossible or not worth it."""
        pool: Pool
        work: Callable[[str], None]
        # Forked workers start at once. Threads gain little, because a tokenizer's offsets are Python objects.
        if 1 < self.workers < len(shards) and sys.platform == "linux":
            corpus.annotator  # noqa: B018 (This loads the annotator once, and every worker inherits it.)
            pool = ProcessPoolExecutor(self.workers, multiprocessing.get_context("fork"), _start_worker, (corpus,))
            work = _annotate_in_worker
        else:
            pool = ThreadPoolExecutor(self.workers)
            work = corpus.annotate
        try:
            list(progress_bar("annotating", pool.map(work, shards), total=len(shards), unit=" shards"))
        finally:
            interrupted = isinstance(sys.exception(), KeyboardInterrupt)
            pool.shutdown(wait=not interrupted, cancel_futures=True)

    def find_duplicates(self, search: DuplicateSearch) -> None:
        """Run the workers' stages of a search for copies, and wait for them. With Slurm, only submit the jobs."""
        from coelm.data.pipeline_step import EachUnitStep

        stages: list[tuple[Any, list[Any]]] = [
            (search.sign, search.unsigned_shards()),
            (search.search, search.unsearched_buckets()),
        ]
        earlier = None
        for work, units in stages:
            if units:
                logs = search.folder / "logs" / work.__name__
                earlier = self._run_step(EachUnitStep(work, units), len(units), logs, work.__name__, earlier)

    def each(self, work: Callable[[Any], None], units: Sequence[Any], logs: Path, job_name: str) -> None:
        """Call `work` for each unit on the workers, and wait for them. With Slurm, only submit the jobs."""
        from coelm.data.pipeline_step import EachUnitStep

        self._run_step(EachUnitStep(work, units), len(units), logs, job_name)

    def _run_step(self, step: Any, units: int, logs: Path, job_name: str, earlier: Any = None) -> Any:
        """Run a datatrove step that has so many units of work, and return its executor.

        A Slurm job waits for the job of the `earlier` executor to end.
        """
        from datatrove import executor

        # datatrove would skip the tasks that it has marked as complete, but only our own files say what is done.
        remove(logs / "completions")
        tasks = min(units, max(self.workers, units // _UNITS_IN_A_TASK))
        options = {"tasks": tasks, "workers": min(self.workers, tasks), "logging_dir": str(logs)}
        if self.name == "slurm":
            # The jobs must find the programs of the Python environment that submitted them.
            scripts = shlex.quote(str(Path(sys.executable).parent))
            options |= {"job_name": f"coelm-{job_name}", "time": "02:00:00", "mem_per_cpu_gb": 4, "depends": earlier}
            options["env_command"] = f"export PATH={scripts}:$PATH"
        if self.name == "local" and "forkserver" not in multiprocessing.get_all_start_methods():
            options["start_method"] = "spawn"  # Windows lacks datatrove's default.
        executor_class = getattr(executor, f"{str(self.name).capitalize()}PipelineExecutor")
        try:
            pipeline = executor_class([step], **(options | self.options))
        except TypeError as error:
            raise SettingsError(f"--executor-option: {error}. See datatrove's {executor_class.__name__}.") from None
        if self.name == "ray":
            _connect_to_ray()
        pipeline.run()
        return pipeline


def _start_worker(corpus: AnnotatedCorpus) -> None:
    """Prepare a forked worker. It leaves Ctrl-C to its parent, and exits when the parent does."""
    _WORKER_CORPUS.append(corpus)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait until the parent process has ended, and then end this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _annotate_in_worker(shard: str) -> None:
    _WORKER_CORPUS[0].annotate(shard)


def _connect_to_ray() -> None:
    """Connect to the cluster at RAY_ADDRESS, or else start one that only this machine can reach."""
    start_new = not os.environ.get("RAY_ADDRESS")
    if start_new:
        # Despite its name, the first variable keeps Ray on the loopback interface on any system.
        os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    import ray

    ray.init("local" if start_new else None, include_dashboard=False, ignore_reinit_error=True)
