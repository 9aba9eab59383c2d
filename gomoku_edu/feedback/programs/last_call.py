"""A question ends in a call. This takes that call apart, so that it can be watched."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.verdict import Untestable

_JOB = "_gomoku_edu_job"


class BadCall(Untestable):
    """The fault is in the example, so the report offers another."""


def example_endings(call: str) -> list[str]:
    """The `endings` of what a student typed."""
    try:
        texts = list(endings(call))
    except (SyntaxError, ValueError) as error:
        problem = getattr(error, "msg", error)
        raise BadCall(
            f"The example call is not Python: {problem}. Check its quotes and brackets."
        ) from None
    if not texts:
        raise BadCall("The example must call a function, with brackets after its name.")
    return texts


def endings(text: str) -> Iterator[str]:
    """The text, cut off at each of its calls, from the last. One of them starts the search.

    >>> list(endings("print(ai.play(board)); board"))
    ['print(ai.play(board))', 'ai.play(board)']
    """
    statements = ast.parse(text).body
    while statements:
        if isinstance(last := statements.pop(), ast.Expr | ast.Assign):
            calls = (each for each in ast.walk(last) if isinstance(each, ast.Call))
            yield from ("\n".join(map(ast.unparse, [*statements, call])) for call in calls)


def split(text: str) -> tuple[list[ast.stmt], ast.Call]:
    """The set-up lines of one of the `endings`, and its call."""
    *before, last = ast.parse(text).body
    assert isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)
    return before, last.value


def hand_over(
    loaded: Loaded, text: str, job: Callable[..., Any], fuel: int, seed: int = 0
) -> Answer:
    """Run one of the `endings`, with `job(function, *arguments)` in place of its call."""
    before, call = split(text)
    handed = ast.Call(ast.Name(_JOB), [call.func, *call.args], call.keywords)

    @contextmanager
    def lending() -> Iterator[None]:
        loaded.namespace[_JOB] = job
        try:
            yield
        finally:
            loaded.namespace.pop(_JOB, None)

    return loaded.run("\n".join(map(ast.unparse, [*before, handed])), fuel, seed, lending)
