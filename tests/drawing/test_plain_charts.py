"""Charts where matplotlib is missing. Each is read back by its own axis, as a student reads it."""

import math
import re
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu import bar_chart
from gomoku_edu.drawing import theme
from gomoku_edu.drawing.charts.growth import growth_chart
from gomoku_edu.drawing.charts.ratings import draw_ratings
from gomoku_edu.drawing.charts.values_by_move import ValueChart
from gomoku_edu.labs.savings import Count


@pytest.fixture(autouse=True, scope="module")
def no_matplotlib():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib", None)
        yield


def shapes(svg, tag, **wanted):
    found = ElementTree.fromstring(svg).iterfind(f".//{{*}}{tag}")
    return [it for it in found if all(it.get(k.replace("_", "-")) == v for k, v in wanted.items())]


def points(text):
    return [tuple(map(float, pair)) for pair in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)]


def y_scale(svg, number=lambda text: float(text.replace("−", "-"))):
    """From a height in the picture to a value, by the first and last labels of the y axis."""
    labels = shapes(svg, "text", text_anchor="end")
    (y0, v0), (y1, v1) = (
        (float(labels[n].get("y")) - 4.55, number(labels[n].text)) for n in (0, -1)
    )
    return lambda y: v0 + (v1 - v0) * (y - y0) / (y1 - y0)


def test_error_bars_are_told_and_must_match_the_bars():
    chart = bar_chart(["a", "b"], [82, -5], "x", "y", errors=[7, 0])
    assert chart.description.endswith("a: 82 ± 7, b: −5 ± 0")
    with pytest.raises(ValueError, match="for each bar"):
        bar_chart(["a", "b"], [82, -5], "x", "y", errors=[7])


@given(st.lists(st.integers(-(10**7), 10**7) | st.fractions(-2, 2, max_denominator=9), min_size=1))
def test_each_bar_is_as_tall_as_its_value(values):
    svg = bar_chart(range(len(values)), values, "x", "y").svg
    read, error = y_scale(svg), float(max(1, *map(abs, values))) / 500
    tops = [read(points(bar.get("points"))[1][1]) for bar in shapes(svg, "polygon")]
    assert tops == pytest.approx(list(map(float, values)), abs=error)


def test_the_growth_chart_has_the_counts_and_the_grey_curves():
    svg = growth_chart({"+ alpha-beta": [Count(n) for n in (9, 40, 700)]}, 10).svg
    read = y_scale(svg, lambda text: math.log10(int(text.replace(",", ""))))
    dots = shapes(svg, "circle", stroke=theme.X_COLOUR)[:3]
    assert [10 ** read(float(dot.get("cy"))) for dot in dots] == pytest.approx([9, 40, 700], 0.01)
    grey = [it for it in shapes(svg, "path", stroke=theme.MUTED) if it.get("stroke-dasharray")]
    curves = [[round(10 ** read(y)) for _, y in points(it.get("d"))] for it in grey[:2]]
    assert curves == [[10, 100, 1000], [10, 19, 109]]  # bᵈ, and Knuth and Moore's bound


def test_the_line_at_a_move_goes_through_its_value(tmp_path):
    chart = ValueChart([0, 20, -52, math.inf], 5, [2])
    svg = chart.svg_at(2)
    [line], dots = shapes(svg, "path", data_move="2"), shapes(svg, "circle")
    assert float(line.get("d")[1:].split()[0]) == pytest.approx(float(dots[2].get("cx")), abs=0.1)
    assert sorted(range(4), key=lambda n: float(dots[n].get("cy"))) == [3, 1, 0, 2]
    with pytest.raises(RuntimeError, match="PNG file needs matplotlib"):
        chart.save(tmp_path / "chart.png")


def test_ratings_keep_their_order_and_their_names_stay_text():
    svg = draw_ratings([("<b>$x$", 1510, 40), ("bo", 1490, 0)]).svg
    first, second = shapes(svg, "circle")
    assert float(first.get("cx")) > float(second.get("cx"))
    assert float(first.get("cy")) < float(second.get("cy"))
    assert [it.text for it in shapes(svg, "text", text_anchor="end")] == ["<b>$x$", "bo"]
