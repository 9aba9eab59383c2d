"""A bot under the supervisor, as a controller for a game that may be undone or replaced."""

import random
import threading
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any

from gomoku_edu.players.controller import Controller
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.bot import Bot
from gomoku_edu.running.bots.bot_host import Forfeit, Ticket
from gomoku_edu.running.bots.entrant import Entrant, search_path
from gomoku_edu.running.packing import pack


class RemoteBot(Controller):
    """It keeps its process while a game goes on. After a fault, it starts afresh.

    A thread of its own talks to the process. So whoever waits for a move may give up, or be
    stopped at any line, and the process is still timed and ended.
    """

    def __init__(self, me: Player, entrant: Entrant, seconds: float = 1.0) -> None:
        super().__init__(me)
        self.entrant, self.seconds = entrant, seconds
        self._bot: Bot | None = None
        self._known: tuple[Any, ...] = ()  # the start, and the moves that it has seen
        self._thread, self._stop = ThreadPoolExecutor(1), threading.Event()
        self._thought: Future[Any] | None = None
        self._cleanup = ExitStack()
        weakref.finalize(self, self._cleanup.close)

    def game_changed(self, game: Game) -> None:
        if game.board.is_over:
            self.close()
        super().game_changed(game)

    def next_move(self, game: Game) -> Any:
        thought = self.think(game.copy())
        while not thought.done():
            time.sleep(0.01)  # Stop cannot reach a thread that waits in `result`
        try:
            return thought.result()
        except Forfeit as fault:
            raise ValueError(f"It {fault}{'.' * (str(fault)[-1] not in '.?')}") from None

    def get_ready(self, start: Any) -> "Future[Any]":
        """Start it now, and not on the clock of its first move."""
        self._thought = self._thread.submit(self._follow, Game(start))
        return self._thought

    def think(self, game: Game, deadline: float | None = None) -> "Future[Any]":
        """Begin on its move. It has `seconds`, or up to a `time.monotonic` deadline."""
        self._thought = self._thread.submit(self._move, game, deadline)
        return self._thought

    def close(self, wait: bool = False) -> None:
        """End its processes. They start again if it is asked for another move."""
        if self._thought and not self._thought.done():
            self._stop.set()
        with suppress(RuntimeError):  # Python itself is ending, and its finalizer does the work
            ending = self._thread.submit(self._end)
            if wait:
                ending.result()

    def _follow(self, game: Game) -> Bot:
        """Make the bot anew, unless this game goes on from the one that it knows."""
        self.entrant.check_game(game.board)
        story = (game.history[0], *game.moves)
        if self._bot is None or not self._bot.alive:
            self._forget()
            bot = self._cleanup.enter_context(Bot(self.entrant, self._stop))
            bot.load(random.getrandbits(32), search_path())
            self._bot = bot
        if not self._known or story[: len(self._known)] != self._known:
            self._known = ()
            self._bot.create(self.me, pack(game.history[0]))
            self._known = story[:1]
        return self._bot

    def _move(self, game: Game, deadline: float | None) -> Any:
        bot, self._known = self._follow(game), ()
        seconds = self.seconds if deadline is None else max(deadline - time.monotonic(), 0)
        move = bot.move(game.board, list(map(Ticket.of, game.history, game.moves)), seconds)
        self._known = (game.history[0], *game.moves, move)
        return move

    def _end(self) -> None:
        self._stop.clear()
        self._forget()

    def _forget(self) -> None:
        self._bot, self._known = None, ()
        self._cleanup.close()

    def __repr__(self) -> str:
        return f"<{self.entrant.name} as {self.me}>"
