"""The results of `coelm profile`, as text, as data and as a page."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from coelm.evaluation.profiles import LOSSES, Profile
from coelm.inventory.inventory import Inventory
from coelm.reports.data_formats import as_data
from coelm.reports.pages import page_template
from coelm.reports.terminal import table

Row = Mapping[str, Any]

_HEADINGS = {
    "loss": "loss",
    "control": "control",
    "gain": "gain",
    "contrast": "contrast",
    "trigram": "trigram",
    "margin": "margin",
    "contrast_common": "common fillers",
    "contrast_rare": "rare fillers",
    "contrast_difference": "contrast, against the first",
    "loss_difference": "loss, against the first",
}
_WITH_INTERVALS = ("gain", "contrast", "contrast_difference", "loss_difference")
_MEAN = "mean of all"
_SHOWN_EXTREMES = 5
_MOST_CURVES = 120
_MOST_PLOTTED = 30
_MOST_NAMES = 10


def profile_output(profile: Profile, format: str, slots: bool) -> Iterator[str]:
    """Yield the profile as "text", "json", "csv" or "jsonl". With `slots`, a table has a row for each slot."""
    rows = profile.slots if slots else profile.rows
    if format == "json":
        yield json.dumps(asdict(profile)) + "\n"
    elif format != "text":
        yield from as_data((list(row.values()) for row in rows), list(rows[0]) if rows else [], format)
    else:
        measured = [row for row in rows if row["loss"] is not None]
        if not slots and len({row["construction"] for row in measured}) > 1:
            measured += [{"construction": _MEAN, **row} for row in profile.means]
        if measured:
            cells, label_count = _cells(measured, len(profile.means) > 1)
            yield table(cells, "<" * label_count + ">" * (len(cells[0]) - label_count)) + "\n\n"
            yield "Loss, control and gain are in bits per byte, and the margin in bits. A contrast's chance is 50%.\n"
            yield "A contrast has a * if it shows knowledge: its interval lies above chance and the trigram's.\n"
            yield "In brackets are 95% intervals, from {units:,} {unit} with {words:,} words.\n".format_map(
                profile.about
            )
        yield from _notes(profile)


def _cells(rows: Sequence[Row], has_several_models: bool) -> tuple[list[list[str]], int]:
    """Return a table with its header, and the number of its first columns that hold names."""
    labels = [name for name in ("construction", "slot", *["model"] * has_several_models) if name in rows[0]]
    measures = [name for name in _HEADINGS if any(row.get(name) is not None for row in rows)]
    counts = [name for name in ("instances", "contrasts") if name in rows[0]]
    cells = [[*labels, *counts, *(_HEADINGS[name] for name in measures)]]
    for row in rows:
        is_first_model = row["model"] == rows[0]["model"]
        figures = ["" if is_first_model and "difference" in name else _figure(row, name) for name in measures]
        numbers = [f"{row[name]:,}" if name in row else "" for name in counts]
        cells.append([*(row[name] for name in labels), *numbers, *figures])
    return cells, len(labels)


def _figure(row: Row, name: str) -> str:
    """Return a figure as it is shown, with its interval if it is one of the main ones."""
    if row[name] is None:
        return "-"
    form = ("+" if "difference" in name or name == "gain" else "") + (
        ".0%" if "contrast" in name or name == "trigram" else ".1f" if name == "margin" else ".2f"
    )
    interval = f" ({row[f'{name}_low']:{form}} to {row[f'{name}_high']:{form}})".replace("%", "")
    mark = " *" if name == "contrast" and row.get("known") else ""
    return format(row[name], form) + (interval if name in _WITH_INTERVALS else "") + mark


def _notes(profile: Profile) -> Iterator[str]:
    """Yield a line for each reason why constructions lack figures."""
    by_reason = defaultdict(list)
    for row in profile.rows[:: len(profile.means)]:
        if row["note"]:
            by_reason[row["note"].partition(":")[0]].append(row)
    for reason, rows in by_reason.items():
        names = ", ".join(row["construction"] for row in rows[:_MOST_NAMES])
        more = f" and {len(rows) - _MOST_NAMES:,} more" if len(rows) > _MOST_NAMES else ""
        yield f"Note on {names}{more}: {rows[0]['note'] if len(rows) == 1 else reason}.\n"


def profile_page(profile: Profile, inventory: Inventory, steps: Mapping[str, tuple[str, int]]) -> str:
    """Return the page. `steps` has the run and the step of each model for which those are known."""
    models = [row["model"] for row in profile.means]
    run_sizes = Counter(run for run, _ in steps.values())
    steps = {model: (run, step) for model, (run, step) in steps.items() if run_sizes[run] > 1}
    last_of_runs = {run: model for model, (run, _) in sorted(steps.items(), key=lambda item: item[1])}
    final_models = [model for model in models if model not in steps or model in last_of_runs.values()]

    measured = sorted((row for row in profile.rows if row["loss"] is not None), key=lambda row: -row["instances"])
    means = [{"construction": _MEAN, **row} for row in profile.means]
    tables = {
        "means": profile.means,
        "rows": measured,
        "slots": [row for row in profile.slots if row["loss"] is not None],
    }
    return page_template("profile").render(
        profile=profile,
        inventory=inventory,
        tables={name: _cells(rows, len(models) > 1) for name, rows in tables.items() if measured and rows},
        extremes={model: _best_and_worst(measured, model) for model in final_models},
        chart=_contrast_chart([row for row in measured if row["model"] in final_models]),
        curves=_learning_curves([*means, *measured], steps),
        notes=[row for row in profile.rows[:: len(models)] if row["note"]],
        figure=_figure,
        most_curves=_MOST_CURVES,
    )


def _best_and_worst(rows: Sequence[Row], model: str) -> tuple[list[Row], list[Row]]:
    """Return a model's best and worst rows. Only one that counts as known can be among the best."""
    own = [row for row in rows if row["model"] == model and row["contrast"] is not None]
    own.sort(key=lambda row: (row["contrast"], row["margin"]), reverse=True)
    best = [row for row in own if row["known"]][: min(_SHOWN_EXTREMES, (len(own) + 1) // 2)]
    return best, [row for row in reversed(own) if row not in best][:_SHOWN_EXTREMES]


def _contrast_chart(rows: Sequence[Row]) -> Any:
    """Return the plot of the contrasts of the most frequent constructions, which come first in `rows`."""
    from coelm.reports.charts import interval_chart  # matplotlib is slow to load.

    series = defaultdict[str, dict[str, list[float]]](dict)
    for row in rows:
        if row["contrast"] is not None and len(series[row["model"]]) < _MOST_PLOTTED:
            points = [100 * row[name] - 50 for name in ("contrast", "contrast_low", "contrast_high")]
            series[row["model"]][row["construction"]] = points
    reading = "A dot is a model's contrast, and its line the 95% interval. Further right is better."
    measured = {row["construction"] for row in rows if row["contrast"] is not None}
    title = f"The {min(len(measured), _MOST_PLOTTED)} most frequent of {len(measured)} constructions with a contrast"
    return interval_chart(title, "points above chance", series, reading, over_time=False) if series else None


def _learning_curves(rows: Sequence[Row], steps: Mapping[str, tuple[str, int]]) -> list[list[Any]]:
    """Return for each construction the charts of its contrast and of its losses, against the training step."""
    from coelm.reports.charts import line_chart

    by_construction = defaultdict(list)
    for row in sorted((row for row in rows if row["model"] in steps), key=lambda row: steps[row["model"]]):
        by_construction[row["construction"]].append(row)
    curves = []
    for label in list(dict.fromkeys(row["construction"] for row in rows))[:_MOST_CURVES] if steps else ():
        lines: dict[str, dict[str, list]] = {"contrast": defaultdict(list), "losses": defaultdict(list)}
        for row in by_construction[label]:
            run, step = steps[row["model"]]
            if row["contrast"] is not None:
                lines["contrast"][run].append((step, 100 * row["contrast"]))
            for name in LOSSES[:2]:
                if row[name] is not None:
                    lines["losses"][f"{run}: {name}"].append((step, row[name]))
        contrast = line_chart(label, "step", lines["contrast"], "Contrast, in percent.", y_range=(0, 102))
        curves.append([contrast, line_chart(label, "step", lines["losses"], "Bits per byte.")])
    return curves
