"""Sentence pairs on disk, in the layout of CxGBERT's authors."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from coelm.corpus.faults import FaultHandler
from coelm.corpus.tables import csv_rows
from coelm.errors import CorpusError
from coelm.storage import MANIFEST, read_manifest

SPLITS = ("train", "dev", "test")
_HEADER = ("SameCxG", "DocID.SentID_1", "DocID.SentID_2", "Sent_1", "Sent_2")
_FILE = re.compile(r"(?:(?:band-)?(.+)\.)?(train|dev|test)\.tsv(?:\.gz)?")


class Pair(NamedTuple):
    same: int
    """1 if both sentences hold the construction."""
    first_id: str
    second_id: str
    """A construction's id, a full stop, and the sentence's place among those that hold it."""
    first: str
    second: str


Splits = Mapping[str, Sequence[Pair]]


def write_band(folder: Path, splits: Splits) -> None:
    folder.mkdir(parents=True)
    for name, pairs in splits.items():
        with (folder / f"{name}.tsv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows([_HEADER, *pairs])


def read_bands(folder: Path, wanted: Sequence[str] = ()) -> dict[str, Splits]:
    """From `BAND/train.tsv` or `band-BAND.train.tsv`, gzipped or not. The folder may be a band's own."""
    if (folder / MANIFEST).is_file():
        read_manifest(folder, "pairs")
    files: dict[str, dict[str, Path]] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("[!.]*/*")]):
        if found := _FILE.fullmatch(path.name):
            files.setdefault(found[1] or path.parent.resolve().name, {})[found[2]] = path
    if not files:
        raise CorpusError(f"{folder} has no train.tsv, dev.tsv or test.tsv. Name a folder from coelm cxgbert pairs.")
    bands: dict[str, Splits] = {}
    for band in wanted or sorted(files, key=lambda name: [int(n) for n in re.findall("[0-9]+", name)]):
        if band not in files:
            raise CorpusError(f"{folder} has no band {band}. Pass --bands with some of: {', '.join(files)}.")
        if missing := [f"{split}.tsv" for split in SPLITS if split not in files[band]]:
            raise CorpusError(f"{folder}: the band {band} has no {' or '.join(missing)}. Add what is missing.")
        bands[band] = {split: read_pairs(files[band][split]) for split in SPLITS}
    return bands


def read_pairs(path: Path) -> list[Pair]:
    pairs = []
    for place, row in csv_rows(path, _HEADER[0], FaultHandler(str(path), skippable=False)):
        cells = {name.lower(): (cell or "").strip() for name, cell in row.items()}
        if any(name.lower() not in cells for name in _HEADER):
            raise CorpusError(f"{path} has no header. Begin it with these, between tabs: {', '.join(_HEADER)}.")
        same, first_id, second_id, first, second = (cells[name.lower()] for name in _HEADER)
        if not (first and second):
            raise CorpusError(f"{path}, {place} lacks a sentence. Write five cells, between tabs.")
        if same not in ("0", "1"):
            raise CorpusError(f"{path}, {place}: SameCxG is {same!r:.20}. Write 1 or 0.")
        pairs.append(Pair(int(same), first_id, second_id, first, second))
    if len({pair.same for pair in pairs}) < 2:
        raise CorpusError(f"{path} lacks pairs. Give it some where SameCxG is 1, and some where it is 0.")
    return pairs
