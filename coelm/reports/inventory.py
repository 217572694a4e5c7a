"""An inventory and its quality, as text and as pages."""

import re
from collections.abc import Iterator, Mapping, Sequence

from coelm.analysis.constructicon import Entry
from coelm.grammar.constructions import Construction
from coelm.grammar.inventory import Inventory
from coelm.reports.pages import page_template
from coelm.reports.terminal import printable, table

_KINDS = ("idiomatic", "semi-idiomatic", "schematic")
_CURVE_TITLES = {
    "objective": "Objective",
    "size": "Constructions",
    "coverage": "Coverage",
    "overlap": "Overlap",
    "complexity": "Complexity (Eq. 3)",
    "contrast": "Contrastive score (Eq. 5)",
}
_QUALITY_FORMATS = {"coverage": ".1%", "anchored": ".1%", "connected": ".1%", "depth": ".2f", "length": ".2f"}


def best_of_each_kind(inventory: Inventory, count: int = 15) -> dict[str, list[Construction]]:
    """Return the first `count` constructions of each kind. An induced inventory has its most salient ones first."""
    return {kind: [construction for construction in inventory if construction.kind == kind][:count] for kind in _KINDS}


def inventory_lines(inventory: Inventory, with_examples: bool) -> Iterator[str]:
    """Yield a line for each construction: its pattern, and if asked its frequency and examples after tabs."""
    for construction in inventory:
        cells = [construction.pattern]
        if with_examples:
            cells += [str(construction.frequency), "; ".join(construction.examples)]
        yield "\t".join(map(printable, cells)) + "\n"


def inventory_summary(inventory: Inventory) -> str:
    """Return the inventory's size and a table of its best constructions."""
    rows = [("pattern", "uses", "examples")]
    for kind, constructions in best_of_each_kind(inventory, 7).items():
        for construction in constructions:
            # An idiom's examples would only repeat its pattern.
            examples = "" if kind == "idiomatic" else "; ".join(construction.examples[:2])
            rows.append((construction.pattern, f"{construction.frequency:,}", examples))
    return f"{len(inventory):,} constructions. The best of each kind:\n" + table(rows, "<><")


def quality_summary(figures: Mapping[str, float | None]) -> str:
    """Return the fields of `analysis.quality.Quality` as a table, without those that are None."""
    rows = [
        (name, format(value, _QUALITY_FORMATS.get(name, ","))) for name, value in figures.items() if value is not None
    ]
    return table(rows, "<>")


def inventory_page(inventory: Inventory, curves: Mapping[str, Mapping[str, Mapping[str, list[float]]]]) -> str:
    """Return the report of `coelm induce`. `curves[domain][layer][measure]` has a value for each annealing sweep."""
    from coelm.reports.charts import line_chart  # matplotlib is slow to load, and the other reports here need none.

    charts: dict[str, list] = {domain: [] for domain in curves}
    for domain, layers in curves.items():
        for measure, title in _CURVE_TITLES.items():
            lines = {layer: list(enumerate(measures.get(measure, ()), 1)) for layer, measures in layers.items()}
            charts[domain].append(line_chart(title, "sweep", lines))
    return page_template("inventory").render(inventory=inventory, best=best_of_each_kind(inventory), charts=charts)


def constructicon_page(inventory: Inventory, entries: Sequence[Entry], title: str, counted_in: str) -> str:
    """Return the page of `coelm browse`. `counted_in` names the corpora that the entries' counts come from, if any.

    The page holds the data as one array, and its script draws only what is on the screen.
    """
    rows = [
        # `constructicon.js` reads these fields by their places.
        [
            construction.pattern,
            construction.kind,
            entry.uses,
            construction.domains,
            entry.sentences or [("", example, "") for example in construction.examples],
            {place: fillers.most_common(10) for place, fillers in entry.fillers.items()},
            entry.general,
            [place for place, part in enumerate(construction.pattern.split(" ")) if _looks_open(part)],
        ]
        for construction, entry in zip(inventory, entries, strict=True)
    ]
    domains = sorted({name for construction in inventory for name in construction.domains})
    template = page_template("constructicon")
    return template.render(rows=rows, title=title, kinds=_KINDS, domains=domains, counted_in=counted_in)


def _looks_open(part: str) -> bool:
    """Return whether what stands between two spaces in a pattern is shown as an open slot. Words are in lower case."""
    return (
        part != part.lower()
        or part == "*"
        or (bool(re.fullmatch(r'<[^"]+>', part)) and part not in ("<email>", "<phone>"))
    )
