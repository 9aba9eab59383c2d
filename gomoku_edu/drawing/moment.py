"""The position at each node of a search, as pieces of SVG for the explorer to put together."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from operator import itemgetter, ne
from typing import Any, NamedTuple

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, describe_board
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.grids import EMPTY, GridSketch, smallest_cell
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.engine.line_tally import marked_lines, winning_cells
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import grid_of
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.moves import shown_reason
from gomoku_edu.tracing.search_tree import Playout, SearchTree
from gomoku_edu.tracing.snapshot import Snapshot
from gomoku_edu.weights import Weights, difference, scaled_back, weights_for, whole_weights

Json = dict[str, Any]
MOST_LINES = 12  # for each player; more would hide the stones
ROOM, LEAST_CELL = 270, 22  # pixels, before the page scales the picture
REMEMBERED = 5000  # boards


class Moments:
    """Draws the nodes of one trace."""

    def __init__(self, tree: SearchTree) -> None:
        self.tree, root = tree, tree.position(0)
        self._boards = _Boards(tree) if _is_plain_board(root) else None

    def size(self) -> Json | None:
        """The cells and captions, or else the letters, of a position. None: there is none."""
        grid, drawn = self.tree.grid(0), self.draw(0)
        if "picture" in drawn:
            rows, cols = (len(grid), max(map(len, grid))) if grid else (10, 10)
            return {"rows": rows, "cols": cols, "captions": 2 if self._boards else 0}
        lines = drawn.get("text", "").splitlines()
        letters = max(map(len, lines), default=0)
        return {"lines": len(lines), "letters": letters} if letters else None

    def draw(self, node: int) -> Json:
        """A `picture`, perhaps with an `estimate` to go between its layers; or else a `text`."""
        tree, position = self.tree, self.tree.position(node)
        if (
            isinstance(position, Tree) or tree.is_call_tree
        ):  # the tree pane shows all that there is to it
            return {}
        if self._boards and self._boards.suits(position):
            return self._boards.draw(node)
        before = tree.grid(tree.parent(node)) if node else None
        return self._position(position, tree.grid(node), before)

    def _position(self, position: Any, grid: Any, before: Any) -> Json:
        canvas = draw_position(position, grid=grid, before=before, room=ROOM)
        if not grid and canvas.shapes[0].tag != "image":
            return {"text": "\n".join(shape.text for shape in canvas.shapes[1:])}
        return _in_pieces(canvas)

    def playout(self, node: int, playout: Playout) -> Json:
        """The end of a playout from this node, with its stones numbered where that can be done."""
        end, grid = playout.end, getattr(playout.end, "grid", None)
        if isinstance(self.tree.position(0), Tree):
            return {}
        if self._boards and self._boards.suits(end) and len(playout.stones) == playout.length:
            return self._boards.playout(node, playout)
        grid = grid if isinstance(end, Snapshot) else grid_of(end)
        if not (grid and playout.stones):
            return self._position(end, grid, None)
        numbered = {cell for _, cell, _ in playout.stones}
        rest = [
            [EMPTY if (row, col) in numbered else mark for col, mark in enumerate(marks)]
            for row, marks in enumerate(grid)
        ]
        cell = max(LEAST_CELL, smallest_cell(rest), min(56, ROOM // max(len(rest), len(rest[0]))))
        (sketch := GridSketch(rest, cell=cell)).stones()
        for number, place, player in playout.stones:
            sketch.numbered_stone(place, player, number)
        sketch.canvas.description += f" Then a playout of {playout.length} moves."
        return _in_pieces(sketch.canvas)

    def dot(self, move: Any) -> tuple[float, float, float] | None:
        """Where to mark a move that is still to try, and how large."""
        sketch = self._boards and self._boards.sketch
        if sketch and isinstance(move, Location) and sketch.shows(move):
            return *sketch.centre(move), round(sketch.cell * 0.13, 1)
        return None


def _in_pieces(canvas: Canvas) -> Json:
    description, canvas.description = canvas.description, ""
    return {"picture": {"under": canvas.svg().split("\n"), "over": [], "description": description}}


class _Layers(NamedTuple):
    """A board's pieces. The stones that the search has `played` are tinted and numbered."""

    board: Board
    tints: list[str]
    marks: list[str]
    description: str
    played: int


