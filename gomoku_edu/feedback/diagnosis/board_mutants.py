"""Moves and estimate functions with one usual mistake each, to compare a student's with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any

from gomoku_edu.heuristics import adjacent_moves, line_estimate, line_score
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.grid import DIRECTIONS
from gomoku_edu.rules.player import Player
from gomoku_edu.weights import weights_for

Cell = tuple[int, int]
Mutants = Iterator[tuple[str, Callable[..., Any]]]
Edge = Callable[[int, int, int, int], Cell]  # (row, col, rows, cols): where a cell really lands

_WRAPS: list[Edge] = [
    lambda r, c, rows, cols: (r + rows if r < 0 else r, c + cols if c < 0 else c),  # index -1
    lambda r, c, rows, cols: (r, c + cols if c < 0 else c),
    lambda r, c, rows, cols: (r + rows if r < 0 else r, c),
    lambda r, c, rows, cols: (r % rows, c % cols),
    lambda r, c, rows, cols: (r, c % cols),
    lambda r, c, rows, cols: (r % rows, c),
    lambda r, c, rows, cols: divmod(r * cols + c, cols),  # one flat list of cells
    lambda r, c, rows, cols: divmod(r * cols + c + (rows * cols if r * cols + c < 0 else 0), cols),
]
# How many cells are left out at the top, left, bottom and right.
_MARGINS = [margins for margins in product((0, 1), repeat=4) if any(margins)]


def _no_wrap(row: int, col: int, rows: int, cols: int) -> Cell:
    return row, col


def _inside(board: Board, margins: Sequence[int]) -> set[Cell]:
    top, left, bottom, right = margins
    return set(product(range(top, board.rows - bottom), range(left, board.cols - right)))


def moves_mutants(radius: int) -> Mutants:
    """Each returns the set of cells for a board that has stones."""
    steps = range(-radius, radius + 1)
    around = [step for step in product(steps, steps) if any(step)]
    near = partial(_near, around=around)
    right = partial(adjacent_moves, radius=radius)
    yield "four-neighbours", partial(near, around=[step for step in around if not all(step)])
    yield "four-neighbours", partial(near, around=[s for s in around if sum(map(abs, s)) <= radius])
    for kept in _partial_neighbourhoods(around, radius):
        yield "missed-neighbour", partial(near, around=kept)
    yield "every-empty-cell", Board.legal_moves
    for other in {1, 2, 3} - {radius}:
        yield "wrong-radius", partial(adjacent_moves, radius=other)
    for edge, from_stones in product(_WRAPS, (False, True)):
        yield "wraps-at-edge", partial(near, edge=edge, from_stones=from_stones)
    for whose in (lambda b: b.to_move, lambda b: b.to_move.opponent, *map(_always, Player)):
        yield "one-players-stones", partial(near, whose=whose)
    yield "rows-and-columns-swapped", lambda board: [(col, row) for row, col in right(board)]
    for margins in _MARGINS:
        yield "edge-missed", partial(near, stone_margins=margins)
        yield "edge-missed", partial(near, cell_margins=margins)


def _always(player: Player) -> Callable[[Board], Player]:
    return lambda _: player


def _partial_neighbourhoods(around: list[Cell], radius: int) -> Iterator[list[Cell]]:
    for down, across in around:
        yield [step for step in around if step != (down, across)]
        yield [step for step in around if step not in ((down, across), (-down, -across))]
    for end in (radius, -radius):  # range(-1, 1), from the cell or from the stone
        yield [step for step in around if end not in step]
        yield [step for step in around if step[0] != end]
        yield [step for step in around if step[1] != end]
    yield [step for step in around if all(step)]


def _near(
    board: Board,
    around: list[Cell],
    edge: Edge = _no_wrap,
    from_stones: bool = True,
    whose: Callable[[Board], Player] | None = None,
    stone_margins: Sequence[int] = (0, 0, 0, 0),
    cell_margins: Sequence[int] = (0, 0, 0, 0),
) -> set[Cell]:
    stones = _inside(board, stone_margins) & {
        cell for cell, who in board.stones.items() if whose is None or who is whose(board)
    }
    empty = _inside(board, cell_margins) - set(board.stones)

    def touching(row: int, col: int) -> set[Cell]:
        return {edge(row + r, col + c, board.rows, board.cols) for r, c in around}

    if from_stones:
        return empty & {cell for stone in stones for cell in touching(*stone)}
    return {cell for cell in empty if touching(*cell) & stones}


def perspective_mutants(right: Callable[[Any, Player], float]) -> Mutants:
    """These need nothing but the right answer, so they suit an instructor's estimate too."""
    yield "estimate-wrong-player", lambda board, me: right(board, me.opponent)
    yield "estimate-wrong-player", lambda board, me: right(board, board.to_move)
    yield "estimate-wrong-player", lambda board, me: right(board, board.to_move.opponent)
    yield "estimate-wrong-player", lambda board, me: right(board, Player.X)
    yield "estimate-wrong-player", lambda board, me: right(board, Player.O)


