"""The screen Write, which asks the built-in writer for sentences."""

import shlex
from threading import Lock
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from coelm.app.downloads import download
from coelm.app.queries import Equivalent, as_call, as_flags
from coelm.app.visits import Visiting
from coelm.inventory.inventory import Inventory
from coelm.studies.results import Result

router = APIRouter()
_ONE_AT_A_TIME = Lock()
MOST_SENTENCES = 50


@router.get("/write")
def show(visit: Visiting) -> Response:
    shown: dict[str, Any] = {}
    with visit.trying():
        if name := visit["name"].strip():
            from coelm.models.writers import BASE_MEGABYTES, has_built_in_base  # torch takes seconds to load.
            from coelm.models.writing import built_in_writer

            if not (has_built_in_base() or visit["fetch"]):
                return visit.page("write", megabytes=BASE_MEGABYTES, entries=())
            count, seed = visit.number("n", 5, MOST_SENTENCES, least=1), visit.number("seed", 0, 2**31)
            slots = {visit["slot"].strip() or "verb": visit["words"]} if visit["words"] else {}
            with _ONE_AT_A_TIME:
                sentences = built_in_writer().write(name, count, slots, seed=seed).sentences
            if visit["download"]:
                rows = [{"sentence": sentence} for sentence in sentences]
                return download(Result.of("sentences", "", rows, ["sentence"], {}), visit["download"])
            flags = as_flags({"slot": [f"{slot}={words}" for slot, words in slots.items()], "seed": seed or None})
            python = as_call("coelm.write", [name, count], {"slots": slots or None, "seed": seed or None})
            command = shlex.join(["coelm", "write", name, "-n", str(count), *flags])
            shown = {
                "sentences": sentences,
                "seed": seed,
                "equivalent": Equivalent(command, python),
            }
    return visit.page("write", entries=Inventory.load("en-named"), **shown)
