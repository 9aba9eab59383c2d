"""The notes that the watcher takes. They hold no frames."""

from dataclasses import dataclass
from typing import Any

from gomoku_edu.tracing.watching.code.outline import Exit, Loop
from gomoku_edu.tracing.watching.code.recursion import Function
from gomoku_edu.tracing.watching.values.state import State

Variables = dict[str, Any]
Moment = tuple[int, int, Variables]  # a frame at one time: its source's number, its line, variables


@dataclass(slots=True, eq=False, repr=False)
class Pass:
    """One run of an outermost loop."""

    loop: Loop
    began: Moment | None
    later: State | None  # the visit's, as the loop began
    items: tuple[Any, ...] | None = None  # what the loop was given, if that is known
    unread: bool = True
    cut: tuple[Exit, Moment] | None = None  # the `break` or `return` that it took


@dataclass(slots=True, eq=False, repr=False)
class Visit:
    """One call. A wrapper and its helper are two visits, which may turn out to be one node."""

    function: Function
    parent: "Visit | None"
    state: State
    entry: Moment
    line: int  # the one that is running
    children: list["Visit"]
    updates: list[Moment]  # the parent's frame, at each line that takes this call's answer in
    caller: Moment | None = None  # the parent's frame, as it made this call
    among: Pass | None = None  # the parent's loop that made it,
    turn: tuple[Any, ...] = ()  # and the variable of each loop around the call
    unmoved: bool = False  # did it get the same board as its parent had?
    later: State | None = None  # the state after it changed the board itself
    last: Moment | None = None
    returned: Any = None
    kept: State | None = None  # the state at the end, if it returned nothing
    finished: bool = False

    ran: int = 0  # a bit for each of its lines that ran

    # Only while it runs
    ply: int = 0
    handed_on: tuple[Function, ...] = ()  # the functions above it that seem to be the same node
    loop: Pass | None = None
    digesting: Variables | None = None  # its variables, while it takes in a child's answer
    shadowed: Variables | None = None  # those that its comprehensions have namesakes of
    results: dict[str, list[Any]] | None = None  # what each helper returned, as a loop began

    def hear(self, helper: str, result: Any) -> None:
        if self.results is not None:
            self.results.setdefault(helper, []).append(result)
            self.results[""] = [result]  # for code whose source is gone, and so the name too
