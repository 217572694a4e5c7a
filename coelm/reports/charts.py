"""Draws charts with matplotlib, as SVG that a page holds inline."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

Points = Sequence[Sequence[float]]
"""Each point is an x and a y."""

# matplotlib draws in the colours of a light page. In a page, its variables replace them, so a chart follows dark mode.
_SERIES = "#1f66c1 #c25400 #1b7f55 #8e44ad #c2185b #7a6a00 #546e7a #00a5b5".split()
MOST_SERIES = len(_SERIES)
_TEXT = "#5b6675"
_GRID = "#dde2e9"
_ONE_AT_A_TIME = threading.Lock()
_PAGE_COLOURS = {colour: f"var(--c{number})" for number, colour in enumerate(_SERIES)}
_PAGE_COLOURS |= {_TEXT: "var(--soft)", _GRID: "var(--rule)"}

_STYLE: Any = {
    "svg.fonttype": "none",  # Text stays text, and is not turned into outlines.
    "svg.hashsalt": "coelm",  # The same chart gives the same bytes.
    "axes.prop_cycle": cycler(color=_SERIES),
    "axes.formatter.useoffset": False,
    "axes.labelcolor": _TEXT,
    "xtick.color": _TEXT,
    "ytick.color": _TEXT,
    "grid.color": _GRID,
}


@dataclass(frozen=True)
class Chart:
    """A drawn chart. The page writes the title and the legend around it, where long names can wrap."""

    title: str
    series: list[str]
    """The name of each line or group of points, in the order of the page's colours. An empty chart has none."""
    svg: str
    figure: Any
    reading: str = ""
    """What the chart shows, and which way is better."""

    def as_file(self, heading: str, format: str) -> bytes:
        """Return the chart as "svg" or "png", with the words and the legend that a page writes around it."""
        with _styled():
            words = "\n".join(textwrap.fill(text, 70) for text in (heading, self.title, self.reading) if text)
            width, height = self.figure.get_size_inches()
            self.figure.set_size_inches(max(width, 6), height + 0.2 * (words.count("\n") + 1 + len(self.series) // 3))
            self.figure.suptitle(words, fontsize=10, parse_math=False)
            if len(self.series) > 1:
                keys = [Line2D([], [], color=colour, marker="o") for colour in _SERIES[: len(self.series)]]
                legend = self.figure.legend(keys, self.series, loc="outside lower center", ncols=3, frameon=False)
                for text in legend.get_texts():
                    text.set_parse_math(False)
            file = io.BytesIO()
            self.figure.savefig(file, format=format, dpi=200, facecolor="white")
            return file.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """Draw in our style. matplotlib's settings are global, so the app's threads take turns."""
    with _ONE_AT_A_TIME, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the letters, with fonts of its own.
        yield


def line_chart(
    title: str, x_label: str, lines: Mapping[str, Points], reading: str, y_range: tuple[float, float] | None = None
) -> Chart:
    """Return a chart with a line for each name. A name without points is left out."""
    lines = {name: points for name, points in lines.items() if points}
    with _styled():
        axes = _new_axes(4.2, 2.5)
        for points in lines.values():
            axes.plot(*zip(*points, strict=True), marker="o" if len(points) == 1 else "")
        axes.set_xlim(left=0)
        if y_range:
            axes.set_ylim(y_range)
        axes.set_xlabel(x_label)
        axes.locator_params(nbins=5)
        axes.grid(axis="y")
        return Chart(title, list(lines), _as_svg(axes), axes.figure, reading)


def scatter_chart(title: str, groups: Mapping[str, Points]) -> Chart:
    """Return a chart with a colour for each group of points. It has no axes, for coordinates that mean nothing."""
    with _styled():
        axes = _new_axes(3, 3)
        for points in groups.values():
            axes.plot(*zip(*points, strict=True), "o", markersize=5, markeredgewidth=0, alpha=0.7)
        axes.set_axis_off()
        return Chart(title, list(groups), _as_svg(axes), axes.figure)


def interval_chart(
    title: str, measure: str, series: Mapping[str, Mapping[str, Sequence[float]]], reading: str, over_time: bool
) -> Chart:
    """Return a chart of values with their intervals. `series[name][label]` is a value, its low end and its high end.

    If the labels are years, `over_time` draws lines. Otherwise each label has a row. There are at most eight series.
    """
    labels = list(dict.fromkeys(label for points in series.values() for label in points))
    over_time = over_time and sum(map(str.isdecimal, labels)) > 2
    shares_rows = sum(map(len, series.values())) > len(labels)
    with _styled():
        axes = _new_axes(6, 3.2 if over_time else 0.7 + len(labels) * (0.1 * len(series) + 0.1 if shares_rows else 0.2))
        for number, points in enumerate(series.values()):
            points = {label: point for label, point in points.items() if label.isdecimal() or not over_time}
            values, lows, highs = np.reshape(list(points.values()), (-1, 3)).T
            if over_time:
                years = list(map(int, points))
                axes.plot(years, values, "o-", markersize=3, color=_SERIES[number])
                axes.vlines(years, lows, highs, color=_SERIES[number], alpha=0.45)
            else:
                shift = 0.7 * ((number + 0.5) / len(series) - 0.5) * shares_rows
                rows = [labels.index(label) + shift for label in points]
                axes.plot(values, rows, "o", markersize=4, color=_SERIES[number])
                axes.hlines(rows, lows, highs, color=_SERIES[number])
        if over_time:
            axes.set(ylabel=measure, ylim=(0, None))
        else:
            axes.set_yticks(range(len(labels)), [label[:40] for label in labels], parse_math=False)
            axes.axvline(0, color=_GRID)
            axes.set(xlabel=measure, ylim=(len(labels) - 0.5, -0.6))
        axes.grid(axis="y" if over_time else "x")
        axes.set_axisbelow(True)
        return Chart(title, list(series), _as_svg(axes), axes.figure, reading)


def _new_axes(width: float, height: float) -> Axes:
    """Return the axes of a new figure of this size in inches, without a frame."""
    axes = Figure(figsize=(width, height), layout="constrained").add_subplot()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes


def _as_svg(axes: Any) -> str:
    """Return the figure as an svg element for HTML, which scales with the page and uses the page's colours."""
    file = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    axes.figure.savefig(file, format="svg", transparent=True, metadata=no_metadata)
    # The XML header, the namespaces and the fixed size all stand before the viewBox, or after it in the same tag.
    svg = re.sub(r'\A.*?<svg[^>]*( viewBox="[^"]*")[^>]*>', r"<svg\1>", file.getvalue(), flags=re.DOTALL)
    for stand_in, colour in _PAGE_COLOURS.items():
        svg = svg.replace(stand_in, colour)
    return svg
