"""The screen Constructions, where inventories are browsed and induced, and entries are written."""

import shlex
from functools import lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

import yaml
from fastapi import APIRouter
from fastapi.responses import Response

from coelm.api.corpus import Corpus
from coelm.app.downloads import download
from coelm.app.queries import Equivalent, Query, as_call
from coelm.app.visits import Field, Visit, Visiting, go_to
from coelm.app.workspace import OWN_ENTRIES
from coelm.errors import SettingsError
from coelm.inventory.entries import as_document, from_document
from coelm.inventory.files import inventory_files
from coelm.inventory.inventory import Inventory
from coelm.reading.tagset import PENN
from coelm.storage import MANIFEST, write_text
from coelm.studies.concordance import concordance
from coelm.studies.results import Result
from coelm.workflows.browsing import explorer_of

router = APIRouter()
_ONE_EDITOR = Lock()
_SHOWN_HITS = 20
_LISTS = ("patterns", "unless", "examples", "near_misses")


@router.get("/constructions")
def browse(visit: Visiting) -> Response:
    name = visit["inventory"] or "en-named"
    source = visit.workspace.inventory(name)
    if visit["download"]:
        rows = [
            {
                "construction": each.label,
                "uses": each.frequency,
                "meaning": each.meaning,
                "examples": "; ".join(each.examples),
            }
            for each in Inventory.load(source)
        ]
        return download(Result.of("constructions", "", rows, ["construction"], {}), visit["download"])
    command = shlex.join(["coelm", "browse", source, "-o", "page.html"])
    return visit.page(
        "constructions",
        name=name,
        explorer=_explorer(source, tuple(path.stat().st_mtime_ns for path in inventory_files(source))),
        hits_address=visit.address("/search", "corpus", inventory=name, **{"as": "name"}),
        equivalent=Equivalent(command, as_call("coelm.Inventory.load", [source], {})),
    )


@lru_cache(8)
def _explorer(source: str, modified: tuple[int, ...]) -> dict[str, Any]:
    return explorer_of(source, Corpus([]).collection)


@router.get("/constructions/induce")
def inductions(visit: Visiting) -> Response:
    outputs = [log.with_suffix("") for log in sorted(visit.workspace.folder.glob("inventories/*.log"))]
    query = Query(visit)
    source = str(query.offered.source)
    command = shlex.join(["coelm", "induce", source, *query.offered.flags, "-o", "inventory"])
    python = f"{as_call('coelm.Corpus', [source], query.offered.options)}.induce('inventory')"
    return visit.page(
        "induce", outputs={path: _is_whole(path) for path in outputs}, equivalent=Equivalent(command, python)
    )


def _is_whole(inventory: Path) -> bool:
    return (inventory / MANIFEST).is_file()


@router.post("/constructions/induce")
def induce(visit: Visiting, corpus: Field = "", name: Field = "", cancel: Field = "") -> Response:
    workspace = visit.workspace
    output = workspace.new_path("inventories", name.strip())
    if cancel:
        workspace.jobs.cancel(output)
    else:
        offered = workspace.readable(workspace.corpus(corpus))
        workspace.jobs.start(output, ["induce", str(offered.source), *offered.flags])
    return go_to(visit.address("/constructions/induce", corpus=corpus))


@router.get("/constructions/edit")
def edit(visit: Visiting) -> Response:
    file = visit.workspace.entries_file
    saved = as_document(Inventory.load(file))["constructions"] if file.is_file() else []
    shown: dict[str, Any] = {"saved": {entry["name"]: _as_parameters(entry) for entry in saved}}
    with visit.trying():
        if visit["patterns"]:
            draft = _draft(visit)
            (entry,) = draft
            tried = [(text, True) for text in entry.examples] + [
                (text, False) for text in entry.description.near_misses
            ]
            shown["checks"] = [(text, should, bool(draft.find(text)) == should) for text, should in tried]
            (search,) = Query(visit).corpus.searches([entry.label], draft, None)
            shown["lines"] = [values for values, _ in islice(concordance(search, 60).lines, _SHOWN_HITS)]
            shown["most_lines"] = _SHOWN_HITS
    return visit.page("edit", own=OWN_ENTRIES, **shown)


def _as_parameters(entry: dict[str, Any]) -> dict[str, str]:
    lines = {field: "\n".join(entry.get(field, ())) for field in _LISTS}
    return {"name": entry["name"], "meaning": entry.get("meaning", "")} | lines


def _draft(visit: Visit) -> Inventory:
    """Return an inventory of the entry that the form describes. Each named slot is a role."""
    entry: dict[str, Any] = {"name": visit["name"].strip() or "new-entry", "meaning": visit["meaning"].strip()}
    entry |= {field: [line.strip() for line in visit[field].splitlines() if line.strip()] for field in _LISTS}
    (plain,) = from_document({"constructions": [entry]}, "The entry", PENN)
    steps = (step for pattern in plain.form.alternatives for step in pattern.steps)
    entry["roles"] = {step.name: step.name for step in steps if step.name and not step.is_context}
    return Inventory(from_document({"constructions": [entry]}, "The entry", PENN))


@router.post("/constructions/edit")
def save(visit: Visiting) -> Response:
    if not visit["name"].strip():
        raise SettingsError("The entry has no name. Go back, and give it one, such as let-alone.")
    (entry,) = _draft(visit)
    file = visit.workspace.entries_file
    with _ONE_EDITOR:
        entries = {each.label: each for each in (Inventory.load(file) if file.is_file() else ())} | {entry.label: entry}
        write_text(file, yaml.safe_dump(as_document(entries.values()), allow_unicode=True, sort_keys=False))
    return go_to(f"{visit.address('/constructions', 'corpus', inventory=OWN_ENTRIES)}#{entry.label}")
