"""Stepping through a played game, with the search's opinion of every position."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets

from gomoku_edu.drawing.board import BoardSketch
from gomoku_edu.drawing.charts.values_by_move import USUAL_SIZE, ValueChart
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.files import FilePath
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.records.reading import read_games
from gomoku_edu.records.record import Record
from gomoku_edu.records.review import Review
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running.background import Worker
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.widgets.board.cells import board_sketch, moves_are_cells
from gomoku_edu.widgets.board.view import USUAL_ROOM
from gomoku_edu.widgets.common.panel import menu, row, show
from gomoku_edu.widgets.common.stage import Stage, StageBoard
from gomoku_edu.widgets.explorer.widget import Explorer, explore
from gomoku_edu.widgets.play.panel import Play
from gomoku_edu.widgets.play.saving import game_of
from gomoku_edu.widgets.replay.playing_on import is_own_blunder, own_move, players_for
from gomoku_edu.widgets.replay.text import depth_note, opinion_html, status_html, title

STEP_KEYS = {"First": "Home", "Back": "←", "Next": "→", "Last": "End"}


def replay(
    record: Record | Game | FilePath | Sequence[Record], *, depth: int = 4, large: bool = False
) -> "Replay":
    """Step through a game, with a chart of what SmartAI's search makes of each position.

    record: a Record, a Game, a game file, or a list of Records.
    depth: how far the search looks, 2 or more.
    large: larger text and pictures, for a projector.

    >>> panel = replay(Record(Board(), "e5 d4 e6"), depth=2)
    >>> panel.go_to(1)
    >>> panel.wait(), panel.values[1], panel.board
    (True, 3, <Board 9×9, X:e5, O to move>)
    """
    return Replay(_records(record), depth, large)


def _records(source: object) -> list[Record]:
    if isinstance(source, str | os.PathLike):
        return read_games(source)
    if isinstance(source, Game) and moves_are_cells(source.history[0]):
        return [Record(source.history[0], source.moves)]
    records: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not records or not all(isinstance(each, Record) for each in records):
        raise TypeError(
            f"replay takes a Record, a Game on a Board whose moves are cells, or the name of a "
            f'game file, not {source!r:.60}. Try replay(Record(Board(), "e5 d4 e6")).'
        )
    return records


class Replay(Stage):
    """What `replay` returns. Each button has a method, so a cell can drive it too."""

    def __init__(self, records: list[Record], depth: int, large: bool) -> None:
        review = Review(records[0], depth)
        super().__init__(large=large)
        self._tracer = Worker(self._lock)  # for "Explore", which need not wait for the chart
        self._review, self._number = review, 0
        self._board_view = StageBoard(on_step=self._guard(self._step))
        self._status, self._opinion, self._plot, self._progress = (
            ipywidgets.HTML() for _ in "1234"
        )
        self._turns = row()
        self._explorer: Explorer | None = None
        self._game: Play | None = None  # from "Play on from here"
        self._board_view.observe(self._guard(lambda _: self._refresh()), ["room", "extra"])
        self._build(records)
        with self._lock:
            self._begin(review)

    def _build(self, records: list[Record]) -> None:
        self._slider = ipywidgets.IntSlider(description="Move", layout={"width": "auto"})
        self._slider.style.description_width = "initial"
        self._slider.observe(self._guard(lambda _: self._slid()), "value")
        self._steps = [
            self._button(step, partial(self._step, step), f"{step} ({key})")
            for step, key in STEP_KEYS.items()
        ]
        self._branches = [
            self._button("Explore the search", self._explore_here),
            self._button(
                "Play on from here", lambda: self._play_from(self._start_for_playing_on())
            ),
        ]
        self._again = self._button("Try again", lambda: self._play_from(self._other_start()))
        self._stop, self._resume = (
            self._button("Stop", self.stop),
            self._button("Resume", self.resume),
        )
        self._return = self._button("Back to your game", lambda: self._cover(self._game))
        games = menu("Game", [(f"{n}. {title(r)}", n - 1) for n, r in enumerate(records, 1)], 0)
        depth = self._review.depth
        depths = menu("Depth", sorted({2, 3, 4, 5, 6, depth}), depth)
        for chooser in (games, depths):
            chooser.observe(
                self._guard(lambda _: self._begin(Review(records[games.value], depths.value))),
                "value",
            )
        show(games, len(records) > 1)
        left = [self._board_view, self._slider, row(*self._steps), games]
        right = [
            self._status, self._opinion,
            row(depths, *self._branches, self._again, self._return),
            row(self._stop, self._resume, self._progress), self._problem,
        ]  # fmt: skip
        self._arrange(left, right, [self._plot, self._turns], back="Back to the replay")
        self._scene.add_class("ge-charted")

    # For cells

    @property
    def record(self) -> Record:
        return self._review.record

    @property
    def move_number(self) -> int:
        """How many moves have been played on the board that is shown."""
        return self._number

    @property
    def board(self) -> Board:
        return self._review.boards[self._number]

    @property
    def values(self) -> list[float]:
        """The chart's values for X, from the start. `wait()` first to have them all."""
        return self._review.values()

    @property
    def turning_points(self) -> dict[int, str]:
        """The numbers of the marked moves, and what changed at each."""
        return self._review.turning_points()

    def go_to(self, move_number: int) -> None:
        """Show the board after so many moves: 0 is the start, and -1 the end."""
        with self._lock:
            last = self._review.last
            if type(move_number) is not int or not -last - 1 <= move_number <= last:
                raise ValueError(f"There is no move {move_number!r}. Choose from 0 to {last}.")
            self._slider.value = self._number = move_number % (last + 1)
            self._refresh()

    def explore(self) -> Explorer:
        """The explorer, on the search of the board that is shown."""
        return explore(_traced(self.board, self._review.depth), large=self._large)

    def play_on(self) -> Play:
        """A game from the board that is shown or, at a blunder of your own, from just before it."""
        with self._lock:
            return self._game_from(self._start_for_playing_on())

    def stop(self) -> None:
        """Stop searching. The values so far are kept."""
        with self._lock:
            self._worker.stop()
            self._tracer.stop()
            self._refresh()

    def resume(self) -> None:
        """Go on with the positions that have no value yet."""
        with self._lock:
            review = self._review
            self._worker.start(
                lambda: review.finish(wanted=lambda: self._number),
                done=lambda _: self._refresh(),
                failed=self._failed,
                tick=lambda seconds: self._refresh(redraw=seconds > 0.5 and seconds % 1 < 0.25),
            )
            self._refresh()

    def picture(self) -> Picture:
        """The board that is shown."""
        return Picture(self._sketch(USUAL_ROOM).canvas)

    def chart(self) -> Picture:
        """The values so far, by move."""
        with self._lock:
            return self._value_chart()

    def wait(self, timeout: float | None = None) -> bool:
        return super().wait(timeout) and self._tracer.wait(timeout)

    def close(self) -> None:
        if hasattr(self, "_tracer"):
            self._tracer.stop()
        super().close()

    # Behind the buttons

    def _begin(self, review: Review) -> None:
        if review.record is not self._review.record:
            self._number = 0
        self._review, self._charted, self._listed = (
            review,
            (-1, USUAL_SIZE),
            dict[int, str]({0: ""}),
        )
        self._slider.value = self._number
        self._slider.max = review.last
        self.resume()

    def _slid(self) -> None:
        if self._slider.value != self._number:
            self.go_to(self._slider.value)

    def _step(self, step: str) -> None:
        number, last = self._number, self._review.last
        goals = {
            "First": 0,
            "Back": max(number - 1, 0),
            "Next": min(number + 1, last),
            "Last": last,
        }
        self.go_to(goals[step])

    def _start_for_playing_on(self) -> int:
        return self._number - is_own_blunder(self._review, self._number)

    def _other_start(self) -> int:
        """For the second button: after your blunder, else before your latest move, else -1."""
        if is_own_blunder(self._review, self._number):
            return self._number
        return own_move(self._review, self._number) - 1

    def _game_from(self, number: int, panel: Play | None = None) -> Play:
        """A panel that is given is used again, so that it can bring back the game that it had."""
        moves, (players, notes) = self.record.moves, players_for(self._review, number)
        game = game_of(Record(self.record.start, moves[:number]))
        if panel is None:
            panel = Play(game, players, self._large)
        else:
            panel._adopt(game, players)
        if number < self._number:
            played = game.board.move_name(moves[number])
            notes.insert(0, f"Try move {number + 1} again. In the game, it was {played}.")
        panel._tell(" ".join(notes))
        return panel

    def _explore_here(self) -> None:
        board, depth = self.board, self._review.depth

        def done(recorded: Trace) -> None:
            self._drop(self._explorer)
            self._explorer = explore(recorded, large=self._large)
            self._cover(self._explorer, depth_note(board, depth))
            self._refresh()

        self._tracer.start(lambda: _traced(board, depth), done, self._failed)
        self._refresh()

    def _play_from(self, number: int) -> None:
        if number < 0:
            return  # the click was for an earlier position
        self._tracer.stop()
        self._game = self._game_from(number, self._game)
        self._cover(self._game)
        self._refresh()

    def _failed(self, error: BaseException) -> None:
        self._show_error(error, "The search failed.")
        self._refresh()

    # Showing

    def _refresh(self, redraw: bool = True) -> None:
        review, number = self._review, self._number
        self._board_view.show(self._sketch(self._board_view.room))
        self._status.value = status_html(review, number)
        self._opinion.value = opinion_html(review, number)
        if redraw:
            width, height = self._board_view.extra
            chart = self._value_chart((max(width, 260), min(height, max(width // 2, 140))))
            self._plot.value = chart.svg_at(number)
            self._list_turning_points()
        explore_button, play_button = self._branches
        explore_button.disabled = self.board.is_over
        play_button.disabled = review.boards[self._start_for_playing_on()].is_over
        other = self._other_start()
        label = f"Try move {max(other + 1, 1)} again"
        label = f"Play on after move {number}" if other == number else label
        self._again.description = self._again.tooltip = label
        self._again.disabled = other < 0 or review.boards[other].is_over
        searched, total = len(review.opinions), review.last + 1
        show(self._return, self._game is not None)
        show(self._stop, self._worker.busy or self._tracer.busy)
        show(self._resume, searched < total and not self._worker.busy)
        progress = f"Searched {searched} of {total} positions." if searched < total else ""
        self._progress.value = "Recording the search…" if self._tracer.busy else progress

    def _sketch(self, room: int) -> BoardSketch:
        sketch = board_sketch(self.board, room)
        sketch.stones()
        opinion = self._review.opinions.get(self._number)
        if opinion and opinion.full.move is not None:
            sketch.dot(opinion.full.move)
            sketch.outline(opinion.full.move)
        return sketch

    def _value_chart(self, size: tuple[int, int] = USUAL_SIZE) -> ValueChart:
        if (wanted := (len(values := self.values), size)) != self._charted:
            marked = [move for move in self.turning_points if move < len(values)]
            self._chart, self._charted = ValueChart(values, self._review.last, marked, size), wanted
        return self._chart

    def _list_turning_points(self) -> None:
        if (points := self.turning_points) == self._listed:
            return
        self._listed, old = points, self._turns.children
        label = ipywidgets.HTML("◆ Turning points:" if points else "")
        self._turns.children = [label, *(self._jump(move, why) for move, why in points.items())]
        for widget in old:
            widget.close()

    def _jump(self, move: int, why: str) -> Any:
        return self._button(f"Move {move}", lambda: self.go_to(move), f"After move {move}, {why}")

    def _still(self) -> str:
        """The still picture has the chart beside the board, so give a short game time to finish."""
        self.wait(timeout=1)
        with self._lock:
            return self._value_chart().beside(self._sketch(USUAL_ROOM).canvas, self._number)


def _traced(board: Board, depth: int) -> Trace:
    return trace(SmartAI(Player.X, depth, algorithm="alphabeta").search, board)
