"""The chores of one search, which leave `textbook.py` with nothing but the algorithms.

The recursive function returns only a number. `Search` stands between it and its calls, and so
sees every position, move and value go by: enough to find the best line and tell the hooks.
"""

import sys
from collections.abc import Callable, Iterator
from math import inf
from typing import Any, TypeVar, cast

from gomoku_edu.rules.chance import outcomes_of
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.rules.position import Position, check_position, usual_me
from gomoku_edu.search import arguments
from gomoku_edu.search.arguments import Estimate, Moves, check_number
from gomoku_edu.search.hooks import Path, SearchHooks, SearchInfo
from gomoku_edu.search.ranking import SoonestWin
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import INFINITY, Ending

Recursive = TypeVar("Recursive", bound=Callable[..., float])
LONG_GAME = 100  # plies


class Turn:
    """A position whose moves are being tried."""

    def __init__(self, position: Any, path: Path, moves: list[Any], maximises: bool | None) -> None:
        self.position, self.path = position, path
        self.maximises = maximises  # None where nobody chooses
        self.untried: Iterator[Any] | None = iter(moves)  # None once the loop has run to its end
        self.best = 0.0
        self.line: Path = ()  # from the root to the leaf that `best` came from


class Search:
    """One run of a recursive function, from `root`."""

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
        arguments.check_callbacks(hooks, moves=moves, estimate=estimate)
        self.root, self._moves = root, moves
        self._estimate = arguments.no_estimate if estimate is None else estimate
        self.depth = None if depth is None else arguments.check_depth(depth, least=0)
        self.me = usual_me(root) if me is None else as_player(me)
        self.hooks = SearchHooks() if hooks is None else hooks
        self.ranking = estimate if isinstance(estimate, SoonestWin) else None
        self.widest_window = (-INFINITY, INFINITY) if self.ranking else (-inf, inf)
        self.nodes = 0
        self.turn = Turn(None, (), [], None)  # the deepest one; this one is above the root
        self.path: Path = ()  # to the position that is being entered
        self.line: Path = ()  # to the leaf that the latest value came from
        self._borrowed = 0  # how much has been added to Python's recursion limit

    def run(
        self, algorithm: str, function: Callable[..., float], *window: float, cutoff: str = ">="
    ) -> SearchResult:
        """Call the function on the root, and wrap up its answer."""
        self.hooks.start(SearchInfo(algorithm, self.depth, self.me, self._function, cutoff))
        try:
            value = function(self.root, inf if self.depth is None else self.depth, *window)
        finally:
            if self._borrowed:
                sys.setrecursionlimit(sys.getrecursionlimit() - self._borrowed)
        ends_in = value.plies if isinstance(value, Ending) else None
        value = value if ends_in is None else float(value)
        return SearchResult(
            value, self.line[0] if self.line else None, self.line, self.nodes,
            algorithm=algorithm, depth=self.depth, me=self.me, ends_in=ends_in, position=self.root,
        )  # fmt: skip

    def follow(self, function: Recursive) -> Recursive:
        """A decorator: the same function, with the chores done before and after each call."""
        self._function, hooks = function, self.hooks

        def call(position: Any, depth: float, alpha: Any = None, beta: Any = None) -> float:
            parent, path = self.turn, self.path
            self.nodes, self.line = self.nodes + 1, path
            hooks.enter(position, path, depth, alpha, beta)
            if alpha is None:
                value = function(position, depth)
            else:
                value = function(position, depth, alpha, beta)
            if self.turn is not parent:  # it was no leaf
                if self.turn.untried is not None:
                    hooks.cutoff(position, list(self.turn.untried))
                self.turn, self.path, self.line = parent, path, self.turn.line
            hooks.leave(position, value)
            if parent.maximises is not None and (not parent.line or self.is_better(parent, value)):
                parent.best, parent.line = value, self.line
                hooks.better_move(parent.position, path[-1], value)
            return value

        return cast(Recursive, call)

    def is_better(self, turn: Turn, value: float) -> bool:
        """Strictly better, so that the first of equal moves is kept."""
        return value > turn.best if turn.maximises else value < turn.best

    def list_moves(self, position: Position) -> list[Any]:
        return arguments.list_moves(position, self._moves)

    # What the recursive function calls

    def moves(self, position: Position) -> Iterator[Any]:
        """The moves to try, one at a time."""
        listed = self.list_moves(position)
        self.hooks.moves_listed(position, listed)
        return self._in_turn(Turn(position, self.path, listed, position.to_move is self.me))

    def outcomes(self, position: Position) -> Iterator[tuple[float, Any]]:
        """Each (probability, move) of a chance node."""
        probabilities, listed = map(list, zip(*outcomes_of(position), strict=True))
        self.hooks.moves_listed(position, listed)
        self.hooks.chances_listed(position, probabilities)
        turn = Turn(position, self.path, listed, None)
        turn.line = self.path  # nobody can say how the game goes on from here
        return zip(probabilities, self._in_turn(turn), strict=True)

    def _in_turn(self, turn: Turn) -> Iterator[Any]:
        self.turn, path = turn, turn.path
        if len(path) == LONG_GAME and not self._borrowed:
            # `follow` makes each ply two calls, which must not halve how far a search can go.
            self._borrowed = sys.getrecursionlimit()
            sys.setrecursionlimit(2 * self._borrowed)
        for move in turn.untried or ():
            self.path = path + (move,)
            yield move
        turn.untried = None

    def utility(self, position: Position, me: Player) -> float:
        """What a finished game is worth. It is never estimated."""
        value = check_number(position.utility(me), "utility", position)
        if self.ranking and value in (inf, -inf):
            value = self.ranking.ending(value, len(self.path), self.root, self.path, me)
        self.hooks.leaf(position, value, "finished")
        return value

    def estimate(self, position: Position, me: Player) -> float:
        """A guess at what an unfinished game is worth."""
        value = self._estimate(position, me)
        if type(value) is not int:
            value = check_number(value, "estimate", position)
        self.hooks.leaf(position, value, "estimated")
        return value
