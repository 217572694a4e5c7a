"""Self-contained HTML pages."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coelm.grammar.inventory import Inventory
from coelm.reports.charts import line_chart
from coelm.reports.summary import best, overall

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