def line_mutants() -> Mutants:
    """Mistakes in the standard line heuristic."""
    across, down, falling, rising = DIRECTIONS
    for kept in ([falling], [rising], [], [falling, falling], [rising, rising]):
        yield "missed-diagonal", partial(_estimate, directions=(across, down, *kept))
    for kept in ([across], [down], [], [across, across], [down, down]):
        yield "missed-direction", partial(_estimate, directions=(*kept, falling, rising))
    yield "blocked-lines-counted", partial(_estimate, blocked_too=True)
    yield "opponent-ignored", line_score
    yield "opponent-ignored", lambda b, me: line_score(b, me) + line_score(b, me.opponent)
    yield "lines-counted-twice", lambda board, me: 2 * line_estimate(board, me)
    for directions in (DIRECTIONS, (across, down, falling, (-1, 1))):
        yield "short-lines-counted", partial(_estimate, directions=directions, short_too=True)
        for edge in _WRAPS:
            yield "wraps-at-edge", partial(_estimate, directions=directions, edge=edge)
    for margins in _MARGINS:
        yield "edge-missed", partial(_estimate, margins=margins)
    yield "edge-missed", partial(_estimate, one_step_more=True)
    weights: list[Callable[[int], int]] = [
        lambda n: 10**n,
        lambda n: 10**n if n else 0,
        lambda n: n,
        lambda n: n * n,
        lambda n: 10 * n,
        lambda n: 10 * max(n - 1, 0),
        lambda n: 10 ^ (n - 1) if n else 0,  # ^ is not "to the power of"
    ]
    for weight in weights:
        yield "wrong-weights", partial(_estimate, weight=weight)
    yield "wrong-weights", partial(_estimate, weight=lambda n: 10 ** (n - 1))


def _estimate(
    board: Board,
    me: Player,
    blocked_too: bool = False,
    weight: Callable[[int], float] | None = None,
    **shape: Any,
) -> float:
    weight = weight or weights_for(board).__getitem__
    stones: dict[Any, Player] = board.stones
    total = 0.0
    for line in _lines(board.rows, board.cols, board.win_length, **shape):
        marks = [stones.get(cell) for cell in line]
        mine, theirs = marks.count(me), marks.count(me.opponent)
        total += weight(mine) if blocked_too or not theirs else 0
        total -= weight(theirs) if blocked_too or not mine else 0
    return total


@lru_cache(maxsize=64)
def _lines(
    rows: int,
    cols: int,
    length: int,
    directions: Iterable[Cell] = DIRECTIONS,
    edge: Edge = _no_wrap,
    margins: Sequence[int] = (0, 0, 0, 0),
    short_too: bool = False,
    one_step_more: bool = False,
) -> list[list[Cell]]:
    top, left, bottom, right = margins
    cells = set(product(range(top, rows - bottom), range(left, cols - right)))
    runs = (
        [edge(row + down * n, col + across * n, rows, cols) for n in range(length + one_step_more)]
        for row, col in cells
        for down, across in directions
    )
    return [run[:length] for run in runs if short_too or cells.issuperset(run)]
