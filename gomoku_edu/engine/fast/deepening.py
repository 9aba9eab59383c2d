"""Iterative deepening: search to depth 1, then 2, then 3, and have an answer at any moment.

It wastes less than it seems to. Each depth costs several times all those before it, and
leaves best moves in the table, which order the next one.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from gomoku_edu.engine.fast.incremental import ScoredBoard
from gomoku_edu.engine.fast.negamax import Negamax
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.search.result import SearchResult
from gomoku_edu.weights import WholeWeights


class RootMove(NamedTuple):
    """A move at the root, and its value for the mover as `Negamax` counts it."""

    move: int
    value: int


class Deepening:
    """Ever deeper searches of one unfinished board.

    >>> search = Deepening(Board.from_moves("e5"), (0, 1, 10, 100, 1000, 10000))
    >>> [search.result(depth, Player.O).value for depth in (1, 2, 3, 4)]
    [-3, -52, 11, -101]
    """

    def __init__(
        self, board: Board, weights: WholeWeights, check: Callable[[], None] | None = None
    ) -> None:
        self.board, self.root = board, ScoredBoard.of(board, weights)
        self.negamax = Negamax(self.root, check)
        self.depth = 0  # of the search that is running, or ran last
        self._choices: dict[int, RootMove] = {}  # by depth

    @property
    def nodes(self) -> int:
        return self.negamax.nodes

    def result(self, depth: int, me: Player) -> SearchResult:
        """Exactly the value and move that textbook minimax gives an AI at this depth."""
        move, value = self._deepen_to(depth)
        line, locations = self.line(move, value, depth), self.board.locations
        sign, ended = (1 if me is self.board.to_move else -1), self.is_ending(value)
        return SearchResult(
            sign * ((inf if value > 0 else -inf) if ended else value),
            locations[move], tuple(locations[cell] for cell in line), self.nodes,
            algorithm="fast", depth=depth, me=me, ends_in=len(line) if ended else None,
            position=self.board,
        )  # fmt: skip

    def is_ending(self, value: int) -> bool:
        return abs(value) >= self.negamax.win

    def line(self, move: int, value: int, depth: int) -> list[int]:
        """The principal variation that starts with this move."""
        if move in self.root.wins:
            return [move]
        return [move, *self.negamax.line(self.root.play(move), min(depth, self.depth) - 1, -value)]

    def _deepen_to(self, depth: int) -> RootMove:
        # Two plies at a time: whoever moves last looks better, so odd and even depths disagree.
        # Below depth 3 there is no table to fill.
        depth = min(depth, self.root.empties)
        for step in range(min(depth, 4 - depth % 2), depth + 1, 2):
            if step not in self._choices:
                self._choices[step] = self.choose(step, self._root_order(step))
            self.depth = step
            if self.is_ending(self._choices[step].value):
                break  # looking further cannot change a forced ending
        return self._choices[self.depth]

    def _root_order(self, depth: int) -> list[int]:
        moves = sorted(self.root.moves, key=self.root.gains.__getitem__, reverse=True)
        if earlier := self._choices.get(depth - 2):
            moves.sort(key=lambda move: move != earlier.move)
        return moves

    def choose(self, depth: int, moves: list[int]) -> RootMove:
        """The best of these moves. Their order changes only how long it takes."""
        root, negamax, self.depth = self.root, self.negamax, depth
        negamax.nodes += 1
        if root.wins:
            return RootMove(min(root.wins), negamax.win + root.empties - 1)
        best = None
        for move in moves:
            child = root.play(move)
            if best is None:
                value = -negamax.value(child, depth - 1, -negamax.infinity, negamax.infinity)
                best = RootMove(move, value)
                continue
            # Values are whole numbers, so "at least as good" is "better than one less".
            bar = best.value - 1 if self._wins_tie(move, best) else best.value
            value = -negamax.value(child, depth - 1, -bar - 1, -bar)
            if value > bar:
                best = RootMove(
                    move, -negamax.value(child, depth - 1, -negamax.infinity, 1 - value)
                )
        assert best is not None
        return best

    def _wins_tie(self, move: int, best: RootMove) -> bool:
        """Among equal losses the larger gain is chosen, and otherwise the earlier cell."""
        gains = self.root.gains
        if best.value <= -self.negamax.win and gains[move] != gains[best.move]:
            return gains[move] > gains[best.move]
        return move < best.move
