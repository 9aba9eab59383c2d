"""A limit on work that is counted, not timed, so that the same code gets the same report."""

import ast
from functools import partial
from itertools import chain, repeat
from operator import length_hint
from typing import NoReturn

TICK = "_gomoku_edu_tick"  # a program finds `Fuel.tick` under this built-in name


class OutOfFuel(BaseException):
    """The code went on for longer than it was allowed."""


class Fuel:
    """Each call of a function and each turn of a loop uses one unit.

    >>> fuel = Fuel(5)
    >>> fuel.tick(), fuel.used
    (None, 1)
    """

    def __init__(self, units: int) -> None:
        self._units, self._left = units, repeat(None, units)
        self._refused: list[None] = []
        run_out = partial(_run_out, self._refused)
        self.tick = chain(self._left, iter(run_out, None)).__next__  # no Python runs in a tick

    @property
    def ran_out(self) -> bool:
        """Even if a bare `except:` hid it."""
        return bool(self._refused)

    @property
    def used(self) -> int:
        return self._units - length_hint(self._left)


def _run_out(refused: list[None]) -> NoReturn:
    refused.append(None)
    raise OutOfFuel


def with_ticks(statement: ast.stmt, everywhere: bool = True) -> ast.stmt:
    """The statement, changed in place so that it uses fuel: at least in its `while` loops."""
    for node in list(ast.walk(statement)):
        if isinstance(node, (ast.FunctionDef, ast.For, ast.While) if everywhere else ast.While):
            tick = ast.Expr(ast.Call(ast.Name(TICK, ast.Load()), [], []))
            for part in ast.walk(tick):
                vars(part).update(lineno=node.lineno, end_lineno=node.lineno)
                vars(part).update(col_offset=0, end_col_offset=0)
            described = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            node.body.insert(described, tick)
    return statement
