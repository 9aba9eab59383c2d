"""A student's code as syntax trees, which can be edited, compiled and put back."""

import ast
import linecache
import marshal
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from gomoku_edu.feedback.diagnosis.lines.trials import METER, Key, Swaps, key_of

PLAIN = 0.1  # the rank of an edit whose mistake can be read off the line
Definition = ast.FunctionDef | ast.Lambda
Part = str | ast.AST  # source text, or a node of the student's own, which keeps its line numbers


class Change(NamedTuple):
    """`old` is in the field `slot` of `parent`. A statement may become several, or none."""

    parent: Any
    slot: str
    old: Any
    new: list[Part]


@dataclass(eq=False)
class Edit:
    """One small change, and what it would mean if it mended the code."""

    function: "EditableFunction"
    changes: list[Change]
    line: int
    rank: float  # the lower, the likelier
    mistake: str | None = None
    note: str = ""  # what the line does, if watching it run would not show that
    more: list["Edit"] = field(default_factory=list)  # the same change, in other functions

    def competes_with(self, other: "Edit") -> bool:
        """Is the other about as likely, and elsewhere? One missing line has several places."""
        elsewhere = not self.overlaps(other)
        simpler = len(self.more) == 1 and not other.more  # one slip is likelier than two
        margin = 2 if simpler else 0.5 if len(other.more) <= len(self.more) else 0
        return elsewhere and other.rank <= self.rank + margin and not other.note == self.note != ""

    def overlaps(self, other: "Edit") -> bool:
        return self.function.file == other.function.file and bool(self.lines() & other.lines())

    def every_change(self) -> list[Change]:
        return [change for part in (self, *self.more) for change in part.changes]

    def lines(self) -> set[int]:
        return {self.line, *(change.old.lineno for change in self.every_change())}


@dataclass(eq=False)
class EditableFunction:
    file: str
    node: Definition
    unit: ast.Module  # the top-level statement that holds it, which is what gets compiled
    outer: "EditableFunction | None"
    recursive: bool = False

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "<lambda>")

    @property
    def parameters(self) -> list[str]:
        given = self.node.args.posonlyargs + self.node.args.args
        return [each.arg for each in given if each.arg not in ("self", "cls")]

    def arguments(self, call: ast.Call) -> dict[str, ast.expr]:
        """What a call of it gives to each parameter."""
        named = {each.arg or "": each.value for each in call.keywords}
        return dict(zip(self.parameters, call.args, strict=False)) | named

    def walk(self, top: ast.AST | None = None) -> Iterator[Any]:
        """Its nodes in the order of the source, without those of the functions defined in it."""
        for node in ast.iter_child_nodes(top or self.node):
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                yield node
                yield from self.walk(node)


def read_functions(keys: dict[Key, tuple[str, ...]]) -> Iterator[EditableFunction]:
    """The functions in `keys` whose source is at hand, and has not changed since it was run."""
    for file in dict.fromkeys(key[0] for key in keys):
        lines = {line for where, _, line in keys if where == file}
        with suppress(SyntaxError, ValueError, RecursionError):
            for top in statements_of("".join(linecache.getlines(file))):
                if any(first_line(top) <= line <= (top.end_lineno or 0) for line in lines):
                    unit = ast.Module([top], [])
                    codes = [c for c in _codes(_compile(unit, file)) if key_of(c) in keys]
                    if codes and all(code.co_names == keys[key_of(code)] for code in codes):
                        yield from functions_in(file, unit, {code.co_firstlineno for code in codes})


def functions_in(
    file: str,
    unit: ast.Module,
    lines: Container[int],
    top: ast.AST | None = None,
    outer: EditableFunction | None = None,
) -> Iterator[EditableFunction]:
    """Those that start on one of these lines, and those that are defined in them."""
    for node in ast.iter_child_nodes(top or unit):
        inner = outer
        if isinstance(node, Definition) and (
            hasattr(node, "name") if outer else first_line(node) in lines
        ):
            yield (inner := EditableFunction(file, node, unit, outer))
        yield from functions_in(file, unit, lines, node, inner)


