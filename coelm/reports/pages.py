"""Self-contained HTML pages."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coelm.grammar.constructicon import Entry
from coelm.grammar.inventory import Inventory
from coelm.reports.charts import line_chart
from coelm.reports.summary import KINDS, best, overall

_ANNEALING = {
    "objective": "Objective",
    "size": "Constructions",
    "coverage": "Coverage",
    "overlap": "Overlap",
    "complexity": "Complexity (Eq. 3)",
    "contrast": "Contrastive score (Eq. 5)",
}


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["count"] = "{:,}".format
    return environment


def run_page(inventory: Inventory, model: Mapping[str, Any], samples: Mapping[str, str]) -> str:
    def curve(name: str) -> list[tuple[float, float]]:
        return [(entry["step"], entry[name]) for entry in model["log"] if name in entry]

    charts = [
        line_chart(
            "Training loss, in nats a token", "step", {"words": curve("word_loss"), "markers": curve("marker_loss")}
        ),
        line_chart(
            "Curriculum",
            "step",
            {"p_s": curve("p_s"), "p_a": curve("p_a"), "markers' share of tokens": curve("marker_rate")},
        ),
        line_chart("Bits per byte on a held-out sample", "step", {"model": curve("eval_bits_per_byte")}),
    ]
    facts = {"plan": model["plan"], "scores": model["scores"], "overall": overall(model["scores"]), "samples": samples}
    return (
        templates()
        .get_template("run.html.jinja")
        .render(inventory=inventory, best=best(inventory, 15), charts=charts, **facts)
    )


def constructicon_page(inventory: Inventory, entries: Sequence[Entry], title: str, counted_in: str) -> str:
    """The data is one array, from which the page draws only what is on the screen."""
    rows = [
        [
            c.pattern,
            c.kind,
            entry.uses,
            c.domains,
            entry.sentences or [("", example, "") for example in c.examples],
            {place: fillers.most_common(10) for place, fillers in entry.fillers.items()},
            entry.general,
            [place for place, slot in enumerate(c.slots) if slot.level],
        ]
        for c, entry in zip(inventory, entries, strict=True)
    ]
    domains = sorted({name for construction in inventory for name in construction.domains})
    page = templates().get_template("constructicon.html.jinja")
    return page.render(rows=rows, title=title, kinds=KINDS, domains=domains, counted_in=counted_in)


def inventory_page(inventory: Inventory, curves: Mapping[str, Mapping[str, Mapping[str, list[float]]]]) -> str:
    """`curves` has the annealer's, by domain and layer."""
    charts = {
        domain: [
            line_chart(
                title, "sweep", {layer: list(enumerate(found.get(name, ()), 1)) for layer, found in layers.items()}
            )
            for name, title in _ANNEALING.items()
        ]
        for domain, layers in curves.items()
    }
    return (
        templates()
        .get_template("inventory.html.jinja")
        .render(inventory=inventory, best=best(inventory, 15), charts=charts)
    )
