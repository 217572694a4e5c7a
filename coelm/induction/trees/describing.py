"""Gives the chosen patterns their frequencies, examples and fillers, by matching them as a user would."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from coelm.induction.examples import SAMPLE_SIZE, commonest_texts, with_frequencies
from coelm.inventory.constructions import Construction
from coelm.matching.matcher import Matcher
from coelm.words.characters import fold
from coelm.words.table import Tagged

_MOST_FILLERS = 8
_LONGEST_EXAMPLE = 70


def described(
    constructions: Sequence[Construction],
    read_domains: Callable[[], Mapping[str, Iterable[Tagged]]],
    lemma_shares: Mapping[str, float],
    seed: int,
) -> list[Construction]:
    """Return those of the constructions that match, filled in. `lemma_shares` has each lemma's share of the text."""
    counted = [each for each in with_frequencies(constructions, read_domains()) if any(each.frequencies.values())]
    totals = [sum(construction.frequencies.values()) for construction in counted]
    matcher = Matcher([construction.form for construction in counted])
    rng = np.random.default_rng(seed)
    chances = SAMPLE_SIZE / np.array(totals)
    texts: list[list[str]] = [[] for _ in counted]
    fillers: list[dict[str, Counter[str]]] = [defaultdict(Counter) for _ in counted]
    for tagged in (batch for batches in read_domains().values() for batch in batches):
        assert tagged.lemmas
        words = tagged.words
        hits = matcher.match(tagged)
        drawn = np.flatnonzero(rng.random(len(hits)) < chances[hits.ids])
        for index, start, end, number in np.column_stack(
            [drawn, hits.starts[drawn], hits.ends[drawn], hits.ids[drawn]]
        ).tolist():
            texts[number].append(" ".join(words.text[words.starts[start] : words.ends[end - 1]].split()))
            for step, _, _, head in hits.fillings_of(index):
                if not step.is_fixed:
                    fillers[number][step.label][fold(tagged.lemmas[head])] += 1
    return [
        replace(
            construction,
            frequency=total,
            domains=tuple(name for name, count in construction.frequencies.items() if count),
            examples=_examples(own_texts),
            fillers={slot: _most_attracted(counts, lemma_shares) for slot, counts in own_fillers.items()},
        )
        for construction, total, own_texts, own_fillers in zip(counted, totals, texts, fillers, strict=True)
    ]


def _examples(texts: list[str]) -> tuple[str, ...]:
    """Return the commonest texts, and of equally common ones the shortest. A long one is only a last resort."""
    texts = sorted(texts, key=len)
    return commonest_texts([text for text in texts if len(text) <= _LONGEST_EXAMPLE] or texts[:1])


def _most_attracted(counts: Counter[str], lemma_shares: Mapping[str, float]) -> list[str]:
    """Return the lemmas that add most to the log-likelihood of a slot's fillers, against their shares of all text."""
    total = counts.total()

    def attraction(lemma: str) -> float:
        return counts[lemma] * math.log(counts[lemma] / total / lemma_shares[lemma])

    return sorted((lemma for lemma in counts if attraction(lemma) > 0), key=attraction, reverse=True)[:_MOST_FILLERS]
