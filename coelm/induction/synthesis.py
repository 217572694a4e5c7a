"""One inventory from those of several domains (CoELM, Appendix D.6), with frequencies and examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from coelm.grammar.constructions import Construction
from coelm.grammar.matcher import Matcher, Matches
from coelm.grammar.patterns import Level, Pattern
from coelm.parsing.words import Tagged

_EXAMPLES, _SAMPLE = 10, 300


def shared(inventories: Mapping[str, Mapping[Pattern, float]], min_domains: int) -> dict[Pattern, tuple[str, ...]]:
    """The patterns that enough domains have, each with those domains, the most salient first."""
    domains = defaultdict(list)
    for name, inventory in inventories.items():
        for pattern in inventory:
            domains[pattern].append(name)
    generic = [pattern for pattern, names in domains.items() if len(names) >= min(min_domains, len(inventories))]
    generic.sort(key=lambda pattern: (-sum(inventories[name][pattern] for name in domains[pattern]), pattern))
    return {pattern: tuple(domains[pattern]) for pattern in generic}


def census(
    patterns: Sequence[Pattern], corpus: Iterable[Tagged], twin_share: float, generic: bool
) -> dict[Pattern, int]:
    """Each pattern's frequency, leaving out second spellings of one thing, and names if `generic`.

    Domains choose on their own, so one may have `CCONJ PRON VERB` and another `and PRON VERB`. Of two patterns
    that share `twin_share` of their constructs, the more specific stays.
    """
    size, matcher = len(patterns), Matcher(patterns)
    fixed = np.zeros((size, max(map(len, patterns))), bool)
    for row, pattern in zip(fixed, patterns, strict=True):
        row[: len(pattern)] = [slot.level == Level.WORD for slot in pattern]
    counts, names = np.zeros((2, size), np.int64)
    together = csr_array((size, size), dtype=np.int64)
    for tagged in corpus:
        matches = matcher.match(tagged)
        counts += np.bincount(matches.patterns, minlength=size)
        proper = np.array([upos == "PROPN" for upos, _ in tagged.tagset], bool)[tagged.tags]
        named = proper.take(matches.starts[:, None] + np.arange(fixed.shape[1]), mode="clip") & fixed[matches.patterns]
        names += np.bincount(matches.patterns[named.any(axis=1)], minlength=size)
        together += _same_spans(matches, size)

    kept = names <= counts / 2 if generic else np.ones(size, bool)
    pairs = together.tocoo()
    twins = pairs.data >= twin_share * np.maximum(counts[pairs.row], counts[pairs.col])
    for a, b in zip(pairs.row[twins].tolist(), pairs.col[twins].tolist(), strict=True):
        if kept[a] and kept[b]:
            kept[max(a, b, key=lambda p: (-fixed[p].sum(), counts[p], p))] = False
    return {pattern: int(counts[p]) for p, pattern in enumerate(patterns) if kept[p]}


def redundant(patterns: Sequence[Pattern], sample: Iterable[Tagged], novelty: float) -> set[Pattern]:
    """Those that add little to the rest, as the domains' choices overlap when they are put together.

    Longer patterns go first, then anchored ones, then commoner ones. Each must be the first to cover a share
    `novelty` of its words. The shortest come last, when little is left, and need a third of that.
    """
    matcher, starts, found, size = Matcher(patterns), [], [], 0
    for tagged in sample:
        matches = matcher.match(tagged)
        starts.append(matches.starts.astype(np.int64) + size)
        found.append(matches.patterns)
        size += len(tagged.words)
    counts = np.bincount(np.concatenate(found), minlength=len(patterns))
    uses = np.split(np.concatenate(starts)[np.concatenate(found).argsort(kind="stable")], counts.cumsum()[:-1])
    covered, dropped, shortest = np.zeros(size, bool), set(), min(map(len, patterns), default=0)
    seen: list[int] = np.flatnonzero(counts).tolist()
    for p in sorted(seen, key=lambda p: (-len(patterns[p]), not patterns[p].anchored, -counts[p])):
        words = uses[p][:, None] + np.arange(len(patterns[p]))
        if 1 - covered[words].mean() >= novelty / (3 if len(patterns[p]) == shortest else 1):
            covered[words] = True
        else:
            dropped.add(patterns[p])
    return dropped


def _same_spans(matches: Matches, size: int) -> csr_array:
    """How often each two patterns match the very same words."""
    together = csr_array((size, size), dtype=np.int64)
    for gap in count(1):
        same = (matches.starts[gap:] == matches.starts[:-gap]) & (matches.ends[gap:] == matches.ends[:-gap])
        if not same.any():
            break
        pairs = matches.patterns[:-gap][same], matches.patterns[gap:][same]
        together += csr_array((np.ones(same.sum(), np.int64), pairs), (size, size))
    return together


def illustrate(
    frequencies: Mapping[Pattern, int], domains: Mapping[Pattern, tuple[str, ...]], corpus: Iterable[Tagged], seed: int
) -> list[Construction]:
    """The constructions, each with the commonest constructs in a sample of its own."""
    matcher, rng = Matcher(list(frequencies)), np.random.default_rng(seed)
    chances = _SAMPLE / np.array(list(frequencies.values())).clip(1)
    samples: list[list[str]] = [[] for _ in frequencies]
    for tagged in corpus:
        words, matches = tagged.words, matcher.match(tagged)
        drawn = rng.random(len(matches.starts)) < chances[matches.patterns]
        spans = (words.starts[matches.starts[drawn]], words.ends[matches.ends[drawn] - 1], matches.patterns[drawn])
        for start, end, pattern in np.column_stack(spans).tolist():
            samples[pattern].append(words.text[start:end])
    return [
        Construction(pattern, 1.0, frequency, domains[pattern], _commonest(sample))
        for (pattern, frequency), sample in zip(frequencies.items(), samples, strict=True)
    ]


def _commonest(texts: list[str]) -> tuple[str, ...]:
    spellings = {text.lower(): text for text in sorted(texts)}  # lower case sorts last, and wins
    return tuple(spellings[text] for text, _ in Counter(map(str.lower, texts)).most_common(_EXAMPLES))
