"""Five figures for how well an inventory describes a text that induction never saw."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from coelm.corpus.documents import Document
from coelm.grammar.inventory import Inventory
from coelm.grammar.matcher import Matches
from coelm.parsing.words import Tagged


@dataclass(frozen=True)
class Quality:
    """Punctuation counts as words. A figure is None where there is nothing to take it over."""

    constructions: int
    words: int
    constructs: int
    coverage: float | None
    """The share of words inside a construct."""
    depth: float | None
    """Constructs over a covered word, on average."""
    length: float | None
    """Words in a construct, on average."""
    anchored: float | None
    """The share of constructs whose pattern has a fixed word with a letter in it."""
    connected: float | None
    """The share of constructs in which exactly one word has its head outside. It needs trees."""


def measure_quality(inventory: Inventory, corpus: Iterable[tuple[list[Document], Tagged]]) -> Quality:
    anchors = np.array([construction.slots.anchored for construction in inventory], bool)
    words = constructs = covered = spanned = anchored = parsed = connected = 0
    for batch, tagged in corpus:
        matches, size = inventory.match(batch, tagged), len(tagged.words)
        depths = np.cumsum(
            np.bincount(matches.starts, minlength=size + 1) - np.bincount(matches.ends, minlength=size + 1)
        )
        words += size
        constructs += len(matches.starts)
        covered += int(np.count_nonzero(depths))
        spanned += int(depths.sum())
        anchored += int(anchors[matches.patterns].sum())
        if batch[0].words:
            roots = _roots(batch, tagged, matches)
            parsed += len(roots)
            connected += int((roots == 1).sum())
    shares = ((covered, words), (spanned, covered), (spanned, constructs), (anchored, constructs), (connected, parsed))
    return Quality(len(inventory), words, constructs, *(part / whole if whole else None for part, whole in shares))


def _roots(batch: list[Document], tagged: Tagged, matches: Matches) -> np.ndarray:
    """For each construct in a parsed sentence, how many of its words have their heads outside it."""
    given = np.array([word.head for sentence in batch for word in sentence.words])
    sentences = tagged.words.sentences
    heads = np.where(given > 0, given - 1 + np.repeat(sentences[:-1], np.diff(sentences)), -1)
    starts, ends = matches.starts[:, None], matches.ends[:, None]
    places = starts + np.arange((ends - starts).max(initial=0))
    inside, places = places < ends, np.minimum(places, ends - 1)
    outside = inside & ((heads[places] < starts) | (heads[places] >= ends))
    return outside.sum(1)[(given[places] >= 0).all(1)]
