"""Checks the corpora, and induces their inventory from trees or from sequences."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from coelm.corpus.splits import Survey, survey
from coelm.errors import CorpusError
from coelm.induction.sequences.domain import Choice
from coelm.induction.sequences.pipeline import induce_from_sequences
from coelm.induction.trees.pipeline import induce_from_trees
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import load_tagger
from coelm.progress import log, progress_bar
from coelm.reading.documents import Document
from coelm.settings import InductionSettings

FEWEST_WORDS = 10_000
"""The fewest words that a domain may have."""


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
        if max(words, surveys[name].size) < FEWEST_WORDS:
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
    choices: dict[str, Choice] = {}
    if settings.trees:
        inventory = induce_from_trees(corpora, surveys, settings, seed, work, workers)
    else:
        inventory, choices = induce_from_sequences(corpora, surveys, settings, seed, work, workers)
    _check_size(len(inventory), list(corpora), settings.size)
    return inventory, choices


def _check_size(size: int, domain_names: list[str], wanted_size: int | None) -> None:
    """Refuse an empty inventory, and warn of one that is well short of the size that was asked for."""
    if not size:
        advice = "Add text or lower --price"
        if len(domain_names) > 1:
            advice += ", or pass --min-domains 1 if the domains have little in common"
        raise CorpusError(f"No construction was found in {', '.join(domain_names)}. {advice}.")
    if wanted_size and size < 0.9 * wanted_size:
        log.warning(f"This text supports {size:,} constructions, not {wanted_size:,}.")
