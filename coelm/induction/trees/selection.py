"""Chooses the inventory as a whole, so that each construction explains some text that the longer ones don't."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from coelm.induction.trees.candidates import Candidate

_LEAST_OWN_SHARE = 0.2
_CLOSE_BOND = 0.15
_INSTANCE_SHARE = 0.4
_AMPLE_STRENGTH = 8


def select(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Return the candidates that are worth listing, the most salient first.

    As in the paper, pruning goes both ways. "Pay attention to detail" is only a use of "pay attention to NP",
    and "in spite" is only a part of "in spite of NP". But "take care" has uses of its own.
    """
    by_pattern: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: (-salience(each), each.spelling.pattern)):
        by_pattern.setdefault(candidate.spelling.pattern, candidate)
    # A slot doesn't explain the particular words that fill it, so schemas and frames take no part.
    lexical = [candidate for candidate in by_pattern.values() if candidate.bond]
    kept = {candidate.spelling.pattern for candidate in _with_own_uses(_without_instances(lexical))}
    return [candidate for pattern, candidate in by_pattern.items() if pattern in kept or not candidate.bond]


def _without_instances(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Yield the candidates, but for those that add content to a closely bound one in a few of its uses."""
    cores = {each.spelling.lemmas: each for each in reversed(candidates) if each.bond >= _CLOSE_BOND}
    for candidate in candidates:
        lemmas = candidate.spelling.lemmas
        parts = (part for size in range(2, len(lemmas)) for part in combinations(lemmas, size))
        if not any(part in cores and _is_instance(candidate, cores[part]) for part in parts):
            yield candidate


def _is_instance(candidate: Candidate, core: Candidate) -> bool:
    ends_in_slot = candidate.spelling.pattern.split()[-1][0].isupper()
    only_adds_marker = ends_in_slot and candidate.spelling.lemmas[:-1] == core.spelling.lemmas
    is_rare = len(candidate.uses) < _INSTANCE_SHARE * len(core.uses)
    return is_rare and candidate.bond < core.bond and not only_adds_marker


def _with_own_uses(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yield the candidates that have a share of uses outside all longer ones that are yielded."""
    lexical = list(candidates)
    explained = np.array([-1], np.int64)
    for size in sorted({each.uses.shape[1] for each in lexical}, reverse=True):
        pairs = [explained]
        for candidate in (each for each in lexical if each.uses.shape[1] == size):
            ends = _pairs(candidate.uses, 0, size - 1)
            is_own = explained.take(explained.searchsorted(ends), mode="clip") != ends
            if is_own.mean() >= _LEAST_OWN_SHARE:
                pairs += [_pairs(candidate.uses, *places) for places in combinations(range(size), 2)]
                yield candidate
        explained = np.sort(np.concatenate(pairs))


def salience(candidate: Candidate) -> float:
    """Return a score that rises with a candidate's spread and with its strength."""
    return math.log(candidate.passages) * math.log1p(min(candidate.strength, _AMPLE_STRENGTH))


def _pairs(uses: np.ndarray, first: int, second: int) -> np.ndarray:
    return (uses[:, first].astype(np.int64) << 32) + uses[:, second]
