"""How a traced search ended, and how to tell a beginner."""

import traceback
from dataclasses import dataclass, replace
from typing import Any

from gomoku_edu.running.interrupts import Stopped
from gomoku_edu.running.platform import is_installed
from gomoku_edu.tracing.moves import place_text
from gomoku_edu.tracing.search_tree import SearchTree


class RecordedError(Exception):
    """Stands for the exception of a trace that was loaded from a file."""


@dataclass(frozen=True)
class Conclusion:
    """`cause` is what went wrong, `node` the moves that led there, and `place` the line."""

    result: Any = None
    error: BaseException | None = None
    truncated: bool = False
    cause: str = ""
    node: str = ""
    place: str = ""

    @property
    def message(self) -> str:
        where = ", ".join(filter(None, [self.node, self.place]))
        return f"{self.cause}\nWhere: {where}" if where else self.cause

    def without_source(self) -> "Conclusion":
        return replace(self, place="")


def ended_early(
    log: SearchTree, node: int, error: BaseException | None, stop: list[str]
) -> Conclusion:
    """The conclusion of a search that reached a limit or raised, while it was at `node`."""
    where = place_text(log, max(node, 0))
    place = _place(error) if error else ""
    if stop:
        return Conclusion(None, None, True, stop[0], where, place)
    assert error is not None and not isinstance(error, Stopped)
    cause = error_text(error)
    if isinstance(error, RecursionError):
        cause += ". This looks like endless recursion: check that there is a base case."
    return Conclusion(None, error, False, cause, where, place)


def error_text(error: BaseException) -> str:
    """The exception's type, and the first line of its message."""
    if isinstance(error, RecordedError):
        return str(error)
    first_line = str(error).strip().partition("\n")[0][:500]
    return type(error).__name__ + (f": {first_line}" if first_line else "")


def _place(error: BaseException) -> str:
    """The last line of the user's own code that was running."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not is_installed(f.filename)]
    while len(frames) > 1 and _is_only_a_header(frames[-1].line or ""):
        frames.pop()  # stopped as it was being called, so point at the call
    if not frames:
        return ""
    last = frames[-1]
    named = next((f.name for f in reversed(frames) if not f.name.startswith("<")), last.name)
    return f"in {named}, line {last.lineno}" + (f": {last.line[:120]}" if last.line else "")


def _is_only_a_header(line: str) -> bool:
    return line.startswith("@") or (line.startswith("def ") and line.endswith((":", "(")))
