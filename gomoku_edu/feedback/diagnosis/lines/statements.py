"""Small edits of statements: one that is misplaced, missing or needless."""

import ast
from typing import Any

from gomoku_edu.feedback.diagnosis.lines.expressions import LIBRARY, Edits
from gomoku_edu.feedback.diagnosis.lines.program import Edit, last_name
from gomoku_edu.feedback.diagnosis.lines.scope import JUMPS, LOOPS, Scope, names_in, text

_MISPLACED = "misplaced-line"


def statement_edits(scope: Scope) -> Edits:
    for node in scope.nodes:
        if isinstance(node, ast.stmt) and not isinstance(node, ast.Global | ast.Nonlocal):
            for edits in (_moved, _rewritten, _mirrored, _both_bounds, _overwritten, _missing):
                yield from edits(scope, node)
    if isinstance(scope.function.node, ast.FunctionDef):
        yield from _missing_ends(scope)


def _moved(scope: Scope, node: Any) -> Edits:
    block, parent = scope.block(node), scope.parent(node)
    number = block.index(node)
    lap = "pass" if scope.marks and not scope.holds_search(parent) else "move"
    if isinstance(parent, (*LOOPS, ast.If)) and (number or isinstance(parent, ast.If)):
        where = f"loop, so it runs for each {lap}" if isinstance(parent, LOOPS) else "`if` above it"
        note, rest = f"This line is inside the {where}.", block[number:]
        if isinstance(node, ast.Return) and isinstance(parent, LOOPS):
            note = f"This line is inside the loop, so the function ends after its first {lap}."
        for outer in [parent, *scope.loops(parent)[:1]] if len(rest) <= 3 else ():
            changes = [*((each, []) for each in rest), (outer, [outer, *rest])]
            returns = any(isinstance(each, ast.Return) for each in ast.walk(node))
            early = returns and isinstance(outer, LOOPS)
            early = early and "wrong-cutoff-test" not in map(scope.role, (parent, node))
            # To take all of it out of an `if` is to drop the test, and not to move a line.
            mistake = "return-inside-loop" if early else _MISPLACED * bool(number)
            yield scope.edits(changes, 0.6 if early else 2.6, mistake, note=note)
    if isinstance(parent, LOOPS) and isinstance(node, ast.Assign) and not scope.holds_search(node):
        note = f"This line is inside the loop, so it starts afresh for each {lap}."
        changes = [(node, []), (parent, [node, parent])]
        yield scope.edits(changes, 1.5, _MISPLACED, note=note)
    if number and isinstance(before := block[number - 1], (*LOOPS, ast.If)):
        note = f"This line is outside the {'`if`' if isinstance(before, ast.If) else 'loop'} above."
        for count in (1, 2, 3)[: len(block) - number]:
            rest = block[number : number + count]
            ends = (*before.body[-1:], *before.orelse[-1:])
            for last in (each for each in ends if not isinstance(each, JUMPS)):
                changes = [*((each, []) for each in rest), (last, [last, *rest])]
                yield scope.edits(changes, 2.1, _MISPLACED, note=note)
    # To move a line after a jump is only to delete it.
    if number + 1 < len(block) and not isinstance(block[number + 1], JUMPS):
        following = block[number + 1]
        at = following if scope.role(following) == "wrong-cutoff-test" else node
        note = f"Line {node.lineno} runs before line {following.lineno}, and the order matters."
        changes = [(following, []), (node, [following, node])]
        yield scope.edits(changes, 2, _MISPLACED, at=at, note=note)


