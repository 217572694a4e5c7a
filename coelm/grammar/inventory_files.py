"""Inventories on disk and on the Hub: a dataset folder, or a text file with a pattern a line."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from coelm.corpus.readers import HUB_ID
from coelm.errors import PatternError, StorageError, first_line
from coelm.grammar.constructions import Construction
from coelm.grammar.patterns import Level, Pattern
from coelm.parsing.taggers import BUILTIN
from coelm.parsing.tagset import PENN
from coelm.storage import MANIFEST, RESOURCES, read_manifest, write_manifest
from coelm.storage.text import is_inside, read_lines

BUILT_IN = {"en": RESOURCES / "inventory-en"}
MOST_PATTERNS = 500_000
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*|\t\d+(\t.*|\s*$)")  # or the counts of `coelm inventory list --examples`
_IN_A_CHECKPOINT = "constructions.txt"
"""Which `CxgTokenizer` saves, so that any Trainer's checkpoint carries its inventory."""


def read_inventory(source: str, revision: str | None) -> tuple[list[Construction], str, dict[str, Any]]:
    """Its constructions, its tagger, and how it was made."""
    path = BUILT_IN.get(source) or Path(source)
    if not path.exists():
        path = _download(source, revision)
    if not path.is_dir():
        return _read_patterns(path)
    for part in (path / name for name in ("inventory", _IN_A_CHECKPOINT)):
        _check_inside(part, path)
    if (path / "inventory" / MANIFEST).is_file():  # a run, an annotated corpus or a model carries its own
        path /= "inventory"
    elif (path / _IN_A_CHECKPOINT).is_file():
        return _read_patterns(path / _IN_A_CHECKPOINT)
    _check_inside(path / MANIFEST, path)
    manifest = read_manifest(path, "inventory")
    xpos, tagger, about = manifest.get("xpos", []), manifest.get("tagger", BUILTIN), manifest.get("about", {})
    if not (isinstance(xpos, list) and isinstance(tagger, str) and isinstance(about, dict)):
        raise StorageError(f"{path / MANIFEST} is damaged. Restore it, or make the folder again.")
    constructions = _read_tables(path, PENN.union(map(str, xpos)))
    if len(constructions) != manifest.get("size"):
        raise StorageError(
            f"{path} has {len(constructions):,} constructions, and its {MANIFEST} says {manifest.get('size')}. "
            "Copy the whole folder again."
        )
    return constructions, tagger, about


def write_inventory(folder: Path, constructions: Sequence[Construction], tagger: str, about: dict[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from coelm.hub_cards.cards import render_card

    text, texts = pa.string(), pa.list_(pa.string())
    types = {
        "pattern": text,
        "kind": text,
        "weight": pa.float64(),
        "frequency": pa.int64(),
        "domains": texts,
        "examples": texts,
    }
    columns = {name: pa.array([getattr(c, name) for c in constructions], kind) for name, kind in types.items()}
    (folder / "data").mkdir(parents=True)
    table = pa.table({"id": pa.array(range(len(constructions)), pa.int32()), **columns})
    pq.write_table(table, folder / "data" / "constructions.parquet", compression="zstd")

    kinds = Counter(construction.kind for construction in constructions)
    card = render_card("inventory", constructions=constructions, kinds=kinds, tagger=tagger, about=about)
    (folder / "README.md").write_text(card, encoding="utf-8")
    xpos = {slot.value for c in constructions for slot in c.slots if slot.level == Level.XPOS} - PENN
    write_manifest(folder, "inventory", size=len(constructions), tagger=tagger, xpos=sorted(xpos), about=about)


def _check_inside(path: Path, folder: Path) -> None:
    if not is_inside(path, folder):
        raise StorageError(f"{path} is a link that leads outside {folder}. Put the file itself there.")


def _check_size(size: int, path: Path) -> None:
    if size > MOST_PATTERNS:
        raise StorageError(f"{path} has over {MOST_PATTERNS:,} patterns. Split the inventory.")


def _read_patterns(path: Path) -> tuple[list[Construction], str, dict[str, Any]]:
    lines = ((number, _COMMENT.sub("", line)) for number, line in enumerate(read_lines(path), 1))
    written = list(islice(((number, line) for number, line in lines if line.strip()), MOST_PATTERNS + 1))
    _check_size(len(written), path)
    constructions = [Construction(_parse(line, PENN, f"{path}, line {number}")) for number, line in written]
    if not constructions:
        raise PatternError(f"{path} has no patterns. Write one on each line, such as: give PRON a break")
    theirs = all(Pattern.in_authors_spelling(line) for _, line in written)
    return constructions, BUILTIN, {"authors_spelling": True} if theirs else {}


def _read_tables(folder: Path, xpos: frozenset[str]) -> list[Construction]:
    import pyarrow as pa
    import pyarrow.parquet as pq  # not load_dataset, whose cache can outlive a change to the folder

    constructions = list[Construction]()
    for path in sorted(folder.glob("data/*.parquet")):
        _check_inside(path, folder)
        try:
            file = pq.ParquetFile(path)
            _check_size(len(constructions) + file.metadata.num_rows, path)
            table = file.read()
            columns = [table[name].to_pylist() for name in ("pattern", "weight", "frequency", "domains", "examples")]
        except (pa.ArrowException, OSError, KeyError) as error:
            raise StorageError(f"{path} is damaged ({first_line(error)}). Copy it again.") from None
        for number, (pattern, weight, frequency, domains, examples) in enumerate(zip(*columns, strict=True), 1):
            if not (isinstance(weight, int | float) and 0 < weight < math.inf):
                raise StorageError(f"{path}, row {number}: the weight is {weight}. Make it a positive number.")
            slots = _parse(pattern or "", xpos, f"{path}, row {number}")
            constructions.append(
                Construction(slots, weight, frequency or 0, tuple(domains or ()), tuple(examples or ()))
            )
    return constructions


def _parse(text: str, xpos: frozenset[str], place: str) -> Pattern:
    try:
        return Pattern.parse(text, xpos)
    except PatternError as error:
        raise PatternError(f"{place}: {error}") from None


def _download(source: str, revision: str | None) -> Path:
    problem = "does not exist"
    if HUB_ID.fullmatch(source) and not source.endswith(".txt") and not Path(source).parent.is_dir():
        from huggingface_hub import snapshot_download

        own, errors = [MANIFEST, "data/*.parquet"], []
        for kind, wanted in (("dataset", own), ("model", [_IN_A_CHECKPOINT, *(f"inventory/{name}" for name in own)])):
            try:
                return Path(snapshot_download(source, repo_type=kind, revision=revision, allow_patterns=wanted))
            except Exception as error:  # the client raises a dozen unrelated kinds
                errors.append(error)
        problem = f"is not on this machine, and can't be fetched from the Hub ({first_line(errors[0])})"
    raise StorageError(
        f"The inventory {source} {problem}. Name {', '.join(BUILT_IN)}, a file of patterns, a folder or a Hub dataset."
    )
