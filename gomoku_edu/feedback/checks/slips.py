"""Slips that can be read off an error or a function's source, in any exercise."""

import ast
import inspect
import linecache
import re
import traceback
from contextlib import suppress
from difflib import get_close_matches
from types import CodeType
from typing import Any
from warnings import catch_warnings

from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.running.platform import is_installed
from gomoku_edu.tracing.watching.code.syntax import names_in

_VALUES = {"is_over", "to_move", "winner", "opponent", "stones", "last_move", "rows", "cols"}
_VALUES |= {"lines", "locations", "win_length"}
_METHODS = ("legal_moves", "play", "utility", "outcomes")
_NO_CALL = re.compile(r"'(method|function)'|\bmethod\b")


def slip_behind(error: BaseException) -> tuple[str, str] | None:
    """A mistake's id and a sentence, for an error whose own message would not help a beginner."""
    if not isinstance(error, NameError | TypeError | IllegalMoveError):
        return None
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not is_installed(frame.f_code.co_filename)
    ]
    if not frames:
        return None
    frame, line = frames[-1]
    definition = definition_at(frame.f_code.co_filename, line)
    if isinstance(error, NameError) and definition:
        said = f"It raised {type(error).__name__}: {str(error)[:200]}."
        return "exception", f"{said} {_unknown_name(error, definition)}"
    if isinstance(error, TypeError) and definition:
        return _brackets(str(error), definition, line)
    if isinstance(error, IllegalMoveError):
        for frame, _ in frames[::-1]:
            if found := _overwriting(definition_of(frame.f_code)):
                name = ast.unparse(found.targets[0])
                return "board-overwritten", (
                    f"Line {found.lineno} replaces `{name}` inside the loop, so the next move is "
                    "played on top of the last one, and not in place of it."
                )
    return None


def _unknown_name(error: NameError, definition: ast.FunctionDef) -> str:
    name = error.name or "".join(re.findall(r"'(\w+)'", str(error))[:1])
    parameters = [each.arg for each in definition.args.args]
    names = (each for each in ast.walk(definition) if isinstance(each, ast.Name))
    stored = [each.id for each in names if isinstance(each.ctx, ast.Store)]
    if name in stored:
        return f"No line that gives `{name}` a value has run yet in this call."
    if alike := get_close_matches(name, parameters + stored, 1, 0.7):
        return f"Did you mean `{alike[0]}`?"
    return (
        f"`{name}` is not a parameter of `{definition.name}({', '.join(parameters)})`. Did you "
        "mean one of those? If not, check its spelling, and run the cell that gives it a value."
    )


def _brackets(message: str, definition: ast.AST, line: int) -> tuple[str, str] | None:
    nodes = list(ast.walk(definition))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in (each for each in nodes if isinstance(each, ast.Attribute)):
        name = ast.unparse(node)
        if "not callable" in message and node in called and node.attr in _VALUES:
            if node.lineno <= line <= (node.end_lineno or 0):
                return "brackets-added", f"It calls `{name}()`, but `{name}` is a plain value."
        elif _NO_CALL.search(message) and node not in called and node.attr in _METHODS:
            return "brackets-missing", f"It uses `{name}` without calling it."
    return None


def overwrites_position(function: Any) -> int | None:
    """The line of a `board = board.play(move)` in a loop over that board's own moves."""
    found = _overwriting(definition_of(getattr(inspect.unwrap(function), "__code__", None)))
    return found.lineno if found else None


def _overwriting(definition: ast.AST | None) -> ast.Assign | None:
    nodes = list(ast.walk(definition)) if definition else []
    given = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    for loop in (node for node in nodes if isinstance(node, ast.For)):
        listed = set(names_in(given.get(ast.unparse(loop.iter), loop.iter)))
        stores = [node for node in ast.walk(loop) if isinstance(node, ast.Assign)]
        names = [ast.unparse(node.targets[0]) for node in stores]
        for name, node in zip(names, stores, strict=True):
            once = names.count(name) == 1  # not put back
            if once and name in listed and ast.unparse(node.value).startswith(f"{name}.play("):
                return node
    return None


def definition_of(code: CodeType | None) -> ast.FunctionDef | None:
    return definition_at(code.co_filename, code.co_firstlineno) if code else None


def definition_at(file: str, line: int) -> ast.FunctionDef | None:
    """The innermost `def` that holds this line. A notebook's cells are in `linecache`."""
    return definition_in("" if is_installed(file) else "".join(linecache.getlines(file)), line)


def definition_in(source: str, line: int) -> ast.FunctionDef | None:
    with suppress(SyntaxError, ValueError, RecursionError), catch_warnings(action="ignore"):
        definitions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
        for node in reversed(definitions):
            start = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if start <= line <= (node.end_lineno or 0):
                return node
    return None
