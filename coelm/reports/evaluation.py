"""The results of `coelm evaluate` and `coelm probe`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coelm.evaluation.clustering import ClusteringResult
from coelm.reports.data_formats import as_data
from coelm.reports.pages import page_template
from coelm.reports.terminal import table

Results = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""The scores, as `results[model][task][measure]`. A model lacks the tasks that failed for it."""

_FORMATS = {
    "acc": ".1%",
    "untrained_acc": ".1%",
    "perplexity": ",.1f",
    "bits_per_byte": ".3f",
    "pearson": ".2f",
    "spearman": ".2f",
    "purity": ".2f",
    "untrained_purity": ".2f",
    "ari": ".2f",
    "untrained_ari": ".2f",
}
"""The measures that a table shows, in their order, and how each is printed."""


def as_json(results: Results) -> dict[str, Any]:
    """Return what --json prints: every model's scores under `models`, and the first one's again as `results`."""
    return {
        "results": next(iter(results.values())),
        "models": {model: {"results": tasks} for model, tasks in results.items()},
    }


def item_lines(items: Sequence[Mapping[str, Any]], as_csv: bool) -> Iterator[str]:
    """Yield the items' scores as JSON Lines, or as CSV. There, a user's pair has a row for each bad text."""
    if not as_csv:
        return (json.dumps(item) + "\n" for item in items)
    rows = [row for item in items for row in (_rows_of_pair(item) if item["task"] == "pairs" else [item])]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return as_data(([row.get(name) for name in columns] for row in rows), columns, "csv")


def _rows_of_pair(item: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    shared = {name: item[name] for name in ("model", "id", "group", "prefix", "good", "good_score", "correct")}
    for name, text in item["bad"].items():
        yield shared | {"kind": name, "bad": text, "bad_score": item["bad_scores"][name]}


def results_table(results: Results) -> str:
    """Return the table of `results_rows` as text, followed by any notes on the tasks."""
    rows = results_rows(results)
    tasks = _all_tasks(results)
    notes = dict.fromkeys(f"\n\nNote: {figures['note']}." for figures in tasks.values() if "note" in figures)
    return table(rows, "<<" + ">" * (len(rows[0]) - 2)) + "".join(notes)


def results_rows(results: Results) -> list[tuple[str, ...]]:
    """Return a header and a row for each measure of each task, with a column for each model."""
    rows = [("task", "measure", "rows", "chance", "trigram", *results)]
    for task, figures in _all_tasks(results).items():
        measures = [measure for measure in _FORMATS if measure in figures]
        for measure in measures:
            scores = [
                _score_with_error(tasks[task], measure) if task in tasks else "failed" for tasks in results.values()
            ]
            if measure == measures[0]:
                size = f"{figures['rows']:,}" if "rows" in figures else ""
                chance = format(figures["chance"], _FORMATS[measure]) if "chance" in figures else ""
                trigram = format(figures["trigram"], _FORMATS[measure]) if "trigram" in figures else ""
                rows.append((task, measure.replace("_", " "), size, chance, trigram, *scores))
            else:
                rows.append(("", measure.replace("_", " "), "", "", "", *scores))
    filled_columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return list(zip(*filled_columns, strict=True))


def _all_tasks(results: Results) -> dict[str, Mapping[str, Any]]:
    """Return each task that any model has scores for, with the figures of the first such model."""
    found: dict[str, Mapping[str, Any]] = {}
    for tasks in results.values():
        for task, figures in tasks.items():
            found.setdefault(task, figures)
    return found


def _score_with_error(figures: Mapping[str, Any], measure: str) -> str:
    """Return a score, followed by ± and its standard error if it has one."""
    score = format(figures[measure], _FORMATS[measure])
    error = figures.get(f"{measure}_stderr")
    return score if error is None else f"{score} ± {error:{_FORMATS[measure]}}"


def probe_page(clusters: Mapping[str, Mapping[str, Mapping[str, Sequence[ClusteringResult]]]]) -> str:
    """Return a page like the paper's Figure 5, with a plot of each model's first draw of each kind of construction.

    `clusters[model][state][kind]` lists the draws, where `state` is "trained" or "untrained".
    """
    from coelm.reports.charts import scatter_chart  # matplotlib is slow to load, and the tables need none.

    plots: dict[str, list] = {}
    for model, states in clusters.items():
        for state, kinds in states.items():
            for kind, draws in kinds.items():
                chart = scatter_chart(f"{model}, {state}", draws[0].points)
                plots.setdefault(kind, []).append((chart, draws[0]))
    return page_template("probe").render(plots=plots)
