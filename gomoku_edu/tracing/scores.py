"""Reading what a function returned. A student's may be a score, a move or a pair."""

from math import isclose
from numbers import Real
from typing import Any

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import Ending, probability_text, value_text
from gomoku_edu.tracing.search_tree import SearchTree, Selection, UcbTerms
from gomoku_edu.tracing.snapshot import Label, is_call
from gomoku_edu.tracing.watching.values.texts import written

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MOST_TERMS = 6  # of a weighted sum


def is_number(value: Any) -> bool:
    if type(value) in (int, float):
        return value == value  # type: ignore[no-any-return]
    if value is None:
        return False
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def is_finite(number: Any) -> bool:
    """Unlike `math.isfinite`, it takes a whole number too large for a float, as endless."""
    return bool(abs(number) < 1e300)


def score_in(returned: Any, slot: int = 0) -> Any:
    """The score inside a returned value, or None. `slot` chooses between two numbers.

    >>> score_in(3), score_in((Location(4, 4), 7)), score_in(Location(4, 4))
    (3, 7, None)
    """
    if isinstance(returned, SearchResult):
        return returned.value
    if isinstance(returned, tuple | list) and not isinstance(returned, Location):
        numbers = [part for part in returned[:4] if is_number(part)]
        return numbers[slot] if numbers else None
    return returned if is_number(returned) else None


def result_text(value: Any, position: Any) -> str:
    """All that a call with no score returned, with cells called by their names."""

    def named(part: Any, depth: int) -> Any:
        if type(part) in (list, tuple) and depth and len(part) <= 1000:
            return type(part)(named(each, depth - 1) for each in part)
        return Label(plain_text(part, position)) if isinstance(part, Location) else part

    if isinstance(value, list | tuple | set | frozenset | dict):
        return written(named(value, 3))
    return plain_text(value, position)


def score_for(tree: SearchTree, node: int, player: Player) -> Any:
    """The node's score from this player's side, or None."""
    number = tree.score(node)
    if number is None or tree.view(node) is player:
        return number
    if isinstance(number, Ending):
        return Ending(-number, number.plies, -number.tiebreak)
    return -number


def number_text(number: float) -> str:
    """Like `value_text`, but a win or loss with a known distance says it."""
    if isinstance(number, Ending) and number.plies > 0:
        return f"{value_text(number)} in {number.plies}"
    return value_text(number)


def counted(number: int, noun: str) -> str:
    return f"{_SMALL[number] if number < 10 else number} {noun}{'' if number == 1 else 's'}"


def wins_number(wins: float) -> str:
    return f"{wins:.{2 if wins < 10 else 1}f}".rstrip("0").rstrip(".") or "0"


def wins_text(visits: int, wins: float) -> str:
    """
    >>> wins_text(7, 4.5), wins_text(20, 10.0)
    ('4.5/7', '10/20')
    """
    return f"{wins_number(wins)}/{visits}"


def ucb_sum(terms: UcbTerms) -> str:
    """
    >>> ucb_sum(UcbTerms(1, 0.5, 1.25, 1.75)), ucb_sum(UcbTerms(1, 1 / 3, 1 / 3, 2 / 3))
    ('0.500 + 1.250 = 1.750', '0.333 + 0.333 ≈ 0.667')
    """
    rate, bonus, total = (round(number, 3) for number in terms[1:])
    return (
        f"{rate:.3f} + {bonus:.3f} {'=' if same_number(rate + bonus, total) else '≈'} {total:.3f}"
    )


def leading(choice: Selection, most: int, chosen: int | None = None) -> list[UcbTerms]:
    """The children with the highest UCB, from left to right."""
    top = sorted(choice.terms, key=lambda terms: (terms.node != chosen, -terms.ucb))[:most]
    return [terms for terms in choice.terms if terms in top]


def plain_text(value: Any, position: Any = None, nested: bool = False) -> str:
    """Any value in a few characters, with cells called by their names.

    >>> plain_text((float('-inf'), Location(4, 4)), Board())
    '(−∞, e5)'
    """
    if is_call(position):
        return written(value)
    if is_number(value):
        return number_text(value)
    if isinstance(value, Player):
        return value.name
    if isinstance(value, SearchResult):
        return value_text(value.value)
    if isinstance(value, Location):
        on_board = isinstance(position, Board) and value in position._grid.index
        return move_name(position, value) if on_board else str(tuple(value))
    if isinstance(value, dict) and 0 < len(value) <= 3 and not nested:
        pairs = (f"{key!r:.20}: {plain_text(part, position, True)}" for key, part in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, tuple) and len(value) == 2 and all(map(is_number, value)):
        return f"({number_text(value[0])}, {number_text(value[1])})"  # such as a cell
    if isinstance(value, tuple | list | set | frozenset | dict):
        if nested or len(value) > 4 or not isinstance(value, tuple | list):
            return f"[{len(value)} item{'' if len(value) == 1 else 's'}]"
        inside = ", ".join(plain_text(part, position, nested=True) for part in value)
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    try:
        text = " ".join(repr(value)[:200].split())
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= 40 else text[:39] + "…"


def weighted_sum(tree: SearchTree, node: int) -> str:
    """A chance node's sum, such as "0.9×2 + 0.1×3". It is empty if a part is not known."""
    terms = []
    for child in tree.children(node):
        odds, number = tree.probability(child), score_for(tree, child, tree.view(node))
        if odds is None or number is None:
            return ""
        factor = value_text(number) if number >= 0 else f"({value_text(number)})"
        terms.append(f"{probability_text(odds)}×{factor}")
    return " + ".join(terms if len(terms) <= MOST_TERMS else [*terms[:3], "…", terms[-1]])


def same_number(a: float, b: float) -> bool:
    """Equal, apart from the rounding that comes of adding in another order.

    >>> same_number(0.1 + 0.2, 0.3), same_number(10**12, 10**12 + 1)
    (True, False)
    """
    if isinstance(a, int) and isinstance(b, int):
        return a == b
    try:
        return isclose(a, b, rel_tol=1e-11, abs_tol=1e-9)
    except OverflowError:
        return False
