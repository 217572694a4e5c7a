"""The screen Tables. Each kind of table is a function here, which also says which lines lie behind each cell."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter
from fastapi.responses import Response

from coelm.app.downloads import download
from coelm.app.queries import PARAMETERS, Equivalent, Query
from coelm.app.visits import Visit, Visiting
from coelm.corpus.subcorpus import read_conditions
from coelm.errors import SettingsError
from coelm.patterns.slots import Level, Slot, spell
from coelm.reports.results import table_view
from coelm.studies.collexemes import find_collexemes
from coelm.studies.collocates import collocates
from coelm.studies.counts import count_by, frequency_list
from coelm.studies.productivity import productivity
from coelm.studies.results import Result
from coelm.studies.search import Search

router = APIRouter()
Row = Mapping[str, Any]
_ANY_WORD = r'[word=".*[\pL\pN].*"]'


class Table(NamedTuple):
    result: Result
    link: Callable[[Row, str], str]
    """This gives the address behind a cell, from its row and its column's heading."""
    equivalent: Equivalent


@router.get("/tables")
def show(visit: Visiting) -> Response:
    kind = visit["table"] if visit["table"] in KINDS else "rates"
    shown: dict[str, Any] = {}
    with visit.trying():
        query = shown["query"] = Query(visit)
        if visit["q"].strip() and kind != "compare":
            shown["slots"] = query.searches()[0].columns
        if "slots" in shown or (kind == "compare" and (visit["by"] or visit["other"])):
            top = visit.number("top", 25, 5000, least=1)
            result, link, equivalent = KINDS[kind][1](visit, query)
            result = result._replace(where=query.conditions)
            if visit["download"]:
                return download(result, visit["download"], top, visit.number("chart", 0, 9))

            def downloads(chart: int) -> list[tuple[str, str]]:
                return [
                    (each, visit.address("/tables", "*", download=each.lower(), chart=chart)) for each in ("SVG", "PNG")
                ]

            shown |= table_view(result, top, "The downloads have them all.") | {
                "link": link,
                "downloads": downloads,
                "equivalent": equivalent,
            }
    return visit.page("tables", kind=kind, kinds=KINDS, **shown)


def _lines(visit: Visit, *conditions: str, **changes: Any) -> str:
    """Return the address of the request's hits that also meet some conditions, which replace any on the same field."""
    fields = tuple(f"{condition.partition('=')[0]}=" for condition in conditions)
    kept = [each for each in visit.all("where") if not each.replace(" =", "=").startswith(fields)]
    return visit.address("/search", *PARAMETERS, where=[*kept, *conditions], **changes)


def _uses_of(visit: Visit, search: Search, lemma: str | None, *conditions: str) -> str:
    """Return the address of all uses of a lemma, or of all words, in the text that the request is about."""
    of_text = [each for each in visit.all("where") if not search.is_of_hits(read_conditions([each])[0].field)]
    pattern = _ANY_WORD if lemma is None else f"{{{lemma}}}" if lemma.isalpha() else spell(Slot(Level.WORD, lemma))
    return visit.address("/search", "corpus", q=pattern, where=[*of_text, *conditions])


def _main_slot(search: Search) -> str:
    """Return the slot that a table is about until another is chosen."""
    is_a_guess = len(search.columns) > 1 and search.form.head not in search.columns
    return search.columns[0] if is_a_guess else search.main_slot()


def _group(by: list[str], result: Result, row: Row) -> list[str]:
    """Return the conditions that pick a row's group."""
    return [f"{field}={row[column] or ''}" for field, column in zip(by, result.columns, strict=False)]


def _rates(visit: Visit, query: Query) -> Table:
    by = list(dict.fromkeys(visit.all("by"))) or [next(iter(query.fields), "file")]
    (search,) = query.searches()
    result = count_by(search, by)

    def link(row: Row, heading: str) -> str:
        group = _group(by, result, row)
        if heading not in ("words", "works"):
            return _lines(visit, *group)
        return _uses_of(
            visit, search, None, *(each for each, field in zip(group, by, strict=True) if not search.is_of_hits(field))
        )

    return Table(result, link, query.equivalent("search", {"by": by}, "rates", [query.pattern, by], {}))


