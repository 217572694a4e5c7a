"""Annotating shards: in this process, or as a datatrove pipeline on local processes, Slurm or Ray."""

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
from coelm.progress import bar
from coelm.storage import remove

_WORK: list[AnnotatedCorpus] = []
"""In a forked worker, its corpus."""
_SHARDS_IN_A_TASK = 128
"""On a cluster: a few minutes' work, beside which a task's start costs little."""


@dataclass(frozen=True)
class Executor:
    """`name` is None for this process. `options` go to datatrove's executor of that name."""

    name: str | None = None
    workers: int = 1
    options: dict[str, Any] = field(default_factory=dict)

    def check(self) -> None:
        """Refuse, before any work, what can't run."""
        if self.name:
            with needs_extra("ray" if self.name == "ray" else "datatrove", f"--executor {self.name}"):
                __import__("datatrove.executor")
                __import__("ray" if self.name == "ray" else "datatrove")
        if self.name == "slurm" and not shutil.which("sbatch"):
            raise SettingsError("--executor slurm needs sbatch, which is not on the PATH. Run it on a login node.")
        if self.name == "slurm" and "partition" not in self.options:
            raise SettingsError("--executor slurm needs a partition. Pass --executor-option partition=NAME.")

    def annotate(self, corpus: AnnotatedCorpus, shards: Sequence[str]) -> None:
        """Slurm's jobs are only submitted. The others are finished when this returns."""
        if self.name is None:
            self._here(corpus, shards)
        else:
            self._datatrove(corpus.folder.resolve(), shards)

    def _here(self, corpus: AnnotatedCorpus, shards: Sequence[str]) -> None:
        """Forked workers start at once. Threads gain little, as a tokenizer's offsets are Python objects."""
        pool: Pool
        work: Callable[[str], None]
        if 1 < self.workers < len(shards) and sys.platform == "linux":
            corpus.annotator  # noqa: B018 (loaded once, before the fork)
            pool = ProcessPoolExecutor(self.workers, multiprocessing.get_context("fork"), _start_worker, (corpus,))
            work = _annotate
        else:
            pool, work = ThreadPoolExecutor(self.workers), corpus.annotate
        try:
            list(bar("annotating", pool.map(work, shards), total=len(shards), unit=" shards"))
        finally:
            pool.shutdown(wait=not isinstance(sys.exception(), KeyboardInterrupt), cancel_futures=True)

    def _datatrove(self, folder: Path, shards: Sequence[str]) -> None:
        from datatrove import executor

        from coelm.data.pipeline_step import AnnotationStep

        remove(folder / "logs" / "completions")  # the shards themselves say what is finished
        tasks = min(len(shards), max(self.workers, len(shards) // _SHARDS_IN_A_TASK))
        options = {"tasks": tasks, "workers": min(self.workers, tasks), "logging_dir": str(folder / "logs")}
        if self.name == "slurm":
            scripts = shlex.quote(str(Path(sys.executable).parent))
            options |= {"job_name": "coelm-annotate", "time": "02:00:00", "env_command": f"export PATH={scripts}:$PATH"}
        kind = getattr(executor, f"{str(self.name).capitalize()}PipelineExecutor")
        try:
            pipeline = kind([AnnotationStep(folder, shards)], **options | self.options)
        except TypeError as error:
            raise SettingsError(f"--executor-option: {error}. See datatrove's {kind.__name__}.") from None
        if self.name == "ray":
            _connect_to_ray()
        pipeline.run()


def _start_worker(corpus: AnnotatedCorpus) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _WORK.append(corpus)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _annotate(shard: str) -> None:
    _WORK[0].annotate(shard)


def _connect_to_ray() -> None:
    """To the cluster at RAY_ADDRESS, or else to a new one on this machine that only it can reach."""
    alone = not os.environ.get("RAY_ADDRESS")
    if alone:
        os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}  # loopback only
    import ray

    ray.init("local" if alone else None, include_dashboard=False, ignore_reinit_error=True)
