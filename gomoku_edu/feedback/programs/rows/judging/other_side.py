"""The same exam for the other side, where the program is meant to play that side too."""

import ast
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of, name_of
from gomoku_edu.feedback.programs.loading.source import parsed
from gomoku_edu.feedback.programs.rows.driving.call import ARGUMENT
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.observing import Observation
from gomoku_edu.feedback.programs.rows.game import RowPosition
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.judging.sitting import Sitting, sit
from gomoku_edu.feedback.programs.rows.positions import Dealer


def sit_other_side(first: RowExam, share: float) -> Generator[str, None, Sitting | None]:
    loaded, game, dealer = first.loaded, first.game, first.dealer
    stones = min(game.size - 5, 4)
    own = dealer.quiet(stones)
    dealer = Dealer(game, dealer.first, 1, dealer.area, dealer.random)
    other = dealer.quiet(stones)
    if not (own and other and first.driver.is_visible):
        return None
    for driver in _turned(first.driver):
        seen = driver.observe(loaded, other, 4)
        if _first_side(driver, other, seen) == 1:
            break
    else:
        return None
    given = [ast.parse(each).body[-1] for each in (first.driver.text(own), driver.text(other))]
    is_pinned = _is_pinned(loaded, *given)
    if is_pinned and not (driver.is_recursive and first.score):
        return None
    exam = RowExam(first.check, driver, dealer, first.depth)
    exam.judges_moves = not is_pinned
    sitting = yield from sit(exam, share)
    telling = [each for each in exam.asked[:100] if exam.plies_needed(each.position)]
    plays_to_lose = sum(bool(each.fault) for each in telling) > len(telling) / 3
    has_no_code = _entry(seen) == _entry(first.driver.observe(loaded, own, 4))
    if sitting.confirmed and (has_no_code or plays_to_lose and driver.fixed):
        return None  # it may never be asked to play this side
    return sitting if exam.is_readable else None


def _turned(driver: Driver) -> Iterator[Driver]:
    """As it is, in case it reads the turn off the board, or with the marks in the call swapped."""
    marks = driver.table.marks
    swaps = {
        (name,): marks[1 - marks.index(value)]
        for name, value in driver.call.start.parts.items()
        if name.startswith(ARGUMENT) and (name,) not in driver.choices
        if type(value) is not bool and value in marks
    }
    singly = [{path: mark} for path, mark in swaps.items() if type(mark) is int]
    for fixed in [{}, *singly, swaps] if singly else [swaps]:
        yield replace(driver, fixed=fixed)


def _first_side(driver: Driver, position: RowPosition, seen: Observation) -> int | None:
    boards = (driver.table.stones(node.board or {}) for node in seen.nodes if node.ply == 1)
    new = [side for each in boards for cell, side in each.items() if cell not in position.moves]
    return new[0] if new else None


def _entry(seen: Observation) -> list[Any]:
    """How the search is begun."""
    return [(each.code, each.line, _flags(each.arguments)) for each in seen.searches[:2]]


def _flags(arguments: dict[str, Any]) -> list[Any]:
    return [
        value for value in arguments.values() if isinstance(value, bool | str) or value in (1, -1)
    ]


def _is_pinned(loaded: Loaded, one: Any, other: Any) -> bool:
    """Do the two calls differ in an argument for which the program only ever gives a constant?"""
    program, name = loaded.program, name_of(one.value.func)
    inside = {n for f in functions_of(program).values() if f.is_search for n in ast.walk(f.node)}
    nodes = [node for each in program.sources.items() for node in ast.walk(parsed(*each))]
    lines = {(node.lineno, node.col_offset) for node in inside if isinstance(node, ast.Call)}
    calls = [n for n in nodes if isinstance(n, ast.Call) and name_of(n.func) == name]
    calls = [call for call in calls if (call.lineno, call.col_offset) not in lines]
    stored = Counter(name_of(n) for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store))
    constants = {
        name_of(node.targets[0])
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant | ast.UnaryOp)
    }

    def is_constant(node: ast.expr) -> bool:
        is_named = name_of(node) in constants and stored[name_of(node)] == 1
        return is_named or isinstance(node, ast.Constant | ast.UnaryOp)

    before, after = (_arguments(each.value) for each in (one, other))
    for place in (n for n in range(len(before)) if ast.dump(before[n]) != ast.dump(after[n])):
        given = [each[place] for each in map(_arguments, calls) if len(each) > place]
        if calls and all(map(is_constant, given)) and len({*map(ast.dump, given)}) < 2:
            return True
    return False


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(each.value for each in call.keywords)]
