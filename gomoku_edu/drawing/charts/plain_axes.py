"""The few calls of matplotlib's `Axes` that our charts make, drawn on a Canvas.

Python in a browser has no matplotlib. With this, each chart is still written only once.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, Point, text_width
from gomoku_edu.drawing.picture import Picture

POINT = 4 / 3  # pixels: matplotlib's sizes are in points
TEXT, KEY_ROW = 13, 19
_DASHES = {"--": (3.7, 2.6), "-.": (6.4, 2.6, 1, 2.6), ":": (1, 2.6)}  # in line widths
_CORNERS: dict[str, list[Point]] = {
    "s": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "D": [(0, -1.4), (1.4, 0), (0, 1.4), (-1.4, 0)],
    "^": [(0, -1), (1, 1), (-1, 1)],
    "v": [(0, 1), (1, -1), (-1, -1)],
    "|": [(0, -1), (0, 1)],
}


@dataclass
class _Axis:
    label: str = ""
    limits: tuple[float, float] = (0, 1)
    ticks: Sequence[tuple[float, str]] | None = None  # with none, round numbers are chosen
    pixels: tuple[float, float] = (0, 1)  # where the limits are drawn
    has_grid: bool = True

    def pixel(self, value: float) -> float:
        (low, high), (start, end) = self.limits, self.pixels
        return start + (end - start) * (value - low) / (high - low)

    def marks(self) -> Sequence[tuple[float, str]]:
        """
        >>> [text for _, text in _Axis(limits=(-60, 110)).marks()]
        ['−50', '0', '50', '100']
        """
        if self.ticks is not None:
            return self.ticks
        low, high = sorted(self.limits)
        unit = 10.0 ** math.floor(math.log10((high - low) / 6))
        step = next(n * unit for n in (1, 2, 5, 10) if n * unit >= (high - low) / 6)
        values = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return [(v, f"{v:.10g}".replace("-", "−")) for v in values]


class PlainAxes:
    """It notes what to draw. Where that goes is known only once all the labels are."""

    def __init__(self, width: int, height: int) -> None:
        self.canvas, self.x, self.y = Canvas(width, height), _Axis(), _Axis()
        self._layers: list[tuple[float, Callable[[], object]]] = []
        self._key: list[tuple[str, dict[str, Any]]] = []

    def set(self, **settings: Any) -> None:
        """Any of xlabel, ylabel, xlim and ylim."""
        for name, value in settings.items():
            axis = self.x if name[0] == "x" else self.y
            setattr(axis, {"label": "label", "lim": "limits"}[name[1:]], value)

    def set_xticks(self, places: Iterable[float], labels: Iterable[str]) -> None:
        self.x.ticks = list(zip(places, labels, strict=True))

    def set_yticks(self, places: Iterable[float], labels: Iterable[str]) -> None:
        self.y.ticks = list(zip(places, labels, strict=True))

    def grid(self, visible: bool, axis: str) -> None:
        getattr(self, axis).has_grid = visible

    def legend(self, **_: Any) -> None:
        """Whatever has a label is in the key, which is always on the right."""

    def plot(
        self, xs: Sequence[float], ys: Sequence[float], zorder: float = 2, **look: Any
    ) -> None:
        if label := look.pop("label", None):
            self._key.append((label, look))
        self._layers.append((zorder, lambda: self._curve(self._points(xs, ys), **look)))

    def fill(self, xs: Sequence[float], ys: Sequence[float], color: str, **look: Any) -> None:
        def draw() -> None:
            self.canvas.polygon(self._points(xs, ys), fill=color)

        self._layers.append((look.get("zorder", 1), draw))

    def annotate(self, text: str, at: Point, shift: Point, ha: str, **look: Any) -> None:
        """Text that is `shift` points from a place in the data, and centred on it vertically."""

        def draw() -> None:
            x, y = self.x.pixel(at[0]) + shift[0] * POINT, self.y.pixel(at[1]) - shift[1] * POINT
            if "bbox" in look:
                width = text_width(text, TEXT)
                self.canvas.rect(x - width / 2, y - 7, width, 14, fill=theme.PAPER)
            self.canvas.text(
                x, y, text, TEXT, fill=look.get("color", theme.INK), font_weight=look.get("weight"),
                text_anchor="start" if ha == "left" else None,
            )  # fmt: skip

        self._layers.append((3, draw))

    def draw(self) -> None:
        left = 14 + 20 * bool(self.y.label) + max(text_width(t, TEXT) for _, t in self.y.marks())
        key = max((36 + 0.86 * text_width(text, 12) for text, _ in self._key), default=12)
        self.x.pixels, self.y.pixels = (
            (left, self.canvas.width - key),
            (self.canvas.height - 44, 10),
        )
        for _, draw in sorted([*self._layers, (0.5, self._frame)], key=lambda layer: layer[0]):
            draw()
        for row, (text, look) in enumerate(self._key):
            x, y = self.x.pixels[1] + 8, 16 + KEY_ROW * row
            line: dict[str, Any] = {**look, "marker": ""}
            self._curve([(x, y), (x + 20, y)], **line)
            self._curve([(x + 10, y)], **look)
            self.canvas.text(x + 25, y, text, 12, text_anchor="start")

    def _frame(self) -> None:
        canvas, (left, right), (bottom, top) = self.canvas, self.x.pixels, self.y.pixels
        marks = self.x.marks()
        room = max([1, *(text_width(text, TEXT) for _, text in marks)])
        for value, text in marks[:: math.ceil(len(marks) * room / (right - left)) or 1]:
            x = self.x.pixel(value)
            canvas.lines(
                [(x, top if self.x.has_grid else bottom), (x, bottom + 4)], stroke=theme.GRID
            )
            canvas.text(x, bottom + 14, text, TEXT)
        for value, text in self.y.marks():
            y = self.y.pixel(value)
            canvas.lines([(left - 4, y), (right, y)], stroke=theme.GRID, stroke_width=0.7)
            canvas.text(left - 8, y, text, TEXT, text_anchor="end")
        canvas.lines([(left, top), (left, bottom), (right, bottom)], stroke=theme.MUTED)
        canvas.text((left + right) / 2, bottom + 33, self.x.label, TEXT)
        canvas.text(-(top + bottom) / 2, 12, self.y.label, TEXT, transform="rotate(-90)")

    def _points(self, xs: Sequence[float], ys: Sequence[float]) -> list[Point]:
        return [(self.x.pixel(x), self.y.pixel(y)) for x, y in zip(xs, ys, strict=True)]

    def _curve(
        self, points: list[Point], color: str, lw: float = 1.5, ls: Any = "-",
        marker: str = "", ms: float = 6, mfc: str = "", mew: float = 1, **_: Any,
    ) -> None:  # fmt: skip
        dashes = _DASHES.get(ls, ()) if isinstance(ls, str) else ls[1]
        if len(points) > 1 and lw:
            self.canvas.lines(
                points, stroke=color, stroke_width=lw * POINT, stroke_linecap="butt",
                stroke_dasharray=" ".join(f"{n * lw * POINT:.1f}" for n in dashes) or None,
            )  # fmt: skip
        look = {"fill": mfc or color, "stroke": color, "stroke_width": mew * POINT}
        radius = ms * POINT / 2
        for x, y in points if marker else ():
            if marker == "o":
                self.canvas.circle(x, y, radius, **look)
            else:
                corners = [(x + radius * dx, y + radius * dy) for dx, dy in _CORNERS[marker]]
                self.canvas.polygon(corners, **look)


class PlainChart(Picture):
    """A finished chart, as `axes.Chart` is."""

    def __init__(self, axes: PlainAxes, description: str) -> None:
        axes.draw()
        axes.canvas.description, self._axes = description, axes
        super().__init__(axes.canvas)

    def upright(self, x: float) -> tuple[float, float, float]:
        bottom, top = self._axes.y.pixels
        return self._axes.x.pixel(x), top, bottom
