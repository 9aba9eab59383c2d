"""One run of a search: what stays fixed during it, and the checks on what callbacks return.

Keeping these chores here leaves `textbook.py` with nothing but the algorithms.
"""

from collections.abc import Callable, Iterable
from math import inf
from numbers import Integral, Real
from typing import Any

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.rules.position import Position, check_position
from gomoku_edu.search.hooks import LeafReason, Path, SearchHooks, SearchInfo
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import ABOVE_ALL, BELOW_ALL, Ending

Moves = Callable[[Any], Iterable[Any]]
Estimate = Callable[[Any, Player], float]
Answer = tuple[float, Path]  # a value, and the path to the leaf that it came from


class Job:
    """A search waiting to be run by one of the recursive functions."""

    widest_window: tuple[float, float] = (-inf, inf)

    def __init__(
        self,
        root: Position,
        depth: int | None,
        me: Player | None,
        moves: Moves | None,
        estimate: Estimate | None,
        hooks: SearchHooks | None,
    ) -> None:
        check_position(root)
        _check_callbacks(moves, estimate, hooks)
        self.root, self.moves, self.estimate = root, moves, estimate
        self.depth = None if depth is None else check_depth(depth, least=0)
        self.me = root.to_move if me is None else as_player(me)
        self.hooks = SearchHooks() if hooks is None else hooks
        self.nodes = 0

    def run(self, algorithm: str, function: Callable[..., Answer], *window: float) -> SearchResult:
        """Call `function` on the root, and wrap up its answer."""
        self.hooks.start(SearchInfo(algorithm, self.depth, self.me, function))
        depth = inf if self.depth is None else self.depth
        value, line = function(self, self.root, (), depth, *window)
        ends_in = value.plies if isinstance(value, Ending) else None
        value = value if ends_in is None else float(value)
        return SearchResult(
            value, line[0] if line else None, line, self.nodes,
            algorithm=algorithm, depth=self.depth, me=self.me, ends_in=ends_in, position=self.root,
        )  # fmt: skip

    def list_moves(self, position: Position) -> list[Any]:
        """The moves to try in an unfinished position."""
        listed = position.legal_moves() if self.moves is None else self.moves(position)
        if isinstance(listed, str) or not hasattr(listed, "__iter__"):
            hint = " Is a `return` missing?" if listed is None else ""
            raise ValueError(f"`moves` must return a list of moves, not {listed!r:.60}.{hint}")
        moves = list(listed)
        if not moves:
            raise ValueError(
                f"`{'moves' if self.moves else 'legal_moves'}` returned no moves, but the game "
                f"is not over. Return at least one move for this position:\n{position}"
            )
        always_legal = self.moves is None or self.moves is adjacent_moves
        return moves if always_legal else _legal(position, moves)

    def leaf_value(self, position: Position, path: Path) -> tuple[float, LeafReason]:
        """The value of a position where the search stops. A finished game is never estimated."""
        if position.is_over:
            return _number(position.utility(self.me), "utility", position), "finished"
        if self.estimate is None:
            raise ValueError(
                f"The search used up its depth ({self.depth}) before the game ended, and has no "
                "estimate. An estimate is a function that guesses how good an unfinished position "
                "is, so that the search can stop there. Pass one, such as estimate=line_estimate "
                "for a Board, or leave out the depth to search to the end of the game."
            )
        value = self.estimate(position, self.me)
        if type(value) is not int:
            value = _number(value, "estimate", position)
        return value, "estimated"


class RankedJob(Job):
    """A job for an AI, which prefers the soonest win and the latest loss.

    With plain infinities all wins look alike, so an AI might put its win off for ever.
    Here each real win or loss is an `Ending`, and the same algorithms tell them apart.
    """

    widest_window = (BELOW_ALL, ABOVE_ALL)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._looks: tuple[Any, float] | None = None  # the latest first move, and its estimate

    def leaf_value(self, position: Position, path: Path) -> tuple[float, LeafReason]:
        value, reason = super().leaf_value(position, path)
        if reason == "finished" and value in (inf, -inf):
            mover_loses = (value < 0) == (self.root.to_move is self.me)
            tiebreak = self._looks_after(path[0]) if mover_loses and len(path) > 1 else 0
            value = Ending(value, len(path), tiebreak)
        return value, reason

    def _looks_after(self, first_move: Any) -> float:
        """Among equally late losses, the mover picks the move that looks best just after it."""
        if self._looks is None or self._looks[0] is not first_move:
            self._looks = first_move, super().leaf_value(self.root.play(first_move), ())[0]
        return self._looks[1]


def check_depth(depth: Any, least: int) -> int:
    """The depth as a whole number, or an error that says what a depth is."""
    if isinstance(depth, bool) or not isinstance(depth, Integral) or int(depth) < least:
        raise ValueError(
            f"depth must be a whole number, {least} or more, not {depth!r:.60}. "
            "It counts the plies (single moves) to look ahead: try depth=2."
        )
    return int(depth)


def _check_callbacks(moves: object, estimate: object, hooks: object) -> None:
    for name, callback in (("moves", moves), ("estimate", estimate)):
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


def _legal(position: Position, moves: list[Any]) -> list[Any]:
    """Check the moves now: a cutoff could hide a bad one for a long time."""
    if not isinstance(position, Board):
        legal = list(position.legal_moves())
        for move in moves:
            if move not in legal:
                raise IllegalMoveError(f"`moves` listed the illegal move {move!r}. Legal: {legal}.")
        return moves
    try:
        return position._empty_cells(moves)
    except (IllegalMoveError, UnreadableMoveError) as error:
        raise type(error)(f"`moves` listed an illegal move. {error}\n{position}") from None


def _number(value: Any, source: str, position: Position) -> float:
    if (type(value) in (int, float) or isinstance(value, Real)) and value == value:
        # NumPy's numbers become Python's, which can be compared with an Ending.
        return value.item() if hasattr(value, "item") else value  # type: ignore[no-any-return]
    hint = "NaN cannot be compared; it often comes from ∞ − ∞ or 0 × ∞." if value != value else ""
    if value is None:
        hint = "Is a `return` missing?"
    shown = "NaN" if value != value else f"{value!r:.60}"
    raise ValueError(f"`{source}` must return a number, but returned {shown}. {hint}\n{position}")
