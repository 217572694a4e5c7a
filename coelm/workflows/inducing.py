"""Does the work of `coelm induce`: it induces an inventory from corpora, and writes it to a folder."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coelm.corpus.splits import Survey
from coelm.induction.pipeline import check_domains, induce_domains
from coelm.induction.sequences.domain import Choice
from coelm.inventory.inventory import Inventory
from coelm.parser.taggers import tagger_version
from coelm.progress import log
from coelm.reading.documents import Document
from coelm.reports.inventory import inventory_page
from coelm.settings import Recipe
from coelm.storage import (
    MANIFEST,
    beside,
    check_writable,
    claim_scratch,
    job_changes,
    new_folder,
    read_manifest,
    remove,
)
from coelm.storage.migrations.jobs import with_stored_parser
from coelm.storage.own_files import domain_file_names


def induce_into(
    folder: Path,
    domains: Mapping[str, Iterable[Document]],
    recipe: Recipe,
    workers: int,
    overwrite: bool = False,
    surveys: Mapping[str, Survey] | None = None,
) -> Inventory:
    """Induce an inventory from the domains, save it in the folder with its report, and return it.

    If the folder already holds the result of the same corpora and settings, that
    is returned, unless `overwrite` is set. Finished stages wait in a hidden folder beside the output until the output
    is whole, so an induction that was stopped resumes.
    """
    surveys = surveys or check_domains(domains, recipe.induction)
    job = {
        "corpora": {name: survey.digest for name, survey in surveys.items()},
        "seed": recipe.seed,
        "induction": recipe.induction,
        "versions": {"tagger": tagger_version(recipe.induction.tagger)},
    }
    if not overwrite and _holds_result(folder, job):
        log.info(f"{folder} is already induced")
        return Inventory.load(folder)
    check_writable(folder, "inventory", overwrite)
    work = beside(folder, "work")
    claim_scratch(work, job)

    inventory, choices = induce_domains(domains, surveys, recipe.induction, recipe.seed, work, workers)
    inventory.about["job"] = job | {"induction": asdict(recipe.induction)}
    with new_folder(folder) as draft:
        _save(draft, inventory, choices)
    remove(work)
    return inventory


def _holds_result(folder: Path, job: dict[str, Any]) -> bool:
    """Return whether the folder holds the inventory that this job made, even if that was with an earlier parser."""
    if not (folder / MANIFEST).is_file():
        return False
    about = read_manifest(folder, "inventory").get("about", {})
    return "job" in about and not job_changes(
        about["job"], with_stored_parser(job, about["job"], job["induction"].tagger)
    )


def _save(folder: Path, inventory: Inventory, choices: Mapping[str, Choice]) -> None:
    """Write the inventory, the patterns and annealing curves of each domain, and the report."""
    inventory.save(folder)
    if not choices:  # Induction from trees chooses for all domains at once.
        (folder / "report.html").write_text(inventory_page(inventory, {}), encoding="utf-8")
        return
    (folder / "domains").mkdir()
    for name, choice in zip(domain_file_names(list(choices)), choices.values(), strict=True):
        lines = "".join(f"{pattern}\n" for pattern in choice.salience)
        (folder / name).write_text(lines, encoding="utf-8")
    curves = {name: choice.curves for name, choice in choices.items()}
    (folder / "domains" / "curves.json").write_text(json.dumps(curves), encoding="utf-8")
    (folder / "report.html").write_text(inventory_page(inventory, curves), encoding="utf-8")
