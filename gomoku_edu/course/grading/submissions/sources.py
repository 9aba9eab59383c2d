"""Picking statements out of a student's cells, without running them."""

import ast
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
WORK = (ast.Call, ast.comprehension, ast.Pow)
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def definitions(source: str) -> str:
    r"""The part of a cell that is safe to run again: imports, functions, classes and constants.

    >>> print(definitions("DEPTH = 2\nwhile True: pass\ndef f(): return 1\nx = f()"))
    DEPTH = 2
    def f():
        return 1
    """
    return "\n".join(ast.unparse(node) for node in _statements(source) if _is_definition(node))


@lru_cache(maxsize=1024)
def names_bound(source: str) -> frozenset[str]:
    r"""The global names that a cell sets or alters.

    >>> sorted(names_bound("import os.path\ndef f(x): y = x\nTABLE[1] = 2"))
    ['TABLE', 'f', 'os']
    """
    return frozenset(name for node in _statements(source) for name in _changes(node))


def needed_for(name: str, sources: list[str]) -> str:
    r"""The statements that make `name`, with all that they use. Empty if nothing makes it.

    >>> print(needed_for("f", ["A = [1]\nB = 2\nA.append(3)", "def f(B): return A + B\nf([])"]))
    A = [1]
    A.append(3)
    def f(B):
        return A + B
    """
    statements = [node for source in sources for node in _statements(source)]
    imports = [node for node in statements if isinstance(node, ast.Import)]
    modules = {module for node in imports for module in _changes(node)}
    # A bare call such as time.sleep(1) does something, but it builds nothing.
    statements = [
        node
        for node in statements
        if not (isinstance(node, ast.Expr) and modules & {*_changes(node)})
    ]
    parts = [({*_changes(node), *_built_by(node, statements)}, node) for node in statements]
    if not any(name in changes for changes, _ in parts):
        return ""
    needed, size = {name, "*"}, 0  # `import *` may make any name
    while size < len(needed):
        size = len(needed)
        needed = needed.union(*(_reads(node) for changes, node in parts if changes & needed))
    return "\n".join(ast.unparse(node) for changes, node in parts if changes & needed)


@lru_cache(maxsize=64)
def _statements(source: str) -> list[ast.stmt]:
    lines = source.splitlines()
    without_magics = "\n".join(line for line in lines if not line.startswith(("%", "!")))
    with warnings.catch_warnings(action="ignore"):
        for text in (source, without_magics):
            try:
                tree = ast.parse(text)
                symtable.symtable(ast.unparse(tree), "cell", "exec")
                return tree.body
            except UNREADABLE:
                pass
    return []


def _is_definition(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, WORK) for part in ast.walk(node))
    return isinstance(node, DEFINITIONS)


def _changes(node: ast.AST) -> Iterator[str]:
    """The global names that a statement sets, or whose values it may alter."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, other_name):
            yield other_name or name.split(".")[0]
        case ast.Name(name, ast.Store()):
            yield name
        case ast.Attribute(owner, _, ast.Store()) | ast.Subscript(owner, _, ast.Store()):
            yield from _root(owner)
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(ast.Name("sys"), "path")))):
            yield "*"  # any import may need it
        case ast.Expr(ast.Call(ast.Attribute(owner))):  # such as TABLE.append(...)
            yield from _root(owner)
        case ast.comprehension():
            pass  # its variable is local
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _changes(child)


def _built_by(call: ast.stmt, statements: list[ast.stmt]) -> set[str]:
    """The globals that a bare call such as `fill_table()` sets up.

    A function that returns or prints something is an experiment, which may be slow.
    """
    match call:
        case ast.Expr(ast.Call(ast.Name(name))):
            functions = [s for s in statements if isinstance(s, ast.FunctionDef) and s.name == name]
            for function in functions[-1:]:
                answers = any(isinstance(n, ast.Return) and n.value for n in ast.walk(function))
                if not answers and "print" not in _reads(function):
                    return _reads(function) & {n for s in function.body for n in _changes(s)}
    return set()


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


@lru_cache(maxsize=256)
def _reads(node: ast.stmt) -> set[str]:
    """The global names that a statement uses, inside its functions too."""
    names, scopes = set(), [symtable.symtable(ast.unparse(node), "cell", "exec")]
    while scopes:
        scope = scopes.pop()
        symbols = scope.get_symbols()
        in_class = scope.get_type() == "class"  # there, `DEPTH = DEPTH` reads the global
        names |= {
            s.get_name() for s in symbols if s.is_referenced() and (s.is_global() or in_class)
        }
        if scope.get_type() == "function":  # `nodes += 1` does not count as referring to it
            names |= {s.get_name() for s in symbols if s.is_declared_global()}
        scopes += scope.get_children()
    return names
