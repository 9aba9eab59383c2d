"""What the wrong line of a whole program did, in its own names and marks."""

import ast
from contextlib import suppress
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.program import Edit
from gomoku_edu.feedback.diagnosis.lines.scope import names_in, text
from gomoku_edu.feedback.diagnosis.lines.trials import SeenValue, ValueWatcher
from gomoku_edu.feedback.diagnosis.lines.what_it_did import first_difference
from gomoku_edu.feedback.programs.lines.copies import edited_functions
from gomoku_edu.feedback.programs.lines.mending import Mending
from gomoku_edu.tracing.findings.sentences import few


class _CellWatcher(ValueWatcher):
    """It reads marks, moves and small boards too, and the cells that the line names."""

    def __init__(self, cells: list[str], shared: dict[str, Any]) -> None:
        super().__init__()
        self._cells, self._shared = {each: compile(each, "", "eval") for each in cells}, shared

    def saw(self, value: Any, local: dict[str, Any]) -> Any:
        found = dict(local)
        for cell, code in self._cells.items():
            with suppress(Exception):
                found[cell] = eval(code, self._shared, local)
        return super().saw(value, found)

    def plain(self, value: Any) -> str:
        value = value.tolist() if type(value).__module__ == "numpy" else value
        if isinstance(value, str | tuple | list | range):
            return shown if len(shown := repr(value)) <= 60 and "<" not in shown else ""
        return super().plain(value)


def what_it_did(search: Mending, edit: Edit, call: str, fuel: int) -> str:
    program, scope = search.program, search.scopes[edit.function]
    if edit.function in program.early:
        return edit.note
    on_the_line = [node for node in scope.nodes if getattr(node, "lineno", 0) == edit.line]
    reads = [node for node in on_the_line if isinstance(node, ast.Subscript | ast.Name)]
    cells = [text(n) for n in reads if not any(isinstance(each, ast.Call) for each in ast.walk(n))]
    cells = [each for each in cells if "[" in each and each.partition("[")[0] not in scope.caches()]
    statement = scope.statement(edit.changes[0].old)
    tests = [
        n.test for n in scope.around(statement) if isinstance(n, ast.If) and n is not statement
    ]
    reasons = {name for test in tests for name in names_in(test)} - set(map(text, reads))

    def run() -> list[SeenValue]:
        watcher = _CellWatcher(cells, program.loaded.namespaces[edit.function.file])
        with program.running(edited_functions([edit]), watcher) as copy:
            copy.run(call, fuel)
        return watcher.seen_values

    def where(seen: SeenValue) -> str:
        known = [f"{n} = {v}" for n, v in seen.variables.items() if n in reasons and len(v) < 12]
        return f"During the call above{f', with {few(known[:3])}' * bool(known)}"

    return first_difference(program, edit, run, where)
