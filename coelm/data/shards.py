"""Writes and reads the folder that `coelm annotate` makes.

The folder holds a tokenizer, an inventory, and the training and held-out splits of each corpus, cut into shards.
A shard is first written as plain text in `text/NAME.parquet`, and then annotated into `data/NAME.arrow`. At the end,
`index/` gets a file for each split of each corpus, with its shards' sizes and checksums. `view/` is only for
`datasets.load_dataset`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, concatenate_datasets

from coelm.data.annotation import Annotator, check_tokenizer
from coelm.data.packing import Shard, TokenRing
from coelm.data.spans import Spans
from coelm.data.text_shards import read_text_shard, shard_name
from coelm.errors import StorageError, first_line
from coelm.inventory.inventory import Inventory
from coelm.progress import progress_bar
from coelm.reading.documents import Document
from coelm.storage import atomic, check_files, file_checksum, read_manifest

SPLITS = ("train", "heldout")

_INDEX_ENTRY = np.dtype([("tokens", "<i8"), ("bytes", "<i8"), ("checksum", "<u4")])
_MOST_CHECKED_BYTES = 8 << 30
"""Of a larger split, only evenly spaced shards have their checksums tested. Every shard has its size tested."""
_MOST_VIEWED_BYTES = 2 << 30
_MOST_LOADED_SHARDS = 256
"""`AnnotatedCorpus.load` takes evenly spaced shards of a split that has more than this many."""


def split_prefix(split: str, corpus_number: int) -> str:
    """Return what the names of a split's shards begin with, such as "train-000"."""
    return f"{split}-{corpus_number:03}"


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

    @property
    def versions(self) -> dict[str, Any]:
        """The digests of the tagger and the tokenizer that made the annotation."""
        return {
            "tokenizer": self.manifest["tokenizer"],
            "tagger": self.manifest["job"].get("versions", {}).get("tagger"),
        }

    def shard_names(self) -> Iterator[str]:
        """Yield the name of every shard of every corpus."""
        for split in SPLITS:
            for prefix, count in self._splits(split).values():
                yield from (shard_name(prefix, number) for number in range(count))

    def path(self, shard: str) -> Path:
        """Return the path of a shard's annotated file, which exists only once the shard is complete."""
        return self.folder / "data" / f"{shard}.arrow"

    def missing(self, shards: Iterable[str]) -> list[str]:
        """Return the names of the shards that are not annotated yet."""
        return [shard for shard in shards if not self.path(shard).exists()]

    def annotate(self, shard: str) -> None:
        """Annotate one shard, unless it is annotated already."""
        if self.path(shard).exists():
            return
        batches = (self._annotated_batch(shard, group) for group in read_text_shard(self.folder / "text", shard))
        first = next(batches)
        with (
            atomic(self.path(shard)) as draft,
            pa.OSFile(str(draft), "wb") as file,
            pa.ipc.new_stream(file, first.schema) as writer,
        ):
            for batch in chain([first], batches):
                writer.write_batch(batch)

    def _annotated_batch(self, shard: str, documents: list[Document]) -> pa.RecordBatch:
        columns = {"id": [document.id for document in documents]}
        if shard.startswith("heldout"):  # Only held-out rows keep their text, which scoring needs.
            columns["text"] = [document.text for document in documents]
        return pa.record_batch(columns | self.annotator.columns(documents))

    def write_index(self) -> None:
        """Record each shard's number of tokens, size and checksum, once all shards are annotated."""
        for split in SPLITS:
            for prefix, count in self._splits(split).values():
                with atomic(self._index_path(prefix)) as draft:
                    self._measure(prefix, count).tofile(draft)

    def write_view(self) -> bool:
        """Write all shards again with their constructs spelt out, unless they are too large. Return whether it did."""
        shards = list(self.shard_names())
        if sum(self.path(shard).stat().st_size for shard in shards) > _MOST_VIEWED_BYTES:
            return False
        labels = pa.array(self.inventory.labels)
        for shard in progress_bar("spelling out", shards, unit=" shards"):
            table = Dataset.from_file(str(self.path(shard))).data.table
            if "text" not in table.column_names:
                table = table.add_column(1, "text", pa.nulls(len(table), pa.string()))
            packed = zip(table["construct_spans"].to_numpy(), table["construct_ids"].to_numpy(), strict=True)
            spans = [Spans.unpack(*row) for row in packed]
            starts, lengths, ids = (np.concatenate(column) for column in zip(*spans, strict=True))
            columns = {"construction": labels.take(ids), "start": starts, "end": starts + lengths}
            constructs = pa.StructArray.from_arrays(list(columns.values()), list(columns))
            bounds = np.cumsum([0, *(len(row.starts) for row in spans)], dtype=np.int32)
            table = table.append_column("constructs", pa.ListArray.from_arrays(bounds, constructs))
            with atomic(self.folder / "view" / f"{shard}.parquet") as draft:
                pq.write_table(table.replace_schema_metadata(), draft, compression="zstd")
        return True

    def rings(self, split: str) -> dict[str, TokenRing]:
        """Return the split "train" or "heldout" of each corpus as a ring, by the corpus's name."""
        self.check_finished()
        rings = {}
        for name, (prefix, count) in self._splits(split).items():
            sizes = self._checked_index(prefix, count)["tokens"]
            rings[name] = TokenRing(partial(_read_shard, self.folder, prefix), sizes, self.tokenizer.eos_token_id)
        return rings

    def load(self, split: str) -> dict[str, Dataset]:
        """Return a split of each corpus as a memory-mapped dataset, by its name. Of a huge split, this is a sample."""
        self.check_finished()
        datasets = {}
        for name, (prefix, count) in self._splits(split).items():
            self._checked_index(prefix, count)
            numbers = range(0, count, 1 + count // _MOST_LOADED_SHARDS)
            paths = [self.path(shard_name(prefix, number)) for number in numbers]
            datasets[name] = concatenate_datasets([Dataset.from_file(str(path)) for path in paths])
        return datasets

    def check_finished(self) -> None:
        """Refuse a folder in which some shards are not annotated yet, or whose index or tokenizer has changed."""
        if not self.manifest.get("finished"):
            raise StorageError(f"{self.folder} is not annotated to the end. Run the same coelm annotate command again.")
        check_files(self.folder, self.manifest)

    def _splits(self, split: str) -> dict[str, tuple[str, int]]:
        """Return, by each corpus's name, the prefix of this split's shards and their number."""
        found = {}
        for number, (name, corpus) in enumerate(self.manifest["corpora"].items()):
            shards = corpus[split]
            count = shards if isinstance(shards, int) else len(shards)  # Version 1 lists the shards' names.
            found[name] = (split_prefix(split, number), count)
        return found

    def _index_path(self, prefix: str) -> Path:
        return self.folder / "index" / f"{prefix}.bin"

    def _measure(self, prefix: str, count: int) -> np.ndarray:
        """Read a split's shards, and return an array with an `_INDEX_ENTRY` for each."""
        index = np.zeros(count, _INDEX_ENTRY)
        for number in progress_bar("indexing", range(count), unit=" shards"):
            path = self.path(shard_name(prefix, number))
            tokens = len(Shard(_read_shard(self.folder, prefix, number)))
            index[number] = (tokens, path.stat().st_size, file_checksum(path))
        return index

    def _checked_index(self, prefix: str, count: int) -> np.ndarray:
        """Return a split's index, and refuse a shard that has changed since the index was written."""
        if self.manifest["format_version"] == 1:
            return self._measure(prefix, count)
        with _refuse_damaged(self._index_path(prefix)):
            index = np.fromfile(self._index_path(prefix), _INDEX_ENTRY)
            if len(index) != count:
                raise OSError(f"it lists {len(index):,} of {count:,} shards")
        stride = 1 + index["bytes"].sum() // _MOST_CHECKED_BYTES
        for number in progress_bar("checking", range(count), unit=" shards"):
            path = self.path(shard_name(prefix, number))
            _, size, checksum = index[number]
            with _refuse_damaged(path):
                if path.stat().st_size != size or (number % stride == 0 and file_checksum(path) != checksum):
                    raise OSError("it was cut short or changed")
        return index


def _read_shard(folder: Path, prefix: str, number: int) -> pa.Table:
    """Return an annotated shard's table, which is mapped into memory for as long as it is in use."""
    path = AnnotatedCorpus(folder).path(shard_name(prefix, number))
    with _refuse_damaged(path), pa.memory_map(str(path)) as file:
        return pa.ipc.open_stream(file).read_all()


@contextmanager
def _refuse_damaged(path: Path) -> Iterator[None]:
    """Turn a failure to read a file of the folder into an error that names it."""
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        raise StorageError(
            f"{path} is missing or damaged ({first_line(error)}). Restore it, or annotate again with --overwrite."
        ) from None
