"""The AI of the course: minimax over adjacent moves, with the line heuristic."""

from collections.abc import Sequence

from gomoku_edu.heuristics import adjacent_moves, check_weights, line_score
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location, Move
from gomoku_edu.rules.player import Player


class SmartAI(MinMaxAI):
    """Considers the cells that touch a stone, and counts marks in winnable lines.

    `weights[n]` scores a winnable line with n marks. Override any of the four methods
    below, and the search uses what you wrote.

    >>> board = Board.from_moves("e5")
    >>> result = SmartAI(Player.O, depth=2).search(board)
    >>> result.value, board.move_name(result.move)
    (-52, 'e6')
    """

    def __init__(
        self,
        me: Player,
        depth: int = 4,
        *,
        weights: Sequence[int] | None = None,
        algorithm: str | None = None,
    ) -> None:
        super().__init__(me, depth, algorithm=algorithm)
        self.weights = None if weights is None else check_weights(weights)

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
        if line is None and self._overrides("score"):
            return sum(self.score(board, player, each) for each in board.lines)
        return line_score(board, player, line, weights=self.weights)

    def estimate(self, board: Board) -> float:
        """My score minus the opponent's."""
        return self.score(board, self.me) - self.score(board, self.me.opponent)

    def _overrides(self, method: str) -> bool:
        """Has a subclass, or an assignment, replaced this method?"""
        return getattr(getattr(self, method), "__func__", None) is not _OWN_METHODS[method]


_OWN_METHODS = dict(vars(SmartAI))
