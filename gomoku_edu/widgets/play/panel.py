"""The panel that `play` returns."""

from pathlib import Path
from typing import Any

import ipywidgets

from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.grids import GridSketch
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.files import FilePath
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.records.reading import read_games
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.values import plies_text
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.widgets.board.cells import cell_of, moves_are_cells, moves_by_cell, sketch_of
from gomoku_edu.widgets.board.view import USUAL_ROOM
from gomoku_edu.widgets.common.panel import column, row, show
from gomoku_edu.widgets.common.stage import StageBoard
from gomoku_edu.widgets.explorer.widget import Explorer, explore
from gomoku_edu.widgets.play.controls import Menus, status_html
from gomoku_edu.widgets.play.moves import is_chance, read_move
from gomoku_edu.widgets.play.players import Players
from gomoku_edu.widgets.play.resuming import restore, who_plays
from gomoku_edu.widgets.play.saving import FileBox, SavedGame, check_has_files, game_of
from gomoku_edu.widgets.play.turn_taking import TurnTaking
from gomoku_edu.widgets.play.why.causes import cause
from gomoku_edu.widgets.play.why.pane import WhyPane, explanation, move_button
from gomoku_edu.widgets.play.why.pictures import draw_candidates, draw_causes
from gomoku_edu.widgets.play.why.reasons import Reasons
from gomoku_edu.widgets.play.why.visits import Visits


