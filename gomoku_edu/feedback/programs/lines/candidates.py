"""Which edits are worth trying on a whole program, and in what order."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from gomoku_edu.feedback.diagnosis.lines.cells import cell_edits, is_mark
from gomoku_edu.feedback.diagnosis.lines.expressions import INF, expression_edits
from gomoku_edu.feedback.diagnosis.lines.groups import whole_edits
from gomoku_edu.feedback.diagnosis.lines.moves import move_edits, scores_a_draw
from gomoku_edu.feedback.diagnosis.lines.program import Change, Edit, EditableFunction
from gomoku_edu.feedback.diagnosis.lines.scope import Scope, text
from gomoku_edu.feedback.diagnosis.lines.statements import statement_edits
from gomoku_edu.feedback.programs.lines.copies import TABLE

_KINDS = expression_edits, cell_edits, statement_edits, move_edits
_STRICT = {ast.GtE: ast.Gt, ast.LtE: ast.Lt}


def candidates(
    scopes: dict[EditableFunction, Scope], ran: set[int], early: set[EditableFunction]
) -> list[Edit]:
    """Only a statement that `ran` for a wrong answer, or ran `early`, can be to blame for it."""

    def is_worth_trying(edit: Edit) -> bool:
        places = [(scopes[part.function], c) for part in (edit, *edit.more) for c in part.changes]
        statements = [scope.statement(change.old) for scope, change in places]
        has_run = any(id(each) in ran or not isinstance(each, ast.stmt) for each in statements)
        return (has_run or edit.function in early) and not any(_may_explode(*p) for p in places)

    edits = [
        edit
        for function, scope in scopes.items()
        for kind in (_KINDS[:2] if function.name == TABLE else _KINDS)
        for edit in kind(scope)
    ]
    groups = list(whole_edits(list(scopes.values()), None))
    for edit in (*edits, *groups):
        edit.rank = _new_rank(scopes[edit.function], edit)
    edits += [*groups, *_together(edits)]
    unique: dict[object, Edit] = {}
    for edit in sorted(filter(is_worth_trying, edits), key=lambda each: (each.rank, each.line)):
        unique.setdefault(tuple((each.old, *each.new) for each in edit.every_change()), edit)
    return list(unique.values())


def in_pairs(edits: list[Edit], helped: list[Edit]) -> list[Edit]:
    """For two bugs: the likeliest edits that helped, and those for a slip that was recognised."""
    known = [each for each in edits if each.note and each.mistake != "misplaced-line"]
    pairs = [
        replace(one, rank=one.rank + other.rank, more=[*one.more, other, *other.more])
        for one, other in combinations(dict.fromkeys([*known[:25], *helped[:10]]), 2)
        if not one.overlaps(other)
    ]
    return sorted(pairs, key=lambda each: each.rank)


def is_an_addition(edit: Edit) -> bool:
    return edit.changes[0].old in edit.changes[0].new


def is_a_rival(edit: Edit, other: Edit) -> bool:
    """Is the other about as likely, and elsewhere? A missing line could go in several places."""
    edit = replace(edit, rank=edit.rank - 0.15 * bool(edit.mistake and not other.mistake))
    if edit.function is other.function:
        return (edit if is_an_addition(edit) else replace(edit, note="")).competes_with(other)
    leeway = 0.7 * (len(other.more) <= len(edit.more))  # a helper can make up for its caller
    return replace(edit, rank=edit.rank + leeway, note="").competes_with(other)


def _together(edits: list[Edit]) -> Iterator[Edit]:
    """One slip that is made in both branches, all along a line, or wherever it could be."""
    alike, same = defaultdict(list), defaultdict[object, list[Edit]](list)
    for edit in (each for each in edits if each.rank < 3):
        old, new = edit.changes[0].old, edit.changes[0].new
        alike[edit.function, edit.rank, edit.mistake, type(old)].append(edit)
        if edit.note:
            same[edit.function, edit.rank, edit.note].append(edit)
        elif len(edit.changes) == len(new) == 1 and isinstance(new[0], str):
            for place in (edit.function, (edit.function, edit.line)):
                same[place, edit.rank, (text(old), new[0])].append(edit)
    twos = [list(two) for few in alike.values() if len(few) <= 4 for two in combinations(few, 2)]
    for first, *more in (*(two for two in twos if two[0].line != two[1].line), *same.values()):
        if len({each.changes[0].old for each in (first, *more)}) > 1:
            yield replace(first, rank=first.rank + 0.1, more=more)


def _new_rank(scope: Scope, edit: Edit) -> float:
    """Where only the move is judged, some edits often mend by luck. Others are commoner here."""
    old, rank = edit.changes[0].old, edit.rank
    match old, edit.changes[0].new:
        case ast.Compare(ops=[ast.Eq()]), [ast.Compare(ops=[ast.NotEq()])]:
            return 2
        case ast.Compare(ops=[was]), [ast.Compare(ops=[now])] if not scope.role(old):
            if scope.holds_search(scope.function.node) and scope.loops(old):  # it breaks ties
                is_stricter = _STRICT.get(type(was)) is type(now)
                return 1 if is_stricter else rank + 0.7 * (_STRICT.get(type(now)) is type(was))
        case ast.Return(), [] if getattr(scope.parent(old), "body", [])[:1] == [old]:
            return max(rank, 2.1)  # to take it out of its `if` is to drop the test
        case ast.Constant(bool()) | ast.Call(), [str(flipped)] if flipped.startswith("not ("):
            return min(rank, 2)
        case _, [str(new)] if number := scope.number(old):
            parent, is_negated = scope.parent(old), new.startswith("-(")
            is_returned = isinstance(scope.statement(old), ast.Return)
            is_in_a_sum = isinstance(parent, ast.Call | ast.BinOp | ast.Subscript)
            is_compared = isinstance(parent, ast.Compare) and not is_mark(scope, old)
            if (
                is_in_a_sum and not (is_returned and abs(number) >= 10)
            ) or is_compared:  # it counts
                return rank + 2 if is_negated or INF in new else min(rank, 2.4)
            if is_returned:
                return 1.5 if new == "0" and not scores_a_draw(scope) else rank + 1.5 * (INF in new)
    return rank + 0.2 * (edit.mistake == "wrong-variable-returned")


def _may_explode(scope: Scope, change: Change) -> bool:
    """A power, or a board that is joined from its slices, can outgrow memory on little fuel."""
    if any(isinstance(getattr(new, "op", None), ast.Pow) for new in change.new):
        return True
    sums = (each for each in scope.around(change.old) if isinstance(each, ast.BinOp))
    is_sliced = any(isinstance(node, ast.Slice) for each in sums for node in ast.walk(each))
    return is_sliced and not is_mark(scope, change.old)
