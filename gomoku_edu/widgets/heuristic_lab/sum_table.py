"""The heuristic lab's count × weight table, whose weights can be edited."""

from collections.abc import Mapping, Sequence

import ipywidgets

from gomoku_edu.labs.sums import Term, counts, total
from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import value_text
from gomoku_edu.widgets.common.panel import player_html
from gomoku_edu.widgets.heuristic_lab.text import several


class SumTable(ipywidgets.GridBox):  # type: ignore[misc]
    """A row for each number of marks. `boxes[n]` holds the weight of n marks."""

    def __init__(self, marks: range) -> None:
        super().__init__(layout={"max_width": "100%"})
        self.add_class("ge-sums")
        self.boxes = [
            # A FloatText would round a long whole number, and refuse "1,000" and "1/3".
            ipywidgets.Text(description=f"Weight of {several(n, 'mark')}", continuous_update=False)
            for n in marks
        ]
        self._products = {player: [ipywidgets.HTML() for _ in marks] for player in Player}
        self._scores = {player: ipywidgets.HTML() for player in Player}
        times = '<span class="ge-working"> × weight</span>'
        headings = ["Marks", "Weight", *(f"{player_html(p)}: lines{times}" for p in Player)]
        cells = [ipywidgets.HTML(heading) for heading in headings]
        for n, box in enumerate(self.boxes):
            cells += [ipywidgets.HTML(str(n)), box, *(self._products[p][n] for p in Player)]
        cells += [ipywidgets.HTML(), ipywidgets.HTML("<b>Score</b>"), *self._scores.values()]
        self.children = cells

    def show(
        self,
        terms: Mapping[Player, Sequence[Term]],
        weights: Sequence[float],
        adding: Player | None,
    ) -> None:
        """Add up these terms. The sum of the player `adding` is unfinished."""
        for box, weight in zip(self.boxes, weights, strict=True):
            box.value = str(weight)
        for player, own in terms.items():
            tally, latest = counts(own), counts(own[-1:] if player is adding else [])
            for n, cell in enumerate(self._products[player]):
                cell.value = _product(tally[n], weights[n], marked=n in latest)
            score = f'<span class="ge-{player.name.lower()}">{value_text(total(own))}</span>'
            self._scores[player].value = "so far " * (player is adding) + score


def _product(count: int, weight: float, marked: bool) -> str:
    points = f'<span class="ge-points">{value_text(count * weight)}</span>'
    text = f'{count}<span class="ge-working"> × {value_text(weight)} = {points}</span>'
    if marked:
        return f"<mark>{text}</mark>"
    return text if count else f'<span class="ge-note">{text}</span>'
