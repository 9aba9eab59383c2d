"""A function's syntax tree, and small questions about its parts."""

import ast
import dis
import linecache
from collections.abc import Iterator
from types import CodeType
from typing import Any, TypeGuard

from gomoku_edu.tracing.source import last_line


def parse(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """The function alone, numbered as in its file. The rest of a cell need not be Python."""
    first = code.co_firstlineno
    lines = linecache.getlines(code.co_filename)[first - 1 : last_line(code)]
    indented = bool(lines) and lines[0][:1].isspace()
    try:
        module = ast.parse("if 1:\n" * indented + "".join(lines))
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(ast.increment_lineno(module, first - 1 - indented)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            return node
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            return node
    return None


def span(first: ast.stmt | ast.expr, last: ast.stmt | ast.expr) -> range:
    return range(first.lineno, (last.end_lineno or last.lineno) + 1)


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def names_in(*nodes: ast.AST) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute):
            yield node.id if isinstance(node, ast.Name) else node.attr
        yield from names_in(*ast.iter_child_nodes(node))


def is_stored(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def assigned_names(function: Any) -> list[str]:
    """A function's variables in the order of its text, less its parameters.

    >>> assigned_names(ast.parse("def f(n): n = [k for k in n]; b = 1; k = b").body[0])
    ['b', 'k']
    """
    parts = list(ast.walk(function or ast.Pass()))
    loops = (part.target for part in parts if isinstance(part, ast.comprehension))
    inner = {name for target in loops for name in ast.walk(target)}
    stored = sorted(
        (n.lineno, n.col_offset, n.id) for n in parts if is_stored(n) and n not in inner
    )
    given = parameters_of(function)
    return list(dict.fromkeys(name for _, _, name in stored if name not in given))


def parameters_of(function: Any) -> list[str]:
    names = (
        [each.arg for each in function.args.posonlyargs + function.args.args] if function else []
    )
    return names[names[:1] in (["self"], ["cls"]) :]


def by_parameter(function: Any, call: ast.expr) -> dict[str, ast.expr]:
    """A call's arguments, by the names that the function gives them."""
    if not isinstance(call, ast.Call):
        return {}
    named = {each.arg: each.value for each in call.keywords if each.arg}
    return dict(zip(parameters_of(function), call.args, strict=False)) | named
