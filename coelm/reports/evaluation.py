"""The results of `coelm evaluate` and `coelm probe`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from coelm.evaluation.clustering import Clustered
from coelm.reports.pages import templates
from coelm.reports.summary import table

Results = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""By model, task and measure."""

_FORMS = {"acc": ".1%", "perplexity": ",.1f", "bits_per_byte": ".3f"} | dict.fromkeys(
    ("spearman", "purity", "untrained_purity", "ari", "untrained_ari"), ".2f"
)


def as_json(results: Results) -> dict[str, Any]:
    """`results` is the first model's."""
    return {
        "results": next(iter(results.values())),
        "models": {name: {"results": own} for name, own in results.items()},
    }


def results_table(results: Results) -> str:
    rows, first = results_rows(results), next(iter(results.values()))
    notes = dict.fromkeys(f"\n\nNote: {figures['note']}." for figures in first.values() if "note" in figures)
    return table(rows, "<<" + ">" * (len(rows[0]) - 2)) + "".join(notes)


def results_rows(results: Results) -> list[tuple[str, ...]]:
    """A column for each model. After each ± stands a standard error."""
    first, rows = next(iter(results.values())), [("task", "measure", "rows", "chance", *results)]
    for task, figures in first.items():
        for place, (name, form) in enumerate((name, form) for name, form in _FORMS.items() if name in figures):
            facts = (
                format(figures[key], how) if key in figures and not place else ""
                for key, how in (("rows", ","), ("chance", form))
            )
            scores = (
                f"{own[task][name]:{form}} ± {own[task].get(f'{name}_stderr', 0):{form}}" for own in results.values()
            )
            rows.append(("" if place else task, name.replace("_", " "), *facts, *scores))
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return list(zip(*columns, strict=True))


def probe_page(found: Mapping[str, Mapping[str, Mapping[str, Sequence[Clustered]]]]) -> str:
    """Figure 5, for the first draw of each kind."""
    plots: dict[str, list[tuple[str, Clustered, Any]]] = {}
    for model, states in found.items():
        for state, kinds in states.items():
            for kind, (first, *_) in kinds.items():
                points = np.array(list(first.points.values()))
                placed = 10 + 280 * (points - points.min((0, 1))) / np.ptp(points, (0, 1)).clip(1e-9)
                plots.setdefault(kind, []).append((f"{model}, {state}", first, placed.round(1).tolist()))
    return templates().get_template("probe.html.jinja").render(plots=plots)
