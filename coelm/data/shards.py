"""Writes and reads the folder that `coelm annotate` makes.

The folder holds a tokenizer, an inventory, and the training and held-out splits of each corpus, cut into shards.
A shard is first written as plain text in `text/NAME.parquet`, and then annotated into `data/NAME.arrow`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, concatenate_datasets

from coelm.corpus.documents import Document, batches
from coelm.corpus.splits import cut_into_pieces
from coelm.data.annotation import Annotator, check_tokenizer
from coelm.errors import StorageError, first_line
from coelm.grammar.inventory import Inventory
from coelm.storage import atomic, read_manifest

SPLITS = ("train", "heldout")
SHARD_CHARACTERS = 4_000_000

_PIECE_CHARACTERS = 100_000
"""A long document is cut into pieces of about this size, as a tokenizer needs a hundred times a text's memory."""

_ROWS_IN_AN_ARROW_BATCH = 1000


def write_texts(folder: Path, corpus_number: int, split: str, documents: Iterable[Document]) -> Iterator[str]:
    """Write one split of a corpus as shards of plain text, and yield each shard's name once it is written."""
    for number, shard in enumerate(batches(_short_documents(documents), SHARD_CHARACTERS)):
        name = f"{split}-{corpus_number:03}-{number:06}"
        table = pa.table({"id": [document.id for document in shard], "text": [document.text for document in shard]})
        pq.write_table(table, folder / f"{name}.parquet", compression="zstd")
        yield name


def _short_documents(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield the documents that are not empty, with the long ones cut into pieces."""
    for document in documents:
        if document.text:
            yield from cut_into_pieces(document, _PIECE_CHARACTERS)


@dataclass(frozen=True)
class AnnotatedCorpus:
    """A folder of `coelm annotate`, finished or not. Its parts are loaded when they are first used."""

    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.folder, "annotated")

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.load(self.folder / "inventory")

    @cached_property
    def tokenizer(self) -> Any:
        """The folder's `CxgTokenizer`. It is refused unless it agrees with the inventory and the manifest."""
        from coelm.tokenization_cxg import CxgTokenizer  # This import is slow, because it loads torch.

        try:
            tokenizer = CxgTokenizer.from_pretrained(self.folder / "tokenizer")
        except Exception as error:  # The tokenizers library raises a bare Exception.
            raise StorageError(
                f"{self.folder / 'tokenizer'} is damaged ({first_line(error)}). Annotate again, with --overwrite."
            ) from None
        check_tokenizer(tokenizer, self.inventory)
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
        """Return the path of a shard's annotated file, which exists only once the shard is complete."""
        # The name comes from the manifest. Only its last part is used, so that it can't lead out of the folder.
        return self.folder / "data" / f"{Path(shard).name}.arrow"

    def missing(self, shards: Iterable[str]) -> list[str]:
        """Return the names of the shards that are not annotated yet."""
        return [shard for shard in shards if not self.path(shard).exists()]

    def annotate(self, shard: str) -> None:
        """Annotate one shard, unless it is annotated already."""
        if self.path(shard).exists():
            return
        table = self.annotator(pq.read_table(self.folder / "text" / f"{shard}.parquet"))
        if shard.startswith("train"):
            # Only held-out rows keep their text, which scoring needs.
            table = table.drop_columns("text")
        with atomic(self.path(shard)) as draft, pa.ipc.new_stream(str(draft), table.schema) as writer:
            writer.write_table(table, max_chunksize=_ROWS_IN_AN_ARROW_BATCH)

    def load(self, split: str) -> dict[str, Dataset]:
        """Return the split "train" or "heldout" of each corpus, by the corpus's name. The files are memory-mapped."""
        if not self.manifest.get("finished"):
            raise StorageError(f"{self.folder} is not annotated to the end. Run the same coelm annotate command again.")
        try:
            return {name: self._load_shards(corpus[split]) for name, corpus in self.manifest["corpora"].items()}
        except (OSError, pa.ArrowException) as error:
            raise StorageError(
                f"A shard in {self.folder} is missing or damaged ({first_line(error)}). "
                "Annotate again, with --overwrite."
            ) from None

    def _load_shards(self, shards: Iterable[str]) -> Dataset:
        return concatenate_datasets([Dataset.from_file(str(self.path(shard))) for shard in shards])