def _rewritten(scope: Scope, node: Any) -> Edits:
    if not isinstance(node, LOOPS):
        yield scope.edit(node, [], 3.6)
    match node:
        case ast.Continue() | ast.Pass() if scope.loops(node):
            note = "This line goes on to the next move."
            yield scope.edit(node, "break", 1, "no-cutoff", note=note)
        case ast.Break() if len(loops := scope.loops(node)) > 1:
            note = "This line leaves only the inner loop. The outer one goes on."
            ends = [n for n in scope.nodes if isinstance(n, ast.Return) and n.lineno > node.lineno]
            for end in [each for each in ends if loops[-1] not in scope.loops(each)][:1]:
                yield scope.edit(node, text(end), 1, "break-leaves-one-loop", note=note)
        case ast.Return(value=None) if scope.loops(node):
            note = "This line returns None."
            yield scope.edit(node, "break", 0.5, "returns-none", note=note)
        case ast.For(iter=ast.Name(name)) if changing := _changes_to(name, node):
            note = f"This line changes `{name}` while the loop is going through it."
            changes = [(node.iter, f"list({name})")]
            yield scope.edits(changes, 0.5, "moves-skipped", at=changing, note=note)
        case ast.Expr(value=ast.Call() | ast.Name() | ast.IfExp() | ast.UnaryOp() | ast.Compare()):
            note = "This line works out a value, and then throws it away."
            yield scope.edit(node, f"return {text(node)}", 1.5, "returns-none", note=note)
            for name in sorted(names_in(node) & set(scope.numbers)):
                new = text(node).replace(f"{name} == ", "")
                yield scope.edit(node, f"{name} = {new}", 1.5, "value-thrown-away", note=note)
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target) if scope.loops(node):
            for choose in ("max", "min") if text(target) in scope.numbers else ():
                name = text(target)
                yield scope.edit(node, f"{name} = {choose}({name}, {text(node.value)})", 1.9)
            if isinstance(node, ast.AugAssign):
                yield scope.edit(node, f"{text(target)} = {text(node.value)}", 3)
            elif text(target) in scope.numbers:
                yield scope.edit(node, f"{text(target)} += {text(node.value)}", 3)
            for name in sorted(scope.assigned(node)) if scope.holds_search(node) else ():
                yield scope.edit(node, [node, f"{name} = -{name}"], 2, "value-not-negated")


def _changes_to(name: str, loop: ast.For) -> ast.AST | None:
    methods = {f"{name}.{method}" for method in ("remove", "pop", "append", "insert")}
    return next((n for n in ast.walk(loop) if last_name(n) and text(n) in methods), None)


def _mirrored(scope: Scope, node: Any) -> Edits:
    """α for β throughout one statement, as when MAX's line was copied for MIN."""
    if len(scope.window) < 2 or isinstance(node, LOOPS) or not scope.loops(node):
        return
    if isinstance(node, ast.If) and (node.orelse or len(node.body) > 1):
        return
    other = {scope.alpha: scope.beta, scope.beta: scope.alpha}
    names = [each for each in ast.walk(node) if last_name(each) and text(each) in other]
    swaps: list[Any] = [(each, other[text(each)]) for each in names]
    others = {name for n in scope.block(node) if n is not node for name in scope.assigned(n)}
    if not scope.assigned(node) & scope.window or others & scope.window:
        return
    yield scope.edits(swaps, 0.8, "alpha-beta-swapped", at=node)
    turned = [(n, twin) for n in ast.walk(node) if last_name(n) and (twin := opposite_of(n))]
    yield scope.edits(swaps + turned, 0.9, "alpha-beta-swapped", at=node)


def _both_bounds(scope: Scope, node: Any) -> Edits:
    """α and β are both narrowed by one move, where only the chooser's own bound should be."""
    updates = [each for each in scope.block(node) if scope.assigned(each) & scope.window]
    unasked = [n for n in updates if scope.mentions_window(getattr(n, "test", n))]  # whose turn
    both = len(set().union(*map(scope.assigned, updates)) & scope.window) == 2
    if not (both and node in unasked and scope.loops(node)) or isinstance(node, LOOPS):
        return
    alpha, beta, mistake = scope.alpha, scope.beta, "wrong-bound-update"
    if len(updates) > 1:
        note = "This line narrows the bound that belongs to the player who is not choosing here."
        yield scope.edit(node, [], 0.6, mistake, note=note)
    note = f"Here `{alpha}` and `{beta}` are both narrowed, whoever is choosing."
    for turn in scope.turns() if node is unasked[0] else ():
        undo = f"{alpha}, {beta} = ({alpha}, _old[1]) if {turn} else (_old[0], {beta})"
        changes = [(updates[0], [f"_old = {alpha}, {beta}", updates[0]])]
        changes.append((updates[-1], [updates[-1], undo]))
        yield scope.edits(changes, 0.7, mistake, at=node, note=note)


