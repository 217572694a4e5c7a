"""The screen Coding, where hits are kept or rejected."""

import json
from collections import Counter
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter
from fastapi.responses import Response

from coelm.app.downloads import download
from coelm.app.queries import PARAMETERS, Query
from coelm.app.searching import lines_of
from coelm.app.sheets import Sheet, editing
from coelm.app.visits import Field, Visiting, go_to
from coelm.errors import SettingsError
from coelm.reports.concordance import coding_sheet
from coelm.storage import write_text
from coelm.studies.results import Result

router = APIRouter()
MOST_ROWS = 5000
_PAGE = 50


@router.get("/coding")
def show(visit: Visiting) -> Response:
    shown: dict[str, Any] = {}
    if visit["sheet"]:
        sheet = Sheet(visit.workspace.sheet(visit["sheet"]))
        if visit["download"]:
            return download(Result.of("sheet", "", sheet.rows, sheet.columns, {}), visit["download"])
        page = visit.number("page", 1, MOST_ROWS, least=1)
        coded = [*((name, value) for name, value in sheet.search if name != "coded"), ("coded", visit["sheet"])]
        shown = {"sheet": sheet, "rows": sheet.rows[(page - 1) * _PAGE : page * _PAGE], "page": page}
        shown |= {"has_more": len(sheet.rows) > page * _PAGE, "coded_search": urlencode(coded)}
        shown["verdicts"] = Counter(row.get("keep") for row in sheet.rows)
        with visit.trying():
            query = Query(visit.with_pairs(coded))
            shown["equivalent"] = query.equivalent("search", {}, "search", [query.pattern], {})
    return visit.page("coding", **shown)


@router.post("/coding/new")
def begin(visit: Visiting, name: Field = "") -> Response:
    path = visit.workspace.new_path("sheets", name.strip(), ".csv")
    query = Query(visit)
    table = lines_of(visit, query, query.searches()[0])
    lines = list(islice(table.lines, MOST_ROWS + 1))
    if not 0 < len(lines) <= MOST_ROWS:
        raise SettingsError(f"A sheet has from 1 to {MOST_ROWS:,} hits. Go back, and draw a sample if there are more.")
    write_text(path.with_suffix(".json"), json.dumps([pair for pair in visit.pairs if pair[0] in PARAMETERS]))
    write_text(path, coding_sheet(table._replace(lines=lines)))
    return go_to(visit.address("/coding", "corpus", sheet=path.stem))


@router.post("/coding/cell")
def set_cell(visit: Visiting, hit: Field = "", column: Field = "", value: Field = "") -> dict[str, int]:
    with editing(visit.workspace.sheet(visit["sheet"])) as sheet:
        sheet.set_cell(hit, column, value)
    return {verdict: sum(row.get("keep") == verdict for row in sheet.rows) for verdict in ("yes", "no")}


@router.post("/coding/column")
def add_column(visit: Visiting, column: Field = "") -> Response:
    with editing(visit.workspace.sheet(visit["sheet"])) as sheet:
        sheet.add_column(column.strip())
    return go_to(visit.address("/coding", "*"))
