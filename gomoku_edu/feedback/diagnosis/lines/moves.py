"""Edits for a board that changes: how a move is made, undone and kept, and how a game ends."""

import ast
import copy
from collections.abc import Callable
from functools import partial
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.cells import is_mark, other_mark
from gomoku_edu.feedback.diagnosis.lines.expressions import (
    INF,
    Edits,
    exchanged,
    is_printed,
    is_test,
)
from gomoku_edu.feedback.diagnosis.lines.program import last_name
from gomoku_edu.feedback.diagnosis.lines.scope import JUMPS, Scope, is_store, names_in, text
from gomoku_edu.feedback.diagnosis.lines.trials import METER

_COPY = "__import__('copy').deepcopy"


def move_edits(scope: Scope) -> Edits:
    for node in scope.nodes:
        if isinstance(node, ast.expr) and not is_printed(scope, node):
            for edits in (_copies, _other_board, _kept_moves, _slips):
                yield from edits(scope, node)
        elif isinstance(node, ast.stmt):
            for edits in (_undoing, _shared_moves, _best_so_far, _late_tests, _missing_endings):
                yield from edits(scope, node)


def _copies(scope: Scope, node: Any) -> Edits:
    """A board under a second name, or a copy that shares its rows."""
    parent = scope.parent(node)
    if not isinstance(parent, ast.Assign) or node is not parent.value:
        return
    boards = [text(each) for each in ast.walk(node) if "position" in scope.kind(each)]
    if not boards or not any("position" in scope.kind(each) for each in parent.targets):
        return
    if text(node) == boards[0]:
        note = f"This line makes no copy: it gives `{boards[0]}` a second name."
        yield scope.edit(node, f"{_COPY}({text(node)})", 0.8, note=note)
    elif not scope.callee(node):
        note = f"What this line makes still shares its parts with `{boards[0]}`."
        yield scope.edit(node, f"{_COPY}({text(node)})", 0.8, note=note)


def _other_board(scope: Scope, node: Any) -> Edits:
    """The search works on a copy, and a helper looks at the real board."""
    helper = scope.callee(node)
    own = next((name for name in scope.positions if scope.owner(name) and name != "self"), "")
    if not (helper and own) or helper.function.recursive:
        return
    for shared in (name for name in helper.positions if not helper.owner(name)):
        home, _, name = shared.rpartition(".")
        if home in ("", "self") and helper.uses(name):
            names = "vars(self)" if home else "globals()"
            lend = f"_real := {names}['{name}'], {names}.update({name}={own})"
            new = f"({lend}, {text(node)}, {names}.update({name}=_real))[2]"
            note = f"This line calls a function that looks at `{shared}`, and not at `{own}`."
            yield scope.edit(node, new, 1.5, note=note)


def _shared_moves(scope: Scope, node: Any) -> Edits:
    """The best move is kept where deeper calls overwrite it."""
    if not (isinstance(node, ast.For) and scope.function.recursive and scope.holds_search(node)):
        return
    stores = [each for each in ast.walk(node) if is_store(each) and not scope.owner(text(each))]
    stores = [each for each in stores if isinstance(scope.parent(each), ast.Assign | ast.Tuple)]
    searches = {scope.statement(each) for each in ast.walk(node) if scope.searches(each)}
    if names := ", ".join(sorted({*map(text, stores)} - {*scope.positions})):
        keep = f"try: _before = {names}\nexcept Exception: pass"
        restore = f"if '_before' in locals(): {names} = _before"
        note = f"This line changes `{text(stores[0])}`, which every call of the search shares."
        changes: list[Any] = [(each, [keep, each, restore]) for each in searches]
        yield scope.edits(changes, 1.5, at=stores[0], note=note)


