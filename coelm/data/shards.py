"""An annotated corpus on disk: a tokenizer, an inventory, and each corpus's two splits in Arrow shards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, concatenate_datasets

from coelm.corpus.documents import Document, batches
from coelm.corpus.splits import pieces
from coelm.data.annotation import Annotator, check_pair
from coelm.errors import StorageError, first_line
from coelm.grammar.inventory import Inventory
from coelm.storage import atomic, read_manifest

SPLITS = ("train", "heldout")
SHARD_CHARACTERS = 4_000_000
_LONGEST_DOCUMENT = 100_000
"""Characters, roughly. A tokenizer needs a hundred times a text's size, so longer ones are cut."""


def write_texts(folder: Path, corpus: int, split: str, documents: Iterable[Document]) -> Iterator[str]:
    """Write the text of a split as shards to annotate, and yield their names."""
    short = (piece for document in documents if document.text for piece in pieces(document, _LONGEST_DOCUMENT))
    for number, shard in enumerate(batches(short, SHARD_CHARACTERS)):
        name = f"{split}-{corpus:03}-{number:06}"
        table = pa.table({"id": [d.id for d in shard], "text": [d.text for d in shard]})
        pq.write_table(table, folder / f"{name}.parquet", compression="zstd")
        yield name


@dataclass(frozen=True)
class AnnotatedCorpus:
    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.folder, "annotated")

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.load(self.folder / "inventory")

    @cached_property
    def tokenizer(self) -> Any:
        from coelm.tokenization_cxg import CxgTokenizer  # here, as it loads torch

        try:
            tokenizer = CxgTokenizer.from_pretrained(self.folder / "tokenizer")
        except Exception as error:  # tokenizers raises a bare Exception
            raise StorageError(
                f"{self.folder / 'tokenizer'} is damaged ({first_line(error)}). Annotate again, with --overwrite."
            ) from None
        check_pair(tokenizer, self.inventory)
        if tokenizer.fingerprint != self.manifest.get("tokenizer", tokenizer.fingerprint):
            raise StorageError(
                f"{self.folder} was annotated with tokenizer {self.manifest['tokenizer']}, and now holds "
                f"{tokenizer.fingerprint}. Restore it, or annotate again with --overwrite."
            )
        return tokenizer

    @cached_property
    def annotator(self) -> Annotator:
        return Annotator(self.tokenizer, self.inventory, self.manifest["job"]["tagger"])

    def path(self, shard: str) -> Path:
        return self.folder / "data" / f"{Path(shard).name}.arrow"

    def missing(self, shards: Iterable[str]) -> list[str]:
        return [shard for shard in shards if not self.path(shard).exists()]

    def annotate(self, shard: str) -> None:
        """Annotate one shard, unless that is done. Only held-out rows keep their text, which scoring needs."""
        if self.path(shard).exists():
            return
        table = self.annotator(pq.read_table(self.folder / "text" / f"{shard}.parquet"))
        if shard.startswith("train"):
            table = table.drop_columns("text")
        with atomic(self.path(shard)) as draft, pa.ipc.new_stream(str(draft), table.schema) as writer:
            writer.write_table(table, max_chunksize=1000)

    def load(self, split: str) -> dict[str, Dataset]:
        """Each corpus's split, mapped into memory."""
        if not self.manifest.get("finished"):
            raise StorageError(f"{self.folder} is not annotated to the end. Run the same coelm annotate command again.")
        try:
            return {
                name: concatenate_datasets([Dataset.from_file(str(self.path(shard))) for shard in corpus[split]])
                for name, corpus in self.manifest["corpora"].items()
            }
        except (OSError, pa.ArrowException) as error:
            raise StorageError(
                f"A shard in {self.folder} is missing or damaged ({first_line(error)}). "
                "Annotate again, with --overwrite."
            ) from None
