"""Runs the annotation of shards: on this machine, or as a datatrove pipeline on local processes, Slurm or Ray."""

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

from coelm.data.shards import AnnotatedCorpus
from coelm.errors import SettingsError, needs_extra
from coelm.progress import progress_bar
from coelm.storage import remove

_WORKER_CORPUS: list[AnnotatedCorpus] = []
"""In a forked worker, this holds the one corpus that the worker annotates. Elsewhere it is empty."""

_SHARDS_IN_A_TASK = 128
"""This many shards take a few minutes, beside which starting a task on a cluster costs little."""


@dataclass(frozen=True)
class Executor:
    """Says where shards are annotated, and by how many workers."""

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
            self._annotate_with_datatrove(corpus.folder.resolve(), shards)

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

    def _annotate_with_datatrove(self, folder: Path, shards: Sequence[str]) -> None:
        from datatrove import executor

        from coelm.data.pipeline_step import AnnotationStep

        # datatrove would skip the tasks that it has marked as complete, but only the shards' files say what is done.
        remove(folder / "logs" / "completions")
        tasks = min(len(shards), max(self.workers, len(shards) // _SHARDS_IN_A_TASK))
        options = {"tasks": tasks, "workers": min(self.workers, tasks), "logging_dir": str(folder / "logs")}
        if self.name == "slurm":
            # The jobs must find the programs of the Python environment that submitted them.
            scripts = shlex.quote(str(Path(sys.executable).parent))
            options |= {"job_name": "coelm-annotate", "time": "02:00:00", "env_command": f"export PATH={scripts}:$PATH"}
        executor_class = getattr(executor, f"{str(self.name).capitalize()}PipelineExecutor")
        try:
            pipeline = executor_class([AnnotationStep(folder, shards)], **(options | self.options))
        except TypeError as error:
            raise SettingsError(f"--executor-option: {error}. See datatrove's {executor_class.__name__}.") from None
        if self.name == "ray":
            _connect_to_ray()
        pipeline.run()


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