def _undoing(scope: Scope, node: Any) -> Edits:
    """A move that stays on the board."""
    block, loops = scope.block(node), scope.loops(node)
    later = block[block.index(node) + 1 :]
    searches = [each for each in later if scope.holds_search(each)]
    target = node.targets[0] if isinstance(node, ast.Assign) else None
    writes = isinstance(target, ast.Subscript)
    if writes and not loops and not scope.holds_search(scope.function.node):
        given = [name for name in scope.positions if name in scope.function.parameters]
        for board in (name for name in given if name in names_in(node.targets[0])):
            note = f"This line changes `{board}` itself, which the caller goes on using."
            yield scope.edit(node, [f"{board} = {_COPY}({board})", node], 1.5, note=note)
    if not (loops and searches):
        return
    note = "The move that this line makes is still on the board when the next one is tried."
    after = later[later.index(searches[-1]) + 1 :]
    if target and writes:
        undos = [n for each in after for n in ast.walk(each) if isinstance(n, ast.Assign)]
        if not any(text(each.targets[0]) == text(target) for each in undos):
            changes: list[Any] = [(node, [f"_was = {text(target)}", node])]
            changes.append((searches[-1], [searches[-1], f"{text(target)} = _was"]))
            yield scope.edits(changes, 2.5, note=note)
    elif isinstance(node, ast.Expr) and scope.callee(node.value):
        for board in sorted(names_in(node) & {*scope.positions})[:1]:
            note = f"This line changes `{board}` itself, which affects the moves tried after it."
            changes = [(node, [f"{board} = {_COPY}(_was)", node])]
            yield scope.edits([*changes, (loops[-1], [f"_was = {board}", loops[-1]])], 3, note=note)
    for undo in (each for each in after if isinstance(each, ast.Assign | ast.Expr)):
        before = later[: later.index(undo)]
        jumps = [n for each in before for n in ast.walk(each) if isinstance(n, JUMPS)]
        if jumps and names_in(undo) & names_in(node) & {*scope.positions}:
            note = f"When this line leaves the loop, line {undo.lineno} has not yet run."
            changes = [(jump, [undo, jump]) for jump in jumps]
            yield scope.edits(changes, 0.8, "misplaced-line", note=note)


def _kept_moves(scope: Scope, node: Any) -> Edits:
    """The child's move where the loop's own belongs."""
    loops = [each for each in scope.loops(node) if isinstance(each, ast.For)]
    if not loops or not scope.holds_search(loops[0]):
        return
    statement, parent = scope.statement(node), scope.parent(node)
    moves = [text(each.target) for each in loops[::-1]]
    if isinstance(getattr(node, "ctx", None), ast.Store):
        if isinstance(parent, ast.Tuple) and last_name(node) and scope.holds_search(statement):
            note = f"This line overwrites `{text(node)}` with what the deeper call gave back."
            yield scope.edit(node, "_unused", 1.5, note=note)
    elif isinstance(statement, ast.Assign | ast.Return) and statement.value in (node, parent):
        is_kept = isinstance(node, ast.Name | ast.Subscript) and not scope.holds_search(statement)
        for move in sorted({*moves, ", ".join(moves)} - {text(node)}) if is_kept else ():
            yield scope.edit(node, move, 2.2)
            if parent is statement and scope.kind(node) & {"list", "tuple"}:
                note = f"This line keeps all of `{text(node)}`, with the deeper call's move in it."
                for pair in (f"{text(node)}[0], ({move})", f"({move}), {text(node)}[-1]"):
                    yield scope.edit(node, pair, 2, note=note)


def _slips(scope: Scope, node: Any) -> Edits:
    parent = scope.parent(node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield scope.edits(exchanged(node.left, node.right), 1.8)
    if scope.board or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    own = {each.function.name: each.function for each in scope.others}
    if (function := own.get(last_name(node))) and not scope.owner(text(node)):
        if vars(parent).get("func", parent) != node:
            note = f"This line names `{function.name}`, but does not call it."
            given = ", ".join(scope.positions[: len(function.parameters)])
            yield scope.edit(node, f"{text(node)}({given})", 0.5, note=note)
        elif not function.recursive:
            for name, each in own.items():
                if each is not function and len(each.parameters) == len(function.parameters):
                    yield scope.edit(node, text(node).removesuffix(function.name) + name, 3)
    is_truth = is_test(scope, node) or isinstance(parent, ast.BoolOp)
    if is_truth and scope.callee(node) and scope.marks:
        yield scope.edit(node, f"{text(node)} in ({', '.join(scope.marks[1:])},)", 2.5)
    match node:  # `a == "X" or "O"`, and `a and b == "X"`
        case ast.BoolOp(values=[ast.Compare(left, [ast.Eq()]), other]) if not scope.callee(other):
            yield scope.edit(other, f"{text(left)} == ({text(other)})", 1.5)
        case ast.BoolOp(values=[*bare, ast.Compare(_, [ast.Eq()], [mark])]):
            if cells := [each for each in bare if isinstance(each, ast.Subscript)]:
                yield scope.edits([(n, f"{text(n)} == {text(mark)}") for n in cells], 1.5)


def _best_so_far(scope: Scope, node: Any) -> Edits:
    """A value is compared with the best so far, which then stays as it was."""
    match node, scope.loops(node):
        case ast.If(ast.Compare(left, [sign], [right])), [*_, loop]:
            is_greater = isinstance(sign, ast.Gt | ast.GtE)
            if not is_greater and not isinstance(sign, ast.Lt | ast.LtE):
                return
            for best, value, side in ((right, left, is_greater), (left, right, not is_greater)):
                if last_name(best) and text(best) not in scope.assigned(loop):
                    yield from _keeping(scope, node, text(best), text(value), side)


def _keeping(scope: Scope, node: ast.If, best: str, value: str, is_max: bool) -> Edits:
    first, loop, keep = node.body[0], scope.loops(node)[-1], f"{best} = {value}"
    changes: list[Any] = [(first, [keep, first])]
    note = f"`{best}` stays as it was when this line finds a better value."
    if isinstance(first, ast.Return) and first.value and scope.holds_search(loop):
        around = [f"{best} = {'-' * is_max}{INF}", loop, "return _chosen"]
        changes = [(first, [keep, f"_chosen = {text(first.value)}"]), (loop, around)]
        note = f"This line returns the first move that beats `{best}`. No other is ever kept."
        yield scope.edits(changes, 1.5, note=note)
    else:
        yield scope.edits(changes, 1.5, "best-never-updated", at=node, note=note)


def _is_an_ending(node: Any) -> bool:
    """Is it an `if` that returns at once?"""
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return)


