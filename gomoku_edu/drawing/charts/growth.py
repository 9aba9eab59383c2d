"""A chart of nodes against depth, for the pruning lab."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.charts.chart import draw_chart
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.labs.savings import Count, knuth_moore, power_of_ten

WITH_KEY, BARE = (520, 240), (330, 205)  # width and height
NEAR = 0.03  # of the height; curves this close would hide each other
Series = Mapping[str, Sequence[Count]]
_LOOKS = {
    "Minimax": (theme.INK, "s"),
    "only": (theme.O_COLOUR, "D"),
    "alpha-beta": (theme.X_COLOUR, "o"),
    "ordering": (theme.GOOD, "^"),
    "table": (theme.ACCENT, "v"),
}


def look_of(name: str) -> tuple[str, str]:
    """The colour and the marker of the search that has this name."""
    return next(look for word, look in _LOOKS.items() if word in name)


def growth_chart(series: Series, branching: int, key: bool = True) -> Picture:
    """Each search's counts from depth 1, beside the two textbook curves."""
    told = "; ".join(f"{name}: {counts[-1]}" for name, counts in series.items())
    depths = range(1, len(next(iter(series.values()))) + 1)
    return draw_chart(
        lambda axes: _plot(axes, series, branching, depths, key),
        f"Nodes against depth. At depth {depths[-1]}: {told}", *(WITH_KEY if key else BARE),
    )  # fmt: skip


def _plot(axes: Any, series: Series, branching: int, depths: range, key: bool) -> None:
    whole = [math.log10(branching**depth) for depth in depths]
    best = [math.log10(knuth_moore(branching, depth)) for depth in depths]
    heights = [[math.log10(count.nodes) for count in counts] for counts in series.values()]
    most = max(whole[-1], *map(max, heights))
    for number, (name, counts) in enumerate(series.items()):
        _curve(axes, name, counts, heights[number], heights[number + 1 :], near=NEAR * (most + 1))
    axes.fill([*depths, *depths[::-1]], best + whole[::-1], color=theme.PANEL, lw=0, zorder=0)
    guide: dict[str, Any] = {"color": theme.MUTED, "lw": 1, "zorder": 2.5}
    across = depths if len(depths) > 1 else (0.8, 1.2)
    times = len(across) // len(depths)
    axes.plot(across, whole * times, ls="--", **guide)
    axes.plot(across, best * times, ls="-.", **guide)
    _frame(axes, depths, math.ceil(most + 0.1))
    if key:
        _key(axes, series, branching)


def _key(axes: Any, series: Series, branching: int) -> None:
    for name in series:
        colour, marker = look_of(name)
        axes.plot([], [], color=colour, marker=marker, ms=5, label=name)
    axes.plot([], [], ls="--", color=theme.MUTED, lw=1, label=f"bᵈ, with b = {branching}")
    axes.plot([], [], ls="-.", color=theme.MUTED, lw=1, label="Knuth–Moore bound")
    if any(count.projected for counts in series.values() for count in counts):
        axes.plot([], [], marker="o", ls=":", color=theme.MUTED, mfc=theme.PAPER, label="projected")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1.03), frameon=False, fontsize=9)


def _curve(
    axes: Any, name: str, counts: Sequence[Count],
    heights: list[float], later: list[list[float]], near: float,
) -> None:  # fmt: skip
    """Searches often tie, so a curve becomes a tube wherever later ones run inside it."""
    colour, marker = look_of(name)
    covers = [
        {n for n, other in enumerate(later) if abs(other[place] - height) < near}
        for place, height in enumerate(heights)
    ]
    for place, count in enumerate(counts):
        if place:
            width = 1.4 + 4 * len(covers[place - 1] & covers[place])
            dashes = (0, (2 / width, 2.5 / width)) if count.projected else "-"
            ends = [place, place + 1], heights[place - 1 : place + 1]
            axes.plot(*ends, color=colour, lw=width, ls=dashes, solid_capstyle="butt")
            axes.plot(*ends, color=theme.PAPER, lw=max(width - 2.2, 0), solid_capstyle="butt")
        size, face = 5 + 4 * len(covers[place]), theme.PAPER if count.projected else colour
        shape = "o" if covers[place] else marker  # rings nest better than mixed shapes
        at = [place + 1], [heights[place]]
        axes.plot(*at, marker=shape, color=colour, mfc=face, ms=size, zorder=3)


def _frame(axes: Any, depths: range, top: int) -> None:
    """The heights are logarithms, so that the ticks can be plain numbers."""
    powers = range(0, top + 1, math.ceil(top / 6))
    axes.set_yticks(powers, [f"{10**n:,}" if n < 7 else power_of_ten(n) for n in powers])
    axes.set_xticks(depths, list(map(str, depths)))
    axes.set(xlim=(0.75, depths[-1] + 0.25), ylim=(-0.03 * top, top))
    axes.grid(False, axis="x")
    axes.set(xlabel="Depth d", ylabel="Nodes (log scale)")


class Overview(Picture):
    """A board and the chart side by side, above a table. Only SVG can hold them together."""

    _kinds = ("svg",)

    def __init__(self, board: Canvas, chart: Picture, table: Canvas, notes: Sequence[str]) -> None:
        self._chart, self._left = chart, board.width + 16
        top = max(board.height, chart._canvas.height) + 8
        width = max(self._left + chart._canvas.width, table.width + 8)
        width = max([width, *(6.7 * len(note) + 20 for note in notes)])
        height = top + table.height + 10
        canvas = Canvas(width, height + 22 * len(notes), " ".join([chart.description, *notes]))
        canvas.place(board, 0, 0)
        canvas.place(table, 4, top)
        for row, note in enumerate(notes):
            canvas.text(12, height + 8 + 22 * row, note, 14, text_anchor="start")
        super().__init__(canvas)

    @property
    def svg(self) -> str:
        rest = self._canvas.svg().removesuffix("</svg>")
        place = f'transform="translate({self._left} 0)" stroke-linecap="butt"'
        return f"{rest}<g {place}>{self._chart.svg}</g></svg>"