class Play(TurnTaking):
    """A game on a board. Each button has a method, so a cell can drive it too."""

    def __init__(self, game: Game, players: Players, large: bool) -> None:
        super().__init__(game, players, large)
        self._explorer: Explorer | None = None
        self._offered: list[Any] = []  # the moves that have buttons
        self._build()
        game.add_listener(self._listener)

    def _build(self) -> None:
        guard = self._guard
        self._view = StageBoard(guard(self._clicked), guard(self._pressed))
        self._view.observe(lambda _: self._resized(), ["room", "extra"])
        self._status = ipywidgets.HTML()
        self._why = WhyPane(self._button, self.why_not, self.open_tree, self._back_to_game)
        self._menus = Menus(
            self._players, guard(self._choose_player),
            guard(lambda board: self._adopt(Game(board))), guard(self._deepen),
        )  # fmt: skip
        files = FileBox(self._button, self._as_saved, self._open, self._tell)
        show(files.box, moves_are_cells(self._game.history[0]))
        actions = {
            "New game": self.new_game, "Undo": self.undo, "Hint": self.hint,
            "Why this move?": self.why, "Bring back the last game": self.bring_back,
            "Stop": self.stop, "Pause": self.stop, "Resume": self.resume, "One move": self.step,
        }  # fmt: skip
        self._buttons = {label: self._button(label, act) for label, act in actions.items()}
        self._buttons["Why this move?"].button_style = "primary"
        buttons = list(self._buttons.values())
        self._controls = column(
            self._status, row(*buttons[:5]), self._menus.box, files.box, self._notice
        )
        right = [self._controls, self._why.box, row(*buttons[5:], self._progress), self._problem]
        self._arrange([self._view], right, [self._why.cards], back="Back to the board")

    # For cells

    @property
    def explanation(self) -> str | None:
        """What "Why this move?" says, if it is open."""
        with self._lock:
            if (reasons := self._why.reasons) is None:
                return None
            return explanation(reasons, self._why.asked)

    @property
    def explorer(self) -> Explorer | None:
        """The tree of the search that is being explained. It is recorded when first asked for."""
        with self._lock:
            reasons = self._why.reasons
            if self._explorer is None and reasons and reasons.has_tree:
                self._show_tree(explore(reasons.tree(), at=-1, large=self._large), reasons)
            return self._explorer

    def why(self) -> None:
        """Explain the latest move of an AI or, if there is none, the latest move."""
        with self._lock:
            self._explain(self._latest_reasons(), [])

    def why_not(self, move: Any) -> None:
        """Set another move beside the one that is explained, and search it if need be."""
        with self._lock:
            reasons = self._why.reasons or self._latest_reasons()
            self._explain(reasons, [read_move(reasons.position, move)])

    def open_tree(self, move: Any) -> None:
        """Open the tree of the search that is being explained, where it first tries this move."""
        with self._lock:
            reasons = self._why.reasons
            if reasons is None or not reasons.has_tree:
                raise ValueError(
                    "Only a MinMaxAI's or a MonteCarloAI's move has a tree. "
                    "Call why() and wait() first."
                )
            move = read_move(reasons.position, move)
            if isinstance(reasons, Visits) and reasons.find(move) is None:
                raise ValueError(reasons.answer(move))

            def record() -> tuple[Trace, list[Any]]:
                tried = reasons.tree().root.children if move in reasons.candidates else []
                if any(child.move == move for child in tried):
                    return reasons.tree(), [move]
                return reasons.tree_after(move), []

            def done(recorded: tuple[Trace, list[Any]]) -> None:
                tree, path = recorded
                explorer, name = explore(tree, large=self._large), reasons.called(move)
                (explorer.go_to if isinstance(reasons, Visits) else explorer.go_into)(path)
                note = f"The search never tried {name}, so this is a new one, from after it."
                self._show_tree(explorer, reasons, "" if path else note)

            self._background(record, done, "Recording the textbook search")

    def save(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Write the game to a file: .sgf, .psq or .txt. `play(path)` resumes it."""
        with self._lock:
            game = self._as_saved()
            written = game.write(path, overwrite)
            self._tell(game.report(written))
            return written

    def load(self, path: FilePath) -> None:
        """Go on with the first game of a file, with the players that it was saved with."""
        with self._lock:
            self._open(path)

    def picture(self) -> Picture:
        with self._lock:
            drawing = self._drawing(USUAL_ROOM)
            return Picture(drawing if isinstance(drawing, Canvas) else drawing.canvas)

    # Behind the controls

    def _as_saved(self) -> SavedGame:
        return SavedGame.of(self._game, self._players)

    def _open(self, path: FilePath) -> str:
        check_has_files(start := self._game.history[0])
        records = read_games(path)
        record, players = records[0], self._players.copy()
        same_start = str(record.start) == Board.__str__(start)  # so keep a subclass's rules
        game, notes = game_of(record, start if same_start else None), restore(players, record)
        self._adopt(game, players)
        first = f"the first of the {len(records)} games in " * (len(records) > 1)
        self._tell(told := " ".join([f"Opened {first}{path}.", *notes, who_plays(players)]))
        return told

    def _clicked(self, cell: Location) -> None:
        position = self._shown()
        by_cell = moves_are_cells(position) or position.is_over or is_chance(position)
        columns = self._rules.columns(position)
        moves = {cell: cell} if by_cell else moves_by_cell(position, self._offered, columns)
        if cell not in moves:
            raise ValueError("No one move fills that cell. Use the buttons under the board.")
        self._chosen(moves[cell])

    def _pressed(self, number: int) -> None:
        self._chosen(self._offered[number])

    def _chosen(self, move: Any) -> None:
        reasons = self._why.reasons
        if reasons is None:
            return self.move(move)
        move = read_move(reasons.position, move)
        self._why.asked = [] if move == reasons.played else [move]
        return self._redraw()

    def _choose_player(self, side: Player, name: str) -> None:
        try:
            self._players.choose(side, name)
        finally:
            self._menus.mirror(self._game.board)
        self._tell("")
        self.resume()

    def _deepen(self, depth: int) -> None:
        self._players.set_depth(depth)
        self._tell("")
        if self._thinking:
            self._think()

    def _changed(self) -> None:
        with self._lock:
            self._close_reasons()
            self._menus.mirror(self._game.board)
            super()._changed()

    # "Why this move?"

    def _latest_reasons(self) -> Reasons:
        history, ais = self._game.history, self._players.ais
        turns = [n for n, before in enumerate(history[:-1]) if not is_chance(before)]
        if not turns:
            raise ValueError("There is no move to explain yet. Play one first.")
        number = ([n for n in turns if ais[history[n].to_move]] or turns)[-1]
        position, chooser = history[number], self._choosers.get(number)
        searcher = chooser or ais[position.to_move]
        if not isinstance(searcher, MinMaxAI | ExpertAI | MonteCarloAI):
            searcher = self._players.adviser(position.to_move)
        kind: type[Reasons] = Visits if isinstance(searcher, MonteCarloAI) else Reasons
        return kind(searcher, position, self._game.moves[number], searcher is chooser, self._rules)

    def _explain(self, reasons: Reasons, asked: list[Any]) -> None:
        def work() -> None:
            reasons.value_candidates()
            for move in asked:
                reasons.value(move)
            cause(reasons, reasons.played)  # it may try every reply, so not while holding the lock

        def done(_: None) -> None:
            self._close_reasons()
            self._why.reasons = reasons
            self._why.asked = [move for move in asked if move != reasons.played]
            self._refresh()
            self._view.keep_focus()

        self._background(work, done, "Valuing each move")

    def _show_tree(self, explorer: Explorer, reasons: Reasons, note: str = "") -> None:
        self._drop(self._explorer)
        self._explorer = explorer
        if (depth := reasons.tree_depth()) and depth != reasons.searcher.depth:
            note += f" It stops {plies_text(depth)} ahead, so its values differ."
        self._cover(explorer, note)
        self._refresh()

    def _back_to_game(self) -> None:
        self._close_reasons()
        self._go_on()
        self._view.keep_focus()

    def _close_reasons(self) -> None:
        self._drop(self._explorer)
        self._why.reasons, self._why.asked, self._explorer = None, [], None

    # Showing

    def _shown(self) -> Any:
        return self._why.reasons.position if self._why.reasons else self._game.board

    def _drawing(self, room: int) -> GridSketch | Canvas:
        position, reasons = self._shown(), self._why.reasons
        before = self._game.history[-2] if self._game.moves and not reasons else None
        sketch = sketch_of(position, room, before)
        if sketch is None:
            return draw_position(position, room=room)
        won = [] if before is None else self._rules.winning_runs(before, position)
        sketch.shade_won(won)
        sketch.stones()
        for run in won:
            sketch.strike(run)
        if reasons:
            draw_causes(sketch, reasons, self._why.asked)
            draw_candidates(sketch, reasons, self._why.asked)
        elif self._hint and (cell := cell_of(position, self._hint[0])):
            sketch.mark(cell, position.to_move, opacity=0.35)
            sketch.outline(cell, class_="ge-hint")
        return sketch

    def _resized(self) -> None:
        with self._lock:
            self._redraw()

    def _redraw(self) -> None:
        position, reasons, room = self._shown(), self._why.reasons, self._view.room
        fills = isinstance(position, Board) or self._rules.by_column  # else many buttons may follow
        drawing = self._drawing(room if fills else round(room * 0.85))
        by_cell = moves_are_cells(position) and isinstance(drawing, GridSketch)
        no_choice = by_cell or position.is_over or is_chance(position)
        self._offered = [] if no_choice else list(position.legal_moves())
        buttons = [
            {"name": move_name(position, move)}
            | (move_button(reasons, move, self._why.asked) if reasons else {})
            for move in self._offered
        ]
        self._view.show(drawing, buttons, [] if no_choice else self._rules.columns(position))
        width, height = self._view.extra
        (self._scene.add_class if reasons else self._scene.remove_class)("ge-explaining")
        self._why.refresh(min(max(width // 2 - 10, 100), height), drawing if by_cell else None)

    def _refresh(self, busy: bool = False) -> None:
        game, buttons, no_human = self._game, self._buttons, self._players.no_human
        if self._thinking:
            self._close_reasons()
        waiting = self._automatic() and not busy and not self._why.reasons
        if self._thinking or not busy:  # a hint or an explanation changes nothing until it is ready
            self._redraw()
        self._status.value = status_html(game, self._players, self._thinking, self._rules)
        self._say("")
        buttons["Undo"].disabled = not (game.moves or self._put_aside)
        buttons["Why this move?"].disabled = not game.moves
        buttons["Hint"].disabled = game.board.is_over or self._automatic()
        show(self._controls, not self._why.reasons)
        show(buttons["Bring back the last game"], bool(self._put_aside))
        show(buttons["Pause"], busy and no_human and self._thinking)
        show(buttons["Stop"], busy and not (no_human and self._thinking))
        show(buttons["Resume"], waiting)
        show(buttons["One move"], waiting and no_human)
