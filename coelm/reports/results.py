"""The tables of a corpus study, as text, as data and as a page with a plot."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from coelm.reports.data_formats import as_data
from coelm.reports.terminal import printable, table
from coelm.reports.views import FIGURES, VIEWS
from coelm.studies.results import Result

_MISSING = "(none)"
_HOW_TO_GET_MORE = "--top, -o and the data formats give more."
_MOST_PLOTTED = 60
_REPELLED_SHOWN = 3
_STRONGEST_LOG_RATIO = 2


def result_output(result: Result, format: str, top: int) -> Iterator[str]:
    """Yield the result as "text", "html", "json", "csv" or "jsonl". The first two show the `top` rows."""
    if format == "text":
        yield from _as_text(result, top)
        yield "".join(f"{printable(line)}\n" for line in _lines(result, top))
    elif format == "html":
        yield _page(result, top)
    elif format == "json":
        yield json.dumps({**result.figures, "rows": result.rows}, default=str) + "\n"
    else:
        yield from as_data(([row.get(name) for name in result.columns] for row in result.rows), result.columns, format)


def figure_lines(figures: Mapping[str, Any]) -> list[str]:
    """Return a line for each kind of figure that a search has."""
    lines = [line.format_map(figures) for name, line in FIGURES.items() if name in figures]
    lines += (f"{name}: {count:,} hits" for name, count in figures.get("variants", {}).items())
    return lines + [f"{count:,} near misses without {name}" for name, count in figures.get("near_misses", {}).items()]


def _lines(result: Result, top: int, more: str = _HOW_TO_GET_MORE) -> list[str]:
    """Return what is said beside a table: its figures, and what it leaves out."""
    lines = [*_filter_lines(result), *figure_lines(result.figures)]
    if any(group["works"] == 1 for group in result.figures.get("groups", {}).values()):
        lines.append(
            "A group of one work has no interval and no p, so what seems typical of it may be that work's alone."
        )
    shown = len(_shown(result, top))
    if shown < len(result.rows):
        lines.append(f"These are {shown:,} of {len(result.rows):,} rows. {more}")
    return lines


def _filter_lines(result: Result) -> list[str]:
    return [f"Only where {' and '.join(result.where)}."] if result.where else []


def _as_text(result: Result, top: int) -> Iterator[str]:
    header, *rows = _cells(result, top)
    align = "<" * result.label_count + "".join(
        "<" if name in ("text", "example", "forms", "known as") else ">" for name in header[result.label_count :]
    )
    if result.kind != "keyness":
        yield table([header, *rows], align) + "\n"
        return
    for group in result.figures["groups"]:
        own = [row[1:] for row in rows if row[0] == group]
        yield f"Typical of {printable(group)}:\n"
        yield (
            table([header[1:], *own], align[1:]) + "\n\n"
            if own
            else "  Nothing, beyond what chance gives between works.\n\n"
        )


def _shown(result: Result, top: int) -> list[dict[str, Any]]:
    """Return the first `top` rows of each section. A list of collexemes ends with those that are most repelled."""
    view, rows = VIEWS[result.kind], result.rows
    if result.kind == "keyness":
        rows = [row for row in rows if row["is_key"] or (row["p"] is None and row["keyness"] > 0)]
    if not view.is_ranked:
        return rows
    best = [row for _, own in groupby(rows, lambda row: row.get(view.section)) for row in list(own)[:top]]
    is_simple = result.kind == "collexemes" and result.label_count == 1
    return best + [row for row in rows[top:][-_REPELLED_SHOWN:] if is_simple and row["direction"] == "repelled"]


def _labels(result: Result, row: Mapping[str, Any]) -> list[str]:
    return [_MISSING if row[name] is None else str(row[name]) for name in result.columns[: result.label_count]]


def _cells(result: Result, top: int) -> list[list[str]]:
    formats = VIEWS[result.kind].cells
    shown = _shown(result, top)
    columns = (_column(format, shown) for format in formats.values())
    rows = (_labels(result, row) + cells for row, *cells in zip(shown, *columns, strict=True))
    return [[*result.columns[: result.label_count], *formats], *rows]


def _column(format: str, rows: list[dict[str, Any]]) -> list[str]:
    """Return each row's cell, which is empty if the row lacks a value for it."""
    names = re.findall(r"{(\w+)", format)
    return ["" if None in map(row.get, names) else format.format_map(row) for row in rows]


