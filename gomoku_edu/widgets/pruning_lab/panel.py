"""The ways to search less, side by side: what each saves, and what each can cost."""

from dataclasses import replace
from typing import Any

import ipywidgets

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch, cell_to_fit
from gomoku_edu.drawing.charts.growth import Overview, growth_chart
from gomoku_edu.drawing.charts.tables import draw_table
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.labs.savings import QUICK, Count, Setting, Survey
from gomoku_edu.rules.board import Board
from gomoku_edu.search.result import SearchResult
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.widgets.common.controls import LabBoard, LabPanel
from gomoku_edu.widgets.common.panel import column, columns, row, show
from gomoku_edu.widgets.common.sizes import least_width
from gomoku_edu.widgets.pruning_lab import text as words
from gomoku_edu.widgets.pruning_lab.tree_view import tree_html

EXAMPLE = "e5 d5 e4"  # at depth 4, leaving out the distant moves changes the value
DEEPEST = 9
_NAMED_MOVES = {"all": None, "adjacent": 1}


def pruning_lab(
    board: Board | None = None,
    *,
    depth: int = 3,
    moves: str | int = "adjacent",
    alphabeta: bool = True,
    ordering: bool = False,
    table: bool = False,
    large: bool = False,
) -> "PruningLab":
    """Switch each way of searching less on and off, and see what it saves.

    depth: how many plies to look ahead, 1 to 9.
    moves: "all", "adjacent", or a radius such as 2.
    alphabeta: False is plain minimax. `ordering` and `table` are additions to alpha-beta.
    large: larger text and pictures, for a projector.

    Only quick searches run by themselves. The others are projected until you `count_all()`.

    >>> lab = pruning_lab(Board.from_moves("e5"), alphabeta=False)
    >>> lab.result.nodes, lab.result.value
    (1297, 11)
    >>> lab.set(alphabeta=True)
    >>> lab.result.nodes, lab.result.value
    (497, 11)
    """
    board = Board.from_moves(EXAMPLE) if board is None else board
    if not isinstance(board, Board):
        raise TypeError(
            f'pruning_lab takes a Board, not {board!r:.60}. Try pruning_lab(Board().play("e5")).'
        )
    if board.is_over:
        raise ValueError("This game is over, so there is nothing to search. Take a move back.")
    setting = _changed(Setting(1), moves, alphabeta=alphabeta, ordering=ordering, table=table)
    return PruningLab(board, setting, _checked_depth(depth), large)


def _checked_depth(depth: object) -> int:
    if type(depth) is not int or not 1 <= depth <= DEEPEST:
        raise ValueError(f"depth must be a whole number from 1 to {DEEPEST}, not {depth!r:.60}.")
    return depth


def _changed(setting: Setting, moves: object, **switches: Any) -> Setting:
    """The setting with these changes, once they are checked. None leaves a part as it is."""
    given = {name: value for name, value in switches.items() if value is not None}
    for name, value in given.items():
        if value not in (True, False):
            raise ValueError(f"{name} must be True or False, not {value!r:.60}.")
    if isinstance(moves, str) and moves in _NAMED_MOVES:
        setting = replace(setting, radius=_NAMED_MOVES[moves])
    elif type(moves) is int and moves >= 1:
        setting = replace(setting, radius=moves)
    elif moves is not None:
        raise ValueError(f'moves is "all", "adjacent" or a radius such as 2, not {moves!r:.60}.')
    if given.get("alphabeta", setting.alphabeta):
        return replace(setting, **given)
    if given.get("ordering") or given.get("table"):
        raise ValueError("Ordering and the table are additions to alpha-beta. Add alphabeta=True.")
    return Setting(setting.radius)


