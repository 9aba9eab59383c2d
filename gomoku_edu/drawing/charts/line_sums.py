"""Pictures of the line heuristic: lines side by side, strips of cells, and a heat map."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, describe_board
from gomoku_edu.drawing.canvas import Canvas, Point, text_width
from gomoku_edu.drawing.charts.tables import brief, draw_table
from gomoku_edu.drawing.grids import EMPTY, GridSketch
from gomoku_edu.labs.sums import Sums, Term, counts, direction, line_name, total
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import value_text

DIRECTIONS = {(0, 1): "Across", (1, 0): "Down", (1, 1): "Diagonal \\", (1, -1): "Diagonal /"}
STRIPS_WIDTH, STRIPS_LEFT, STRIP_PITCH = 560, 48, 17
MOST_STRIPS = 60  # for one direction


def blank_sketch(board: Board, room: int, gains: Iterable[float] = ()) -> BoardSketch:
    """A grid about `room` pixels across, or more if its cells could not hold these gains."""
    needed = [round(0.95 * text_width(_gain_text(gain), theme.SMALLEST_TEXT)) for gain in gains]
    return BoardSketch(board, cell=max(24, min(72, room // max(board.rows, board.cols)), *needed))


def _gain_text(gain: float) -> str:
    return re.sub(r"\b0\.", ".", brief(gain))


def by_direction(terms: Iterable[Term]) -> dict[str, list[tuple[int, Term]]]:
    """The lines of each direction, numbered from 1 through all four."""
    groups: dict[str, list[tuple[int, Term]]] = {name: [] for name in DIRECTIONS.values()}
    ways = list(DIRECTIONS)
    ordered = sorted(terms, key=lambda term: (ways.index(direction(term.line)), term.line[0]))
    for number, term in enumerate(ordered, start=1):
        groups[DIRECTIONS[direction(term.line)]].append((number, term))
    return groups


def draw_lines(
    sketch: BoardSketch, terms: Iterable[Term], player: Player, faint: bool = False
) -> None:
    """Overlapping lines run in lanes, so that each can be counted. More marks, thicker line."""
    for term in sorted(terms, key=lambda term: (term.winnable, term.marks)):
        style: dict[str, Any] = {"stroke": theme.MUTED, "stroke_dasharray": "2 4"}
        if term.winnable:
            style = {"stroke": theme.COLOUR[player]}
        sketch.canvas.lines(
            _ends(sketch, term), opacity=0.11 if faint else 0.9 if term.marks else 0.5,
            stroke_width=min(0.8 + 1.0 * term.marks, 4.5) if term.winnable else 1.2,
            class_="ge-line" if term.winnable else "ge-blocked", **style,
        )  # fmt: skip


def draw_numbers(sketch: BoardSketch, numbered: Sequence[tuple[int, Term]], player: Player) -> None:
    """Each at its line's start, unless two share a cell. Lines of one direction never do."""
    if len({term.line[0] for _, term in numbered}) < len(numbered):
        return
    for number, term in numbered:
        (x, y), width = _ends(sketch, term)[0], max(15, text_width(str(number), 12) + 2)
        x, y = min(x, sketch.canvas.width - width / 2 - 1), max(y, 8)
        colour = theme.COLOUR[player] if term.winnable else theme.MUTED
        sketch.canvas.rect(x - width / 2, y - 7, width, 14, rx=7, fill=theme.PAPER, stroke=colour)
        sketch.canvas.text(x, y, str(number), 12, class_="ge-number")


def _ends(sketch: BoardSketch, term: Term) -> list[Point]:
    length, (down, across), first = len(term.line), direction(term.line), term.line[0]
    lane = (first.row if down else first.col) % length - (length - 1) / 2
    shift = lane * min(sketch.cell * 0.74 / length, 7) / (down**2 + across**2) ** 0.75
    ends = []
    for cell, beyond in ((first, -0.3), (term.line[-1], 0.3)):
        (x, y), reach = sketch.centre(cell), beyond * sketch.cell
        ends.append((x + across * reach - down * shift, y + down * reach + across * shift))
    return ends


def draw_progress(sketch: BoardSketch, terms: Sequence[Term], player: Player) -> None:
    """The line that was added last, over faint traces of those that were counted before."""
    for cell in terms[-1].line if terms else ():
        sketch.shade(cell, theme.HIGHLIGHT)
    draw_lines(sketch, [term for term in terms[:-1] if term.winnable], player, faint=True)
    for term in terms[-1:]:
        colour, dashes = (theme.COLOUR[player], None) if term.winnable else (theme.MUTED, "2 9")
        sketch.line(term.line, colour, stroke_width=5, opacity=1, stroke_dasharray=dashes)


def draw_stones(sketch: BoardSketch) -> None:
    """The marks, each on a disc that hides the lines behind it."""
    for cell in sketch.board.winning_cells:
        sketch.shade(cell, theme.HIGHLIGHT, opacity=0.6)
    for cell, player in sketch.board.stones.items():
        sketch.canvas.circle(*sketch.centre(cell), sketch.cell * 0.4, fill=theme.TINT[player])
        sketch.mark(cell, player)


