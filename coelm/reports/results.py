"""The tables of a corpus study, as text, as data and as a page with a plot."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from coelm.reports.data_formats import as_data
from coelm.reports.terminal import printable, table
from coelm.studies.results import Result

_SHOWN = {
    "rates": {
        "hits": "{hits:,}",
        "words": "{words:,}",
        "per million": "{per_million:,.1f}",
        "95% interval": "{low:,.1f} to {high:,.1f}",
        "works": "{works:,}",
    },
    "frequencies": {
        "tokens": "{tokens:,}",
        "share": "{share:.1%}",
        "documents": "{documents:,}",
        "DP": "{dispersion:.2f}",
    },
    "collexemes": {
        "together": "{together:,}",
        "elsewhere": "{word_elsewhere:,}",
        "expected": "{expected:,.1f}",
        "direction": "{direction}",
        "log10 p": "{log10_p:,.1f}",
        "G²": "{g2:,.1f}",
        "log odds (95%)": "{log_odds_ratio:.1f} ({log_odds_low:.1f} to {log_odds_high:.1f})",
        "ΔP word": "{delta_p_word:.3f}",
        "ΔP construction": "{delta_p_construction:.3f}",
    },
}
"""The heading and the format of each column that is shown to a reader. The data formats have all columns."""
_READINGS = {
    "rates": "A dot is a group's rate, and its line the 95% interval, from resampling the works. Where the lines "
    "of two groups don't overlap, they differ by more than chance.",
    "frequencies": "A dot is a filler's number of tokens. DP is 0 if these are spread evenly over the works, and "
    "near 1 if they are all in one.",
    "collexemes": "The words are ranked by Fisher's exact p: a log10 p below -2 means that p is under 0.01. A dot is "
    "a word's log odds ratio, which is higher the more it is attracted, and its line the 95% interval. ΔP word is how "
    "much likelier the word is here than elsewhere, and ΔP construction is the converse.",
}
_MISSING = "(none)"
_MOST_PLOTTED = 60


def _labels(result: Result, row: Mapping[str, Any]) -> list[str]:
    return [_MISSING if row[name] is None else row[name] for name in result.columns[: result.label_count]]


def _best(result: Result, top: int) -> list[dict[str, Any]]:
    """Return the first `top` rows, of each construction if there are several. Rates are never cut."""
    if result.kind == "rates":
        return result.rows
    return [row for _, rows in groupby(result.rows, lambda row: row.get("construction")) for row in list(rows)[:top]]


def result_output(result: Result, format: str, top: int) -> Iterator[str]:
    """Yield the result as "text", "html", "json", "csv" or "jsonl". The first two show the `top` rows."""
    if format == "text":
        rows = _cells(result, top)
        yield table(rows, "<" * result.label_count + ">" * len(_SHOWN[result.kind])) + "\n"
        yield "".join(f"{printable(line)}\n" for line in figure_lines(result.figures))
    elif format == "html":
        yield _page(result, top)
    elif format == "json":
        yield json.dumps({**result.figures, "rows": result.rows}) + "\n"
    else:
        yield from as_data((list(row.values()) for row in result.rows), result.columns, format)


def figure_lines(figures: Mapping[str, Any]) -> list[str]:
    """Return a line for each kind of figure that a search has."""
    lines = {
        "per_million": "{hits:,} in {words:,} words: {per_million:,.1f} per million",
        "types": "{tokens:,} tokens, {types:,} types, {hapaxes:,} hapaxes",
        "total": "{hits:,} hits. The total is {total:,}: {total_counts}.",
        "coded": "{coded:,} hits are coded, and the {rejected:,} rejected ones are left out.",
        "precision": "Their precision is {precision:.1%} (95% interval {precision_low:.1%} to {precision_high:.1%}).",
    }
    return [line.format_map(figures) for name, line in lines.items() if name in figures]


def _cells(result: Result, top: int) -> list[list[str]]:
    shown = _SHOWN[result.kind]
    rows = ([*_labels(result, row), *(cell.format_map(row) for cell in shown.values())] for row in _best(result, top))
    return [[*result.columns[: result.label_count], *shown], *rows]


def _page(result: Result, top: int) -> str:
    from coelm.reports.pages import page_template

    header, *rows = _cells(result, top)
    return page_template("result").render(
        result=result, header=header, rows=rows, lines=figure_lines(result.figures), chart=_chart(result, top)
    )


def _chart(result: Result, top: int) -> Any:
    """Return the plot. The last of several labels gets the colours, unless it is a word."""
    from coelm.reports.charts import interval_chart  # matplotlib is slow to load.

    measure, fields = {
        "rates": ("hits per million words", ("per_million", "low", "high")),
        "frequencies": ("tokens", ("tokens",) * 3),
        "collexemes": ("log odds ratio", ("log_odds_ratio", "log_odds_low", "log_odds_high")),
    }[result.kind]
    series: dict[str, dict[str, Any]] = {}
    for row in _best(result, top):
        labels = _labels(result, row)
        if "construction" in row and result.kind == "collexemes":
            name = labels.pop(0)
        else:
            name = labels.pop() if result.kind == "rates" and len(labels) > 1 else measure
        own = series.setdefault(name, {})
        if len(own) < _MOST_PLOTTED or result.columns[0] == "year":
            own[" · ".join(labels)] = [row[field] for field in fields]
    over_time = result.kind == "rates" and result.columns[0] in ("year", "decade") and result.label_count <= 2
    return interval_chart(measure.capitalize(), measure, series, _READINGS[result.kind], over_time)
