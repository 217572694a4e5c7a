"""Induction from end to end."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.corpus.readers import Corpus
from coelm.corpus.splits import Survey, survey
from coelm.errors import CorpusError
from coelm.grammar.inventory import Inventory
from coelm.grammar.patterns import Pattern
from coelm.induction import synthesis
from coelm.induction.domain import Domain, Findings
from coelm.parsing.taggers import load_tagger
from coelm.parsing.words import Tagged
from coelm.progress import bar, log
from coelm.settings import InductionSettings
from coelm.settings.recipes import load_recipe

FEWEST_WORDS = 10_000
_SAMPLE_BATCHES = 10
"""Of each domain: about a million words."""


def induce(
    corpora: Mapping[str, Any] | Iterable[str],
    recipe: str | Path = "default",
    *,
    seed: int | None = None,
    workers: int = 1,
    **settings: Any,
) -> Inventory:
    """The constructions that at least two domains share, or those of a lone domain.

    `corpora` maps each domain's name to its texts, to a dataset with a "text" column, or to a `Path`.
    A list of texts alone is one domain. `settings` override the recipe's `induction` section.
    """
    resolved = load_recipe(recipe, {"induction": settings} | ({} if seed is None else {"seed": seed}))
    named = corpora if isinstance(corpora, Mapping) else {"corpus": corpora}
    domains = {name: _documents(name, texts) for name, texts in named.items()}
    surveys = check_domains(domains, resolved.induction)
    with tempfile.TemporaryDirectory(prefix="coelm-") as work:
        return induce_domains(domains, surveys, resolved.induction, resolved.seed, Path(work), workers)[0]


def check_domains(domains: Mapping[str, Iterable[Document]], settings: InductionSettings) -> dict[str, Survey]:
    """Read each domain once, so that whatever is wrong with it shows before the long work."""
    if not domains:
        raise CorpusError('There is no corpus to learn from. Pass one, as in induce({"news": texts}).')
    load_tagger(settings.tagger)
    surveys = {
        name: survey(bar(f"reading {name}", documents, unit=" documents")) for name, documents in domains.items()
    }
    for name, found in surveys.items():
        source = getattr(domains[name], "source", name)
        if not found.words:
            raise CorpusError(f"{source} is empty. Name a corpus of at least {FEWEST_WORDS:,} words.")
        if found.words < FEWEST_WORDS:
            raise CorpusError(
                f"{source} has {found.words:,} words, too few to learn from. Each corpus is a domain, and needs "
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
) -> tuple[Inventory, dict[str, Any]]:
    """The inventory, and each domain's own patterns and curves. Stages that are finished in `work` are kept."""
    domains = [
        Domain(name, corpora[name], surveys[name], work / str(i), settings, seed) for i, name in enumerate(corpora)
    ]
    findings = _induce_each(domains, workers)

    log.info("Joining the domains, and finding examples" if len(domains) > 1 else "Finding examples")
    frequencies: dict[Pattern, int] = {}
    for step in range(len(findings[domains[0].name].choices)):
        choices = {name: found.choices[step] for name, found in findings.items()}
        inventories = {
            name: {
                Pattern.parse(text, frozenset(findings[name].xpos)): value for text, value in choice.salience.items()
            }
            for name, choice in choices.items()
        }
        generic = synthesis.shared(inventories, settings.min_domains)
        distinctive = {text for choice in choices.values() for text in choice.distinctive}
        frequencies = _synthesise(list(generic), distinctive, domains, settings) if generic else {}
        if settings.size and len(frequencies) >= settings.size:
            break
    if not frequencies:
        raise CorpusError(
            f"No construction was found in {', '.join(corpora)}. Add text or lower --price"
            + (", or pass --min-domains 1 if the domains have little in common." if len(domains) > 1 else ".")
        )
    if settings.size and len(frequencies) < 0.9 * settings.size:
        log.warning(f"This text supports {len(frequencies):,} constructions, not {settings.size:,}.")

    constructions = synthesis.illustrate(
        dict(islice(frequencies.items(), settings.size)), generic, _tagged(domains), seed
    )
    figures = {name: found.figures | {"size": len(inventories[name])} for name, found in findings.items()}
    about = {"settings": asdict(settings), "seed": seed, "domains": figures}
    details = {name: {"patterns": list(choice.salience), "curves": choice.curves} for name, choice in choices.items()}
    return Inventory(constructions, settings.tagger, about), details


def _synthesise(
    patterns: list[Pattern], distinctive: set[str], domains: list[Domain], settings: InductionSettings
) -> dict[Pattern, int]:
    several = min(len(domains), settings.min_domains) > 1
    frequencies = synthesis.census(patterns, _tagged(domains), settings.vertical, several)
    sample = (batch for domain in domains for batch in islice(domain.tagged(), _SAMPLE_BATCHES))
    dropped = synthesis.redundant([p for p in frequencies if str(p) not in distinctive], sample, settings.novelty)
    return {pattern: frequency for pattern, frequency in frequencies.items() if pattern not in dropped}


def _tagged(domains: list[Domain]) -> Iterator[Tagged]:
    return (batch for domain in domains for batch in domain.tagged())


def _induce_each(domains: list[Domain], workers: int) -> dict[str, Findings]:
    """Threads are enough, since torch, numpy and our kernels release the interpreter's lock."""
    if min(workers, len(domains)) == 1:
        return {domain.name: domain.induce() for domain in domains}
    largest_first = sorted(domains, key=lambda domain: -domain.survey.words)
    with ThreadPool(workers) as pool:
        found = dict(pool.imap_unordered(lambda domain: (domain.name, domain.induce()), largest_first))
    return {domain.name: found[domain.name] for domain in domains}


def _documents(name: str, texts: Any) -> Iterable[Document]:
    if isinstance(texts, Path):
        return Corpus(texts)
    documents = []
    for number, row in enumerate([texts] if isinstance(texts, str) else texts):
        fields = row if isinstance(row, Mapping) else {"text": row}
        if not isinstance(fields.get("text"), str):
            raise CorpusError(f'{name}, row {number} is not a text. Pass strings, or rows with a "text" column.')
        documents.append(Document(str(fields.get("id", number)), fields["text"]))
    return documents
