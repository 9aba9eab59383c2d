"""Which of an AI's methods have been replaced, and how a replaced `score` may be called."""

from collections.abc import Callable
from types import MethodType
from typing import Any

from gomoku_edu.search.arguments import takes


def overrides(ai: Any, name: str) -> bool:
    """Has a subclass, or an assignment, replaced this method?"""
    method = getattr(ai, name)
    own = type(method) is MethodType and method.__func__ in ai._as_written
    return not (own and method.__self__ is ai)


def has_own_line_score(ai: Any) -> bool:
    """Has `score` been replaced by one that takes a line?"""
    return overrides(ai, "score") and takes(ai.score, 3)


def whole_board_score(ai: Any) -> Callable[..., float]:
    """`ai.score`, to call with no line. If it cannot do without one, its sum over the lines."""
    score: Callable[..., Any] = ai.score
    if not overrides(ai, "score") or takes(score, 2):
        return score
    return lambda board, player: sum(score(board, player, line) for line in board.lines)
