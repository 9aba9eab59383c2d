"""matplotlib charts in our theme. They avoid pyplot, so they are safe in widget callbacks.

Importing this needs matplotlib. What students use goes through `chart.draw_chart`.
"""

import re
import threading
from typing import cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.printing import print_figure

_printing = threading.Lock()  # matplotlib's settings are shared between threads


def new_chart(width: int = 560, height: int = 300) -> Axes:
    """Empty axes on a figure of this many pixels. Draw in the theme's colours."""
    figure = Figure(figsize=(width / 96, height / 96), layout="constrained", facecolor=theme.PAPER)
    axes = figure.add_subplot(facecolor=theme.PAPER)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(theme.MUTED)
    axes.tick_params(which="both", color=theme.MUTED, labelcolor=theme.INK)
    axes.grid(color=theme.GRID, linewidth=0.5)
    axes.set_axisbelow(True)
    return axes


class Chart(Picture):
    """A finished chart. Its text is given our ink colour, and is never read as TeX."""

    def __init__(self, axes: Axes, description: str) -> None:
        figure = cast(Figure, axes.figure)
        width, height = figure.get_size_inches() * 96
        super().__init__(Canvas(float(width), float(height), description))
        self._figure, self._svg = figure, ""
        for text in figure.findobj(matplotlib.text.Text):
            if text.get_color() == "black":
                text.set_color(theme.INK)
            if "\\mathdefault" not in text.get_text() and "$" in text.get_text():
                text.set_parse_math(False)

    @property
    def svg(self) -> str:
        if not self._svg:
            with _printing, matplotlib.rc_context({"svg.hashsalt": "gomoku"}):
                text = print_figure(self._figure, "svg").decode()
            # Keep the picture alone: its style sheet would otherwise apply to the whole page.
            text = re.sub(r"<(metadata|style)\b.*?</\1>", "", text, flags=re.DOTALL)
            # A marker's template has a colour that a dark theme cannot swap. Each use has its own.
            text = re.sub(r'(<path id="m\w+" d="[^"]*") style="[^"]*"', r"\1", text)
            self._svg = '<svg stroke-linejoin="round" ' + text.split("<svg ", 1)[1]
        return self._svg

    def upright(self, x: float) -> tuple[float, float, float]:
        """Where in `svg` the line at `x` is: how far across, its top and its bottom."""
        _ = self.svg  # the axes get their place as they are printed
        axes, (width, height) = self._figure.axes[0], self._figure.get_size_inches() * 72
        place, (left, right) = axes.get_position(), axes.get_xlim()
        across = place.x0 + place.width * (x - left) / (right - left)
        return width * across, height * (1 - place.y1), height * (1 - place.y0)

    def _file(self, kind: str) -> str | bytes:
        return self.svg if kind == "svg" else print_figure(self._figure, kind)
