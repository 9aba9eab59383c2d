"""What an edit needs to know about one function: its variables, and the part each line plays."""

import ast
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.program import (
    Change,
    Edit,
    EditableFunction,
    Part,
    last_name,
)

Parts = Part | Sequence[Part]
Changes = Sequence[tuple[Any, Parts]]
LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Break, ast.Continue)
_SCORERS = {"utility": "utility-wrong-player", "line_estimate": "estimate-wrong-player"}


class Scope:
    """A function that ran, with the kinds of value that its variables were seen to hold."""

    def __init__(
        self, function: EditableFunction, kinds: dict[str, set[str]], marks: Sequence[str] = ()
    ) -> None:
        self.function, self.kinds = function, kinds
        self.marks = marks  # on a board of the student's own, as source text; the empty cell first
        self.others: list[Scope] = []
        self.constants: dict[str, float] = {}  # the global numbers
        self.nodes = list(function.walk())
        self._slots: dict[ast.AST, tuple[Any, str]] = {}
        for parent in (function.node, *self.nodes):
            for slot, value in ast.iter_fields(parent):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST):
                        self._slots[child] = parent, slot
        shared = (n.names for n in self.nodes if isinstance(n, ast.Global | ast.Nonlocal))
        self.stored = {
            each.id for each in self.nodes if isinstance(each, ast.Name) and is_store(each)
        }
        self._own = self.stored.union(function.parameters).difference(*shared)
        self.positions, self.players = self.named("position"), self.named("player")
        self.numbers = self.named("number")
        self.board = self.positions[0] if self.positions and not marks else ""  # one of ours

    def learn(self, meanings: dict[str, str | None]) -> None:
        """Sort its numbers by their meanings. Of two copies of a bound, one is handed down."""
        passed = {name for n in self.nodes if self.searches(n) for name in names_in(n)}
        ordered = sorted(meanings, key=lambda name: name not in passed)
        self.alpha, self.beta = (
            next((n for n in ordered if meanings[n] == bound), "") for bound in ("alpha", "beta")
        )
        self.window = {self.alpha, self.beta} - {""}
        self.depths = [name for name in meanings if meanings[name] == "depth"]
        self.values = [n for n in meanings if n not in (*self.window, *self.depths)]
        self.values = [name for name in self.values if self.number(ast.Name(name)) is None]

    def owner(self, name: str) -> "Scope | None":
        """The function whose variable this is. It is None for a global or an attribute."""
        if name in self._own:
            return self
        outer = (each for each in self.others if each.function is self.function.outer)
        return next((each.owner(name) for each in outer), None)

    def named(self, kind: str) -> list[str]:
        """The variables of this kind, the parameters first."""
        names = [name for name, kinds in self.kinds.items() if kind in kinds]
        return sorted(names, key=lambda name: (name not in self.function.parameters, "." in name))

    def caches(self) -> set[str]:
        """The tables that it both looks in and fills."""
        stores = [n for n in self.nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        filled = {text(node.value) for node in stores if isinstance(node, ast.Subscript)}
        return filled.intersection(self.named("table"))

    def turns(self) -> list[str]:
        """The tests by which it might tell whose turn it is."""
        movers = [f"{self.board}.to_move"] if self.board else self.players[:1]
        tests = [f"{mover} == {each}" for mover in movers for each in self.players if each != mover]
        given = [name for name in self.named("mark") if self.owner(name)]
        tests += [f"{name} == {mark}" for name in given for mark in self.marks[1:]]
        return [*self.named("flag"), *tests][:4]

    def kind(self, node: Any) -> set[str]:
        match node:
            case ast.Attribute(attr="to_move" | "opponent" | "X" | "O"):
                return {"player"}
            case ast.Name() | ast.Attribute():
                return self.kinds.get(text(node), set())
            case ast.Constant(value=bool()) | ast.Compare() | ast.UnaryOp(op=ast.Not()):
                return {"flag"}
            case ast.Call(func=ast.Attribute(attr="play")):
                return {"position"}
        return {"number"} if self.number(node) is not None else set()

    def number(self, node: Any) -> float | None:
        """The number that this node spells out, or stands for as a global that never changes."""
        match node:
            case ast.Constant(value) if type(value) in (int, float):
                return value if abs(value) < 1e300 else inf  # type: ignore[arg-type,return-value]
            case ast.UnaryOp(ast.USub() | ast.UAdd(), part) if (n := self.number(part)) is not None:
                return -n if isinstance(node.op, ast.USub) else n
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(n))) if n < 20:
                return float(min(base, 100) ** n)
            case ast.Call(ast.Name("float"), [ast.Constant(str(word))]) if "inf" in word.lower():
                return -inf if "-" in word else inf
            case ast.Name(name) if not (
                self.owner(name) or any(name in s.stored for s in self.others)
            ):
                return self.constants.get(name)
        return {"inf": inf, "maxsize": 2.0**63}.get(getattr(node, "attr", ""))

    # Where a node stands

    def parent(self, node: ast.AST) -> Any:
        return self._slots[node][0]

    def around(self, node: Any) -> Iterator[Any]:
        """The node, and then each one that holds it."""
        while node in self._slots:
            yield node
            node = self.parent(node)

    def statement(self, node: ast.AST) -> Any:
        return next((each for each in self.around(node) if isinstance(each, ast.stmt)), node)

    def block(self, statement: ast.AST) -> list[Any]:
        block: list[Any] = getattr(*self._slots[statement])
        return block

    def loops(self, node: ast.AST) -> list[Any]:
        """The loops that hold this node, the innermost first."""
        return [each for each in self.around(node) if isinstance(each, LOOPS) and each is not node]

    def callee(self, node: Any) -> "Scope | None":
        """The student's own function that this node calls, if it does."""
        name = last_name(node.func) if isinstance(node, ast.Call) else None
        return next((each for each in self.others if each.function.name == name), None)

    def callees(self, call: ast.Call) -> "list[Scope]":
        """Those that it may run: a class's `__init__`, or any search that a variable stands for."""
        if callee := self.callee(call):
            return [callee]
        if self.searches(call):
            return [each for each in self.others if each.function.recursive]
        made = [each for each in self.others if each.function.name == "__init__"]
        return [
            s for s in made if last_name(call.func) == vars(s.function.unit.body[0]).get("name")
        ]

    def searches(self, node: Any) -> bool:
        """Is this a call of a recursive function, or of one that a variable stands for?"""
        if callee := self.callee(node):
            return callee.function.recursive
        chosen = isinstance(node, ast.Call) and (
            isinstance(node.func, ast.IfExp) or last_name(node.func) in self._own
        )
        return chosen and any("position" in self.kind(each) for each in node.args)

    def uses(self, *words: str) -> bool:
        """Does it name one of these, itself or in a helper that does not search?"""
        helpers = [s for n in self.nodes if (s := self.callee(n)) and not s.function.recursive]
        return any(last_name(node) in words for s in (self, *helpers) for node in s.nodes)

    def holds_search(self, node: ast.AST) -> bool:
        return any(map(self.searches, ast.walk(node)))

    def mentions_window(self, node: ast.AST) -> bool:
        return bool(names_in(node) & self.window)

    def role(self, node: Any) -> str | None:
        """The plainest true name for a mistake at this node."""
        if any(each in self.depths for each in names_in(self._sum_around(node))):
            return "depth-miscounted"
        for inner in self.around(node):
            call = self.parent(inner)
            scored = _SCORERS.get(last_name(getattr(call, "func", None)))
            if scored and "player" in self.kind(inner):
                return scored
            if self.searches(call) and inner is not call.func:
                return self._argument_role(call, inner)
        statement = self.statement(node)
        if isinstance(statement, ast.Break):
            statement = self.parent(statement)
        if (loops := self.loops(statement)) and not self.holds_search(loops[-1]):
            returns = any(isinstance(each, ast.Return) for each in ast.walk(statement))
            return "unsound-shortcut" if returns and self.function.recursive else None
        if not (loops and self.window):
            return None
        if isinstance(statement, ast.If):
            if any(isinstance(each, ast.Break | ast.Return) for each in statement.body):
                return "wrong-cutoff-test"
            if not all(self.assigned(each) & self.window for each in statement.body):
                return None
        return "wrong-bound-update" if self.assigned(statement) & self.window else None

    def _argument_role(self, call: ast.Call, argument: Any) -> str | None:
        callee = self.callee(call) or self
        given = callee.function.arguments(call)
        argument = argument.value if isinstance(argument, ast.keyword) else argument
        if any(given.get(bound) is argument for bound in callee.window):
            return "wrong-window-passed"
        return "wrong-turn" if "flag" in self.kind(argument) else None

    def _sum_around(self, node: Any) -> Any:
        """`depth - 1` or `depth == 0`, for any part of it."""
        while isinstance(node, ast.expr) and isinstance(self.parent(node), ast.BinOp | ast.Compare):
            node = self.parent(node)
        plain = isinstance(node, ast.BinOp | ast.Compare | ast.Name | ast.Attribute)
        returned = isinstance(self.parent(node), ast.Return | ast.IfExp | ast.Tuple)
        return node if plain and not returned and not self.holds_search(node) else ast.Pass()

    def assigned(self, node: ast.AST) -> set[str]:
        return {text(each) for each in ast.walk(node) if is_store(each)}

    # Making edits

    def edit(self, node: Any, new: Parts, rank: float, mistake: str = "", note: str = "") -> Edit:
        return self.edits([(node, new)], rank, mistake, note=note)

    def edits(
        self, changes: Changes, rank: float, mistake: str = "", at: Any = None, note: str = ""
    ) -> Edit:
        """One edit of several nodes. Its line is that of `at`, or else of the first."""
        made = [
            Change(*self._slots[old], old, [new] if isinstance(new, str | ast.AST) else list(new))
            for old, new in changes
        ]
        at = at or changes[0][0]
        return Edit(self.function, made, at.lineno, rank, mistake or self.role(at), note)


def text(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


def is_store(node: Any) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store) and bool(last_name(node))


def names_in(node: ast.AST) -> set[str]:
    return {text(each) for each in ast.walk(node) if last_name(each)}