def draw_gains(sketch: BoardSketch, gains: Mapping[Location, float]) -> None:
    """The stronger the colour, the larger the gain. A loss takes the opponent's colour."""
    board, mover = sketch.board, sketch.board.to_move
    sizes = [math.log(1 + abs(gain)) for gain in gains.values()]
    least, most = min(sizes, default=0), max(sizes, default=0)
    for (cell, gain), size in zip(gains.items(), sizes, strict=True):
        heat = ((size - least) / (most - least)) ** 2 if most > least else 0
        sketch.shade(cell, theme.COLOUR[mover if gain >= 0 else mover.opponent], opacity=0.5 * heat)
        text = "win" if board.play(cell).winner else _gain_text(gain)
        size = max(theme.SMALLEST_TEXT, min(sketch.cell * 0.33, 18))
        weight = "bold" if heat > 0.6 else "normal"
        sketch.canvas.text(*sketch.centre(cell), text, size, font_weight=weight, class_="ge-gain")


def draw_strips(
    board: Board, terms: Sequence[Term], cell: Location | None = None, width: int = STRIPS_WIDTH
) -> Canvas:
    """Each line laid flat before its points, in a row for each direction.

    They are numbered as on the board, unless they are the lines through a `cell`.
    """
    number_width = text_width(str(len(terms)), 12) + 2 if cell is None else 0
    points = max((text_width(brief(term.points), 12) for term in terms), default=0)
    room, beside, length = width - STRIPS_LEFT, number_width + points + 7, board.win_length
    size = max(8, min(13, (room / length - beside) // length))  # a stone's lines share one row
    across = max(int(room // (beside + size * length)), 1)
    canvas = Canvas(max(width, STRIPS_LEFT + beside + size * length), 2, "The lines, one by one.")
    for name, group in by_direction(terms).items():
        canvas.description += f" {name}: {len(group)}."
        if group:
            canvas.text(2, canvas.height + 8, name.replace("onal", "."), 12, text_anchor="start")
        for place, (number, term) in enumerate(group[:MOST_STRIPS]):
            x = STRIPS_LEFT + room / across * (place % across) + number_width
            y = canvas.height + STRIP_PITCH * (place // across)
            if number_width:
                canvas.text(x - 1, y + 8, str(number), 12, fill=theme.MUTED, text_anchor="end")
            canvas.place(strip := _strip(board, term, cell, size), x, y + (14 - size) / 2)
            style: dict[str, Any] = (
                {"font_weight": "bold"} if term.points else {"fill": theme.MUTED}
            )
            canvas.text(
                x + strip.width + 2, y + 8, brief(term.points), 12, text_anchor="start", **style
            )
            canvas.description += (
                f" {line_name(board, term.line)} scores {value_text(term.points)}."
            )
        canvas.height += STRIP_PITCH * math.ceil(min(len(group), MOST_STRIPS) / across)
        if len(group) > MOST_STRIPS:
            more = f"+{len(group) - MOST_STRIPS} more"
            canvas.text(STRIPS_LEFT, canvas.height + 8, more, 12, text_anchor="start")
            canvas.height += STRIP_PITCH
    return canvas


def _strip(board: Board, term: Term, cell: Location | None, size: float) -> Canvas:
    sketch = GridSketch([[str(board[each] or EMPTY) for each in term.line]], cell=size)
    if cell is not None:
        sketch.shade(Location(0, term.line.index(cell)), theme.HIGHLIGHT)
    sketch.marks()
    sketch.canvas.rect(
        0, 0, sketch.canvas.width, sketch.canvas.height,
        fill="transparent", class_="ge-strip", tooltip=line_name(board, term.line),
    )  # fmt: skip
    return sketch.canvas


def draw_summary(
    board: Canvas,
    sums: Sums,
    terms: Mapping[Player, Sequence[Term]],
    notes: Sequence[str],
    strips: Canvas | None = None,
) -> Canvas:
    """The board, with the count × weight table and some text beside it, above the strips."""
    rows, tally = (
        [["Marks", "X: lines × weight", "O: lines × weight"]],
        [counts(terms[p]) for p in Player],
    )
    for marks, weight in enumerate(sums.weights):
        products = [
            f"{t[marks]} × {value_text(weight)} = {value_text(t[marks] * weight)}" for t in tally
        ]
        rows.append([str(marks), *products])
    table = draw_table([*rows, ["Score", *(value_text(total(terms[p])) for p in Player)]])
    left, width = board.width + 20, max(table.width, *(text_width(note, 13) for note in notes))
    height = max(board.height, table.height + 24 + 22 * len(notes))
    canvas = Canvas(left + width + 8, height, " ".join([describe_board(sums.board), *notes]))
    if strips:
        canvas.place(strips, 0, height + 4)
        canvas.width, canvas.height = max(canvas.width, strips.width), height + strips.height + 8
    canvas.place(board, 0, 0)
    canvas.place(table, left, 4)
    for row, note in enumerate(notes):
        canvas.text(left + 8, table.height + 26 + 22 * row, note, 14, text_anchor="start")
    return canvas
