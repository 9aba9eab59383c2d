"""A program that has been run as far as its game loop, and can now be called."""

import ast
import builtins
import io
import linecache
import random
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from gomoku_edu.feedback.programs.loading.fuel import TICK, Fuel, with_ticks
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.tracing.watching.restoring import SavedState

# Code to run in place of a top-level statement, by its file and its place among that file's.
Replacements = Mapping[tuple[str, int], CodeType]
CALL = "<call>"  # the file name of a question's own lines


@dataclass
class Answer:
    """What one call did."""

    returned: Any = None
    error: BaseException | None = None  # OutOfFuel too
    cost: int = 0  # fuel
    used_luck: bool = False  # did it draw a random number?
    used_clock: bool = False
    printed: str = ""  # the start of it


class Loaded:
    """It raises Untestable if the program cannot be loaded."""

    def __init__(
        self, program: Program, replaced: Replacements | None = None, *, metered: bool = True
    ) -> None:
        self.program = program
        self.namespace: dict[str, Any] = {"__name__": "program", "__file__": program.file}
        self.namespaces = {program.file: self.namespace}  # of each of the student's modules
        text = program.sources[program.file]
        linecache.cache[program.file] = len(text), None, text.splitlines(True), program.file
        for number, statement in enumerate(ast.parse(text).body):
            module = ast.Module([with_ticks(statement) if metered else statement], [])
            code = (replaced or {}).get((program.file, number))
            vars(builtins)[TICK] = Fuel(100_000).tick
            with suppress(BaseException), redirect_stdout(io.StringIO()):
                exec(code or compile(module, program.file, "exec"), self.namespace)
        self._start = SavedState(*self.namespaces.values())

    def run(
        self,
        text: str,
        fuel: int,
        seed: int = 0,
        around: Callable[[], AbstractContextManager[Any]] = nullcontext,
    ) -> Answer:
        """Put the program back as it was loaded, and run these lines in its namespace.

        The last line is an expression, which is evaluated inside `around()`. What the lines
        changed can be read from `namespace` until the next run.
        """
        setting_up, call = _compiled(text)
        self._start.restore()
        random.seed(seed)
        answer, tank, luck, printed = Answer(), Fuel(fuel), random.getstate(), io.StringIO()
        vars(builtins)[TICK] = tank.tick
        try:
            with redirect_stdout(printed):
                exec(setting_up, self.namespace)
                with around():
                    answer.returned = eval(call, self.namespace)
        except BaseException as error:
            answer.error = error
        answer.cost, answer.used_luck = tank.used, random.getstate() != luck
        answer.printed = printed.getvalue()[:600]
        return answer


@lru_cache(maxsize=4096)
def _compiled(text: str) -> tuple[CodeType, CodeType]:
    *before, last = ast.parse(text).body
    assert isinstance(last, ast.Expr)
    call = compile(ast.Expression(last.value), CALL, "eval")
    return compile(ast.Module(before, []), CALL, "exec"), call