class _Boards:
    """The Boards of one search. They share most of their pieces, so each is drawn only once."""

    def __init__(self, tree: SearchTree) -> None:
        self.tree, root = tree, tree.position(0)
        self.sketch = BoardSketch(root, cell=max(LEAST_CELL, ROOM // max(root.rows, root.cols)))
        self._size = root.rows, root.cols
        self._empty = self.sketch.canvas.svg().removesuffix("</svg>")
        self.sketch.canvas.description = ""
        self._pieces: dict[Hashable, str] = {}
        self._drawn_lines: dict[Player, dict[Hashable, Any]] = {side: {} for side in Player}
        self._layers: dict[int, _Layers] = {}
        self._estimates: dict[Hashable, tuple[float | None, Json]] = {}

    def suits(self, position: Any) -> bool:
        return _is_plain_board(position) and (position.rows, position.cols) == self._size

    def draw(self, node: int) -> Json:
        if len(self._layers) > REMEMBERED:
            self._layers, self._estimates = {}, {}
        tree = self.tree
        for each in [node] if tree.parent(node) in self._layers else tree.lineage(node):
            if each not in self._layers and self.suits(tree.position(each)):
                self._layers[each] = self._add_layers(each)
        board, tints, marks, description, _ = self._layers[node]
        self.sketch.board = board
        lit = self._piece((board.last_move, *board.winning_cells), self.sketch.shading)
        under, over = [self._empty, *tints, lit], [*marks, "</svg>"]
        record = {"picture": {"under": under, "over": over, "description": description}}
        if shown_reason(tree, node) == "estimated":
            total, estimate = self._estimate(board, tree.view(node))
            if total is not None and total == tree.score(node):  # else other code made it
                record["estimate"] = estimate
        return record

    def playout(self, node: int, playout: Playout) -> Json:
        """The tree's moves are tinted, and the playout's are numbered from 1."""
        sketch, picture = self.sketch, self.draw(node)["picture"]
        over = self._layers[0].marks.copy()
        for each in self.tree.lineage(node)[1:]:
            move, player = self.tree.position(each).last_move, self.tree.view(each)
            over.append(self._piece((move, player, "mark"), partial(sketch.mark, move, player)))
        for number, cell, player in playout.stones:
            draw = partial(sketch.numbered_stone, cell, player, number)
            over.append(self._piece((cell, player, -number), draw))
        for cell in winning_cells(playout.end):
            draw = partial(sketch.outline, cell, theme.INK, class_="ge-won")
            over.append(self._piece((cell, "won"), draw))
        told = f"{picture['description']} Then a playout of {playout.length} moves."
        return {"picture": picture | {"over": [*over, "</svg>"], "description": told}}

    def _add_layers(self, node: int) -> _Layers:
        """The parent's, and one stone more. A move that did anything else starts them afresh."""
        tree, sketch = self.tree, self.sketch
        board, move, before = (
            tree.position(node),
            tree.move(node),
            self._layers.get(tree.parent(node)),
        )
        sketch.board = board
        one_cell = before and sum(map(ne, before.board._cells, board._cells)) == 1
        player = board[move] if one_cell and isinstance(move, Location) else None
        if not (before and player):
            marks = self._piece((board._cells, "all"), sketch.marks)
            return _Layers(board, [], [marks], describe_board(board), 0)
        number = before.played + 1
        tint = self._piece((move, player), partial(sketch.shade, move, theme.TINT[player]))
        mark = self._piece((move, player, number), partial(self._numbered, move, player, number))
        description = f"{before.description} Then {player} plays {tree.move_name(node)}."
        return _Layers(board, [*before.tints, tint], [*before.marks, mark], description, number)

    def _numbered(self, move: Location, player: Player, number: int) -> None:
        self.sketch.mark(move, player, small=True)
        self.sketch._number(move, number)

    def _estimate(self, board: Board, view: Player) -> tuple[float | None, Json]:
        """What the line heuristic would say, and the lines that make that number."""
        if (key := (board._cells, view)) not in self._estimates:
            try:
                weights = weights_for(board, self.tree.weights)
            except ValueError:
                return None, {}
            mine, theirs = (self._lines(board, side, weights) for side in (view, view.opponent))
            estimate = {"lines": mine[2] + theirs[2], "captions": [mine[1], theirs[1]]}
            self._estimates[key] = None if weights[0] else difference(mine[0], theirs[0]), estimate
        return self._estimates[key]

    def _lines(
        self, board: Board, player: Player, weights: Weights
    ) -> tuple[float, str, list[str]]:
        """The player's score, its sum in writing, and the pieces for its strongest lines."""
        lines = sorted(marked_lines(board, player).items(), key=itemgetter(1), reverse=True)
        counts = tuple(map(itemgetter(1), lines))
        drawn, pieces = self._drawn_lines[player], []
        for line, marks in lines[:MOST_LINES]:
            key = id(line), marks == counts[0] > 1  # boards of one size share their Lines
            if key not in drawn:
                drawn[key] = line, self._line(line, player, strongest=key[1])
            pieces.append(drawn[key][1])
        return *_sum(player.name, counts, weights), pieces

    def _line(self, line: Line, player: Player, strongest: bool) -> str:
        width = self.sketch.cell * (0.34 if strongest else 0.1)
        style: Json = {"stroke_width": width, "opacity": 0.2, "class_": "ge-line"}
        draw = partial(self.sketch.line, line, theme.COLOUR[player], **style)
        return self._piece((line, player, strongest), draw)

    def _piece(self, key: Hashable, draw: Callable[[], None]) -> str:
        if key not in self._pieces:
            self.sketch.canvas.shapes = []
            draw()
            self._pieces[key] = "".join(self.sketch.canvas.svg().split("\n")[2:-1])
        return self._pieces[key]


@lru_cache(maxsize=256)
def _sum(name: str, marks: tuple[int, ...], weights: Weights) -> tuple[float, str]:
    """The score of lines with these many marks in them, and its sum in writing.

    >>> _sum("X", (2, 1, 1), (0, 1, 10))
    (12, 'X: 1×10 + 2×1 = 12')
    """
    whole, scale = whole_weights(weights)
    total = scaled_back(sum(whole[each] for each in marks), scale)
    counts = Counter(marks).items()
    terms = " + ".join(f"{count}×{value_text(weights[each])}" for each, count in counts)
    return total, f"{name}: {terms} = {value_text(total)}" if terms else f"{name}: 0"


def _is_plain_board(position: Any) -> bool:
    return isinstance(position, Board) and type(position)._repr_svg_ is Board._repr_svg_
