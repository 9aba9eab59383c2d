"""What the wrong line did, in the case that the report shows."""

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import zip_longest
from typing import Any

from gomoku_edu.feedback.checks.cases import Case
from gomoku_edu.feedback.checks.tasks.task import move_of, name_step
from gomoku_edu.feedback.diagnosis.lines.edit_runner import EditRunner
from gomoku_edu.feedback.diagnosis.lines.program import (
    Edit,
    EditableCode,
    last_name,
    parsed,
    setting,
)
from gomoku_edu.feedback.diagnosis.lines.trials import METER, SeenValue
from gomoku_edu.tracing.findings.sentences import few


def what_it_did(editor: EditRunner, edit: Edit, case: Case) -> str:
    def run() -> list[SeenValue]:
        return editor.ask("seen_values", editor.program.compiled(), [case])  # type: ignore[no-any-return]

    return first_difference(editor.program, edit, run, partial(_where, case))


def first_difference(
    program: EditableCode,
    edit: Edit,
    run: Callable[[], list[SeenValue]],
    where: Callable[[SeenValue], str],
) -> str:
    """The first time that the line does something else than it would if it were mended.

    `run` asks the failing question of the program as it stands.
    """
    if edit.note or not (spot := _spot(program, edit)):
        return edit.note
    with _watching(*spot):
        wrong = run()
    with program.edited([edit]), _watching(*spot):
        right = run()
    differing = (a for a, b in zip_longest(wrong, right) if a and (not b or a[:2] != b[:2]))
    seen = next(differing, wrong[0] if wrong else None)
    return f"{where(seen)}, {_sentence(seen, *spot)}" if seen and seen.result else ""


def _spot(program: EditableCode, edit: Edit) -> tuple[Any, str] | None:
    """The call, test or value that holds the edit, as a node and the name of one of its fields."""
    parents = {c: node for node in ast.walk(edit.function.node) for c in ast.iter_child_nodes(node)}
    own = {each.name for each in program.functions}
    node = edit.changes[0].old
    if isinstance(node, ast.Call) and last_name(node.func) in own:
        node = parents.get(node)  # it is what the call gives that is used wrongly
    while node is not None:
        if isinstance(node, ast.Call) and last_name(node.func) in own:
            return node, "func"
        if isinstance(node, ast.If | ast.While):
            return node, "test"
        if isinstance(node, ast.For):
            return node, "iter"
        if isinstance(node, ast.stmt):
            kinds = ast.Return | ast.Assign | ast.AugAssign
            return (node, "value") if isinstance(node, kinds) and node.value else None
        node = parents.get(node)
    return None


def _watching(node: Any, slot: str) -> AbstractContextManager[None]:
    watched = getattr(node, slot)
    noting = parsed(f"{METER}.{'saw_call' if slot == 'func' else 'saw'}(0, locals())", watched)
    noting.args[0] = watched
    return setting(node, slot, noting)


def _sentence(seen: SeenValue, node: Any, slot: str) -> str:
    watched = getattr(node, slot)
    if slot == "func":
        return f"this line called `{last_name(watched)}` with {seen.result}."
    if slot == "test":
        did = f"the test on this line was {'false' if seen.result in _FALSE else 'true'}"
    elif slot == "iter":
        did = f"this loop was given {seen.result}"
    elif isinstance(node, ast.Return):
        did = f"this line returned {seen.result}"
    elif isinstance(node, ast.Assign):
        name = ast.unparse(node.targets[0])
        same = seen.variables.get(name) == seen.result
        did = f"this line {f'left `{name}` at' if same else f'set `{name}` to'} {seen.result}"
    else:
        did = f"the right-hand side was {seen.result}"
    searches = [n for n in ast.walk(watched) if isinstance(n, ast.Call) and len(n.args) > 2]
    passed = {each for call in searches for each in ast.walk(call)}  # only handed on
    reads = (n for n in ast.walk(watched) if isinstance(n, ast.Name | ast.Subscript))
    names = dict.fromkeys(ast.unparse(each) for each in reads if each not in passed)
    shown = [name for name in names if name in seen.variables]
    shown = [name for name in shown if not any(each.startswith(f"{name}[") for each in shown)]
    known = [f"{name} = {seen.variables[name]}" for name in shown]
    had = f" It had {few(known, 5)}." if known and not isinstance(watched, ast.Name) else ""
    return f"{did}.{had}"


_FALSE = ("False", "None", "0")


def _where(case: Case, seen: SeenValue) -> str:
    position, names = case.position, []
    with suppress(TypeError):  # a step is None where the search left the game's own moves
        for step in seen.steps:
            names.append(name_step(position, step))
            position = position.play(move_of(position, step))
    where = f"After {', '.join(names)}" if names else "At the root"
    return where if position.is_over else f"{where}, with {position.to_move} to move"
