"""Frequency bands: constructions grouped by the number of sentences that hold them (§4)."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coelm.errors import CorpusError, SettingsError
from coelm.progress import log


class Band(NamedTuple):
    low: int
    high: float
    """The first number that is too large."""

    @classmethod
    def parse(cls, text: str) -> "Band":
        found = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12})|\+)", text.strip())
        if not found or not 0 < int(found[1]) < float(found[2] or math.inf):
            raise SettingsError(f"{text} is no band. Write a range of sentences, such as 50-100 or 10000+.")
        return cls(int(found[1]), int(found[2]) if found[2] else math.inf)

    def __str__(self) -> str:
        return f"{self.low}+" if self.high == math.inf else f"{self.low}-{self.high}"


FOR_DOCUMENTS = ("2-10000", "10000+")
"""The paper's Lower and Upper sets."""
FOR_PAIRS = ("2-50", "50-100", "100-1000", "1000-10000", "2-10000", "10000+", "2+")
"""The rows of Table 4."""


def fill_bands(
    named: Sequence[Band], usual: Sequence[str], frequencies: np.ndarray, fewest: int, least_frequency: int = 2
) -> Mapping[Band, np.ndarray]:
    """Each band's constructions. A thin band is an error if it was named, and is otherwise left out."""
    filled, usable = {}, frequencies >= least_frequency
    for band in named or map(Band.parse, usual):
        own = np.flatnonzero(usable & (band.low <= frequencies) & (frequencies < band.high))
        if len(own) >= fewest:
            filled[band] = own
            continue
        problem = f"The band {band} has too few constructions: {len(own)}, where {fewest} are needed."
        if named or usable.sum() < fewest:
            raise CorpusError(
                f"{problem} {usable.sum():,} are in {least_frequency} sentences or more, and the commonest is in "
                f"{frequencies.max(initial=0):,}. Name wider --bands, more text or a larger --inventory."
            )
        log.warning(f"{problem} It is left out.")
    if not filled:
        raise CorpusError("Every band has too few constructions. Pass --bands 2+, which holds them all.")
    return filled
