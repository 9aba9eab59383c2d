"""How much a trace may record, and the watchdog that notices an endless loop."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gomoku_edu.interrupts import Stopped, raise_in_thread

NODES_THROUGH_HOOKS = 1_000_000
NODES_WATCHED = 100_000  # each also keeps its position and variables
STEPS_PER_NODE = 10
DEEPEST = 900  # Python itself gives up at about 1,000 calls


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Where `trace` stops recording. Reaching a limit keeps the tree so far.

    nodes: by default 1,000,000 for the library's searches, and 100,000 for your own function.
    steps: by default, ten times `nodes`.
    depth: plies below the root. Going deeper is taken for endless recursion.
    seconds: time with no new step. Waiting longer is taken for an endless loop.

    >>> from gomoku_edu import Board, minimax, trace
    >>> partial = trace(minimax, Board(3, win_length=3), limits=Limits(nodes=50))
    >>> len(partial), partial.truncated
    (50, True)
    """

    nodes: int | None = None
    steps: int | None = None
    depth: int = 100
    seconds: float = 3.0

    def __post_init__(self) -> None:
        for name in ("nodes", "steps", "depth"):
            count = getattr(self, name)
            if (count is not None or name == "depth") and (type(count) is not int or count < 1):
                raise ValueError(
                    f"Limits({name}=...) takes a whole number, 1 or more, not {count!r}."
                )
        if self.depth > DEEPEST:
            raise ValueError(
                f"Limits(depth=...) is at most {DEEPEST}: Python cannot go much deeper."
            )
        if not isinstance(self.seconds, int | float) or not self.seconds > 0:
            raise ValueError(f"Limits(seconds=...) takes a number above 0, not {self.seconds!r}.")

    def _counts(self, usual_nodes: int) -> tuple[int, int]:
        nodes = self.nodes or usual_nodes
        return nodes, self.steps or nodes * STEPS_PER_NODE


def limit_reached(counts: tuple[int, int, int], most: tuple[int, int, int]) -> str:
    """What to say if there is no room for another node, given (nodes, steps, its depth)."""
    for what, count, limit in zip(("nodes", "steps"), counts, most, strict=False):
        if count >= limit:
            return (
                f"Stopped at the limit of {limit:,} {what}. Try a smaller depth or a fuller "
                f"board, or raise it: trace(..., limits=Limits({what}={limit * 10:_}))."
            )
    if counts[2] > most[2]:
        return (
            f"Stopped {most[2]} plies down: this looks like endless recursion. Check that each "
            "call plays a move and lowers the depth, and that there is a base case. "
            "If the game really is this long, raise Limits(depth=...)."
        )
    return ""


def too_slow(seconds: float) -> str:
    return (
        f"Stopped after {seconds:g} seconds with no new step: this looks like an endless loop. "
        "Check that the loop's condition can become false. "
        "If the code is only slow, raise Limits(seconds=...)."
    )


@contextlib.contextmanager
def watchdog(progress: Callable[[], int], seconds: float, stop: list[str]) -> Iterator[None]:
    """Raise Stopped in this thread if `progress()` stays the same for `seconds`.

    `stop` holds the reasons for stopping. Once it holds one, Stopped is raised again and
    again, because a bare `except:` may swallow it.
    """
    watched, finished, lock = threading.current_thread(), threading.Event(), threading.Lock()

    def watch() -> None:
        # Adding up its own waits, and not reading a clock, forgives a computer that slept.
        seen, idle = progress(), 0.0
        while not finished.wait(pause := 0.002 if stop else 0.05):
            idle += pause
            if progress() != seen:
                seen, idle = progress(), 0.0
            elif not stop and idle > seconds:
                stop.append(too_slow(seconds))
            elif stop and idle > 0.3:  # it has had time to unwind by itself
                with lock:
                    if not finished.is_set() and _inside_the_search(watched):
                        raise_in_thread(watched, Stopped)

    with contextlib.suppress(RuntimeError):  # Python in a browser has no threads
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            finished.set()


def call_guarded(
    call: Callable[[], object], stop: list[str]
) -> tuple[object, BaseException | None]:
    """The call's result or its exception. The watchdog interrupts only code inside this."""
    try:
        return call(), None
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | Stopped) and not stop:
            raise  # the user asked to stop, and wants no trace
        return None, error


def _inside_the_search(thread: threading.Thread) -> bool:
    frame = sys._current_frames().get(thread.ident or 0)
    while frame := frame and frame.f_back:
        if frame.f_code is call_guarded.__code__:
            return True
    return False
