"""All that rests on the insides of Pyodide. The site's `python/common.mjs` is the other end.

That script sends SIGALRM 20 times a second, and SIGINT for Interrupt. If the code runs on, as
round a bare `except:`, SIGTERM follows. SIGUSR1 means that the browser's stack is nearly full.
"""

import importlib
import os
import signal
import sys
import time
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType
from typing import Any

SLOWDOWN = "3"  # how many times longer a check may take than in an installed Python

page: Any = None  # what the worker's script offers


def prepare(link: Any) -> None:
    global page
    page = link
    os.environ.setdefault("GOMOKU_EDU_TIME_FACTOR", SLOWDOWN)
    # The student's folder is slow to search, and a random.py there must not replace Python's.
    sys.path[:] = [*filter(None, sys.path), ""]
    sys.meta_path.append(_FetchedOnImport())
    importlib.import_module("tqdm").tqdm.monitor_interval = 0  # its monitor is a thread
    time.sleep = _sleep  # type: ignore[assignment]
    signal.signal(signal.SIGUSR1, _too_deep)


def memory_in_use() -> int:
    return int(page.memory()) if page else 0


def was_clicked() -> bool:
    """Has a widget's control been used since the last time? Its message may be waiting."""
    return bool(page and page.wasClicked())


def keeps_files() -> bool:
    """With no service worker, as in some private windows, files are only in Python's memory."""
    return not page or bool(page.keepsFiles())


def run_dot(source: str) -> str:
    """Graphviz's "plain" report, from viz.js."""
    return str(page.dot(source))


class _FetchedOnImport:
    """The last place where Python looks for a module: the wheels that it did not start with."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is not None or not page.hasWheel(name):
            return None
        if not page.install(name):
            raise ImportError(f"{name} could not be downloaded. Go online, and try again.")
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def _sleep(seconds: float) -> None:
    """No signal wakes Pyodide's own sleep, and other work may run in the middle of it."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def _too_deep(number: int, frame: FrameType | None) -> None:
    raise RecursionError("maximum recursion depth exceeded")
