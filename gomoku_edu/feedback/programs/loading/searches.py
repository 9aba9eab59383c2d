"""Which of a program's functions look like a search, as far as its text can tell."""

import ast
import traceback
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

from gomoku_edu.feedback.programs.loading.source import Program, parsed

_LOOPS = ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.SetComp, ast.Lambda


@dataclass(eq=False)
class Function:
    file: str
    node: ast.FunctionDef
    owner: str  # its class, if it is a method
    is_nested: bool
    names: set[str]  # every variable and attribute that it mentions
    calls: set[str]
    calls_in_loops: set[str]
    is_search: bool = False

    @property
    def name(self) -> str:
        return self.node.name

    @cached_property
    def asks(self) -> bool:
        called = {name_of(it.func) for it in ast.walk(self.node) if isinstance(it, ast.Call)}
        return bool(called & {"input", "mainloop"}) or "MOUSEBUTTONDOWN" in self.names

    @property
    def can_be_called(self) -> bool:
        return not (self.is_nested or self.asks or self.name == "__init__")

    @property
    def has_self(self) -> bool:
        return bool(self.owner) and "staticmethod" not in map(name_of, self.node.decorator_list)

    @property
    def needs(self) -> list[str]:
        """The parameters that a call must give."""
        given = self.node.args
        return [it.arg for it in given.args[self.has_self : len(given.args) - len(given.defaults)]]

    @property
    def globals(self) -> set[str]:
        nodes = list(ast.walk(self.node))
        names = [it for it in nodes if isinstance(it, ast.Name)]
        own = {it.id for it in names if isinstance(it.ctx, ast.Store)}
        own |= {it.arg for it in nodes if isinstance(it, ast.arg)}
        return {it.id for it in names} - own | self.declared

    @property
    def declared(self) -> set[str]:
        lines = (it for it in ast.walk(self.node) if isinstance(it, ast.Global))
        return {name for line in lines for name in line.names}

    @cached_property
    def calls_itself(self) -> bool:
        """Surely, and not just another object's method of the same name."""
        called = {ast.unparse(it.func) for it in ast.walk(self.node) if isinstance(it, ast.Call)}
        return f"{'self.' * bool(self.owner)}{self.name}" in called

    @property
    def plays_on(self) -> bool:
        """Is it a game loop? The loop over a root's moves is a `for`."""
        return any(isinstance(it, ast.While) for it in self.node.body)

    @property
    def returns(self) -> bool:
        return any(isinstance(it, ast.Return) and it.value for it in ast.walk(self.node))


class Functions(dict[tuple[str, int], Function]):
    """All of a program's, by their file and first line."""

    def of(self, code: CodeType) -> Function | None:
        return None if "<" in code.co_name else self.get((code.co_filename, code.co_firstlineno))

    def crashed_in_search(self, error: BaseException) -> bool:
        running = (self.of(frame.f_code) for frame, _ in traceback.walk_tb(error.__traceback__))
        return any(function and function.is_search for function in running)

    def reached_from(self, start: Function) -> list[Function]:
        """Those that it may call, directly or not. Only names are compared."""
        found: list[Function] = []
        names = set(start.calls)
        while new := [it for it in self.values() if it.name in names and it not in found]:
            found += new
            names = names.union(*(it.calls for it in new))
        return found


def functions_of(program: Program) -> Functions:
    return _functions(tuple(program.sources.items()))


def has_search(program: Program) -> bool:
    """Is there any recursion that could be a search?"""
    return any(function.is_search for function in functions_of(program).values())


@lru_cache(maxsize=16)
def _functions(sources: tuple[tuple[str, str], ...]) -> Functions:
    found = Functions()
    for file, text in sources:
        for parent in ast.walk(tree := parsed(file, text)):
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.FunctionDef):
                    first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                    found[file, first] = _described(file, node, parent, tree)
    quiet = Functions({key: it for key, it in found.items() if not it.asks})
    reach = {function: quiet.reached_from(function) for function in quiet.values()}
    for function, reached in reach.items():
        circle = [other for other in reached if function in reach[other]]
        function.is_search = _branches(circle) and any(map(_compares, circle))
    return found


def _described(file: str, node: ast.FunctionDef, parent: ast.AST, tree: ast.Module) -> Function:
    owner = parent.name if isinstance(parent, ast.ClassDef) else ""
    loops = [each for each in ast.walk(node) if isinstance(each, _LOOPS)]
    looped = {name for loop in loops for name in _calls(loop)}
    is_nested = not owner and parent is not tree and node.col_offset > 0
    names = set(map(name_of, ast.walk(node)))
    return Function(file, node, owner, is_nested, names, set(_calls(node)), looped)


def name_of(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _calls(tree: ast.AST) -> list[str]:
    """With the functions that it picks or hands on, as in `map(value, children)`."""
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            found.append(name_of(node.func))
            if name_of(node.func) in ("map", "max", "min", "sorted", "partial"):
                found += 2 * [name_of(it) for it in [*node.args, *(k.value for k in node.keywords)]]
        elif isinstance(node, ast.IfExp):
            found += 2 * [name_of(node.body), name_of(node.orelse)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and name_of(node.targets[0]) in found:
            found += 2 * [name_of(node.value)]
    return [name for name in found if name]


def _branches(circle: list[Function]) -> bool:
    """A function that only tries again, after a taken cell, calls itself once."""
    names = {function.name for function in circle}
    return any(
        it.calls_in_loops & names or sum(name in names for name in _calls(it.node)) > 1
        for it in circle
    )


def _compares(function: Function) -> bool:
    return bool(function.names & {"max", "min", "sorted", "sort", "any", "all", "argmax"}) or any(
        isinstance(node, ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Not | ast.USub)
        for node in ast.walk(function.node)
    )
