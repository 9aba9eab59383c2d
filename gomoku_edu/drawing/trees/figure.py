"""Where the nodes and the edges of a tree picture go."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, zip_longest

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import window_around
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.grids import Window
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.drawing.trees import edges
from gomoku_edu.drawing.trees.graph import box_graph
from gomoku_edu.drawing.trees.items import Item, levels_of
from gomoku_edu.drawing.trees.layout import lay_out
from gomoku_edu.drawing.trees.nodes import Box, Look, draw_node
from gomoku_edu.rules.board import Board

BETWEEN = 7  # the least room between neighbours, in pixels
MOST_STRETCH, NARROW_CELL = 1.6, 570
Place = tuple[int, int]  # a level, and a number within it


class TreeFigure:
    """A folded tree, measured. Call `arrange` before `draw`.

    A `folded` tree has one open node on each level, so it is a stack of rows. Long calls and
    results wrap, so that the nodes of a level share about so many `letters` across.
    """

    def __init__(
        self, root: Item, board_room: int, folded: bool, letters: int = 150,
        others: Sequence[Item] = (),
    ) -> None:  # fmt: skip
        """`others` are trees of other shapes, which the same rows must be able to hold."""
        self.folded, self._letters = folded, letters
        self.root, self._board_room, roots = root, board_room, others or [root]
        rows = list(zip_longest(*map(levels_of, roots), fillvalue=list[Item]()))
        self.levels = [max(each, key=len) for each in rows]
        self.all_on_level = [list(chain(*each)) for each in rows]  # for the level's name
        self.window = _shared_window(roots)
        self._boards: dict[int | None, Canvas] = {}  # by node
        self._boxes: dict[Place, set[Box]] = {}
        self._feet: dict[Place, float] = {}
        self._labels: dict[Place, float] = {}
        self._extents: dict[Place, Box] = {}
        self._take_shape(root)
        self.leave_room_for(roots)
        self.has_boards = bool(self._boards)

    def _take_shape(self, root: Item) -> None:
        self._shape = levels_of(root)
        places = {item: place for place, item in _by_place(self._shape)}
        self._parents = {places[child]: places[item] for item in places for child in item.children}

    def leave_room_for(self, moments: Iterable[Item]) -> None:
        """Measure the same tree at other moments too, so that nothing moves between them."""
        for root in moments:
            for place, item in _by_place(levels_of(root)):
                look = self._look(place, item)
                self._boxes.setdefault(place, set()).update(look.boxes)
                self._feet[place] = max(look.foot, self._feet.get(place, 0))
                label = edges.label_width(item) if place[0] else 0
                self._labels[place] = max(label, self._labels.get(place, 0))
        self._extents = {place: Look(boxes=list(b)).extent for place, b in self._boxes.items()}

    def row_widths(self) -> list[float]:
        """The least width that each level needs."""
        return [self._row_width(row) for row in _rows(self.levels)]

    def least_height(self) -> float:
        rows = range(len(self.levels))
        return sum(map(self._row_height, rows)) + edges.BAR_GAP * (len(rows) - 1)

    def arrange(self, room: float, tallest: float) -> None:
        """Use the width of `room` if that helps, and keep within `tallest` if that is possible."""
        rows = self.folded or len(self.levels) <= 2  # Graphviz is slow on one very wide row
        self._x = self._in_rows(room) if rows else self._stretched(self._unfolded(), room)
        left = min(x - self._reach(place)[0] for place, x in self._x.items())
        self._x = {place: x - left for place, x in self._x.items()}
        self.width = max(x + self._reach(place)[1] for place, x in self._x.items())
        self.root_x = self._x[0, 0]
        self._stack(tallest)
        self._route()

    def draw(self, root: Item) -> Canvas:
        """The tree at one of the moments that were measured."""
        canvas, placed = Canvas(self.width, self.height), _by_place(levels_of(root))
        looks = {place: self._look(place, item) for place, item in placed}
        places = {item: place for place, item in placed}
        for place, item in placed:
            if item.marked:
                self._highlight(canvas, place, looks[place])
        for item in places:
            edges.draw_edges(canvas, item, [self._routes[places[c]] for c in item.children])
        for place, look in looks.items():
            canvas.place(look.canvas, self._x[place], self.tops[place[0]])
        return canvas

    def _look(self, place: Place, item: Item) -> Look:
        if item.scene and item.node not in self._boards:
            position, grid, before = item.scene
            self._boards[item.node] = draw_position(
                position, grid=grid, before=before,
                room=self._board_room, coordinates=False, window=self.window,
            )  # fmt: skip
        letters = min(max(self._letters // len(self.levels[place[0]]), 10), 72)
        return draw_node(item, self._boards[item.node] if item.scene else None, letters)

    def _row(self, level: int) -> list[Place]:
        return [(level, number) for number in range(len(self.levels[level]))]

    def _row_width(self, row: list[Place]) -> float:
        return sum(sum(self._reach(place)) + BETWEEN for place in row)

    def _row_height(self, level: int) -> float:
        return max(self._extents[place][3] for place in self._row(level))

    def _reach(self, place: Place) -> tuple[float, float]:
        """How far the node and its edge's label reach to the left and to the right."""
        (left, _, right, _), label = self._extents[place], self._labels[place]
        return max(-left, label / 2), max(right, label + 4 if self.folded else label / 2)

    def _in_rows(self, room: float) -> dict[Place, float]:
        """Each row is spread out, and is as nearly under its parent as the room allows."""
        xs: dict[Place, float] = {}
        room = max([room, *self.row_widths()])
        middle = room / 2
        for level, row in enumerate(_rows(self._shape)):
            needed = self._row_width(row)
            extra = min((room - needed) / len(row), 30)
            width = needed + extra * len(row)
            middle = xs[self._parents[row[0]]] if level else middle
            x = min(max(middle - width / 2, 0), room - width)
            for place in row:
                left, right = self._reach(place)
                xs[place] = x + left + (BETWEEN + extra) / 2 if len(row) > 1 else middle
                x += left + right + BETWEEN + extra
            if len(row) == 1:
                xs[place] = min(max(middle, left), room - right)
        return xs

    def _unfolded(self) -> dict[Place, float]:
        if self.root.kind != "call":
            return self._by_graphviz()
        return self._tidy((0, 0))  # a lopsided tree, such as fib's, defeats Graphviz's centring

    def _tidy(self, top: Place) -> dict[Place, float]:
        """Subtrees side by side, as close as their levels allow, with `top` midway above at 0."""
        xs: dict[Place, float] = {}
        free: dict[int, float] = {}  # for each level, where the next node may begin
        children = [place for place, parent in self._parents.items() if parent == top]
        for below in map(self._tidy, children):
            needs = (free[p[0]] - x + self._reach(p)[0] for p, x in below.items() if p[0] in free)
            shift = max(needs, default=0)
            for place, x in sorted(below.items()):
                xs[place], free[place[0]] = x + shift, x + shift + self._reach(place)[1] + BETWEEN
        middle = (xs[children[0]] + xs[children[-1]]) / 2 if children else 0
        return {top: 0.0} | {place: x - middle for place, x in xs.items()}

    def _by_graphviz(self) -> dict[Place, float]:
        reaches = {place: self._reach(place) for place in self._extents}
        names = {place: "n{}_{}".format(*place) for place in reaches}
        links = [(names[parent], names[child]) for child, parent in self._parents.items()]
        centres = lay_out(box_graph({names[p]: r for p, r in reaches.items()}, links, BETWEEN))
        xs = {p: centres[names[p]][0] + (left - right) / 2 for p, (left, right) in reaches.items()}
        self._centre_parents(xs)
        return xs

    def _stretched(self, xs: dict[Place, float], room: float) -> dict[Place, float]:
        reaches = {place: self._reach(place) for place in self._extents}
        room = min(room, NARROW_CELL) if self.root.kind == "call" else room  # no edge has a name
        spread = max(xs.values()) - min(xs.values())
        width = max(x + reaches[p][1] for p, x in xs.items())
        width -= min(x - reaches[p][0] for p, x in xs.items())
        margins = max(map(sum, reaches.values()))
        stretch = min(MOST_STRETCH, (room - margins) / spread) if width < room and spread else 1
        return {place: x * max(stretch, 1) for place, x in xs.items()}

    def _centre_parents(self, xs: dict[Place, float]) -> None:
        """Graphviz is content with a parent anywhere between its two middle children."""
        below: dict[Place, list[Place]] = {}
        for child, parent in self._parents.items():
            below.setdefault(parent, []).append(child)
        for level in reversed(range(len(self.levels))):
            row = self._row(level)
            for place in (*row, *reversed(row)):
                if children := below.get(place):
                    (left, right), x = self._reach(place), (xs[children[0]] + xs[children[-1]]) / 2
                    if (before := (level, place[1] - 1)) in xs:
                        x = max(x, xs[before] + self._reach(before)[1] + BETWEEN + left)
                    if (after := (level, place[1] + 1)) in xs:
                        x = min(x, xs[after] - self._reach(after)[0] - BETWEEN - right)
                    xs[place] = x

    def _stack(self, tallest: float) -> None:
        """Put each level under the last one."""
        spare = (tallest - self.least_height()) / max(len(self.levels) - 1, 1)
        gap = edges.BAR_GAP + min(max(spare, 0), 10)
        if not self.folded:
            gap = min(max(edges.BAR_GAP + spare, 46), edges.FAN_GAP)
            gap = min(gap, edges.BARE_GAP) if self.root.kind == "call" else gap
        self.tops = [0.0]
        for level in range(len(self.levels) - 1):
            self.tops.append(self.tops[-1] + self._row_height(level) + gap)
        self.height = self.tops[-1] + self._row_height(len(self.levels) - 1)

    def _route(self) -> None:
        self._routes: dict[Place, edges.Route] = {}
        for upper, row in pairwise(_rows(self._shape)):
            self._join(upper, row)

    def _join(self, upper: list[Place], row: list[Place]) -> None:
        """Route the edges between two levels."""
        level = row[0][0]
        above, top = self.tops[level - 1 : level + 1]
        floor = above + self._row_height(level - 1)
        spans = []
        for place in row:
            parent = self._parents[place]
            start = self._x[parent], above + self._feet[parent]
            spans.append(edges.Span(start, (self._x[place], top), self._labels[place]))
        obstacles = [
            (self._x[p] + left, above + high, self._x[p] + right, above + low)
            for p in upper
            for left, high, right, low in self._boxes[p]
        ]
        if self.folded or not edges.can_fan(spans):
            routes = edges.hang(spans, floor, labels_beside=self.folded)
        else:
            routes = edges.fan(spans, obstacles, floor)
        self._routes |= zip(row, routes, strict=True)

    def _highlight(self, canvas: Canvas, place: Place, look: Look) -> None:
        left, _, right, bottom = look.extent
        canvas.rect(
            self._x[place] + left - 4, self.tops[place[0]] - 3, right - left + 8, bottom + 7, rx=9,
            fill=theme.HIGHLIGHT, stroke=theme.ACCENT, stroke_width=1.5, class_="ge-marked",
        )  # fmt: skip


def _by_place(levels: Sequence[Sequence[Item]]) -> list[tuple[Place, Item]]:
    return [((level, n), item) for level, row in enumerate(levels) for n, item in enumerate(row)]


def _rows(levels: Sequence[Sequence[Item]]) -> list[list[Place]]:
    return [[(level, n) for n in range(len(row))] for level, row in enumerate(levels)]


def _shared_window(roots: Sequence[Item]) -> Window | None:
    """One crop for all the mini-boards, so that a stone is in the same place on each."""
    positions = [item.scene.position for root in roots for item in root.walk() if item.scene]
    boards = [each for each in positions if isinstance(each, Board)]
    if len({(board.rows, board.cols) for board in boards}) != 1:
        return None
    small = max(boards[0].rows, boards[0].cols) <= 4
    cells = boards[0].locations if small else {cell for board in boards for cell in board.stones}
    return window_around(boards[0], cells)
