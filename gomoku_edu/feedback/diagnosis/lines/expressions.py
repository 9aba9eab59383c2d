"""Small edits of an expression: another name, number, sign, comparison or player.

An edit that makes code look more like a textbook's has a lower rank than its reverse. So when
two edits mend the same code, the one kept is at the line that is the less usual.
"""

import ast
from collections.abc import Iterator
from math import isfinite
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.program import Edit, last_name
from gomoku_edu.feedback.diagnosis.lines.scope import Scope, is_store, names_in, text

Edits = Iterator[Edit]
INF = "1e999"  # the student's code may have no name for it
LIBRARY = "__import__('gomoku_edu')"
_COMPARISONS: dict[type, dict[type, float]] = {
    ast.Lt: {ast.Gt: 1, ast.LtE: 2, ast.GtE: 2, ast.Eq: 3},
    ast.Gt: {ast.Lt: 1, ast.GtE: 2, ast.LtE: 2, ast.Eq: 3},
    ast.LtE: {ast.GtE: 1, ast.Lt: 2, ast.Gt: 2},
    ast.GtE: {ast.LtE: 1, ast.Gt: 2, ast.Lt: 2},
    ast.Eq: {ast.NotEq: 2.5, ast.GtE: 2, ast.LtE: 2},
    ast.NotEq: {ast.Eq: 0.5, ast.GtE: 3, ast.LtE: 3},
    ast.Is: {ast.IsNot: 2.5, ast.Eq: 3},
    ast.IsNot: {ast.Is: 0.5},
    ast.In: {ast.NotIn: 3},
    ast.NotIn: {ast.In: 3},
}
_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Pow),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.BitXor: (ast.Pow,),
}
_TWINS = {"max": "min", "min": "max", "rows": "cols", "cols": "rows", "any": "all", "all": "any"}
_WRONG_CHOICE = "wrong-combination"


def expression_edits(scope: Scope) -> Edits:
    for node in scope.nodes:
        if not isinstance(node, ast.expr) or is_printed(scope, node):
            continue
        if is_store(node):
            yield from _other_variables(scope, node)
        elif not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            for edits in _KINDS_OF_EDIT:
                yield from edits(scope, node)


def exchanged(one: ast.AST, other: ast.AST) -> list[tuple[ast.AST, str]]:
    return [(one, text(other)), (other, text(one))]


def is_printed(scope: Scope, node: ast.AST) -> bool:
    calls = (each.func for each in scope.around(node) if isinstance(each, ast.Call))
    return any(last_name(each) in ("print", "debug", "info") for each in calls)


def is_test(scope: Scope, node: ast.AST) -> bool:
    return getattr(scope.parent(node), "test", None) is node


def is_argument(scope: Scope, node: ast.AST) -> bool:
    call = scope.parent(node)
    call = scope.parent(call) if isinstance(call, ast.keyword) else call
    return bool(scope.callee(call) or scope.searches(call)) and node is not call.func


def _other_variables(scope: Scope, node: Any) -> Edits:
    if not last_name(node) or text(node) == "self" or scope.number(node) is not None:
        return
    name, kinds = text(node), scope.kinds.get(text(node), set())
    ranks = {n: 2.4 for kind in sorted(kinds - {"other", "player"}) for n in scope.named(kind)}
    if name in scope.depths:
        ranks = dict.fromkeys(scope.depths, 2.0)
    elif "number" in kinds:
        bound = name in scope.window
        ranks = dict.fromkeys(scope.values, 3.2 if bound and is_argument(scope, node) else 2.2)
        ranks |= dict.fromkeys(filter(None, (scope.alpha, scope.beta)), 1.2 if bound else 2.2)
    returned = isinstance(scope.statement(node), ast.Return) and "number" in kinds
    returned = returned and not any(isinstance(n, ast.Call) for n in scope.around(node))
    mistake = "wrong-variable-returned" * returned
    for other in (each for each in ranks if each != name):
        yield scope.edit(node, other, ranks[other] + is_store(node) * (ranks[other] > 2), mistake)
    for turn in scope.turns() if returned and name in scope.window else ():
        yield scope.edit(node, f"{scope.alpha} if {turn} else {scope.beta}", 2, mistake)


