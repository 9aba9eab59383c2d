"""A guest inside this process, for a Python that can start no other.

It works on copies, with its own printing, random numbers, folder and search path. What it does
to a module that both sides import, such as `math`, is not undone.
"""

import builtins
import io
import os
import pickle
import pkgutil
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from typing import Any, NoReturn

from gomoku_edu.running import platform
from gomoku_edu.running.browser import memory_in_use
from gomoku_edu.running.guest import Clock, Guest, Halted, Room
from gomoku_edu.running.interrupts import Stopped, call_watched
from gomoku_edu.running.packing import classes_apart
from gomoku_edu.running.serving import Sink, cleanups, replies, stack_of


class LocalGuest(Guest):
    def __init__(self, kind: str, room: Room) -> None:
        super().__init__(kind, room)
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._sink = Sink(room.printing, self._flooded, self._nowhere)
        self._halted: Halted | None = None
        self._classes: dict[str, type] = {}
        self._modules: dict[str, Any] = {}
        self._luck = random.Random().getstate()
        self._most_memory = max(room.memory, memory_in_use())  # a browser's memory never shrinks
        # These are swapped with our own for each answer, so they last from one to the next.
        self._own: dict[tuple[Any, str], Any] = {
            (sys, "stdout"): self._sink,
            (sys, "stderr"): self._sink,
            (sys, "stdin"): io.StringIO(),
            (sys, "path"): list(room.search_path or sys.path),
            (builtins, "input"): _nobody_types,
            (os, "_exit"): self._exited,
        }
        if room.environment:
            self._own[os, "environ"] = {**os.environ, **room.environment}
            self._own[tempfile, "tempdir"] = None  # so that it looks at the environment again
        self._guest = pkgutil.resolve_name(kind)()

    def ask_each(self, clock: Clock, method: str, *arguments: Any) -> Iterator[Any]:
        try:
            coming, kind = replies(self._guest, method, _copy(arguments)), "yield"
            while kind == "yield":
                kind, answer = self._reply(clock, coming)
                if kind != "end":
                    yield answer
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self.alive:
            self.alive, self._guest = False, None
            os.close(self._nowhere)

    def _reply(self, clock: Clock, coming: Iterator[tuple[str, Any]]) -> tuple[str, Any]:
        spent = 0.0

        def overdue(seconds: float) -> bool:
            nonlocal spent
            spent, clock.left = spent + seconds, clock.left - seconds
            clock.rang = spent > clock.seconds or clock.left < 0
            if memory_in_use() > self._most_memory:
                self._halt("memory")
            elif clock.rang:
                self._halt(self._sink.why_late())
            return self._halted is not None

        try:
            with self._its_own_world():
                reply: tuple[str, Any] = _copy(call_watched(coming.__next__, overdue))
        except (Stopped, Exception, SystemExit) as error:
            if not self._halted:
                if isinstance(error, Stopped):
                    raise  # whoever is watching our caller wants it to stop
                raise Halted("crash") from error
        if self._halted:
            raise self._halted
        self.printed = self._sink.take()
        return reply

    @contextmanager
    def _its_own_world(self) -> Iterator[None]:
        ours = {place: getattr(*place) for place in self._own}
        luck, depth, modules = random.getstate(), sys.getrecursionlimit(), set(sys.modules)
        try:
            for (owner, name), value in self._own.items():
                setattr(owner, name, value)
            random.setstate(self._luck)
            for name, module in self._modules.items():
                sys.modules.setdefault(name, module)
            with classes_apart(self._classes), ExitStack() as cleanup:
                if self.room.folder:
                    cleanup.enter_context(chdir(self.room.folder))
                cleanups.append(cleanup)
                cleanup.callback(cleanups.pop)
                yield
        finally:
            for (owner, name), value in ours.items():
                self._own[owner, name] = getattr(owner, name)
                setattr(owner, name, value)
            self._luck = random.getstate()
            random.setstate(luck)
            sys.setrecursionlimit(depth)
            for name in sys.modules.keys() - modules:  # two bots may each have a helper.py
                file = getattr(sys.modules[name], "__file__", None)
                if file and not platform.is_installed(file):
                    self._modules[name] = sys.modules.pop(name)

    def _halt(self, reason: str) -> None:
        """Settle the verdict now, as the guest may catch whatever is raised to stop it."""
        self._halted = self._halted or Halted(reason, stack_of(sys._getframe()), self._sink.take())

    def _flooded(self) -> NoReturn:
        self._halt("output-flood")
        raise Stopped

    def _exited(self, status: int) -> NoReturn:
        self._halt("crash")
        raise Stopped


def _copy(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def _nobody_types(*_: object) -> NoReturn:
    raise EOFError("EOF when reading a line")