class EditableCode:
    def __init__(self, functions: Iterable[EditableFunction]) -> None:
        self.functions = list(functions)
        calls = {each: self._named_in(each) for each in self.functions}
        for function in self.functions:
            reached = list(calls[function])
            for each in reached:
                reached += [other for other in calls[each] if other not in reached]
            function.recursive = function in reached
        self._ticks = [tick for function in self.functions for tick in self._ticks_in(function)]

    def tick(self, function: EditableFunction, node: ast.AST) -> str:
        """The line that meters a function or a loop, so that an edit cannot run away."""
        return f"{METER}.{'call' if node is function.node and function.recursive else 'turn'}()"

    def _ticks_in(self, function: EditableFunction) -> Iterator[tuple[ast.Module, Any, ast.stmt]]:
        for node in (function.node, *function.walk()):
            if isinstance(node, ast.FunctionDef | ast.For | ast.While):
                yield function.unit, node, parsed(self.tick(function, node), node)

    def _named_in(self, function: EditableFunction) -> list[EditableFunction]:
        names = {last_name(node) for node in function.walk()}
        classes = {each.name for each in ast.walk(function.unit) if isinstance(each, ast.ClassDef)}
        names |= {"__init__"} if names & classes else set()
        return [each for each in self.functions if each.name in names]

    @contextmanager
    def edited(self, edits: Iterable[Edit]) -> Iterator[None]:
        with ExitStack() as undo:
            for edit in edits:
                for change in edit.every_change():
                    undo.enter_context(_changed(change))
            yield

    def modules(
        self, functions: Iterable[EditableFunction] | None = None
    ) -> dict[ast.Module, CodeType]:
        """The top-level statements that hold these functions, as they now stand, and metered."""
        units = {each.unit: each.file for each in functions or self.functions}
        with ExitStack() as undo:
            for unit, node, tick in self._ticks:
                if unit in units:
                    undo.enter_context(setting(node, "body", [tick, *node.body]))
            return {unit: _compile(unit, file) for unit, file in units.items()}

    def codes(self, functions: Iterable[EditableFunction] | None = None) -> dict[Key, CodeType]:
        codes = [code for module in self.modules(functions).values() for code in _codes(module)]
        keys = [key_of(code) for code in codes]  # two lambdas on a line cannot be told apart
        return {key: code for key, code in zip(keys, codes, strict=True) if keys.count(key) == 1}

    def compiled(self, functions: Iterable[EditableFunction] | None = None) -> Swaps:
        return {key: marshal.dumps(code) for key, code in self.codes(functions).items()}

    def variant(self, edits: Sequence[Edit]) -> Swaps:
        with self.edited(edits):
            return self.compiled()

    @contextmanager
    def surveying(self) -> Iterator[None]:
        """Have each function report its variables as it ends."""
        with ExitStack() as undo:
            for number, function in enumerate(self.functions):
                node: Any = function.node
                report = f"{METER}.survey({number}, locals(), globals())"
                if isinstance(node, ast.Lambda):
                    either = parsed(f"{report} or 0", node.body)
                    either.values[1] = node.body
                    undo.enter_context(setting(node, "body", either))
                else:
                    attempt = parsed(f"try: pass\nfinally: {report}", node.body[0])
                    attempt.body = node.body
                    undo.enter_context(setting(node, "body", [attempt]))
            yield


def statements_of(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source).body


def _compile(unit: ast.Module, file: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(unit, file, "exec")


def parsed(text: str, like: Any) -> Any:
    """A statement or an expression, whichever `like` is, on the same line."""
    node = ast.parse(text).body[0] if isinstance(like, ast.stmt) else ast.parse(text, mode="eval")
    node = node.body if isinstance(node, ast.Expression) else node  # type: ignore[assignment]
    for each in ast.walk(node):
        vars(each).update(lineno=like.lineno, end_lineno=like.lineno, col_offset=0)
        vars(each).update(end_col_offset=0)
    if isinstance(getattr(like, "ctx", None), ast.Store):
        vars(node).update(ctx=ast.Store())
    return node


@contextmanager
def setting(node: Any, slot: str, value: Any) -> Iterator[None]:
    before = getattr(node, slot)
    setattr(node, slot, value)
    try:
        yield
    finally:
        setattr(node, slot, before)


def _changed(change: Change) -> Any:
    parent, slot, old, new = change
    new[:] = [parsed(part, old) if isinstance(part, str) else part for part in new]  # just once
    now = getattr(parent, slot)
    if not isinstance(now, list):
        return setting(parent, slot, new[0] if now is old else now)
    block = [part for each in now for part in (new if each is old else [each])]
    return setting(parent, slot, block or [parsed("pass", old)])


def _codes(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _codes(each)


def first_line(node: Any) -> int:
    return min(int(each.lineno) for each in [node, *getattr(node, "decorator_list", ())])


def last_name(node: Any) -> str:
    """`search` for both `search` and `self.search`, and "" for any other node."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
