"""The screen Search, with its lines, their total, and each hit's context and tree."""

from itertools import islice
from typing import Any

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse, Response

from coelm.app.downloads import download
from coelm.app.queries import PARAMETERS, Equivalent, Query
from coelm.app.visits import Visit, Visiting
from coelm.corpus.tally import Tally
from coelm.errors import CorpusError
from coelm.reports.concordance import concordance_rows
from coelm.reports.results import figure_lines
from coelm.reports.trees import tree_drawing
from coelm.studies.concordance import Concordance, concordance
from coelm.studies.results import Result
from coelm.studies.search import Search
from coelm.words.table import Needs

router = APIRouter()
PAGE = 25
_CONTEXT = 60
_WIDER_CONTEXT = 800


def lines_of(visit: Visit, query: Query, search: Search, slots: bool = False) -> Concordance:
    """Return the lines that a request asks for, each with its hit's id last."""
    sample, seed = visit.number("sample", 0, 100_000), visit.number("seed", 0, 2**31)
    likeness = query.example.likeness if query.example else None
    return concordance(search, _CONTEXT, sample or None, seed, visit["sort"] or None, slots, True, likeness)


@router.get("/search")
def show(visit: Visiting) -> Response:
    shown: dict[str, Any] = {}
    with visit.trying():
        query = shown["query"] = Query(visit)
        if visit["q"].strip():
            (search,) = query.searches()
            table = lines_of(visit, query, search, slots=bool(visit["download"]))
            if visit["download"]:
                return download(
                    Result.of("lines", "", list(concordance_rows(table)), table.columns, {}), visit["download"]
                )
            page = visit.number("page", 1, 100_000, least=1)
            lines = [values for values, _ in islice(table.lines, (page - 1) * PAGE, page * PAGE + 1)]
            is_counted = len(lines) <= PAGE or isinstance(table.lines, list)
            shown |= {
                "lines": lines[:PAGE],
                "first": (page - 1) * PAGE + 1,
                "page": page,
                "has_more": len(lines) > PAGE,
            }
            shown |= {
                "search": search,
                "totals": _totals(search) if is_counted else "",
                "equivalent": _same(visit, query),
            }
    return visit.page("search", parameters=PARAMETERS, **shown)


def _same(visit: Visit, query: Query) -> Equivalent:
    choices = {
        "sample": int(visit["sample"] or 0) or None,
        "seed": int(visit["seed"] or 0) or None,
        "sort": visit["sort"],
    }
    if query.example and not (any(choices.values()) or query.coded):
        return query.equivalent("search", {"like": True}, "similar", [visit["q"]], {})
    return query.equivalent("search", choices, "search", [query.pattern], choices)


@router.get("/search/total")
def total(visit: Visiting) -> Response:
    (search,) = Query(visit).searches()
    for _ in search.hits() if search.judges_each_hit else search.batches():
        pass
    return PlainTextResponse(_totals(search))


def _totals(search: Search) -> str:
    return " ".join(f"{line.rstrip('.')}." for line in figure_lines(search.totals()))


@router.get("/search/hit")
def hit(visit: Visiting) -> Response:
    query = Query(visit)
    (search,) = query.searches(corpus=query.opened(visit["corpus"]).where(f"id={visit['document']}"))
    hits = search.hits(Needs.TREES, Tally(wants_sentences=True), ids=True)
    found = next((each for each in hits if each.id == visit["hit"]), None)
    if found is None:
        raise CorpusError("The corpus no longer has this hit. Search again.")
    text = found.document.text
    start, end = max(0, found.start - _WIDER_CONTEXT), found.end + _WIDER_CONTEXT
    context = (
        "…" * (start > 0) + text[start : found.start],
        found.text,
        text[found.end : end] + "…" * (end < len(text)),
    )
    return visit.page("hit", hit=found, context=context, fields=search.fields_of(found), tree=tree_drawing(found))
