"""Runs induction from end to end: it checks the corpora, induces each as a domain, and joins the results."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from coelm.corpus.splits import Survey, survey
from coelm.errors import CorpusError
from coelm.induction.sequences import synthesis
from coelm.induction.sequences.domain import Choice, Domain, Findings
from coelm.induction.trees.pipeline import induce_from_trees
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import load_tagger
from coelm.patterns.slots import Pattern
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.reading.sources import Source
from coelm.settings import InductionSettings
from coelm.settings.recipes import load_recipe
from coelm.words.table import Tagged

FEWEST_WORDS = 10_000
"""The fewest words that a domain may have."""
_NOVELTY_BATCHES = 10
"""Novelty is judged on this many batches of each domain, which hold about a million words."""


def induce(
    corpora: Mapping[str, Any] | Iterable[str],
    recipe: str | Path = "default",
    *,
    seed: int | None = None,
    workers: int = 1,
    **settings: Any,
) -> Inventory:
    """Find the constructions in corpora, and return them as an inventory.

    Each corpus is a domain, and needs at least 10,000 words. If there are several, a construction is by default kept
    only if it is found in two of them.

    `corpora` maps each domain's name to its texts, to a dataset with a "text" column, or to the `Path` of a file or
    folder. A list of texts alone is one domain. `recipe` is the name of a built-in recipe, or a YAML file. `seed`
    replaces the recipe's seed. `workers` is how many domains are induced at once, and does not change the result.
    `settings` override the recipe's `induction` section, as in `trees=True` or `size=500`.
    """
    overrides: dict[str, Any] = {"induction": settings}
    if seed is not None:
        overrides["seed"] = seed
    resolved = load_recipe(recipe, overrides)
    named = corpora if isinstance(corpora, Mapping) else {"corpus": corpora}
    domains = {name: _as_documents(name, texts) for name, texts in named.items()}
    surveys = check_domains(domains, resolved.induction)
    with tempfile.TemporaryDirectory(prefix="coelm-") as work:
        inventory, _ = induce_domains(domains, surveys, resolved.induction, resolved.seed, Path(work), workers)
    return inventory


def check_domains(domains: Mapping[str, Iterable[Document]], settings: InductionSettings) -> dict[str, Survey]:
    """Return a survey of each domain.

    It loads the tagger and reads each domain once, so that whatever is wrong with them shows before the long work.
    """
    if not domains:
        raise CorpusError('There is no corpus to learn from. Pass one, as in induce({"news": texts}).')
    load_tagger(settings.tagger)
    surveys = {
        name: survey(progress_bar(f"reading {name}", documents, unit=" documents"))
        for name, documents in domains.items()
    }
    for name, documents in domains.items():
        source = getattr(documents, "source", name)
        words = surveys[name].words
        if not words:
            raise CorpusError(f"{source} is empty. Name a corpus of at least {FEWEST_WORDS:,} words.")
        if words < FEWEST_WORDS:
            raise CorpusError(
                f"{source} has {words:,} words, too few to learn from. Each corpus is a domain, and needs "
                f"{FEWEST_WORDS:,}. Add text, or put small files in one folder and name that."
            )
    return surveys


def induce_domains(
    corpora: Mapping[str, Iterable[Document]],
    surveys: Mapping[str, Survey],
    settings: InductionSettings,
    seed: int,
    work: Path,
    workers: int,
) -> tuple[Inventory, dict[str, Choice]]:
    """Return the joined inventory, and what each domain chose on its own.

    `surveys` comes from `check_domains`. Stages whose results are already in the folder `work` are not run again.
    """
    if settings.trees:
        inventory = induce_from_trees(corpora, settings, seed, work, workers)
        _check_size(len(inventory), list(corpora), settings.size)
        return inventory, {}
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
    _check_size(len(frequencies), list(corpora), settings.size)

    most_salient = dict(islice(frequencies.items(), settings.size))
    constructions = synthesis.with_examples(most_salient, domains_of, _tagged(domains), seed)
    constructions = synthesis.with_frequencies(constructions, {domain.name: domain.tagged() for domain in domains})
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
    return {Pattern.parse(text, tags): salience for text, salience in choice.salience.items()}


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


def _check_size(size: int, domain_names: list[str], wanted_size: int | None) -> None:
    """Refuse an empty inventory, and warn of one that is well short of the size that was asked for."""
    if not size:
        advice = "Add text or lower --price"
        if len(domain_names) > 1:
            advice += ", or pass --min-domains 1 if the domains have little in common"
        raise CorpusError(f"No construction was found in {', '.join(domain_names)}. {advice}.")
    if wanted_size and size < 0.9 * wanted_size:
        log.warning(f"This text supports {size:,} constructions, not {wanted_size:,}.")


def _tagged(domains: list[Domain], max_batches: int | None = None) -> Iterator[Tagged]:
    """Yield the tagged batches of each domain, or only the first `max_batches` of each."""
    for domain in domains:
        yield from islice(domain.tagged(), max_batches)


def _as_documents(name: str, texts: Any) -> Iterable[Document]:
    """Return the documents of a domain that was given as a path, one text, several texts, or rows with a text."""
    if isinstance(texts, Path):
        return Source(texts)
    rows = [texts] if isinstance(texts, str) else texts
    documents = []
    for number, row in enumerate(rows):
        fields = row if isinstance(row, Mapping) else {"text": row}
        if not isinstance(fields.get("text"), str):
            raise CorpusError(f'{name}, row {number} is not a text. Pass strings, or rows with a "text" column.')
        documents.append(Document(str(fields.get("id", number)), fields["text"]))
    return documents
