"""The ratings of a tournament's bots."""

from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.charts.chart import draw_chart
from gomoku_edu.drawing.picture import Picture

LONGEST_NAME = 28


def draw_ratings(bots: list[tuple[str, int, int]]) -> Picture:
    """A dot and an error bar for each (name, rating, margin), the first at the top."""
    low = min(rating - margin for _, rating, margin in bots)
    high = max(rating + margin for _, rating, margin in bots)
    spare = max(0.05 * (high - low), 5)

    def plot(axes: Any) -> None:
        for y, (_, rating, margin) in enumerate(bots):
            axes.plot([rating - margin, rating + margin], [y, y], color=theme.X_COLOUR, marker="|")
            axes.plot([rating], [y], color=theme.X_COLOUR, marker="o")
        axes.set_yticks(range(len(bots)), [shorten(name, LONGEST_NAME) for name, _, _ in bots])
        axes.set(xlim=(low - spare, high + spare), ylim=(len(bots) - 0.5, -0.5))
        axes.set(xlabel="Elo rating, with its 95% margin")

    told = "Ratings: " + ", ".join(f"{name} {rating}" for name, rating, _ in bots)
    return draw_chart(plot, told, width=600, height=70 + 28 * len(bots))
