"""`coelm induce`: from corpora to an inventory folder."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

from coelm.corpus.documents import Document
from coelm.corpus.splits import Survey
from coelm.errors import StorageError
from coelm.grammar.inventory import Inventory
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
    """Finished stages wait in a hidden folder beside the output, until the output is whole."""
    job = {
        "corpora": {name: found.digest for name, found in surveys.items()},
        "seed": recipe.seed,
        "induction": asdict(recipe.induction),
    }
    if (
        not overwrite
        and (folder / MANIFEST).is_file()
        and read_manifest(folder, "inventory").get("about", {}).get("job") == job
    ):
        log.info(f"{folder} is already induced")
        return Inventory.load(folder)
    check_writable(folder, overwrite)
    work = folder.resolve().with_name(f".{folder.resolve().name}.work")
    try:
        claim(work, "work", job)
    except StorageError:  # what another induction left unfinished
        claim(work, "work", job, overwrite=True)

    inventory, details = induce_domains(domains, surveys, recipe.induction, recipe.seed, work, workers)
    inventory.about["job"] = job
    with atomic(folder) as draft:
        inventory.save(draft)
        (draft / "domains").mkdir()
        for name, detail in details.items():
            path = draft / "domains" / f"{re.sub(r'[^-.0-9A-Za-z]+', '_', name) if '/' in name else name}.txt"
            path.write_text("".join(f"{pattern}\n" for pattern in detail["patterns"]), encoding="utf-8")
        curves = {name: detail["curves"] for name, detail in details.items()}
        (draft / "domains" / "curves.json").write_text(json.dumps(curves), encoding="utf-8")
        (draft / "report.html").write_text(inventory_page(inventory, curves), encoding="utf-8")
    remove(work)
    return inventory
