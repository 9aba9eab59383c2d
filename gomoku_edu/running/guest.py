"""What both back ends offer: an object that holds a user's code, and is asked against a clock."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from gomoku_edu.running import platform

MEGABYTE = 2**20
GIGABYTE = 1024 * MEGABYTE

Stack = Sequence[tuple[str, int, str]]  # the file, line and function of each call, outermost first


@dataclass
class Clock:
    """A policy on time. It counts computing and sleeping, but not queueing for a busy core."""

    seconds: float  # for each answer
    left: float = math.inf  # for all the answers that are still to come
    interrupts: bool = False  # try Ctrl+C first, so that the guest may live on
    rang: bool = False  # was the last answer late?


@dataclass(frozen=True)
class Room:
    """What a guest is given. Its child processes share it."""

    memory: int = GIGABYTE
    printing: float = math.inf  # characters, with 10 added for each write
    folder: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    search_path: Sequence[str] = ()  # in place of a new Python's own sys.path
    stop: threading.Event | None = None  # once this is set, asking raises InterruptedError


class Halted(Exception):
    """The guest gave no answer, and is gone."""

    def __init__(self, reason: str, stack: Stack = (), printed: str = "") -> None:
        super().__init__(reason)  # "timeout", "memory", "output-flood" or "crash"
        self.reason, self.stack, self.printed = reason, stack, printed


class Guest(ABC):
    """An object of the class called `kind`, like "package.module:Class", kept at arm's length.

    Use it in a `with`, which ends it. Arguments and answers are copied.
    """

    def __init__(self, kind: str, room: Room) -> None:
        self.kind, self.room, self.alive = kind, room, True
        self.printed = ""  # the start of what it printed on the way to its last answer

    def ask(self, clock: Clock, method: str, *arguments: Any) -> Any:
        """What the method returns. It raises Halted if there is no answer."""
        [answer] = self.ask_each(clock, method, *arguments)
        return answer

    @abstractmethod
    def ask_each(self, clock: Clock, method: str, *arguments: Any) -> Iterator[Any]:
        """What a generator method yields, each against the clock. Take it all, or close."""

    def meet_children(self) -> None:  # noqa: B027
        """Take note of the processes that it has started, so that their start is on no clock."""

    @abstractmethod
    def close(self) -> None:
        """End the guest, and all that it started."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def start(kind: str, room: Room) -> Guest:
    """A guest in a process of its own, if this Python can start one."""
    if platform.IN_BROWSER:
        from gomoku_edu.running.in_process import LocalGuest

        return LocalGuest(kind, room)
    from gomoku_edu.running.process import ProcessGuest

    return ProcessGuest(kind, room)
