"""The referee's end of a bot: its clock, and what it forfeits for."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any, Self

from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.bot_host import LATE, Forfeit, Ticket
from gomoku_edu.running.bots.engine import instead_of_an_answer
from gomoku_edu.running.bots.entrant import Entrant
from gomoku_edu.running.bots.timed import hurried
from gomoku_edu.running.guest import MEGABYTE, Clock, Halted, Room, start
from gomoku_edu.running.home import with_own_home

GRACE = 0.25  # seconds over the limit, so that a bot may aim at the limit itself
LOADING_SECONDS = 10  # to run a bot's file, and again for its __init__
ROOM = Room(environment={"PYTHONUTF8": "1"})
MOST_CHATTER = 100 * MEGABYTE  # from an engine in one game


def check_seconds(seconds: object, name: str = "seconds") -> None:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < inf:
        raise ValueError(f"{name} must be a number above 0, not {seconds!r:.60}.")


class Bot:
    """One bot in one game, in a new folder that holds its files. Use it in a `with`."""

    def __init__(self, entrant: Entrant, stop: threading.Event | None = None) -> None:
        self._entrant, self._stop = entrant, stop

    def __enter__(self) -> Self:
        printing = MOST_CHATTER if self._entrant.is_engine else ROOM.printing
        room = replace(ROOM, printing=printing, stop=self._stop)
        with ExitStack() as cleanup:
            room = cleanup.enter_context(with_own_home(room, self._entrant.files))
            host = start("gomoku_edu.running.bots.bot_host:BotHost", room)
            self._guest = cleanup.enter_context(host)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._cleanup, suppress(Forfeit, InterruptedError):
            if self._entrant.is_engine and self.alive and not error:
                self._ask("leave", seconds=1)

    @property
    def alive(self) -> bool:
        return self._guest.alive

    def load(self, seed: int, search_path: list[str]) -> list[str]:
        """Run its Python file, if it has one, and list the bots in it."""
        entrant = self._entrant
        self._ask("prepare", seed, search_path, entrant.game_module)
        if entrant.file is None or entrant.is_engine:
            return []
        return list(self._ask("run_file", entrant.file[0], Path(entrant.file[1]).name))

    def create(self, me: Player, packed_start: bytes) -> None:
        """Make the bot for a new game."""
        self._ask("create", self._entrant.maker, me, packed_start)
        if self._entrant.is_hurried:
            self._ask("wrap", hurried)
        self._guest.meet_children()

    def move(self, board: Any, tickets: list[Ticket], seconds: float) -> Any:
        """Its move on the board that the tickets lead to."""
        try:
            return self._ask("move", tickets, seconds, seconds=seconds).move_in(board)
        except IllegalMoveError as error:  # it has tampered with its own copy of the game
            raise Forfeit(f"played an illegal move: {error}") from None

    def _ask(self, method: str, *arguments: object, seconds: float | None = None) -> Any:
        """Call a method of the bot's `BotHost`, and return its answer or raise Forfeit."""
        seconds = LOADING_SECONDS if seconds is None else seconds
        try:
            answer, fault = self._guest.ask(Clock(seconds + GRACE), "attempt", method, *arguments)
        except Halted as halted:
            fault = {
                "timeout": f"{LATE} ({seconds:g} s)",
                "output-flood": "printed too much",
                "memory": f"used more than {ROOM.memory // MEGABYTE:,} MB of memory",
            }.get(halted.reason, "crashed: its process ended")
            if self._entrant.is_engine and halted.reason in ("timeout", "output-flood"):
                fault += f". {instead_of_an_answer(halted.printed)}"
                if method == "create" and not halted.printed:  # a move may just be slow
                    fault += " Does it flush its output after each answer?"
        if fault:
            raise Forfeit(fault)
        return answer
