"""All that rests on the insides of Pyodide and its kernel. `course/site/page/start.mjs` calls it.

That script sends SIGALRM 20 times a second, and SIGINT for Interrupt. If the code runs on, as
round a bare `except:`, SIGTERM follows. SIGUSR1 means that the browser's stack is nearly full.
"""

import functools
import importlib
import os
import signal
import sys
import time
from contextlib import ExitStack
from types import FrameType
from typing import Any

from gomoku_edu.running.interrupts import every_line_raises

SLOWDOWN = "3"  # how many times longer a check may take than in an installed Python
CHATTY = 2000  # writes in one cell, after which they go to the page in batches
MAX_PRINTED = 200_000  # characters from one cell; the page could not show more and stay live

page: Any = None  # what start.mjs offers


def prepare(link: Any) -> None:
    global page
    page, shell = link, importlib.import_module("pyodide_kernel").ipython_shell
    os.environ.setdefault("GOMOKU_EDU_TIME_FACTOR", SLOWDOWN)
    # The student's folder is slow to search, and a random.py there must not replace Python's.
    sys.path[:] = [*filter(None, sys.path), ""]
    shell.Completer.use_jedi = False  # it would be a third of the download
    importlib.import_module("tqdm").tqdm.monitor_interval = 0  # its monitor is a thread
    sys.modules["gomoku_edu"].load_ipython_extension(shell)  # it was imported before the shell
    _send_none_as_null()
    time.sleep = _sleep  # type: ignore[assignment]
    signal.signal(signal.SIGUSR1, _too_deep)
    cell = _Cell()
    shell.events.register("pre_execute", cell.begin)
    shell.events.register("post_execute", cell.end)


def memory_in_use() -> int:
    return int(page.memory()) if page else 0


def was_clicked() -> bool:
    """Has a widget's control been used since the last time? Its message may be waiting."""
    return bool(page and page.wasClicked())


def run_dot(source: str) -> str:
    """Graphviz's "plain" report, from viz.js."""
    return str(page.dot(source))


class _Cell:
    """Keeps the running cell stoppable, whatever it prints or catches."""

    def __init__(self) -> None:
        self._insisting, self._held = ExitStack(), dict[Any, list[str]]()
        self.begin()
        signal.signal(signal.SIGTERM, self._insist)
        for stream in (sys.stdout, sys.stderr):
            stream.write = functools.partial(self._write, stream.write)  # type: ignore[method-assign]

    def begin(self) -> None:
        self._writes = self._printed = 0
        self._sent = time.monotonic()

    def end(self) -> None:
        self._insisting.close()
        self._send()
        self.begin()

    def _insist(self, number: int, frame: FrameType | None) -> None:
        self._insisting.enter_context(every_line_raises(KeyboardInterrupt))
        raise KeyboardInterrupt

    def _write(self, write: Any, text: str) -> int:
        if self._printed <= MAX_PRINTED:
            shown = text[: MAX_PRINTED - self._printed]
            self._writes, self._printed = self._writes + 1, self._printed + len(text)
            if self._printed > MAX_PRINTED:
                shown += "\n[This cell printed too much. The rest is left out.]\n"
            self._held.setdefault(write, []).append(shown)
        if self._writes < CHATTY or time.monotonic() - self._sent > 0.5:
            self._send()
        return len(text)

    def _send(self) -> None:
        held, self._held, self._sent = self._held, {}, time.monotonic()
        for write, texts in held.items():
            write("".join(texts))


def _send_none_as_null() -> None:
    """None would become JavaScript's `undefined`, and so be left out of a widget's update."""
    null = importlib.import_module("pyodide.ffi").jsnull
    comm = importlib.import_module("pyodide_kernel.comm").Comm
    publish = comm.publish_msg

    def with_nulls(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: with_nulls(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [with_nulls(each) for each in value]
        return null if value is None else value

    def publish_msg(self: Any, kind: str, data: Any = None, *more: Any, **named: Any) -> None:
        publish(self, kind, with_nulls(data or {}), *more, **named)

    comm.publish_msg = publish_msg


def _sleep(seconds: float) -> None:
    """No signal wakes Pyodide's own sleep, and other work may run in the middle of it."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def _too_deep(number: int, frame: FrameType | None) -> None:
    raise RecursionError("maximum recursion depth exceeded")
