import re
from xml.etree import ElementTree

import pytest

from coelm.reports.charts import line_chart
from coelm.reports.evaluation import results_table


def drawn_points(svg, colour):
    """Return the corners of the line that has the page's colour of this number."""
    (line,) = (path for path in ElementTree.fromstring(svg).iter("path") if f"var(--c{colour})" in path.get("style"))
    return [(float(x), float(y)) for x, y in re.findall(r"[ML] (\S+) (\S+)", line.get("d"))]


def test_each_line_with_points_is_drawn_to_scale_in_its_own_colour():
    chart = line_chart(
        "Loss", "step", {"a": [(0, 4), (10, 1), (40, 2)], "empty": [], "b": [(0, 1), (40, 4)]}, "Lower is better."
    )
    assert chart.series == ["a", "b"]
    (left, top), (early, bottom), (right, middle) = drawn_points(chart.svg, 0)
    assert (early - left) / (right - left) == pytest.approx(1 / 4)
    assert (middle - bottom) / (top - bottom) == pytest.approx(1 / 3)
    assert drawn_points(chart.svg, 1) == [(left, bottom), (right, top)]


def test_a_chart_names_no_address_and_is_the_same_each_time():
    first, second = (line_chart("Loss", "step", {"a": [(0, 4), (10, 1)]}, "").svg for _ in range(2))
    assert first == second
    assert first.startswith("<svg viewBox=")
    assert "http" not in first


def test_a_table_shows_a_standard_error_only_where_there_is_one():
    table = results_table({"model": {"piqa": {"acc": 1.0}, "blimp": {"acc": 0.5, "acc_stderr": 0.1}}})
    assert [line.split()[2:] for line in table.splitlines()[1:]] == [["100.0%"], ["50.0%", "±", "10.0%"]]
