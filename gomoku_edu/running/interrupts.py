"""Stopping Python code that will not stop by itself, such as a student's endless loop."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FrameType
from typing import Any, TypeVar

from gomoku_edu.running import platform

T = TypeVar("T")
TICK = 0.05
_TOOL = 4  # a number in sys.monitoring that no debugger or profiler has


class Stopped(BaseException):
    """Raised inside code that must stop. `except Exception` does not catch it."""


def call_watched(
    call: Callable[[], T],
    overdue: Callable[[float], bool],
    stopper: type[BaseException] = Stopped,
    tick: float = TICK,
) -> T:
    """Make the call. Every `tick` seconds, raise `stopper` in it if `overdue` says so.

    `overdue` is given the seconds since it was last asked, less any for which the computer slept.
    It may run in another thread. A browser keeps to its own tick.

    >>> def spin():
    ...     while True: pass
    >>> call_watched(spin, lambda seconds: True, TimeoutError)
    Traceback (most recent call last):
    TimeoutError
    """
    in_browser = platform.IN_BROWSER
    with _from_alarms(overdue, stopper) if in_browser else _from_a_thread(overdue, stopper, tick):
        return _stoppable(call, overdue)


def _stoppable(call: Callable[[], T], overdue: object) -> T:
    """Only code that runs inside this function is stopped, and only by its own `overdue`."""
    return call()


def _inside(frame: FrameType | None, overdue: object) -> bool:
    while frame := frame and frame.f_back:
        if frame.f_code is _stoppable.__code__ and frame.f_locals["overdue"] is overdue:
            return True
    return False


@contextmanager
def _from_a_thread(
    overdue: Callable[[float], bool], stopper: type[BaseException], tick: float
) -> Iterator[None]:
    watched, finished, lock = threading.get_ident(), threading.Event(), threading.Lock()

    def watch() -> None:
        pause, tries = tick, 0
        while not finished.wait(pause):
            tries += (late := overdue(pause))
            pause = 0.002 if late and tries < 1000 else tick  # a bare `except:` may swallow many
            with lock:
                running = sys._current_frames().get(watched)
                if late and not finished.is_set() and _inside(running, overdue):
                    _raise_in_thread(watched, stopper)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            finished.set()


@contextmanager
def _from_alarms(overdue: Callable[[float], bool], stopper: type[BaseException]) -> Iterator[None]:
    """With no second thread, the page sends a steady stream of SIGALRM."""
    asked, asking, interrupted = time.monotonic(), False, False

    def on_alarm(number: int, frame: FrameType | None) -> None:
        nonlocal asked, asking
        if asking:
            return
        if callable(outer_alarm):
            outer_alarm(number, frame)
        asking, before, asked = True, asked, time.monotonic()
        try:
            late = interrupted or overdue(min(asked - before, 20 * TICK))
        finally:
            asking = False
        if late and _inside(frame, overdue):
            error = KeyboardInterrupt if interrupted else stopper
            insisting.enter_context(every_line_raises(error))
            raise error

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        interrupted = True  # the call would take it for an error of the user's code

    outer_alarm, outer_interrupt = map(signal.getsignal, (signal.SIGALRM, signal.SIGINT))
    with ExitStack() as insisting:
        try:
            signal.signal(signal.SIGALRM, on_alarm)
            signal.signal(signal.SIGINT, on_interrupt)
            yield
        finally:
            signal.signal(signal.SIGALRM, outer_alarm)
            signal.signal(signal.SIGINT, outer_interrupt)
            if interrupted:
                if callable(outer_interrupt):  # whoever watches our caller must know too
                    outer_interrupt(signal.SIGINT, None)
                raise KeyboardInterrupt


@contextmanager
def every_line_raises(error: type[BaseException] | BaseException) -> Iterator[None]:
    """Raise at each line of the user's own code, so that no `except:` can hold on to it."""
    monitoring: Any = getattr(sys, "monitoring", None)  # since Python 3.12
    if monitoring is None or monitoring.get_tool(_TOOL):
        yield
        return

    def on_line(code: CodeType, line: int) -> None:
        if not platform.is_installed(code.co_filename):
            raise error

    monitoring.use_tool_id(_TOOL, "gomoku_edu")
    monitoring.register_callback(_TOOL, monitoring.events.LINE, on_line)
    try:
        monitoring.set_events(_TOOL, monitoring.events.LINE)
        yield
    finally:
        monitoring.set_events(_TOOL, 0)
        monitoring.free_tool_id(_TOOL)


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Take `kill`, or a closed terminal, for Ctrl+C, so that guests and their folders go too."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with ExitStack() as cleanup:
        for ending in endings:
            if signal.getsignal(ending) is signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
                signal.signal(ending, signal.default_int_handler)
                cleanup.callback(signal.signal, ending, signal.SIG_DFL)
        yield


def _raise_in_thread(thread: int, error: type[BaseException]) -> None:
    """Make the thread raise `error` as soon as it next runs Python code."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))
