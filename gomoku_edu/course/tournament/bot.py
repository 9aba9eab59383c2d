"""The referee's end of a bot: its clock, and what it forfeits for."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Self

from gomoku_edu.running.guest import MEGABYTE, Clock, Halted, Room, start
from gomoku_edu.running.home import with_own_home

GRACE = 0.25  # seconds over the limit, so that a bot may aim at the limit itself
ROOM = Room(environment={"PYTHONUTF8": "1"})


class Forfeit(Exception):
    """The bot lost by its own fault. The message goes after its name: "ran out of time"."""


class Bot:
    """One bot in one game, in a new folder that holds `files`. Use it in a `with`."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            room = cleanup.enter_context(with_own_home(ROOM, self._files))
            self._guest = cleanup.enter_context(start("gomoku_edu.running.bot_host:BotHost", room))
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def ask(self, method: str, *arguments: object, seconds: float) -> Any:
        """Call a method of the bot's `BotHost`, and return its answer or raise Forfeit."""
        try:
            answer, fault = self._guest.ask(Clock(seconds + GRACE), "attempt", method, *arguments)
        except Halted as halted:
            fault = {
                "timeout": f"ran out of time ({seconds:g} s)",
                "memory": f"used more than {ROOM.memory // MEGABYTE:,} MB of memory",
            }.get(halted.reason, "crashed: its process ended")
        if fault:
            raise Forfeit(fault)
        return answer
