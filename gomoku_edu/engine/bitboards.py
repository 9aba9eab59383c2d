"""Bitboards: a set of cells as the bits of one integer, so `&` and `|` handle all at once.

Cell n is the bit `1 << n`. A line's *gap* is the set of cells that a player still needs in
it. The names come from five in a row, but it is the gap that counts, whatever the win length:
a *four* is a line with a gap of one cell, and a *three* has a gap of two.
"""

from collections.abc import Iterator
from functools import lru_cache

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.grid import Grid
from gomoku_edu.rules.player import Player


def bits(cells: int) -> Iterator[int]:
    """Each cell of the set, as a set of one.

    >>> list(bits(0b10110))
    [2, 4, 16]
    """
    while cells:
        lowest = cells & -cells
        yield lowest
        cells ^= lowest


def number_of(bit: int) -> int:
    return bit.bit_length() - 1


@lru_cache(maxsize=10_000)
def numbers_in(cells: int) -> tuple[int, ...]:
    return tuple(map(number_of, bits(cells)))


class Lines:
    """Every line of one shape of board."""

    def __init__(self, grid: Grid) -> None:
        self.length = length = grid.win_length
        self.all_cells = (1 << len(grid.locations)) - 1
        self.masks: list[int] = []
        self.through: list[list[int]] = [[] for _ in grid.locations]  # by cell number
        for strip in grid.strips:
            cells = range(strip.start, strip.stop, strip.step)
            first = sum(1 << cell for cell in cells[:length])
            masks = [first << (n * strip.step) for n in range(len(cells) - length + 1)]
            self.masks += masks
            for n, cell in enumerate(cells):
                self.through[cell] += masks[max(n - length + 1, 0) : n + 1]

    def gaps(self, mine: int, theirs: int, size: int) -> list[int]:
        """The gaps of this size, in the lines that I can still win."""
        marks = self.length - size
        return [
            line & ~mine
            for line in self.masks
            if (line & mine).bit_count() == marks and not line & theirs
        ]


lines_for = lru_cache(maxsize=8)(Lines)

# One player's stones, the cells where they would win at once, and the gaps of their threes.
# It is a plain tuple because a search makes hundreds of thousands of them.
Side = tuple[int, int, list[int]]


def side_of(board: Board, player: Player) -> Side:
    """
    >>> stones, wins, threes = side_of(Board.from_diagram("XXX.X.."), Player.X)
    >>> bin(stones), bin(wins), [bin(gap) for gap in threes]
    ('0b10111', '0b1000', ['0b101000'])
    """
    lines = lines_for(board._grid)
    mine, theirs = (
        sum(1 << cell for cell, mark in enumerate(board._cells) if mark == owner.name)
        for owner in (player, player.opponent)
    )
    return mine, sum(set(lines.gaps(mine, theirs, 1))), lines.gaps(mine, theirs, 2)


def play(lines: Lines, mover: Side, other: Side, move: int) -> tuple[Side, Side]:
    """Both sides, in the same order, after a move that does not win."""
    (mine, wins, threes), (theirs, their_wins, their_threes) = mover, other
    mine |= move
    my_threes = []
    for gap in threes:
        if gap & move:
            wins |= gap ^ move
        else:
            my_threes.append(gap)
    marks = lines.length - 2
    for line in lines.through[move.bit_length() - 1]:
        if not line & theirs and (line & mine).bit_count() == marks:
            my_threes.append(line & ~mine)
    if their_threes:
        their_threes = [gap for gap in their_threes if not gap & move]
    return (mine, wins, my_threes), (theirs, their_wins & ~move, their_threes)
