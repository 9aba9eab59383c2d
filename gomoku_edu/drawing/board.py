"""Pictures of boards."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, Point, shorten, text_width
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location, Move
from gomoku_edu.rules.player import Player

Window = tuple[range, range]  # the rows and the columns that are shown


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


class BoardSketch:
    """A board being drawn. It starts as the grid; each call adds a layer on top."""

    def __init__(
        self, board: Board, window: Window | None = None, *, cell: float, coordinates: bool = True
    ) -> None:
        self.board, self.cell = board, cell
        self.rows, self.cols = window or (range(board.rows), range(board.cols))
        self.left, self.top = (24, 4) if coordinates else (1, 1)
        right = self.left + cell * len(self.cols)
        bottom = self.top + cell * len(self.rows)
        self.canvas = Canvas(right + self.top, bottom + self.left - 2 * coordinates)
        self.canvas.description = describe_board(board) if coordinates else ""
        self._grid(right, bottom)
        if coordinates:
            self._coordinates(bottom)

    def centre(self, cell: Location) -> Point:
        x = self.left + (cell.col - self.cols.start + 0.5) * self.cell
        return x, self.top + (cell.row - self.rows.start + 0.5) * self.cell

    def shows(self, cell: Location) -> bool:
        return cell.row in self.rows and cell.col in self.cols

    def shade(self, cell: Location, colour: str | None, inset: float = 0.5, **style: Any) -> None:
        """Fill a cell, or with `stroke=`, outline it."""
        if self.shows(cell):
            x, y = self.centre(cell)
            half = self.cell / 2 - inset
            self.canvas.rect(x - half, y - half, 2 * half, 2 * half, fill=colour, **style)

    def outline(self, cell: Location, colour: str = theme.ACCENT, **style: Any) -> None:
        self.shade(cell, None, inset=1, stroke=colour, stroke_width=2.5, rx=3, **style)

    def dot(self, cell: Location, colour: str = theme.ACCENT, **style: Any) -> None:
        if self.shows(cell):
            self.canvas.circle(*self.centre(cell), self.cell * 0.13, fill=colour, **style)

    def label(
        self, cell: Location, text: str, size: float = theme.SMALLEST_TEXT, **style: Any
    ) -> None:
        if self.shows(cell):
            self.canvas.text(*self.centre(cell), text, size, **style)

    def line(self, cells: Sequence[Location], colour: str = theme.ACCENT, **style: Any) -> None:
        """A see-through band along the cells. Where lines overlap, it is stronger."""
        style = {"stroke_width": self.cell * 0.3, "opacity": 0.25, **style}
        if points := [self.centre(cell) for cell in cells if self.shows(cell)]:
            self.canvas.lines(points, stroke=colour, **style)

    def stones(self, numbered: Sequence[Location] = ()) -> None:
        """The marks, with the last move boxed and the winning line struck through."""
        self.shading(numbered)
        self.marks(numbered)

    def shading(self, numbered: Sequence[Location] = ()) -> None:
        """What `stones` draws first. Lines go between this and `marks`."""
        board, stones = self.board, self.board.stones
        for cell in numbered:
            self.shade(cell, theme.TINT[stones[cell]])
        for cell in board.winning_cells:
            self.shade(cell, theme.HIGHLIGHT, class_="ge-won")
        if board.last_move is not None:
            edge: dict[str, Any] = {
                "stroke": theme.INK,
                "stroke_width": 1.2 if self.cell > 16 else 0.7,
            }
            self.shade(board.last_move, theme.HIGHLIGHT, class_="ge-last", **edge)

    def marks(self, numbered: Sequence[Location] = ()) -> None:
        board, stones = self.board, self.board.stones
        for cell, player in stones.items():
            self.mark(cell, player, small=cell in numbered)
        # A stroke would run through the numbers; the shading shows the five without it.
        for line in board.lines if board.winner and not numbered else ():
            if all(stones.get(cell) is board.winner for cell in line):
                self.line(line, theme.INK, stroke_width=max(self.cell * 0.06, 1), opacity=0.8)
        for number, cell in enumerate(numbered, start=1):
            self._number(cell, number)

    def mark(self, cell: Location, player: Player, small: bool = False, **style: Any) -> None:
        if not self.shows(cell):
            return
        x, y = self.centre(cell)
        reach = self.cell * (0.19 if small else 0.25)
        if small:  # make room for a number in the top right corner
            x, y = x - self.cell * 0.14, y + self.cell * 0.14
        style |= {"stroke": theme.COLOUR[player], "stroke_width": max(reach * 0.42, 1.4)}
        if player is Player.O:
            self.canvas.circle(x, y, reach * 1.12, **style)
        else:
            down = [(x - reach, y - reach), (x + reach, y + reach)]
            self.canvas.lines(down, [(x - reach, y + reach), (x + reach, y - reach)], **style)

    def targets(self) -> None:
        """An invisible square on each cell, to hover over and to click."""
        for cell in self.board.locations:
            name, owner = self.board.move_name(cell), self.board[cell]
            self.shade(
                cell, "transparent", inset=1, data_cell=name, data_row=cell.row, data_col=cell.col,
                data_stone=owner or "", tooltip=f"{name} {tuple(cell)}",
            )  # fmt: skip

    def _number(self, cell: Location, number: int) -> None:
        if self.shows(cell):
            x, y = self.centre(cell)
            size = max(theme.SMALLEST_TEXT, self.cell * 0.28)
            corner = x + self.cell / 2 - 2.5, y - self.cell / 2 + size * 0.5 + 2
            self.canvas.text(*corner, str(number), size, font_weight="bold", text_anchor="end")

    def _grid(self, right: float, bottom: float) -> None:
        left, top = self.left, self.top
        self.canvas.rect(left, top, right - left, bottom - top, fill=theme.PANEL)
        ys = [top + n * self.cell for n in range(len(self.rows) + 1)]
        xs = [left + n * self.cell for n in range(len(self.cols) + 1)]
        strokes = [[(left, y), (right, y)] for y in ys] + [[(x, top), (x, bottom)] for x in xs]
        self.canvas.lines(*strokes, stroke=theme.GRID, stroke_width=1 if self.cell > 16 else 0.6)

    def _coordinates(self, bottom: float) -> None:
        size = theme.SMALLEST_TEXT
        for row in self.rows:
            y = self.centre(Location(row, 0))[1]
            self.canvas.text(12, y, str(self.board.rows - row), size, fill=theme.MUTED)
        for col in self.cols:
            x = self.centre(Location(0, col))[0]
            self.canvas.text(x, bottom + 11, ascii_lowercase[col], size, fill=theme.MUTED)
