"""The shape of a function's code: its loops, the ways out of them, and what each line stores."""

import ast
import dis
import re
from dataclasses import dataclass
from types import CodeType
from typing import NamedTuple

from gomoku_edu.tracing.source import nested_code
from gomoku_edu.tracing.watching.code.comprehensions import without_comprehensions
from gomoku_edu.tracing.watching.code.syntax import line_of, names_in, span

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOVES = "move|action|child|option|legal|valid|avail|possible|empty|succ|kids|cand|\\bmv?s\\b"
_BY_INDEX = re.compile(rf"range\((?:0, )?len\((\w*(?:{_MOVES})\w*)\)\)", re.IGNORECASE)


@dataclass(eq=False)
class Loop:
    """A `for` or `while` statement; or, if `inline`, a comprehension or a call with a `key`."""

    header: range
    lines: range
    targets: tuple[str, ...] = ()
    iterable: ast.expr | None = None
    inline: bool = False
    indexed: str = ""  # the list, in `for i in range(len(moves))`
    counted: bool = False  # is it `for i, x in enumerate(...)`,
    of_moves: bool = False  # and does its code say that the items are moves?

    def __post_init__(self) -> None:
        text = ast.unparse(self.iterable) if self.iterable else ""
        self.counted = text.startswith("enumerate(") and len(self.targets) > 1
        self.of_moves = bool(re.search(_MOVES, f"{text} {self.targets[1:]}", re.IGNORECASE))


class Exit(NamedTuple):
    """A `break` or a `return` in a loop, with the line and the names of the test that guards it."""

    loop: Loop
    line: int
    names: frozenset[str]


class Outline:
    """Read from the source. If Python no longer has that, less is read from the compiled code."""

    def __init__(self, code: CodeType, tree: ast.FunctionDef | ast.Lambda | None) -> None:
        self.loops: list[Loop] = []  # an outer loop comes before those inside it
        self.exits: dict[int, Exit] = {}
        self.conditions: set[str] = set()  # the names in the tests that loops make
        self.guards: dict[int, set[str]] = {}  # the names in the tests above each `return`
        self.names = {name for each in nested_code(code) for name in each.co_names}
        steps, self.inlined = without_comprehensions(list(dis.get_instructions(code)))
        self.inlined_variables = {name for each in self.inlined.values() for name in each.variables}
        self.stores = _stores(steps)
        if tree:
            for statement in tree.body if isinstance(tree.body, list) else [tree.body]:
                self._read(statement, (), ())
        else:
            self._read_compiled(steps)
        compares = (
            s
            for s in steps
            if s.opname == "COMPARE_OP" and "=" not in s.argval[0] and s.argval != "!="
        )
        self.orders = (
            bool(self.names & {"max", "min"})
            or any(  # does it choose by size?
                line_of(step) in loop.lines[1:] for step in compares for loop in self.loops
            )
        )
        self.headers = {loop.header[0] for loop in self.loops if not loop.inline}
        self.looping = {line for loop in self.loops for line in loop.lines}
        self.first_store = min(self.stores, default=code.co_firstlineno + 10**6)
        self._around: dict[int, tuple[Loop, ...]] = {}

    def around(self, line: int) -> tuple[Loop, ...]:
        """The loops that this line is in, the outermost first."""
        if line not in self._around:
            found = [loop for loop in self.loops if line in loop.lines]
            # Of two comprehensions on one line, as in `max(...) if ... else min(...)`, one serves.
            alike = {loop.targets if loop.inline else id(loop): loop for loop in found}
            self._around[line] = tuple(alike.values())
        return self._around[line]

    def _read(self, node: ast.AST, loops: tuple[Loop, ...], tests: tuple[ast.expr, ...]) -> None:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            return
        self.loops += _inline_loops(node)
        if isinstance(node, ast.For | ast.While):
            self.loops.append(loop := _statement_loop(node))
            if isinstance(node, ast.While):
                self.conditions |= set(names_in(node.test))
            for part in ast.iter_child_nodes(node):
                self._read(part, (*loops, loop) if part in node.body else loops, tests)
            return
        if isinstance(node, ast.Break | ast.Return) and loops:
            loop = loops[-1 if isinstance(node, ast.Break) else 0]
            guards = [test for test in tests if test.lineno in loop.lines]
            way_out = Exit(
                loop,
                guards[-1].lineno if guards else node.lineno,
                frozenset(names_in(*guards[-1:])),
            )
            self.exits |= dict.fromkeys(span(node, node), way_out)
        if isinstance(node, ast.Return):
            self.guards |= dict.fromkeys(span(node, node), set(names_in(*tests)))
        if isinstance(node, ast.If):
            tests = (*tests, node.test)
            self.conditions |= set(names_in(node.test) if loops else ())
        elif isinstance(node, ast.ExceptHandler):
            tests = (*tests, ast.copy_location(ast.Name("an exception"), node))
        for part in ast.iter_child_nodes(node):
            self._read(part, loops, tests)

    def _read_compiled(self, steps: list[dis.Instruction]) -> None:
        tests = {line_of(step) for step in steps if "JUMP" in step.opname and "_IF_" in step.opname}
        for number, step in enumerate(steps):
            if step.opname != "FOR_ITER":
                continue
            loop = _compiled_loop(steps, number)
            self.loops.append(loop)
            for line in loop.lines[1:]:
                test = max((each for each in tests if loop.lines[0] < each <= line), default=0)
                used = (name for each in steps if line_of(each) == test for name in _used(each))
                self.exits[line] = Exit(loop, test or line, frozenset(used if test else ()))


