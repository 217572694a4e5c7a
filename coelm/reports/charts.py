"""The geometry of a line chart. `templates/parts.html.jinja` draws it as SVG, so a page needs no script."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Points = Sequence[tuple[float, float]]
LEFT, RIGHT, TOP, BOTTOM = 52, 408, 10, 196


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    lines: dict[str, str]
    """Each line's name, and its points as SVG has them."""
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def line_chart(title: str, x_label: str, lines: Mapping[str, Points]) -> Chart:
    lines = {name: points[:: 1 + len(points) // 500] for name, points in lines.items() if points}
    xs, ys = zip(*(point for points in lines.values() for point in points), strict=True) if lines else ((0,), (0,))
    x_ticks, y_ticks = _ticks(0, max(xs)), _ticks(min(ys), max(ys))
    x_ticks = [tick for tick in x_ticks if tick <= max(xs)]

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / (max(xs) or 1), 1)

    def down(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]), 1)

    drawn = {name: " ".join(f"{across(x)},{down(y)}" for x, y in points) for name, points in lines.items()}
    return Chart(
        title, x_label, drawn, [(across(x), _label(x)) for x in x_ticks], [(down(y), _label(y)) for y in y_ticks]
    )


def _label(value: float) -> str:
    return f"{value / 1000:,.8g}k" if abs(value) >= 10_000 else f"{value:,.8g}"


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span the range."""
    span = high - low or 1
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
    first = math.floor(low / step)
    return [round(n * step, 10) for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]
