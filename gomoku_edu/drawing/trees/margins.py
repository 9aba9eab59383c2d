"""The words around a tree: headings, the names of the levels, notes and a legend."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gomoku_edu.drawing import shapes, theme
from gomoku_edu.drawing.canvas import Canvas, shorten, text_width, wrap
from gomoku_edu.drawing.trees.figure import TreeFigure
from gomoku_edu.drawing.trees.items import ROLE_NAMES, Item, describe
from gomoku_edu.drawing.trees.nodes import draw_badge, draw_outline

MARGIN, NARROWEST, LINE, BAR = 12, 440, 19, 150
BONUS: dict[str, Any] = {"fill": theme.HIGHLIGHT, "stroke": theme.MUTED}
Title = str | bool | None
Legend = str | bool | Mapping[str, str] | None
Levels = bool | Sequence[str] | Mapping[str, str] | None


class Paragraph(NamedTuple):
    """A paragraph above or below the tree."""

    text: str
    colour: str = theme.INK
    bold: bool = False
    badge: int = 0
    bars: tuple[float, float] | None = None  # UCB's two terms, as shares of the longest bar


@dataclass
class Wording:
    """The user's choices, and what the trace needs said. True means the usual words."""

    title: Title = True
    legend: Legend = True
    levels: Levels = True
    skipped: str = "cut off"
    negamax: bool = False
    neutral: bool = False
    samples: bool = False
    remarks: list[str] = field(default_factory=list)  # for the legend

    def __post_init__(self) -> None:
        for name, kinds, example in (
            ("title", str, '"Figure 1"'),
            ("legend", str | Mapping, '{"cut off": "pruned"}'),
            ("levels", list | tuple | Mapping, '["Pacman", "Ghost"]'),
        ):
            choice = getattr(self, name)
            if not isinstance(choice, kinds | bool | None):
                raise TypeError(
                    f"{name} is True, False, or your own words, such as {example}; "
                    f"not {choice!r:.60}."
                )

    def heading(self, usual: str) -> list[Paragraph]:
        text = usual if self.title is True else self.title
        return [Paragraph(text, bold=True)] if text else []

    def level_names(self, levels: Sequence[Sequence[Item]]) -> list[list[Paragraph]]:
        return [self._level_name(number, level) for number, level in enumerate(levels)]

    def gutter(self, levels: Sequence[Sequence[Item]]) -> float:
        """How far from the left the tree starts."""
        lines = [line for name in self.level_names(levels) for line in name]
        return MARGIN + max((text_width(x.text, 12 + x.bold) + 6 for x in lines), default=0)

    def _level_name(self, number: int, level: Sequence[Item]) -> list[Paragraph]:
        real = [item for item in level if not item.is_stub]
        going_on = [item for item in real if item.kind != "finished"]
        telling = [i for i in going_on if i.role or i.player or i.kind == "inner"]
        roles, players = {item.role for item in telling}, {item.player for item in telling}
        role = roles.pop() if len(roles) == 1 else None
        player = players.pop() if len(players) == 1 and role != "chance" else None
        colour = shapes.shape_colours(role, player)[1]
        if not self.levels or not real:
            return []
        if isinstance(self.levels, Sequence):
            if number >= len(self.levels) and not going_on:
                return []
            return _own_name(self.levels[number % len(self.levels)], colour)
        if self.samples:  # each node says whose wins it counts
            return []
        name = ROLE_NAMES.get(role or "", "") if going_on else "game over"
        if isinstance(self.levels, Mapping):
            for usual, own in self.levels.items():
                if str(usual).lower() == name.lower():
                    return _own_name(own, colour)
        lines = [Paragraph(name, colour, bold=True) if going_on else Paragraph(name, theme.MUTED)]
        if {item.role for item in telling} in ({"chance", "max"}, {"chance", "min"}):
            chooser = [item for item in level if item.role != "chance"]
            return [Paragraph("chance", theme.MUTED, bold=True), *self._level_name(number, chooser)]
        if player:
            lines.append(Paragraph(f"{player} to move", theme.MUTED))
            lines += [Paragraph(f"{player}'s view", theme.MUTED)] * self.negamax
        return [line for line in lines if line.text]


