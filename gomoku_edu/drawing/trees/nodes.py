"""The look of one node of a tree picture. Its edges meet it on the line x = 0."""

import re
from dataclasses import dataclass, field
from typing import Any

from gomoku_edu.drawing import shapes, theme
from gomoku_edu.drawing.canvas import Canvas, text_width
from gomoku_edu.drawing.trees.items import LONGEST_VALUE, Item, Note

Box = tuple[float, float, float, float]  # left, top, right, bottom
VALUE_SIZE, NOTE_SIZE, NOTE_PITCH = 15, theme.SMALLEST_TEXT, 13
ALONE, ABOVE_A_BOARD = (44, 40), (26, 22)  # the width and the height of a triangle
LEAF_HEIGHT = 28
CALL_SIZE, RESULT_SIZE, CALL_PITCH = 13, 14, 16
MOST_NOTES = 4  # kinds of finding that are explained under a picture


@dataclass
class Look:
    """A node, drawn. `foot` is where its edges leave, and `boxes` are what edges must avoid."""

    canvas: Canvas = field(default_factory=lambda: Canvas(0, 0))
    boxes: list[Box] = field(default_factory=list)
    foot: float = 0

    @property
    def extent(self) -> Box:
        lefts, tops, rights, bottoms = zip(*self.boxes, strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def write(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        width = text_width(text, size)
        left = x if style.get("text_anchor") == "start" else x - width / 2
        self.boxes.append((left, y - size / 2, left + width, y + size / 2))
        if text:
            self.canvas.text(x, y, text, size, **style)

    def write_notes(self, x: float, top: float, notes: list[Note], **style: Any) -> None:
        for number, (text, colour) in enumerate(notes):
            weight = None if colour == theme.MUTED else "bold"
            y = top + NOTE_PITCH * (number + 0.5)
            self.write(x, y, text, NOTE_SIZE, fill=colour, font_weight=weight, **style)


def draw_node(item: Item, board: Canvas | None, letters: int) -> Look:
    """The node's shape, with its name, value, board and notes. Calls wrap at so many `letters`."""
    look = Look()
    if item.is_stub:
        _stub(look, item)
    elif item.kind == "call":
        _call(look, item, letters)
    elif item.kind == "inner" and item.role:
        _shape(look, item, board)
    else:
        _box(look, item, board, letters)
    x = min(left for left, top, _, _ in look.boxes if top < 17) - 10
    for number in reversed(item.findings[:3]):
        draw_badge(look.canvas, x, 8, number)
        look.boxes.append((x - 9, 0, x + 9, 17))
        x -= 18
    return look


def draw_badge(canvas: Canvas, x: float, y: float, number: int) -> None:
    """The number of a finding's note, or "!" if there is no room for its note."""
    canvas.circle(x, y, 8.5, fill=theme.BAD, class_="ge-finding")
    text = str(number) if number <= MOST_NOTES else "!"
    canvas.text(x, y, text, NOTE_SIZE, fill=theme.PAPER, font_weight="bold")


def draw_outline(canvas: Canvas, item: Item, width: float, height: float, **style: Any) -> None:
    """An estimate is rounder than a finished game, and an answer from the table has a double."""
    if item.kind == "estimated":
        style["rx"] = 12
    if item.fate == "ahead":
        style |= {"fill": theme.PAPER, "stroke": theme.GRID}
    elif item.fate == "visited":
        style.setdefault("stroke_width", 2.4 if item.bold else 1.4)
        if item.kind == "estimated" and not item.bold:
            style["stroke"] = theme.MUTED
        elif item.kind == "table":
            style["stroke"] = theme.GOOD
            canvas.rect(3 - width / 2, 3, width, height, rx=shapes.CORNER, stroke=theme.GOOD)
    role = item.role if item.kind == "inner" else None
    player = item.player if item.kind == "inner" or item.thickness else None
    faded = item.fate == "skipped"
    shapes.draw_shape(canvas, role, 0, 0, width, height, player=player, faded=faded, **style)


def _shape(look: Look, item: Item, board: Canvas | None) -> None:
    """A triangle or a circle, with its words to the right and its board below."""
    width, height = ABOVE_A_BOARD if board else ALONE
    if item.role == "chance":
        width = height = height - 4 * (not board)
    draw_outline(look.canvas, item, width, height, data_kind=item.kind, data_node=item.node)
    look.boxes.append((-width / 2, 0, width / 2, height))
    look.foot, notes = height, item.notes
    colour = shapes.shape_colours(item.role, item.player)[1]
    colour = colour if item.fate == "visited" and item.role != "chance" else theme.MUTED
    if item.name and not board and text_width(item.name, 13) <= 20:
        y = shapes.label_y(item.role, 0, height)
        look.canvas.text(0, y, item.name, 13, fill=colour, font_weight="bold")
    elif item.name:
        middle = -width / 2 - 2 - text_width(item.name, 13) / 2
        look.write(middle, height / 2, item.name, 13, fill=colour, font_weight="bold")
    x = width / 2 + 3
    if board:
        look.canvas.place(board, -board.width / 2, height + 2)
        look.foot = height + 2 + board.height
        look.boxes.append((-board.width / 2, height + 2, board.width / 2, look.foot))
        top, beside = 3.0, max(board.width / 2 + 3, x)
        look.write_notes(beside, height + 2, notes, text_anchor="start")
    else:
        top = 0 if notes else height / 2 - 8
        look.write_notes(x + 1, 15, notes, text_anchor="start")
    look.write(x + 1, top + 7.5, item.value, VALUE_SIZE, text_anchor="start", **_value_style(item))


def _box(look: Look, item: Item, board: Canvas | None, letters: int) -> None:
    """A leaf, or a node whose role is not known. A leaf's notes hang under it."""
    notes = [Note(item.name)] * bool(item.name) + item.notes
    inside = notes if item.kind == "inner" or item.thickness else []
    values = _wrapped(item.value, max(letters, LONGEST_VALUE))
    widths = [text_width(line, VALUE_SIZE) for line in values]
    widths += [*(text_width(n.text, NOTE_SIZE) for n in inside)]
    width = max(max(widths) + 8, board.width + 10 if board else 0, 26)
    width = max(width, 38) if item.kind == "estimated" else width  # or it would pass for a circle
    above = (board.height + 1 if board else 2) + CALL_PITCH * (len(values) - 1)
    height = above + LEAF_HEIGHT - (5 if board else 2) + NOTE_PITCH * len(inside)
    draw_outline(look.canvas, item, width, height, data_kind=item.kind, data_node=item.node)
    look.foot, below = height, 3 * (item.kind == "table")
    look.boxes.append((-width / 2, 0, width / 2 + 3 * (item.kind == "table"), height + below))
    if board:
        look.canvas.place(board, -board.width / 2, 4)
    for back, line in enumerate(reversed(values)):
        look.write(0, above + 12.5 - CALL_PITCH * back, line, VALUE_SIZE, **_value_style(item))
    look.write_notes(0, above + 20 if inside else height + below + 2, notes)


def _call(look: Look, item: Item, letters: int) -> None:
    """A card: the call on a tinted band, and under it what the call returned."""
    calls = _wrapped(item.name, letters)
    results = _wrapped(f"→ {item.value}", letters + 2) if item.value else [""]
    widths = [text_width(line, CALL_SIZE) for line in calls]
    width = max(*widths, *(text_width(line, RESULT_SIZE) for line in results)) + 8
    band = CALL_PITCH * len(calls) + 7
    height = look.foot = band + CALL_PITCH * len(results) + 7
    canvas, left, ahead = look.canvas, -width / 2, item.fate == "ahead"
    canvas.rect(left, 0, width, height, rx=shapes.CORNER, fill=theme.PAPER)
    if not ahead:
        canvas.rect(left, 0, width, band, rx=shapes.CORNER, fill=theme.CALL_TINT)
        canvas.rect(left, band / 2, width, band / 2, fill=theme.CALL_TINT)  # square below
    waits = item.active and not item.marked  # the marked one has a ring already
    canvas.rect(
        left, 0, width, height, rx=shapes.CORNER, stroke_width=2.2 if waits else 1.2,
        stroke=theme.GRID if ahead else theme.ACCENT if waits else theme.MUTED,
        data_kind=item.kind, data_node=item.node,
    )  # fmt: skip
    look.boxes.append((left, 0, -left, height))
    for number, line in enumerate(calls):
        colour = theme.MUTED if ahead else theme.INK
        look.write(0, 11.5 + CALL_PITCH * number, line, CALL_SIZE, fill=colour)
    style = {"fill": theme.MUTED} if item.value in ("?", "None") else {"font_weight": "bold"}
    for number, line in enumerate(results):
        look.write(0, band + 11.5 + CALL_PITCH * number, line, RESULT_SIZE, **style)
    look.write_notes(0, height + 2, item.notes)


def _wrapped(text: str, letters: int) -> list[str]:
    """Lines of code, which break after a function's name or a comma, but not in an inner list.

    >>> _wrapped("merge_sort([5, 2])", 12), _wrapped("[[1, 2], [2, 1]]", 12)
    (['merge_sort', '([5, 2])'], ['[[1, 2],', '[2, 1]]'])
    """
    if len(text) <= letters:
        return [text]
    lines = [""]
    for phrase in re.split(r"(?<=[\])}],)(?= )|(?<=\w\w\w)(?=\()", text):
        for part in re.split("(?<=,)(?= )", phrase) if len(phrase) > letters else [phrase]:
            if lines[-1] and len(lines[-1] + part) > letters or part[0] == "(" and not lines[1:]:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines if line]


def _stub(look: Look, item: Item) -> None:
    lines = [Note(item.value), *item.notes]
    width = max(26, max(text_width(line.text, NOTE_SIZE) for line in lines) + 6)
    height = max(LEAF_HEIGHT, NOTE_PITCH * len(lines) + 8)
    style: dict[str, Any] = {"rx": shapes.CORNER, "data_kind": item.kind}
    if item.kind == "cut" and item.fate == "skipped":
        style |= {"stroke": theme.MUTED, "stroke_dasharray": shapes.DASHES}
    elif item.kind != "ignored":
        style |= {"fill": theme.PANEL, "stroke": theme.GRID}
    look.canvas.rect(-width / 2, 0, width, height, **style)
    look.boxes.append((-width / 2, 0, width / 2, height))
    look.write_notes(0, (height - NOTE_PITCH * len(lines)) / 2, lines)
    look.foot = height


def _value_style(item: Item) -> dict[str, Any]:
    return {"font_weight": "bold"} if item.fate == "visited" else {"fill": theme.MUTED}
