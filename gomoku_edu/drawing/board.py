"""Pictures of boards."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import shorten, text_width
from gomoku_edu.drawing.grids import EMPTY, GridSketch
from gomoku_edu.drawing.grids import Window as Window
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location, Move
from gomoku_edu.rules.player import Player


def draw_board(
    board: Board,
    *,
    dots: Iterable[Move] = (),
    labels: Mapping[Any, object] | None = None,
    lines: Iterable[Iterable[Move]] = (),
    moves: Sequence[Move] = (),
    crop: bool = False,
) -> Picture:
    """Draw a board, with the last move and any winning line marked.

    dots: cells to mark with a dot.
    labels: a few characters to write in each of these cells.
    lines: lines of cells to trace over.
    moves: moves to play first, which are shown numbered.
    crop: show only the part near the stones and the marks.

    >>> from gomoku_edu import adjacent_moves
    >>> board = Board.from_moves("e5 d4")
    >>> draw_board(board, dots=adjacent_moves(board))
    <Picture: 9×9 board. X: e5. O: d4. X to move.>
    """
    if not isinstance(board, Board):
        raise TypeError(f"draw_board takes a Board, not {board!r:.60}.")
    for move in moves:
        board = board.play(move)
    dotted = [board.locate(cell) for cell in dots]
    texts = {board.locate(cell): shorten(str(text), 12) for cell, text in (labels or {}).items()}
    traced = [[board.locate(cell) for cell in line] for line in lines]
    marked = [*dotted, *texts, *(cell for line in traced for cell in line)]
    window = window_around(board, marked, margin=1) if crop else None
    sketch = BoardSketch(board, window, cell=cell_to_fit(board, texts.values()))
    numbered = [board.locate(move) for move in moves]
    sketch.shading(numbered)
    for line in traced:
        sketch.line(line)
    for cell in board.stones if len(traced) > 4 else ():  # many lines would drown the marks
        if sketch.shows(cell):
            sketch.canvas.circle(*sketch.centre(cell), sketch.cell * 0.38, fill=theme.PANEL)
    sketch.marks(numbered)
    for cell in dotted:
        sketch.dot(cell)
    widest = max((text_width(text, 1) for text in texts.values()), default=0)
    size = max(theme.SMALLEST_TEXT, min(sketch.cell * 0.4, (sketch.cell - 8) / (widest or 1)))
    for cell, text in texts.items():
        sketch.label(cell, text, size)
    return Picture(sketch.canvas)


def cell_to_fit(board: Board, labels: Iterable[str] = (), room: int = 342) -> int:
    """A cell size that makes the board about `room` pixels across, or more if labels need it."""
    usual = max(22, min(56, room // max(board.rows, board.cols)))
    return max([usual, *(round(text_width(text, theme.SMALLEST_TEXT)) + 4 for text in labels)])


def window_around(board: Board, cells: Iterable[Location] = (), margin: int = 0) -> Window:
    """The smallest part of the board that holds its stones and these cells, plus a margin."""
    held = [*board.stones, *cells] or [Location(board.rows // 2, board.cols // 2)]
    rows, cols = zip(*held, strict=True)
    return (
        range(max(min(rows) - margin, 0), min(max(rows) + margin + 1, board.rows)),
        range(max(min(cols) - margin, 0), min(max(cols) + margin + 1, board.cols)),
    )


def describe_board(board: Board) -> str:
    """The board in words, for a screen reader."""
    parts = [f"{board.rows}×{board.cols} board"]
    stones = board.stones
    for player in Player:
        if names := [board.move_name(cell) for cell in stones if stones[cell] is player]:
            parts.append(f"{player}: {' '.join(names)}")
    ending = f"{board.winner} has won" if board.winner else "Draw"
    return ". ".join([*parts, ending if board.is_over else f"{board.to_move} to move"]) + "."


class BoardSketch(GridSketch):
    """A Board being drawn, which also knows its last move and its winning line."""

    def __init__(
        self, board: Board, window: Window | None = None, *, cell: float, coordinates: bool = True
    ) -> None:
        self.board, grid = board, [[EMPTY] * board.cols for _ in range(board.rows)]
        for (row, col), player in board.stones.items():
            grid[row][col] = str(player)
        edges = [str(board.rows - row) for row in range(board.rows)], ascii_lowercase
        super().__init__(grid, window, cell=cell, edges=edges if coordinates else None)

    def describe(self) -> str:
        return describe_board(self.board)

    def stones(self, numbered: Sequence[Location] = ()) -> None:
        """The marks, with the last move boxed and the winning line struck through."""
        self.shading(numbered)
        self.marks(numbered)

    def shading(self, numbered: Sequence[Location] = ()) -> None:
        """What `stones` draws first. Lines go between this and `marks`."""
        board, stones = self.board, self.board.stones
        for cell in numbered:
            self.shade(cell, theme.TINT[stones[cell]])
        self.shade_won([board.winning_cells])
        if board.last_move is not None:
            self._last_move(board.last_move)

    def marks(self, numbered: Sequence[Location] = ()) -> None:
        board, stones = self.board, self.board.stones
        for cell, player in stones.items():
            self.mark(cell, player, small=cell in numbered)
        # A stroke would run through the numbers; the shading shows the five without it.
        for line in board.lines if board.winner and not numbered else ():
            if all(stones.get(cell) is board.winner for cell in line):
                self.strike(line)
        for number, cell in enumerate(numbered, start=1):
            self._number(cell, number)

    def _cell_names(self, cell: Location) -> tuple[str, str]:
        name = self.board.move_name(cell)
        return name, f"{name} {tuple(cell)}"

    def _number(self, cell: Location, number: int) -> None:
        if self.shows(cell):
            x, y = self.centre(cell)
            size = max(theme.SMALLEST_TEXT, self.cell * 0.28)
            corner = x + self.cell / 2 - 2.5, y - self.cell / 2 + size * 0.5 + 2
            self.canvas.text(*corner, str(number), size, font_weight="bold", text_anchor="end")
