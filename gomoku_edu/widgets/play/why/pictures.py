"""The pictures of "Why this move?": shaded candidates, and the play that is expected."""

from math import inf
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch
from gomoku_edu.drawing.canvas import Canvas, text_width
from gomoku_edu.drawing.charts.tables import brief
from gomoku_edu.drawing.grids import GridSketch, Window
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.values import Ending, rank, value_text
from gomoku_edu.widgets.board.cells import EDGES, cell_of, sketch_of
from gomoku_edu.widgets.play.why.causes import cause
from gomoku_edu.widgets.play.why.line_sums import estimate_weights, winnable_lines
from gomoku_edu.widgets.play.why.reasons import Outlook, Reasons
from gomoku_edu.widgets.play.why.sentences import cells_along, positions_along, worth

SMALLEST_LABEL, SMALLEST_CELL = theme.SMALLEST_TEXT, 15  # pixels
MOST_BANDS = 8


def shade_of(reasons: Reasons, outlook: Outlook) -> float:
    """How strongly to shade a move. It goes by rank, as values grow by powers of ten."""
    if outlook.visits:
        return round(0.06 + 0.54 * outlook.visits / max(o.visits for o in reasons.outlooks), 3)
    ranks = sorted({rank(each.value) for each in reasons.outlooks})
    place = ranks.index(rank(outlook.value)) / (len(ranks) - 1) if len(ranks) > 1 else 1
    return 0.15 if outlook.value == -inf else round(0.08 + 0.47 * place**2, 3)


def draw_candidates(sketch: GridSketch, reasons: Reasons, asked: list[Any]) -> None:
    """Shade each move that has a value, and write the value where there is room."""
    position, size = reasons.position, _label_size(sketch)
    for outlook in reasons.outlooks:
        if cell := cell_of(position, outlook.move):
            name = move_name(position, outlook.move)
            sketch.shade(
                cell, theme.BAD if outlook.value == -inf else theme.GOOD,
                opacity=shade_of(reasons, outlook), data_candidate=name,
                data_place=f"{cell.row},{cell.col}",
                data_worth=outlook_text(outlook, position.to_move),
            )  # fmt: skip
            weight = "bold" if outlook.move == reasons.played else None
            if (label := fitting_label(sketch, outlook)) and outlook.visits:
                (x, y), visits = sketch.centre(cell), brief(outlook.visits)
                sketch.canvas.text(
                    x, y - size * 0.55, label, size, font_weight=weight, data_value=name
                )
                sketch.canvas.text(x, y + size * 0.6, visits, SMALLEST_LABEL, data_visits=name)
            elif label:
                sketch.label(cell, label, size, font_weight=weight, data_value=name)
            elif outlook.value == -inf:  # red and green alone would not tell everyone
                sketch.label(cell, "−", SMALLEST_LABEL, fill=theme.BAD, font_weight="bold")
    if cell := cell_of(position, reasons.played):
        sketch.outline(cell)
    for move in asked:
        if cell := cell_of(position, move):
            sketch.outline(cell, theme.INK, stroke_dasharray="4 4")


def draw_causes(sketch: GridSketch, reasons: Reasons, asked: list[Any]) -> None:
    """A band along each line that the words speak of, in the colour of its move's outline."""
    bands: dict[tuple[Location, ...], str] = {}
    for move, colour in zip([reasons.played, *asked], (theme.ACCENT, theme.INK), strict=False):
        if (found := cause(reasons, move)) and found.cells:
            bands.setdefault(tuple(sorted(found.cells)), colour)
    for cells, colour in bands.items():
        sketch.line(cells, colour, opacity=0.2, class_="ge-cause")


def fitting_label(sketch: GridSketch, outlook: Outlook) -> str:
    """The value as it is written in a cell, or "" if there is no room."""
    room = sketch.cell + 4.5  # as text_width errs on the wide side
    fitting = (t for t in labels(outlook) if text_width(t, _label_size(sketch)) <= room)
    return next(fitting, "") if sketch.cell >= 28 else ""


