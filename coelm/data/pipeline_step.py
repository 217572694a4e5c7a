"""Wraps our work as steps of datatrove pipelines."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from datatrove.pipeline.base import PipelineStep

from coelm.data.shards import AnnotatedCorpus


class AnnotationStep(PipelineStep):
    """Annotates the named shards of the corpus in `folder`.

    A Slurm job holds a pickle of this step while it waits in the queue, so the attributes must keep their names.
    """

    name = "coelm: tokens and constructs"
    type = "ANNOTATOR"

    def __init__(self, folder: Path, shards: Sequence[str]) -> None:
        super().__init__()
        self.folder = str(folder)
        self.shards = list(shards)

    def run(self, data: Any = None, rank: int = 0, world_size: int = 1) -> None:
        """Annotate the shards that fall to task `rank` of `world_size`. No step comes before, so `data` is unused."""
        corpus = AnnotatedCorpus(Path(self.folder))
        for shard in self.shards[rank::world_size]:
            with self.track_time():
                corpus.annotate(shard)
            self.stat_update("shards")


class EachUnitStep(PipelineStep):
    """Calls `work` for each of the `units`, which the tasks share among them."""

    name = "coelm: each unit"
    type = "WORK"

    def __init__(self, work: Callable[[Any], None], units: Sequence[Any]) -> None:
        super().__init__()
        self.work = work
        self.units = list(units)

    def run(self, data: Any = None, rank: int = 0, world_size: int = 1) -> None:
        """Do the units that fall to task `rank` of `world_size`. No step comes before, so `data` is unused."""
        for unit in self.units[rank::world_size]:
            with self.track_time():
                self.work(unit)
