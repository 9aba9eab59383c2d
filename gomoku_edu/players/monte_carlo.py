"""An AI that plays many random games, and takes the move that does best in them."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

from gomoku_edu.engine.monte_carlo import quickest_mcts
from gomoku_edu.players.controller import Controller, check_unfinished
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.search.arguments import Moves, Playout, check_callbacks, check_sampling
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.monte_carlo import EXPLORATION
from gomoku_edu.search.result import MonteCarloResult


class MonteCarloAI(Controller):
    """Runs `mcts` for each move, in any game. Its options are those of `mcts`.

    Pass `moves` or `playout`, or override them, and the search uses what you wrote. With a
    `seed`, one position always gets the same answer.

    >>> from gomoku_edu import Board
    >>> board = Board.from_moves("a1 e5 a2 e6 a3 e7 a4")
    >>> board.move_name(MonteCarloAI(Player.O, 20_000, seed=1).search(board).move)
    'a5'
    """

    _latest_seed: int | str | None = None  # with it, "Why this move?" makes that search again

    def __init__(
        self,
        me: Player,
        iterations: int = 2000,
        *,
        moves: Moves | None = None,
        exploration: float = EXPLORATION,
        playout: Playout | None = None,
        seed: int | str | None = None,
    ) -> None:
        super().__init__(me)
        check_sampling(iterations, exploration, seed)
        check_callbacks(None, moves=moves, playout=playout)
        self.iterations, self.exploration, self.seed = iterations, exploration, seed
        if moves is not None:
            self.moves = moves  # type: ignore[method-assign, assignment]
        if playout is not None:
            self.playout = playout  # type: ignore[method-assign]

    def moves(self, board: Any) -> Iterable[Any]:
        """The only moves that the tree tries."""
        return list(board.legal_moves())

    def playout(self, board: Any, dice: Random) -> Any:
        """The next move of a playout."""
        return dice.choice(list(board.legal_moves()))

    _as_written = (moves, playout)  # for the engine to spot overrides

    def search(self, board: Any, hooks: SearchHooks | None = None) -> MonteCarloResult:
        """The mover's most visited move, and its win rate for `me`."""
        self._latest_seed = Random().getrandbits(64) if self.seed is None else self.seed
        result = quickest_mcts(self, board, self._latest_seed, hooks)
        value = result.value if result.me is self.me else 1 - result.value
        return replace(result, value=value, me=self.me)

    def next_move(self, game: Game) -> Any:
        check_unfinished(game)
        return self.search(game.board).move

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.me!r}, iterations={self.iterations})"
