"""A small tree with a box under each node, for the screen and for paper."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gomoku_edu.drawing import shapes, theme
from gomoku_edu.drawing.canvas import Canvas, Point, shorten, text_width, wrap
from gomoku_edu.labs.narration import ROLES, Writing, answer_key, listed, odds_text, sum_text, who
from gomoku_edu.labs.solution import Solution, bottom_up
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.search_tree import SearchTree

TOP, SHAPE, BOX, LEAF = 8, 30, 26, 30  # heights
LONGEST_NAME = 20
Area = tuple[float, float, float, float]  # left, top, width, height
Text = str | bool | None
Levels = bool | Sequence[str] | Mapping[str, str] | None


@dataclass(frozen=True)
class Words:
    """The words around a tree. Each is True for the usual ones, False for none, or your own."""

    title: Text = True
    question: Text = True
    legend: Text = True
    levels: Levels = True

    def __post_init__(self) -> None:
        for name, choice in vars(self).items():
            own: Any = list | tuple | Mapping if name == "levels" else str
            if not isinstance(choice, own | bool | None):
                example = '["Pacman", "Ghost"]' if name == "levels" else '"Question 3"'
                raise TypeError(
                    f"{name} is True, False, or your own words, such as {example}; "
                    f"not {choice!r:.60}."
                )


def chosen(choice: Text, usual: str) -> str:
    return usual if choice is True else choice or ""


@dataclass(frozen=True)
class Sizes:
    """How large the small text is, and how far apart the nodes are."""

    text: int
    tag_at: float  # how far down its branch a move's name is
    leaves_across: int  # the width that a few leaves spread out to
    gap: int  # between leaves
    roomy: bool  # every node has a place for α and β, and not just one node of each level


PAPER = Sizes(text=12, tag_at=0.62, leaves_across=640, gap=7, roomy=True)
# Sixteen leaves fit beside JupyterLab's side bar, on a screen 1024 pixels wide.
SCREEN = Sizes(text=14, tag_at=0.72, leaves_across=490, gap=4, roomy=False)
PROJECTOR = Sizes(text=16, tag_at=0.76, leaves_across=480, gap=2, roomy=False)


class TreeLayout:
    """Where everything goes. Leaves are evenly spaced, and a parent is above its children."""

    def __init__(self, solution: Solution, levels: Levels = True, sizes: Sizes = PAPER) -> None:
        self.solution = solution = solution.renamed(levels)
        self.tree, self.sizes = solution.whole, sizes
        self.name_size, self.level_size = max(13, sizes.text), max(14, sizes.text)
        self.level = {node: len(self.tree.lineage(node)) - 1 for node in self.tree.outline}
        number = max(text_width(self.tree.label(leaf), 16) for leaf in solution.leaves)
        spare = 4 * sizes.roomy  # for a pencil
        self.leaf_width = max(26, number + 6) + spare
        self.box_width = max(54, number + 26) + spare
        self.window_width = max(46, number * 0.75 + 26) * sizes.text / 12 * solution.pruning
        spread = min(64, sizes.leaves_across / len(solution.leaves))
        self.pitch = max(self.leaf_width + sizes.gap, spread)
        depth = max(self.level.values())
        self.level_height = (110 if depth <= 3 else 98) + sizes.text - 12
        self.level_names = [_level_name(self, level, levels) for level in range(depth + 1)]
        names = [text for name in self.level_names for text, _ in name]
        self.left = 12 + max((text_width(text, self.level_size) for text in names), default=0)
        self.x: dict[int, float] = {}
        self.width = self.left + self._spread(0, self.left) + 8
        names_below = any(map(self.tree.name, solution.leaves))
        self.height = TOP + self.level_height * depth + LEAF + 8 + 18 * names_below

    def _spread(self, node: int, left: float) -> float:
        """Place this subtree from `left` onwards, and return its width."""
        name, children = self.tree.name(node), list(self.tree.children(node))
        tag = self._tag_width(node) / self.sizes.tag_at - 1 if node else 0
        if not children:
            width = max(self.pitch, tag, text_width(_short(name), self.name_size) + 8)
            self.x[node] = left + width / 2
            return width
        width = 0.0
        for child in children:
            width += self._spread(child, left + width)
        middle = (self.x[children[0]] + self.x[children[-1]]) / 2 - left
        half = max(self.box_width + self.sizes.gap + 1, tag) / 2
        beside = 0 if _fits_inside(name) else text_width(_short(name), self.name_size) + 28
        shift = max(0, max(half, beside) - middle)
        for below in bottom_up(self.tree, node):
            self.x[below] = left + middle + shift if below == node else self.x[below] + shift
        gap = 0 if self.tree.has_children(children[-1]) else self.sizes.gap - 1
        window = 0 if self.straddles(node) else self.window_width + 10
        return shift + max(width + gap, middle + max(half, window))

    def straddles(self, node: int) -> bool:
        """Do α and β go on either side of the node's tip, where they need no room of their own?"""
        return not self.sizes.roomy and _fits_inside(self.tree.name(node))

    def top(self, node: int) -> Point:
        return self.x[node], TOP + self.level_height * self.level[node]

    def box(self, node: int) -> Area:
        x, y = self.top(node)
        return x - self.box_width / 2, y + SHAPE + 2, self.box_width, BOX

    def edge(self, node: int) -> tuple[Point, Point]:
        x, y = self.top(self.tree.parent(node))
        fan = max(-22, min(22, (self.x[node] - x) * 0.3))
        return (x + fan, y + SHAPE + 2 + BOX), self.top(node)

    def along(self, node: int, share: float) -> Point:
        (x0, y0), (x1, y1) = self.edge(node)
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def tag(self, node: int) -> Area:
        x, y = self.along(node, self.sizes.tag_at)
        width, height = self._tag_width(node), max(18, self.sizes.text + 3)
        return x - width / 2, y - height / 2, width, height

    def _tag_width(self, node: int) -> float:
        return max(24, text_width(_tag_text(self.tree, node), self.sizes.text) + self.sizes.gap)


