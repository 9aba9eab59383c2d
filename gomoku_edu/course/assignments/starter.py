"""A solution with its answers taken out: the file that students start from."""

import ast
from collections.abc import Collection

from gomoku_edu.course.grading.submissions.sources import names_bound
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of, name_of
from gomoku_edu.feedback.programs.loading.source import Program, parsed
from gomoku_edu.feedback.programs.reference.interface import (
    label,
    only_shows,
    parameters,
    public,
    reached,
    searches,
)

_KINDS_OF_MEMBER = ("property", "staticmethod", "classmethod")


def starter(solution: Program, asked: Collection[str]) -> str:
    """Its imports, its constants, a stub for each asked function, and what students are given.

    It is written afresh from the syntax tree, so no comment survives. Anything that cannot do
    without a part of an answer is left out too.
    """
    functions = [it for it in functions_of(solution).values() if it.file == solution.file]
    questions = [it for it in functions if label(it) in asked and not it.is_nested]
    given = [it for it in functions if it not in questions and _is_given(it, solution)]
    parts = [it for each in questions for it in reached(solution, each)]
    secret = {it.name for it in functions if it in parts or searches(solution, it)}
    secret -= {it.name for it in questions + given}
    lines = {it.node.lineno for it in questions}

    def kept(body: list[ast.stmt], wanted: set[str]) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.ClassDef):
                members = kept(node.body, wanted) or [ast.Pass()]
                node = type(node)(**{**vars(node), "body": members})
            if isinstance(node, ast.FunctionDef) and node.lineno in lines:
                found.append(_stub(node))
            elif _is_wanted(node, wanted, body):
                found.append(node)
        return found

    body = parsed(solution.file, solution.sources[solution.file]).body
    while spoilt := _needing(secret, {it.name for it in questions}, body, lines) - secret:
        secret |= spoilt
    for function in given:
        if function.name in secret and not only_shows(function):
            raise ValueError(
                f"Students need {label(function)} whole, but it uses a private part of an answer. "
                "Give it code of its own, or make that part a public function."
            )
    wanted = {it.name for it in given} | {n for it in body for n in _sets(it) if n[0].isupper()}
    while more := _mentioned(kept(body, wanted - secret)) - wanted:
        wanted |= more
    return _spaced(kept(body, wanted - secret))


def _is_given(function: Function, solution: Program) -> bool:
    """The start of a game, a function that shows one, or a method like `__init__`."""
    is_plain = function in public(solution) and (only_shows(function) or not parameters(function))
    is_special = function.name.startswith("__") and function.name.endswith("__")
    return (is_plain or is_special) and not searches(solution, function)


def _stub(node: ast.FunctionDef) -> ast.stmt:
    body = node.body[: ast.get_docstring(node) is not None]
    body += ast.parse("raise NotImplementedError").body
    decorators = [it for it in node.decorator_list if name_of(it) in _KINDS_OF_MEMBER]
    return type(node)(**{**vars(node), "body": body, "decorator_list": decorators})


def _sets(node: ast.stmt) -> frozenset[str]:
    is_game = isinstance(node, ast.If | ast.While | ast.With | ast.Try)
    return frozenset() if is_game else names_bound(ast.unparse(node))


def _mentioned(nodes: list[ast.stmt]) -> set[str]:
    return {name_of(part) for node in nodes for part in ast.walk(node)}


def _needing(secret: set[str], asked: set[str], body: list[ast.stmt], stubs: set[int]) -> set[str]:
    """What uses a secret; and the constants that an asked function, now a stub, works out."""
    found: set[str] = set()
    for node in body:
        if isinstance(node, ast.ClassDef):
            found |= _needing(secret, asked, node.body, stubs)
        elif node.lineno not in stubs:
            unusable = secret if isinstance(node, ast.FunctionDef) else secret | asked | {"input"}
            if _mentioned([node]) & unusable or isinstance(getattr(node, "value", 0), ast.Lambda):
                found |= {n for n in _sets(node) if not isinstance(node, ast.For) or n.isupper()}
    return found


def _is_wanted(node: ast.stmt, wanted: set[str], body: list[ast.stmt]) -> bool:
    match node:
        case ast.Import() | ast.ImportFrom():
            return True
        case ast.Expr(ast.Constant()):
            return node is body[0]  # the docstring
        case ast.Assign() | ast.AnnAssign() if node.col_offset:  # in a class
            return any(not name.startswith("_") or name in wanted for name in _sets(node))
        case ast.For() | ast.Expr():  # only one that fills a table
            return any(name.isupper() for name in _sets(node) & wanted)
    return bool(_sets(node) & wanted)


def _spaced(body: list[ast.stmt]) -> str:
    """With the usual blank lines."""
    text, last = "", None
    for node in body:
        kind = ast.Import if isinstance(node, ast.ImportFrom) else type(node)
        is_apart = not {kind, last}.isdisjoint([ast.FunctionDef, ast.ClassDef])
        text += "\n" * (2 if is_apart else kind is not last) + ast.unparse(ast.Module([node], []))
        text, last = text + "\n", kind
    return text.lstrip("\n")
