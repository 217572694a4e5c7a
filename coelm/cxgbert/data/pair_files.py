"""Writes and reads sentence pairs, in the tab-separated layout of CxGBERT's authors."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from coelm.errors import CorpusError
from coelm.reading.delimited import csv_rows
from coelm.reading.faults import FaultHandler
from coelm.storage import MANIFEST, check_files, read_manifest

SPLITS = ("train", "dev", "test")
_HEADER = ("SameCxG", "DocID.SentID_1", "DocID.SentID_2", "Sent_1", "Sent_2")
_FILE_NAME = re.compile(r"(?:(?:band-)?(?P<band>.+)\.)?(?P<split>train|dev|test)\.tsv(?:\.gz)?")


class Pair(NamedTuple):
    """Two sentences that do or don't share a construction. The fields are the columns of a file, in order."""

    same: int
    """1 if the second sentence also holds the construction that the first was drawn for, and otherwise 0."""
    first_id: str
    """The first sentence's id. "7.2" is the sentence with index 2 among those that hold construction 7."""
    second_id: str
    """The second sentence's id, in the same form."""
    first: str
    second: str


Splits = Mapping[str, Sequence[Pair]]
"""One band's pairs, under the names "train", "dev" and "test"."""


def write_band(folder: Path, splits: Splits) -> None:
    """Make the folder, and write a file such as `train.tsv` in it for each split."""
    folder.mkdir(parents=True)
    for name, pairs in splits.items():
        with (folder / f"{name}.tsv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows([_HEADER, *pairs])


def read_bands(folder: Path, wanted: Sequence[str] = ()) -> dict[str, Splits]:
    """Return the pairs of each wanted band, or of all the folder's bands if none is wanted.

    Files are named like `BAND/train.tsv` or `band-BAND.train.tsv`, and may be gzipped. `folder` may also be the folder
    of a single band.
    """
    if (folder / MANIFEST).is_file():  # The authors' files have no manifest.
        check_files(folder, read_manifest(folder, "pairs"))
    files = _find_files(folder)
    if not files:
        raise CorpusError(f"{folder} has no train.tsv, dev.tsv or test.tsv. Name a folder from coelm cxgbert pairs.")

    bands: dict[str, Splits] = {}
    for band in wanted or sorted(files, key=_numbers_in):
        if band not in files:
            raise CorpusError(f"{folder} has no band {band}. Pass --bands with some of: {', '.join(files)}.")
        if missing := [f"{split}.tsv" for split in SPLITS if split not in files[band]]:
            raise CorpusError(f"{folder}: the band {band} has no {' or '.join(missing)}. Add what is missing.")
        bands[band] = {split: read_pairs(files[band][split]) for split in SPLITS}
    return bands


def _find_files(folder: Path) -> dict[str, dict[str, Path]]:
    """Return the files of pairs in the folder and its visible subfolders, by band and then by split."""
    files: dict[str, dict[str, Path]] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("[!.]*/*")]):
        if match := _FILE_NAME.fullmatch(path.name):
            band = match["band"] or path.parent.resolve().name
            files.setdefault(band, {})[match["split"]] = path
    return files


def _numbers_in(band: str) -> list[int]:
    """Return the numbers in a band's name, by which 50-100 sorts before 100-1000."""
    return [int(digits) for digits in re.findall("[0-9]+", band)]


def read_pairs(path: Path) -> list[Pair]:
    """Return the pairs in one file, which must have both positive and negative ones."""
    pairs = []
    for place, row in csv_rows(path, None, FaultHandler(str(path), suggest_skip_bad=False), quotes="excel"):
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