class Page:
    """A tree with its words. Its size is fixed first, so it can hold one moment or many."""

    def __init__(
        self, figure: TreeFigure, wording: Wording, items: Iterable[Item],
        above: Sequence[Sequence[Paragraph]], below: Sequence[Sequence[Paragraph]], size: int = 14,
    ) -> None:  # fmt: skip
        self._figure, self._wording, self._size = figure, wording, size
        self._gutter = wording.gutter(figure.all_on_level)
        self._level_names = wording.level_names(figure.all_on_level)
        prose = max((text_width(x.text, size) for xs in (*above, *below) for x in xs), default=0)
        entries = list(_legend_entries(wording, list(items)))
        least = max(NARROWEST * bool(entries), min(prose + 2 * MARGIN, 700))
        self.width = round(max(self._gutter + figure.width + MARGIN, least))
        self._left = (self.width - MARGIN + self._gutter - figure.width) / 2
        self.root_x = self._left + figure.root_x
        self._legend = _draw_legend(entries, self.width)
        self._top = max(self._prose(lines).height for lines in above) + 14
        self._bottom = self._top + figure.height + 14
        self._legend_top = self._bottom + max(self._prose(lines).height for lines in below)
        self.height = round(self._legend_top + self._legend.height + 4)

    def draw(self, root: Item, above: Sequence[Paragraph], below: Sequence[Paragraph]) -> Canvas:
        figure, wording = self._figure, self._wording
        summary = " ".join(" ".join(line.text.split()) for line in above) or "A game tree"
        told = [summary, *describe(root, wording.skipped), *(line.text for line in below)]
        canvas = Canvas(self.width, self.height, "\n".join(told))
        canvas.place(self._prose(above), 0, 7)
        for top, name in zip(figure.tops, self._level_names, strict=True):
            for number, line in enumerate(name):
                _write(canvas, MARGIN, self._top + top + 10 + 15 * number, line, 12 + line.bold)
        canvas.place(figure.draw(root), self._left, self._top)
        canvas.place(self._prose(below), 0, self._bottom)
        canvas.place(self._legend, 0, self._legend_top)
        return canvas

    def _prose(self, lines: Sequence[Paragraph]) -> Canvas:
        canvas, pitch = Canvas(self.width, 0), self._size + 5
        for line in lines:
            left = MARGIN + 23 * bool(line.badge) + (BAR + 8) * bool(line.bars)
            if line.bars:
                (rate, bonus), top = (BAR * share for share in line.bars), canvas.height + 4
                canvas.rect(MARGIN, top, rate, pitch - 8, fill=theme.GOOD, class_="ge-rate")
                canvas.rect(MARGIN + rate, top, bonus, pitch - 8, **BONUS, class_="ge-bonus")
            if line.badge:
                draw_badge(canvas, MARGIN + 8, canvas.height + pitch / 2, line.badge)
            for text in wrap(line.text, self.width - left - MARGIN, self._size):
                _write(
                    canvas, left, canvas.height + pitch / 2, line._replace(text=text), self._size
                )
                canvas.height += pitch
            canvas.height += 2
        return canvas


def _own_name(name: object, colour: str) -> list[Paragraph]:
    texts = str(name or "").splitlines()[:2]
    return [
        Paragraph(shorten(text, 24), theme.MUTED if number else colour, bold=not number)
        for number, text in enumerate(texts)
    ]


def _write(canvas: Canvas, x: float, y: float, line: Paragraph, size: float) -> None:
    weight = "bold" if line.bold else None
    canvas.text(x, y, line.text, size, fill=line.colour, font_weight=weight, text_anchor="start")


def _legend_entries(wording: Wording, items: list[Item]) -> Iterator[tuple[Canvas | None, str]]:
    """The marks that this picture uses, and what they mean."""
    if isinstance(wording.legend, str) and wording.legend:
        yield None, wording.legend
    elif wording.legend:
        own = wording.legend if isinstance(wording.legend, Mapping) else {}
        for icon, text in [*_marks(wording, items), *((None, text) for text in wording.remarks)]:
            if text := own.get(text, text):
                yield icon, str(text)


def _marks(wording: Wording, items: list[Item]) -> Iterator[tuple[Canvas, str]]:
    kinds = {item.kind for item in items if item.fate == "visited"}
    fates = {item.fate for item in items if item.kind != "ignored"}
    unknown = any(item.kind == "inner" and not item.role and not item.player for item in items)
    for used, sample, text in (
        ("finished" in kinds and kinds & {"estimated", "table"}, Item("finished"), "finished game"),
        ("estimated" in kinds, Item("estimated"), "estimated"),
        ("table" in kinds, Item("table"), "from the table"),
        (unknown and not wording.neutral, Item("inner"), "not known to be MAX or MIN"),
        ("skipped" in fates, Item("leaf", fate="skipped"), wording.skipped),
        ("ahead" in fates, Item("leaf", fate="ahead"), "still to come"),
    ):
        if used:
            draw_outline(icon := Canvas(0, 0), sample, 40, 26, stroke_width=2.4)
            (small := Canvas(0, 0)).place(icon, 0, 0, scale=0.5)
            yield small, text
    best, running = "principal variation", "calls in progress"
    if wording.samples:
        best, running = "most visited", "this iteration"
    for used, colour, text in (
        (any(item.bold and item.move for item in items), theme.INK, best),
        (
            any(item.active and (item.move or item.kind == "call") for item in items),
            theme.ACCENT,
            running,
        ),
    ):
        if used:
            (icon := Canvas(0, 0)).lines([(-9, 6.5), (9, 6.5)], stroke=colour, stroke_width=3)
            yield icon, text


def _draw_legend(entries: Sequence[tuple[Canvas | None, str]], width: float) -> Canvas:
    canvas, x, y = Canvas(width, 0), float(MARGIN), 11.0
    for icon, words in entries:
        indent = 26 if icon else 0
        for text in wrap(words, width - 2 * MARGIN - indent, 12):
            if x > MARGIN and x + indent + text_width(text, 12) > width:
                x, y = MARGIN, y + LINE
            if icon:
                canvas.place(icon, x + 10, y - 6.5)
            _write(canvas, x + indent, y, Paragraph(text, theme.MUTED), 12)
            x, icon, canvas.height = x + indent + text_width(text, 12) + 10, None, y + 10
    return canvas
