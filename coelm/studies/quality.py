"""Measures with five figures how well an inventory describes a text, which should be one that induction never saw."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from coelm.inventory.inventory import Inventory
from coelm.matching.hits import Hits
from coelm.words.given import given_heads


@dataclass(frozen=True)
class Quality:
    """How well an inventory describes a corpus. A share or an average is None if there is nothing to take it over."""

    constructions: int
    """The size of the inventory."""
    words: int
    tokens: int
    """The words and the punctuation marks. A slot can take either, so the figures below count both as words."""
    constructs: int
    """The number of constructs in the corpus, including those that overlap."""
    coverage: float | None
    """The share of words that are inside a construct."""
    depth: float | None
    """The average number of constructs that a covered word is in."""
    length: float | None
    """The average number of words in a construct."""
    anchored: float | None
    """The share of constructs whose pattern has a fixed word with a letter in it."""
    connected: float | None
    """The share of constructs in which exactly one word has its head outside the construct, so that they are one
    piece of the dependency tree. Only constructs whose words have heads in a CoNLL-U file are counted."""


def measure_quality(inventory: Inventory, found: Iterable[Hits]) -> Quality:
    """Return the inventory's figures from its hits in all batches of a corpus."""
    is_anchored = np.array([construction.form.anchored for construction in inventory], bool)
    words = 0
    tokens = 0
    covered_words = 0
    total_length = 0
    constructs = 0
    anchored_constructs = 0
    parsed_constructs = 0
    connected_constructs = 0
    for matches in found:
        depths = _depths(matches)
        words += int(matches.table.words.is_word.sum())
        tokens += len(depths)
        covered_words += int(np.count_nonzero(depths))
        total_length += int(depths.sum())
        constructs += len(matches.starts)
        anchored_constructs += int(is_anchored[matches.ids].sum())
        if matches.table.words.are_given:
            outside_heads = _count_outside_heads(matches)
            parsed_constructs += len(outside_heads)
            connected_constructs += int((outside_heads == 1).sum())
    return Quality(
        constructions=len(inventory),
        words=words,
        tokens=tokens,
        constructs=constructs,
        coverage=_ratio(covered_words, tokens),
        depth=_ratio(total_length, covered_words),
        length=_ratio(total_length, constructs),
        anchored=_ratio(anchored_constructs, constructs),
        connected=_ratio(connected_constructs, parsed_constructs),
    )


def _ratio(numerator: int, denominator: int) -> float | None:
    return numerator / denominator if denominator else None


def _depths(matches: Hits) -> np.ndarray:
    """Return, for each word, the number of matches that it is in."""
    word_count = len(matches.table.words)
    opened = np.bincount(matches.starts, minlength=word_count + 1)
    closed = np.bincount(matches.ends, minlength=word_count + 1)
    return np.cumsum(opened - closed)[:word_count]


def _count_outside_heads(matches: Hits) -> np.ndarray:
    """Return, for each match in a batch of CoNLL-U sentences, how many of its words have their heads outside it.

    A sentence's root counts as such a word. A match is left out if the head of one of its words is unknown.
    """
    heads = given_heads(matches.documents)
    is_known = np.array([word.head >= 0 for sentence in matches.documents for word in sentence.words])

    # `words` has a row for each match, with the indices of its words. A short match is padded with its last word.
    starts = matches.starts[:, None]
    ends = matches.ends[:, None]
    longest = (ends - starts).max(initial=0)
    words = starts + np.arange(longest)
    is_in_match = words < ends
    words = np.minimum(words, ends - 1)

    has_head_outside = is_in_match & ((heads[words] < starts) | (heads[words] >= ends))
    is_parsed = is_known[words].all(axis=1)
    return has_head_outside.sum(axis=1)[is_parsed]
