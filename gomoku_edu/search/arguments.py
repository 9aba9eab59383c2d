"""Checks on what a search is given, and on what its callbacks return."""

import inspect
import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from math import inf
from numbers import Integral, Real
from random import Random
from types import MethodType
from typing import Any

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.chance import is_chance
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position, allowed_moves, has_own_rules, legal_move
from gomoku_edu.search.hooks import SearchHooks

Moves = Callable[[Any], Iterable[Any]]
Estimate = Callable[[Any, Player], float]
Playout = Callable[..., Any]  # (position, dice) gives a move


def check_depth(depth: Any, least: int) -> int:
    """The depth as a whole number, or an error that says what a depth is."""
    if isinstance(depth, bool) or not isinstance(depth, Integral) or int(depth) < least:
        raise ValueError(
            f"depth must be a whole number, {least} or more, not {depth!r:.60}. "
            "It counts the plies (single moves) to look ahead: try depth=2."
        )
    return int(depth)


def check_cutoff(cutoff: object) -> str:
    if cutoff not in (">=", "≥", ">"):
        raise ValueError(
            f'cutoff is ">=" (cut off when α ≥ β) or ">" (only when α > β), not {cutoff!r:.60}.'
        )
    return ">" if cutoff == ">" else ">="


def check_settings(ai: Any) -> None:
    """A MinMaxAI's `depth` and `algorithm`, which may be changed at any time."""
    check_depth(ai.depth, least=1)
    if ai.algorithm not in ai._algorithms:
        choices = " or ".join(map(repr, ai._algorithms))
        raise ValueError(
            f"{type(ai).__name__} has no algorithm {ai.algorithm!r}. Choose {choices}."
        )


def check_sampling(iterations: Any, exploration: Any, seed: Any) -> tuple[int, float, Any]:
    """A Monte Carlo search's settings."""
    if isinstance(iterations, bool) or not isinstance(iterations, Integral) or int(iterations) < 1:
        raise ValueError(
            f"iterations must be a whole number, 1 or more, not {iterations!r:.60}. "
            "It counts the games that are played out: try iterations=1000."
        )
    if not isinstance(exploration, Real) or not 0 <= float(exploration) < inf:
        raise ValueError(
            f"exploration must be a finite number, 0 or more, not {exploration!r:.60}. "
            "Try exploration=1.4."
        )
    if not isinstance(seed, Integral | str | None):
        raise ValueError(f"seed must be a whole number or some text, not {seed!r:.60}.")
    return int(iterations), float(exploration), int(seed) if isinstance(seed, Integral) else seed


def checked_policy(playout: Playout) -> Callable[[Position, Random], Any]:
    """The playout policy, which need not take the dice, and must give one legal move."""
    given = 2 if takes(playout, 2) and not _second_is_optional(playout) else 1

    def policy(position: Position, dice: Random) -> Any:
        move = playout(*(position, dice)[:given])
        try:
            return legal_move(position, move)
        except (IllegalMoveError, UnreadableMoveError) as error:
            hint = "Is a `return` missing?" if move is None else error
            if isinstance(move, list | set):
                hint = "Choose one of them: `return dice.choice(moves)`."
            raise type(error)(
                f"`playout` must return one legal move, not {move!r:.60}. {hint}\n{position}"
            ) from None

    return policy


def _second_is_optional(function: Callable[..., Any]) -> bool:
    """As the radius of `adjacent_moves` is. Such a parameter is not meant for the dice."""
    second = [*inspect.signature(function).parameters.values()][1:2]
    return any(each.default not in (each.empty, None, random) for each in second)


def takes(function: Callable[..., Any], count: int) -> bool:
    """Can it be called with this many arguments?"""
    if isinstance(function, MethodType):
        function, count = function.__func__, count + 1
    return (_binds if inspect.isfunction(function) else _binds.__wrapped__)(function, count)


@lru_cache(maxsize=64)
def _binds(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def check_callbacks(hooks: object, **callbacks: object) -> None:
    for name, callback in callbacks.items():
        if callback is not None and not callable(callback):
            raise TypeError(
                f"{name} must be a function, not {callback!r:.60}. "
                "Pass the function's name, with no brackets after it."
            )
    if hooks is not None and not isinstance(hooks, SearchHooks):
        raise TypeError(
            f"hooks must be an object of a SearchHooks subclass, not {hooks!r:.60}. "
            "Make one with brackets: hooks=MyHooks()."
        )


def no_estimate(position: Position, me: Player) -> float:
    raise ValueError(
        "The search used up its depth before the game ended, and has no estimate. An estimate is "
        "a function that guesses how good an unfinished position is, so that the search can stop "
        "there. Pass one, such as estimate=line_estimate for a Board, or leave out the depth to "
        "search to the end of the game."
    )


def list_moves(position: Position, moves: Moves | None) -> list[Any]:
    """The moves to try in an unfinished position: at least one, and all legal."""
    if is_chance(position):
        raise ValueError(
            "This is a chance node, but minimax and alpha-beta know only MAX and MIN. Use "
            f'expectimax, or for a MinMaxAI, algorithm="expectimax".\n{position!s:.500}'
        )
    given = position.legal_moves() if moves is None else moves(position)
    if isinstance(given, str) or not hasattr(given, "__iter__"):
        hint = " Is a `return` missing?" if given is None else ""
        raise ValueError(f"`moves` must return a list of moves, not {given!r:.60}.{hint}")
    listed = list(given)
    if not listed:
        raise ValueError(
            f"`{'moves' if moves else 'legal_moves'}` returned no moves, but the game "
            f"is not over. Return at least one move for this position:\n{position}"
        )
    if moves is adjacent_moves:
        return allowed_moves(position, listed)
    return listed if moves is None else _legal(position, listed)


def _legal(position: Position, moves: list[Any]) -> list[Any]:
    """Check the moves now: a cutoff could hide a bad one for a long time."""
    try:
        if isinstance(position, Board) and not has_own_rules(position):
            return position._empty_cells(moves)
        legal = list(position.legal_moves())
        return [move if move in legal else legal_move(position, move) for move in moves]
    except (IllegalMoveError, UnreadableMoveError) as error:
        raise type(error)(f"`moves` listed an illegal move. {error}\n{position}") from None


def check_number(value: Any, source: str, position: Position) -> float:
    if (type(value) in (int, float) or isinstance(value, Real)) and value == value:
        # NumPy's numbers become Python's, which can be compared with an Ending.
        return value.item() if hasattr(value, "item") else value  # type: ignore[no-any-return]
    hint = "NaN cannot be compared; it often comes from ∞ − ∞ or 0 × ∞." if value != value else ""
    if value is None:
        hint = "Is a `return` missing?"
    shown = "NaN" if value != value else f"{value!r:.60}"
    raise ValueError(f"`{source}` must return a number, but returned {shown}. {hint}\n{position}")
