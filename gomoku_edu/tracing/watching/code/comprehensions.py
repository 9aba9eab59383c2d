"""Comprehensions that run in their function's own frame, as they do from Python 3.12 on.

Python 3.11 gives each a frame of its own, so the function waits at the comprehension's first
line and never sees its variables. A trace tells it that way on every Python.
"""

import dis
from itertools import takewhile
from typing import NamedTuple

from gomoku_edu.tracing.watching.code.syntax import line_of

_TIDYING = ("END_FOR", "POP_TOP", "POP_ITER", "SWAP")


class Inlined(NamedTuple):
    line: int  # the first
    variables: frozenset[str]  # with those of the comprehensions inside it


def without_comprehensions(
    steps: list[dis.Instruction],
) -> tuple[list[dis.Instruction], dict[int, Inlined]]:
    """The function's own steps; and by offset, the outermost comprehension that is running."""
    own, running = steps, dict[int, Inlined]()
    # Each begins by putting aside any variables that have the names of its own.
    asides = [step for step in steps if step.opname == "LOAD_FAST_AND_CLEAR"]
    for first in asides:
        loop = next((s for s in steps if s.opname == "FOR_ITER" and s.offset > first.offset), None)
        if loop is None or first.offset in running:
            continue
        body, end = range(first.offset, loop.argval), _end(steps, first, loop.argval)
        variables = frozenset(step.argval for step in asides if step.offset in body)
        on_error = {s.offset for s in steps if s.offset > end and s.positions == first.positions}
        offsets = [*range(first.offset + 1, end + 1), *on_error]
        running |= dict.fromkeys(offsets, Inlined(line_of(first), variables))
        own = [step for step in own if step.offset not in body and step.offset not in on_error]
    return own, running


def _end(steps: list[dis.Instruction], first: dis.Instruction, loop_end: int) -> int:
    """The offset by which the variables that were put aside are back."""

    def tidies(step: dis.Instruction) -> bool:
        return step.opname in _TIDYING or (
            "STORE" in step.opname and line_of(step) == line_of(first)
        )

    after = (step for step in steps if step.offset >= loop_end)
    return max((step.offset for step in takewhile(tidies, after)), default=loop_end)
