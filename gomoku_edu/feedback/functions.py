"""Checks of a student's code. Each returns a Report, whatever that code does.

The options that they share:

positions: your own positions to test on, in place of the seeded boards.
reference: your own right answer, a function like `f`. It is never shown.
seed: a whole number or text, which chooses the boards.
seconds: the processor time allowed for one call of `f`.
"""

import inspect
import os
from collections.abc import Callable, Iterable
from math import inf
from random import Random
from typing import Any

from gomoku_edu.feedback.checks.boards import (
    chance_trees,
    search_boards,
    telling_boards,
    unfinished_boards,
)
from gomoku_edu.feedback.checks.cases import FULL_WINDOW, Case, Failure
from gomoku_edu.feedback.checks.judge import CheckResult, is_stub, name_of
from gomoku_edu.feedback.checks.oracle import Depth, Oracle
from gomoku_edu.feedback.checks.tasks.ai import AITask
from gomoku_edu.feedback.checks.tasks.board import EstimateTask, MovesTask, usual_moves
from gomoku_edu.feedback.checks.tasks.search import MAX_NODES, SearchTask, accepts, is_fair
from gomoku_edu.feedback.diagnosis.examine import examine, refuse
from gomoku_edu.feedback.diagnosis.report import Report
from gomoku_edu.heuristics import adjacent_moves, line_estimate
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position, check_position
from gomoku_edu.search.arguments import Estimate, Moves, check_depth

SECONDS = 5.0
TIME_FACTOR = "GOMOKU_EDU_TIME_FACTOR"
MAX_POSITIONS = 1000
Function = Callable[..., Any]
Positions = Iterable[Position] | None


def check_moves(
    f: Function,
    *,
    positions: Positions = None,
    reference: Moves | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check that `f(board)` lists the same moves as `adjacent_moves`, in any order.

    >>> check_moves(lambda board: [(4, 4)]).passed
    False
    """
    _check_functions(f=f, reference=reference)
    boards = _unfinished(positions, _random(seed))
    task = MovesTask([Case(board) for board in boards], positions is None, reference)
    return Report(examine(f, task, time_limit(seconds)))


def check_estimate(
    f: Function,
    *,
    positions: Positions = None,
    reference: Estimate | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check that `f(board, me)` gives the same values as `line_estimate`."""
    _check_functions(f=f, reference=reference)
    boards = _unfinished(positions, _random(seed))
    if reference is None and not all(isinstance(board, Board) for board in boards):
        raise ValueError("Only a Board has a standard estimate. Pass yours as reference=...")
    cases = [Case(board, me) for board in boards for me in Player]
    return Report(
        examine(f, EstimateTask(cases, positions is None, reference), time_limit(seconds))
    )


def check_minimax(
    f: Function,
    *,
    positions: Positions = None,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    reference: Function | None = None,
    depths: Iterable[int | None] | None = None,
    returns: str = "value",
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check that `f(board, depth, me)` returns the minimax value for `me`, whoever is to move.

    moves, estimate: what `f` is built on. For a Board they default to `adjacent_moves` and
        `line_estimate`; another game has all its legal moves, and is searched to its end.
    depths: the depths to try. `[None]` calls `f(position, me)`, which searches all legal moves
        to the end. That is also assumed if you give `positions` and `f` takes no depth.
    returns: "value"; "pair" for (value, move); or "move". Any best move will do.

    >>> from gomoku_edu import Tree
    >>> def greedy(tree, me):
    ...     if tree.is_over:
    ...         return tree.utility(me)
    ...     return max(greedy(tree.play(move), me) for move in tree.legal_moves())
    >>> check_minimax(greedy, positions=[Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])]).mistake
    'never-minimises'
    """
    task = _search_task(f, None, positions, moves, estimate, reference, depths, seed, returns)
    return Report(examine(f, task, time_limit(seconds)))


def check_alphabeta(
    f: Function,
    *,
    positions: Positions = None,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    reference: Function | None = None,
    depths: Iterable[int | None] | None = None,
    returns: str = "value",
    cutoff: str | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check that `f(board, depth, me, alpha, beta)` returns the minimax value, and prunes.

    It is called with α = −∞ and β = +∞. Any move order will do, fail-hard or fail-soft. The
    options are those of `check_minimax`, and:

    cutoff: ">" forbids a cutoff on a tie, and ">=" requires it. By default either will do.
    """
    if cutoff not in (None, ">", ">="):
        raise ValueError(f'cutoff must be ">", ">=" or None for either, not {cutoff!r:.60}.')
    task = _search_task(
        f, FULL_WINDOW, positions, moves, estimate, reference, depths, seed, returns
    )
    task.cutoff = cutoff
    return Report(examine(f, task, time_limit(seconds)))


