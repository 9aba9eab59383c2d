"""Edits that must be made in several places at once, as one mistake is spread over them."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations
from math import isfinite
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.expressions import INF, LIBRARY, Edits
from gomoku_edu.feedback.diagnosis.lines.program import PLAIN, Edit, last_name, parsed
from gomoku_edu.feedback.diagnosis.lines.scope import Scope, is_store, names_in, text
from gomoku_edu.feedback.diagnosis.lines.statements import opposite_of

Grouped = Iterator[tuple[object, Edit]]  # edits with the same key are made together


def whole_edits(scopes: list[Scope], entry: Scope | None) -> Edits:
    for kind in _KINDS_OF_GROUP:
        groups: dict[object, list[Edit]] = defaultdict(list)
        for scope in scopes:
            for key, edit in kind(scope):
                groups[key].append(edit)
        for first, *more in groups.values():
            first.more = more
            yield first
    if entry:
        yield from _old_function(entry)


def in_both_branches(edits: list[Edit]) -> Edits:
    """A slip in MAX's lines is often copied into MIN's, and to mend one of them gains little.

    Not a wrong turn: two of those would only make up for one wrong test of whose turn it is.
    """
    alike = defaultdict(list)
    for edit in edits:
        alike[edit.mistake, edit.rank].append(edit)
    for few in (each for each in alike.values() if len(each) <= 4):
        for one, other in combinations(few, 2):
            if one.mistake not in (None, "wrong-turn") and one.rank < 2 and one.line != other.line:
                yield replace(one, rank=one.rank + 0.1, more=[other])


def _outside_positions(scope: Scope) -> Grouped:
    """`board` is typed for the parameter `position`, and there is a `board` further out."""
    if (board := next(iter(scope.positions), "")) not in scope.function.parameters:
        return
    for node in (each for each in scope.nodes if isinstance(each, ast.Name)):
        if node.id in scope.positions and (owner := scope.owner(node.id)) is not scope:
            note = (
                f"This line uses `{node.id}`, which comes from outside `{scope.function.name}`. "
                f"The parameter that holds this call's position is `{board}`."
            )
            rank, mistake = (0.5, "") if owner else (PLAIN, "global-position")
            yield node.id, scope.edit(node, board, rank, mistake, note=note)


def _finite_numbers(scope: Scope) -> Grouped:
    """±10 for a win and a loss, or ±1000 to start from, become ±∞ together."""
    for node in scope.nodes:
        number, statement, parent = scope.number(node), scope.statement(node), scope.parent(node)
        if not (number and isfinite(number)) or scope.number(parent) is not None:
            continue
        if isinstance(parent, ast.Compare | ast.Subscript):
            continue
        size, new = abs(number), f"({text(node)}) * {INF}"
        tests = [each.test for each in scope.around(node) if isinstance(each, ast.If | ast.IfExp)]
        words = {last_name(each) for test in tests for each in ast.walk(test)}
        returned = isinstance(statement, ast.Return) and not scope.holds_search(statement)
        if returned or words & {"winner", "is_over", "utility"}:
            yield ("win", size), scope.edit(node, new, 0.4, "win-not-infinite")
            yield "every win", scope.edit(node, new, 0.5, "win-not-infinite")
            if scope.marks:  # its search may start from infinities that no win must equal
                yield ("great win", size), scope.edit(node, f"({text(node)}) * 10**6", 1.5)
        elif scope.role(node) == "wrong-window-passed":
            yield ("window", size), scope.edit(node, new, 0.5, "window-starts-finite")
        elif not names_in(statement) & set(scope.depths):
            yield ("start", size), scope.edit(node, new, 0.5, "best-starts-finite")


def _letters(scope: Scope) -> Grouped:
    for node in () if scope.marks else scope.nodes:
        if isinstance(node, ast.Constant) and node.value in ("X", "O"):
            note = f'This line uses the text "{node.value}", which equals no Player.'
            player = f"{LIBRARY}.Player({text(node)})"
            yield "all", scope.edit(node, player, 0.3, "player-as-text", note=note)


def _turned_round(scope: Scope) -> Grouped:
    """Each player takes the other's choice, from the other's starting value."""
    for node in scope.nodes:
        compares = isinstance(node, ast.Compare) and len(names_in(node) & set(scope.values)) == 2
        if (twin := opposite_of(node)) and (compares or isinstance(node, ast.Name)):
            for key in () if scope.role(node) else ("choices", "choices and starts"):
                yield key, scope.edit(node, twin, 2.8)
        large = abs(scope.number(node) or 0) > 99 and scope.number(scope.parent(node)) is None
        if large and isinstance(scope.statement(node), ast.Assign):
            yield "choices and starts", scope.edit(node, f"-({text(node)})", 2.8)
            yield "starts", scope.edit(node, f"-({text(node)})", 1.7)


def _shared_variables(scope: Scope) -> Grouped:
    """A recursive function changes a global or an attribute: put it back as each call ends."""
    if not scope.function.recursive or not isinstance(scope.function.node, ast.FunctionDef):
        return
    declared = [each for each in scope.nodes if isinstance(each, ast.Global | ast.Nonlocal)]
    outside = {name for each in declared for name in each.names}
    stores = [n for n in scope.nodes if is_store(n) and (text(n) in outside or "." in text(n))]
    bounds = [each for each in stores if _is_a_bound(scope, text(each))]
    counts = [each for each in stores if isinstance(scope.parent(each), ast.AugAssign)]
    values = [each for each in stores if text(each) in scope.values and each not in counts + bounds]
    depths = [each for each in stores if text(each) in scope.depths]
    groups = {"window": bounds, "best": values, "both": bounds + values, "depth": depths}
    for key, chosen in groups.items():
        if not chosen:
            continue
        body = [n for n in scope.function.node.body if not isinstance(n, ast.Global | ast.Nonlocal)]
        names = ", ".join(sorted({text(each) for each in chosen}))
        keep = parsed(f"try: _before = {names}\nexcept Exception: _before = None", body[0])
        guard = parsed(f"try: pass\nfinally:\n if _before is not None: {names} = _before", body[0])
        guard.body = body
        inner = [each for each in declared if each not in scope.function.node.body]
        changes: list[Any] = [
            (body[0], [*inner, keep, guard]),
            *((n, []) for n in body[1:] + inner),
        ]
        note = f"This line changes `{text(chosen[0])}`, which every call of the search shares."
        mistake = {"best": "shared-best", "depth": "depth-miscounted"}.get(key, "shared-window")
        rank = 0.4 if key == "both" else 0.3
        yield key, scope.edits(changes, rank, mistake, at=chosen[0], note=note)


def _is_a_bound(scope: Scope, name: str) -> bool:
    """Whatever it is called, a variable that decides cutoffs and is never returned is α or β."""
    tested, returned = set[str](), set[str]()
    for each in scope.others:
        for node in each.nodes:
            returned |= names_in(node) if isinstance(node, ast.Return) else set()
            if isinstance(node, ast.Break | ast.Return) and each.loops(node):
                tested |= names_in(getattr(each.parent(node), "test", ast.Pass()))
    return name in scope.window | (tested - returned)


def _shared_lists(scope: Scope) -> Grouped:
    """Values are appended to a list that is a global, or a default argument."""
    for node in scope.nodes if scope.function.recursive else ():
        match node, scope.function.node.body:
            case ast.Attribute(ast.Name(name), "append"), [first, *_] if name not in scope.stored:
                note = f"This line adds to `{name}`, which every call of the search shares."
                changes: list[Any] = [(first, [f"{name} = []", first])]
                yield name, scope.edits(changes, 0.3, "shared-best", at=node, note=note)


def _tables(scope: Scope) -> Grouped:
    """A table of values: add to its key what may be missing there."""
    if not isinstance(scope.function.node, ast.FunctionDef):
        return
    searching = min((node.lineno for node in scope.nodes if scope.searches(node)), default=0)
    tests = (n.test for n in scope.nodes if isinstance(n, ast.If) and n.lineno < searching)
    # A table whose entries are tested against α and β does not take its bounds for values.
    knows_bounds = any(names_in(test) & scope.window for test in tests)
    for table in scope.named("table"):
        keys = [key for node in scope.nodes if (key := _key_into(table, node))]
        stores = [k for k in keys if isinstance(getattr(scope.parent(k), "ctx", 0), ast.Store)]
        if not stores:
            continue
        body = [n for n in scope.function.node.body if not isinstance(n, ast.Global | ast.Nonlocal)]
        plain = {*scope.positions, *scope.players, *scope.depths, *scope.named("flag")}
        others = [name for name in plain if name in scope.function.parameters or "." in name]
        made = [n for n in scope.nodes if is_store(n) and text(n) == text(keys[0])] or keys
        first = "This line stores a value, even when a cutoff has made it only a bound."
        second = "The key here is the same for calls that have different answers."
        for rank, mistake, names, at, note in (
            (0.2, "stale-memory", sorted(others), made[0], second),
            (0.3, "bound-stored-as-exact", sorted(scope.window), stores[-1], first),
            (0.4, "stale-memory", sorted({*others, *scope.window}), made[0], second),
        )[: 1 if knows_bounds else 3]:
            changes: list[Any] = [(key, f"({text(key)}, _also)") for key in keys]
            changes.append((body[0], [f"_also = tuple([{', '.join(names)}])", body[0]]))
            yield (table, rank), scope.edits(changes, rank, mistake, at=at, note=note)


def _key_into(table: str, node: Any) -> Any:
    match node:
        case ast.Subscript(value=value, slice=key) if text(value) == table:
            return key
        case ast.Compare(left=key, comparators=[value]) if text(value) == table:
            return key
        case ast.Call(func=ast.Attribute(value, "get"), args=[key, *_]) if text(value) == table:
            return key
    return None


def _old_function(scope: Scope) -> Edits:
    """The function was copied from another, and still calls that one in place of itself."""
    own = scope.function
    calls = [n for n in scope.nodes if scope.searches(n) and scope.callee(n) not in (None, scope)]
    if not calls or not (old := scope.callee(calls[0])):
        return
    added = [name for name in own.parameters if name not in old.function.parameters]
    alike = SequenceMatcher(None, [*map(type, scope.nodes)], [*map(type, old.nodes)], False)
    if (scope.window and not old.window) or alike.ratio() > 0.85:
        note = f"This line calls `{old.function.name}`, not `{own.name}`."
        for extra in ("", "".join(f", {name}={name}" for name in added)):
            changes = [(n, f"{own.name}({text(n).partition('(')[2][:-1]}{extra})") for n in calls]
            yield scope.edits(changes, PLAIN, "calls-old-function", note=note)


_KINDS_OF_GROUP = (
    _outside_positions, _finite_numbers, _letters, _turned_round, _shared_variables, _shared_lists,
    _tables,
)  # fmt: skip