def _players(scope: Scope, node: Any) -> Edits:
    if "player" not in scope.kind(node) or last_name(scope.parent(node)) == "opponent":
        return
    turns = [f"{board}.to_move" for board in scope.positions[:2]]
    if scope.function.recursive and scope.searches(scope.parent(node)):
        turns = []  # to hand down the mover for `me` would make another kind of search
    plain = dict.fromkeys(scope.players, 0.8 if isinstance(node, ast.Attribute) else 1.6)
    plain |= dict.fromkeys({"X", "O"} & set(scope.players), 1.8)
    choices = {f"{each}.opponent": 2.6 for each in (*scope.players, *turns)}
    choices |= dict.fromkeys(turns, 1.4) | plain | {f"({text(node)}).opponent": 2.0}
    if last_name(node) in ("X", "O"):
        choices |= dict.fromkeys([each for each in (*scope.players, *turns) if len(each) > 1], 0.9)
    for other, rank in choices.items():
        if other != text(node):
            yield scope.edit(node, other, rank)


def _flags(scope: Scope, node: Any) -> Edits:
    if "flag" not in scope.kind(node) and not is_test(scope, node):
        return
    if isinstance(node, ast.UnaryOp):
        yield scope.edit(node, node.operand, 2.2 if is_argument(scope, node) else 0.9)
    elif not isinstance(node, ast.Compare):
        yield scope.edit(node, f"not ({text(node)})", 1.1 if is_argument(scope, node) else 2.7)
    if is_argument(scope, node):
        for flag in scope.named("flag") if isinstance(node, ast.Constant) else ():
            yield scope.edit(node, f"not {flag}", 1.3)
    if scope.board and (is_argument(scope, node) or not scope.loops(node)):
        for whose in (*scope.players, f"{LIBRARY}.Player.X"):
            for test in ("==", "!=") if is_argument(scope, node) else ("==",):
                usual = is_argument(scope, node) and not scope.function.recursive
                yield scope.edit(node, f"{scope.board}.to_move {test} {whose}", 1 if usual else 3)


def _comparisons(scope: Scope, node: Any) -> Edits:
    for number, old in enumerate(node.ops if isinstance(node, ast.Compare) else ()):
        for new, rank in _COMPARISONS[type(old)].items():
            ops = [*node.ops[:number], new(), *node.ops[number + 1 :]]
            changed = ast.copy_location(ast.Compare(node.left, ops, node.comparators), node)
            yield scope.edit(node, changed, rank)
    if isinstance(node, ast.BoolOp):
        other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
        yield scope.edit(node, ast.copy_location(ast.BoolOp(other, node.values), node), 1.5)
        yield from (scope.edit(node, each, 3) for each in node.values)
    parent = scope.parent(node)
    is_truth = is_test(scope, node) or isinstance(parent, ast.BoolOp)
    negated = isinstance(getattr(parent, "op", None), ast.Not)
    if (is_truth or negated) and "number" in scope.kind(node):
        note = f"This line treats `{text(node)}` as false when it is 0, which is a real value."
        yield scope.edit(node, f"{text(node)} is not None", 1, "zero-is-false", note=note)