def _short(name: str) -> str:
    return shorten(name, LONGEST_NAME)


def _fits_inside(name: str) -> bool:
    return text_width(name, 13) < 20


def _tag_text(tree: SearchTree, node: int) -> str:
    """A move's name. Below a chance node its probability, and a name only if it was given one."""
    move, parent = _short(tree.move_name(node)), tree.parent(node)
    if tree.role(parent) != "chance":
        return move
    odds = odds_text(tree, node)
    return f"{move}: {odds}" if tree.position(parent)._here.moves else odds


def _level_name(layout: TreeLayout, level: int, levels: Levels) -> list[tuple[str, str]]:
    """The lines at the left of a level, each with its colour."""
    here = (node for node in layout.solution.nodes.values() if layout.level[node] == level)
    colours = {str(role): shapes.shape_colours(role)[1] for role in map(layout.tree.role, here)}
    if not levels:
        return []
    if isinstance(levels, Sequence):
        own = levels[level % len(levels)] if colours or level < len(levels) else ""
        colour = next(iter(colours.values())) if len(colours) == 1 else theme.MUTED
        return [(_short(line), colour) for line in str(own or "").splitlines()[:2]]
    renamed = {} if levels is True else {str(key).lower(): name for key, name in levels.items()}
    names = [(renamed.get(role, ROLES[role]), colour) for role, colour in colours.items()]
    return [(_short(str(name)), colour) for name, colour in names if name]


def draw_sheet(layout: TreeLayout, writing: Writing) -> Canvas:
    """The tree, with this writing on it."""
    solution = layout.solution
    written = [f"{name} is written as {label}." for name, label in writing.labels.items() if label]
    crossed = [f"{name} is pruned." for name in solution.branches if name in writing.pruned]
    told = [solution.tree.description, " ".join(written + crossed), writing.text]
    canvas = Canvas(layout.width, layout.height, "\n".join(filter(None, told)))
    for level, name in enumerate(layout.level_names):
        beside_boxes = not layout.sizes.roomy and level < len(layout.level_names) - 1  # below α
        for row, (text, colour) in enumerate(name):
            y = TOP + layout.level_height * level + 16 + 17 * row + (SHAPE - 1) * beside_boxes
            style = {"fill": colour, "font_weight": "bold", "text_anchor": "start"}
            canvas.text(6, y, text, layout.level_size, **style)
    for draw in (_edge, _tag):  # all the tags after all the lines, so that none is struck through
        for node in solution.branches.values():
            draw(canvas, layout, node, writing)
    for node in bottom_up(layout.tree):
        (_inner if layout.tree.has_children(node) else _leaf)(canvas, layout, node, writing)
    return canvas


def is_cut(solution: Solution, node: int, writing: Writing) -> bool:
    """Is the node below a pruned branch?"""
    return any(solution.branch_to[n] in writing.pruned for n in solution.whole.lineage(node)[1:])