def _label_size(sketch: GridSketch) -> float:
    return max(SMALLEST_LABEL, min(sketch.cell * 0.28, 16))


def outlook_text(outlook: Outlook, me: Player) -> str:
    if outlook.visits:
        return f"{outlook.value:.0%} for {me} in {outlook.visits:,} games"
    return worth(outlook.value, me)


def labels(outlook: Outlook) -> list[str]:
    """Ways to write its value, the longest first."""
    value = outlook.value
    if outlook.visits:
        return [f"{value:.0%}"]
    if isinstance(value, Ending):
        word = "win" if value > 0 else "loss"
        return [f"{word} {value.plies}", word]
    if 100 <= abs(value) < 1e100:
        return [value_text(value), brief(value)]
    return [value_text(value), value_text(round(value, 2))]


def draw_line(reasons: Reasons, outlook: Outlook, beside: list[Outlook], room: int) -> Canvas:
    """Where the expected play ends, with its moves numbered. Pictures `beside` it match it."""
    steps = positions_along(reasons.position, outlook.line)
    last, sketch = steps[-1], sketch_of(steps[-1], room)
    if sketch is None:
        return draw_position(last, room=room)
    if isinstance(last, Board):
        sketch = _with_lines(last, _window(reasons, beside, room), reasons.searcher, room)
    sketch.shade_won(reasons.rules.winning_runs(steps[-2], last))
    sketch.marks()
    for number, cell in enumerate(cells_along(steps, outlook.line), start=1):
        if cell:
            sketch.numbered_stone(cell, steps[number - 1].to_move, number)
    return sketch.canvas


def _bands(board: Board, searcher: Any) -> list[tuple[Line, Player]]:
    """The fullest lines: those with the most marks, and the next kind if they are still few."""
    if estimate_weights(board, searcher) is None:
        return []
    lines = [
        (marks, line, p) for p in Player for line, marks in winnable_lines(board, p) if marks > 1
    ]
    least = max((marks for marks, _, _ in lines), default=0)
    while least > 2 and sum(marks >= least - 1 for marks, _, _ in lines) <= MOST_BANDS:
        least -= 1
    return [(line, player) for marks, line, player in lines if marks >= least]


def _window(reasons: Reasons, outlooks: list[Outlook], room: int) -> Window:
    """The part of the board that matters, or in a long game just the part around the moves."""
    played: list[Location] = []
    banded: list[Location] = []
    for outlook in outlooks:
        steps = positions_along(reasons.position, outlook.line)
        played += [*filter(None, cells_along(steps, outlook.line)), *steps[-1].winning_cells]
        banded += [cell for line, _ in _bands(steps[-1], reasons.searcher) for cell in line]
    board, most = reasons.position, room // SMALLEST_CELL
    for cells in ([*board.stones, *played, *banded], [*played, *banded], played):
        rows, cols = zip(*cells or board.locations, strict=True)
        window = _span(rows, board.rows), _span(cols, board.cols)
        if max(map(len, window)) <= most:
            break
    return window


def _span(places: tuple[int, ...], size: int) -> range:
    margin = max(6 - max(places) + min(places), 0) // 2  # so that it is five long, or more
    return range(max(min(places) - margin, 0), min(max(places) + margin + 1, size))


def _with_lines(board: Board, window: Window, searcher: Any, room: int) -> GridSketch:
    across = max(map(len, window))
    edges = room - EDGES >= across * 18  # a small picture needs all its room for the stones
    cell = min((room - (EDGES if edges else 2)) // across, 44)
    sketch = BoardSketch(board, window, cell=cell, coordinates=edges)
    for won in board.winning_cells:
        sketch.shade(won, theme.HIGHLIGHT)
    for line, player in _bands(board, searcher):
        sketch.line(line, theme.COLOUR[player], opacity=0.22, class_="ge-band")
    return sketch