def _endings(scope: Scope, node: Any) -> Edits:
    """The tests for a leaf, and the values given to one."""
    board = scope.board
    if not board:
        return
    parent = scope.parent(node)
    ends = isinstance(parent, ast.If) and any(isinstance(n, ast.Return) for n in ast.walk(parent))
    if ends and is_test(scope, node) and not scope.loops(node):
        yield scope.edit(node, f"({text(node)}) or {board}.is_over", 2.1, "game-over-missed")
        for depth in scope.depths[:1]:
            yield scope.edit(node, f"({text(node)}) or {depth} == 0", 2.3)
    if isinstance(parent, ast.Tuple | ast.List | ast.Dict):
        parent = scope.parent(parent)
    returned = isinstance(parent, ast.Return) or isinstance(scope.parent(node), ast.IfExp)
    scores = last_name(getattr(node, "func", None)) in ("line_estimate", "line_score", "utility")
    if not (scores or (returned and not is_test(scope, node))) or scope.loops(node):
        return
    if scope.holds_search(node) or isinstance(node, ast.Tuple | ast.List | ast.Dict):
        return
    if any(map(scope.callee, ast.walk(node))) or names_in(node) & scope.stored & {*scope.numbers}:
        return  # to go round the student's own working would hide the fault in it
    for whose in (*scope.players[:2], f"{board}.to_move", f"{LIBRARY}.Player.X"):
        utility = f"{board}.utility({whose})"
        estimate = f"{LIBRARY}.line_estimate({board}, {whose})"
        yield scope.edit(node, utility, 2.9)
        yield scope.edit(node, estimate, 2.9)
        if isinstance(node, ast.Call):
            yield scope.edit(node, f"{utility} if {board}.is_over else {text(node)}", 3.1)
            yield scope.edit(node, f"{text(node)} if {board}.is_over else {estimate}", 3.1)
    if scope.number(node) is None:
        drawn = f"{board}.is_over and not {board}.winner"
        yield scope.edit(node, f"0 if {drawn} else ({text(node)})", 2.8)


def _signs(scope: Scope, node: Any) -> Edits:
    parent, value = scope.parent(node), f"({text(node)})"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        if scope.number(node) is None:
            yield scope.edit(node, node.operand, 1.9)
        return
    if isinstance(parent, ast.UnaryOp) or scope.number(node) is not None:
        return
    subscripted = isinstance(node, ast.Subscript) and scope.searches(node.value)
    if scope.searches(node) or subscripted:
        for weight in scope.values if scope.loops(node) else ():
            yield scope.edit(node, f"{weight} * {value}", 3)
        played = scope.loops(node) or any(last_name(n) == "play" for n in ast.walk(node))
        mistake = "value-not-negated" if played else ""
        yield scope.edit(node, f"-{value}", 1.7, mistake)
    elif "number" in scope.kind(node) and text(node) not in scope.depths:
        yield scope.edit(node, f"-{value}", 2 if is_argument(scope, node) else 3.3)
    elif isinstance(node, ast.Call | ast.BinOp) and isinstance(parent, ast.Return | ast.Assign):
        yield scope.edit(node, f"-{value}", 3.3)
    if isinstance(parent, ast.Return) and not scope.loops(node) and scope.board:
        for whose in scope.players[:2]:
            for same in (f"{scope.board}.to_move", f"{LIBRARY}.Player.X"):
                yield scope.edit(node, f"{value} * (1 if {whose} == {same} else -1)", 2.5)
        for colour in (name for name in scope.function.parameters if name in scope.values):
            yield scope.edit(node, f"{value} * {colour}", 2.5)


def _numbers(scope: Scope, node: Any) -> Edits:
    number, parent = scope.number(node), scope.parent(node)
    if number is None or scope.number(parent) is not None:
        return
    counts = isinstance(parent, ast.BinOp | ast.Compare | ast.Subscript | ast.Slice | ast.Call)
    if number:
        yield scope.edit(node, "0", 1 if isinstance(parent, ast.Compare) else 2.6)
        start = abs(number) > 99 and isinstance(scope.statement(node), ast.Assign)
        start = start and scope.holds_search(scope.function.node) and not is_argument(scope, node)
        yield scope.edit(node, f"-({text(node)})", 1.5, "best-starts-at-wrong-end" * start)
    if isinstance(number, int) and abs(number) < 20:
        yield from (scope.edit(node, str(number + by), 2.3) for by in (-1, 1) if number + by)
        for depth in scope.depths[:2] if number > 0 and _is_a_depth(scope, node) else ():
            for new in (depth, f"{depth} - 1"):
                yield scope.edit(node, new, 1.2, "fixed-depth")
        for side in ("rows", "cols") if scope.board and number > 4 else ():
            yield scope.edit(node, f"{scope.board}.{side}", 3)
    if isfinite(number) and not (counts and abs(number) < 2):
        starts = not number and isinstance(scope.statement(node), ast.Assign)
        mistake = "best-starts-at-zero" * (starts and scope.holds_search(scope.function.node))
        yield scope.edit(node, INF, 1.6 if number >= 0 else 2.6, mistake)
        yield scope.edit(node, f"-{INF}", 1.6 if number <= 0 else 2.6, mistake)
        for turn in scope.turns() if mistake else ():
            yield scope.edit(node, f"-{INF} if {turn} else {INF}", 1.7, mistake)
    if is_argument(scope, node) and not isfinite(number):
        for name in (*sorted(scope.window), *scope.values):
            yield scope.edit(node, name, 1.5 if name in scope.window else 2.5)
            yield scope.edit(node, f"-{name}", 2.5)


