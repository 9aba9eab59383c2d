"""What a user's game shows of its rules, when it is tried: are moves columns, and do lines win?"""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

from gomoku_edu.drawing.grids import EMPTY, cells
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.position import all_moves, grid_of
from gomoku_edu.widgets.board.cells import cell_of, moves_are_cells

Run = tuple[Location, ...]  # like marks, side by side
Shape = tuple[int, int, int]  # a run's direction, as a step down and across, and its length

DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)
SHORTEST_RUN = 3
MOST_GAMES, MOST_PLIES, FEWEST_WINS = 40, 1500, 5  # in the trial games


class GridRules:
    """The answers for the game that begins at `start`. Without evidence, each is no."""

    def __init__(self, start: Any) -> None:
        self.start = start

    @cached_property
    def by_column(self) -> bool:
        """Has each move a column of its own, in which it lands again if it is played again?"""
        start = self.start
        if moves_are_cells(start) or len(columns := _columns(start)) < 2:
            return False
        again = [
            (column, cell_of(after, move))
            for move, column in zip(start.legal_moves(), columns, strict=True)
            if not (after := start.play(move)).is_over and move in list(after.legal_moves())
        ]
        return bool(again) and all(cell and cell.col == column for column, cell in again)

    def columns(self, position: Any) -> list[int]:
        """The column of each legal move, or nothing if moves are not columns."""
        return _columns(position) if self.by_column else []

    def winning_runs(self, before: Any, after: Any) -> list[Run]:
        """The lines with which this move won. A Board knows its own, so it gets none here."""
        if isinstance(after, Board) or not _mover_won(before, after):
            return []
        runs = _new_runs(before, after)
        if not runs or not (shapes := self._winning_shapes):
            return []
        shortest = min(length for _, _, length in shapes)
        long = [run for run in runs if len(run) >= shortest]
        return long if len(long) == 1 else [run for run in long if _shape(run) in shapes]

    @cached_property
    def _winning_shapes(self) -> set[Shape]:
        """The runs that won alone in trial games, if a long run and a win always came together."""
        wins, longest_idle = {}, 0
        try:
            for before, after in _trial_moves(self.start):
                runs = _new_runs(before, after)
                if _mover_won(before, after):
                    wins[grid_of(after)] = runs
                else:
                    longest_idle = max([longest_idle, *map(len, runs)])
        except Exception:  # a fault that the real game never met must not spoil its end
            return set()
        causes = [[run for run in runs if len(run) > longest_idle] for runs in wins.values()]
        if len(causes) < FEWEST_WINS or not all(causes):
            return set()
        return {_shape(runs[0]) for runs in causes if len(runs) == 1}


def _columns(position: Any) -> list[int]:
    if position.is_over or not grid_of(position):
        return []
    filled = [cell_of(position, move) for move in position.legal_moves()]
    columns = [cell.col for cell in filled if cell]
    return columns if len(set(columns)) == len(filled) else []


def _trial_moves(start: Any) -> Iterator[tuple[Any, Any]]:
    """The positions before and after each move of some random games."""
    dice, plies = Random(0), 0
    for _ in range(MOST_GAMES):
        position = start
        while not position.is_over and plies < MOST_PLIES:
            before, position = position, position.play(dice.choice(all_moves(position)))
            plies += 1
            yield before, position


def _mover_won(before: Any, after: Any) -> bool:
    mover = before.to_move
    return bool(after.is_over and after.utility(mover) > after.utility(mover.opponent))


def _new_runs(before: Any, after: Any) -> list[Run]:
    """The runs through the marks that the move put down."""
    old, marks = (dict(cells(grid_of(each) or ())) for each in (before, after))
    new = [cell for cell, mark in marks.items() if mark not in (EMPTY, old.get(cell))]
    runs = {_run(marks, cell, direction) for cell in new for direction in DIRECTIONS}
    return sorted(run for run in runs if len(run) >= SHORTEST_RUN)


def _run(marks: dict[Location, str], cell: Location, direction: tuple[int, int]) -> Run:
    run = [cell]
    for sign in (1, -1):
        down, across = sign * direction[0], sign * direction[1]
        place = cell
        while marks.get(place := Location(place.row + down, place.col + across)) == marks[cell]:
            run.append(place)
    return tuple(sorted(run))


def _shape(run: Run) -> Shape:
    return run[1].row - run[0].row, run[1].col - run[0].col, len(run)