def _frequencies(visit: Visit, query: Query) -> Table:
    (search,) = query.searches()
    slot, lemmas = visit["slot"] or _main_slot(search), not visit["forms"]
    flags = {"frequencies": slot, "lemmas": lemmas}
    return Table(
        frequency_list(search, slot, lemmas),
        lambda row, _: _lines(visit, f"{slot}{'' if lemmas else ':form'}={row['filler']}"),
        query.equivalent("search", flags, "frequencies", [query.pattern, slot], {"lemmas": lemmas}),
    )


def _collexemes(visit: Visit, query: Query) -> Table:
    against = visit.all("against")
    searches = query.searches(*against)
    slots = visit.all("slot") or [_main_slot(searches[0])]

    def link(row: Row, heading: str) -> str:
        filled = [f"{slot}={row[column]}" for slot, column in zip(slots, ("word", "partner"), strict=False)]
        if against:
            others = [each.form.label for each in searches if each.form.label != row["construction"]]
            return _lines(visit, *filled, q=others[0] if heading == "elsewhere" else row["construction"])
        if heading == "elsewhere":
            return (
                _lines(visit, filled[0], filled[1].replace("=", "!=", 1))
                if filled[1:]
                else _uses_of(visit, searches[0], row["word"])
            )
        return _lines(visit, *filled)

    patterns = [query.pattern, *against] if against else query.pattern
    same = query.equivalent("collexemes", {"slot": slots, "against": against}, "collexemes", [patterns, slots], {})
    return Table(find_collexemes(searches, slots), link, same)


def _collocates(visit: Visit, query: Query) -> Table:
    (search,) = query.searches()
    window = {side: visit.number(side, 4, 50) for side in ("left", "right")}

    def link(row: Row, heading: str) -> str:
        if heading == "in the corpus":
            return _uses_of(visit, search, row["word"])
        left, right = window["left"] * (heading != "right"), window["right"] * (heading != "left")
        return _lines(visit, f"near:{left}:{right}={row['word']}")

    same = query.equivalent("collocates", window, "collocates", [query.pattern], window)
    return Table(collocates(search, **window), link, same)


def _productivity(visit: Visit, query: Query) -> Table:
    (search,) = query.searches()
    slot, by = visit["slot"] or _main_slot(search), visit.all("by")
    result = productivity(search, slot, by)

    def link(row: Row, heading: str) -> str:
        lines = _lines(visit, *_group(by, result, row))
        is_of_types = heading.startswith(("types", "hapaxes"))
        return (
            lines.replace("/search?", f"/tables?{urlencode({'table': 'frequencies', 'slot': slot})}&")
            if is_of_types
            else lines
        )

    same = query.equivalent("productivity", {"slot": slot, "by": by}, "productivity", [query.pattern, slot, by], {})
    return Table(result, link, same)


def _compare(visit: Visit, query: Query) -> Table:
    by, other = visit["by"], visit["other"]
    if by and other:
        raise SettingsError("Compare either the groups of a field, or two corpora. Leave one of them empty.")
    name = visit["inventory"] or query.corpus.collection.usual_inventory()
    inventory = visit.workspace.inventory(name)
    second = [query.opened(other).where(*query.conditions).collection] if other else []
    names = [query.offered.name, other]
    result = query.corpus.comparison(second, inventory, [by] if by else [], names if other else ())

    def link(row: Row, heading: str) -> str:
        is_elsewhere = heading == "elsewhere"
        construction = {"q": row["construction"], "inventory": name, "as": "name"}
        if other:
            return _lines(visit, corpus=names[(row["group"] == other) != is_elsewhere], **construction)
        return _lines(visit, f"{by}{'!' * is_elsewhere}={row['group']}", *[f"{by}!="] * is_elsewhere, **construction)

    paths = [each.source for each in second]
    same = query.equivalent(
        "compare", {"by": by, "inventory": inventory}, "compare", paths, {"inventory": inventory, "by": by}
    )
    return Table(result, link, same)


KINDS: dict[str, tuple[str, Callable[[Visit, Query], Table]]] = {
    "rates": ("How often it occurs in each group", _rates),
    "frequencies": ("Which words fill a slot", _frequencies),
    "collexemes": ("Which words a slot attracts", _collexemes),
    "collocates": ("Which words stand near it", _collocates),
    "productivity": ("How many different words a slot takes", _productivity),
    "compare": ("Which constructions are typical of each group", _compare),
}
"""What each kind of table tells, and the function that makes it."""