def _page(result: Result, top: int) -> str:
    from coelm.reports.pages import page_template

    return page_template("result").render(table_view(result, top), link=None, downloads=None)


def table_view(result: Result, top: int, more: str = _HOW_TO_GET_MORE) -> dict[str, Any]:
    """Return what the template `table` shows of a result. `more` says how to get the rows that it leaves out."""
    header, *rows = _cells(result, top)
    table = {
        "result": result,
        "header": header,
        "rows": rows,
        "shown": _shown(result, top),
        "heat": _heat_map(result, top),
    }
    return table | {
        "lines": _lines(result, top, more),
        "reading": VIEWS[result.kind].reading,
        "charts": list(charts_of(result, top)),
    }


def _heat_map(result: Result, top: int) -> dict[str, list[dict[str, Any]]]:
    """Return, for each construction that is typical of some group, its row in each group with a colour's strength."""
    heat: dict[str, list[dict[str, Any]]] = {
        row["construction"]: [] for row in _shown(result, top) if result.kind == "keyness"
    }
    for row in result.rows if heat else ():
        if row["construction"] in heat:
            heat[row["construction"]].append(row | {"strength": min(1, abs(row["log_ratio"]) / _STRONGEST_LOG_RATIO)})
    return heat


def charts_of(result: Result, top: int) -> Iterator[Any]:
    """Yield the plots. The last of several labels gets the colours, unless it is a word."""
    from coelm.reports.charts import MOST_SERIES, interval_chart, line_chart  # matplotlib is slow to load.

    view = VIEWS[result.kind]
    series: dict[str, dict[str, Any]] = {}
    rows = [row for row in _shown(result, top) if view.measure and None not in map(row.get, view.plotted)]
    for row in rows:
        labels = _labels(result, row)
        if view.section in row:
            name = labels.pop(0)
        else:
            name = labels.pop() if result.kind == "rates" and len(labels) > 1 else view.measure
        own = series.setdefault(name, {})
        if len(own) < _MOST_PLOTTED or result.columns[0] == "year":
            own[" · ".join(labels)] = [row[field] for field in view.plotted] * (3 // len(view.plotted))
    if all_series := len(series):
        highest = sorted(series, key=lambda name: -sum(value for value, *_ in series[name].values()))[:MOST_SERIES]
        series = {name: points for name, points in series.items() if name in highest}
        drawn = sum(map(len, series.values()))
        cuts = [f"The chart has {drawn:,} of the table's {len(result.rows):,} rows."] * (drawn < len(result.rows))
        cuts += [f"It has the {len(series)} highest of {all_series} series."] * (len(series) < all_series)
        note = " ".join([*_filter_lines(result), *cuts])
        over_time = result.columns[0] in ("year", "decade") and result.label_count <= 2
        yield interval_chart(view.measure[0].upper() + view.measure[1:], view.measure, series, note, over_time)
    if curves := {name: curve for name, curve in result.figures.get("curves", {}).items() if curve}:
        largest = sorted(curves, key=lambda name: -curves[name][-1][0])[:MOST_SERIES]
        note = f" These are the {MOST_SERIES} groups with the most hits." if len(curves) > MOST_SERIES else ""
        note += "".join(f" {line}" for line in _filter_lines(result))
        for column, title in ((1, "types"), (2, "hapaxes")):
            lines = {name: [(point[0], point[column]) for point in curves[name]] for name in curves if name in largest}
            yield line_chart(
                f"The growth of {title}", "hits", lines, f"The {title} that a random sample is expected to have.{note}"
            )
