"""One line that says what a check is doing, and is gone when the check is over."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from shutil import get_terminal_size

PAUSE = 0.1  # seconds between updates
Writer = Callable[[str], object]


@contextmanager
def progress_line(write: Writer | None = None) -> Iterator[Callable[[str], None]]:
    """With no `write`, the line is in the notebook or the terminal."""
    write, shown_at = write or _writer(), 0.0

    def show(text: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > PAUSE:
            shown_at = time.monotonic()
            write(f"{' '.join(text.split()).rstrip('.…')}…")

    try:
        write("Loading your program…")
        yield show
    finally:
        write("")


def _writer() -> Writer:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):  # a notebook
        line = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
        return lambda text: line.update({"text/html": escape(text), "text/plain": text}, raw=True)
    if sys.stderr and sys.stderr.isatty():
        width = get_terminal_size().columns - 1
        return lambda text: print(
            f"\r{text:{width}.{width}}", end="\r", file=sys.stderr, flush=True
        )
    return lambda text: None
