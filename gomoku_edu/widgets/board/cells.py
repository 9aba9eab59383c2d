"""Which cell a move belongs to, in any game that has a grid."""

from typing import Any

from gomoku_edu.drawing.board import BoardSketch
from gomoku_edu.drawing.grids import EMPTY, GridSketch, cells, smallest_cell, whole
from gomoku_edu.drawing.positions import MOST_CELLS
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.position import grid_of

EDGES = 28  # pixels that a Board's coordinates take
LARGEST_CELL = 96


def sketch_of(position: Any, room: int, before: Any = None) -> GridSketch | None:
    """An empty grid about `room` pixels across. None if the position is drawn in another way."""
    if getattr(type(position), "_repr_svg_", None) not in (None, Board._repr_svg_):
        return None
    if isinstance(position, Board):
        return board_sketch(position, room)
    grid = grid_of(position)
    if not grid or (across := max(map(len, whole(grid)))) > MOST_CELLS:
        return None
    cell = max(smallest_cell(grid), min(LARGEST_CELL, (room - 2) // across))
    return GridSketch(grid, cell=cell, before=None if before is None else grid_of(before))


def board_sketch(board: Board, room: int) -> BoardSketch:
    cell = (room - EDGES) // max(board.rows, board.cols)
    return BoardSketch(board, cell=max(7, min(LARGEST_CELL, cell)))


def moves_are_cells(position: Any) -> bool:
    """They are on a Board, unless a subclass moves in another way, such as by column."""
    return isinstance(position, Board) and all(isinstance(m, tuple) for m in position.legal_moves())


def cell_of(position: Any, move: Any) -> Location | None:
    """The one cell that this move fills, though it may turn others over."""
    if isinstance(position, Board) and isinstance(move, tuple):
        return position.locate(move)
    old, new = (dict(cells(grid_of(each) or ())) for each in (position, position.play(move)))
    changed = [cell for cell in new if old.get(cell) != new[cell]]
    filled = [cell for cell in changed if old.get(cell) == EMPTY]
    if len(changed) > 1 and any(new[cell] == EMPTY for cell in changed):
        return None  # a piece has moved
    return changed[0] if len(changed) == 1 else filled[0] if len(filled) == 1 else None


def moves_by_cell(position: Any, moves: list[Any], columns: list[int]) -> dict[Location, Any]:
    """The move that a click on each cell means. A cell that two moves fill means neither.

    If the moves are these `columns`, any cell of a column will do.
    """
    if columns:
        rows, pairs = range(len(grid_of(position) or ())), zip(columns, moves, strict=True)
        return {Location(row, column): move for column, move in pairs for row in rows}
    places = [cell_of(position, move) for move in moves]
    filled = zip(places, moves, strict=True)
    return {cell: move for cell, move in filled if cell and places.count(cell) == 1}