def _late_tests(scope: Scope, node: Any) -> Edits:
    """A full board, or the depth, is tested before the winner is."""
    if not _is_an_ending(node):
        return
    block, branch, tests = scope.block(node), node, []
    while len(branch.orelse) == 1 and isinstance(branch := branch.orelse[0], ast.If):
        tests.append(f"not ({text(branch.test)})")
        note = f"This test comes before the one on line {branch.lineno}, and the order matters."
        new = " and ".join([f"({text(node.test)})", *tests])
        yield scope.edit(node.test, new, 1.9, "misplaced-line", note=note)
    for last in block[block.index(node) + 2 :] if not node.orelse else ():
        if isinstance(last, JUMPS) or scope.holds_search(last):
            break
        note = f"This test comes before line {last.lineno}, and the order matters."
        yield scope.edits([(node, []), (last, [last, node])], 1.9, "misplaced-line", note=note)


def scores_a_draw(scope: Scope) -> bool:
    returned = (n for each in scope.nodes if isinstance(each, ast.Return) for n in ast.walk(each))
    return any(scope.number(node) == 0 and not scope.loops(node) for node in returned)


def _missing_endings(scope: Scope, node: Any) -> Edits:
    """There is no test for a draw, or none for the other player's win."""
    if not (_is_an_ending(node) and scope.marks) or scope.loops(node) or scope.board:
        return
    if scope.holds_search(node.test) or any(map(scope.holds_search, node.body)):
        return
    for board in () if scores_a_draw(scope) else scope.positions[:1]:
        full = f"{METER}.is_full({board})"
        note = "The tests for the end of the game, here, miss a full board with no winner."
        draw = _rewritten(node.body[-1], lambda n: "0" if scope.number(n) else None)
        for new in (f"if {full}: {draw}", f"if {full}: return True"):
            last = _last_branch(scope, node)
            yield scope.edits([(last, [last, new])], 2.6, "game-over-missed", at=node, note=note)
        yield scope.edit(node.test, f"({text(node.test)}) or {full}", 2.4, "game-over-missed", note)
    marks = [each for each in ast.walk(node.test) if is_mark(scope, each)]
    others = [*scope.marks[1:], *(other_mark(scope, each) for each in marks)]
    tests = {text(each.test): each.test for each in scope.nodes if _is_an_ending(each)}
    shapes = [_rewritten(each, partial(is_mark, scope)) for each in tests.values()]
    is_alone = shapes.count(_rewritten(node.test, partial(is_mark, scope))) == 1
    for other in filter(None, others) if len(marks) == 1 and is_alone else ():
        test = _rewritten(node.test, {marks[0]: other}.get)
        loss = _rewritten(node.body[-1], lambda n: scope.number(n) and f"-({text(n)})")
        note = "The tests for the end of the game, here, miss one player's win."
        yield scope.edit(node, [f"if {test}: {loss}", node], 1.9, note=note)


def _last_branch(scope: Scope, node: Any) -> Any:
    """The `if` that an `elif` belongs to."""
    while isinstance(parent := scope.parent(node), ast.If) and parent.orelse == [node]:
        node = parent
    return node


def _rewritten(node: Any, new_text: Callable[[Any], Any]) -> str:
    """Its source, with other text for the outermost parts that are given some."""

    def rebuilt(part: Any) -> Any:
        if isinstance(part, list):
            return [rebuilt(each) for each in part]
        if not isinstance(part, ast.expr | ast.stmt):
            return part
        if new := new_text(part):
            return ast.Name(f"({new})")
        twin = copy.copy(part)
        vars(twin).update({slot: rebuilt(value) for slot, value in ast.iter_fields(part)})
        return twin

    return text(rebuilt(node))
