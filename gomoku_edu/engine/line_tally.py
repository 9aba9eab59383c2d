"""The line heuristic taken apart, for the views that show how a score adds up."""

from collections import Counter, defaultdict
from functools import lru_cache

from gomoku_edu.heuristics import has_own_lines
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.grid import Grid
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player


def marked_lines(board: Board, player: Player) -> dict[Line, int]:
    """The player's winnable lines that hold at least one mark, and how many marks each holds.

    >>> Counter(marked_lines(Board.from_moves("a1 i9 b1"), Player.X).values())
    Counter({1: 5, 2: 1})
    """
    if has_own_lines(board):
        held = {line: [board[cell] for cell in line] for line in board.lines}
        winnable = {line: marks for line, marks in held.items() if player.opponent not in marks}
        return {line: marks.count(player) for line, marks in winnable.items() if player in marks}
    marks = _marks(board)
    mine, theirs = marks[player], marks[player.opponent]
    return {board.lines[number]: mine[number] for number in sorted(mine) if number not in theirs}


def winning_cells(board: Board) -> list[Location]:
    """`board.winning_cells`, from only the lines through the last move."""
    if not board.winner or board.last_move is None or type(board) is not Board:
        return list(board.winning_cells)
    lines = (board.lines[number] for number in _lines_through(board._grid)[board.last_move])
    won = (line for line in lines if all(board[cell] is board.winner for cell in line))
    return sorted({cell for line in won for cell in line})


@lru_cache(maxsize=4)  # a view asks about one player, and then about the other
def _marks(board: Board) -> dict[Player, Counter[int]]:
    through, stones = _lines_through(board._grid), board.stones.items()
    return {
        side: Counter([line for cell, owner in stones if owner is side for line in through[cell]])
        for side in Player
    }


@lru_cache(maxsize=16)
def _lines_through(grid: Grid) -> dict[Location, list[int]]:
    through: dict[Location, list[int]] = defaultdict(list)
    for number, line in enumerate(grid.lines):
        for cell in line:
            through[cell].append(number)
    return through
