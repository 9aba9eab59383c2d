"""Threats on a Board: fours, open threes, and what they are called."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gomoku_edu.rules.board import Board, has_own
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player

_NUMBERS = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven"], start=1))
_RULES = "to_move", "is_over", "winner", "lines", "legal_moves", "play", "utility"

Threats = dict[Location, list[Location]]  # an empty cell, and the stones that it would join


def number_word(number: int) -> str:
    return _NUMBERS.get(number, str(number))


def lines_win(position: Any) -> bool:
    """With rules of its own, as in a misère game, a line may be no threat at all."""
    return isinstance(position, Board) and not any(has_own(position, name) for name in _RULES)


def fours(board: Board, player: Player) -> Threats:
    """The cells where the player would win."""
    return {
        empty[0]: [cell for cell in line if cell not in empty]
        for line, empty in _winnable(board, player)
        if len(empty) == 1
    }


def open_threes(board: Board, player: Player) -> Threats:
    """The cells where the player would make an open four."""
    return {
        gap: [cell for cell in run if cell != gap] for run, gap in _nearly_open_fours(board, player)
    }


def threat(board: Any, cell: Location | None) -> str:
    """The strongest threat that the stone on this cell is part of, or "".

    >>> threat(Board.from_moves("e5 a1 f5 a2 g5"), Location(4, 6))
    'an open three'
    """
    if not lines_win(board) or board.is_over or cell is None:
        return ""
    size, owner = board.win_length, board[cell]
    five, four, three = (number_word(n) for n in (size, size - 1, size - 2))
    wins = defaultdict(set)  # by direction
    for line, empty in _winnable(board, owner):
        if len(empty) == 1 and cell in line:
            wins[_direction(line)].add(empty[0])
    ways = len(set().union(*wins.values()))
    runs = [run for run, _ in _nearly_open_fours(board, owner) if cell in run]
    threes = len({*map(_direction, runs)} - wins.keys())
    if ways and size < 4:  # nobody says "a two"
        return f"{f'{number_word(ways)} ways' if ways > 1 else 'a threat'} to make {five}"
    if ways > 1:
        is_open = any(_are_ends(board, a, b) for ends in wins.values() for a in ends for b in ends)
        return f"an open {four}" if is_open else f"{number_word(ways)} ways to make {five}"
    if ways:
        return f"a {four}" + f" and an open {three}" * bool(threes)
    if threes:
        return f"an open {three}" if threes == 1 else f"{number_word(threes)} open {three}s"
    return ""


def _winnable(board: Board, player: Player) -> Iterator[tuple[Line, list[Location]]]:
    """The lines that hold no opposing mark, each with its empty cells."""
    stones = board.stones
    theirs = {cell for cell, owner in stones.items() if owner is not player}
    for line in board.lines:
        if theirs.isdisjoint(line):
            yield line, [cell for cell in line if cell not in stones]


def _nearly_open_fours(board: Board, player: Player) -> Iterator[tuple[Line, Location]]:
    """Each run of four cells, empty at both ends, that lacks one stone; and where it lacks it."""
    for line, empty in _winnable(board, player) if board.win_length > 3 else ():
        if len(empty) == 2 and empty[0] == line[0]:
            down, across = _direction(line)
            row, col = beyond = Location(line[-1].row + down, line[-1].col + across)
            if 0 <= row < board.rows and 0 <= col < board.cols and board[beyond] is None:
                yield Line(line[1:]), empty[1]


def _direction(line: Line) -> tuple[int, int]:
    return line[1].row - line[0].row, line[1].col - line[0].col


def _are_ends(board: Board, one: Location, other: Location) -> bool:
    """Do these two winning cells lie at the two ends of one unbroken run?"""
    apart = {abs(one.row - other.row), abs(one.col - other.col)}
    return apart - {0} == {board.win_length}
