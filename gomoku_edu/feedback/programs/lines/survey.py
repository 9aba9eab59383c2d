"""What a program's variables hold and which of its statements run, seen by running it."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from functools import cache
from math import inf
from numbers import Real
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.flow import follow_arguments
from gomoku_edu.feedback.diagnosis.lines.program import (
    EditableFunction,
    last_name,
    parsed,
    setting,
)
from gomoku_edu.feedback.diagnosis.lines.scope import Scope, is_store, names_in
from gomoku_edu.feedback.diagnosis.lines.trials import METER
from gomoku_edu.feedback.programs.lines.copies import EditableProgram
from gomoku_edu.feedback.programs.questions import Question
from gomoku_edu.tracing.watching.code.windows import alpha_and_beta

LOOKS = 25  # at each function's variables, for each question
_BLANKS = (None, "", " ", "-", "_", ".", 0)
_KINDS = {bool: "flag", Real: "number", dict: "table", list: "list", tuple: "tuple", set: "set"}


class Survey:
    """The lines that we add to a program call this."""

    def __init__(self, program: EditableProgram, marks: list[Any]) -> None:
        self._program = program
        self._names = [names_in(each.node) for each in program.functions]
        # For each function, each variable's plain values, and a 1-tuple for each other kind.
        self._held: dict[int, dict[str, set[Any]]] = defaultdict(lambda: defaultdict(set))
        self._cells: Counter[Any] = Counter()
        self._looks: Counter[int] = Counter()
        self._running: Counter[int] = Counter()
        self._recursive: set[int] = set()
        self._ran: set[int] = set()
        self.ran = self._ran.add
        self._report_of = cache(lambda node: parsed(f"{METER}.ran({id(node)})", node))
        # The empty cell first. An Enum's members are new in each copy that is loaded.
        self.marks = [] if any(isinstance(each, Enum) for each in marks) else marks

    def watch(self, questions: Iterable[tuple[Question, int]]) -> list[set[int]]:
        """As `statements_run`, and it looks at the variables too."""
        with self._program.surveying():
            found = self.statements_run(questions, self._program.functions)
        marks = [mark for mark, _ in self._cells.most_common(3)]
        self.marks = self.marks or sorted(marks, key=lambda m: (*_BLANKS, m).index(m))
        return found

    def statements_run(
        self, questions: Iterable[tuple[Question, int]], functions: list[EditableFunction]
    ) -> list[set[int]]:
        """Ask each with its fuel, and give the ids of these functions' statements that it ran."""
        program, found = self._program, []
        with self._reporting(functions), program.running(functions, self) as copy:
            for question, fuel in questions:
                for each in (self._ran, self._looks, self._running):
                    each.clear()
                program.ask(copy, question, fuel)
                found.append(set(self._ran))
        return found

    @contextmanager
    def _reporting(self, functions: list[EditableFunction]) -> Iterator[None]:
        """Have each statement say that it runs, and each function that it starts."""
        blocks = [
            (function, node, slot, block)
            for function in functions
            if function not in self._program.early
            for node in (function.node, *function.walk())
            for slot, block in ast.iter_fields(node)
            if isinstance(block, list) and block and isinstance(block[0], ast.stmt)
        ]
        with ExitStack() as undo:
            for function, node, slot, block in blocks:
                new = [part for each in block for part in (self._report_of(each), each)]
                if node is function.node:
                    number = self._program.functions.index(function)
                    new.insert(0, parsed(f"{METER}.enter({number})", node))
                undo.enter_context(setting(node, slot, new))
            yield

    def enter(self, number: int) -> None:
        if self._running[number]:
            self._recursive.add(number)
        self._running[number] += 1

    def survey(self, number: int, local: dict[str, Any], shared: dict[str, Any]) -> None:
        self._running[number] -= 1
        self._looks[number] += 1
        if self._looks[number] > (LOOKS if self._running[number] else 3 * LOOKS):
            return
        names, held = self._names[number], self._held[number]
        found = {name: shared[name] for name in names if name in shared} | local
        for owner, thing in list(found.items()):
            inside = {f"{owner}.{k}": v for k, v in getattr(thing, "__dict__", {}).items()}
            found |= {k: v for k, v in inside.items() if k in names or owner == "self"}
        for name, value in found.items():
            if cells := contents_of(value):
                self._cells.update(cells)
                held[name].add(("position",))
            elif _is_plain(value) and not isinstance(value, bool):
                held[name].add(value)
            elif not callable(value):
                kinds = (word for kind, word in _KINDS.items() if isinstance(value, kind))
                held[name].add((next(kinds, "other"),))

    def is_full(self, board: Any) -> bool:
        return self.marks[0] not in contents_of(board)

    def scopes(self) -> list[Scope]:
        """The functions that ran, and the tables that they read."""
        program, marks = self._program, [_source(mark) for mark in self.marks]
        scopes = []
        for number, function in enumerate(program.functions):
            if number in self._held:
                function.recursive &= number in self._recursive or not self._recursive
                outer = program.functions.index(function.outer) if function.outer else number
                held = self._held.get(outer, {}) | self._held[number]
                scopes.append(Scope(function, self._kinds(function, held), marks))
        scopes += [Scope(each, {}, marks) for each in self._also_needed(scopes)]
        for scope in scopes:
            shared = program.loaded.namespaces.get(scope.function.file, {})
            numbers = {k: v for k, v in shared.items() if type(v) in (int, float)}
            scope.others, scope.constants = scopes, {"inf": inf} | numbers
        windows = {
            (scope, name): bound
            for scope in scopes
            if (names_used := alpha_and_beta(scope.numbers, short=scope.function.recursive))
            for name, bound in zip(names_used, ("alpha", "beta"), strict=True)
        }
        follow_arguments(scopes, windows, has_depth=True)
        return scopes

    def _also_needed(self, scopes: list[Scope]) -> Iterator[EditableFunction]:
        """The tables that these read, what makes those, and any search that they never reach."""
        program, nodes = self._program, {node for scope in scopes for node in scope.nodes}
        read = {last_name(node) for node in nodes if not is_store(node)}
        idle = [each for n, each in enumerate(program.functions) if n not in self._held]
        for table in program.tables[::-1]:  # a table may be made from one above it
            stores = [node for node in table.walk() if is_store(node) and node not in nodes]
            if read.intersection(map(last_name, stores)):
                read |= (names := {last_name(node) for node in table.walk()})
                program.early |= {table, *(each for each in idle if each.name in names)}
        for each in (*program.tables, *idle):
            if each in program.early or (each.recursive and each.name in read):
                yield each

    def _kinds(self, function: EditableFunction, held: dict[str, set[Any]]) -> dict[str, set[str]]:
        """A number that picks a cell or counts a loop is an index. One may be a mark as well."""
        places = [n.slice for n in function.walk() if isinstance(n, ast.Subscript)]
        places += [n.target for n in function.walk() if isinstance(n, ast.For | ast.comprehension)]
        indices = {name for each in places for name in names_in(each)}
        found = {}
        for name, values in sorted(held.items()):
            kinds = {each[0] for each in values if isinstance(each, tuple)}
            plain = {each for each in values if not isinstance(each, tuple)} - {None}
            if any(isinstance(each, Real) for each in plain):
                kinds.add("index" if name in indices else "number")
            if plain and plain <= {*self.marks} and "index" not in kinds:
                kinds.add("mark")
            found[name] = kinds
        return found


