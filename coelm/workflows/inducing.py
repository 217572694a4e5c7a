"""Does the work of `coelm induce`: it induces an inventory from corpora, and writes it to a folder."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coelm.corpus.documents import Document
from coelm.corpus.splits import Survey
from coelm.errors import StorageError
from coelm.grammar.inventory import Inventory
from coelm.induction.domain import Choice
from coelm.induction.pipeline import induce_domains
from coelm.progress import log
from coelm.reports.inventory import inventory_page
from coelm.settings import Recipe
from coelm.storage import MANIFEST, atomic, check_writable, claim, read_manifest, remove


def induce_into(
    folder: Path,
    domains: Mapping[str, Iterable[Document]],
    surveys: Mapping[str, Survey],
    recipe: Recipe,
    workers: int,
    overwrite: bool = False,
) -> Inventory:
    """Induce an inventory from the domains, save it in the folder with its report, and return it.

    `surveys` comes from `check_domains`. If the folder already holds the result of the same corpora and settings, that
    is returned, unless `overwrite` is set. Finished stages wait in a hidden folder beside the output until the output
    is whole, so an induction that was stopped resumes.
    """
    job = {
        "corpora": {name: survey.digest for name, survey in surveys.items()},
        "seed": recipe.seed,
        "induction": asdict(recipe.induction),
    }
    if not overwrite and _holds_result(folder, job):
        log.info(f"{folder} is already induced")
        return Inventory.load(folder)
    check_writable(folder, overwrite)
    work = _claim_work_folder(folder, job)

    inventory, choices = induce_domains(domains, surveys, recipe.induction, recipe.seed, work, workers)
    inventory.about["job"] = job
    with atomic(folder) as draft:
        _save(draft, inventory, choices)
    remove(work)
    return inventory


def _holds_result(folder: Path, job: dict[str, Any]) -> bool:
    """Return whether the folder holds the inventory that this job made."""
    if not (folder / MANIFEST).is_file():
        return False
    about = read_manifest(folder, "inventory").get("about", {})
    return about.get("job") == job


def _claim_work_folder(output: Path, job: dict[str, Any]) -> Path:
    """Return the hidden folder, beside the output, in which the job keeps its finished stages."""
    output = output.resolve()
    work = output.with_name(f".{output.name}.work")
    try:
        claim(work, "work", job)
    except StorageError:
        # The folder holds what another induction left unfinished, which is of no use to this one.
        claim(work, "work", job, overwrite=True)
    return work


def _save(folder: Path, inventory: Inventory, choices: Mapping[str, Choice]) -> None:
    """Write the inventory, the patterns and annealing curves of each domain, and the report."""
    inventory.save(folder)
    (folder / "domains").mkdir()
    for name, choice in choices.items():
        lines = "".join(f"{pattern}\n" for pattern in choice.salience)
        (folder / "domains" / _file_name(name)).write_text(lines, encoding="utf-8")
    curves = {name: choice.curves for name, choice in choices.items()}
    (folder / "domains" / "curves.json").write_text(json.dumps(curves), encoding="utf-8")
    (folder / "report.html").write_text(inventory_page(inventory, curves), encoding="utf-8")


def _file_name(domain_name: str) -> str:
    """Return the name of the file for a domain's patterns. A domain's name may have slashes, and a file's may not."""
    if "/" in domain_name:
        domain_name = re.sub(r"[^-.0-9A-Za-z]+", "_", domain_name)
    return f"{domain_name}.txt"
