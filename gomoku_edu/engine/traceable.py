"""Textbook alpha-beta with two switches, ordering and a table, for watching what each buys.

Compare `tuned_value` with `alphabeta_value` in search/textbook.py. This version works on
ordinary positions, so it reports to hooks and calls whatever `moves` and `estimate` it is given.
"""

from typing import Any

from gomoku_edu.engine.ordering import best_first, nudged
from gomoku_edu.engine.table import Table, size_for
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.position import Position
from gomoku_edu.search.hooks import Path
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.run import Search, Turn
from gomoku_edu.search.values import INFINITY, Ending, rank
from gomoku_edu.weights import WholeWeights


def tuned_alphabeta(search: "TunedSearch") -> SearchResult:
    me, moves, utility, estimate = search.me, search.moves, search.utility, search.estimate
    knows, recall, remember = search.knows, search.recall, search.remember
    for_ties = search.for_ties

    @search.follow
    def tuned_value(position: Position, depth: float, alpha: float, beta: float) -> float:
        if position.is_over:
            return utility(position, me)
        if knows(position, alpha, beta):
            return recall(position)
        if depth == 0:
            return remember(position, estimate(position, me))
        my_turn, window = position.to_move is me, (alpha, beta)
        best = -INFINITY if my_turn else INFINITY
        for move in moves(position):  # with ordering, the most promising first
            value = tuned_value(position.play(move), depth - 1, *for_ties(alpha, beta))
            if my_turn:
                best = max(best, value)
                alpha = max(alpha, best)
            else:
                best = min(best, value)
                beta = min(beta, best)
            if alpha >= beta:
                break
        return remember(position, best, window)

    name = "alphabeta" + " + ordering" * (search.weights is not None)
    name += " + table" * (search.table is not None)
    return search.run(name, tuned_value, *search.widest_window)


class TunedSearch(Search):
    """The chores of `tuned_value`. Set `weights` for ordering, and call `use_table` for a table."""

    weights: WholeWeights | None = None
    table: Table[tuple[float, Path, bool, bool]] | None = None

    # Ordering

    def list_moves(self, position: Position) -> list[Any]:
        moves = super().list_moves(position)
        if not self.path:
            self._unordered = moves
        are_cells = all(type(move) is Location for move in moves)  # a subclass's may be columns
        if self.weights is None or not (are_cells and isinstance(position, Board)):
            return moves
        return best_first(position, moves, self.weights)

    def for_ties(self, alpha: float, beta: float) -> tuple[float, float]:
        """(α, β), but a little wider when a tie with the best move so far would matter."""
        if not self._wins_ties(self.turn):
            return alpha, beta
        return (nudged(alpha, -1), beta) if self.turn.maximises else (alpha, nudged(beta, +1))

    def is_better(self, turn: Turn, value: float) -> bool:
        tie = self._wins_ties(turn) and rank(value) == rank(turn.best)
        return tie or super().is_better(turn, value)

    def _wins_ties(self, turn: Turn) -> bool:
        """Is it trying a root move that `moves` listed before the best one so far?"""
        if len(self.path) != 1 or not turn.line:
            return False
        return self._unordered.index(self.path[0]) < self._unordered.index(turn.line[0])

    # The table

    def use_table(self, standard: bool) -> None:
        """Equal boards can differ in `last_move` and in a subclass's attributes. Unless the
        moves and estimate are the `standard` ones, that may matter."""
        size = size_for(len(getattr(self.root, "locations", ())))
        self.table = Table(size // (2 if standard else 5))  # whole boards take more room as keys
        self._standard = standard

    def knows(self, position: Position, alpha: float, beta: float) -> bool:
        """Does the table have an exact value, or a bound that lies outside the window?"""
        entry = None if self.table is None else self.table.get(self._key(position, len(self.path)))
        if entry is None:
            return False
        value, rest, at_most, at_least = entry
        if isinstance(value, Ending) and self.ranking:
            # A loss is ranked by its first move, and we came here by another one.
            value = self.ranking.ending(value, value.plies, self.root, self.path, self.me)
        self._known = value, rest
        return not ((at_most and value > alpha) or (at_least and value < beta))

    def recall(self, position: Position) -> float:
        value, rest = self._known
        self.hooks.leaf(position, value, "table")
        self.line = self.path + rest
        return value

    def remember(
        self, position: Position, value: float, window: tuple[float, float] | None = None
    ) -> float:
        """Store the value. If it fell outside the window (α, β), it is only a bound."""
        if self.table is not None and window is None:
            self.table.put(self._key(position, len(self.path)), (value, (), False, False))
        elif self.table is not None and window is not None:
            plies = len(self.turn.path)
            entry = value, self.turn.line[plies:], value <= window[0], value >= window[1]
            self.table.put(self._key(position, plies), entry)
        return value

    def _key(self, position: Any, plies: int) -> tuple[Any, ...]:
        if self._standard:
            return position._cells, plies
        own = repr(position._own_attributes()) if isinstance(position, Board) else None
        return position, plies, getattr(position, "last_move", None), own
