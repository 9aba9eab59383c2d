"""The board as a search sees it at one step."""

from collections import Counter

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, cell_to_fit, window_around
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.heuristics import line_estimate, weights_for
from gomoku_edu.line_tally import marked_lines
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.scores import score

MOST_LINES = 12  # for each player; more would hide the stones
ROOM = 250  # pixels


def draw_moment(log: Log, step: int) -> tuple[Canvas, list[str]]:
    """The current node's board, and a few lines that say what is marked on it."""
    node = log.nodes[step]
    board, root = log.position(node), log.position(0)
    played = [log.moves[each] for each in log.lineage(node)[1:]]
    played = [move for move in played if isinstance(move, Location) and board[move]]
    sketch, captions = _empty_sketch(board, root, log.depth, played), []
    sketch.shading(played)
    if log.reason(node) == "estimated" and log.valued_at(node) <= step:
        captions = _draw_estimate(sketch, log, node)
    sketch.marks(played)
    if log.listed(node) and step > log.entered[node]:
        captions = _draw_waiting_moves(sketch, log, node, step)
    return sketch.canvas, captions


def _empty_sketch(
    board: Board, root: Board, depth: int | None, played: list[Location]
) -> BoardSketch:
    """A large board is cropped, around the root's stones so that it holds still."""
    if max(board.rows, board.cols) <= 9 or (board.rows, board.cols) != (root.rows, root.cols):
        return BoardSketch(board, cell=cell_to_fit(board, room=ROOM))
    rows, cols = window = window_around(root, margin=min(depth or 3, 4))
    if any(cell.row not in rows or cell.col not in cols for cell in played):
        rows, cols = window = range(board.rows), range(board.cols)
    return BoardSketch(board, window, cell=max(20, min(32, ROOM // max(len(rows), len(cols)))))


def _draw_waiting_moves(sketch: BoardSketch, log: Log, node: int, step: int) -> list[str]:
    tried = {log.moves[child] for child in log.children(node) if log.entered[child] <= step}
    waiting = [move for move in log.listed(node) or () if move not in tried]
    cut = 0 <= log.cut_at(node) <= step
    for move in waiting:
        if cut:
            sketch.dot(move, theme.PANEL, stroke=theme.MUTED, stroke_width=1.5, class_="ge-cut")
        else:
            sketch.dot(move, class_="ge-waiting")
    if not waiting:
        return []
    fate = "still to try" if not cut else "not visited" if log.watched else "cut off"
    return [f"{'○' if cut else '●'} {len(waiting)} {fate}"]


def _draw_estimate(sketch: BoardSketch, log: Log, node: int) -> list[str]:
    """The lines that made the estimate, if the line heuristic did make it."""
    board, view = sketch.board, log.view(node)
    try:
        weights = weights_for(board, log.weights)
    except ValueError:
        return []
    if weights[0] or score(log, node) != line_estimate(board, view, weights=weights):
        return []
    sums = [_draw_lines(sketch, player, weights) for player in (view, view.opponent)]
    return ["Winnable lines × weight", *sums]


def _draw_lines(sketch: BoardSketch, player: Player, weights: tuple[int, ...]) -> str:
    lines = marked_lines(sketch.board, player)
    most = max(lines.values(), default=0)
    shown = sorted(lines, key=lines.__getitem__, reverse=True)[:MOST_LINES]
    for line in shown:
        width = sketch.cell * (0.34 if lines[line] == most > 1 else 0.1)
        sketch.line(line, theme.COLOUR[player], stroke_width=width, opacity=0.2, class_="ge-line")
    counts = sorted(Counter(lines.values()).items(), reverse=True)
    total = sum(count * weights[marks] for marks, count in counts)
    terms = " + ".join(f"{count}×{weights[marks]}" for marks, count in counts)
    return f"{player}: {terms} = {total}" if terms else f"{player}: 0"
