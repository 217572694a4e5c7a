"""Joins the domains' inventories into one (CoELM, Appendix D.6), and gives its patterns frequencies and examples."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from coelm.induction.examples import SAMPLE_SIZE, commonest_texts
from coelm.inventory.constructions import Construction
from coelm.matching.hits import Hits
from coelm.matching.matcher import Matcher
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import Level
from coelm.words.table import Tagged


def shared_patterns(
    inventories: Mapping[str, Mapping[Pattern, float]], min_domains: int
) -> dict[Pattern, tuple[str, ...]]:
    """Return the patterns that `min_domains` domains have, or all domains if there are fewer, each with its domains.

    `inventories[domain][pattern]` is the pattern's salience in that domain. The highest total salience comes first.
    """
    domains_of = defaultdict(list)
    for domain, inventory in inventories.items():
        for pattern in inventory:
            domains_of[pattern].append(domain)

    def total_salience(pattern: Pattern) -> float:
        return sum(inventories[domain][pattern] for domain in domains_of[pattern])

    needed = min(min_domains, len(inventories))
    shared = [pattern for pattern, domains in domains_of.items() if len(domains) >= needed]
    shared.sort(key=lambda pattern: (-total_salience(pattern), pattern.run))
    return {pattern: tuple(domains_of[pattern]) for pattern in shared}


def count_distinct(
    patterns: Sequence[Pattern], corpus: Iterable[Tagged], duplicate_share: float, drop_names: bool
) -> dict[Pattern, int]:
    """Return each pattern's frequency in the corpus, in the given order, but leave out the duplicates.

    Domains choose on their own, so one may have `CCONJ PRON VERB` and another `and PRON VERB`. Two patterns are
    duplicates if they match the same words in at least `duplicate_share` of the constructs of each. Only the more
    specific one stays. With `drop_names`, a pattern is also left out if one of its fixed words is a proper noun in
    over half of its constructs.
    """
    size = len(patterns)
    matcher = Matcher(patterns)
    is_fixed = _fixed_word_mask(patterns)
    counts = np.zeros(size, np.int64)
    name_counts = np.zeros(size, np.int64)
    same_span_counts = csr_array((size, size), dtype=np.int64)
    for tagged in corpus:
        matches = matcher.match(tagged)
        counts += np.bincount(matches.ids, minlength=size)
        name_counts += np.bincount(matches.ids[_has_fixed_name(matches, tagged, is_fixed)], minlength=size)
        same_span_counts += _count_same_spans(matches, size)

    def generality(index: int) -> tuple[int, int, int]:
        """Rank a pattern higher if it has fewer fixed words, then if it is commoner, and then if it comes later."""
        return -is_fixed[index].sum(), counts[index], index

    kept = name_counts <= counts / 2 if drop_names else np.ones(size, bool)
    pairs = same_span_counts.tocoo()
    duplicates = pairs.data >= duplicate_share * np.maximum(counts[pairs.row], counts[pairs.col])
    for first, second in zip(pairs.row[duplicates].tolist(), pairs.col[duplicates].tolist(), strict=True):
        if kept[first] and kept[second]:
            kept[max(first, second, key=generality)] = False
    return {pattern: int(counts[index]) for index, pattern in enumerate(patterns) if kept[index]}


def _fixed_word_mask(patterns: Sequence[Pattern]) -> np.ndarray:
    """Return a mask (patterns, slots of the longest) of the slots that are words."""
    is_fixed = np.zeros((len(patterns), max(len(pattern.run) for pattern in patterns)), bool)
    for row, pattern in zip(is_fixed, patterns, strict=True):
        row[: len(pattern.run)] = [slot.level == Level.WORD for slot in pattern.run]
    return is_fixed


def _has_fixed_name(matches: Hits, tagged: Tagged, is_fixed: np.ndarray) -> np.ndarray:
    """Return, for each match, whether a proper noun stands where its pattern has a fixed word."""
    is_proper_noun = np.array([upos == "PROPN" for upos, _ in tagged.tagset], bool)[tagged.tags]
    positions = matches.starts[:, None] + np.arange(is_fixed.shape[1])
    # A position can lie beyond the text only if it is beyond its match, where `is_fixed` is false.
    is_name = is_proper_noun.take(positions, mode="clip") & is_fixed[matches.ids]
    return is_name.any(axis=1)


def _count_same_spans(matches: Hits, size: int) -> csr_array:
    """Return an array (size, size) of how often two patterns match the very same words. The lower index is the row."""
    counts = csr_array((size, size), dtype=np.int64)
    # The matches are sorted, so those of one span are neighbours. Each is compared with the one `gap` places later.
    for gap in count(1):
        same = (matches.starts[gap:] == matches.starts[:-gap]) & (matches.ends[gap:] == matches.ends[:-gap])
        if not same.any():
            break
        pairs = (matches.ids[:-gap][same], matches.ids[gap:][same])
        counts += csr_array((np.ones(same.sum(), np.int64), pairs), (size, size))
    return counts


def redundant_patterns(patterns: Sequence[Pattern], sample: Iterable[Tagged], novelty: float) -> set[Pattern]:
    """Return the patterns that add little to the others, as happens when the domains' choices are put together.

    The patterns cover the sample in turn: longer ones first, then those with a fixed word, then commoner ones. A
    pattern is redundant unless a share `novelty` of the words that it matches are still uncovered. The shortest
    patterns come last, when little is left, and need only a third of that. A pattern that the sample lacks is kept.
    """
    starts, word_count = _starts_by_pattern(patterns, sample)
    shortest = min((len(pattern.run) for pattern in patterns), default=0)

    def turn(index: int) -> tuple[int, bool, int]:
        return -len(patterns[index].run), not patterns[index].anchored, -len(starts[index])

    in_sample = [index for index in range(len(patterns)) if len(starts[index])]
    covered = np.zeros(word_count, bool)
    redundant = set()
    for index in sorted(in_sample, key=turn):
        pattern = patterns[index]
        words = starts[index][:, None] + np.arange(len(pattern.run))
        new_share = 1 - covered[words].mean()
        needed_share = novelty / 3 if len(pattern.run) == shortest else novelty
        if new_share >= needed_share:
            covered[words] = True
        else:
            redundant.add(pattern)
    return redundant


def _starts_by_pattern(patterns: Sequence[Pattern], corpus: Iterable[Tagged]) -> tuple[list[np.ndarray], int]:
    """Return an array for each pattern of the words at which its constructs start, and the number of words.

    The words are numbered through the whole corpus.
    """
    matcher = Matcher(patterns)
    start_batches = []
    pattern_batches = []
    word_count = 0
    for tagged in corpus:
        matches = matcher.match(tagged)
        start_batches.append(matches.starts.astype(np.int64) + word_count)
        pattern_batches.append(matches.ids)
        word_count += len(tagged.words)
    matched_patterns = np.concatenate(pattern_batches)
    starts = np.concatenate(start_batches)[matched_patterns.argsort(kind="stable")]
    counts = np.bincount(matched_patterns, minlength=len(patterns))
    return np.split(starts, counts.cumsum()[:-1]), word_count


def with_examples(
    frequencies: Mapping[Pattern, int], domains: Mapping[Pattern, tuple[str, ...]], corpus: Iterable[Tagged], seed: int
) -> list[Construction]:
    """Return a construction for each pattern in `frequencies`, with its frequency, its domains and examples.

    The examples are the commonest texts in a random sample of the pattern's constructs in the corpus.
    """
    matcher = Matcher(list(frequencies))
    rng = np.random.default_rng(seed)
    chances = SAMPLE_SIZE / np.array(list(frequencies.values())).clip(1)
    samples: list[list[str]] = [[] for _ in frequencies]
    for tagged in corpus:
        words = tagged.words
        matches = matcher.match(tagged)
        drawn = rng.random(len(matches.starts)) < chances[matches.ids]
        text_starts = words.starts[matches.starts[drawn]]
        text_ends = words.ends[matches.ends[drawn] - 1]
        for start, end, index in np.column_stack([text_starts, text_ends, matches.ids[drawn]]).tolist():
            samples[index].append(words.text[start:end])
    return [
        Construction(pattern, frequency=frequency, domains=domains[pattern], examples=commonest_texts(sample))
        for (pattern, frequency), sample in zip(frequencies.items(), samples, strict=True)
    ]