def opposite_of(node: Any) -> str | None:
    """`min` for `max`, and `a < b` for `a > b`."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        sign = "<" if isinstance(node.ops[0], ast.Gt | ast.GtE) else ">"
        return f"({text(node.left)}) {sign} ({text(node.comparators[0])})"
    return {"max": "min", "min": "max"}.get(last_name(node))


def _overwritten(scope: Scope, node: Any) -> Edits:
    """A loop changes the position, the depth or the turn, and the next move inherits that."""
    if not isinstance(node, ast.Assign | ast.AugAssign) or not (loops := scope.loops(node)):
        return
    for name in sorted(scope.assigned(node) & set(scope.function.parameters) - scope.window):
        first, loop = loops[0].body[0], loops[-1]
        changes = [(first, [f"{name} = _before", first]), (loop, [f"_before = {name}", loop])]
        mistake = "board-overwritten" if name in scope.positions else "changed-in-loop"
        note = f"This line changes `{name}` itself, so the next move starts from the changed one."
        yield scope.edits(changes, 0.5, mistake, at=node, note=note)


def _missing(scope: Scope, node: Any) -> Edits:
    """A line to put after this one, in a loop that searches."""
    loops = scope.loops(node)
    if not loops or not scope.holds_search(loops[0]) or isinstance(node, ast.Break | ast.Return):
        return
    if node.lineno < min(n.lineno for n in scope.function.walk(loops[0]) if scope.searches(n)) - 1:
        return
    values = [name for name in scope.values if name in scope.assigned(loops[0])]
    values = values or [f"{name}[-1]" for name in scope.named("list")]
    following = scope.block(node)[scope.block(node).index(node) + 1 :]
    cuts = bool(following) and scope.role(following[0]) == "wrong-cutoff-test"
    at = following[0] if cuts else [n for n in ast.walk(node) if isinstance(n, ast.stmt)][-1]

    def insert(line: str, rank: float, mistake: str, note: str) -> Edit:
        rank += 0 if cuts else 0.1 if not following else 0.2
        return scope.edits([(node, [node, line])], rank, mistake, at=at, note=note)

    for value in values:
        for name, choose in ((scope.alpha, "max"), (scope.beta, "min")):
            if name and name not in scope.assigned(loops[0]):
                note = f"Nothing around this line changes `{name}` when a better move is found."
                yield insert(
                    f"{name} = {choose}({name}, {value})", 2.3, "window-never-narrows", note
                )
        kept = {*scope.assigned(scope.parent(node)), value}
        for name in (each for each in scope.values if each not in kept and "." not in each):
            note = f"Nothing around this line keeps the best value so far in `{name}`."
            for new in (value, f"max({name}, {value})", f"min({name}, {value})"):
                yield insert(f"{name} = {new}", 2.6, "best-never-updated", note)
    stops = any(isinstance(each, ast.Break | ast.Return) for each in ast.walk(loops[0]))
    if len(scope.window) == 2 and not following and not stops:
        tests = [f"{scope.alpha} >= {scope.beta}"]
        tests += [t for v in values for t in (f"{v} >= {scope.beta}", f"{v} <= {scope.alpha}")]
        for test in tests:
            note = "After this line the loop goes on to the next move, whatever α and β are."
            yield insert(f"if {test}: break", 2.4, "no-cutoff", note)


def _missing_ends(scope: Scope) -> Edits:
    """A case for a leaf at the start of a function, or a `return` at its end."""
    body: Any = scope.function.node.body
    first = body[len(body) > 1 and ast.get_docstring(scope.function.node) is not None]  # type: ignore[arg-type]
    board, plays = scope.board, any(last_name(node) == "play" for node in scope.nodes)
    tested = {name for n in scope.nodes if isinstance(n, ast.If) for name in names_in(n.test)}
    for whose in (*scope.players[:2], f"{board}.to_move") if board and plays else ():
        note = "The function gets here without asking whether the game is over."
        new = f"if {board}.is_over: return {board}.utility({whose})"
        if not scope.uses("is_over", "winner"):
            yield scope.edit(first, [new, first], 3.3, "game-over-missed", note=note)
        for depth in () if tested & set(scope.depths) else scope.depths[:1]:
            estimate = f"{LIBRARY}.line_estimate({board}, {whose})"
            new = f"if {depth} == 0 and not {board}.is_over: return {estimate}"
            note = "The function gets here without asking whether the depth is used up."
            yield scope.edit(first, [new, first], 3.3, "depth-never-runs-out", note=note)
    for loop in (node for node in scope.nodes if isinstance(node, LOOPS) and not scope.loops(node)):
        last = scope.block(loop)[-1]
        for name in () if isinstance(last, ast.Return) else sorted(scope.assigned(loop)):
            at: ast.stmt = loop
            note = "When this loop ends, the function ends too, and returns nothing."
            if scope.marks:  # in a whole program, a loop's start is often far from its end
                inside = (each for each in ast.walk(last) if isinstance(each, ast.stmt))
                at = max(inside, key=lambda each: each.lineno)
                note = "The function can get past this line, and then it returns nothing."
            changes = [(last, [last, f"return {name}"])]
            yield scope.edits(changes, 2, "returns-none", at=at, note=note)
