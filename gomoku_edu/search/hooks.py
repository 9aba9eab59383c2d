"""How a search tells an onlooker what it is doing."""

import dis
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from gomoku_edu.rules.player import Player

Path = tuple[Any, ...]  # the moves from the root to a position
LeafReason = Literal["finished", "estimated", "table"]


@dataclass(frozen=True)
class SearchInfo:
    """Which search is about to run. `function` is its recursive function."""

    algorithm: str
    depth: int | None
    me: Player
    function: Callable[..., Any] | None = None
    cutoff: str = ">="
    root: Any = None  # these two are for Monte Carlo search
    exploration: float | None = None

    @property
    def lines(self) -> dict[str, int]:
        """The line of `function` that does each thing, as its compiled code numbers it."""
        if self.function is None:
            return {}
        uses: dict[object, list[int]] = {}  # for each name and operator, the lines that use it
        for step in dis.get_instructions(self.function):
            if step.positions and step.positions.lineno:
                uses.setdefault(step.argval, []).append(step.positions.lineno)
        found = {moment: pick(uses[name]) for moment, name, pick in _MOMENTS if name in uses}
        if "alpha" not in uses:
            found = {key: line for key, line in found.items() if key not in ("alpha", "beta")}
        after_decorator = self.function.__code__.co_firstlineno + 1
        return {"enter": after_decorator, **found, "leave": max(map(max, uses.values()))}


# A moment of the search, what its line uses, and whether that is the first or the last such line.
_MOMENTS = (
    ("finished", "utility", min), ("estimated", "estimate", min), ("table", "recall", min),
    ("listed", "moves", min), ("max", "max", min), ("min", "min", min),
    ("alpha", "max", max), ("beta", "min", max), ("cutoff", ">=", max), ("cutoff", ">", max),
    ("chances", "outcomes", min), ("average", "weighted_sum", min),
    ("select", "select", min), ("expand", "expand", min), ("simulate", "simulate", min),
    ("back up", "back_up", min),
)  # fmt: skip


class Iteration(NamedTuple):
    """One round of Monte Carlo search."""

    path: Path  # to the node that was added, or to a finished game that was there already
    listed: tuple[Any, ...]  # the moves of that node's parent
    chances: tuple[float, ...]  # their probabilities, if luck moves there
    playout: tuple[Any, ...]  # the moves from that node to the end of the game
    score: float  # what the game was worth to X
    reward: float  # X's, from 0 to 1
    shrink: float  # less than 1 if that score was the largest yet: see rewards.py


class SearchHooks:
    """Subclass this, and override only the moments that you care about.

    To stop a search early, raise any exception from a hook.

    >>> from gomoku_edu import Tree, alphabeta
    >>> class ShowLeaves(SearchHooks):
    ...     def leaf(self, position, value, reason):
    ...         print(value, end=" ")
    >>> _ = alphabeta(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), hooks=ShowLeaves())
    3 12 8 2 14 5 2
    """

    def start(self, info: SearchInfo) -> None:
        """The search begins."""

    def enter(
        self, position: Any, path: Path, depth: float, alpha: float | None, beta: float | None
    ) -> None:
        """The moves in `path` led to `position`, with `depth` plies left (∞ if no limit).

        Plain minimax has no `alpha` or `beta`, and passes None.
        """

    def moves_listed(self, position: Any, moves: Sequence[Any]) -> None:
        """These moves will be tried, in this order."""

    def chances_listed(self, position: Any, probabilities: Sequence[float]) -> None:
        """This is a chance node, and the moves just listed have these probabilities."""

    def leaf(self, position: Any, value: float, reason: LeafReason) -> None:
        """The position gets a value with no search.

        The reason is "finished" (the game is over), "estimated" (the depth is used up) or
        "table" (a transposition table remembers it).
        """

    def better_move(self, position: Any, move: Any, value: float) -> None:
        """`move` is the best so far for the player to move in `position`."""

    def cutoff(self, position: Any, skipped: Sequence[Any]) -> None:
        """The window has closed, so `skipped` cannot matter. After the last move it is empty."""

    def leave(self, position: Any, value: float) -> None:
        """The search returns `value` for `position`. Each `enter` has its `leave`."""

    def iteration(self, iteration: Iteration) -> None:
        """Monte Carlo search has played a game out. It calls only this and `start`."""
