"""Runs the paper's method from end to end: it induces each domain, and joins the results."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from multiprocessing.pool import ThreadPool
from pathlib import Path

from coelm.corpus.splits import Survey
from coelm.induction.examples import with_frequencies
from coelm.induction.sequences import synthesis
from coelm.induction.sequences.domain import Choice, Domain, Findings
from coelm.inventory.inventory import Inventory
from coelm.patterns.pattern import Pattern
from coelm.patterns.syntax import read_plain_pattern
from coelm.progress import log
from coelm.reading.documents import Document
from coelm.settings import InductionSettings
from coelm.words.table import Tagged

_NOVELTY_BATCHES = 10
"""Novelty is judged on this many batches of each domain, which hold about a million words."""


def induce_from_sequences(
    corpora: Mapping[str, Iterable[Document]],
    surveys: Mapping[str, Survey],
    settings: InductionSettings,
    seed: int,
    work: Path,
    workers: int,
) -> tuple[Inventory, dict[str, Choice]]:
    """Return the joined inventory, and what each domain chose on its own. Finished stages wait in `work`."""
    domains = [
        Domain(name, documents, surveys[name], work / str(number), settings, seed)
        for number, (name, documents) in enumerate(corpora.items())
    ]
    findings = _induce_each(domains, workers)

    log.info("Joining the domains, and finding examples" if len(domains) > 1 else "Finding examples")
    # Only with `settings.size` are there several prices. The highest that gives enough constructions is taken.
    price_count = len(findings[domains[0].name].choices)
    frequencies: dict[Pattern, int] = {}
    for price_index in range(price_count):
        choices = {name: findings[name].choices[price_index] for name in corpora}
        inventories = {name: _parse_choice(choices[name], findings[name].xpos) for name in corpora}
        domains_of = synthesis.shared_patterns(inventories, settings.min_domains)
        frequencies = _count_and_filter(list(domains_of), choices.values(), domains, settings)
        if settings.size and len(frequencies) >= settings.size:
            break
    if not frequencies:
        return Inventory([]), choices

    most_salient = dict(islice(frequencies.items(), settings.size))
    constructions = synthesis.with_examples(most_salient, domains_of, _tagged(domains), seed)
    constructions = with_frequencies(constructions, {domain.name: domain.tagged() for domain in domains})
    figures = {name: findings[name].figures | {"size": len(inventories[name])} for name in corpora}
    about = {"settings": asdict(settings), "seed": seed, "domains": figures}
    return Inventory(constructions, settings.tagger, about), choices


def _induce_each(domains: list[Domain], workers: int) -> dict[str, Findings]:
    """Return each domain's findings by its name, in the order of `domains`."""
    if min(workers, len(domains)) == 1:
        return {domain.name: domain.induce() for domain in domains}
    largest_first = sorted(domains, key=lambda domain: -domain.survey.words)
    # Threads are enough, since torch, numpy and our kernels release the interpreter's lock.
    with ThreadPool(workers) as pool:
        findings = dict(pool.imap_unordered(lambda domain: (domain.name, domain.induce()), largest_first))
    return {domain.name: findings[domain.name] for domain in domains}


def _parse_choice(choice: Choice, xpos: list[str]) -> dict[Pattern, float]:
    """Return the chosen patterns, parsed, each with its salience. `xpos` lists the XPOS tags that they may have."""
    tags = frozenset(xpos)
    return {read_plain_pattern(text, tags): salience for text, salience in choice.salience.items()}


def _count_and_filter(
    patterns: list[Pattern], choices: Iterable[Choice], domains: list[Domain], settings: InductionSettings
) -> dict[Pattern, int]:
    """Return each pattern's frequency in all the domains, leaving out duplicates and patterns that add little.

    Names are left out too if a pattern must be in several domains. `choices` says which patterns need no novelty.
    """
    if not patterns:
        return {}
    needs_several_domains = min(len(domains), settings.min_domains) > 1
    frequencies = synthesis.count_distinct(
        patterns, _tagged(domains), duplicate_share=settings.vertical, drop_names=needs_several_domains
    )
    distinctive = {text for choice in choices for text in choice.distinctive}
    plain = [pattern for pattern in frequencies if str(pattern) not in distinctive]
    redundant = synthesis.redundant_patterns(plain, _tagged(domains, _NOVELTY_BATCHES), settings.novelty)
    return {pattern: frequency for pattern, frequency in frequencies.items() if pattern not in redundant}


def _tagged(domains: list[Domain], max_batches: int | None = None) -> Iterator[Tagged]:
    """Yield the tagged batches of each domain, or only the first `max_batches` of each."""
    for domain in domains:
        yield from islice(domain.tagged(), max_batches)
