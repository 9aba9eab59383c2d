"""What a check found, and what can be seen of the code without calling it."""

import ast
import dis
import inspect
from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import dedent
from tokenize import TokenError
from typing import Any

from gomoku_edu.feedback.checks.cases import Attempt, Case, CodeLine, Failure, Results
from gomoku_edu.feedback.checks.process import Runner
from gomoku_edu.feedback.checks.slips import definition_of
from gomoku_edu.feedback.checks.tasks.search import accepts
from gomoku_edu.feedback.checks.tasks.task import Task
from gomoku_edu.search.textbook import alphabeta, minimax
from gomoku_edu.tracing.findings.broken_rule import BrokenRule


@dataclass
class CheckResult:
    """All that a check found. With no `fault`, it passed."""

    task: Task
    name: str
    fault: Failure | None = None
    mistakes: list[str] = field(default_factory=list)
    case: Case | None = None
    attempt: Attempt | None = None
    faults: dict[Case, Failure] = field(default_factory=dict)
    results: Results = field(default_factory=list)
    packed: bytes = b""  # the code as it was checked, to trace it later
    seconds: float = 0
    step: BrokenRule | None = None  # the first wrong step in `case`
    blamed: CodeLine | None = None  # the line to look at for the first mistake
    did: str = ""  # what that line did
    lines: dict[str, int] = field(default_factory=dict)  # the line of each mistake that has one
    negamax: bool = False
    wrapper: str = ""  # source that would give it the parameters that are asked for
    own_board: bool = False  # does it seem to be written for a board that is not ours?

    @property
    def wrong(self) -> int:
        return len(self.faults)

    @property
    def tried(self) -> int:
        return len(self.results)

    @property
    def mistake(self) -> str | None:
        return self.mistakes[0] if self.mistakes else None

    def blame_definition(self, function: Any, or_its_return: bool = False) -> None:
        """Point at the `def`, or at the function's `return` if it has just one."""
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code and (definition := definition_of(code)):
            ends = [node for node in ast.walk(definition) if isinstance(node, ast.Return)]
            line = ends[0].lineno if or_its_return and len(ends) == 1 else definition.lineno
            self.blamed = CodeLine(code.co_filename, line, code.co_name)

    def runner(self) -> Runner:
        """A fresh process for the code."""
        task = self.task
        return Runner(self.packed, task.subject, self.seconds * task.slowest, task.scale)


def name_of(code: Any) -> str:
    name = getattr(code, "__name__", None)
    return name if isinstance(name, str) and name.isidentifier() else "f"


def is_stub(function: Any) -> bool:
    """Is the body no more than a docstring, `...` or `pass`?

    >>> def unwritten(board): ...
    >>> is_stub(unwritten), is_stub(lambda board: [])
    (True, False)
    """
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        return False
    with suppress(OSError, SyntaxError, TokenError):  # its file may have gone, or been edited
        parsed = ast.parse(dedent(inspect.getsource(function)))
        if any(isinstance(node, ast.Return) for node in ast.walk(parsed)):
            return False  # `return None` compiles to the same thing, but is an attempt
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or ("CONST" in step.opname and step.argval is None)  # its name varies with the Python
        for step in dis.get_instructions(function)
    )


def unfit(code: Any, task: Task) -> Failure | None:
    """What can be seen without calling it."""
    if code is None or code is ... or is_stub(code):
        return Failure("not-attempted", "There is nothing in it to check.")
    if task.subject == "search" and getattr(code, "func", code) in (minimax, alphabeta):
        return Failure("calls-library", "It is the library's own search.")
    if task.parameters and not accepts(code, len(task.parameters)):
        wanted = f"{name_of(code)}({', '.join(task.parameters)})"
        own = ", ".join(inspect.signature(code).parameters)
        return Failure("signature", f"It is called as {wanted}, but it takes ({own}).")
    return None
