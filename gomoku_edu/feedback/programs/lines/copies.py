"""A whole program as code that can be edited, and the running of its edited copies."""

import ast
import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.program import (
    Edit,
    EditableCode,
    EditableFunction,
    functions_in,
    parsed,
    setting,
    statements_of,
)
from gomoku_edu.feedback.diagnosis.lines.trials import METER, Key, key_of
from gomoku_edu.feedback.programs.loading.fuel import TICK
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.questions import Question

TABLE = "<module>"  # the name that an assignment goes by
# In units of fuel, what each of these takes besides the fuel that it uses.
TO_COMPILE, TO_LOAD, TO_ASK = 1000, 20_000, 100


class EditableProgram(EditableCode):
    """An edited function is swapped into the loaded program. An edited table needs a new load."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded, self.work = loaded, 0
        self.tables: list[EditableFunction] = []  # assignments that run as the program loads
        self.early: set[EditableFunction] = set()  # those, and the functions that they call
        self._places: dict[ast.Module, tuple[str, int]] = {}
        functions: list[EditableFunction] = []
        for file, source in loaded.program.sources.items():
            for number, statement in enumerate(statements_of(source)):
                self._places[unit := ast.Module([statement], [])] = file, number
                functions += functions_in(file, unit, range(len(source)))
                self.tables += _tables_in(file, unit)
        super().__init__(functions)
        self._live: dict[Key, list[FunctionType]] = defaultdict(list)
        was_frozen = gc.get_freeze_count()
        gc.unfreeze()  # in a browser, what earlier answers made is frozen, and so not listed
        users = gc.get_referrers(loaded.modules.surroundings.builtins)
        if was_frozen:
            gc.freeze()
        for each in users:
            if isinstance(each, FunctionType):
                self._live[key_of(each.__code__)].append(each)

    def tick(self, function: EditableFunction, node: ast.AST) -> str:
        return f"{TICK}()"

    @contextmanager
    def running(self, changed: Iterable[EditableFunction], meter: Any) -> Iterator[Loaded]:
        """The program with these functions as they now stand. Lines that we add call `meter`."""
        changed = list(changed)
        copy, self.work = self.loaded, self.work + TO_COMPILE
        with ExitStack() as undo:
            if self.early.intersection(changed):
                codes = {self._places[unit]: code for unit, code in self.modules(changed).items()}
                copy = Loaded(copy.program, codes)
                self.work += TO_LOAD + copy.modules.cost
            elif changed:
                with _only(changed):
                    swaps = self.codes(changed)
                for key, code in swaps.items():
                    for function in self._live.get(key, ()):
                        undo.enter_context(setting(function, "__code__", code))
            copy.modules.surroundings.lent[METER] = meter
            yield copy

    def ask(self, copy: Loaded, question: Question, fuel: int) -> bool | None:
        """Does this copy answer rightly? None if it ran out of fuel."""
        run, costs = copy.run, [0]

        def counted(*arguments: Any, **named: Any) -> Answer:
            answer = run(*arguments, **named)
            costs.append(answer.cost)
            return answer

        with setting(copy, "run", counted):
            passes = question.passes(copy, fuel)
        self.work += sum(costs) + TO_ASK * len(costs)
        return None if not passes and max(costs) >= fuel else passes


def edited_functions(edits: Iterable[Edit]) -> list[EditableFunction]:
    return [part.function for edit in edits for part in (edit, *edit.more)]


def _tables_in(file: str, unit: ast.Module) -> Iterator[EditableFunction]:
    """Each assignment of a module, a class or its `__init__`, dressed as a function."""
    found: list[Any] = list(unit.body)
    for node in found:
        if isinstance(node, ast.ClassDef) or getattr(node, "name", "") == "__init__":
            found += node.body
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            dress = parsed("def table(): pass", node)
            dress.name, dress.body = TABLE, [node]
            yield EditableFunction(file, dress, unit, None)


@contextmanager
def _only(functions: list[EditableFunction]) -> Iterator[None]:
    """Leave out of their classes the other methods, which would take most of the compiling."""
    with ExitStack() as undo:
        for top in {each.unit.body[0] for each in functions}:
            if isinstance(top, ast.ClassDef):
                lines = [each.node.lineno for each in functions]
                ends = {each: range(each.lineno, (each.end_lineno or 0) + 1) for each in top.body}
                body = [each for each in top.body if any(line in ends[each] for line in lines)]
                undo.enter_context(setting(top, "body", body))
        yield
