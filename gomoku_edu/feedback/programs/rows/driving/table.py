"""A program's board as a game of ours: its cells, its marks, and the names of its moves."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gomoku_edu.feedback.programs.rows.driving.layouts import BoardLayout, Marks, Spot
from gomoku_edu.feedback.programs.rows.game import RowPosition

Naming = list[tuple[Any, ...]]  # for each cell, the one or two values that would name it
FALLS = [(1, 0), (-1, 0), (0, 1), (0, -1)]


@dataclass
class RowTable:
    layout: BoardLayout
    marks: tuple[Any, Any]  # of the sides 0 and 1
    blanks: Marks  # what each cell holds when it is empty, if the layout has a place for it
    shape: Spot  # in the program's own order
    falls: Spot | None  # the way that a stone falls, in that order
    first: int  # the side that began the game

    @cached_property
    def spots(self) -> list[Spot]:
        """For each of our cells, the program's indexes. Our stones fall downwards."""
        i, j = (range(self.layout.origin, self.layout.origin + side) for side in self.shape)
        down, right = self.falls or (1, 0)
        if right:
            return [(a, b) for b in j[::right] for a in i]
        return [(a, b) for a in i[::down] for b in j]

    @cached_property
    def cells(self) -> dict[Spot, int]:
        return {spot: cell for cell, spot in enumerate(self.spots)}

    @property
    def size(self) -> tuple[int, int]:
        """Our rows and columns."""
        return (self.shape[1], self.shape[0]) if self.falls and self.falls[1] else self.shape

    def marked(self, position: RowPosition) -> Marks:
        stones = {self.spots[cell]: self.marks[side] for cell, side in position.stones.items()}
        return self.blanks | stones

    def stones(self, board: Marks) -> dict[int, int]:
        """The side on each cell that has a stone."""
        taken = ((self.cells.get(spot), mark) for spot, mark in board.items() if mark in self.marks)
        return {cell: self.marks.index(mark) for cell, mark in taken if cell is not None}

    @cached_property
    def namings(self) -> list[Naming]:
        """The usual ways to name a move, the likeliest first."""
        (height, width), cols, origin = self.shape, self.size[1], self.layout.origin
        keys = [self.layout.key(spot) for spot in self.spots]
        found = [[key if isinstance(key, tuple) else (key,) for key in keys]]
        for start in (0, 1):
            pairs = [(i - origin + start, j - origin + start) for i, j in self.spots]
            flipped = [(height - 1 + 2 * start - i, j) for i, j in pairs]
            for way in (pairs, flipped):
                found += [way, [pair[::-1] for pair in way]]
                found.append([((i - start) * width + j,) for i, j in way])
        columns = [[(n % cols + start,) for n in range(len(keys))] for start in (0, 1)]
        return columns * bool(self.falls) + found
