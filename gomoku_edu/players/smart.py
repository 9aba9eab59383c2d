"""The AI of the course: minimax over adjacent moves, with the line heuristic."""

from collections.abc import Iterator, Sequence

from gomoku_edu.engine.choice import check_switches, quickest_search
from gomoku_edu.engine.overrides import has_own_line_score, whole_board_score
from gomoku_edu.heuristics import centre, line_score, touches_a_stone
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location, Move
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import allowed_moves, legal_cells
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.result import SearchResult
from gomoku_edu.weights import check_weights, difference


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

    weights: Sequence[float] | None = None
    _algorithms = ("fast", "alphabeta", "minimax")

    def __init__(
        self,
        me: Player,
        depth: int = 4,
        *,
        weights: Sequence[float] | None = None,
        algorithm: str | None = None,
        ordering: bool | None = None,
        table: bool | None = None,
    ) -> None:
        super().__init__(me, depth, algorithm=algorithm)
        self.ordering, self.table = ordering, table
        check_switches(self)
        if weights is not None:
            self.weights = check_weights(weights)

    def reasonable_move(self, board: Board, location: Move) -> bool:
        """Does the cell touch a stone, and is it empty itself?"""
        return touches_a_stone(board, location) and board[location] is None

    def moves(self, board: Board) -> list[Location]:
        """The reasonable moves in reading order; on an empty board, the centre."""
        if not board.stones:
            cells = [centre(board)]
        else:
            cells = [cell for cell in legal_cells(board) if self.reasonable_move(board, cell)]
        return allowed_moves(board, cells)  # all of them, unless the board has rules of its own

    def score(self, board: Board, player: Player, line: Line | None = None) -> float:
        """What one line is worth to `player`, or the sum over all lines."""
        if line is None and has_own_line_score(self):  # a subclass scores lines in its own way
            return sum(self.score(board, player, line) for line in board.lines)
        return line_score(board, player, line, weights=self.weights)

    def estimate(self, board: Board) -> float:
        """My score minus the opponent's."""
        score = whole_board_score(self)  # self.score, even if a subclass's insists on a line
        return difference(score(board, self.me), score(board, self.me.opponent))

    _as_written = (reasonable_move, moves, score, estimate)  # for the engine to spot overrides

    def search(self, board: Board, hooks: SearchHooks | None = None) -> SearchResult:
        """The value of the board for `me`, and the best move for whoever is to move."""
        return quickest_search(self, board, hooks)(self.depth)

    def deepen(self, board: Board) -> Iterator[SearchResult]:
        """The results at depth 1, 2, ... up to `depth`. Stop whenever you have seen enough.

        >>> [result.value for result in SmartAI(Player.O).deepen(Board.from_moves("e5"))]
        [-3, -52, 11, -101]
        """
        search = quickest_search(self, board)
        for depth in range(1, self.depth + 1):
            yield search(depth)