def _edge(canvas: Canvas, layout: TreeLayout, node: int, writing: Writing) -> None:
    solution, branch = layout.solution, layout.solution.branch_to[node]
    cut, bold = is_cut(solution, node, writing), branch in writing.bold
    colour, dashes = (theme.MUTED, shapes.DASHES) if cut else (theme.INK, None)
    ends = layout.edge(node)
    canvas.lines(ends, stroke=colour, stroke_width=3.5 if bold else 1.3, stroke_dasharray=dashes)
    canvas.lines(ends, stroke="none", stroke_width=14, data_branch=branch)  # to click on
    if cut and not is_cut(solution, layout.tree.parent(node), writing):
        x, y = layout.along(node, 0.22)
        angle = math.atan2(*(b - a for a, b in zip(*ends, strict=True)))
        across, down = 7 * math.cos(angle), -7 * math.sin(angle)
        bar = [(x - across, y - down), (x + across, y + down)]
        canvas.lines(bar, stroke=theme.ACCENT, stroke_width=4)


def _tag(canvas: Canvas, layout: TreeLayout, node: int, writing: Writing) -> None:
    left, top, width, height = layout.tag(node)
    is_wrong = writing.wrong == layout.solution.branch_to[node]
    colour, thickness = (theme.BAD, 3) if is_wrong else (theme.GRID, 1)
    canvas.rect(
        left, top, width, height, rx=9, fill=theme.PAPER, stroke=colour, stroke_width=thickness
    )
    ink = theme.MUTED if is_cut(layout.solution, node, writing) else theme.INK
    text = _tag_text(layout.tree, node)
    canvas.text(left + width / 2, top + height / 2, text, layout.sizes.text, fill=ink)


def _inner(canvas: Canvas, layout: TreeLayout, node: int, writing: Writing) -> None:
    (x, y), cut = layout.top(node), is_cut(layout.solution, node, writing)
    name, role = layout.tree.name(node), layout.tree.role(node)
    shapes.draw_shape(canvas, role, x, y, height=SHAPE, faded=cut)
    style = {"fill": theme.MUTED if cut else shapes.shape_colours(role)[1], "font_weight": "bold"}
    if _fits_inside(name):
        canvas.text(x, shapes.label_y(role, y, SHAPE), name, layout.name_size, **style)
    else:
        canvas.text(
            x - 23, y + SHAPE * 0.6, _short(name), layout.name_size, text_anchor="end", **style
        )
    left, top, width, height = layout.box(node)
    box = _box_style(layout.solution, node, writing, theme.PAPER)
    canvas.rect(left, top, width, height, rx=2, **box)
    if not cut and (label := writing.labels.get(name)):
        fitted = shorten(label, int(width / 7))
        size = 16 if text_width(fitted, 16) < width else 12
        canvas.text(x, top + height / 2, fitted, size, font_weight="bold")
    _window(canvas, layout, node, writing.windows.get(name, ()))


def _window(canvas: Canvas, layout: TreeLayout, node: int, window: Sequence[float]) -> None:
    (x, y), size = layout.top(node), layout.sizes.text
    places = [(x + 23, y + 23 - (size + 1), "start"), (x + 23, y + 23, "start")]
    if layout.straddles(node):
        tip = y + (7 if layout.tree.role(node) == "max" else SHAPE - 8)
        places = [(x - 13, tip, "end"), (x + 13, tip, "start")]
    for letter, number, (across, down, anchor) in zip("αβ", window, places, strict=False):
        style = {"fill": theme.ACCENT, "text_anchor": anchor, "font_weight": "bold"}
        canvas.text(across, down, f"{letter} {value_text(number)}", size, **style)


def _leaf(canvas: Canvas, layout: TreeLayout, node: int, writing: Writing) -> None:
    (x, y), cut = layout.top(node), is_cut(layout.solution, node, writing)
    box = _box_style(layout.solution, node, writing, theme.PANEL)
    shapes.draw_shape(canvas, None, x, y, layout.leaf_width, LEAF, **box)
    style = {"fill": theme.MUTED} if cut else {"font_weight": "bold"}
    canvas.text(x, y + LEAF / 2, layout.tree.label(node), 16, **style)
    if name := layout.tree.name(node):
        canvas.text(x, y + LEAF + 11, _short(name), layout.name_size, fill=theme.MUTED)