def contents_of(value: Any, levels: int = 2) -> list[Any]:
    """What is in each cell, if this is a board or holds one.

    >>> contents_of(["X..", ".O.", "..."])[:5], contents_of([(0, 1)] * 9)
    (['X', '.', '.', '.', 'O'], [])
    """
    if type(value).__name__ == "ndarray":
        value = value.tolist()
    parts = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(parts, list | tuple | str):
        inside = getattr(value, "__dict__", {}) if levels and not callable(value) else {}
        is_module = "__name__" in inside
        found = (contents_of(each, levels - 1) for each in inside.values() if not is_module)
        return next(filter(None, found), [])
    if not 3 <= len(parts) <= 1000:
        return []
    if all(isinstance(row, list | tuple | str) and len(row) > 2 for row in parts):
        parts = [cell for row in parts for cell in row]
    if len(parts) < 9 or not all(map(_is_plain, parts)):
        return []
    numbered = not isinstance(value, str) and any(isinstance(each, str) for each in parts)
    return list(parts) if len(set(parts)) <= (12 if numbered else 4) else []


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | Real | Enum)


def _source(mark: Any) -> str:
    if isinstance(mark, Enum):
        return f"{type(mark).__name__}.{mark.name}"
    return repr(int(mark) if isinstance(mark, float) else mark)
