"""Pictures of any grid of marks: tic-tac-toe, Connect Four, chess."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, Point, shorten, text_width
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player

Rows = Sequence[Sequence[str]]  # "." is an empty cell
Window = tuple[range, range]  # the rows and the columns that are shown

EMPTY, LONGEST_MARK, SMALLEST_MARK = ".", 5, 11
_PLAYERS = {"X": Player.X, "x": Player.X, "O": Player.O, "o": Player.O}
_CHESSMEN = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
# A mark has the same colour on every board. It is always written too, so this claims nothing.
_TINTS = dict.fromkeys(["1", "B", "b", "Y", "y"], Player.X)
_TINTS |= dict.fromkeys(["2", "-1", "R", "r", "W", "w"], Player.O)
_WALLS = "%", "#"  # shaded, so that the pieces in a maze stand out
# Printing has no font for emoji.
_DISCS = {"🔴": "R", "🟡": "Y", "🔵": "B", "🟢": "G", "⚫": "●", "⚪": "○", "❌": "X", "⭕": "O"}


class GridSketch:
    """A grid being drawn. It starts empty; each call adds a layer on top.

    before: the grid of a move ago. The cells that have changed are shaded.
    edges: names to write beside the rows and under the columns.

    >>> sketch = GridSketch(["X.", ".O"], cell=20)
    >>> sketch.stones()
    >>> sketch.canvas.description
    '2×2 grid. Row 1: X, empty. Row 2: empty, O.'
    """

    def __init__(
        self, grid: Rows, window: Window | None = None, *, cell: float,
        before: Rows | None = None, edges: tuple[Sequence[str], Sequence[str]] | None = None,
    ) -> None:  # fmt: skip
        self.grid, self.before, self.cell = grid, before, cell
        self.rows, self.cols = window or whole(grid)
        self.left, self.top = (24, 4) if edges else (1, 1)
        right = self.left + cell * len(self.cols)
        bottom = self.top + cell * len(self.rows)
        self.canvas = Canvas(right + self.top, bottom + (22 if edges else 1), self.describe())
        self._lines(right, bottom)
        if edges:
            self._name_edges(*edges, bottom)

    def describe(self) -> str:
        """The grid in words, for a screen reader."""
        rows = [
            f"Row {number}: {', '.join('empty' if mark == EMPTY else mark for mark in row)}."
            for number, row in enumerate(self.grid, start=1)
        ]
        return " ".join(["{}×{} grid.".format(*map(len, whole(self.grid))), *rows])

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

    def stones(self) -> None:
        """The marks, with the last move boxed."""
        self.shading()
        self.marks()

    def shade_won(self, runs: Iterable[Sequence[Location]]) -> None:
        """Shade the lines that won. This goes under the marks, and `strike` over them."""
        for cell in sorted({cell for run in runs for cell in run}):
            self.shade(cell, theme.HIGHLIGHT, class_="ge-won")

    def strike(self, run: Sequence[Location]) -> None:
        self.line(run, theme.INK, stroke_width=max(self.cell * 0.06, 1), opacity=0.8)

    def shading(self) -> None:
        """What `stones` draws first. Lines go between this and `marks`."""
        if _is_chess(self.grid):
            for cell, _ in cells(self.grid):
                if sum(cell) % 2:
                    self.shade(cell, theme.GRID, opacity=0.55)
        if self.before is not None and whole(self.before) == whole(self.grid):
            old = dict(cells(self.before))
            for cell, mark in cells(self.grid):
                if old.get(cell) != mark:
                    self._last_move(cell)

    def marks(self) -> None:
        chess = _is_chess(self.grid)
        for cell, mark in cells(self.grid):
            if mark == EMPTY or not self.shows(cell):
                continue
            mark = _plain(mark)
            if chess:
                # The variation selector asks for a letter, not for an emoji.
                colour = theme.COLOUR[Player.X if mark.isupper() else Player.O]
                size = max(self.cell * 0.9, SMALLEST_MARK)
                self.label(cell, _CHESSMEN[mark] + "\ufe0e" * (mark == "p"), size, fill=colour)
            elif mark in _PLAYERS:
                self.mark(cell, _PLAYERS[mark])
            elif mark in _WALLS:
                self.shade(cell, theme.GRID)
                self.label(cell, mark, max(SMALLEST_MARK, self.cell * 0.4), fill=theme.MUTED)
            else:
                self._written(cell, mark)

    def mark(self, cell: Location, player: Player, small: bool = False, **style: Any) -> None:
        if not self.shows(cell):
            return
        x, y = self.centre(cell)
        reach = self.cell * (0.19 if small else 0.25 if self.cell > 12 else 0.28)
        if small:  # make room for a number in the top right corner
            x, y = x - self.cell * 0.14, y + self.cell * 0.14
        style |= {"stroke": theme.COLOUR[player], "stroke_width": max(reach * 0.42, 1.3)}
        if player is Player.O:
            self.canvas.circle(x, y, reach * 1.12, **style)
        else:
            down = [(x - reach, y - reach), (x + reach, y + reach)]
            self.canvas.lines(down, [(x - reach, y + reach), (x + reach, y - reach)], **style)

    def numbered_stone(self, cell: Location, player: Player, number: int) -> None:
        """X's stones are square and O's are round, so that colour is not the only sign."""
        corner, inset = (
            self.cell * (0.12 if player is Player.X else 0.5),
            max(self.cell * 0.08, 0.5),
        )
        self.shade(cell, theme.COLOUR[player], inset=inset, rx=corner, class_="ge-numbered")
        size = max(theme.SMALLEST_TEXT, self.cell * (0.5 if number < 100 else 0.42))
        self.label(cell, str(number), size, fill=theme.PAPER, font_weight="bold")

    def targets(self) -> None:
        """An invisible square on each cell, to hover over and to click."""
        for cell, mark in cells(self.grid):
            name, tooltip = self._cell_names(cell)
            self.shade(
                cell, "transparent", inset=1, data_cell=name, data_row=cell.row, data_col=cell.col,
                data_stone="" if mark == EMPTY else mark, tooltip=tooltip,
            )  # fmt: skip

    def _cell_names(self, cell: Location) -> tuple[str, str]:
        return f"row {cell.row}, column {cell.col}", str(tuple(cell))

    def _last_move(self, cell: Location) -> None:
        width = 1.2 if self.cell > 16 else 0.7 if self.cell > 10 else 0.4
        self.shade(cell, theme.HIGHLIGHT, class_="ge-last", stroke=theme.INK, stroke_width=width)

    def _written(self, cell: Location, mark: str) -> None:
        side = _TINTS.get(mark)
        if side and self.cell > 20:
            rim: dict[str, Any] = {"fill": theme.TINT[side], "stroke": theme.COLOUR[side]}
            self.canvas.circle(*self.centre(cell), self.cell * 0.4, stroke_width=1.5, **rim)
        size = max(SMALLEST_MARK, min(self.cell * 0.48, self.cell * 0.7 / text_width(mark, 1)))
        colour = theme.COLOUR[side] if side else theme.MUTED if mark == "0" else theme.INK
        self.label(cell, mark, size, fill=colour, font_weight=None if mark == "0" else "bold")

    def _lines(self, right: float, bottom: float) -> None:
        left, top = self.left, self.top
        self.canvas.rect(left, top, right - left, bottom - top, fill=theme.PANEL)
        ys = [top + n * self.cell for n in range(len(self.rows) + 1)]
        xs = [left + n * self.cell for n in range(len(self.cols) + 1)]
        strokes = [[(left, y), (right, y)] for y in ys] + [[(x, top), (x, bottom)] for x in xs]
        self.canvas.lines(*strokes, stroke=theme.GRID, stroke_width=1 if self.cell > 16 else 0.6)

    def _name_edges(self, rows: Sequence[str], cols: Sequence[str], bottom: float) -> None:
        size = theme.SMALLEST_TEXT
        every = 1 if self.cell >= size else 2  # or the names would touch
        for row in self.rows[::every] if rows else ():
            y = self.centre(Location(row, 0))[1]
            self.canvas.text(12, y, rows[row], size, fill=theme.MUTED)
        for col in self.cols[::every] if cols else ():
            x = self.centre(Location(0, col))[0]
            self.canvas.text(x, bottom + 11, cols[col], size, fill=theme.MUTED)


def whole(grid: Rows) -> Window:
    return range(len(grid)), range(max(map(len, grid), default=0))


def cells(grid: Rows) -> Iterator[tuple[Location, str]]:
    for row, marks in enumerate(grid):
        for col, mark in enumerate(marks):
            yield Location(row, col), mark


def smallest_cell(grid: Rows) -> int:
    """How small the cells can be, with every mark still readable."""
    written = {_plain(mark) for row in grid for mark in row} - {EMPTY, *_PLAYERS}
    return max([7, *(max(13, round(text_width(mark, SMALLEST_MARK)) + 2) for mark in written)])


def _plain(mark: str) -> str:
    return _DISCS.get(mark.rstrip("\ufe0f")) or shorten(mark, LONGEST_MARK) or "_"


def _is_chess(grid: Rows) -> bool:
    marks = {mark for row in grid for mark in row}
    return {"K", "k"} <= marks <= {EMPTY, *_CHESSMEN}