def _statement_loop(node: ast.For | ast.While) -> Loop:
    if isinstance(node, ast.While):
        to_do = node.test if isinstance(node.test, ast.Name) else None  # `while moves: moves.pop()`
        return Loop(span(node, node.test), span(node, node.body[-1]), (), to_do)
    spans, targets = (
        (span(node, node.iter), span(node, node.body[-1])),
        tuple(names_in(node.target)),
    )
    if by_index := _BY_INDEX.fullmatch(ast.unparse(node.iter)):
        return Loop(*spans, targets, ast.Name(by_index[1]), indexed=by_index[1])
    return Loop(*spans, targets, node.iter)


def _inline_loops(node: ast.AST) -> list[Loop]:
    if isinstance(node, _COMPREHENSIONS):
        parts = [(tuple(names_in(each.target)), each.iter) for each in node.generators]
        if _calls_something(node):
            return [Loop(span(node, node), span(node, node), *part, True) for part in parts]
    match node:
        case ast.Call(_, [items, *_], named) if any(each.arg == "key" for each in named):
            if not isinstance(items, _COMPREHENSIONS) or not _calls_something(items):
                return [Loop(span(node, node), span(node, node), (), items, True)]
    return []


def _calls_something(node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> bool:
    made = node.value if isinstance(node, ast.DictComp) else node.elt
    parts = [made, *(test for each in node.generators for test in each.ifs)]
    return any(isinstance(each, ast.Call) for part in parts for each in ast.walk(part))


def _compiled_loop(steps: list[dis.Instruction], start: int) -> Loop:
    head, targets = steps[start], list[str]()
    for step in steps[start + 1 :]:
        if step.opname.startswith("STORE"):
            targets += _used(step)[: 1 if "LOAD" in step.opname else 2]
        elif step.opname not in ("UNPACK_SEQUENCE", "EXTENDED_ARG"):
            break
    first = line_of(head)
    # The compiler may copy a line that follows the loop to where a `break` is.
    after = min(
        (line_of(s) for s in steps if s.offset >= head.argval and line_of(s) > first), default=0
    )
    inside = [line_of(s) for s in steps[start:] if s.offset < head.argval]
    last = max(line for line in inside if not 0 < after <= line)
    source = next(s for s in steps[start::-1] if s.opname not in _BEFORE_A_LOOP)
    iterable: ast.expr | None = None
    if source.opname.startswith(("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF")):
        iterable = ast.Name(_used(source)[-1])
    elif source.opname == "CALL":
        iterable = ast.Call(ast.Name(""), [], [])
    return Loop(
        range(first, first + 1), range(first, last + 1), tuple(targets), iterable, last == first
    )


_BEFORE_A_LOOP = ("FOR_ITER", "GET_ITER", "EXTENDED_ARG")


def _stores(steps: list[dis.Instruction]) -> dict[int, tuple[str, ...]]:
    """The variables that each line may change."""
    by_index = {line_of(step) for step in steps if step.opname == "STORE_SUBSCR"}
    found: dict[int, tuple[str, ...]] = {}
    for step in steps:
        is_local = "_FAST" in step.opname or "_DEREF" in step.opname
        if is_local and (step.opname.startswith("STORE") or line_of(step) in by_index):
            found[line_of(step)] = (*found.get(line_of(step), ()), *_used(step))
    return found


def _used(step: dis.Instruction) -> list[str]:
    if not step.opname.startswith(("LOAD", "STORE")) or "CONST" in step.opname:
        return []
    names = step.argval if isinstance(step.argval, tuple) else [step.argval]
    return [name for name in names if isinstance(name, str)]
