"""Two rules of thumb for five-in-a-row: which moves to try, and how good a board looks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from gomoku_edu.rules.board import Board, check_board, has_own
from gomoku_edu.rules.diagram import EMPTY
from gomoku_edu.rules.location import Location, Move
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.weights import (
    WholeWeights,
    check_weights,
    difference,
    scaled_back,
    weights_for,
    whole_weights,
)

MOST_STRIPS = 20_000  # whose scores are remembered, for one player and one set of weights


def centre(board: Board) -> Location:
    return Location(board.rows // 2, board.cols // 2)


def touches_a_stone(board: Board, location: Move) -> bool:
    """Is there a stone in one of the cell's 8 neighbours?"""
    cells = board._cells
    for neighbour in board._grid.neighbours[board._number(location)]:  # noqa: SIM110
        if cells[neighbour] != EMPTY:
            return True
    return False


def adjacent_moves(board: Board, radius: int = 1) -> list[Location]:
    """The empty cells that touch a stone, in reading order; on an empty board, the centre.

    With `radius=2`, the cells up to two steps from a stone.

    >>> len(adjacent_moves(Board.from_moves("e5")))
    8
    >>> adjacent_moves(Board())
    [Location(row=4, col=4)]
    """
    check_board(board, "adjacent_moves")
    stones, cells_around = board.stones, board._grid.cells_within(radius)
    if not stones:
        return [centre(board)]
    near = set().union(*[cells_around[stone] for stone in stones]).difference(stones)
    return [cell for cell in board.locations if cell in near]


def line_score(
    board: Board,
    player: Player,
    line: Iterable[Move] | None = None,
    *,
    weights: Sequence[float] | None = None,
) -> float:
    """What one line is worth to `player`, or the sum over all lines.

    A line is *winnable* while the opponent has no mark in it. A winnable line scores 0, 1,
    10, 100, ... (or `weights[n]`) for n = 0, 1, 2, 3, ... of the player's marks.

    >>> line_score(Board.from_moves("e5"), Player.X)  # the centre lies in 20 lines
    20
    """
    check_board(board, "The line heuristic")
    player, weights = as_player(player), weights_for(board, weights)
    whole, scale = whole_weights(weights)  # fractions are added as whole numbers, to be exact
    if line is not None:
        marks = [board[cell] for cell in line]
        return 0 if player.opponent in marks else scaled_back(whole[marks.count(player)], scale)
    if type(board) is not Board and has_own_lines(board):
        total = sum(line_score(board, player, line, weights=whole) for line in board.lines)
        return scaled_back(total, scale)
    # The same sum, a strip at a time: each line lies in one whole row, column or diagonal.
    strips: Iterable[str] = board._strips.values()
    if weights[0] != 0:  # then the strips with no stone score too
        strips = [board._cells[strip] for strip in board._grid.strips]
    return scaled_back(sum(map(strip_scores(player.mark, whole).__getitem__, strips)), scale)


def line_estimate(board: Board, player: Player, *, weights: Sequence[float] | None = None) -> float:
    """How good the board looks for `player`: their score minus the opponent's.

    >>> line_estimate(Board.from_moves("e5 d4"), Player.X)
    5
    """
    weights = None if weights is None else check_weights(weights)
    mine = line_score(board, player, weights=weights)
    theirs = line_score(board, as_player(player).opponent, weights=weights)
    return difference(mine, theirs)


def has_own_lines(board: Board) -> bool:
    """Does this subclass of Board say for itself what its lines are, or what is in them?"""
    return has_own(board, "lines") or has_own(board, "__getitem__")


class StripScores(dict[str, int]):
    """One player's score in each strip. The same strips keep coming up, so it remembers them.

    >>> StripScores("X", weights=(0, 1, 10, 100))["XX...O"]  # XX. and X.. and ... but not ..O
    11
    """

    def __init__(self, mark: str, weights: WholeWeights) -> None:
        self.mine, self.theirs, self.weights = mark, Player(mark).opponent.mark, weights

    def __missing__(self, strip: str) -> int:
        """Python calls this for a strip that is not in the dict yet."""
        if len(self) >= MOST_STRIPS:
            self.clear()
        length, score = len(self.weights) - 1, 0
        for start in range(len(strip) - length + 1):
            line = strip[start : start + length]
            if self.theirs not in line:
                score += self.weights[line.count(self.mine)]
        self[strip] = score
        return score


strip_scores = lru_cache(maxsize=8)(StripScores)
