"""The AI of the course: minimax over adjacent moves, with the line heuristic."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import MethodType
from typing import Any

from gomoku_edu.engine.deepening import Deepening
from gomoku_edu.engine.traceable import TunedJob
from gomoku_edu.heuristics import (
    adjacent_moves,
    check_weights,
    line_estimate,
    line_score,
    weights_for,
)
from gomoku_edu.players.minmax import TEXTBOOK_SEARCHES, MinMaxAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location, Move
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.job import check_depth
from gomoku_edu.search.result import SearchResult


class SmartAI(MinMaxAI):
    """Considers the cells that touch a stone, and counts marks in winnable lines.

    `weights[n]` scores a winnable line with n marks. Override `reasonable_move`, `moves`,
    `score` or `estimate`, and the search uses what you wrote.

    >>> board = Board.from_moves("e5")
    >>> result = SmartAI(Player.O, depth=2).search(board)
    >>> result.value, board.move_name(result.move)
    (-52, 'e6')

    `algorithm` is "fast" (the default), "alphabeta" or "minimax". `ordering=True` and
    `table=True` add move ordering and a transposition table to "alphabeta". None of this
    changes the value or the move, and a result always names the search that really ran.

    >>> print(SmartAI(Player.O, 3, algorithm="alphabeta").search(board))
    Best move d6, value 11 for O (alphabeta, depth 3, 497 nodes)
    >>> print(SmartAI(Player.O, 3, algorithm="alphabeta", ordering=True).search(board))
    Best move d6, value 11 for O (alphabeta + ordering, depth 3, ... nodes)
    """

    weights: Sequence[int] | None = None
    _algorithms = ("fast", *TEXTBOOK_SEARCHES)
    _running: Deepening | TunedJob | None = None  # only for `_progress`

    def __init__(
        self,
        me: Player,
        depth: int = 4,
        *,
        weights: Sequence[int] | None = None,
        algorithm: str | None = None,
        ordering: bool | None = None,
        table: bool | None = None,
    ) -> None:
        self.ordering, self.table = ordering, table
        super().__init__(me, depth, algorithm=algorithm)
        if weights is not None:
            self.weights = check_weights(weights)

    def reasonable_move(self, board: Board, location: Move) -> bool:
        """Is the cell empty, and one of its 8 neighbours not?"""
        row, col = board.locate(location)
        around = (
            Location(r, c)
            for r in range(max(row - 1, 0), min(row + 2, board.rows))
            for c in range(max(col - 1, 0), min(col + 2, board.cols))
        )
        return board[location] is None and any(board[cell] is not None for cell in around)

    def moves(self, board: Board) -> list[Location]:
        """The reasonable moves in reading order; on an empty board, the centre."""
        if not self._overrides("reasonable_move"):
            return adjacent_moves(board)  # the same list, found more quickly
        if not board.stones:
            return [Location(board.rows // 2, board.cols // 2)]
        return [cell for cell in board.legal_moves() if self.reasonable_move(board, cell)]

    def score(self, board: Board, player: Player, line: Line | None = None) -> int:
        """What one line is worth to `player`, or the sum over all lines."""
        if line is None and self._overrides("score") and _takes(self.score, 3):
            return self._sum_of_lines(board, player)
        return line_score(board, player, line, weights=self.weights)

    def estimate(self, board: Board) -> float:
        """My score minus the opponent's."""
        if not self._overrides("score"):
            return line_estimate(board, self.me, weights=self.weights)  # the same, more quickly
        total = self.score if _takes(self.score, 2) else self._sum_of_lines
        me = as_player(self.me)
        return total(board, me) - total(board, me.opponent)

    def search(self, board: Board, hooks: SearchHooks | None = None) -> SearchResult:
        """The value of the board for `me`, and the best move for whoever is to move."""
        depth = check_depth(self.depth, least=1)
        engine = self._engine_for(board) if hooks is None else None
        return self._search(board, depth, hooks, engine)

    def deepen(self, board: Board) -> Iterator[SearchResult]:
        """The results at depth 1, 2, ... up to `depth`. Stop whenever you have seen enough.

        >>> [result.value for result in SmartAI(Player.O).deepen(Board.from_moves("e5"))]
        [-3, -52, 11, -101]
        """
        deepest, engine = check_depth(self.depth, least=1), self._engine_for(board)
        for depth in range(1, deepest + 1):
            yield self._search(board, depth, None, engine)

    def _search(
        self, board: Board, depth: int, hooks: SearchHooks | None, engine: Deepening | None
    ) -> SearchResult:
        try:
            if engine is not None:
                self._running = engine
                return engine.result(depth, as_player(self.me))
            ordering, table = self._techniques()
            job = TunedJob(board, depth, self.me, self.moves, lambda b, _: self.estimate(b), hooks)
            self._running = job
            if not (ordering or table):
                return TEXTBOOK_SEARCHES.get(self.algorithm, TEXTBOOK_SEARCHES["alphabeta"])(job)
            if ordering and isinstance(board, Board):
                # An estimate of your own may read `weights` in its own way.
                own = self._overrides("score") or self._overrides("estimate")
                job.use_ordering(weights_for(board, None if own else self.weights))
            if table:
                job.use_table(by_last_move=not self._is_standard(board))
            return job.search()
        finally:
            self._running = None

    def _engine_for(self, board: Board) -> Deepening | None:
        """The fast engine has the rules, moves and estimate built in, so it may not apply."""
        wanted = self._techniques() == (True, True) and self.algorithm == "fast"
        if wanted and self._is_standard(board) and not board.is_over:
            return Deepening(board, weights_for(board, self.weights))
        return None

    def _techniques(self) -> tuple[bool, bool]:
        """Is ordering on, and is the table? Left at None, they are on only for "fast"."""
        self._check_algorithm()
        default = self.algorithm == "fast"
        return (
            default if self.ordering is None else self.ordering,
            default if self.table is None else self.table,
        )

    def _check_algorithm(self) -> None:
        super()._check_algorithm()
        for name, switch in (("ordering", self.ordering), ("table", self.table)):
            if switch not in (None, True, False):
                raise ValueError(f"{name} must be True or False, not {switch!r:.60}.")
            if switch and self.algorithm == "minimax":
                raise ValueError(
                    f"{name}=True is an addition to alpha-beta, not to plain minimax. "
                    'Use it with algorithm="alphabeta".'
                )

    def _is_standard(self, board: Board) -> bool:
        return type(board) is Board and not any(map(self._overrides, _OWN_METHODS))

    def _overrides(self, name: str) -> bool:
        """Has a subclass, or an assignment, replaced this method?"""
        method = getattr(self, name)
        return not (
            type(method) is MethodType
            and method.__func__ is _OWN_METHODS[name]
            and method.__self__ is self
        )

    def _sum_of_lines(self, board: Board, player: Player) -> int:
        return sum(self.score(board, player, line) for line in board.lines)

    def _progress(self) -> str:
        running = self._running
        return f"depth {running.depth}, {running.nodes:,} positions" if running else ""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_running"}


_OWN_METHODS = {
    name: vars(SmartAI)[name] for name in ("reasonable_move", "moves", "score", "estimate")
}


def _takes(function: Callable[..., Any], count: int) -> bool:
    """Can it be called with this many arguments? A `score` may need its line, or have none."""
    if isinstance(function, MethodType):
        function, count = function.__func__, count + 1
    return (_binds if inspect.isfunction(function) else _binds.__wrapped__)(function, count)


@lru_cache(maxsize=64)
def _binds(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True