def _is_a_depth(scope: Scope, node: Any) -> bool:
    if isinstance(parent := scope.parent(node), ast.BinOp) and parent.left is node:
        return _is_a_depth(scope, parent)
    beside = isinstance(parent, ast.Compare | ast.Assign) and names_in(parent) & set(scope.depths)
    return bool(beside) or is_argument(scope, node)


def _sums(scope: Scope, node: Any) -> Edits:
    if isinstance(node, ast.BinOp) and scope.number(node) is None:
        yield scope.edit(node, node.left, 1.4 if not scope.function.recursive else 2.4)
        yield scope.edit(node, node.right, 3)
        for other in _OPERATORS.get(type(node.op), ()):
            changed = ast.copy_location(ast.BinOp(node.left, other(), node.right), node)
            yield scope.edit(node, changed, 1.8)
    elif last_name(node) and text(node) in scope.depths:
        deeper = is_argument(scope, node) and (scope.function.recursive or scope.loops(node))
        yield scope.edit(node, f"{text(node)} - 1", 0.9 if deeper else 3.4)
        yield scope.edit(node, f"{text(node)} + 1", 1.9 if deeper else 3.4)
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        searches = scope.holds_search(scope.function.node)
        yield scope.edit(node, node.value, 1.5, "moves-skipped" * searches)
    elif isinstance(node, ast.Subscript) and "list" in scope.kind(node.value):
        for choose in ("max", "min", *(f"(max if {turn} else min)" for turn in scope.turns())):
            yield scope.edit(node, f"{choose}({text(node.value)})", 2.5, _WRONG_CHOICE)


def _functions(scope: Scope, node: Any) -> Edits:
    name, parent = last_name(node), scope.parent(node)
    prefix = f"{text(node.value)}." if isinstance(node, ast.Attribute) else ""
    if name in _TWINS:
        choice = name in ("max", "min") and scope.holds_search(scope.function.node)
        choice = choice and not scope.role(node)
        yield scope.edit(node, prefix + _TWINS[name], 1, "wrong-turn" * choice)
        for turn in scope.turns() if choice and not scope.uses(_TWINS[name]) else ():
            never = f"never-{_TWINS[name]}imises" if scope.function.recursive else "wrong-turn"
            yield scope.edit(node, f"max if {turn} else min", 1.9, never)
    if name == "sum":
        yield from (scope.edit(node, other, 2, _WRONG_CHOICE) for other in ("max", "min"))
    if any(each.function.name == name and each.function.recursive for each in scope.others):
        for other in scope.others:
            if other.function.name != name and (other.function.recursive or other is not scope):
                yield scope.edit(node, prefix + other.function.name, 1.1, "wrong-turn")
    if name == "legal_moves" and getattr(parent, "func", None) is not node:
        yield scope.edit(node, f"{text(node)}()", 0, "brackets-missing")
    if name == "winner":
        yield scope.edit(node, f"{prefix}is_over", 1.5, "game-over-missed")
    if not isinstance(node, ast.Call):
        return
    if last_name(node.func) in ("is_over", "to_move", "winner", "opponent", "stones"):
        yield scope.edit(node, node.func, 0, "brackets-added")
    if last_name(node.func) == "legal_moves" and isinstance(node.func, ast.Attribute):
        yield scope.edit(node, f"{LIBRARY}.adjacent_moves({text(node.func.value)})", 1)
    if last_name(node.func) in ("abs", "int", "round") and node.args:
        yield scope.edit(node, node.args[0], 2)
    if last_name(node.func) in ("adjacent_moves", "line_score") and node.args:
        whole = "line_estimate" if "line" in last_name(node.func) else "adjacent_moves"
        arguments = ", ".join(map(text, node.args[: 1 + ("line" in whole)]))
        yield scope.edit(node, f"{LIBRARY}.{whole}({arguments})", 2)


