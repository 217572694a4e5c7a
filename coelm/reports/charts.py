"""Draws charts with matplotlib, as SVG that a page holds inline."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

Points = Sequence[Sequence[float]]
"""Each point is an x and a y."""

# matplotlib draws in these stand-in colours. The page's own then replace them, so a chart follows dark mode.
_SERIES = [f"#00000{number + 1}" for number in range(8)]
_TEXT = "#0000a0"
_GRID = "#0000a1"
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
    reading: str = ""
    """What the chart shows, and which way is better."""


def line_chart(title: str, x_label: str, lines: Mapping[str, Points], reading: str) -> Chart:
    """Return a chart with a line for each name. A name without points is left out."""
    lines = {name: points for name, points in lines.items() if points}
    with matplotlib.rc_context(_STYLE):
        axes = _new_axes(4.2, 2.5)
        for points in lines.values():
            axes.plot(*zip(*points, strict=True), marker="o" if len(points) == 1 else "")
        axes.set_xlim(left=0)
        axes.set_xlabel(x_label)
        axes.locator_params(nbins=5)
        axes.grid(axis="y")
        return Chart(title, list(lines), _as_svg(axes), reading)


def scatter_chart(title: str, groups: Mapping[str, Points]) -> Chart:
    """Return a chart with a colour for each group of points. It has no axes, for coordinates that mean nothing."""
    with matplotlib.rc_context(_STYLE):
        axes = _new_axes(3, 3)
        for points in groups.values():
            axes.plot(*zip(*points, strict=True), "o", markersize=5, markeredgewidth=0, alpha=0.7)
        axes.set_axis_off()
        return Chart(title, list(groups), _as_svg(axes))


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
