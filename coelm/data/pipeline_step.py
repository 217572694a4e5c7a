"""Annotation as a step of a datatrove pipeline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datatrove.pipeline.base import PipelineStep

from coelm.data.shards import AnnotatedCorpus


class AnnotationStep(PipelineStep):
    name = "coelm: tokens and constructs"
    type = "ANNOTATOR"

    def __init__(self, folder: Path, shards: Sequence[str]) -> None:
        super().__init__()
        self.folder, self.shards = str(folder), list(shards)

    def run(self, data: Any = None, rank: int = 0, world_size: int = 1) -> None:
        corpus = AnnotatedCorpus(Path(self.folder))
        for shard in self.shards[rank::world_size]:
            with self.track_time():
                corpus.annotate(shard)
            self.stat_update("shards")
