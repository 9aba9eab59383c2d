"""K in a row on any board, with or without gravity, and a solver that looks a few plies ahead.

A cell is a number, counted along the rows from the top. A set of cells is the bits of an int.
The sides are 0, which is to move in the student's example, and 1.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

DIRECTIONS = {(0, 1): "row", (1, 0): "column", (1, 1): "diagonal", (1, -1): "diagonal"}


class RowPosition(NamedTuple):
    moves: tuple[int, ...]  # in the order played
    mover: int

    def side_at(self, number: int) -> int:
        """Who made this move."""
        return (self.mover + len(self.moves) - number) % 2

    @property
    def stones(self) -> dict[int, int]:
        return {cell: self.side_at(number) for number, cell in enumerate(self.moves)}

    @property
    def bits(self) -> tuple[int, int]:
        """The mover's stones, and the other side's."""
        backwards = [1 << cell for cell in reversed(self.moves)]
        return sum(backwards[1::2]), sum(backwards[::2])

    def play(self, cell: int) -> "RowPosition":
        return RowPosition((*self.moves, cell), 1 - self.mover)


class Blunder(NamedTuple):
    plies: int  # how far one must look to see it
    better: int
    loses: bool  # the move loses; otherwise it only lets a win go


def cells_of(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def sides_of(stones: dict[int, int]) -> tuple[int, int]:
    """The cells of side 0, and those of side 1."""
    first, second = (sum(1 << cell for cell in stones if stones[cell] == side) for side in (0, 1))
    return first, second


class RowGame:
    """
    >>> game, position = RowGame(3, 3, 3), RowPosition((0, 4, 8), mover=1)
    >>> game.blunder(position, 2, sure=9, most=9), game.blunder(position, 1, sure=9, most=9)
    (Blunder(plies=4, better=1, loses=True), None)
    """

    def __init__(self, rows: int, cols: int, run: int, gravity: bool = False) -> None:
        self.rows, self.cols, self.run, self.gravity = rows, cols, run, gravity
        self.size = rows * cols
        self.lines = {  # each with its direction
            sum(1 << (row + n * down) * cols + col + n * right for n in range(run)): (down, right)
            for row in range(rows)
            for col in range(cols)
            for down, right in DIRECTIONS
            if row + (run - 1) * down < rows and 0 <= col + (run - 1) * right < cols
        }
        self.through = [[line for line in self.lines if line >> n & 1] for n in range(self.size)]
        self._can_win, self._is_lost = cache(self._search_win), cache(self._search_loss)
        self.blunder = cache(self._blunder)

    def open_cells(self, taken: int) -> int:
        free = ~taken & (1 << self.size) - 1
        return free & ~(free >> self.cols) if self.gravity else free

    def legal_moves(self, position: RowPosition) -> list[int]:
        return list(cells_of(self.open_cells(sum(position.bits))))

    def empties(self, position: RowPosition) -> int:
        return self.size - len(position.moves)

    def line_made(self, stones: int, cell: int) -> int:
        """A line that these stones would fill with one more on this cell, or 0."""
        stones |= 1 << cell
        return next((line for line in self.through[cell] if line & stones == line), 0)

    def has_line(self, stones: int) -> bool:
        return any(line & stones == line for line in self.lines)

    def won_line(self, position: RowPosition) -> int:
        return self.line_made(position.bits[1], position.moves[-1]) if position.moves else 0

    def outcome(self, position: RowPosition, plies: int) -> int:
        """For the mover: 1 or -1 if a win or a loss is forced within so many plies, or else 0."""
        if self.won_line(position):
            return -1
        state = *position.bits, min(plies, self.empties(position))
        return 1 if self._can_win(*state) else -1 if self._is_lost(*state) else 0

    def worth(self, position: RowPosition, move: int, plies: int) -> int:
        return -self.outcome(position.play(move), plies - 1)

    def _blunder(self, position: RowPosition, move: int, sure: int, most: int) -> Blunder | None:
        """Why no right search plays this, if it sees at least `sure` plies and at most `most`."""
        for plies in range(1, min(sure, self.empties(position)) + 1):
            loses = self.worth(position, move, plies) < 0
            if self.outcome(position, plies) > 0 and self.worth(position, move, most) < 1:
                wins = (m for m in self.legal_moves(position) if self.worth(position, m, plies) > 0)
                return Blunder(plies, next(wins), self.worth(position, move, sure) < 0)
            if loses and self.outcome(position, most) >= 0:
                useful = self._useful(*position.bits, most)
                return Blunder(
                    plies, max(useful, key=lambda m: self.worth(position, m, most)), True
                )
        return None

    def _search_win(self, mine: int, theirs: int, plies: int) -> bool:
        if plies < 1 or self.finishing(mine, theirs):
            return plies >= 1
        moves = self._useful(mine, theirs, plies) if plies >= 3 else []
        return any(self._is_lost(theirs, mine | 1 << move, plies - 1) for move in moves)

    def _search_loss(self, mine: int, theirs: int, plies: int) -> bool:
        if plies < 2 or self.finishing(mine, theirs):
            return False
        moves = self._useful(mine, theirs, plies)
        return bool(moves) and all(self._can_win(theirs, mine | 1 << m, plies - 1) for m in moves)

    def finishing(self, mine: int, theirs: int) -> int:
        """The cells that would win at once."""
        return self._needed(mine, theirs, 1) & self.open_cells(mine | theirs)

    def _needed(self, mine: int, theirs: int, moves: int) -> int:
        """The empty cells of the lines that so many more moves could fill."""
        found, least = 0, self.run - moves
        for line in self.lines:
            if not line & theirs and (line & mine).bit_count() >= least:
                found |= line
        return found & ~mine

    def _useful(self, mine: int, theirs: int, plies: int) -> list[int]:
        """Without gravity, a move in no line that can be filled in time is as bad as a pass."""
        moves = self.finishing(mine, theirs) or self.finishing(theirs, mine)
        if not (moves or self.gravity):
            moves = self._needed(mine, theirs, (plies + 1) // 2)
            moves |= self._needed(theirs, mine, plies // 2)
            return list(cells_of(moves)) or list(cells_of(self.open_cells(mine | theirs)))[:1]
        return list(cells_of(moves or self.open_cells(mine | theirs)))

    def lead(self, mine: int, theirs: int) -> int:
        """The line heuristic: how much nearer to a line the first stones are."""
        scores = [0, *(10**count for count in range(self.run))]
        return sum(
            scores[(line & mine).bit_count()] - scores[(line & theirs).bit_count()]
            for line in self.lines
            if not (line & mine and line & theirs)
        )
