"""Where a bot stands on the ladder, in no stronger words than a few games allow."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from gomoku_edu.course.tournament.games import BoardGame, TournamentGame
from gomoku_edu.course.tournament.result import TABLE_CSS
from gomoku_edu.drawing.theme import THEME_CSS
from gomoku_edu.records.review import Review

if TYPE_CHECKING:
    from gomoku_edu.widgets.replay.panel import Replay

OPENINGS = 2  # against each rung, and each with both colours


class Rung(NamedTuple):
    """How the bot did against one of the library's players. The `losses` include its forfeits."""

    name: str
    wins: int
    draws: int
    losses: int

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses


class LadderResult:
    """The `rungs`, weakest first, and the `games`. It shows itself."""

    def __init__(self, name: str, rungs: list[str], games: Sequence[TournamentGame]) -> None:
        self._name = name
        # A rung that forfeits, as on too short a clock, says nothing about the bot.
        self.games = tuple(g for g in games if name in g._faults or not g._faults)
        self._spoilt = len(games) - len(self.games)
        self.rungs = tuple(map(self._rung, rungs))

    def _rung(self, name: str) -> Rung:
        points = [game._points(self._name) for game in self.games if name in game.names]
        return Rung(name, points.count(1), points.count(0.5), points.count(0))

    @cached_property
    def lost_game(self) -> BoardGame | None:
        """The loss with most to teach: one where a better move was found, to the lowest rung."""
        order = [rung.name for rung in self.rungs]

        def dullness(game: BoardGame) -> tuple[bool, bool, int]:
            chance = Review(game).last_chance
            has_lesson = chance is not None and chance.better is not None
            return bool(game._faults), not has_lesson, order.index(self._opponent(game))

        lost = [g for g in self.games if isinstance(g, BoardGame) and not g._points(self._name)]
        return min(lost, key=dullness, default=None)

    def replay(self) -> "Replay | None":
        """Step through `lost_game`. It opens at the move that lost it, if one is found."""
        if (game := self.lost_game) is None:
            print("There is no lost game to show.")
            return None
        from gomoku_edu.widgets.replay.panel import replay  # the ladder itself needs no Jupyter

        panel, chance = replay(game), Review(game).last_chance
        panel.go_to(chance.number if chance else -1)
        return panel

    def _opponent(self, game: TournamentGame) -> str:
        return game.names[game.names[0] == self._name]

    @property
    def _faults(self) -> list[str]:
        return [game._faults[self._name] for game in self.games if game._faults]

    @property
    def _is_ranked(self) -> bool:
        return len(self._faults) < len(self.games)

    def _verdict(self) -> str:
        name, faults = self._name, self._faults
        if not self.rungs:
            return "Games are not played in grading."
        if not self.games:
            return f"{name} has no place on the ladder, as no pair of games was finished."
        if not self._is_ranked:
            advice = "Write that part" if "NotImplementedError" in faults[0] else "Mend that"
            return f"{name} cannot climb yet: it {faults[0].rstrip('.')}. {advice}, and try again."
        passed = list(takewhile(lambda rung: rung.wins > rung.losses, self.rungs))
        if len(passed) == len(self.rungs):
            return f"In these games, {name} outscored every rung, even {passed[-1].name}."
        above = self.rungs[len(passed)]
        if not above.played:
            then = f"has not played {above.name}"
        elif above.wins == above.losses:
            then = f"was level with {above.name}"
        else:
            then = f"was outscored by {above.name}"
        upto = "every rung up to " * (len(passed) > 1)
        below = f"outscored {upto}{passed[-1].name}, and " if passed else ""
        return f"In these games, {name} {below}{then}."

    def _remarks(self) -> list[str]:
        remarks, faults = [], self._faults
        if self._is_ranked:
            remarks.append("So few games are a rough guide: another seed may give another place.")
        if self._is_ranked and faults:
            remarks.append(
                f"It forfeited {len(faults)} of its {len(self.games)} games. "
                f"The first time, it {faults[0].rstrip('.')}."
            )
        if self._spoilt:
            remarks.append(f"Games that a rung forfeited are left out: {self._spoilt}.")
        is_short = len(self.games) + self._spoilt < 2 * OPENINGS * len(self.rungs)
        if is_short and (self._is_ranked or not faults):
            remarks.append("The time ran out before the last games. total_seconds=300 gives more.")
        if self._is_ranked and (game := self.lost_game):
            side, chance = "XO"[game.names.index(self._name)], Review(game).last_chance
            why = f" {chance}" if chance else ""
            remarks.append(
                f"As {side}, it lost a game to {self._opponent(game)}.{why} "
                "This result's .replay() opens that game."
            )
        return remarks

    def _table(self) -> list[list[str]]:
        """The top rung first."""
        rows = [
            [rung.name, *(str(count) if rung.played else "-" for count in rung[1:])]
            for rung in reversed(self.rungs)
        ]
        return [["Against", "Won", "Drawn", "Lost"], *rows] if self._is_ranked else []

    def __str__(self) -> str:
        rows = [f"{name:20}{won:>4}{drawn:>7}{lost:>6}" for name, won, drawn, lost in self._table()]
        return "\n".join([self._verdict(), *rows, *self._remarks()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        rows = []
        for (name, *counts), rung in zip(self._table(), [None, *self.rungs[::-1]], strict=False):
            tag, lead = ("td", rung.wins - rung.losses) if rung else ("th", 0)
            kind = "ge-ahead" if lead > 0 else "ge-behind" if lead < 0 else ""
            cells = "".join(f'<{tag} class="{kind}">{count}</{tag}>' for count in counts)
            rows.append(f'<tr><{tag} class="ge-name {kind}">{escape(name)}</{tag}>{cells}</tr>')
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks())
        return (
            '<div class="ge ge-tournament tex2jax_ignore mathjax_ignore">'
            f"<style>{THEME_CSS}{TABLE_CSS}</style><p><b>{escape(self._verdict())}</b></p>"
            f"<table>{''.join(rows)}</table>{remarks}</div>"
        )
