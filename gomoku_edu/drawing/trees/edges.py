"""The edges between two rows of a tree picture. None of them runs through any text."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, Point, text_width
from gomoku_edu.drawing.trees.items import Item
from gomoku_edu.drawing.trees.nodes import Box

LABEL_SIZE, LABEL_HEIGHT = 13, 16
FAN_GAP, BAR_GAP = 58, 29  # between rows, for slanting edges and for those that hang from a bar
BARE_GAP = 34  # for slanting edges with no names
FLATTEST = 0.09  # slope; flatter edges are a blur


class Span(NamedTuple):
    """What an edge must join, and how wide its label is."""

    start: Point
    end: Point
    label: float


class Route(NamedTuple):
    strokes: list[list[Point]]
    label: Point  # its centre
    cut: tuple[Point, Point]  # where a cut is marked, and the edge's direction there


def label_width(item: Item) -> float:
    return text_width(item.move, LABEL_SIZE) + 3 if item.move else 0


def can_fan(spans: Sequence[Span]) -> bool:
    """Would slanting edges be steep enough to tell apart?"""
    return max(abs(span.end[0] - span.start[0]) for span in spans) * FLATTEST <= FAN_GAP


def fan(spans: Sequence[Span], obstacles: Sequence[Box], floor: float) -> list[Route]:
    """The plainest slanting edges that touch no text. The row above ends at `floor`."""
    for bend, share in itertools.product((False, True), (0.56, 0.68, None)):
        routes = [_slant(span, floor if bend else span.start[1], share) for span in spans]
        labels = [_box(r.label, s.label) for r, s in zip(routes, spans, strict=True) if s.label]
        apart = all(left[2] <= right[0] for left, right in itertools.pairwise(labels))
        if apart and not _touches(routes, labels) and not _touches(routes, obstacles):
            break
    return routes  # the last way is always clear: it bends under one row and ends above the next


def hang(spans: Sequence[Span], floor: float, labels_beside: bool) -> list[Route]:
    """Edges that drop from a bar. Labels beside them save height, and under them save width."""
    routes, bar = [], spans[0].end[1] - 21 if labels_beside else floor + 8
    for (x0, y0), (x, y), width in spans:
        end = y if labels_beside or not width else y - LABEL_HEIGHT - 1
        label = (x + 7 + width / 2, y - 11) if labels_beside else (x, end + LABEL_HEIGHT / 2)
        stroke = [(x0, y0), (x0, bar), (x, bar), (x, end)]
        routes.append(Route([stroke], label, ((x, end - 10), (0, 1))))
    return routes


def draw_edges(canvas: Canvas, parent: Item, routes: Sequence[Route]) -> None:
    """The weakest first, so that where edges share a bar, the strongest shows."""
    edges = sorted(zip(parent.children, routes, strict=True), key=lambda e: _strength(e[0]))
    for child, route in edges:
        style = _style(child)
        if len(route.strokes[0]) == 4 and not child.thickness:  # hide others' dashes on the bar
            canvas.lines(*route.strokes, stroke=theme.PAPER, stroke_width=1.6)
        canvas.lines(*route.strokes, class_="ge-edge", **style)
        if child.fate == "skipped" and parent.fate == "visited":
            _mark_cut(canvas, *route.cut)
        if child.move:
            colour = theme.INK if child.fate == "visited" else theme.MUTED
            weight = "bold" if child.bold else None
            canvas.text(*route.label, child.move, LABEL_SIZE, fill=colour, font_weight=weight)


def _strength(child: Item) -> tuple[float, ...]:
    return child.active, child.bold, child.fate == "visited" and not child.is_stub, child.thickness


def _style(child: Item) -> dict[str, Any]:
    if child.thickness:
        colour = theme.ACCENT if child.active else theme.INK if child.bold else theme.MUTED
        return {"stroke": colour, "stroke_width": child.thickness}
    if child.bold or child.active:
        return {"stroke": theme.ACCENT if child.active else theme.INK, "stroke_width": 3}
    if child.fate == "skipped":
        return {"stroke": theme.MUTED, "stroke_width": 1.1, "stroke_dasharray": "4 4"}
    if child.kind == "ignored":
        return {"stroke": theme.GRID, "stroke_width": 1.4, "stroke_dasharray": "1 4"}
    faint = child.fate == "ahead" or child.is_stub
    return {"stroke": theme.GRID if faint else theme.MUTED, "stroke_width": 1.3}


def _mark_cut(canvas: Canvas, at: Point, direction: Point) -> None:
    (x, y), (dx, dy) = at, direction
    bars = [
        [(x + n * dx - side * dy, y + n * dy + side * dx) for side in (-4.5, 4.5)] for n in (-2, 2)
    ]
    canvas.lines(*bars, stroke=theme.BAD, stroke_width=1.8, class_="ge-cut")


def _slant(span: Span, knee: float, share: float | None) -> Route:
    """The label interrupts the edge, `share` of the way down; or with None, it ends the edge."""
    (x0, y0), (x1, y1) = span.start, span.end
    stem = [span.start] * (knee > y0)
    if share is None and span.label:
        y1 -= LABEL_HEIGHT + 1
    dx, dy = x1 - x0, y1 - knee
    length = math.hypot(dx, dy)

    def along(part: float) -> Point:
        return x0 + dx * part, knee + dy * part

    direction = dx / length, dy / length
    if share is None or not span.label:
        label = x1, y1 + LABEL_HEIGHT / 2
        return Route([[*stem, along(0), along(1)]], label, (along(0.68), direction))
    clear = min((span.label / 2 + 1) / max(abs(dx), 1), (LABEL_HEIGHT / 2 + 1) / dy)
    strokes = [[*stem, along(0), along(share - clear)], [along(share + clear), along(1)]]
    cut = (1 + share + clear) / 2 if share < 0.6 else share - clear - 5 / length
    return Route(strokes, along(share), (along(cut), direction))


def _box(centre: Point, width: float) -> Box:
    x, y = centre
    return x - width / 2, y - LABEL_HEIGHT / 2, x + width / 2, y + LABEL_HEIGHT / 2


def _touches(routes: Sequence[Route], boxes: Sequence[Box]) -> bool:
    boxes = sorted(boxes)
    lefts, widest = [box[0] for box in boxes], max((b[2] - b[0] for b in boxes), default=0)
    for start, end in _segments(routes):
        low, high = sorted((start[0], end[0]))
        near = boxes[bisect.bisect_left(lefts, low - widest) : bisect.bisect_right(lefts, high)]
        if any(_crosses(start, end, box) for box in near):
            return True
    return False


def _segments(routes: Sequence[Route]) -> Iterator[tuple[Point, Point]]:
    for route in routes:
        for stroke in route.strokes:
            yield from itertools.pairwise(stroke)


def _crosses(start: Point, end: Point, box: Box) -> bool:
    """Is any part of the segment inside the box?"""
    enters, leaves = 0.0, 1.0
    for a, b, low, high in zip(start, end, box[:2], box[2:], strict=True):
        if a != b:
            first, last = sorted(((low - a) / (b - a), (high - a) / (b - a)))
            enters, leaves = max(enters, first), min(leaves, last)
        elif not low < a < high:
            return False
    return enters < leaves - 1e-6
