"""The pictures of every position of many games, kept small. The page only puts them together."""

import base64
import json
import zlib
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, cell_to_fit
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.positions import draw_position, draw_text, text_of
from gomoku_edu.records.last_chance import LastChance
from gomoku_edu.rules.board import Board, has_own
from gomoku_edu.rules.position import grid_of

MOST_SHARED = 300_000  # characters, all of which the page reads as it opens

Frame = list[int | str]  # the lines of an SVG picture: each itself, or its number in `shared`


class Films:
    """Draws the games of one tournament. Lines of SVG repeat, so `shared` keeps them once."""

    def __init__(self) -> None:
        self.shared: dict[str, int] = {}
        self._room = MOST_SHARED
        self._layers: dict[Hashable, Frame] = {}

    def frames(self, positions: Sequence[Any]) -> list[Frame]:
        """A picture of each position of a game."""
        start = positions[0]
        if isinstance(start, Board) and not has_own(start, "_repr_svg_"):
            return [
                *map(self._from_layers, positions[:-1]),
                self._whole(draw_position(positions[-1])),
            ]
        return list(map(self._whole, map(_draw, positions, [None, *positions])))

    def marked(self, frame: Frame, chance: LastChance) -> Frame:
        """The frame, with a faint mark for the move that lost, and a dot for the better one."""
        board, played, better = chance.board, chance.played, chance.better

        def draw(sketch: BoardSketch) -> None:
            sketch.mark(played, board.to_move, opacity=0.45)
            sketch.outline(played, theme.BAD, stroke_dasharray="3 5", class_="played")
            if better is not None:
                sketch.outline(better, theme.GOOD, class_="better")
                sketch.dot(better, theme.GOOD)

        return [*frame[:-1], *self._layer(board, draw), frame[-1]]

    def _from_layers(self, board: Board) -> Frame:
        """What `draw_position` draws of an unfinished board, but each stone is drawn once."""
        layers, last = self._layers, board.last_move
        if "empty" not in layers:
            canvas = _sketch(board).canvas
            canvas.description = f"{board.rows}×{board.cols} board"
            layers["empty"] = list(map(self._part, canvas.svg().rsplit("\n", 1)))
        if last not in layers:
            layers[last] = self._layer(board, BoardSketch.shading)
        empty, end = layers["empty"]
        frame = [empty, *layers[last]]
        for stone in board.stones.items():
            frame += layers.get(stone) or self._new_stone(board, *stone)
        return [*frame, end]

    def _new_stone(self, board: Board, *stone: Any) -> Frame:
        self._layers[stone] = self._layer(board, lambda sketch: sketch.mark(*stone))
        return self._layers[stone]

    def _layer(self, board: Board, draw: Callable[[BoardSketch], None]) -> Frame:
        """Only what `draw` adds to an empty board."""
        sketch = _sketch(board)
        sketch.canvas.shapes.clear()
        draw(sketch)
        _head, _paper, *lines, _end = sketch.canvas.svg().split("\n")
        return list(map(self._part, lines))

    def _whole(self, canvas: Canvas) -> Frame:
        head, *lines = canvas.svg().split("\n")  # the head describes this position alone
        return [head, *map(self._part, lines)]

    def _part(self, line: str) -> int | str:
        if line not in self.shared and len(line) <= self._room:
            self.shared[line] = len(self.shared)
            self._room -= len(line)
        return self.shared.get(line, line)


def _draw(position: Any, before: Any) -> Canvas:
    """A fault in a game's own `grid` must not lose a tournament that has been played."""
    try:
        return draw_position(position, before=grid_of(before))
    except Exception:
        return draw_text(text_of(position))


def _sketch(board: Board) -> BoardSketch:
    return BoardSketch(board, cell=cell_to_fit(board))


def packed(film: object) -> str:
    """As text that the page unpacks only when its game is opened."""
    text = json.dumps(film, separators=(",", ":"), check_circular=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()
