"""Gives induced constructions their frequencies and their examples."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from coelm.inventory.constructions import Construction
from coelm.matching.matcher import Matcher
from coelm.words.table import Tagged

SAMPLE_SIZE = 300
"""A construction's examples are picked from a random sample of about this many of its constructs."""
_MAX_EXAMPLES = 10


def with_frequencies(
    constructions: Sequence[Construction], domains: Mapping[str, Iterable[Tagged]]
) -> list[Construction]:
    """Return the constructions, each with its frequency in every domain."""
    matcher = Matcher([construction.form for construction in constructions])
    counts = np.zeros((len(domains), len(constructions)), np.int64)
    for row, batches in zip(counts, domains.values(), strict=True):
        for tagged in batches:
            row += np.bincount(matcher.match(tagged).ids, minlength=len(constructions))
    return [
        replace(construction, frequencies=dict(zip(domains, by_domain, strict=True)))
        for construction, by_domain in zip(constructions, counts.T.tolist(), strict=True)
    ]


def commonest_texts(texts: list[str]) -> tuple[str, ...]:
    """Return the commonest texts, ignoring case. Each is spelled in lower case if it occurs that way."""
    # Lower case sorts last, so it replaces the other spellings.
    spellings = {text.lower(): text for text in sorted(texts)}
    counts = Counter(text.lower() for text in texts)
    return tuple(spellings[text] for text, _ in counts.most_common(_MAX_EXAMPLES))
