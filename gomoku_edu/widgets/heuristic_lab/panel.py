"""The line heuristic, taken apart on a board that you can edit."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch
from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.charts import line_sums
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.labs.sums import Sums, Term, edited
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location, Move
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.search.result import SearchResult
from gomoku_edu.weights import weights_for
from gomoku_edu.widgets.common.controls import LabBoard, LabPanel, step_number
from gomoku_edu.widgets.common.panel import column, columns, row, show
from gomoku_edu.widgets.common.sizes import NARROWEST, least_scale, least_width
from gomoku_edu.widgets.heuristic_lab import text as words
from gomoku_edu.widgets.heuristic_lab.sum_table import SumTable

EXAMPLE = "e5 d4 f5 d5 f6 d6"  # each set of weights on the buttons chooses a different move
DEPTHS = (1, 2, 3, 4)
EVERY_WAY, WEIGHTIEST = "All", "worth most"
VIEWS = {
    "Winnable lines": "lines",
    "Lines through a cell": "cell",
    "Gain of each move": "gains",
    "Sum, line by line": "sum",
}


def heuristic_lab(
    board: Board | None = None,
    *,
    view: str = "lines",
    weights: Sequence[float] | None = None,
    depth: int = 1,
    large: bool = False,
) -> "HeuristicLab":
    """Place and remove stones, and see how the line heuristic scores the board.

    view: what to show first: "lines", "cell", "gains" or "sum".
    weights: `weights[n]` scores a winnable line with n marks.
    depth: how far SmartAI looks when it chooses a move, 1 to 4.
    large: larger text and pictures, for a projector.

    >>> lab = heuristic_lab(Board())
    >>> lab.place("e5", Player.X)
    >>> lab.score(Player.X)
    20
    >>> lab.set(weights=[0, 2, 10, 100, 1000, 10000])
    >>> lab.score(Player.X)
    40
    """
    lab = HeuristicLab(_checked(Board.from_moves(EXAMPLE) if board is None else board), large)
    lab.set(view=view, weights=weights, depth=depth)
    return lab


def _checked(board: object) -> Board:
    if not isinstance(board, Board):
        raise TypeError(
            f"heuristic_lab takes a Board, not {board!r:.60}. "
            'Try heuristic_lab(Board.from_moves("e5 d4")).'
        )
    return board


class HeuristicLab(LabPanel):
    """What `heuristic_lab` returns. Each control has a method, so a cell can drive it too."""

    def __init__(self, board: Board, large: bool) -> None:
        super().__init__(large=large)
        self._large = large
        self._start, self._sums = board, Sums(board, weights_for(board))
        self._view, self._player, self._depth, self._step = "lines", Player.X, 1, 0
        self._cell = Location(board.rows // 2, board.cols // 2)
        self._choices: list[SearchResult] = []  # with these weights, and with the usual ones
        self._board_view = LabBoard(self._guard(self._clicked))
        self._caption, self._estimate, self._strips = (ipywidgets.HTML() for _ in range(3))
        self._build(range(board.win_length + 1))

    def _build(self, marks: range) -> None:
        sides = {"X": Player.X, "O": Player.O}
        self._views = self._choice("", VIEWS, lambda view: self.set(view=view))
        self._side = self._choice("for", sides, lambda player: self.set(player=player))
        kinds: dict[str, object] = {WEIGHTIEST: WEIGHTIEST}
        kinds |= {"1 or more": marks[1:], "any number": marks}
        kinds |= {f"exactly {n}": marks[n : n + 1] for n in marks}
        self._marks = self._menu("Marks", kinds, lambda _: self._show())
        ways = {name: name for name in (EVERY_WAY, *line_sums.DIRECTIONS.values())}
        self._directions = self._menu("Direction", ways, lambda _: self._show())
        self._slider, self._stepping = self._stepper("Line", self.go_to)
        back, forward, _ = self._stepping.children
        alike = self._button("All alike", self._add_alike, "Add the next line, and all like it")
        self._stepping.children = back, forward, alike, self._slider
        self._tool = self._choice("Place", {"In turn": "turn", **sides}, lambda _: None)
        self._mover = self._choice("To move", sides, lambda player: self._edit({}, player))
        self._depths = self._menu("Depth", {str(n): n for n in DEPTHS}, lambda n: self.set(depth=n))
        self._table = SumTable(marks)
        for n, box in enumerate(self._table.boxes):
            self._on_change(box, partial(self._set_weight, n))
        self._hint = ipywidgets.HTML().add_class("ge-note").add_class("ge-hint")
        clear = self._button("Clear", lambda: self._edit(dict.fromkeys(self.board.stones)))
        reset = self._button("Reset", lambda: self._update(self._start), "Back to the first board")
        presets = {
            "Usual": weights_for(self.board),
            "0, 1, 2, 3…": tuple(marks),
            "0, 1, 1, 1…": tuple(min(n, 1) for n in marks),
        }
        buttons = [
            self._button(name, partial(self.set, weights=w), f"Weights {name}")
            for name, w in presets.items()
        ]
        left = column(
            self._board_view, self._hint, row(self._tool, row(clear, reset)),
            row(self._mover, self._depths),
        )  # fmt: skip
        right = column(
            self._problem, self._caption.add_class("ge-caption"),
            row(self._side, self._marks, self._directions), self._stepping,
            self._table, row(ipywidgets.HTML("Weights"), *buttons),
        )  # fmt: skip
        left.layout.min_width = least_width(self._blank().canvas.width, self._large)
        self.add_class("ge-fits").add_class("ge-heuristic")
        self.children = [self._views, columns(left, right), self._estimate, self._strips]

    # For cells

    @property
    def board(self) -> Board:
        return self._sums.board

    @property
    def weights(self) -> tuple[float, ...]:
        return self._sums.weights

    @property
    def gains(self) -> dict[Location, float]:
        """The heat map: how much each legal move adds to the mover's estimate."""
        return dict(self._sums.gains)

    @property
    def move(self) -> Location | None:
        """The move that SmartAI chooses with these weights; None if the game is over."""
        self.wait()
        return self._choices[0].move if self._choices else None

    def score(self, player: Player) -> float:
        """The total of the player's column of the table."""
        return self._sums.score(as_player(player))

    def place(self, cell: Move, player: Player | None = None) -> None:
        """Put a stone down. With no player it is the mover's, and the turn passes."""
        with self._lock:
            mover = self.board.to_move
            owner, after = (mover, mover.opponent) if player is None else (as_player(player), None)
            self._edit({self.board.locate(cell): owner}, after)

    def remove(self, cell: Move) -> None:
        """Take a stone away."""
        with self._lock:
            self._edit({self.board.locate(cell): None})

    def select(self, cell: Move) -> None:
        """Show the lines through a cell."""
        with self._lock:
            self._cell = self.board.locate(cell)
            self.set(view="cell")

    def go_to(self, step: int) -> None:
        """Show the sum after so many lines, the weightiest first: 0 is the start, -1 the end."""
        with self._lock:
            self._step = step_number(step, len(self._sums.steps(self._player)))
            self.set(view="sum")

    def set(
        self,
        *,
        view: str | None = None,
        player: Player | None = None,
        weights: Sequence[float] | None = None,
        depth: int | None = None,
    ) -> None:
        """Change the view, the player whose lines are shown, the weights or the depth."""
        if view is not None and view not in VIEWS.values():
            raise ValueError(f'view is "lines", "cell", "gains" or "sum", not {view!r:.60}.')
        if depth is not None and (type(depth) is not int or depth not in DEPTHS):
            raise ValueError(f"depth is 1, 2, 3 or 4 here, not {depth!r:.60}.")
        with self._lock:
            table = self.weights if weights is None else weights_for(self.board, weights)
            if player is not None and as_player(player) is not self._player:
                self._player, self._step = as_player(player), 0
            self._view, self._depth = view or self._view, depth or self._depth
            if weights is None and depth is None:
                self._show()
            else:
                self._update(self.board, table)

    def picture(self) -> Picture:
        """The board in the present view, beside the table."""
        self.wait(timeout=5)
        with self._lock:
            notes = [self._estimate_text(), self._choice_text(), "", *self._notes()]
            board, strips = self._sketch().canvas, self._laid_flat()
            return Picture(
                line_sums.draw_summary(board, self._sums, self._counted(), notes, strips)
            )

    # Behind the controls

    def _clicked(self, cell: Location) -> None:
        if self._view == "cell":
            self.select(cell)
        elif self.board[cell]:
            self.remove(cell)
        else:
            self.place(cell, None if self._tool.value == "turn" else self._tool.value)

    def _add_alike(self) -> None:
        rest = self._sums.steps(self._player)[self._step :]
        self.go_to(self._step + sum(term.kind == rest[0].kind for term in rest))

    def _set_weight(self, marks: int, typed: str) -> None:
        try:
            weight = words.read_weight(typed)
            self.set(weights=[*self.weights[:marks], weight, *self.weights[marks + 1 :]])
        except ValueError:
            self._show()  # which puts the weight in use back in its box
            raise

    def _edit(self, changes: dict[Location, Player | None], to_move: Player | None = None) -> None:
        self._update(edited(self.board, changes, to_move))

    def _update(self, board: Board, weights: tuple[float, ...] | None = None) -> None:
        sums = Sums(board, weights or self.weights)  # it may refuse the weights
        self._worker.stop()
        self._sums, self._choices = sums, []
        self._step = min(self._step, len(self._sums.steps(self._player)))
        players = [SmartAI(board.to_move, self._depth, weights=w) for w in (self.weights, None)]

        def choose() -> list[SearchResult]:
            return [] if board.is_over else [ai.search(board) for ai in players]

        if self._depth <= 2:  # too quick to be worth a flicker
            self._chosen(choose())
        else:
            self._worker.start(choose, self._chosen, self._show_error)
            self._show()

    def _chosen(self, choices: list[SearchResult]) -> None:
        self._choices = choices
        self._show()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        self.wait(timeout=5)  # before the lock is taken, since the worker needs it to finish
        return super()._repr_mimebundle_(**options)

    # Showing

    def _show(self) -> None:
        view, (headline, detail) = self._view, self._notes()
        self._board_view.show(self._sketch())
        self._caption.value = (
            f'<div role="status"><div class="ge-status">{headline}</div>{detail}</div>'
        )
        self._estimate.value = (
            f'<div class="ge-says"><b>{self._estimate_text()}</b><br>{self._choice_text()}</div>'
        )
        hint = "Click a cell to place a stone, or a stone to remove it."
        self._hint.value = "Click a cell to see its lines." if view == "cell" else hint
        strips = self._laid_flat()
        self._strips.value = (
            f'<div class="ge-strips" tabindex="0">{strips.svg()}</div>' if strips else ""
        )
        show(self._marks, view == "lines")
        show(self._directions, view == "lines")
        show(self._stepping, view == "sum")
        show(self._side, view != "gains")
        with self._mirror():
            self._views.value, self._side.value, self._depths.value = (
                view,
                self._player,
                self._depth,
            )
            self._mover.value, self._tool.disabled = self.board.to_move, view == "cell"
            self._slider.max = len(self._sums.steps(self._player))
            self._slider.value = self._step
            self._table.show(self._counted(), self.weights, self._player if view == "sum" else None)

    def _counted(self) -> dict[Player, list[Term]]:
        """The lines in the table: all of them, or while stepping, those added so far."""
        return self._sums.terms | ({self._player: self._drawn()} if self._view == "sum" else {})

    def _drawn(self) -> list[Term]:
        if self._view == "cell":
            return self._sums.through(self._cell, self._player)
        if self._view == "sum":
            return self._sums.steps(self._player)[: self._step]
        if self._marks.value == WEIGHTIEST:
            return self._sums.weightiest(self._player)
        terms = self._sums.terms[self._player]
        return [term for term in terms if term.winnable and term.marks in self._marks.value]

    def _laid_flat(self) -> Canvas | None:
        if self._view not in ("lines", "cell"):
            return None
        cell = self._cell if self._view == "cell" else None
        width = int(NARROWEST / max(1, least_scale(self._large)))
        return line_sums.draw_strips(self.board, self._drawn(), cell, width)

    def _blank(self) -> BoardSketch:
        """A small drawing that is shown enlarged has large text."""
        gains = self._sums.gains.items() if self._view == "gains" else ()
        written = [gain for move, gain in gains if not self.board.play(move).winner]
        return line_sums.blank_sketch(self.board, 216 if self._large else 252, written)

    def _sketch(self) -> BoardSketch:
        sketch, terms = self._blank(), self._drawn()
        numbered: list[tuple[int, Term]] = []
        if self._view == "gains":
            line_sums.draw_gains(sketch, self._sums.gains)
        elif self._view == "sum":
            line_sums.draw_progress(sketch, terms, self._player)
        elif self._view == "cell":
            sketch.shade(self._cell, theme.HIGHLIGHT, stroke=theme.INK)
            line_sums.draw_lines(sketch, terms, self._player)
        else:  # lines that cross cannot be counted, so one direction can be made to stand out
            chosen = self._directions.value
            for name, group in line_sums.by_direction(terms).items():
                faint = chosen not in (name, EVERY_WAY)
                line_sums.draw_lines(sketch, [term for _, term in group], self._player, faint)
                numbered += [] if faint else group
        line_sums.draw_stones(sketch)
        if self._choices:
            sketch.outline(self._choices[0].move)
        line_sums.draw_numbers(sketch, numbered, self._player)
        return sketch

    def _notes(self) -> list[str]:
        if self._view == "gains":
            return words.gains_text(self._sums)
        if self._view == "sum":
            return words.step_text(self._sums, self._player, self._step)
        if self._view == "cell":
            return words.cell_text(self._sums, self._player, self._cell)
        return words.lines_text(self._sums, self._player, self._drawn())

    def _estimate_text(self) -> str:
        return words.estimate_text(
            self._sums, self.board.to_move if self._view == "gains" else self._player
        )

    def _choice_text(self) -> str:
        return words.choice_text(self._sums, *(self._choices or (None, None)))
