"""Keeps documents in Parquet files, the text shards, from which workers on any machine can read them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from coelm.reading.documents import Document, GivenWord

GROUP_CHARACTERS = 4_000_000
"""A shard is written and read in groups of about this many characters. Most shards hold one."""
_MOST_SHARDS = 4000
"""Shards grow so that all corpora together have about this many. A folder on the Hub may hold 10,000 files."""

_WORD = pa.struct(
    {
        "form": pa.string(),
        "upos": pa.string(),
        "xpos": pa.string(),
        "head": pa.int32(),
        "start": pa.int32(),
        "end": pa.int32(),
        "lemma": pa.string(),
        "deprel": pa.string(),
        "feats": pa.string(),
    }
)
_SCHEMA = pa.schema({"id": pa.string(), "text": pa.string(), "words": pa.list_(_WORD)})


def groups_per_shard(characters: int) -> int:
    """Return how many groups of documents a shard should hold, if all corpora together have so many characters."""
    return 1 + characters // (GROUP_CHARACTERS * _MOST_SHARDS)


def shard_name(prefix: str, number: int) -> str:
    """Return the name of a shard, such as "train-000-000012" for the prefix "train-000"."""
    return f"{prefix}-{number:06}"


def write_text_shards(folder: Path, prefix: str, documents: Iterable[Document], groups_in_a_shard: int) -> int:
    """Write the documents' ids, texts and given words into shards whose names begin with `prefix`. Return how many."""
    groups = _groups(documents)
    count = 0
    for first_group in groups:
        with pq.ParquetWriter(folder / f"{shard_name(prefix, count)}.parquet", _SCHEMA, compression="zstd") as writer:
            for group in chain([first_group], islice(groups, groups_in_a_shard - 1)):
                writer.write_table(pa.Table.from_pylist(group, _SCHEMA))
        count += 1
    return count


def _groups(documents: Iterable[Document]) -> Iterator[list[dict[str, Any]]]:
    """Yield the documents as rows, in lists that end once they hold `GROUP_CHARACTERS`."""
    rows: list[dict[str, Any]] = []
    size = 0
    for document in documents:
        rows.append({"id": document.id, "text": document.text, "words": [word._asdict() for word in document.words]})
        size += len(document.text) + 1
        if size >= GROUP_CHARACTERS:
            yield rows
            rows = []
            size = 0
    if rows:
        yield rows


def read_text_shard(folder: Path, name: str) -> Iterator[list[Document]]:
    """Yield a shard's groups of documents."""
    with pq.ParquetFile(folder / f"{name}.parquet") as file:
        for number in range(file.num_row_groups):
            rows = file.read_row_group(number).to_pylist()
            # The shards of release 0.1.0 have no words.
            yield [
                Document(row["id"], row["text"], words=tuple(GivenWord(**word) for word in row.get("words", ())))
                for row in rows
            ]
