"""A copy of a program that prunes nothing: its window stays open, and its cutoffs never fire.

A loop that stops at a constant, such as the score of a win, or after some number of moves, is
left alone. That is the program's own choice of moves.
"""

import ast
from collections.abc import Iterator

from gomoku_edu.feedback.programs.any_game.watched import WatchedCall
from gomoku_edu.feedback.programs.loading.fuel import with_ticks
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.modules import compiled
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.tracing.watching.code.recursion import Function
from gomoku_edu.tracing.watching.code.syntax import names_in, parameters_of


class Pruning:
    """How the functions of one watched call prune."""

    def __init__(self, seen: WatchedCall) -> None:
        self._tests = {
            function: list(_cutoff_tests(function, seen.evidence.code.whole(function).tests))
            for function in seen.functions
            if function.tree
        }
        self.exists = any(self._tests.values()) or any(
            node.cut and node.chooser.function.window for node in seen.choosers
        )
        # A single bound is one side's own, so the other side's search cannot start from it.
        self.suits_both_sides = all(it.window for it, tests in self._tests.items() if tests)
        first = seen.root.calls[0].function
        tested = () if first.window else names_in(*self._tests.get(first, ()))
        self.is_given_a_bound = not set(tested).isdisjoint(parameters_of(first.tree))
        # The variables that carry bounds, and so are no part of a position.
        self.names = {name for function in self._tests for name in function.window or ()}
        for function, tests in self._tests.items():
            self.names |= set() if function.window else _sources_of(tests, function)

    def switched_off(self, program: Program) -> Loaded:
        replaced = {}
        for file in {function.code.co_filename for function in self._tests} & set(program.sources):
            here = [function for function in self._tests if function.code.co_filename == file]
            for number, statement in enumerate(ast.parse(program.sources[file]).body):
                if [each for each in here if self._switch_off(each, statement)]:
                    replaced[file, number] = compiled(with_ticks(statement), file)
        return Loaded(program, replaced)

    def _switch_off(self, function: Function, statement: ast.stmt) -> bool:
        """Edit the function, if it is in this statement. No line changes its number."""
        assert function.tree
        same = (each for each in ast.walk(statement) if isinstance(each, ast.FunctionDef))
        if not (tree := next((each for each in same if each.lineno == function.tree.lineno), None)):
            return False
        places = {(test.lineno, test.col_offset) for test in self._tests[function]}
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare) and (node.lineno, node.col_offset) in places:
                zero = ast.Constant(0)
                node.left, node.ops, node.comparators = zero, [ast.Lt()], [zero]
        if function.window and set(function.window) <= set(parameters_of(tree)):
            opening = ast.parse(f"{', '.join(function.window)} = -1e999, 1e999").body[0]
            tree.body.insert(0, ast.increment_lineno(opening, tree.lineno - 1))
        ast.fix_missing_locations(tree)
        return True


def _cutoff_tests(function: Function, of_scores: dict[int, bool]) -> Iterator[ast.Compare]:
    """The comparisons of two changing scores that end a loop."""
    assert function.tree
    changing = {*parameters_of(function.tree), *_stored(function.tree)}
    for node in ast.walk(function.tree):
        if isinstance(node, ast.If) and node.test.lineno in of_scores:
            in_a_loop = node.lineno in function.outline.looping
            if in_a_loop and isinstance(node.body[-1], ast.Break | ast.Return):
                # `if score > best: best = score` makes a choice, whatever follows it.
                tested = changing - _stored(*node.body)
                yield from (each for each in _parts(node.test) if _compares(each, tested))


def _parts(test: ast.expr) -> Iterator[ast.Compare]:
    """The comparisons whose truth can make this test true."""
    match test:
        case ast.BoolOp(_, parts):
            yield from (each for part in parts for each in _parts(part))
        case ast.IfExp(_, one, other):
            yield from (*_parts(one), *_parts(other))
        case ast.Compare(_, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
            yield test


def _compares(test: ast.Compare, variables: set[str]) -> bool:
    def is_variable(side: ast.expr) -> bool:
        if ast.unparse(side) in variables:
            return True
        if isinstance(side, ast.UnaryOp):
            return is_variable(side.operand)
        return isinstance(side, ast.Attribute | ast.Subscript) and is_variable(side.value)

    return is_variable(test.left) and is_variable(test.comparators[0])


def _stored(*trees: ast.AST) -> set[str]:
    parts = (part for tree in trees for part in ast.walk(tree))
    return {ast.unparse(part) for part in parts if isinstance(getattr(part, "ctx", 0), ast.Store)}


def _sources_of(tests: list[ast.Compare], function: Function) -> set[str]:
    """The names in these tests, and those that they are copied from, as in `low, high = window`."""
    names = set(names_in(*tests))
    for node in ast.walk(function.tree or ast.Pass()):
        if isinstance(node, ast.Assign) and not names.isdisjoint(_stored(node)):
            searches = {code.co_name for code in function.reach.codes} & set(names_in(node.value))
            names |= set() if searches else set(names_in(node.value))
    return names - {"self"}
