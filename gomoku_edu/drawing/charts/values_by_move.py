"""The search's value after each move of a game."""

import math
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.charts.chart import draw_chart, write
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.search.values import value_text

USUAL_SIZE = 520, 250


class ValueChart(Picture):
    """X's value by move, on a log scale like the heuristic's, with a row for each infinity.

    `values` may stop short of move `last`, while the rest are being worked out.
    """

    def __init__(
        self, values: Sequence[float], last: int, turning_points: Collection[int],
        size: tuple[int, int] = USUAL_SIZE,
    ) -> None:  # fmt: skip
        self._chart = draw_chart(
            lambda axes: _plot(axes, values, last, turning_points, size[1]),
            f"X's value after each of {last} moves", *size,
        )  # fmt: skip
        super().__init__(self._chart._canvas)

    @property
    def svg(self) -> str:
        return self._chart.svg

    def _file(self, kind: str) -> str | bytes:
        return self._chart._file(kind)

    def svg_at(self, move: int) -> str:
        """The chart with a line at this move. Drawing it afresh would make stepping slow."""
        x, top, bottom = self._chart.upright(move)
        line = (
            f'<path data-move="{move}" stroke="{theme.ACCENT}" stroke-dasharray="3 2" '
            f'd="M{x:.1f} {top:.1f}V{bottom:.1f}"/>'
        )
        return self.svg.replace("</svg>", f"{line}</svg>")

    def beside(self, board: Canvas, move: int) -> str:
        """One SVG, with a board on the left and the chart on the right."""
        chart = self._canvas
        width, height = board.width + 20 + chart.width, max(board.height, chart.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}">{board.svg()}<g transform="translate('
            f'{board.width + 20} {(height - chart.height) / 2})">{self.svg_at(move)}</g></svg>'
        )


def _plot(
    axes: Any, values: Sequence[float], last: int, turning_points: Collection[int], height: int
) -> None:
    largest = max([100, *(abs(value) for value in values if abs(value) != math.inf)])
    powers = math.ceil(math.log10(largest))
    most_steps = min(max((height - 110) // 35, 1), 4)  # labels from zero up, with room for each
    top = powers + max(0.9, powers / most_steps)
    heights = [_height(value, top) for value in values]
    _frame(axes, last, powers, top, most_steps)
    moves = range(len(values))
    outline = _outline(heights)
    for side, tint in ((max, theme.X_TINT), (min, theme.O_TINT)):
        axes.fill([x for x, _ in outline], [side(y, 0) for _, y in outline], color=tint, lw=0)
    axes.plot(
        moves, heights, color=theme.INK, lw=1.4, marker="o" if last <= 60 else "", ms=3.5, mew=0
    )
    labelled = -math.inf
    for move in turning_points:
        axes.plot([move], [heights[move]], marker="D", ms=7, color=theme.ACCENT, mew=0)
        if move - labelled > last * len(str(move)) / 40:  # closer numbers would overlap
            labelled, above = move, heights[move] >= heights[move - 1]
            write(
                axes, str(move), move, heights[move], 10 if above else -11, weight="bold",
                color=theme.ACCENT, bbox={"fc": theme.PAPER, "ec": "none", "pad": 0.5},
            )  # fmt: skip


def _outline(heights: Sequence[float]) -> list[tuple[float, float]]:
    """From zero, along the curve with each place where it crosses zero, and back to zero.

    >>> _outline([1, -3])
    [(0, 0), (0, 1), (0.25, 0), (1, -3), (1, 0)]
    """
    points: list[tuple[float, float]] = [(0, 0)]
    for move, height in enumerate(heights):
        if (before := points[-1][1]) * height < 0:
            points.append((move - height / (height - before), 0))
        points.append((move, height))
    return [*points, (points[-1][0], 0)]


def _height(value: float, top: float) -> float:
    size = top if abs(value) == math.inf else math.log10(1 + abs(value))
    return size if value >= 0 else -size


def _frame(axes: Any, last: int, powers: int, top: float, most_steps: int) -> None:
    stride = math.ceil(powers / most_steps)
    steps = [10**power for power in range(powers, stride - 1, -stride)]
    ticks = [-math.inf, *(-step for step in steps), 0, *reversed(steps), math.inf]
    axes.set_yticks([_height(tick, top) for tick in ticks], [value_text(tick) for tick in ticks])
    every = next(n * 10**k for k in count() for n in (1, 2, 5) if last <= 9 * n * 10**k)
    moves, across = range(0, last + 1, every), (-0.03 * max(last, 1), 1.03 * max(last, 1))
    axes.set_xticks(moves, list(map(str, moves)))
    axes.plot(across, [0, 0], color=theme.MUTED, lw=0.8)
    axes.set(xlim=across, ylim=(-top * 1.3, top * 1.3), xlabel="Moves played", ylabel="Value for X")
    for side, text, colour in (
        (1, "Good for X", theme.X_COLOUR),
        (-1, "Good for O", theme.O_COLOUR),
    ):
        write(axes, text, 0, side * top * 1.15, ha="left", color=colour, weight="bold")
