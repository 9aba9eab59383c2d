"""Two rules of thumb for five-in-a-row: which moves to try, and how good a board looks."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.diagram import EMPTY
from gomoku_edu.rules.grid import Grid
from gomoku_edu.rules.location import Location, Move
from gomoku_edu.rules.player import Player, as_player

Weights = tuple[int, ...]
_X, _O = Player.X, Player.O  # looking up an Enum's member is slow, and every estimate needs one
_STONES_TO_ONES = bytes.maketrans(f"XO{EMPTY}".encode(), bytes([1, 1, 0]))


def adjacent_moves(board: Board, radius: int = 1) -> list[Location]:
    """The empty cells that touch a stone, in reading order; on an empty board, the centre.

    With `radius=2`, the cells up to two steps from a stone.

    >>> len(adjacent_moves(Board.from_moves("e5")))
    8
    >>> adjacent_moves(Board())
    [Location(row=4, col=4)]
    """
    _check_board(board, "adjacent_moves")
    if type(radius) is not int or radius < 1:
        raise ValueError(f"radius must be a whole number, 1 or more, not {radius!r}.")
    grid, cells = board._grid, board._cells
    # A byte for each cell, all in one integer: a shift moves every stone a step at once.
    near = stones = int.from_bytes(cells.encode().translate(_STONES_TO_ONES), "little")
    if not stones:
        return [Location(board.rows // 2, board.cols // 2)]
    (everywhere, not_left, not_right), row = _regions(grid), 8 * grid.cols
    for _ in range(min(radius, max(grid.rows, grid.cols))):
        near |= (near & not_left) >> 8 | (near & not_right) << 8  # left and right
        near |= near >> row | (near << row) & everywhere  # up and down
    return list(compress(grid.locations, (near - stones).to_bytes(len(cells), "little")))


def line_score(
    board: Board,
    player: Player,
    line: Iterable[Move] | None = None,
    *,
    weights: Sequence[int] | None = None,
) -> int:
    """What one line is worth to `player`, or the sum over all lines.

    A line is *winnable* while the opponent has no mark in it. A winnable line scores 0, 1,
    10, 100, ... (or `weights[n]`) for n = 0, 1, 2, 3, ... of the player's marks.

    >>> line_score(Board.from_moves("e5"), Player.X)  # the centre lies in 20 lines
    20
    """
    _check_board(board, "line_score")
    player, table = as_player(player), weights_for(board, weights)
    if line is None:
        # The same sum, but a whole row, column or diagonal at a time, which is far quicker.
        score_strip = _strip_scorer(player.name, player.opponent.name, table)
        return sum(map(score_strip, map(board._cells.__getitem__, board._grid.strips)))
    marks = [board[cell] for cell in line]
    return 0 if player.opponent in marks else table[marks.count(player)]


def line_estimate(board: Board, player: Player, *, weights: Sequence[int] | None = None) -> int:
    """How good the board looks for `player`: their score minus the opponent's.

    >>> line_estimate(Board.from_moves("e5 d4"), Player.X)
    5
    """
    if type(board) is not Board:
        _check_board(board, "line_estimate")
    table = None if weights is None else weights_for(board, weights)
    for_x = _estimator(board._grid, table)(board)
    if player is not _X and player is not _O:
        player = as_player(player)
    return for_x if player is _X else -for_x


def check_weights(weights: Iterable[int]) -> Weights:
    """The weights as a tuple of whole numbers."""
    try:
        if isinstance(weights, dict | set):
            raise TypeError
        return tuple(map(operator.index, weights))
    except TypeError:
        raise ValueError(
            f"weights must be a list of whole numbers, like [0, 1, 10, 100, 1000, 10000], "
            f"not {weights!r:.80}. weights[n] scores a winnable line with n marks."
        ) from None


def weights_for(board: Board, weights: Sequence[int] | None = None) -> Weights:
    """One weight for each number of marks that a line of this board can hold.

    >>> weights_for(Board())
    (0, 1, 10, 100, 1000, 10000)
    """
    if weights is None:
        return _powers_of_ten(board.win_length)
    table, needed = check_weights(weights), board.win_length + 1
    if len(table) < needed:
        raise ValueError(
            f"There are {len(table)} weights, but a line here holds 0 to {board.win_length} "
            f"marks. Give {needed} weights, one for each number of marks."
        )
    return table[:needed]


@lru_cache
def _powers_of_ten(win_length: int) -> Weights:
    return (0, *(10**power for power in range(win_length)))


@lru_cache(maxsize=16)
def _strip_scorer(mine: str, theirs: str, weights: Weights) -> Callable[[str], int]:
    length = len(weights) - 1

    @lru_cache(maxsize=50_000)  # a move changes only four strips; the rest are remembered
    def score_strip(strip: str) -> int:
        lines = (strip[start : start + length] for start in range(len(strip) - length + 1))
        return sum(weights[line.count(mine)] for line in lines if theirs not in line)

    return score_strip


@lru_cache(maxsize=64)
def _regions(grid: Grid) -> tuple[int, ...]:
    """The whole board, all but its left column, and all but its right, with a byte a cell."""
    return tuple(
        int.from_bytes(bytes(cell.col != left_out for cell in grid.locations), "little")
        for left_out in (None, 0, grid.cols - 1)
    )


@lru_cache(maxsize=8)
def _estimator(grid: Grid, weights: Weights | None) -> Callable[[Board], int]:
    """A function from a board to X's score minus O's."""
    table = weights or _powers_of_ten(grid.win_length)
    for_x, for_o = _strip_scorer("X", "O", table), _strip_scorer("O", "X", table)
    worth = lru_cache(maxsize=50_000)(lambda strip: for_x(strip) - for_o(strip))
    # The empty slice is there because a getter of only one slice gives no tuple.
    strips_of = operator.itemgetter(slice(0), *grid.strips)

    @lru_cache(maxsize=1000)
    def whole_board(cells: str) -> int:
        return sum(map(worth, strips_of(cells)))

    @cache
    def added_at(place: int) -> Callable[[str], int]:
        """A function from a stretch of cells to what the stone at `place` adds to its worth."""
        return lru_cache(maxsize=10_000)(
            lambda cells: worth(cells) - worth(cells[:place] + EMPTY + cells[place + 1 :])
        )

    around = {
        cell: [(stretch, added_at(place)) for stretch, place in grid.stretches[number]]
        for cell, number in grid.index.items()
    }

    latest: tuple[Board | None, int] = None, 0  # a parent, and its estimate

    def estimate(board: Board, look_back: int = 2) -> int:
        nonlocal latest
        parent, last_move, cells = board._parent, board._last_move, board._cells
        if parent is None or last_move is None or not look_back:
            return whole_board(cells)
        # A search estimates many boards with the same parent, and many parents with the same
        # parent. So add up that board once, and correct only the stretches around each move.
        known, total = latest
        if parent is not known:
            total = estimate(parent, look_back - 1)
            latest = parent, total
        for stretch, added in around[last_move]:
            total += added(cells[stretch])
        return total

    return estimate


def _check_board(board: object, function: str) -> None:
    if not isinstance(board, Board):
        raise TypeError(f"{function} takes a Board as its first argument, not {board!r:.60}.")
