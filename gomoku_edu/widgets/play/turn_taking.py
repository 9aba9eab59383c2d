"""The game side of `play`: whose turn it is, who thinks, and what can be taken back."""

import os
from collections import deque
from collections.abc import Callable
from copy import copy
from html import escape
from typing import Any, NamedTuple

import ipywidgets

from gomoku_edu.players.controller import Controller
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.rules.chance import roll
from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.rules.game import Game, GameListener
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.common.stage import Stage
from gomoku_edu.widgets.play.moves import called, is_chance, read_move
from gomoku_edu.widgets.play.players import Players, ask
from gomoku_edu.widgets.play.why.tactics import plain_cause

PACE = 0.4  # seconds before a move that no human prompted, so that a person can follow


class _PutAside(NamedTuple):
    game: Game
    choosers: dict[int, Controller]
    players: Players


class TurnTaking(Stage):
    """The turns of a game. `Play` adds all that is seen, by writing `_refresh`."""

    def __init__(self, game: Game, players: Players, large: bool) -> None:
        super().__init__(large=large)
        self._game, self._players = game, players
        self._rules = GridRules(game.history[0])
        self._listener = _Listener(self._changed)
        self._paused = bool(os.environ.get("GOMOKU_EDU_BATCH"))  # nobody is there to watch
        self._thinking = False
        self._hint: list[Any] = []  # a move, or nothing
        self._choosers: dict[int, Controller] = {}  # the AI behind each move, as it was then
        self._put_aside: deque[_PutAside] = deque()
        self._progress, self._notice = ipywidgets.HTML(), ipywidgets.HTML()

    @property
    def game(self) -> Game:
        """The game on the board. "New game" makes another."""
        return self._game

    def move(self, cell: Any) -> None:
        """Play a move for the human whose turn it is."""
        with self._lock:
            board, remedy = self._game.board, "Press Resume" if self._paused else "Wait for it"
            if is_chance(board):
                raise IllegalMoveError(f"Chance decides what happens next. {remedy}.")
            if self._ai_to_move():
                raise IllegalMoveError(
                    f"It is {self._players.names[board.to_move]}'s turn. "
                    f"{remedy}, or set {board.to_move} to Human."
                )
            move = read_move(board, cell)  # a refused move must not end a pause
            self._paused = False
            self._tell("")
            self._game.submit_move(board.to_move, move)

    def undo(self) -> None:
        """Take back moves as far as a human's turn. Between two AIs, take back one, and pause.

        With no move to take back, it brings back the last game.
        """
        with self._lock:
            earlier = self._game.history[-2::-1]
            if not earlier and not self._put_aside:
                raise IllegalMoveError("There is no move to undo.")
            if not earlier:
                return self.bring_back()
            human = [not is_chance(b) and self._players.ais[b.to_move] is None for b in earlier]
            self._paused = not any(human)
            return self._game.undo(human.index(True) + 1 if any(human) else 1)

    def new_game(self) -> None:
        """Start again from the first position."""
        self._adopt(Game(self._game.history[0]))

    def bring_back(self) -> None:
        """Return to the game that another one replaced. The game on the board is kept too."""
        with self._lock:
            if not self._put_aside:
                raise ValueError("There is no earlier game to bring back.")
            game, choosers, players = self._put_aside.pop()
            if self._game.moves:
                self._put_aside.appendleft(self._as_it_is())
            self._players.return_to(players)
            self._follow(game, choosers)

    def hint(self) -> None:
        """Mark the move that SmartAI would make."""
        with self._lock:
            ai, game = self._players.adviser(self._game.board.to_move), self._game.copy()
            self._paused = self._paused or self._automatic()
            self._background(lambda: ai.next_move(game), self._show_hint, "Looking for a hint", ai)

    def stop(self) -> None:
        """Stop all thinking. An AI whose turn it is waits for `resume` or `step`."""
        with self._lock:
            self._worker.stop()
            self._paused, self._thinking = True, False
            self._refresh()

    def resume(self) -> None:
        with self._lock:
            self._paused = False
            self._think()

    def step(self) -> None:
        """Let the AI make one move, and stay paused."""
        with self._lock:
            self._paused = True
            self._think()

    def close(self) -> None:
        if hasattr(self, "_listener"):
            self._game.remove_listener(self._listener)
            self._players.end_engines(even_playing=True)
        super().close()

    def _abandon(self) -> None:
        super()._abandon()
        self._players.end_engines(even_playing=True)

    def _refresh(self, busy: bool = False) -> None:
        raise NotImplementedError

    def _as_it_is(self) -> _PutAside:
        return _PutAside(self._game, self._choosers, self._players.copy())

    def _adopt(self, game: Game, players: Players | None = None) -> None:
        """Put another game on the board, and keep the one that was there, with its players."""
        with self._lock:
            start = self._game.history[0]
            if self._game.moves or (start != game.history[0] and getattr(start, "stones", None)):
                self._put_aside.append(self._as_it_is())
            if players:
                self._players.return_to(players)
            self._follow(game, {})

    def _follow(self, game: Game, choosers: dict[int, Controller]) -> None:
        self._game.remove_listener(self._listener)
        self._game, self._choosers, self._paused = game, choosers, False
        if game.history[0] is not self._rules.start:
            self._rules = GridRules(game.history[0])
        self._tell("")
        game.add_listener(self._listener)

    def _changed(self) -> None:
        with self._lock:
            self._worker.stop()
            self._hint, self._thinking, self._problem.value = [], False, ""
            played = len(self._game.moves)
            self._choosers = {n: ai for n, ai in self._choosers.items() if n < played}
            try:
                for ai in () if is_chance(self._game.board) else self._players.ais.values():
                    if ai is not None and ai is not self._ai_to_move():
                        ai.game_changed(self._game.copy())
            except Exception as error:
                return self._failed(error)
            return self._go_on()

    def _go_on(self) -> None:
        self._worker.stop()
        return self._refresh() if self._paused else self._think()

    def _ai_to_move(self) -> Controller | None:
        board = self._game.board
        return None if board.is_over or is_chance(board) else self._players.ais[board.to_move]

    def _automatic(self) -> bool:
        """Is the next move an AI's, or chance's?"""
        return self._ai_to_move() is not None or is_chance(self._game.board)

    def _think(self) -> None:
        ai, game = self._ai_to_move(), self._game
        self._worker.stop()
        self._players.end_engines()
        self._thinking = self._automatic()
        self._refresh(busy=self._thinking)
        if not self._thinking:
            return

        def submit(move: Any) -> None:
            if ai:
                self._choosers[len(game.moves)] = (
                    copy(ai) if isinstance(ai, MinMaxAI | MonteCarloAI) else ai
                )
            game.submit_move(game.board.to_move, move)

        now = game.copy()
        work = (lambda: ask(ai, now.copy())) if ai else (lambda: roll(now.board))
        paced = not self._paused and (ai is None or self._players.no_human)
        self._worker.start(work, submit, self._failed, self._ticker("", ai), delay=PACE * paced)

    def _background(
        self, work: Callable[[], Any], done: Callable[[Any], None], task: str, ai: Any = None
    ) -> None:
        """Work that is not a move. An AI that was about to move waits for it."""
        self._thinking = False
        self._refresh(busy=True)
        self._say(f"{task}…")
        self._worker.start(work, done, self._failed, self._ticker(task, ai))

    def _ticker(self, task: str, ai: Controller | None) -> Callable[[float], None]:
        def tick(seconds: float) -> None:
            parts = filter(None, [task, ai._progress() if ai else "", f"{seconds:.1f} s"])
            self._say(" · ".join(parts))

        return tick

    def _say(self, text: str) -> None:
        self._progress.value = f'<span class="ge-note">{escape(text)}</span>' if text else ""

    def _tell(self, text: str) -> None:
        """Unlike what `_say` shows, this stays while the AIs move."""
        self._notice.value = f'<p aria-live="polite">{escape(text)}</p>' if text else ""

    def _failed(self, error: BaseException) -> None:
        moving = self._thinking and self._ai_to_move()
        who = self._players.names[self._game.board.to_move] if moving else "That"
        self._show_error(error, f"{who} failed, and the game is as it was.")
        self.stop()

    def _show_hint(self, move: Any) -> None:
        self._hint = [move]
        self._refresh()
        board = self._game.board
        name, found = called(board, move, self._rules), plain_cause(board, move, self._rules, "It")
        hint = f"Hint: {self._players.usual} would play <b>{escape(name)}</b>."
        self._progress.value = f"{hint} {escape(found.text)}" if found else hint


class _Listener(GameListener):
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed

    def game_changed(self, game: Game) -> None:
        self._changed()
