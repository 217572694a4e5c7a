"""Groups constructions into frequency bands, by the number of sentences that hold them (CxGBERT, §4)."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coelm.errors import CorpusError, SettingsError
from coelm.progress import log

DOCUMENT_BANDS = ("2-10000", "10000+")
"""The default bands for construction documents. They are the paper's Lower and Upper sets."""

PAIR_BANDS = ("2-50", "50-100", "100-1000", "1000-10000", "2-10000", "10000+", "2+")
"""The default bands for sentence pairs. They are the rows of the paper's Table 4."""

_BAND = re.compile(r"(?P<low>[0-9]{1,12})(?:-(?P<high>[0-9]{1,12})|\+)")


class Band(NamedTuple):
    """A range of frequencies. The band 50-100 holds the constructions that occur in 50 to 99 sentences."""

    low: int
    """The lowest frequency in the band."""
    high: float
    """The first frequency above the band, or infinity if the band has no upper end."""

    @classmethod
    def parse(cls, text: str) -> "Band":
        """Return the band that a text such as "50-100" or "10000+" names."""
        if match := _BAND.fullmatch(text.strip()):
            low = int(match["low"])
            high = int(match["high"]) if match["high"] else math.inf
            if 0 < low < high:
                return cls(low, high)
        raise SettingsError(f"{text} is no band. Write a range of sentences, such as 50-100 or 10000+.")

    def __str__(self) -> str:
        return f"{self.low}+" if self.high == math.inf else f"{self.low}-{self.high}"


def fill_bands(
    named: Sequence[Band],
    defaults: Sequence[str],
    frequencies: np.ndarray,
    min_constructions: int,
    min_frequency: int = 2,
) -> Mapping[Band, np.ndarray]:
    """Return the ids of the constructions in each band that the user `named`, or else in each of the `defaults`.

    `frequencies` has each construction's number of sentences. A construction below `min_frequency` is in no band.
    A band with fewer than `min_constructions` is an error if it was named, and is otherwise left out with a warning.
    """
    usable = frequencies >= min_frequency
    filled = {}
    for band in named or map(Band.parse, defaults):
        constructions = np.flatnonzero(usable & (band.low <= frequencies) & (frequencies < band.high))
        if len(constructions) >= min_constructions:
            filled[band] = constructions
            continue
        problem = (
            f"The band {band} has too few constructions: {len(constructions)}, where {min_constructions} are needed."
        )
        if named or usable.sum() < min_constructions:
            raise CorpusError(
                f"{problem} {usable.sum():,} are in {min_frequency} sentences or more, and the commonest is in "
                f"{frequencies.max(initial=0):,}. Name wider --bands, more text or a larger --inventory."
            )
        log.warning(f"{problem} It is left out.")
    if not filled:
        raise CorpusError("Every band has too few constructions. Pass --bands 2+, which holds them all.")
    return filled
