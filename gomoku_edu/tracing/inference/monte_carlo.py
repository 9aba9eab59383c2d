"""Is a user's function a Monte Carlo tree search? Then its calls are not its tree.

The evidence is UCB's bonus in a function that ran: the square root of a logarithm, or of something
that the program counts up one visit at a time. An estimate takes the root of neither.
"""

import ast
import re
from collections.abc import Iterable, Iterator

from gomoku_edu.tracing.watching.code.recursion import Function

LOGARITHMS = {"log", "log2", "log10", "log1p", "ln"}
VISITS = re.compile(r"visit|^_?n(_?s_?a?)?$|^_?(n_|num_?)?(sim|play|rollout|trial)", re.IGNORECASE)


def function_with_ucb(functions: Iterable[Function]) -> str | None:
    trees = [(function.name, function.tree) for function in functions if function.tree]
    counters = {name for _, tree in trees for name in _counters(tree)}
    for name, tree in trees:
        if any(_sources(root, tree) & (LOGARITHMS | counters) for root in _under_roots(tree)):
            return name
    return None


def explanation(name: str, function: str) -> str:
    return (
        f"{name} looks like Monte Carlo tree search, since {function} works out a UCB score. "
        "trace cannot show that search's tree, wins or visits, and has not checked it: it sees "
        "only calls, and the tree outlives them. What is drawn is the calls and no more. To watch "
        "the same algorithm, use explore(trace(mcts, position))."
    )


def _under_roots(tree: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("sqrt") | ast.Attribute(attr="sqrt"), [inside]):
                yield inside
            case ast.BinOp(inside, ast.Pow(), power) | ast.Call(_, [inside, power]):
                is_power = isinstance(node, ast.BinOp) or _last_name(node.func) in ("pow", "power")
                if is_power and ast.unparse(power) in ("0.5", "1 / 2"):
                    yield inside


def _sources(value: ast.expr, tree: ast.AST) -> set[str]:
    """The names in a value, and in what the function assigned to its variables."""
    variables = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
    assigned = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and variables & set(map(_last_name, node.targets))
    ]
    return {_last_name(node) for each in [value, *assigned] for node in ast.walk(each)} - {""}


def _counters(tree: ast.AST) -> Iterator[str]:
    """The attributes and tables that count visits. A piece's `x` may go up by 1 as well."""
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(ast.Attribute() | ast.Subscript() as it, ast.Add(), ast.Constant(1)):
                if VISITS.search(_last_name(it)):
                    yield _last_name(it)


def _last_name(node: ast.AST) -> str:
    """`visits`, in `node.visits`, `visits[state]` and `node["visits"]`."""
    match node:
        case ast.Subscript(_, ast.Constant(str(name))) | ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(table):
            return _last_name(table)
    return ""
