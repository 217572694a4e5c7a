"""The screen Explain, which shows a text's constructions and their roles."""

import shlex
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import Response

from coelm.api.corpus import Corpus
from coelm.api.functions import explain
from coelm.app.queries import Equivalent, as_call, as_flags
from coelm.app.visits import Visiting
from coelm.corpus.choosing import EXPLAINED
from coelm.errors import SettingsError
from coelm.matching.hits import Hit
from coelm.patterns.dictionary_forms import DictionaryForm

router = APIRouter()
LONGEST_TEXT = 20_000
_EXAMPLE = "She elbowed her way out, and then spilled the beans. The longer we waited, the angrier he got."


@router.get("/explain")
def show(visit: Visiting) -> Response:
    text = visit["text"] or _EXAMPLE
    shown: dict[str, Any] = {}
    with visit.trying():
        if len(text) > LONGEST_TEXT:
            raise SettingsError(f"The text has {len(text):,} characters. Give up to {LONGEST_TEXT:,}, or add a corpus.")
        name = visit["inventory"] or Corpus.from_texts([text]).collection.usual_inventory("")
        inventory = visit.workspace.inventory(name) if name else None
        unfolds = bool(visit["all"])

        def links(hit: Hit) -> list[tuple[str, str]]:
            home = name or EXPLAINED[isinstance(hit.form, DictionaryForm)]
            entry = f"{visit.address('/constructions', 'corpus', inventory=home)}#{quote(hit.label)}"
            hits = visit.address("/search", "corpus", q=hit.label, inventory=home, **{"as": "name"})
            return [("Its entry", entry), ("Its hits in the corpus", hits)]

        command = shlex.join(["coelm", "explain", "--text", text, *as_flags({"inventory": inventory, "all": unfolds})])
        python = as_call("coelm.explain", [text], {"inventory": inventory, "all": unfolds})
        shown = {"sentences": explain(text, inventory or EXPLAINED, all=unfolds), "links": links}
        shown["equivalent"] = Equivalent(command, python)
    return visit.page("explain", text=text, longest=LONGEST_TEXT, **shown)
