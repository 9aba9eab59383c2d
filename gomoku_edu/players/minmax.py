"""An AI that looks ahead with minimax."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

from gomoku_edu.players.controller import Controller, check_unfinished
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.job import Job, RankedJob, check_depth
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.textbook import run_alphabeta, run_minimax

TEXTBOOK_SEARCHES = {"alphabeta": run_alphabeta, "minimax": run_minimax}


class MinMaxAI(Controller):
    """Looks `depth` plies ahead. Subclass it, and write `moves` and `estimate`.

    It chooses the soonest win or the latest loss; among equally late losses, the move with
    the best estimate just after it; and otherwise the first best move. Every `algorithm`
    gives the same value and move, and the default is the quickest.

    >>> from gomoku_edu import Board
    >>> class Plain(MinMaxAI):
    ...     def moves(self, board):
    ...         return board.legal_moves()
    ...     def estimate(self, board):
    ...         return 0
    >>> board = Board.from_diagram("XX. \\n OO. \\n ...", win_length=3)
    >>> print(Plain(Player.X, depth=2).search(board))
    Best move c3, value +∞ for X: X wins in 1 ply (alphabeta, depth 2, 10 nodes)
    """

    _algorithms: tuple[str, ...] = tuple(TEXTBOOK_SEARCHES)  # the quickest first
    _job: Job | None = None  # the search that is running

    def __init__(self, me: Player, depth: int, *, algorithm: str | None = None) -> None:
        super().__init__(me)
        self.depth = check_depth(depth, least=1)
        self.algorithm = self._algorithms[0] if algorithm is None else algorithm
        self._check_algorithm()

    @abstractmethod
    def moves(self, board: Any) -> Iterable[Any]:
        """The only moves to consider, for whoever is to move."""

    @abstractmethod
    def estimate(self, board: Any) -> float:
        """How good an unfinished board looks for `self.me`, whoever is to move."""

    def search(self, board: Any, hooks: SearchHooks | None = None) -> SearchResult:
        """The value of the board for `me`, and the best move for whoever is to move."""
        self._check_algorithm()
        self._job = self._new_job(board, hooks)
        try:
            return TEXTBOOK_SEARCHES[self.algorithm](self._job)
        finally:
            self._job = None

    def next_move(self, game: Game) -> Any:
        check_unfinished(game)
        return self.search(game.board).move

    def _new_job(self, board: Any, hooks: SearchHooks | None) -> RankedJob:
        depth = check_depth(self.depth, least=1)
        return RankedJob(board, depth, self.me, self.moves, lambda b, _: self.estimate(b), hooks)

    def _check_algorithm(self) -> None:
        if self.algorithm not in self._algorithms:
            choices = " or ".join(map(repr, self._algorithms))
            raise ValueError(
                f"{type(self).__name__} has no algorithm {self.algorithm!r}. Choose {choices}."
            )

    def _progress(self) -> str:
        job = self._job
        return f"{job.nodes:,} positions" if job else ""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.me!r}, depth={self.depth})"