class PruningLab(LabPanel):
    """What `pruning_lab` returns. Each control has a method, so a cell can drive it too."""

    def __init__(self, board: Board, setting: Setting, depth: int, large: bool) -> None:
        super().__init__(large=large)
        self._survey, self._setting, self._depth = Survey(board), setting, depth
        self._survey.measure(setting, depth)  # at once, so that the still picture is complete
        self._counting_all, self._radii, self._large = False, {2}, large
        self._charted: tuple[object, Picture] | None = None
        self._tree_of: tuple[Setting, int, int] | None = None
        self._board_view = LabBoard()
        self._plot, self._tree, self._table, self._notes, self._progress = (
            ipywidgets.HTML() for _ in range(5)
        )
        self._notes.add_class("ge-note")
        self._build()
        self._show()

    def _build(self) -> None:
        self._moves = self._choice("Moves", {"All": "all"}, lambda moves: self.set(moves=moves))
        self._alphabeta = self._switch("Alpha-beta", lambda on: self.set(alphabeta=on))
        self._ordering = self._switch("Ordering", lambda on: self.set(ordering=on))
        self._remember = self._switch("Table", lambda on: self.set(table=on))
        depths = {str(n): n for n in range(1, DEEPEST + 1)}
        self._depths = self._menu("Depth", depths, lambda n: self.set(depth=n))
        self._views = self._choice(
            "", {"Chart": "chart", "Tree": "tree"}, lambda view: self.set(view=view)
        )
        self._count = self._button("Count all", self.count_all, "Run the projected searches too")
        self._stop = self._button("Stop", self.stop)
        switches = self._alphabeta, self._ordering, self._remember
        left = column(self._board_view)
        left.layout.min_width = least_width(self._sketch().canvas.width, self._large)
        self._charts = columns(left, column(self._plot))
        self.add_class("ge-fits").add_class("ge-pruning")
        self.children = [
            row(self._moves, self._depths, self._views),
            row(*switches, self._count, self._stop, self._progress),
            self._problem, self._charts, self._tree, self._table, self._notes,
        ]  # fmt: skip

    # For cells

    @property
    def board(self) -> Board:
        return self._survey.board

    @property
    def result(self) -> SearchResult | None:
        """The chosen search's result, once searching ends. None if it is only projected."""
        self.wait()
        return self._survey.count(self._setting, self._depth).result

    @property
    def counts(self) -> list[Count]:
        """The chosen search at depth 1, 2, ... Each has `.nodes` and `.projected`."""
        self._settle()
        with self._lock:
            return list(self._series().values())[-1]

    def set(
        self,
        *,
        depth: int | None = None,
        moves: str | int | None = None,
        alphabeta: bool | None = None,
        ordering: bool | None = None,
        table: bool | None = None,
        view: str | None = None,
    ) -> None:
        """Change any of `pruning_lab`'s settings, or the view: "chart" or "tree"."""
        if view not in (None, "chart", "tree"):
            raise ValueError(f'view is "chart" or "tree", not {view!r:.60}.')
        with self._lock:
            depth = self._depth if depth is None else _checked_depth(depth)
            setting = _changed(
                self._setting, moves, alphabeta=alphabeta, ordering=ordering, table=table
            )
            same = (setting, depth) == (self._setting, self._depth)
            self._setting, self._depth = setting, depth
            with self._mirror():
                self._views.value = view or self._views.value
            if same and view:
                self._show()
            else:
                self._search(everything=False)

    def count_all(self) -> None:
        """Run the projected searches too, in the background, however long they take."""
        with self._lock:
            self._search(everything=True)

    def stop(self) -> None:
        """Stop searching. The counts so far are kept."""
        with self._lock:
            self._worker.stop()
            self._show()

    def trace(self) -> Trace:
        """The chosen search, for `explore` or `draw_tree`: at a smaller depth, if it is large."""
        self._settle()
        return self._trace(self._tree_depth())

    def chart(self) -> Picture:
        """Nodes against depth."""
        self._settle()
        with self._lock:
            return self._chart()

    def picture(self) -> Picture:
        """The board, the chart and the table."""
        self._settle()
        with self._lock:
            state = self._survey, self._setting, self._depth
            table = draw_table(words.table_rows(*state), left=(0, 5))
            return Overview(self._sketch().canvas, self._chart(), table, words.notes(*state))

    # Behind the controls

    def _search(self, everything: bool) -> None:
        survey, setting, depth = self._survey, self._setting, self._depth
        self._counting_all = everything
        self._worker.start(
            lambda: survey.measure(setting, depth, everything),
            done=lambda _: self._show(),
            failed=self._failed,
            tick=self._tick,
        )
        self._show_controls()

    def _settle(self) -> None:
        """A cell may have just changed a setting. Wait for the quick searches, not the long."""
        if not self._counting_all:
            self.wait(timeout=30)

    def _failed(self, error: BaseException) -> None:
        self._show_error(error, "The search failed.")
        self._show()

    def _tick(self, seconds: float) -> None:
        self._progress.value = words.progress_html(self._survey.running, seconds)
        if seconds > 1:  # a shorter search is drawn once, at its end
            self._show_findings()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        self._settle()  # before the lock is taken, since the worker needs it to finish
        return super()._repr_mimebundle_(**options)

    # Showing

    def _show(self) -> None:
        self._show_findings()
        self._show_controls()

    def _show_findings(self) -> None:
        state = self._survey, self._setting, self._depth
        self._board_view.show(self._sketch())
        self._table.value = words.table_html(words.table_rows(*state))
        self._notes.value = " ".join(words.notes(*state))
        charting = self._views.value == "chart"
        self._plot.value = words.chart_html(self._chart(key=False)) if charting else ""
        wanted = self._setting, self._depth, self._tree_depth()
        if not charting and self._tree_of != wanted:
            self._tree_of, depth = wanted, wanted[-1]
            note = f"Depth {self._depth} is too large to draw, so this is depth {depth}."
            tree = tree_html(self._trace(depth), self._large)
            self._tree.value = tree + note * (depth < self._depth)

    def _tree_depth(self) -> int:
        """The deepest of the counted searches that is quick to record."""
        counts = list(self._series().values())[-1]
        small = [not count.projected and count.nodes <= 2 * QUICK for count in counts]
        return max((depth for depth, fits in enumerate(small, start=1) if fits), default=1)

    def _trace(self, depth: int) -> Trace:
        return trace(self._setting.player(self.board, depth).search, self.board)

    def _show_controls(self) -> None:
        setting, busy = self._setting, self._worker.busy
        self._radii |= {setting.radius or 1} - {1}
        with self._mirror():
            self._moves.options = [
                ("All", "all"),
                ("Adjacent", 1),
                *((f"Within {n}", n) for n in sorted(self._radii)),
            ]
            self._moves.value, self._depths.value = setting.radius or "all", self._depth
            self._alphabeta.value = bool(setting.alphabeta)
            self._ordering.value, self._remember.value = bool(setting.ordering), bool(setting.table)
        self._ordering.disabled = self._remember.disabled = not setting.alphabeta
        for widget in (self._charts, self._table, self._notes):
            show(widget, self._views.value == "chart")
        show(self._tree, self._views.value == "tree")
        show(self._stop, busy)
        show(self._count, not busy and any(each[-1].projected for each in self._series().values()))
        self._progress.value = "Searching…" if busy else ""

    def _series(self) -> dict[str, list[Count]]:
        depths = range(1, self._depth + 1)
        return {
            name: [self._survey.count(setting, depth) for depth in depths]
            for name, setting in self._setting.ladder()
        }

    def _chart(self, key: bool = True) -> Picture:
        series, branching = self._series(), len(self._setting.moves(self.board))
        if self._charted is None or self._charted[0] != (series, key):
            self._charted = (series, key), growth_chart(series, branching, key)
        return self._charted[1]

    def _sketch(self) -> BoardSketch:
        sketch = BoardSketch(self.board, cell=cell_to_fit(self.board, room=198))
        sketch.stones()
        for cell in self._setting.moves(self.board):
            sketch.dot(cell, class_="ge-candidate")
        if chosen := self._survey.answer(self._setting.radius, self._depth):
            sketch.outline(chosen.move)
            full = words.missed(self._survey, self._setting, self._depth)
            if full and full.move != chosen.move:
                sketch.outline(full.move, theme.BAD, stroke_dasharray="3 5")
        return sketch
