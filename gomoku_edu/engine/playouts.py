"""Who wins a random playout, found without playing its moves one by one.

A random playout shares the empty cells out at random, and then fills them in a random order. So
share them all out at once, and look for the first full line by halving: put down a random half of
each side's stones, as many for one as for the other. If only one side has a line, it has won. If
both have, look among those stones; if neither has, look among the rest. Each outcome is exactly as
likely as in a playout move by move.
"""

from itertools import chain, zip_longest
from random import Random

from gomoku_edu.engine.bitboards import bits
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location

LONGEST_LINE = 8  # three doublings find a line of up to this length


class Playouts:
    """Playouts on one shape of board. A spare column in each row stops lines from wrapping."""

    def __init__(self, board: Board, dice: Random) -> None:
        width, length = board.cols + 1, board.win_length
        self.bit = {cell: 1 << (cell.row * width + cell.col) for cell in board.locations}
        self.cell = {bit: cell for cell, bit in self.bit.items()}
        self.size = (board.rows + 1) * width  # one number holds both sides, this many bits apart
        second = min(2, length - 2)
        self.shifts = [
            (step, step * second, step * (length - 2 - second))
            for step in (1, width - 1, width, width + 1)
        ]
        self.random_bits = dice.getrandbits
        self.rounds: list[tuple[int, int]] = []  # each side's stones of the latest playout

    def lines(self, stones: int) -> int:
        """The cells at which a full line starts."""
        found = 0
        for first, second, third in self.shifts:
            run = stones & stones >> first
            run &= run >> second
            found |= run & run >> third
        return found

    def reward(self, mover: int, other: int, empty: int) -> float:
        """The mover's reward from one playout: 1, ½ or 0. Nobody has a line yet."""
        random_bits, size, lines = self.random_bits, self.size, self.lines
        shares = (empty.bit_count() + 1) // 2, empty.bit_count() // 2
        while (mine := random_bits(size) & empty).bit_count() not in shares:
            pass
        if mine.bit_count() != shares[0]:  # the mover gets the odd cell
            mine ^= empty
        theirs, placed, my_half = empty ^ mine, mover | other << size, (1 << size) - 1
        level = theirs.bit_count()  # what `half` must count, for both to be in turn
        rounds = self.rounds = []
        while empty:
            # `half` holds my stones that are put down, and theirs that are not.
            counts = level, level + 1
            while (half := random_bits(size) & empty).bit_count() not in counts:
                pass
            early = half ^ theirs
            my_early, their_early = early & mine, early & theirs
            both = placed | my_early | their_early << size
            if not (found := lines(both)):
                placed, level = both, level - my_early.bit_count()
                empty, mine, theirs = empty ^ early, mine ^ my_early, theirs ^ their_early
                rounds.append((my_early, their_early))
            elif found > my_half and found & my_half:
                level -= (theirs ^ their_early).bit_count()
                empty, mine, theirs = early, my_early, their_early
            else:
                rounds.append((my_early, their_early))
                return 0.0 if found > my_half else 1.0
        return 0.5

    def moves(self, board: Board, dice: Random) -> tuple[Location, ...]:
        """The latest playout, which began on this board, move by move."""
        sides: tuple[list[int], list[int]] = [], []
        for stones in self.rounds:
            for side, own in zip(sides, stones, strict=True):
                side += dice.sample(list(bits(own)), own.bit_count())
        played = []
        for bit in chain.from_iterable(zip_longest(*sides)):
            if board.is_over:
                break
            played.append(self.cell[bit])
            board = board.play(played[-1])
        return tuple(played)