def _box_style(solution: Solution, node: int, writing: Writing, fill: str) -> dict[str, Any]:
    if is_cut(solution, node, writing):
        return {"fill": theme.PAPER, "stroke": theme.MUTED, "stroke_dasharray": shapes.DASHES}
    if solution.nodes.get(writing.wrong) == node:
        return {"fill": fill, "stroke": theme.BAD, "stroke_width": 3}
    if writing.here == solution.branch_to.get(node, ""):
        return {"fill": theme.HIGHLIGHT, "stroke": theme.INK, "stroke_width": 2}
    return {"fill": fill, "stroke": theme.MUTED, "stroke_width": 1}


# Pages


def task_text(solution: Solution) -> str:
    """What the student is asked to do."""
    if not solution.pruning:
        rounding = " Two decimal places are enough." * solution.has_chance
        return f"Run {solution.algorithm}. Write the value of each node in its box.{rounding}"
    return (
        f"Run alpha-beta from left to right, and prune when {solution.rule}. "
        "Write the value or bound of each visited node in its box."
    )


def draw_page(
    solution: Solution, words: Words, note: str, *, solved: bool, exam: bool = False
) -> Canvas:
    """The question, or with `solved` its answer key. The `note` goes under the title."""
    layout = TreeLayout(solution, words.levels)
    solution = layout.solution
    writing = answer_key(solution) if solved else Writing()
    title = chosen(words.title, f"{solution.algorithm.capitalize()} {_kind(solved, exam)}")
    if solved and isinstance(words.title, str) and title:
        title += ": answer key"
    cross = " Cross out the pruned branches." * solution.pruning
    question = chosen(words.question, task_text(solution) + cross)
    blanks = _blanks(solution, exam) if words.question is True else ""
    tree = draw_sheet(layout, writing)
    page = Canvas(max(layout.width, 680) + 40, 10)
    top = _paragraph(page, title, 20, reserved=280, font_weight="bold")
    if not solved and title:
        page.text(page.width - 20, top + 14, "Name: " + "_" * 28, 14, text_anchor="end")
    _paragraph(page, note, 13, fill=theme.MUTED)
    _paragraph(page, question, 14)
    page.place(tree, (page.width - tree.width) / 2, page.height + 4)
    page.height += tree.height + 12
    _paragraph(page, _key_text(solution, writing) if solved else blanks, 14)
    legend = chosen(words.legend, _legend(solution, solved))
    _paragraph(page, legend, 12, fill=theme.MUTED)
    page.height += 6
    page.description = "\n".join(filter(None, [title, note, question, tree.description, legend]))
    return page


def _kind(solved: bool, exam: bool) -> str:
    return "answer key" if solved else "question" if exam else "worksheet"


def _blanks(solution: Solution, exam: bool) -> str:
    """An exam does not ask for the number of leaves, which is the same in every variant."""
    asked = ["Value of the root", *["Best move"] * (solution.tree.role != "chance")]
    asked += ["Leaves looked at"] * (solution.pruning and not exam)
    return "\u00a0\u00a0\u00a0\u00a0 ".join(f"{what}: __________" for what in asked)


def _key_text(solution: Solution, writing: Writing) -> str:
    search = solution.search
    chances = [node for node in solution.visited.values() if search.role(node) == "chance"]
    sums = "; ".join(f"{search.name(node)} = {sum_text(search, node)}" for node in chances)
    return f"{writing.text}\n{sums}"


def _legend(solution: Solution, solved: bool) -> str:
    tree, nodes, entries = solution.whole, sorted(solution.nodes.values()), []
    for role, usual in ROLES.items():
        if names := list(dict.fromkeys(who(tree, n) for n in nodes if tree.role(n) == role)):
            entries.append(
                f"{shapes.SYMBOLS[role]} {listed(names)}" + f" ({usual})" * (names != [usual])
            )
    text = f"{', '.join(entries)}. The numbers are values for {who(tree, 0, 'max')}."
    key = " Dashed branches are pruned. Beside each node are α and β on the way in."
    return text + key * (solved and solution.pruning)


def _paragraph(page: Canvas, text: str, size: int, reserved: int = 0, **style: Any) -> float:
    """Write at the foot of the page, which grows. Return where the text starts."""
    top = page.height
    for line in wrap(text, page.width - 40 - reserved, size, most=40):
        page.text(20, page.height + size * 0.7, line, size, text_anchor="start", **style)
        page.height += size + 6
    page.height += 4 * bool(text)
    return top
