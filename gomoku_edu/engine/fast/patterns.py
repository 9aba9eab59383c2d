"""Pattern tables: work out once what a stretch of cells is worth, then look it up.

A cell's *gain* for a player is how much their estimate would rise if they took it. A new
stone changes gains only along its own row, column and diagonals, and only within a line's
length. The same few stretches, such as "..XO.X...", come up again and again.
"""

from functools import cache, lru_cache
from operator import add
from typing import NamedTuple

from gomoku_edu.rules.diagram import EMPTY
from gomoku_edu.rules.grid import Grid
from gomoku_edu.weights import WholeWeights

OTHER = {"X": "O", "O": "X"}
MOST_PATTERNS = 10_000  # in one table. Five in a row has 6,561; longer lines have far more.
Stretches = list[list[tuple[slice, int]]]


class Reading(NamedTuple):
    """What a stretch of cells says. Cells are counted from the start of the stretch."""

    estimate: int  # X's score minus O's
    extra_gains: dict[str, tuple[int, ...]]  # for each mark: each cell's gain, less its first gain
    wins: dict[str, tuple[int, ...]]  # for each mark, the cells that complete a line


@lru_cache(maxsize=2000)
def read(stretch: str, weights: WholeWeights) -> Reading:
    """Add up the lines of one stretch.

    >>> reading = read("XX..", (0, 1, 10, 100))
    >>> reading.estimate, reading.extra_gains["X"], reading.wins["X"]
    (11, (-1, -2, 97, 8), (2,))
    """
    length, estimate = len(weights) - 1, 0
    first = [-gain for gain in first_gains(len(stretch), weights)]
    gains = {mark: first.copy() for mark in OTHER}
    wins: dict[str, set[int]] = {mark: set() for mark in OTHER}
    for start in range(len(stretch) - length + 1):
        line = stretch[start : start + length]
        xs, os = line.count("X"), line.count("O")
        if xs and os:
            continue  # nobody can win it, so it is worth nothing for ever
        estimate += (worth := _worth(xs, os, weights))
        if xs + os == length:
            continue
        x_gain, o_gain = _worth(xs + 1, os, weights) - worth, worth - _worth(xs, os + 1, weights)
        for cell, mark in enumerate(line, start):
            if mark == EMPTY:
                gains["X"][cell] += x_gain
                gains["O"][cell] += o_gain
                if xs + os == length - 1:
                    wins["X" if xs else "O"].add(cell)
    # Tuples of numbers cost the garbage collector nothing, so it does not stall a timed search.
    return Reading(
        estimate,
        {mark: tuple(gains[mark]) for mark in OTHER},
        {mark: tuple(wins[mark]) for mark in OTHER},
    )


@lru_cache(maxsize=256)
def first_gains(cells: int, weights: WholeWeights) -> list[int]:
    """The gains in an empty stretch, where each line through a cell is worth one mark."""
    length = len(weights) - 1
    return [weights[1] * min(n + 1, cells - n, length, cells - length + 1) for n in range(cells)]


def _worth(xs: int, os: int, weights: WholeWeights) -> int:
    """What a line with these marks adds to X's estimate."""
    return (0 if os else weights[xs]) - (0 if xs else weights[os])


# What a new stone does to one stretch: (offset, change in the mover's gain, change in the
# opponent's) for each cell that changes, and the offsets at which the mover can now win.
Effect = tuple[tuple[tuple[int, int, int], ...], tuple[int, ...]]


class Effects(dict[str, Effect]):
    """The effect of putting `mark` at `index` in a stretch, filled in as stretches turn up.

    The stretch's cell numbers are `step` apart, and offsets count from the new stone.
    """

    def __init__(self, mark: str, index: int, step: int, weights: WholeWeights) -> None:
        self.mark, self.index, self.step, self.weights = mark, index, step, weights

    def __missing__(self, stretch: str) -> Effect:
        mark, other, index = self.mark, OTHER[self.mark], self.index
        before = read(stretch, self.weights).extra_gains
        _, after, wins = read(stretch[:index] + mark + stretch[index + 1 :], self.weights)
        changes = []
        for n in range(len(stretch)):
            mine, theirs = after[mark][n] - before[mark][n], after[other][n] - before[other][n]
            if n != index and (mine or theirs):
                changes.append(((n - index) * self.step, mine, theirs))
        effect = tuple(changes), tuple((n - index) * self.step for n in wins[mark])
        if len(self) >= MOST_PATTERNS:
            self.clear()
        self[stretch] = effect
        return effect


def stretches_of(grid: Grid) -> Stretches:
    """For each cell, the parts of its strips that share a line with it, and its place in each."""
    reach = grid.win_length - 1
    around: Stretches = [[] for _ in grid.locations]
    for strip in grid.strips:
        step = strip.step
        for n, cell in enumerate(range(strip.start, strip.stop, step)):
            place, stop = min(n, reach), min(cell + reach * step + 1, strip.stop)
            around[cell].append((slice(cell - place * step, stop, step), place))
    return around


class Patterns:
    """All the tables for one shape of board and one set of weights."""

    def __init__(self, grid: Grid, weights: WholeWeights) -> None:
        self.grid, self.weights = grid, weights
        # For each mark and cell: the (up to four) stretches around the cell, with their tables.
        stretches = stretches_of(grid)
        self.stretches = {mark: self._with_tables(stretches, mark) for mark in OTHER}
        # For each cell, the cells that share a line with it, and itself.
        numbers = range(len(grid.locations))
        self.in_line = [
            frozenset([cell]).union(*[numbers[stretch] for stretch, _ in around])
            for cell, around in enumerate(self.stretches["X"])
        ]
        # For each cell, itself and its neighbours, as a bitboard.
        self.around = [
            sum([1 << n for n in (cell, *neighbours)])
            for cell, neighbours in enumerate(grid.neighbours)
        ]
        self.first_gains = [0] * len(numbers)  # on the empty board
        for strip in grid.strips:
            gains = first_gains(len(numbers[strip]), weights)
            self.first_gains[strip] = map(add, self.first_gains[strip], gains)
        # No estimate is as large as this: a cell starts at most four lines.
        self.beyond_estimates = 8 * len(grid.locations) * max(map(abs, weights)) + 1
        self.never_hurts = weights[1] >= 0 and list(weights[1:]) == sorted(weights[1:])

    def _with_tables(self, stretches: Stretches, mark: str) -> list[list[tuple[slice, Effects]]]:
        table = cache(lambda index, step: Effects(mark, index, step, self.weights))
        return [
            [(stretch, table(index, stretch.step)) for stretch, index in around]
            for around in stretches
        ]


patterns_for = lru_cache(maxsize=4)(Patterns)
