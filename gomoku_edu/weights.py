"""The line heuristic's weights: checking them, and keeping sums of fractional ones exact.

Floats round, so 0.1 + 0.2 is not 0.3, and two searches that add in another order could break a tie
differently. So weights are added as whole numbers, of tenths, say, and divided once at the end.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from math import isfinite
from numbers import Integral, Real
from typing import Any

from gomoku_edu.rules.board import Board

Weights = tuple[float, ...]  # weights[n] scores a winnable line with n marks
WholeWeights = tuple[int, ...]
DIGITS = 12  # a float holds 15, and a board's sum is up to a thousand times its largest weight


@cache
def powers_of_ten(win_length: int) -> WholeWeights:
    return (0, *(10**power for power in range(win_length)))


def weights_for(board: Board, weights: Sequence[float] | None = None) -> Weights:
    """One weight for each number of marks that a line of this board can hold.

    >>> weights_for(Board())
    (0, 1, 10, 100, 1000, 10000)
    """
    if weights is None:
        return powers_of_ten(board._grid.win_length)
    table, needed = check_weights(weights), board._grid.win_length + 1
    if len(table) < needed:
        raise ValueError(
            f"There are {len(table)} weights, but a line here holds 0 to {board.win_length} "
            f"marks. Give {needed} weights, one for each number of marks."
        )
    whole_weights(table[:needed])  # it may refuse them
    return table[:needed]


def check_weights(weights: Iterable[float]) -> Weights:
    """The weights as a tuple of Python's own numbers."""
    try:
        if isinstance(weights, dict | set):
            raise TypeError
        return tuple([each if type(each) is int else _number(each) for each in weights])
    except TypeError:
        raise ValueError(
            f"weights must be a list of finite numbers, like [0, 1, 10, 100, 1000, 10000], "
            f"not {weights!r:.80}. weights[n] scores a winnable line with n marks."
        ) from None


def _number(weight: Any) -> float:
    if type(weight) is not float and isinstance(weight, Integral):
        return int(weight)
    if not (isinstance(weight, float | Real | Decimal) and isfinite(weight)):
        raise TypeError
    return int(float(weight)) if float(weight).is_integer() else float(weight)


@lru_cache(maxsize=64)
def whole_weights(weights: Weights) -> tuple[WholeWeights, int]:
    """The weights times a power of ten that makes them whole numbers, and that power.

    >>> whole_weights((0, 0.25, 1.5, 10))
    ((0, 25, 150, 1000), 100)
    """
    exact = [_as_written(weight) for weight in weights]
    needed = max(-int(each.as_tuple().exponent) for each in exact)
    # The last weight is for a won game, which no search estimates.
    places = max(0, min(needed, 300, DIGITS - 1 - max(map(abs, exact[:-1])).adjusted()))
    if places < min(needed, 3):
        raise ValueError(
            f"These weights are too far apart to add up exactly: {weights!r:.100}. "
            "Round them to whole numbers."
        )
    scale = 10**places
    pairs = zip(weights, exact, strict=True)
    return tuple(w * scale if type(w) is int else round(e * scale) for w, e in pairs), scale


def scaled_back(total: float, scale: int) -> float:
    """A sum of whole weights, in the units that the weights were given in."""
    return total if scale == 1 else total / scale


def exact_sum(numbers: Iterable[float]) -> float:
    """The sum as it is done on paper.

    >>> exact_sum([0.3, -0.1]), 0.3 - 0.1
    (0.2, 0.19999999999999998)
    """
    terms = list(numbers)
    if {*map(type, terms)} - {int} != {float} or not all(map(isfinite, terms)):
        return sum(terms)
    return float(sum(map(_as_written, terms)))


def difference(mine: float, theirs: float) -> float:
    """`mine - theirs`, with no rounding error."""
    return mine - theirs if type(mine) is not float else exact_sum([mine, -theirs])


def _as_written(number: float) -> Decimal:
    return Decimal(number if type(number) is int else repr(number))
