"""Annotating shards: in this process, or as a datatrove pipeline on local processes, Slurm or Ray."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from coelm.data.shards import AnnotatedCorpus
from coelm.errors import SettingsError, needs_extra
from coelm.progress import bar
from coelm.storage import remove

_SHARDS_IN_A_TASK = 64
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
            with ThreadPool(self.workers) as pool:  # the tokenizer and our kernels release the interpreter's lock
                list(bar("annotating", pool.imap_unordered(corpus.annotate, shards), total=len(shards), unit=" shards"))
        else:
            self._datatrove(corpus.folder.resolve(), shards)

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


def _connect_to_ray() -> None:
    """To the cluster at RAY_ADDRESS, or else to a new one on this machine that only it can reach."""
    alone = not os.environ.get("RAY_ADDRESS")
    if alone:
        os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}  # loopback only
    import ray

    ray.init("local" if alone else None, include_dashboard=False, ignore_reinit_error=True)
