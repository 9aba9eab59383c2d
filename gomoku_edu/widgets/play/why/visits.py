"""What lies behind a MonteCarloAI's move: how often it tried each move, and how they ended."""

from copy import copy
from typing import Any

from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.rules.position import legal_move
from gomoku_edu.search.result import move_key
from gomoku_edu.tracing.limits import Limits
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.scores import wins_number
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play.why.reasons import Outlook, Reasons
from gomoku_edu.widgets.play.why.sentences import not_considered, sentence_case


class Visits(Reasons):
    """The search that chose the move is made again, from its seed. A value is a win rate."""

    def __init__(
        self,
        ai: MonteCarloAI,
        position: Any,
        played: Any,
        own: bool,
        rules: GridRules | None = None,
    ) -> None:
        self.ai = copy(ai)
        self.ai.seed = next(seed for seed in (ai._latest_seed, ai.seed, 0) if seed is not None)
        super().__init__(self.ai, position, played, own, rules)
        self._choice: Any = None
        self.scaled = False  # do its "wins" stand for scores?

    @property
    def has_tree(self) -> bool:
        return True

    def value_candidates(self) -> None:
        if self.outlooks:
            return
        result = self.ai.search(self.position)
        self.candidates = [legal_move(self.position, m) for m in self.ai.moves(self.position)]
        self._choice, self.scaled, tried = result.move, result.scaled, []
        for move in self.candidates:
            if visits := result.visits.get(key := move_key(self.position, move)):
                tried.append(Outlook(result.wins[key] / visits, (move,), visits))
        self.outlooks = tried

    def value(self, move: Any) -> None:
        """A search of one move alone would not compare with these."""

    def tree(self) -> Trace:
        if self._tree is None:
            limits = Limits(nodes=self.ai.iterations + 2, steps=1000 * self.ai.iterations)
            self._tree = trace(self.ai.search, self.position, limits=limits)
        return self._tree

    def verdict(self) -> str:
        name, most = type(self.ai).__name__, self.called(self._choice)
        games = f"played out {self.ai.iterations:,} games"
        if not self.own:
            return f"This is only {name}'s opinion. It {games}, and tried {most} most."
        if self._choice != self.played:
            return f"{name} {games} again, and this time it tried {most} most."
        return f"{name} {games}, and chose the move that it tried most: {most}."

    def answer(self, move: Any) -> str:
        outlook, name = self.find(move), self.called(move)
        if outlook is None and move in self.candidates:
            return (
                f"{sentence_case(name)} was never tried: there were too few playouts to reach it."
            )
        if outlook is None:
            ai = type(self.ai).__name__
            return not_considered(name, ai)
        wins, played = wins_number(outlook.value * outlook.visits), self.find(self.played)
        text = f"{outlook.visits:,} of the games began with {name}, and "
        if self.scaled:
            text += f"their average reward for {self.position.to_move} was {outlook.value:.0%}."
        else:
            text += f"{self.position.to_move} won {wins} of those."
        luckier = played and outlook.value > played.value and outlook.visits < played.visits
        return text + " That rate is higher, but it rests on fewer games." * bool(luckier)