def _arguments(scope: Scope, node: Any) -> Edits:
    if last_name(node) and scope.board and is_argument(scope, node):
        loops = [n for each in scope.around(node) for n in (each, *getattr(each, "generators", ()))]
        for move in (text(n.target) for n in loops if isinstance(n, ast.For | ast.comprehension)):
            board = text(node) if text(node) in scope.positions else scope.board
            if text(node) in (board, move):
                given = [n for n in ast.walk(scope.statement(node)) if "position" in scope.kind(n)]
                mistake = "move-not-played" * all(text(n) == text(node) for n in given)
                yield scope.edit(node, f"{board}.play({move})", 1, mistake)
    if not (scope.searches(node) or scope.callee(node)):
        return
    for one, two in zip(node.args, node.args[1:], strict=False):
        window = scope.mentions_window(one) and scope.mentions_window(two)
        if window or (scope.number(one) or 0) * (scope.number(two) or 0) < 0:
            yield scope.edits(exchanged(one, two), 0.7, "alpha-beta-swapped")
        elif "position" not in scope.kind(one):
            yield scope.edits(exchanged(one, two), 3, "arguments-swapped")
    callee = scope.callee(node) or scope
    if len(scope.window) == len(callee.window) == 2:
        yield from _windows(scope, node, callee)


def _windows(scope: Scope, call: ast.Call, callee: Scope) -> Edits:
    """Hand down α and β afresh, as minimax does and as negamax does."""
    given = callee.function.arguments(call)
    for new in ((scope.alpha, scope.beta), (f"-{scope.beta}", f"-{scope.alpha}")):
        wanted = dict(zip((callee.alpha, callee.beta), new, strict=True))
        if wanted.keys() <= given.keys():
            yield scope.edits([(given[name], value) for name, value in wanted.items()], 1.3)
        elif not wanted.keys() & given.keys() and "." not in callee.alpha:
            extra = ", ".join(f"{name}={value}" for name, value in wanted.items())
            yield scope.edit(call, f"{text(call)[:-1]}, {extra})", 1, "window-not-passed")


def _pairs(scope: Scope, node: Any) -> Edits:
    """A value and a move, where only one of them belongs, or in the other order."""
    mixed, parent = "value-and-move-mixed", scope.parent(node)
    slot = scope.number(node.slice) if isinstance(node, ast.Subscript) else None
    if slot in (0, 1) and (scope.searches(node.value) or "tuple" in scope.kind(node.value)):
        yield scope.edit(node.slice, "0" if slot else "1", 1, mixed)
    if scope.searches(node) and not isinstance(parent, ast.Subscript):
        yield from (scope.edit(node, f"{text(node)}[{n}]", 2, mixed) for n in (0, 1))
    if isinstance(parent, ast.Return) and isinstance(node, ast.Tuple) and len(node.elts) == 2:
        one, two = node.elts
        yield scope.edits(exchanged(one, two), 2, mixed)
        yield from (scope.edit(node, part, 2.5, mixed) for part in node.elts)
    elif isinstance(parent, ast.Return) and any(isinstance(n, ast.Tuple) for n in scope.nodes):
        for pair in (f"{text(node)}, None", f"None, {text(node)}"):
            yield scope.edit(node, pair, 2, mixed)


_KINDS_OF_EDIT = (
    _other_variables, _players, _flags, _comparisons, _endings, _signs, _numbers, _sums,
    _functions, _arguments, _pairs,
)  # fmt: skip