def check_expectimax(
    f: Function,
    *,
    positions: Positions = None,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    reference: Function | None = None,
    depths: Iterable[int | None] | None = None,
    returns: str = "value",
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check that `f(position, me)` or `f(position, depth, me)` returns the expectimax value.

    By default it is tried on seeded Trees with Chance nodes. The options are `check_minimax`'s.

    >>> def fearful(tree, me):
    ...     if tree.is_over:
    ...         return tree.utility(me)
    ...     values = [fearful(tree.play(move), me) for move in tree.legal_moves()]
    ...     return max(values) if tree.to_move is me and not tree.outcomes() else min(values)
    >>> check_expectimax(fearful).mistake
    'chance-as-choice'
    """
    positions = chance_trees(_random(seed)) if positions is None else positions
    task = _search_task(f, None, positions, moves, estimate, reference, depths, seed, returns, True)
    return Report(examine(f, task, time_limit(seconds)))


def check_ai(
    cls: type,
    *,
    positions: Positions = None,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check a MinMaxAI subclass, built as `cls(me, depth)` or `cls(me)`.

    Its moves must be legal, its estimate a number for `self.me`, and it must take a win and
    block a loss. Give `moves(board)` or `estimate(board, me)` to require exactly those.
    """
    _check_functions(moves=moves, estimate=estimate)
    random, limit = _random(seed), time_limit(seconds)
    task = AITask(_unfinished(positions, random), positions is None, moves, estimate, random)
    if fault := _not_an_own_ai(cls):
        return Report(refuse(CheckResult(task, name_of(cls)), fault))
    return Report(examine(cls, task, limit))


def _not_an_own_ai(cls: Any) -> Failure | None:
    if cls is None or cls is ...:
        return Failure("not-attempted", "There is nothing in it to check.")
    if not (isinstance(cls, type) and issubclass(cls, MinMaxAI)):
        kind = "class that does not inherit from MinMaxAI"
        return Failure(
            "not-an-ai", f"It is a {kind if isinstance(cls, type) else type(cls).__name__}."
        )
    missing = {name for name in ("moves", "estimate") if is_stub(getattr(cls, name))}
    if missing := missing | cls.__abstractmethods__:
        return Failure("not-attempted", f"Still to write: {', '.join(sorted(missing))}.")
    own = [vars(each) for each in cls.__mro__ if not each.__module__.startswith("gomoku_edu.")]
    if not any(callable(each[name]) for each in own for name in each if name[:2] != "__"):
        return Failure("calls-library", "It inherits every method from the library's own AI.")
    return None


def _search_task(
    f: Function,
    window: tuple[float, float] | None,
    positions: Positions,
    moves: Moves | None,
    estimate: Estimate | None,
    reference: Function | None,
    depths: Iterable[int | None] | None,
    seed: int | str,
    returns: str,
    luck: bool = False,
) -> SearchTask:
    if returns not in ("value", "pair", "move"):
        raise ValueError(f'returns must be "value", "pair" or "move", not {returns!r:.60}.')
    _check_functions(f=f, moves=moves, estimate=estimate, reference=reference)
    random, wanted = _random(seed), _depths(depths)
    given = None if positions is None else _positions(positions)
    if given and wanted is None and estimate is None and _takes_no_depth(f, window, given):
        wanted = [None]
    usual = (lambda position: position.legal_moves()) if wanted == [None] else usual_moves
    oracle = Oracle(moves or usual, estimate, luck)
    if given:
        plan = [(each, wanted or _depths_for(each, oracle, estimate is not None)) for each in given]
    elif wanted == [None]:
        raise ValueError("A search with no depth needs small games: pass positions=[...].")
    else:
        most = 2000 if window or wanted else 600  # only deep cutoffs need the larger trees
        plan = [
            (board, [depth for depth in wanted or each if oracle.nodes(board, depth, most) < inf])
            for board, each in search_boards(random)
        ]
    cases = [
        Case(each, me, depth, window, returns=returns)
        for each, some in plan
        for depth in some
        for me in Player
    ]
    # Other moves could make a board of one row huge, and other code may not expect one.
    is_usual = (
        moves in (None, adjacent_moves) and estimate in (None, line_estimate) and not reference
    )
    for board, depth, me in () if given else telling_boards(pruning=window is not None):
        if depth in (wanted or [depth]) and (is_usual or board.rows > 1):
            cases.append(Case(board, me, depth, window, returns=returns))
    if cases and not (cases := list(filter(is_fair, cases))):
        raise ValueError("There is no move to choose: give unfinished games, and depths above 0.")
    if not cases:
        raise ValueError("The seeded boards are too large for these depths: pass positions=[...].")
    return SearchTask(list(dict.fromkeys(cases)), given is None, oracle, reference)


def _depths_for(position: Any, oracle: Oracle, has_estimate: bool) -> list[Depth]:
    """As deep as is quick. With no estimate, the depth must reach the end of the game."""
    if has_estimate or isinstance(position, Board):
        most = {0: 1, 1: MAX_NODES, 2: 5000, 3: 1500, 4: 1500}
        return [depth for depth in most if oracle.nodes(position, depth, most[depth]) < inf]
    fits = oracle.nodes(position, None, MAX_NODES) < inf
    return [oracle.height(position) if fits else None]


def _takes_no_depth(f: Function, window: object, positions: list[Any]) -> bool:
    if not callable(f) or any(
        isinstance(p, Board) and len(p.legal_moves()) > 12 for p in positions
    ):
        return False
    count = 4 if window else 2
    if accepts(f, count + 1):  # the extra parameter may be an option, like indent=0
        try:
            return list(inspect.signature(f).parameters)[1:2] in (["me"], ["player"])
        except ValueError:
            return False
    return accepts(f, count)


def _depths(depths: Iterable[int | None] | None) -> list[Depth] | None:
    if depths is None:
        return None
    listed = list(depths) if isinstance(depths, Iterable) else []
    if not listed or (None in listed and len(listed) > 1):
        raise ValueError(f"depths must be a list like [1, 2, 3], or [None], not {depths!r:.60}.")
    return [None if depth is None else check_depth(depth, least=0) for depth in listed]


def _positions(positions: Any) -> list[Any]:
    if hasattr(positions, "legal_moves") or not isinstance(positions, Iterable):
        raise TypeError("positions must be a list. For one position, write positions=[board].")
    listed = [each for _, each in zip(range(MAX_POSITIONS + 1), positions, strict=False)]
    if not 1 <= len(listed) <= MAX_POSITIONS:
        raise ValueError(f"Give 1 to {MAX_POSITIONS:,} positions, or leave `positions` out.")
    for position in listed:
        try:
            check_position(position)
        except TypeError as error:
            error.add_note("For a program with a board of its own, use check_program instead.")
            raise
        if type(position).__hash__ is None:
            raise TypeError("A position must be hashable. For a dataclass, use frozen=True.")
    return list(dict.fromkeys(listed))


def _unfinished(positions: Positions, random: Random) -> list[Any]:
    """A search never asks for the moves or the estimate of a finished game."""
    given = unfinished_boards(random) if positions is None else _positions(positions)
    if unfinished := [position for position in given if not position.is_over]:
        return unfinished
    raise ValueError("Every one of these positions is a finished game. Give some unfinished ones.")


def check_seed(seed: object) -> None:
    if not isinstance(seed, int | str):
        raise TypeError(f"seed must be a whole number or text, not {seed!r:.60}.")


def _random(seed: int | str) -> Random:
    check_seed(seed)
    return Random(f"{seed:x}" if isinstance(seed, int) else seed.encode("utf-8", "surrogatepass"))


def _check_functions(**functions: object) -> None:
    for name, function in functions.items():
        if not (function is None or callable(function) or (name == "f" and function is ...)):
            raise TypeError(
                f"{'The thing to check' if name == 'f' else name} must be a function, not "
                f"{function!r:.60}. Pass the function's name, with no brackets after it."
                + " For a whole file, use check_program."
                * isinstance(function, str | os.PathLike)
            )


def time_limit(seconds: float) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < inf:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r:.60}.")
    text = os.environ.get(TIME_FACTOR) or "1"
    try:
        factor = float(text)
    except ValueError:
        factor = 0
    if not 0 < factor < inf:
        raise ValueError(f"{TIME_FACTOR} must be a number above 0, like 3, not {text!r:.60}.")
    return seconds * factor
