"""Reads and writes the Parquet file of a saved inventory, which has a row for each construction."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coelm.errors import PatternError, StorageError, first_line
from coelm.inventory.constructions import Construction
from coelm.inventory.entries import from_document
from coelm.inventory.fixed_lemmas import fixed_lemmas
from coelm.patterns.syntax import read_pattern, read_plain_pattern
from coelm.storage.migrations.inventories import inventory_has_operators

_IN_EVERY_VERSION = ("pattern", "weight", "frequency", "domains", "examples")


def write_table(path: Path, constructions: Sequence[Construction], entries: Sequence[Any], tagger: str) -> None:
    """Write the constructions. `entries` is their list from `entries.as_document`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = pa.list_(pa.string())
    own_fields = {
        "pattern": pa.string(),
        "kind": pa.string(),
        "weight": pa.float64(),
        "frequency": pa.int64(),
        "domains": texts,
        "examples": texts,
        "name": pa.string(),
        "meaning": pa.string(),
    }
    columns = {"id": pa.array(range(len(constructions)), pa.int32())}
    for name, column_type in own_fields.items():
        columns[name] = pa.array([getattr(construction, name) for construction in constructions], column_type)
    columns["lemmas"] = pa.array(fixed_lemmas(constructions, tagger), texts)
    columns["frequencies"] = pa.array(
        [list(construction.frequencies.items()) for construction in constructions],
        pa.list_(pa.struct({"domain": pa.string(), "frequency": pa.int64()})),
    )
    columns["fillers"] = pa.array(
        [list(construction.fillers.items()) for construction in constructions],
        pa.list_(pa.struct({"slot": pa.string(), "words": texts})),
    )
    columns["entry"] = pa.array([json.dumps(row) if isinstance(row, dict) else None for row in entries], pa.string())
    path.parent.mkdir(parents=True)
    pq.write_table(pa.table(columns), path, compression="zstd")


def read_table(path: Path, manifest: Mapping[str, Any], known: frozenset[str], most: int) -> list[Construction]:
    """Return the constructions in a file of any version, which must have no more than `most`."""
    # We avoid `datasets.load_dataset`, because its cache can outlive a change to the folder.
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        if file.metadata.num_rows > most:
            raise StorageError(f"{path} has over {most:,} patterns. Split the inventory.")
        table = file.read()
        later = [name for name in ("frequencies", "fillers", "entry", "lemmas") if name in table.column_names]
        rows = table.select([*_IN_EVERY_VERSION, *later]).to_pylist()
        lists = {name: frozenset(words) for name, words in manifest.get("lists", {}).items()}
        entries = [json.loads(row["entry"]) for row in rows if row.get("entry")]
    except (pa.ArrowException, OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise StorageError(f"{path} is damaged ({first_line(error)}). Copy it again.") from None

    document = {"lists": manifest.get("lists"), "constructions": entries}
    named = iter(from_document(document, path, known) if entries else ())
    constructions = []
    for number, row in enumerate(rows, 1):
        weight, pattern = row["weight"], row["pattern"] or ""
        if not (isinstance(weight, int | float) and 0 < weight < math.inf):
            raise StorageError(f"{path}, row {number}: the weight is {weight}. Make it a positive number.")
        try:
            if row.get("entry"):
                bare = next(named)
            elif not inventory_has_operators(manifest):
                bare = Construction(read_plain_pattern(pattern, known))
            else:
                bare = Construction(read_pattern(pattern, known, lists or None))
        except PatternError as error:
            raise PatternError(f"{path}, row {number}: {error}") from None
        constructions.append(
            Construction(
                bare.form,
                weight,
                row["frequency"] or 0,
                tuple(row["domains"] or ()),
                tuple(row["examples"] or ()),
                bare.description,
                {count["domain"]: count["frequency"] for count in row.get("frequencies") or ()},
                {filler["slot"]: filler["words"] for filler in row.get("fillers") or ()},
                row.get("lemmas"),
            )
        )
    return constructions
