"""A chart: on matplotlib's axes where that is installed, and on our plain ones where it is not."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.charts.plain_axes import PlainAxes, PlainChart
from gomoku_edu.drawing.picture import Picture, has_matplotlib
from gomoku_edu.search.values import value_text

if TYPE_CHECKING:
    from gomoku_edu.drawing.charts.axes import Chart


def draw_chart(
    plot: Callable[[Any], None], description: str, width: int = 560, height: int = 300
) -> "Chart | PlainChart":
    """`plot` is given the axes. It sets their limits, and makes only calls that PlainAxes has."""
    if not has_matplotlib():
        plot(plain := PlainAxes(width, height))
        return PlainChart(plain, description)
    from gomoku_edu.drawing.charts.axes import Chart, new_chart

    plot(axes := new_chart(width, height))
    return Chart(axes, description)


def write(axes: Any, text: str, x: float, y: float, rise: float = 0, **look: Any) -> None:
    """Text that is centred `rise` points above (x, y)."""
    look = {"ha": "center", "va": "center", "textcoords": "offset points", **look}
    axes.annotate(text, (x, y), (0, rise), **look)


def bar_chart(
    labels: Sequence[object],
    values: Sequence[float],
    x_label: str,
    y_label: str,
    *,
    errors: Sequence[float] | None = None,
) -> Picture:
    """A bar for each value, with the value written on it. An infinite value has no bar.

    errors: for each bar, how far its error bar reaches either way.

    >>> bar_chart([1, 2], [20, -52], "Depth", "Value")
    <Picture: Value by Depth. 1: 20, 2: −52>
    """
    reaches = [0.0] * len(values) if errors is None else list(errors)
    if len(reaches) != len(values) or not all(0 <= reach < 1e300 for reach in reaches):
        raise ValueError(f"errors needs a number, 0 or more, for each bar, not {errors!r:.60}.")
    rows = [
        [str(label), value_text(value) + f" ± {value_text(reach)}" * (errors is not None)]
        for label, value, reach in zip(labels, values, reaches, strict=True)
    ]
    heights = [float(value) if abs(value) < 1e300 else 0 for value in values]
    spans = [(y - reach, y + reach) for y, reach in zip(heights, reaches, strict=True)]
    low, high = min([0, *(span[0] for span in spans)]), max([0, *(span[1] for span in spans)])
    margin, across = 0.15 * (high - low) or 1, (-0.6, len(rows) - 0.4)

    def plot(axes: Any) -> None:
        for x, (height, value) in enumerate(zip(heights, values, strict=True)):
            colour = theme.X_COLOUR if value >= 0 else theme.O_COLOUR
            corners = [x - 0.33, x - 0.33, x + 0.33, x + 0.33], [0, height, height, 0]
            axes.fill(*corners, color=colour, lw=0)
            write(axes, rows[x][1], x, spans[x][height >= 0], 8 if height >= 0 else -8)
            if reaches[x]:
                axes.plot([x, x], spans[x], color=theme.INK, lw=1.5)
                for end in spans[x]:
                    axes.plot([x - 0.08, x + 0.08], [end, end], color=theme.INK, lw=1.5)
        axes.plot(across, [0, 0], color=theme.MUTED, lw=0.8)
        axes.set_xticks(range(len(rows)), [name for name, _ in rows])
        axes.grid(False, axis="x")
        axes.set(xlim=across, ylim=(low and low - margin, high + margin))
        axes.set(xlabel=x_label, ylabel=y_label)

    return draw_chart(plot, f"{y_label} by {x_label}. {', '.join(map(': '.join, rows))}")
